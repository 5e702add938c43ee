//! The command line.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use num_bigint::BigUint;

use crate::error::{Error, Result};
use crate::syntax::{choose, parse_natural};
use crate::{Format, Method, Quantity, Solver, Target, Vectors};

/// Exact Sprague-Grundy values of impartial games.
#[derive(Parser)]
#[command(
    name = "grundy",
    version,
    after_help = "\
`grundy games` lists the games, and the ways to combine them.
Exit status: 0 done, 1 the answer is no, 2 bad input or a file error, 3 too large."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Command {
    /// The value of a position, or another quantity
    #[command(before_help = "\
Examples:
  grundy value aux 1 5 6
  grundy value nim 5 6 --of threshold")]
    Value(Value),
    /// The winning moves of a position, or those to another value
    #[command(before_help = "\
Examples:
  grundy moves aux 3 5 6
  grundy moves aux 3 5 6 --to 7")]
    Moves(Moves),
    /// The numbers that are the value of no option of a position
    #[command(before_help = "\
Examples:
  grundy gaps nim 5 6
  grundy gaps nim 5 6 --from 10^30 --first 1")]
    Gaps(Gaps),
    /// A quantity on a box of positions
    #[command(before_help = "\
Examples:
  grundy table aux 1 0..15 0..15
  grundy table aux 0..255 0..255 0..255 -o cube.npy
  grundy table nim 0..1023 0..1023 --of threshold --summary")]
    Table(Table),
    /// The least period along an open range, and whether it is proved
    #[command(before_help = "\
Examples:
  grundy period aux 1 24 0..
  grundy period aux 1 0..63 0..
  grundy period kayles 0..
  grundy period 'sub(2,k,k+3)' 0.. --for k=3..20")]
    Period(Period),
    /// The known results, and a check of each against the definition
    #[command(before_help = "\
Examples:
  grundy theorems
  grundy theorems --verify --side 64")]
    Theorems(Theorems),
    /// The games and compounds, each with an example
    #[command(before_help = "\
Examples:
  grundy games")]
    Games,
}

#[derive(Args)]
pub struct Positions {
    /// The game, such as `aux` or 'nim | sub(1,3,4)'; `@FILE` reads it from a file
    pub game: String,
    /// The heaps, such as `3 5 6`, `2^60+5`, `[2,4]` or a vertex; `-` reads a position from each line of standard input
    #[arg(required = true)]
    pub position: Vec<String>,
}

#[derive(Args)]
pub struct Value {
    #[command(flatten)]
    pub positions: Positions,
    /// value, outcome, remoteness, depth, deficit or threshold
    #[arg(long, value_name = "WHAT", default_value = "value")]
    pub of: Quantity,
    /// Show the steps before the answer
    #[arg(long)]
    pub explain: bool,
}

#[derive(Args)]
pub struct Moves {
    #[command(flatten)]
    pub positions: Positions,
    /// The value to move to, or `any`
    #[arg(long, value_name = "VALUE", default_value = "0", value_parser = target)]
    pub to: Target,
    /// How many to list, or `all`
    #[arg(long, value_name = "K", default_value = "1000", value_parser = count_or_all)]
    pub first: usize,
    /// Show the steps before the moves
    #[arg(long)]
    pub explain: bool,
}

#[derive(Args)]
pub struct Gaps {
    #[command(flatten)]
    pub positions: Positions,
    /// How many to list
    #[arg(long, value_name = "K", default_value = "10", value_parser = count)]
    pub first: u64,
    /// Start at the J-th gap
    #[arg(long, value_name = "J", default_value = "1", value_parser = parse_natural)]
    pub from: BigUint,
}

#[derive(Args)]
pub struct Period {
    /// The game, such as `aux` or 'nim | sub(1,3,4)'; `@FILE` reads it from a file
    pub game: String,
    /// For one heap an open range, such as `0..`, and for each of the others a number or a range
    #[arg(required = true, value_name = "AXIS")]
    pub axes: Vec<String>,
    /// value, outcome, remoteness, depth, deficit or threshold
    #[arg(long, value_name = "WHAT", default_value = "value")]
    pub of: Quantity,
    /// Run once for each value of a name in the game, such as k=3..200
    #[arg(long = "for", value_name = "NAME=RANGE")]
    pub families: Vec<String>,
    /// Give the proof, or say what was seen
    #[arg(long)]
    pub explain: bool,
}

