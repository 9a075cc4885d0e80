mod large;
mod layers;
mod methods;
pub(super) mod toy;
