//! The `nqueens` program.

mod allocator;
mod cli;
mod escape;
mod plural;
mod quote;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> std::process::ExitCode {
    allocator::fit_address_limit();
    cli::main()
}