#[derive(Args)]
pub struct Theorems {
    /// Try each result on a box, against values that rest on none of them
    #[arg(long)]
    pub verify: bool,
    /// The side of that box
    #[arg(long, value_name = "N", default_value = "256", value_parser = count, requires = "verify")]
    pub side: u64,
}

#[derive(Args)]
pub struct Table {
    /// The game, such as `aux` or 'nim | sub(1,3,4)'; `@FILE` reads it from a file
    pub game: String,
    /// For each heap a number or an inclusive range, such as `7`, `0..255` or `n=0..255`; `..` is every vertex of a graph
    #[arg(required = true, value_name = "AXIS")]
    pub axes: Vec<String>,
    /// value, outcome, remoteness, depth, deficit or threshold
    #[arg(long, value_name = "WHAT", default_value = "value")]
    pub of: Quantity,
    /// Give only the number of cells, their sum, least and greatest, and the number of zeros
    #[arg(long)]
    pub summary: bool,
    /// text, csv, json or npy [default: by the file's ending, or text]
    #[arg(long)]
    pub format: Option<Format>,
    /// Write to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Shared {
    /// Give the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Show no progress and no remarks
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// The last player to move loses
    #[arg(long, global = true)]
    pub misere: bool,
    /// Seek a period in no more than N sizes of a heap [default: by the game]
    #[arg(long, global = true, value_name = "N", value_parser = positive)]
    limit: Option<NonZeroU64>,
    /// Use at most N threads [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The memory limit, such as 400MB or 2GiB [default: half of what the process may use]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// Take on a job that would run for more than a day
    #[arg(long, global = true)]
    force: bool,
    /// automatic, definition (the plain mex), reach or sweep
    #[arg(long, global = true, default_value = "automatic")]
    method: Method,
    /// portable, avx2 or avx512 [default: the best that the processor has]
    #[arg(long, global = true, value_name = "LEVEL", value_parser = vectors)]
    vectors: Option<Vectors>,
}

impl Shared {
    pub fn solver(&self) -> Solver {
        let mut solver = Solver::new().force(self.force).method(self.method).misere(self.misere);
        if let Some(terms) = self.limit {
            solver = solver.period_limit(terms);
        }
        if let Some(threads) = self.threads {
            solver = solver.threads(threads);
        }
        if let Some(bytes) = self.memory {
            solver = solver.memory(bytes);
        }
        if let Some(vectors) = self.vectors {
            solver = solver.vectors(vectors);
        }
        solver
    }
}

/// A number, or `None` for `word`.
fn number_or(word: &str, text: &str) -> Result<Option<BigUint>> {
    match text.starts_with(char::is_alphabetic) {
        true if text.eq_ignore_ascii_case(word) => Ok(None),
        true => Err(Error::bad_input(format!("expected a number or `{word}`"))),
        false => parse_natural(text).map(Some),
    }
}

fn target(text: &str) -> Result<Target> {
    Ok(number_or("any", text)?.map_or(Target::Any, Target::Value))
}

fn count(text: &str) -> Result<u64> {
    parse_natural(text)?.try_into().map_err(|_| Error::too_large("a count must be below 2^64"))
}

fn positive(text: &str) -> Result<NonZeroU64> {
    NonZeroU64::new(count(text)?).ok_or_else(|| Error::bad_input("it must be at least 1"))
}

fn count_or_all(text: &str) -> Result<usize> {
    Ok(number_or("all", text)?.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX))
}

fn vectors(text: &str) -> Result<Vectors> {
    choose("vector level", text, &Vectors::NAMED).map_err(Error::bad_input)
}

fn size(text: &str) -> Result<u64> {
    let bytes = parse_size::parse_size(text).ok().filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| Error::bad_input("expected a size above 0, such as 400MB, 1.5GB or 2GiB"))
}
