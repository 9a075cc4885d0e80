//! What the keys mean.

use std::sync::mpsc::{self, Receiver};

use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};

use crate::api::play::{Command, Direction};
use crate::{Cancel, Error, limits};

/// Each command comes with a switch that is thrown as soon as a later key cancels or quits.
pub(super) fn listen() -> Result<Receiver<(Command, Cancel)>, Error> {
    let (sender, receiver) = mpsc::channel();
    limits::spawn_watcher(move || {
        let mut cancel = Cancel::new();
        while let Ok(event) = event::read() {
            let command = match event {
                Event::Key(key) if key.is_press() => command_of(key),
                _ => Command::Redraw,
            };
            if matches!(command, Command::Cancel | Command::Quit) {
                std::mem::take(&mut cancel).cancel();
            }
            if sender.send((command, cancel.clone())).is_err() || command == Command::Quit {
                return;
            }
        }
        cancel.cancel();
    })?;
    Ok(receiver)
}

fn command_of(key: KeyEvent) -> Command {
    match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => Command::Quit,
        KeyCode::Up => Command::Go(Direction::Up),
        KeyCode::Right => Command::Go(Direction::Right),
        KeyCode::Down => Command::Go(Direction::Down),
        KeyCode::Left => Command::Go(Direction::Left),
        KeyCode::Tab => Command::Next,
        KeyCode::BackTab => Command::Previous,
        KeyCode::Enter => Command::Make,
        KeyCode::Backspace => Command::Undo,
        KeyCode::Esc => Command::Cancel,
        KeyCode::Char(letter) => match letter.to_ascii_lowercase() {
            digit @ '1'..='9' => Command::MakeNumber(digit as usize - '1' as usize),
            'j' => Command::Next,
            'k' => Command::Previous,
            ' ' => Command::Make,
            'u' => Command::Undo,
            'r' => Command::Restart,
            's' => Command::NextStart,
            'h' | '?' => Command::Hint,
            'q' => Command::Quit,
            _ => Command::Redraw,
        },
        _ => Command::Redraw,
    }
}
