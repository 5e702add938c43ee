//! Positions from lines of text: typed, or saved by a spreadsheet or a data frame with a cell for each heap.
//!
//! Most games take any number of heaps, so a row that has lost a cell is still a position, but not the one
//! that was meant. That is why an empty cell is an error here, and is never passed over.

use std::borrow::Cow;
use std::io::BufRead;
use std::ops::ControlFlow;

use grundy_base::error::{Error, Result};
use grundy_base::words::excerpt;
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::board::{before_comment, is_board};
use super::delimited;
use super::text::{TextReader, is_delimiter_note, without_comment};
use crate::game::rulesets::Graph;
use crate::game::{Axis, Game, Heap, Position, heap_names};

/// From the likeliest to be meant, where a line has several.
const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// What a spreadsheet saves in place of a formula that failed.
const SPREADSHEET_ERRORS: [&str; 9] =
    ["#N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"];

/// A short line may spell a very long number, so the lines that are read ahead are limited by their heaps.
const MOST_BITS_WAITING: u64 = 1 << 20;

/// Positions that have been read and not yet visited, with the numbers of their lines.
struct Waiting {
    /// Whether a header may still come.
    is_at_start: bool,
    numbers: Vec<usize>,
    positions: Vec<Position>,
}

fn in_line(number: usize, error: Error) -> Error {
    error.reworded(|message| format!("line {number}: {message}"))
}

fn bits_of(heap: &Heap) -> u64 {
    let of_size = |size: &BigUint| size.bits().max(u64::BITS.into());
    match heap {
        Heap::Size(size) => of_size(size),
        Heap::Split(sizes) => sizes.iter().map(of_size).sum(),
        Heap::Pieces(pieces) => pieces.iter().flatten().map(of_size).sum(),
        Heap::Sum(positions) => positions.iter().flat_map(Position::heaps).map(bits_of).sum(),
        Heap::Vertex(_) => u64::BITS.into(),
        Heap::Board(diagram) => 8 * diagram.figure.bytes() as u64,
    }
}

impl Game {
    /// Calls `visit` on the position of each line, as soon as that line is there. An error names its line. With the first of
    /// the lines that have come together, `visit` also gets the positions of them all.
    #[doc(hidden)]
    pub fn for_each_position(
        &self,
        lines: &mut TextReader<impl BufRead>,
        mut visit: impl FnMut(&Position, &[Position]) -> Result<()>,
    ) -> Result<()> {
        let mut waiting = Waiting { is_at_start: true, numbers: Vec::new(), positions: Vec::new() };
        loop {
            let read = self.read_ready(lines, &mut waiting);
            let Waiting { numbers, positions, .. } = &mut waiting;
            for (place, number) in numbers.drain(..).enumerate() {
                let together = if place == 0 { &positions[..] } else { &[] };
                visit(&positions[place], together).map_err(|error| in_line(number, error))?;
            }
            positions.clear();
            if read?.is_break() {
                return Ok(());
            }
        }
    }

    /// Waits for one line, and takes any others that have come with it. It breaks at the end of the text.
    fn read_ready(
        &self,
        lines: &mut TextReader<impl BufRead>,
        waiting: &mut Waiting,
    ) -> Result<ControlFlow<()>> {
        let mut bits = 0;
        while let Some((number, line)) = lines.next_line()? {
            match self.position_of_line(line) {
                Ok(None) => {}
                Ok(Some(position)) => {
                    bits += position.heaps().iter().map(bits_of).sum::<u64>();
                    waiting.numbers.push(number);
                    waiting.positions.push(position);
                    waiting.is_at_start = false;
                }
                Err(_) if waiting.is_at_start && self.is_header(line) => {
                    waiting.is_at_start = false
                }
                Err(error) => return Err(in_line(number, error)),
            }
            if !lines.has_line() || bits > MOST_BITS_WAITING {
                return Ok(ControlFlow::Continue(()));
            }
        }
        Ok(ControlFlow::Break(()))
    }

    /// None for a line that is blank or a comment.
    #[doc(hidden)]
    pub fn position_of_line(&self, line: &str) -> Result<Option<Position>> {
        if let Some(position) = self.position_of_exact_names(line) {
            return Ok(Some(position));
        }
        if self.has_boards() && !self.is_header(line) {
            let typed = before_comment(line)?;
            if typed.split_whitespace().any(is_board) {
                return self.position(typed.trim()).map(Some);
            }
        }
        let uncommented = without_comment(line);
        let comment = &line[uncommented.len()..];
        refuse_spreadsheet_error(uncommented, comment)?;
        let text = if comment.is_empty() { uncommented } else { uncommented.trim_end() };
        let row = Row::of(text);
        if row.filled_cells().next().is_none() || is_delimiter_note(text) {
            return Ok(None);
        }
        self.refuse_missing_cell(&row)?;
        row.refuse_decimal_comma()?;

        let is_for_csv = row.delimiter == ';' || text.contains('"');
        if !self.has_graph() && !is_for_csv {
            return self.position(text.trim()).map(Some);
        }
        match self.position(text.trim()) {
            Ok(typed) if self.has_graph() && self.takes(&typed) => Ok(Some(typed)),
            typed if !is_for_csv && row.cells.len() == 1 => typed.map(Some),
            _ => self.position_of_cells(&row).map(Some),
        }
    }

