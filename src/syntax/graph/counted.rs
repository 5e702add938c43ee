//! Graphs as programming contests give them: counts first, and vertices that are numbers.
//!
//! After a line `n m` come m lines with an edge each. After a line `n` come n lines, one for each vertex in
//! turn, with the number of its successors and then those.

use smallvec::SmallVec;

use super::GraphFile;
use super::rows::{self, is_skipped};
use crate::error::{Error, ErrorKind, Result};
use crate::game::rulesets::GraphBuilder;
use crate::syntax::text::without_comment;
use crate::watch::Watch;
use crate::words::counted;

/// The start of an edge.
enum Start {
    Numbered(u64),
    /// The vertex of this line after the counts, from 0, whatever its number is.
    OfLine(u64),
}

/// What a first pass finds.
struct Survey {
    vertex_count: u64,
    lists_edges: bool,
    /// Whether a vertex 0 is mentioned, and whether a vertex n is.
    has_zero: bool,
    has_last: bool,
}

/// Whether a text can be read as counted, and then has an edge.
pub fn fits(text: &str, watch: &Watch) -> Result<bool> {
    let mut has_edge = false;
    let note_edge = |_, _| {
        has_edge = true;
        Ok(())
    };
    match for_each_edge(text, watch, note_edge) {
        Ok(survey) => Ok(has_edge && !(survey.has_zero && survey.has_last)),
        Err(error) if error.kind() == ErrorKind::BadInput => Ok(false),
        Err(error) => Err(error),
    }
}

/// `first` is the number of the first vertex, if the user gave it.
pub fn read(
    file: &GraphFile,
    text: &str,
    first: Option<u64>,
    builder: &mut GraphBuilder,
) -> Result<()> {
    let watch = &builder.charge.budget().watch;
    let survey = for_each_edge(text, watch, |_, _| Ok(()))?;
    let count = survey.vertex_count;
    let first = match (first, survey.has_zero, survey.has_last) {
        (None | Some(0), true, false) | (Some(0), false, false) => 0,
        (None | Some(1), false, true) | (Some(1), false, false) => 1,
        (None, false, false) => {
            // These are the customs of the two forms.
            let first = u64::from(survey.lists_edges);
            builder.remarks.push(format!(
                "the vertices were numbered from {first}; to start from {}, write `{}`",
                1 - first,
                file.with_layout(&format!("counted from {}", 1 - first))
            ));
            first
        }
        (first, ..) => {
            let outsider = if first == Some(1) && survey.has_zero { 0 } else { count };
            let from = first.unwrap_or(0);
            return Err(Error::bad_input(format!(
                "{count} vertices that are numbered from {from} have no vertex {outsider}"
            )));
        }
    };
    builder.admit_vertices(count)?;
    for number in first..first + count {
        builder.vertex(itoa::Buffer::new().format(number))?;
    }
    let add_edge = |start, end: u64| {
        let start = match start {
            Start::Numbered(number) => number - first,
            Start::OfLine(line) => line,
        };
        builder.edge(start as u32, (end - first) as u32)
    };
    for_each_edge(text, watch, add_edge).map(drop)
}

struct Line<'a> {
    number: usize,
    text: &'a str,
    numbers: SmallVec<[u64; 4]>,
}

impl Line<'_> {
    fn fault(&self, cause: &str) -> Error {
        rows::fault(self.number, self.text, cause)
    }
}

fn lines_of_numbers(text: &str) -> impl Iterator<Item = Result<Line<'_>>> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !is_skipped(line));
    let lines = lines.map(|(number, text)| {
        let words = without_comment(text).split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        let numbers: Result<_, _> = words.filter(|word| !word.is_empty()).map(str::parse).collect();
        let numbers = numbers.map_err(|_| {
            rows::fault(number, text, "a counted file has only whole numbers, from 0 on")
        })?;
        Ok(Line { number, text, numbers })
    });
    lines.filter(|line: &Result<Line>| !line.as_ref().is_ok_and(|line| line.numbers.is_empty()))
}

/// Checks the text against its counts, and visits each edge. No vertex that it names is above n.
fn for_each_edge(
    text: &str,
    watch: &Watch,
    mut visit: impl FnMut(Start, u64) -> Result<()>,
) -> Result<Survey> {
    let mut lines = lines_of_numbers(text);
    let counts = lines.next().ok_or_else(|| Error::bad_input("the graph has no vertices"))??;
    let (vertex_count, line_count) = match counts.numbers[..] {
        [vertices, edges] => (vertices, edges),
        [vertices] => (vertices, vertices),
        _ => return Err(counts.fault("the counts must be `n m` before edges, or `n` before lists")),
    };
    let lists_edges = counts.numbers.len() == 2;
    let mut survey = Survey { vertex_count, lists_edges, has_zero: false, has_last: false };
    let mut lines_read = 0;
    for line in lines {
        let line = line?;
        if lines_read == line_count {
            let expected = counted(line_count, "line");
            return Err(
                line.fault(&format!("the counts call for {expected}, and this is one more"))
            );
        }
        let vertices = match (lists_edges, &line.numbers[..]) {
            (true, ends @ [_, _]) => ends,
            (true, _) => return Err(line.fault("an edge has two vertices")),
            (false, [count, successors @ ..]) if *count == successors.len() as u64 => successors,
            (false, _) => {
                return Err(line.fault("a list must start with the number of its vertices"));
            }
        };
        if let Some(vertex) = vertices.iter().find(|&&vertex| vertex > vertex_count) {
            return Err(line.fault(&format!("{vertex_count} vertices have no vertex {vertex}")));
        }
        survey.has_zero |= vertices.contains(&0);
        survey.has_last |= vertices.contains(&vertex_count);
        if lists_edges {
            visit(Start::Numbered(vertices[0]), vertices[1])?;
        } else {
            vertices.iter().try_for_each(|&end| visit(Start::OfLine(lines_read), end))?;
        }
        watch.pulse_at(lines_read)?;
        lines_read += 1;
    }
    if lines_read < line_count {
        let expected = counted(line_count, "line");
        return Err(
            counts.fault(&format!("the counts call for {expected}, but {lines_read} follow"))
        );
    }
    Ok(survey)
}
