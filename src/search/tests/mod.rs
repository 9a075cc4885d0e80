mod large;
mod layers;
mod methods;
pub mod toy;
