//! Which arrow key a move belongs to.

use crate::check::tree::Move;
use crate::value::{Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    /// A move's direction, by an argument that is a step to a side neighbour, or else by the move's name or label.
    ///
    /// A bare pair such as `(0, 1)` may as well be a cell, so it counts only if `pairs_are_steps`.
    pub(crate) fn of(written: &Move, arguments: &[Value], label: &str, pairs_are_steps: bool) -> Option<Self> {
        let types = written.parameters.iter().filter_map(|(_, collection)| collection.ty.item());
        let of_argument = |(argument, ty): (&Value, &Type)| match ty {
            Type::Enum(declared) => {
                let variant = argument.int() as usize;
                let step = declared.constants.as_ref().and_then(|(_, constants)| Self::of_step(&constants[variant]));
                step.or_else(|| Self::of_word(&declared.variants[variant]))
            }
            _ => Self::of_step(argument).filter(|_| pairs_are_steps),
        };
        let named = || Self::of_word(label).or_else(|| Self::of_word(&written.name));
        arguments.iter().zip(types).find_map(of_argument).or_else(named)
    }

    /// Whether an argument shows that its move's pairs are steps, since cells are seldom negative.
    pub(crate) fn is_backward_step(argument: &Value) -> bool {
        matches!(Self::of_step(argument), Some(Self::Up | Self::Left))
    }

    pub(crate) fn arrow(self) -> char {
        ['↑', '→', '↓', '←'][self as usize]
    }

    fn of_step(step: &Value) -> Option<Self> {
        match step {
            Value::Pair(-1, 0) => Some(Self::Up),
            Value::Pair(0, 1) => Some(Self::Right),
            Value::Pair(1, 0) => Some(Self::Down),
            Value::Pair(0, -1) => Some(Self::Left),
            _ => None,
        }
    }

    fn of_word(word: &str) -> Option<Self> {
        match &*word.to_lowercase() {
            "up" | "north" | "forward" => Some(Self::Up),
            "right" | "east" => Some(Self::Right),
            "down" | "south" | "backward" => Some(Self::Down),
            "left" | "west" => Some(Self::Left),
            _ => None,
        }
    }
}
