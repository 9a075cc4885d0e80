//! Tests through the real binary. They are one program, because linking is slow.
#![cfg(feature = "cli")]

mod commands;
mod conformance;
mod docs;
mod errors;
mod explore;
mod golden;
mod library;
mod limits;
mod options;
mod solve;
