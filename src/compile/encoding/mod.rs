//! How a state is packed into words.

mod bag;
mod codec;
mod guess;
mod layout;
mod state;
mod transcode;

pub use bag::sorting_network;
pub use codec::{Codec, MOST_MEMBERS};
pub use guess::{Escape, Guesses};
pub use layout::{Layout, Piece, Variable};
pub use state::Encoding;
pub use transcode::Interner;
