//! The `solve` command.

use puzzle_dsl::cli;

#[global_allocator]
static ALLOCATOR: cli::Allocator = cli::Allocator;

fn main() {
    cli::main()
}
