//! Tests through the real binary. They are one program, because linking is slow.
#![cfg(feature = "cli")]

mod commands;
mod conformance;
mod docs;
mod errors;
mod explore;
mod faults;
mod fmt;
mod golden;
mod html;
mod library;
mod limits;
mod lsp;
mod memory;
mod options;
mod pipes;
mod play;
mod restricted;
mod saving;
mod solve;
mod structure;
mod verify;
mod why;
