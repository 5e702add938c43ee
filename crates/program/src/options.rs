//! The options that several commands share, and how their values are read.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use clap::Args;
use grundy_base::error::{Error, Result};
use grundy_base::vectors::Vectors;
use grundy_games::syntax::{choose, parse_natural};
use grundy_output::{Format, Order, Style};
use grundy_planner::Method;
use grundy_queries::play::Target;
use grundy_solver::Solver;
use num_bigint::{BigInt, BigUint};

#[derive(Args)]
pub struct File {
    /// text, csv, json, latex, npy, bfile or terms [default: by the file's ending, or text]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The first index of a b-file [default: the axis's first number, 0 for an array, 1 for a list]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = integer)]
    pub offset: Option<BigInt>,
    /// How bfile and terms read the antidiagonals of a square: descending or ascending [default: descending]
    #[arg(long)]
    pub order: Option<Order>,
}

impl File {
    /// The one that was asked for, or else the one that the file's name suggests.
    pub fn format(&self, json: bool) -> Result<Format> {
        match (self.format, &self.output) {
            (Some(format), _) if json && format != Format::Json => {
                Err(Error::bad_input("--json and --format ask for different formats"))
            }
            (Some(format), _) => Ok(format),
            (None, _) if json => Ok(Format::Json),
            (None, Some(path)) => format_by_name(path),
            (None, None) => Ok(Format::Text),
        }
    }

    pub fn style(&self, format: Format) -> Result<Style> {
        let is_sequence = matches!(format, Format::Bfile | Format::Terms);
        if !is_sequence && (self.offset.is_some() || self.order.is_some()) {
            return Err(Error::bad_input(
                "--offset and --order are for the formats bfile and terms",
            ));
        }
        let style = self.offset.clone().into_iter().fold(format.into(), Style::offset);
        Ok(self.order.into_iter().fold(style, Style::order))
    }
}

fn format_by_name(path: &Path) -> Result<Format> {
    let lowered = |part: &std::ffi::OsStr| part.to_string_lossy().to_lowercase();
    // The OEIS calls its files b002187.txt and so on.
    let is_bfile = path.file_stem().map(lowered).is_some_and(|stem| {
        stem.strip_prefix('b').is_some_and(|number| {
            number.len() == 6 && number.bytes().all(|digit| digit.is_ascii_digit())
        })
    });
    match path.extension().map(lowered).as_deref() {
        Some("txt") if is_bfile => Ok(Format::Bfile),
        None | Some("txt") => Ok(Format::Text),
        Some("tex") => Ok(Format::Latex),
        Some(ending) => ending.parse().map_err(without_format),
    }
}

pub fn without_format(error: Error) -> Error {
    error.reworded(|cause| format!("the file's ending gives no format, so add --format: {cause}"))
}

/// The parser of the command line shows an error itself, so it must be in the program's terms already.
pub fn natural(text: &str) -> Result<BigUint> {
    parse_natural(text).map_err(Error::for_program)
}

fn integer(text: &str) -> Result<BigInt> {
    match text.strip_prefix('-') {
        Some(magnitude) => Ok(-BigInt::from(natural(magnitude)?)),
        None => Ok(natural(text)?.into()),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Shared {
    /// Give the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// List the offers that the planner weighs, on standard error. `value` and `moves` also show their steps, and `period` its proof
    #[arg(long, global = true)]
    pub explain: bool,
    /// Show no progress and no remarks
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// The last player to move loses
    #[arg(long, global = true)]
    pub misere: bool,
    /// Let play go on for ever, which is a draw
    #[arg(long, global = true)]
    pub draws: bool,
    /// With --draws, follow play only to heaps of this size [default: until all is decided, or for some seconds]
    #[arg(long, global = true, value_name = "N", value_parser = count)]
    horizon: Option<u64>,
    /// With --draws, leave the positions that the horizon leaves undecided out of a list, a count, a summary or a check
    #[arg(long, global = true)]
    decided_only: bool,
    /// Seek a period or a proof in tables of no more than N sizes of a heap, or end a quotient at heap N [default: by the game]
    #[arg(long, global = true, value_name = "N", value_parser = positive)]
    limit: Option<NonZeroU64>,
    /// Use at most N threads [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The memory limit, such as 400MB or 2GiB [default: half of what the process may use]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// Save a sweep, a game of one heap or a board's search in this folder now and then, and carry on from there
    #[arg(long, global = true, value_name = "DIR")]
    pub checkpoint: Option<PathBuf>,
    /// Take on a job that would run for more than a day
    #[arg(long, global = true)]
    pub force: bool,
    /// automatic, definition (the plain mex), reach or sweep
    #[arg(long, global = true, default_value = "automatic")]
    method: Method,
    /// portable, avx2 or avx512 [default: the best that the processor has]
    #[arg(long, global = true, value_name = "LEVEL", value_parser = vectors)]
    vectors: Option<Vectors>,
}

impl Shared {
    pub fn solver(&self) -> Solver {
        let mut solver = Solver::new()
            .force(self.force)
            .method(self.method)
            .misere(self.misere)
            .draws(self.draws)
            .decided_only(self.decided_only);
        if let Some(greatest_heap) = self.horizon {
            solver = solver.horizon(greatest_heap);
        }
        if let Some(terms) = self.limit {
            solver = solver.period_limit(terms);
        }
        if let Some(threads) = self.threads {
            solver = solver.threads(threads);
        }
        if let Some(bytes) = self.memory {
            solver = solver.memory(bytes);
        }
        if let Some(folder) = &self.checkpoint {
            solver = solver.checkpoint(folder);
        }
        if let Some(vectors) = self.vectors {
            solver = solver.vectors(vectors);
        }
        solver
    }
}

pub fn target(text: &str) -> Result<Target> {
    match text.to_lowercase().as_str() {
        "any" => Ok(Target::Any),
        "best" => Ok(Target::Best),
        _ if text.starts_with(char::is_alphabetic) => {
            Err(Error::bad_input("expected a number, `any` or `best`"))
        }
        _ => natural(text).map(Target::Value),
    }
}

pub fn count(text: &str) -> Result<u64> {
    natural(text)?.try_into().map_err(|_| Error::too_large("a count must be below 2^64"))
}

fn positive(text: &str) -> Result<NonZeroU64> {
    NonZeroU64::new(count(text)?).ok_or_else(|| Error::bad_input("it must be at least 1"))
}

pub fn count_or_all(text: &str) -> Result<usize> {
    match text.starts_with(char::is_alphabetic) {
        true if text.eq_ignore_ascii_case("all") => Ok(usize::MAX),
        true => Err(Error::bad_input("expected a number or `all`")),
        false => Ok(natural(text)?.try_into().unwrap_or(usize::MAX)),
    }
}

fn vectors(text: &str) -> Result<Vectors> {
    choose("vector level", text, &Vectors::NAMED).map_err(Error::bad_input)
}

pub fn size(text: &str) -> Result<u64> {
    let bytes = parse_size::parse_size(text).ok().filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| Error::bad_input("expected a size above 0, such as 400MB, 1.5GB or 2GiB"))
}
