//! The command line.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use grundy_base::error::{Error, Result};
use grundy_output::Notation;
use grundy_pictures::{Origin, Palette, Ticks};
use grundy_queries::play::Target;
use num_bigint::BigUint;

use super::options::{File, Shared, count, count_or_all, natural, target, without_format};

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

// To lay out the arguments of every command would take longer than many an answer.
#[derive(Subcommand)]
#[command(defer = true)]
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
    /// The positions that meet a condition, or how many there are
    #[command(before_help = "\
Examples:
  grundy list wythoff 0..20 0..20
  grundy list 'sub(squares)' 0.. --first 6 --format terms
  grundy list aux 1 0..63 0..63 --where 'deficit > 0' --count --by b")]
    List(List),
    /// Try a claim on every position, or on open ranges prove it, and give the least counterexample
    #[command(before_help = "\
Examples:
  grundy check aux 0..63 0..63 0..63 --claim 'value >= a + (b xor c)'
  grundy check aux 1 0..63 0..63 --where 'b % 2 == 1' --claim 'value == 1 + b + c'")]
    Check(Check),
    /// A picture of a quantity, or of a list, as PNG, PDF, SVG or a page to explore
    #[command(before_help = "\
Examples:
  grundy plot aux 1 0..255 0..255 -o slice.png
  grundy plot grundy 0..9999 -o grundy.svg
  grundy plot aux 0..7 0..127 0..127 --of deficit -o cube.html")]
    Plot(Plot),
    /// A game against the program
    #[command(before_help = "\
Examples:
  grundy play aux 3 5 6
  echo hint | grundy play kayles 7 11 --misere")]
    Play(Play),
    /// A description of the outcomes or the values that holds for every size, and its proof
    #[command(before_help = "\
Examples:
  grundy solve wythoff
  grundy solve 'rule(n: n-1; n/2 if n > 0)' --of value
  grundy solve nim 0.. 0.. 0.. --misere --format dot")]
    Solve(Solve),
    /// Check a certificate, and say what it proves
    #[command(before_help = "\
Examples:
  grundy solve wythoff --certificate proof.json -o solution.txt
  grundy verify proof.json")]
    Verify {
        /// The file that --certificate has written
        file: PathBuf,
    },
    /// The least period along an open range, and whether it is proved
    #[command(before_help = "\
Examples:
  grundy period aux 1 24 0..
  grundy period aux 1 0..63 0..
  grundy period kayles 0..
  grundy period 'sub(2,k,k+3)' 0.. --for k=3..20")]
    Period(Period),
    /// The misère quotient of a game of one heap, which gives the outcome of every sum of its heaps
    #[command(before_help = "\
Examples:
  grundy quotient kayles
  grundy quotient 'octal(.07)' --limit 27 --json")]
    Quotient(Quotient),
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
    /// The script that makes a shell complete the commands and options
    #[command(before_help = "\
Examples:
  grundy completions bash > grundy.bash
  grundy completions fish > grundy.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Family {
    /// Run once for each value of a name in the game, its heaps or an expression, such as k=3..200
    #[arg(long = "for", value_name = "NAME=RANGE")]
    ranges: Vec<String>,
}

#[derive(Args)]
pub struct Names {
    /// A name for the expressions, such as 'd = b - a' or 'A(n) = n*n'
    #[arg(long = "let", value_name = "DEFINITION")]
    definitions: Vec<String>,
    /// Another game, such as 'H = sub(1,2)', so that the expressions can ask for `H.value(a)`
    #[arg(long = "game", value_name = "NAME=GAME")]
    games: Vec<String>,
}

/// What a command about a game was given, as it was typed.
pub struct Subject<'a> {
    pub game: &'a str,
    /// The heaps or the axes.
    pub words: &'a [String],
    pub families: &'a [String],
    pub definitions: &'a [String],
    pub games: &'a [String],
    /// Every expression, with the definitions and the other games.
    pub formulas: Vec<&'a String>,
}

