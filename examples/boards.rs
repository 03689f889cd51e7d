//! Prints the first boards of one size, then counts them all: `cargo run --example boards`.

use nqueens::Board;

fn main() -> nqueens::Result<()> {
    for solution in Board::new(8)?.solutions().take(2) {
        println!("{solution}\n");
    }
    println!("{} solutions in all", nqueens::total_n_queens(8)?);
    Ok(())
}
