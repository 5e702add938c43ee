//! The rulesets that have a name, and their arguments.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::order::Ordered;
use grundy_base::words::joined;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::expression::constant;
use super::game::inner_game;
use super::graph::GraphFile;
use super::scanner::Scanner;
use super::{choose, rule};
use crate::game::boards::{BoardGame, GraphFamily, Removal};
use crate::game::rulesets::{
    Blocking, Euclid, Family, Graph, HEAP_LIMIT, Hexadecimal, Lowering, Octal, Ruleset, Series,
    Sets, Subtraction, Takes, Vector, VectorSet, binomial,
};
use crate::game::{Game, Tree};

const MOST_NIM_HEAPS: usize = 1_000_000;
/// Of a ruleset but `aux`.
pub const MOST_HEAPS: usize = 1000;
/// The most numbers that a short text may stand for.
const MOST_EXPANDED: usize = 1_000_000;

pub struct Entry {
    /// How it is written.
    pub form: &'static str,
    pub heaps: &'static str,
    /// It completes "a move …".
    pub moves: &'static str,
    /// A game, and a position of it.
    pub example: [&'static str; 2],
    reader: Reader,
}

/// Gives the graph that a file holds.
pub type GraphSource<'a> = dyn FnMut(&GraphFile) -> Result<Graph> + 'a;

/// A ruleset, after its arguments as they are to be shown.
pub type Parsed = (String, Arc<dyn Ruleset>);

enum Reader {
    /// It takes no arguments.
    Plain(fn() -> Arc<dyn Ruleset>),
    /// Reads its arguments and the closing parenthesis.
    Arguments(fn(&mut Scanner, &Budget) -> Result<Parsed>),
    /// The same, for a graph.
    Graph,
    /// The same, where the first is a game.
    Around(fn(&mut Scanner, Game) -> Result<Tree>),
    /// Reads any arguments of a game that may be other than one named ruleset.
    Tree(fn(&mut Scanner) -> Result<Tree>),
}

const fn entry([form, heaps, moves, game, position]: [&'static str; 5], reader: Reader) -> Entry {
    Entry { form, heaps, moves, example: [game, position], reader }
}

#[rustfmt::skip]
pub static RULESETS: &[Entry] = &[
    entry(["nim", "1", "lowers the heap", "nim", "3 5 7"],
        Reader::Tree(|_| Ok(Tree::Nim))),
    entry(["aux", "1 + any", "lowers the first heap, one of the others, or both", "aux", "1 5 6"],
        Reader::Tree(auxiliary)),
    entry(["sub(SET)", "1", "takes an amount in the set: numbers, ranges, squares, cubes, primes, fibonacci, triangular, powers(b)", "sub(1,3,4)", "100"],
        Reader::Arguments(|scanner, budget| subtraction(scanner, budget, Takes::Members))),
    entry(["allbut(SET)", "1", "takes any amount that is not in the set", "allbut(2,3)", "100"],
        Reader::Arguments(|scanner, budget| subtraction(scanner, budget, Takes::AllButMembers))),
    entry(["octal(CODE)", "1", "takes tokens and leaves up to three heaps, as the code says", "octal(.137)", "100"],
        Reader::Arguments(octal)),
    entry(["kayles", "1", "is one of octal(.77)", "kayles", "7 11"],
        Reader::Plain(|| Arc::new(Octal::new(vec![0, 7, 7])))),
    entry(["dawson", "1", "is one of octal(.137)", "dawson", "10^18"],
        Reader::Plain(|| Arc::new(Octal::new(vec![0, 1, 3, 7])))),
    entry(["officers", "1", "is one of octal(.6)", "officers", "1000"],
        Reader::Plain(|| Arc::new(Octal::new(vec![0, 6])))),
    entry(["treblecross(row)", "1; without `(row)`, a picture", "marks a cell of an empty row of that many cells, and three marks in a row win", "treblecross(row)", "1000"],
        Reader::Tree(treblecross)),
    entry(["grundy", "1", "splits the heap into two unequal parts", "grundy", "1000"],
        Reader::Plain(|| Arc::new(Octal::grundy()))),
    entry(["wythoff", "2", "lowers one heap, or both equally", "wythoff", "10 20"],
        Reader::Plain(|| Arc::new(VectorSet::wythoff()))),
    entry(["euclid", "2", "takes a multiple of one heap from the other, and leaves some", "euclid", "7 10^8"],
        Reader::Plain(|| Arc::new(Euclid))),
    entry(["vectors(VECTOR,…)", "any", "subtracts a vector, or any positive multiple of one marked *", "vectors((1,0)*, (0,1)*, (2,-1))", "10 20"],
        Reader::Arguments(vectors)),
    entry(["moore(n,k)", "n", "lowers at most k heaps", "moore(4,2)", "3 5 6 9"],
        Reader::Arguments(|scanner, _| of_sizes(scanner, |heaps, size| every(heaps, size, Lowering::AnySubset)))),
    entry(["exact(n,k)", "n", "lowers exactly k heaps", "exact(4,2)", "3 5 6 9"],
        Reader::Arguments(|scanner, _| of_sizes(scanner, |heaps, size| every(heaps, size, Lowering::EveryHeap)))),
    entry(["slow(n,k)", "n", "takes one token from each of exactly k heaps", "slow(3,2)", "3 5 6"],
        Reader::Arguments(|scanner, _| of_sizes(scanner, slow))),
    entry(["circular(n,k)", "n", "lowers any of k neighbouring heaps on a circle", "circular(5,2)", "3 5 6 9 2"],
        Reader::Arguments(|scanner, _| of_sizes(scanner, circular))),
    entry(["simplicial(SET,…)", "largest index", "lowers any non-empty subset of one of the sets", "simplicial({1,2},{2,3},{3,4})", "3 5 6 9"],
        Reader::Arguments(|scanner, _| sets(scanner, Lowering::AnySubset))),
    entry(["hypergraph(SET,…)", "largest index", "lowers every heap of one of the sets", "hypergraph({1,2},{2,3})", "3 5 6"],
        Reader::Arguments(|scanner, _| sets(scanner, Lowering::EveryHeap))),
    entry(["cram", "2, or a picture", "takes two neighbouring cells of a board with these rows and columns", "cram", "4 7"],
        Reader::Tree(|_| Ok(Tree::Boards(BoardGame::Cram)))),
    entry(["chomp", "2, or a picture", "takes a cell other than the top left corner, with all below it and to its right", "chomp", "8 8"],
        Reader::Tree(|_| Ok(Tree::Boards(BoardGame::Chomp)))),
    entry(["nodekayles(FAMILY)", "FAMILY's, or a graph", "removes a vertex and its neighbours. The families are path, cycle, complete, hypercube, grid, kings, queens, knights, bipartite and petersen", "nodekayles(grid)", "3 12"],
        Reader::Tree(|scanner| on_graphs(scanner, Removal::Neighbourhood))),
    entry(["arckayles(FAMILY)", "FAMILY's, or a graph", "removes an edge and both its ends", "arckayles(petersen)", "7 2"],
        Reader::Tree(|scanner| on_graphs(scanner, Removal::Ends))),
    entry(["graphnim(FAMILY)", "FAMILY's, or a graph", "removes any of the edges at one vertex", "graphnim(complete)", "5"],
        Reader::Tree(|scanner| on_graphs(scanner, Removal::Edges))),
    entry(["pass(GAME)", "GAME's + 1", "is one of GAME, or uses one of the passes that the last heap counts, unless GAME has no move", "pass(nim + nim + nim)", "2 3 5 1"],
        Reader::Around(|scanner, game| scanner.expect(")").map(|()| game.with_passes().0))),
    entry(["block(GAME,k)", "GAME's", "is one of GAME that the other player has not forbidden, as they may up to k", "block(wythoff, 1)", "20 30"],
        Reader::Around(blocking)),
    entry(["rule(HEAPS: MOVE; …)", "as named, or with `h...` a list of any length", "is one of those given", "rule(n: n-k for k in 1..n/2)", "100"],
        Reader::Tree(rule::rule)),
    entry(["graph(FILE)", "1", "follows an edge of a directed graph, in DOT, in DIMACS or as an edge list; graph(FILE, adjacency) and graph(FILE, counted) read adjacency lists and files that start with counts", "graph(moves.dot)", "start"],
        Reader::Graph),
];

impl Entry {
    pub fn name(&self) -> &'static str {
        self.form.split_once('(').map_or(self.form, |(name, _)| name)
    }

    /// Reads whatever follows the name.
    pub(super) fn read(
        &self,
        scanner: &mut Scanner,
        budget: &Budget,
        graphs: &mut GraphSource,
    ) -> Result<Tree> {
        let name = self.name();
        let (arguments, ruleset) = match self.reader {
            Reader::Tree(read) => return read(scanner),
            Reader::Plain(ruleset) => return Ok(Tree::Named(name.to_string(), ruleset())),
            Reader::Arguments(read) if scanner.take("(") => read(scanner, budget)?,
            Reader::Graph if scanner.take("(") => graph(scanner, graphs)?,
            Reader::Around(read) if scanner.take("(") => {
                return inner_game(scanner, budget, graphs).and_then(|game| read(scanner, game));
            }
            _ => return Err(scanner.expected(format!("`(`, as in `{}`", self.example[0]))),
        };
        Ok(Tree::Named(format!("{name}({arguments})"), ruleset))
    }
}

/// A count. Below the range it is a mistake, and above it too large.
fn count(scanner: &mut Scanner, noun: &str, range: RangeInclusive<usize>) -> Result<usize> {
    let place = scanner.place();
    let number = constant(scanner)?;
    if number < BigInt::from(*range.start()) {
        return Err(scanner.error(place, format!("{noun} must be at least {}", range.start())));
    }
    let count = number.to_usize().filter(|count| range.contains(count));
    count.ok_or_else(|| scanner.too_large(place, format!("{noun} may be at most {}", range.end())))
}

fn auxiliary(scanner: &mut Scanner) -> Result<Tree> {
    if !scanner.take("(") {
        return Ok(Tree::Auxiliary(None));
    }
    let nim_heaps = count(scanner, "the number of Nim heaps", 0..=MOST_NIM_HEAPS)?;
    scanner.expect(")")?;
    Ok(Tree::Auxiliary(Some(nim_heaps)))
}

fn blocking(scanner: &mut Scanner, game: Game) -> Result<Tree> {
    scanner.expect(",")?;
    let forbidden = count(scanner, "the number of forbidden options", 0..=MOST_EXPANDED)?;
    scanner.expect(")")?;
    if forbidden == 0 {
        return Ok(game.0);
    }
    let ruleset = Blocking::new(game.shape(game.usual_heap_count()?)?, forbidden as u32)?;
    Ok(Tree::Named(format!("block({game}, {forbidden})"), Arc::new(ruleset)))
}

fn on_graphs(scanner: &mut Scanner, removal: Removal) -> Result<Tree> {
    if !scanner.take("(") {
        return Ok(Tree::Boards(BoardGame::OnGraphs(removal, None)));
    }
    let place = scanner.place();
    let name = scanner
        .take_name()
        .ok_or_else(|| scanner.expected("a family of graphs, such as `grid`"))?;
    let family = choose("family", name, &GraphFamily::NAMED)
        .map_err(|message| scanner.error(place, message))?;
    scanner.expect(")")?;
    Ok(Tree::Boards(BoardGame::OnGraphs(removal, Some(family))))
}

/// Three in a row win, so a mark within two cells of another loses at once and counts as no move. A mark therefore takes
/// its cell and the two on each side, as far as the row has them. In an empty row that is the game .11337, whose row of n
/// cells plays as the heap n + 2 of .007.
fn treblecross(scanner: &mut Scanner) -> Result<Tree> {
    if !scanner.take("(") {
        return Ok(Tree::Boards(BoardGame::Treblecross));
    }
    let row = Tree::Named("treblecross(row)".into(), Arc::new(Octal::new(vec![0, 1, 1, 3, 3, 7])));
    let place = scanner.place();
    let name = scanner.take_name().ok_or_else(|| scanner.expected("`row`"))?;
    let tree =
        choose("number of Treblecross", name, &[("row", row), ("heap", Tree::treblecross_heap())]);
    let tree = tree.map_err(|message| scanner.error(place, message))?;
    scanner.expect(")").map(|()| tree)
}

fn amount(scanner: &mut Scanner) -> Result<BigUint> {
    let place = scanner.place();
    let amount = constant(scanner)?.to_biguint().filter(|amount| amount.bits() > 0);
    let message = "an amount must be at least 1, or play could go on for ever";
    amount.ok_or_else(|| scanner.error(place, message))
}

fn subtraction(scanner: &mut Scanner, budget: &Budget, takes: Takes) -> Result<Parsed> {
    let mut ranges = Vec::new();
    let mut series = Vec::new();
    let place = scanner.place();
    let is_braced = scanner.take("{");
    let shown = scanner.list(if is_braced { "}" } else { ")" }, |scanner| {
        named_series(scanner, &mut series)?
            .map_or_else(|| amounts(scanner, budget, &mut ranges), Ok)
    })?;
    if is_braced {
        scanner.expect(")")?;
    }
    if series.contains(&Series::Primes) && ranges.iter().any(|range| range.end >= HEAP_LIMIT.into())
    {
        return Err(scanner.too_large(place, "beside `primes`, an amount must be below 2^62"));
    }
    Ok((joined(shown, ","), Arc::new(Subtraction::new(ranges, series, takes))))
}

/// Adds the series that is named next, if one is, and gives it as it is to be shown.
fn named_series(scanner: &mut Scanner, all: &mut Vec<Series>) -> Result<Option<String>> {
    const NAMED: [(&str, Option<Series>); 6] = [
        ("squares", Some(Series::Squares)),
        ("cubes", Some(Series::Cubes)),
        ("primes", Some(Series::Primes)),
        ("fibonacci", Some(Series::Fibonacci)),
        ("triangular", Some(Series::Triangular)),
        ("powers", None),
    ];
    let place = scanner.place();
    let mut ahead = scanner.clone();
    let Some(name) = ahead.take_name() else { return Ok(None) };
    let series = match choose("set", name, &NAMED) {
        Ok(series) => series,
        // These are a function and a variable, which an expression knows more of.
        Err(_) if ahead.rest().starts_with('(') || name.len() < 3 => return Ok(None),
        Err(message) => return Err(scanner.error(place, message)),
    };
    *scanner = ahead;
    if let Some(series) = series {
        all.push(series);
        return Ok(Some(name.to_lowercase()));
    }
    scanner.expect("(")?;
    let place = scanner.place();
    let base = constant(scanner)?.to_biguint().filter(|base| base.bits() > 1);
    let base = base.ok_or_else(|| scanner.error(place, "the base must be at least 2"))?;
    scanner.expect(")")?;
    all.push(Series::Powers(base.clone()));
    Ok(Some(format!("powers({base})")))
}

/// Adds a number or a range, and gives it as it is to be shown.
fn amounts(
    scanner: &mut Scanner,
    budget: &Budget,
    all: &mut Vec<Range<BigUint>>,
) -> Result<String> {
    let place = scanner.place();
    // A zero in front shows that the comma before it parts thousands, as in `1,024`.
    let digits = scanner.clone().take_while(|c| c.is_ascii_digit());
    if digits.len() == 3 && digits.starts_with('0') && !all.is_empty() && !scanner.space_follows() {
        return Err(
            scanner.error(place, "commas part the amounts; write a thousand as `1000` or `1_000`")
        );
    }
    let first = amount(scanner)?;
    budget.spend(bytes_of_range(&first))?;
    if !scanner.take("..") {
        all.push(first.clone()..&first + 1u8);
        return Ok(first.to_string());
    }
    scanner.take("=");
    if scanner.rest().starts_with([')', ',', '}']) {
        return Err(
            scanner.error(place, "the range has no end; `allbut` takes all but some amounts")
        );
    }
    let last = amount(scanner)?;
    if last < first {
        return Err(scanner.error(place, "the range is empty: it ends before it starts"));
    }
    if !scanner.take(":") {
        all.push(first.clone()..&last + 1u8);
        return Ok(format!("{first}..{last}"));
    }
    let step = amount(scanner)?;
    let steps = ((&last - &first) / &step).to_usize();
    let fits = |steps: &usize| {
        steps.saturating_mul(1 + last.bits() as usize / 64).saturating_add(all.len())
            < MOST_EXPANDED
    };
    let steps = steps.filter(fits).ok_or_else(|| {
        scanner.too_large(place, "ranges with a step may have at most a million amounts")
    })?;
    budget.spend(steps * bytes_of_range(&last))?;
    let amounts = (0..=steps).map(|number| &first + &step * number);
    all.extend(amounts.map(|amount| amount.clone()..amount + 1u8));
    Ok(format!("{first}..{last}:{step}"))
}

/// What a range of amounts takes, whose two ends are about this long.
fn bytes_of_range(end: &BigUint) -> usize {
    const BYTES_PER_ALLOCATION: usize = 32;
    size_of::<Range<BigUint>>() + 2 * (BYTES_PER_ALLOCATION + end.bits() as usize / 8)
}

fn octal(scanner: &mut Scanner, _: &Budget) -> Result<Parsed> {
    let place = scanner.place();
    let code = scanner.take_while(|c| c.is_ascii_alphanumeric() || c == '.').to_lowercase();
    let digits = match code.split_once('.') {
        _ if code == "." => Err("a code has digits, as in `.137`"),
        None => Err("a code needs its dot, as in `.137` or `4.7`"),
        Some((before @ ("" | "0" | "4" | "8" | "c"), after)) => {
            let digits = format!("{before:0>1}{after}");
            let digits = digits.chars().map(|digit| Some(digit.to_digit(16)? as u8));
            let cause = "after its dot, a code has only the digits 0 to 9 and a to f";
            digits.collect::<Option<Vec<_>>>().ok_or(cause)
        }
        Some(_) => Err("before its dot, a code has 0, 4, 8, c or nothing"),
    };
    let digits = digits.map_err(|message| scanner.error(place, message))?;
    scanner.expect(")")?;
    Ok(match Hexadecimal::new(&digits) {
        Some(hexadecimal) => (code, Arc::new(hexadecimal)),
        None => (code, Arc::new(Octal::new(digits))),
    })
}

fn vectors(scanner: &mut Scanner, _: &Budget) -> Result<Parsed> {
    let entry = |scanner: &mut Scanner| {
        let place = scanner.place();
        let entry = constant(scanner)?.to_i64().filter(|entry| entry.unsigned_abs() < HEAP_LIMIT);
        entry.ok_or_else(|| scanner.too_large(place, "an entry must be within 2^62 of 0"))
    };
    let start = scanner.place();
    let mut heaps = None;
    let vectors =
        scanner.list(")", |scanner| {
            let place = scanner.place();
            scanner.expect("(")?;
            let entries = scanner.list(")", entry)?;
            match (*heaps.get_or_insert(entries.len()), entries.len()) {
                (_, length) if length > MOST_HEAPS => Err(scanner
                    .too_large(place, format!("a vector may have at most {MOST_HEAPS} entries"))),
                (first, length) if first != length => Err(scanner.error(
                    place,
                    format!("this vector is of length {length}, but the first is of {first}"),
                )),
                _ => Ok(Vector { entries, repeats: scanner.take("*") }),
            }
        })?;
    let shown = joined(&vectors, ", ");
    let set = VectorSet::new(vectors[0].entries.len(), vectors).into_ruleset();
    Ok((shown, set.map_err(|error| scanner.at(start, error))?))
}

/// Reads `n,k`. `ruleset` gives none if it would be too large.
fn of_sizes(
    scanner: &mut Scanner,
    ruleset: fn(usize, usize) -> Option<Arc<dyn Ruleset>>,
) -> Result<Parsed> {
    let heaps = count(scanner, "the number of heaps", 1..=MOST_HEAPS)?;
    scanner.expect(",")?;
    let place = scanner.place();
    let size = constant(scanner)?.to_usize().filter(|size| (1..=heaps).contains(size));
    let size =
        size.ok_or_else(|| scanner.error(place, format!("k must be from 1 to n = {heaps}")))?;
    scanner.expect(")")?;
    let ruleset = ruleset(heaps, size)
        .ok_or_else(|| scanner.too_large(place, "there are too many ways to choose the heaps"))?;
    Ok((format!("{heaps},{size}"), ruleset))
}

fn every(heaps: usize, size: usize, lowering: Lowering) -> Option<Arc<dyn Ruleset>> {
    Some(Arc::new(Sets { heaps, family: Family::Every(size), lowering }))
}

fn slow(heaps: usize, size: usize) -> Option<Arc<dyn Ruleset>> {
    let vector = |set: Vec<usize>| Vector {
        entries: (0..heaps).map(|heap| set.binary_search(&heap).is_ok().into()).collect(),
        repeats: false,
    };
    let vectors = (0..heaps).combinations(size).map(vector);
    if binomial(heaps, size) * heaps as f64 > MOST_EXPANDED as f64 {
        return None;
    }
    Some(Arc::new(VectorSet::new(heaps, vectors.collect())))
}

fn circular(heaps: usize, size: usize) -> Option<Arc<dyn Ruleset>> {
    let arcs = (0..heaps).map(|first| (first..first + size).map(|heap| heap % heaps).collect());
    Some(Arc::new(Sets::listed(heaps, arcs.collect(), Lowering::AnySubset)))
}

fn sets(scanner: &mut Scanner, lowering: Lowering) -> Result<Parsed> {
    let sets: Vec<Vec<_>> = scanner.list(")", |scanner| {
        scanner.expect("{")?;
        let index = |scanner: &mut Scanner| count(scanner, "a heap's index", 1..=MOST_HEAPS);
        Ok(scanner.list("}", index)?.into_iter().ordered().dedup().collect())
    })?;
    let shown = joined(sets.iter().map(|set| format!("{{{}}}", joined(set, ","))), ",");
    let heaps = sets.iter().flatten().copied().max().expect("a list has an item");
    let from_zero = sets.iter().map(|set| set.iter().map(|index| index - 1).collect());
    Ok((shown, Arc::new(Sets::listed(heaps, from_zero.collect(), lowering))))
}

fn graph(scanner: &mut Scanner, graphs: &mut GraphSource) -> Result<Parsed> {
    let place = scanner.place();
    let file = GraphFile::parse(scanner)?;
    let shown = scanner.since(place).trim_end().to_string();
    scanner.expect(")")?;
    Ok((shown, Arc::new(graphs(&file)?)))
}