impl Command {
    pub fn subject<'a>(&'a self) -> Option<Subject<'a>> {
        let subject = |game: &'a String, words: &'a [String], family: &'a Family| Subject {
            game,
            words,
            families: &family.ranges,
            definitions: &[],
            games: &[],
            formulas: Vec::new(),
        };
        let with_formulas =
            |subject: Subject<'a>, names: &'a Names, formulas: &[Option<&'a String>]| Subject {
                definitions: &names.definitions,
                games: &names.games,
                formulas: formulas
                    .iter()
                    .flatten()
                    .copied()
                    .chain(&names.definitions)
                    .chain(&names.games)
                    .collect(),
                ..subject
            };
        let at = |given: &'a Positions| subject(&given.game, &given.position, &given.family);
        let on = |given: &'a Axes, formulas: &[Option<&'a String>]| {
            with_formulas(subject(&given.game, &given.axes, &given.family), &given.names, formulas)
        };
        Some(match self {
            Self::Value(Value { positions, names, of, .. }) => {
                with_formulas(at(positions), names, &[Some(of)])
            }
            Self::Moves(Moves { positions, .. }) | Self::Gaps(Gaps { positions, .. }) => {
                at(positions)
            }
            Self::Table(Table { axes, of, .. }) => on(axes, &[Some(of)]),
            Self::List(List { axes, condition, of, by, .. }) => {
                on(axes, &[condition, of, by].map(Option::as_ref))
            }
            Self::Check(Check { axes, claim, condition, .. }) => {
                on(axes, &[Some(claim), condition.as_ref()])
            }
            Self::Plot(Plot { axes, of, condition, .. }) => {
                on(axes, &[Some(of), condition.as_ref()])
            }
            Self::Play(Play { game, position, family, .. }) => subject(game, position, family),
            Self::Period(Period { game, axes, of, claim, family, names, .. }) => {
                with_formulas(subject(game, axes, family), names, &[Some(of), claim.as_ref()])
            }
            Self::Quotient(Quotient { game, family, .. }) => subject(game, &[], family),
            Self::Solve(Solve { game, axes, family, .. }) => subject(game, axes, family),
            Self::Verify { .. } | Self::Theorems(_) | Self::Games | Self::Completions { .. } => {
                return None;
            }
        })
    }
}

#[derive(Args)]
pub struct Positions {
    /// The game, such as `aux` or 'nim | sub(1,3,4)'; `@FILE` reads it from a file
    pub game: String,
    /// The heaps, such as `3 5 6`, `2^60+5`, `[2,4]` or a vertex; `-` reads a position from each line of standard input
    #[arg(required = true)]
    pub position: Vec<String>,
    #[command(flatten)]
    pub family: Family,
}

impl Positions {
    pub fn are_on_standard_input(&self) -> bool {
        self.position == ["-"]
    }
}

#[derive(Args)]
pub struct Value {
    #[command(flatten)]
    pub positions: Positions,
    #[command(flatten)]
    pub names: Names,
    /// value, outcome, remoteness, depth, deficit, threshold, an expression in them and the heaps, genus or form
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true, default_value = "value")]
    pub of: String,
}

#[derive(Args)]
pub struct Moves {
    #[command(flatten)]
    pub positions: Positions,
    /// The value to move to, `any`, or `best` for the quickest wins and else the slowest losses
    #[arg(long, value_name = "VALUE", default_value = "0", value_parser = target)]
    pub to: Target,
    /// How many to list, or `all` [default: all, but 1000 on a terminal]
    #[arg(long, value_name = "K", value_parser = count_or_all)]
    pub first: Option<usize>,
}

#[derive(Args)]
pub struct Gaps {
    #[command(flatten)]
    pub positions: Positions,
    /// How many to list
    #[arg(long, value_name = "K", default_value = "10", value_parser = count)]
    pub first: u64,
    /// Start at the J-th gap
    #[arg(long, value_name = "J", default_value = "1", value_parser = natural)]
    pub from: BigUint,
}

