//! Impartial Clobber on a row, as a game of one's own: a stone moves onto a neighbour of the other colour, and takes it.
//!
//! `cargo run --release --example clobber -- 30` gives the values of the rows whose colours alternate, up to that length.

use grundy::{Board, Error, Failure, Solver};

const EMPTY: u8 = b'.';

struct Clobber;

impl Board for Clobber {
    /// Such as `XXO.OX`.
    type Position = Vec<u8>;

    fn options(&self, row: &Vec<u8>, options: &mut Vec<Vec<u8>>) -> Result<(), Failure> {
        for (place, pair) in row.windows(2).enumerate() {
            if pair[0] != pair[1] && !pair.contains(&EMPTY) {
                for after in [[EMPTY, pair[0]], [pair[1], EMPTY]] {
                    options.push([&row[..place], &after, &row[place + 2..]].concat());
                }
            }
        }
        Ok(())
    }

    /// No stone crosses an empty cell. A run plays the same backwards, and with its colours swapped.
    fn parts(&self, row: Vec<u8>, parts: &mut Vec<Vec<u8>>) -> Result<(), Failure> {
        let starting_with_x = |stones: Vec<u8>| -> Vec<u8> {
            stones.iter().map(|&stone| if stone == stones[0] { b'X' } else { b'O' }).collect()
        };
        for run in row.split(|&cell| cell == EMPTY).filter(|run| run.len() > 1) {
            let backwards = run.iter().rev().copied().collect();
            parts.push(starting_with_x(run.to_vec()).min(starting_with_x(backwards)));
        }
        Ok(())
    }

    fn size(&self, row: &Vec<u8>) -> u32 {
        row.len() as u32
    }
}

fn main() -> Result<(), Error> {
    let longest =
        std::env::args().nth(1).map_or(20, |word| word.parse().expect("a length is a number"));
    Solver::new().on_board(&Clobber, |search| {
        for length in 1..=longest {
            let row = b"XO".iter().copied().cycle().take(length).collect();
            println!("{length} {}", search.value(&row)?);
        }
        Ok(())
    })
}
