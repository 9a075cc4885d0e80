mod agreement;
mod large;
pub mod toy;
