mod agreement;
mod large;
mod toy;
