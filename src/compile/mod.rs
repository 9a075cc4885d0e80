//! A checked puzzle and one case of input to a state encoding and a successor table.
