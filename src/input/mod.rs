//! Text, JSON and TOML to the constants of each case.