    /// A vertex's name may have what would otherwise start a comment or part cells.
    fn position_of_exact_names(&self, line: &str) -> Option<Position> {
        if !self.has_graph() || line.contains('\t') {
            return None;
        }
        let of_words = |words: Vec<&str>| {
            let mut graphs = words.iter().zip(self.graphs());
            let are_names = graphs.all(|(word, graph)| match graph {
                Some(graph) => graph.vertex(word).is_some(),
                None => !word.ends_with(','),
            });
            let position = are_names.then(|| self.position_of_words(&words).ok()).flatten();
            position.filter(|position| self.takes(position))
        };
        of_words(line.split_whitespace().collect()).or_else(|| of_words(vec![line.trim()]))
    }

    fn position_of_cells(&self, row: &Row) -> Result<Position> {
        // A spreadsheet puts quotes around a whole position, such as `(1, 5, 6)`, that was typed in one cell.
        if let [cell] = &row.cells[..] {
            return self.position(cell);
        }
        let heap_in = |(cell, graph): (&str, Option<_>)| match graph {
            Some(_) => Ok(Heap::Vertex(cell.to_string())),
            None => match cell.parse::<Position>()?.heaps() {
                [heap] => Ok(heap.clone()),
                _ => Err(not_one_heap(cell)),
            },
        };
        row.filled_cells().zip(self.graphs()).map(heap_in).collect()
    }

    fn refuse_missing_cell(&self, row: &Row) -> Result<()> {
        let Some(missing) = row.cells.iter().position(|cell| cell.is_empty()) else {
            return Ok(());
        };
        let filled = row.filled_cells().count();
        let is_complete = self.fixed_heap_count() == Some(filled);
        let is_padding = match row.delimiter {
            // Tabs also indent what was typed, and line it up.
            '\t' => {
                let is_typed = |cell: &str| cell.contains([' ', ',']);
                let is_lone_heap = row.cells.len() == 2 && !self.has_several_heaps();
                is_complete || filled == 1 && (is_lone_heap || row.filled_cells().all(is_typed))
            }
            _ => is_complete && missing == filled,
        };
        if is_padding {
            return Ok(());
        }
        Err(Error::bad_input(format!("a cell is missing: cell {} is empty", missing + 1)))
    }

    /// Whether a line has the names of the heaps, as the header of our own CSV does.
    fn is_header(&self, line: &str) -> bool {
        let row = Row::of(without_comment(line));
        let headings: Vec<_> = row.filled_cells().flat_map(str::split_whitespace).collect();
        let names = heap_names(Some(self), &vec![Axis::from(0); headings.len()]);
        let is_named = |(name, heading): (&String, &&str)| name.eq_ignore_ascii_case(heading);
        !headings.is_empty() && names.is_ok_and(|names| names.iter().zip(&headings).all(is_named))
    }

    /// Whether the position has the right number of heaps, and a known vertex for each graph.
    fn takes(&self, position: &Position) -> bool {
        let fits = |(heap, graph): (&Heap, Option<&Graph>)| match (heap, graph) {
            (Heap::Vertex(name), Some(graph)) => graph.vertex(name).is_some(),
            (Heap::Vertex(_), None) => false,
            (_, graph) => graph.is_none(),
        };
        let heaps = position.heaps();
        self.shape(self.spread(heaps).len()).is_ok() && heaps.iter().zip(self.graphs()).all(fits)
    }
}

/// A line as a spreadsheet would see it.
struct Row<'a> {
    delimiter: char,
    /// Without their quotes, or the spaces around them.
    cells: SmallVec<[Cow<'a, str>; 8]>,
}

impl<'a> Row<'a> {
    fn of(line: &'a str) -> Self {
        let is_unquoted = |delimiter: &char| {
            line.split('"').step_by(2).any(|outside_quotes| outside_quotes.contains(*delimiter))
        };
        let delimiter = DELIMITERS.into_iter().find(is_unquoted).unwrap_or(',');
        // Setting up `csv` takes far longer than answering a position, and only quotes call for it.
        let cells = if !line.contains('"') {
            line.split(delimiter).map(|cell| cell.trim().into()).collect()
        } else if let Some(cells) = delimited::cells(line.trim_matches(' '), delimiter as u8) {
            cells.into_iter().map(Cow::from).collect()
        } else {
            [line.trim().into()].into_iter().collect()
        };
        Self { delimiter, cells }
    }

    fn filled_cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    /// Between tabs, `1,5` is a fraction or has thousands, and is not two heaps.
    fn refuse_decimal_comma(&self) -> Result<()> {
        let is_numeral = |cell: &&str| {
            let mut groups = cell.split(',');
            cell.contains(',')
                && groups
                    .all(|group| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit()))
        };
        match self.filled_cells().find(is_numeral) {
            Some(cell) if self.delimiter == '\t' && self.filled_cells().count() > 1 => {
                Err(not_one_heap(cell))
            }
            _ => Ok(()),
        }
    }
}

fn not_one_heap(cell: &str) -> Error {
    Error::bad_input(format!("a cell must hold one whole number, but one has `{}`", excerpt(cell)))
}

/// Such a cell starts as a comment does.
fn refuse_spreadsheet_error(uncommented: &str, comment: &str) -> Result<()> {
    let (word, rest) = comment.split_once(DELIMITERS).unwrap_or((comment.trim_end(), ""));
    // Other languages have other words, as `#NV` and `#WERT!`, but all are in capitals.
    let is_in_capitals = word.contains(char::is_uppercase)
        && !word.contains(|c: char| c.is_lowercase() || c.is_whitespace());
    let is_among_cells = uncommented.ends_with(DELIMITERS) && !uncommented.trim().is_empty()
        || rest.starts_with(|c: char| c.is_ascii_digit());
    if SPREADSHEET_ERRORS.contains(&word) || is_in_capitals && is_among_cells {
        let word = excerpt(word);
        return Err(Error::bad_input(format!("a cell is missing: `{word}` stands in its place")));
    }
    Ok(())
}
