//! How a state is packed into words.

mod bag;
mod codec;
mod guess;
mod layout;
mod state;
mod transcode;

pub(super) use bag::sorting_network;
pub(super) use codec::{Codec, MOST_MEMBERS, Placed};
pub(super) use guess::{Escape, Guesses};
pub(crate) use layout::{Layout, Piece, Variable, require_bits};
pub(super) use state::Encoding;
pub(super) use transcode::Interner;