#[derive(Args)]
pub struct Period {
    /// The game, such as `aux` or 'nim | sub(1,3,4)'; `@FILE` reads it from a file
    pub game: String,
    /// For one heap an open range, such as `0..`, and for each of the others a number or a range. With `0..` for two heaps, it seeks a vector
    #[arg(required = true, value_name = "AXIS")]
    pub axes: Vec<String>,
    /// value, outcome, remoteness, depth, deficit, threshold, or an expression in them and the heaps
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true, default_value = "value")]
    pub of: String,
    /// Only try this on each row. It may use period, preperiod, saltus and proved
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["format", "output", "offset", "order", "certificate"])]
    pub claim: Option<String>,
    #[command(flatten)]
    pub family: Family,
    #[command(flatten)]
    pub names: Names,
    #[command(flatten)]
    pub file: File,
    #[command(flatten)]
    pub certificate: Certificate,
}

#[derive(Args)]
pub struct Quotient {
    /// The game, such as `kayles` or 'octal(.123)'; `@FILE` reads it from a file
    pub game: String,
    #[command(flatten)]
    pub family: Family,
    #[command(flatten)]
    pub file: File,
    #[command(flatten)]
    pub certificate: Certificate,
}

#[derive(Args)]
pub struct Certificate {
    /// Write the claim and its evidence to this file, which `grundy verify` checks
    #[arg(long, value_name = "FILE")]
    pub certificate: Option<PathBuf>,
}

#[derive(Args)]
pub struct Solve {
    /// The game, such as `wythoff` or 'rule(n: n-1; n/2 if n > 0)'; `@FILE` reads it from a file
    pub game: String,
    /// For each heap a number, a range such as `2..`, or an expression in the heaps before it [default: `0..` for each]
    #[arg(value_name = "AXIS")]
    pub axes: Vec<String>,
    /// outcome or value
    #[arg(long, value_name = "WHAT", default_value = "outcome")]
    pub of: String,
    /// text, json, latex, dot or walnut [default: by the file's ending, or text]
    #[arg(long)]
    format: Option<Notation>,
    /// Write to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub certificate: Certificate,
    #[command(flatten)]
    pub family: Family,
}

impl Solve {
    /// The one that was asked for, or else the one that the file's name suggests.
    pub fn notation(&self, json: bool) -> Result<Notation> {
        let ending = self.output.as_deref().and_then(Path::extension);
        match (self.format, ending.map(|ending| ending.to_string_lossy().to_lowercase()).as_deref())
        {
            (Some(notation), _) if json && notation != Notation::Json => {
                Err(Error::bad_input("--json and --format ask for different formats"))
            }
            (Some(notation), _) => Ok(notation),
            (None, _) if json => Ok(Notation::Json),
            (None, None | Some("txt")) => Ok(Notation::Text),
            (None, Some("tex")) => Ok(Notation::Latex),
            (None, Some("gv")) => Ok(Notation::Dot),
            (None, Some(ending)) => ending.parse().map_err(without_format),
        }
    }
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
pub struct Axes {
    /// The game, such as `aux` or 'nim | sub(1,3,4)'; `@FILE` reads it from a file
    pub game: String,
    /// For each heap a number or an inclusive range, such as `7`, `0..255`, `1..255:2`, `{1,2,4}`, `n=0..99` or `0..n`; `..` is every vertex of a graph. 'sorted(3, 0..9)' and 'partitions(n=1..20)' stand for several heaps
    #[arg(required = true, value_name = "AXIS")]
    pub axes: Vec<String>,
    #[command(flatten)]
    pub family: Family,
    #[command(flatten)]
    pub names: Names,
}

#[derive(Args)]
pub struct Table {
    #[command(flatten)]
    pub axes: Axes,
    /// value, outcome, remoteness, depth, deficit, threshold, or an expression in them and the heaps
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true, default_value = "value")]
    pub of: String,
    /// Give only the number of cells, their sum, least and greatest, and the number of zeros
    #[arg(long)]
    pub summary: bool,
    /// Take only the positions where this is true into the summary
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,
    #[command(flatten)]
    pub file: File,
}

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    pub axes: Axes,
    /// An expression in the heaps and their quantities [default: "outcome == P"]
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,
    /// A quantity or an expression to give with each position, or several with commas; in bfile and terms, the terms
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true)]
    pub of: Option<String>,
    /// Stop after this many. The first range may then be open
    #[arg(long, value_name = "K", value_parser = count)]
    pub first: Option<u64>,
    /// Give only how many there are
    #[arg(long, conflicts_with_all = ["of", "first"])]
    pub count: bool,
    /// Count them for each value of a quantity or an expression
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true, requires = "count")]
    pub by: Option<String>,
    /// Count those with that value or a lesser one
    #[arg(long, requires = "by")]
    pub cumulative: bool,
    #[command(flatten)]
    pub file: File,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub axes: Axes,
    /// An expression in the heaps and their quantities, which should be true
    #[arg(long, allow_hyphen_values = true)]
    pub claim: String,
    /// Try only the positions where this is true
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,
    #[command(flatten)]
    pub certificate: Certificate,
}

