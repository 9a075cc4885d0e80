use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::screen;
use crate::api::play::Command::{self, Cancel, Go, Hint, Make, MakeNumber, NextStart, Restart, Undo};
use crate::api::play::Direction::{Down, Left, Right, Up};
use crate::{Case, Error, Options, Puzzle};

/// The screen after some commands. Those just before a `Cancel` find their switch thrown.
fn after(puzzle: &str, input: &str, commands: &[Command]) -> String {
    let puzzle = Puzzle::builtin(puzzle).unwrap_or_else(|| Puzzle::parse(puzzle).unwrap());
    let mut terminal = Terminal::new(TestBackend::new(90, 16)).unwrap();
    let play = |case: &mut Case| {
        let mut game = case.play()?;
        for (number, &command) in commands.iter().enumerate() {
            let switch = crate::Cancel::new();
            if commands.get(number + 1) == Some(&Cancel) {
                switch.cancel();
            }
            case.obey(&mut game, command, switch)?;
        }
        terminal.draw(|frame| screen::draw(frame, "title", &game)).unwrap();
        Terminal::new(TestBackend::new(3, 2)).unwrap().draw(|frame| screen::draw(frame, "title", &game)).unwrap();
        Ok::<_, Error>(())
    };
    puzzle.each_case(input, &Options::new(), play).unwrap();
    terminal.backend().to_string()
}

#[track_caller]
fn assert_shows(screen: &str, part: &str) {
    assert!(screen.contains(part), "`{part}` is not in:\n{screen}");
}

const LEVEL: &str = "######\n#@$ .#\n######";

#[test]
fn arrows_move_and_undo_takes_back() {
    assert_shows(&after("sokoban", LEVEL, &[Go(Right)]), "#   @ $ . #");
    assert_shows(&after("sokoban", LEVEL, &[Go(Right), Go(Right)]), "Solved in 2 moves, at cost 2.");
    assert_shows(&after("sokoban", LEVEL, &[Go(Up)]), "Refused by line 9: the domain of `at`");
    assert_eq!(after("sokoban", LEVEL, &[Go(Right), Undo]), after("sokoban", LEVEL, &[]));
    assert_eq!(after("sokoban", LEVEL, &[Go(Right), Go(Left), Restart]), after("sokoban", LEVEL, &[]));
}

#[test]
fn a_hint_is_optimal_from_wherever_the_player_is() {
    let boards = "1 2 3 4 0 6 7 5 8  1 2 3 4 5 6 7 8 0";
    assert_shows(&after("eight", boards, &[Hint]), "Hint: down. The cost left is 2.");
    assert_shows(&after("eight", boards, &[Hint, Make, Hint]), "Hint: right. The cost left is 1.");
    assert_shows(&after("eight", boards, &[Hint, Go(Up), Hint]), "Hint: down. The cost left is 3.");
    assert_shows(&after("eight", boards, &[Hint, Go(Down), Undo, Hint]), "Hint: down. The cost left is 2.");
    assert_shows(&after("sokoban", "######\n#@$ ##\n#.  ##\n######", &[Go(Right), Hint]), "This position is lost");
}

#[test]
fn a_cancelled_hint_leaves_the_game_playable() {
    let endless = "state { n = 0 }\nmove add { n += 1 }\ngoal n < 0";
    assert_shows(&after(endless, "", &[Hint, Cancel]), "Stopped: cancelled.");
    assert_shows(&after(endless, "", &[Hint, Cancel, Make]), "n = 1");
}

#[test]
fn moves_without_directions_and_starts_are_chosen_from_lists() {
    let puzzle = "state { n = any of [1, 5] }\nmove add(k in 1..=3) { n += k; cost = k }\ngoal n == 99";
    assert_shows(&after(puzzle, "", &[NextStart, Go(Down), Make, MakeNumber(2)]), "moves 2   cost 5   start 2 of 2");
}
