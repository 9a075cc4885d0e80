//! The `solve` command.

fn main() {
    puzzle_dsl::cli::main()
}