#[derive(Args)]
pub struct Plot {
    #[command(flatten)]
    pub axes: Axes,
    /// value, outcome, remoteness, depth, deficit, threshold, or an expression in them and the heaps
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true, default_value = "value")]
    pub of: String,
    /// Draw only the positions where this is true
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,
    /// Draw a dot for each position, this far across. Here `/` divides exactly
    #[arg(
        long,
        value_name = "WHAT",
        allow_hyphen_values = true,
        requires = "y",
        conflicts_with = "of"
    )]
    pub x: Option<String>,
    /// The height of each dot, such as b/a
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true, requires = "x")]
    pub y: Option<String>,
    /// Stop after this many dots. The first range may then be open
    #[arg(long, value_name = "K", value_parser = count, requires = "x")]
    pub first: Option<u64>,
    /// One pixel for each cell, with no axes
    #[arg(long)]
    pub bare: bool,
    /// The picture's file, ending in .png, .pdf, .svg or .html
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub look: Look,
}

#[derive(Args)]
#[command(next_help_heading = "The look")]
pub struct Look {
    /// In place of the one that says what is drawn; '' leaves it out
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// What stands below the horizontal axis
    #[arg(long, alias = "xlabel", value_name = "TEXT", allow_hyphen_values = true)]
    pub x_label: Option<String>,
    /// What stands beside the upright axis
    #[arg(long, alias = "ylabel", value_name = "TEXT", allow_hyphen_values = true)]
    pub y_label: Option<String>,
    /// What stands beside the colour bar
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub bar_label: Option<String>,
    /// Where the first row of a map lies: upper or lower
    #[arg(long, value_name = "WHERE", default_value = "upper")]
    pub origin: Origin,
    /// viridis, cividis, magma or grey
    #[arg(long, value_name = "NAME", default_value = "viridis")]
    pub palette: Palette,
    /// A logarithmic scale for the colours of a map, or for the heights of dots
    #[arg(long)]
    pub log: bool,
    /// A logarithmic scale for the horizontal axis of a scatter plot
    #[arg(long)]
    pub log_x: bool,
    /// Which heaps are round: binary or decimal [default: binary for a game made of Nim heaps]
    #[arg(long, value_name = "KIND")]
    pub ticks: Option<Ticks>,
    /// Write each cell's number in it, even if that is small [default: where it is easy to read]
    #[arg(long)]
    pub numbers: bool,
    /// Write none
    #[arg(long, conflicts_with = "numbers")]
    pub no_numbers: bool,
}

#[derive(Args)]
pub struct Play {
    /// The game, such as `aux` or 'nim | sub(1,3,4)'; `@FILE` reads it from a file
    pub game: String,
    /// The heaps to start from
    #[arg(required = true)]
    pub position: Vec<String>,
    #[command(flatten)]
    pub family: Family,
    /// Let the program move first
    #[arg(long)]
    pub second: bool,
}
