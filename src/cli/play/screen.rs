//! A game, drawn: the picture, the legal moves, a message and the keys.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, List, ListState, Padding, Paragraph, Wrap};
use unicode_width::UnicodeWidthStr;

use crate::api::play::{Direction, FrameDiff, Game, Glyph, Offer, Role};
use crate::report::printable;

const COLOURS: [Color; 6] = [Color::Cyan, Color::Red, Color::Blue, Color::Green, Color::Yellow, Color::Magenta];

pub(super) fn draw(frame: &mut Frame, title: &str, game: &Game) {
    let [top, middle, message, keys] = Layout::vertical([Length(1), Fill(1), Length(2), Length(1)]).areas(frame.area());
    let offers: Vec<_> = game.menu.legal.iter().enumerate().map(offer).collect();
    let widest = offers.iter().map(Line::width).max().unwrap_or(0).max(18) + 4;
    let [board, menu] =
        Layout::horizontal([Fill(1), Length(widest.min(middle.width as usize / 2) as u16)]).areas(middle);

    let (position, has_starts) = (game.position(), game.starts.len() > 1);
    let start =
        if has_starts { format!("   start {} of {}", game.start + 1, game.starts.len()) } else { String::new() };
    let score = format!("   moves {}   cost {}{start}", position.moves, position.cost);
    frame.render_widget(Line::from_iter([one_line(title).bold(), score.into()]), top);

    let border = Block::bordered().border_style(Style::new().dim()).padding(Padding::horizontal(1));
    frame.render_widget(picture(&game.diff, border.inner(board)).block(border.clone()), board);
    let heading = if game.menu.is_cut { "The first moves" } else { "Moves" };
    let list = List::new(offers).block(border.title(heading)).highlight_style(Style::new().reversed());
    frame.render_stateful_widget(list, menu, &mut ListState::default().with_selected(Some(game.chosen)));

    frame.render_widget(Paragraph::new(one_line(&game.message)).bold().wrap(Wrap { trim: true }), message);
    let next_start = if has_starts { "s start  " } else { "" };
    let help = format!("arrows, Tab choose  Enter move  u undo  r restart  {next_start}h hint  q quit");
    frame.render_widget(help.dim(), keys);
}

fn offer((number, Offer { label, direction, cost, .. }): (usize, &Offer)) -> Line<'static> {
    let digit = char::from_digit(number as u32 + 1, 10).unwrap_or(' ');
    let keys = format!("{digit} {} ", direction.map_or(' ', Direction::arrow));
    let note = match cost {
        Some(1) => "".into(),
        Some(cost) => format!(" (cost {cost})").dim(),
        None => " (an error)".red(),
    };
    Line::from_iter([keys.dim(), one_line(label).into(), note])
}

/// As much of the picture as fits, around the walker if there is one.
fn picture(diff: &FrameDiff, area: Rect) -> Paragraph<'static> {
    let glyph = |&number: &u32| &diff.glyphs()[number as usize];
    if diff.is_text() {
        let lines: Vec<Line> = diff.cells().iter().map(|line| one_line(&glyph(line).text).into()).collect();
        return Paragraph::new(lines).wrap(Wrap { trim: false });
    }
    let (rows, columns) = diff.size();
    // With a blank beside it, a character is about square.
    let width = diff.glyphs().iter().map(|glyph| one_line(&glyph.text).width()).max().unwrap_or(0) + 1;
    let (row, column) = diff.walkers().flatten().last().unwrap_or_default();
    let window = |centre: usize, room: usize, length: usize| {
        let first = centre.saturating_sub(room / 2).min(length.saturating_sub(room));
        first..length.min(first + room)
    };
    let shown = window(column, area.width as usize / width, columns);
    let line =
        |row: usize| diff.cells()[row * columns..][shown.clone()].iter().map(|it| tile(glyph(it), width)).collect();
    Paragraph::new(window(row, area.height.into(), rows).map(line).collect::<Vec<Line>>())
}

fn tile(Glyph { text, role }: &Glyph, width: usize) -> Span<'static> {
    let text = one_line(text);
    let padded = format!("{}{text} ", " ".repeat(width - 1 - text.width()));
    let colour = COLOURS[text.to_lowercase().chars().map(|letter| letter as usize).sum::<usize>() % COLOURS.len()];
    match role {
        Role::Wall => padded.dim().reversed(),
        Role::Walker => padded.yellow().bold().reversed(),
        _ if text == "." || text == "0" => padded.dim(),
        Role::Ground => padded.into(),
        Role::Mark | Role::Piece => padded.fg(colour).bold(),
    }
}

fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}
