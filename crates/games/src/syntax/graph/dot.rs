//! Graphviz's DOT language. Only vertices and edges count. Attributes are dropped, but one that draws another graph is refused.
//!
//! It goes straight into the graph, with no syntax tree, so that memory stays in proportion to the edges.

use std::borrow::Cow;
use std::collections::HashMap;

use grundy_base::error::{Error, Result};
use grundy_base::order::PutInOrder;
use grundy_base::words::excerpt;

use super::{GraphFile, Repeats};
use crate::game::rulesets::GraphBuilder;
use crate::syntax::scanner::Scanner;

/// The system hands out memory in pieces of this size.
const BYTES_PER_ALLOCATION: usize = 32;

/// Whether the text starts as only DOT does.
pub fn has_header(text: &str) -> bool {
    header(&mut Scanner::new(text)).is_ok()
}

pub fn read(file: &GraphFile, text: &str, builder: &mut GraphBuilder) -> Result<Repeats> {
    let is_strict = keyword(&mut Scanner::new(text), "strict")?;
    let scanner = &mut Scanner::new(text);
    let place_of_graph = header(scanner)?;
    if file.is_of_board && place_of_graph.is_none() {
        return Err(Error::bad_input(
            "the edges of a board have no direction; write `graph`, and `--` for edges",
        ));
    }
    if let Some(place) = place_of_graph.filter(|_| !file.is_of_board) {
        let message =
            "an undirected graph has no direction of play; write `digraph`, and `->` for edges";
        return Err(scanner.error(place, message));
    }
    let mut reader = Reader {
        file,
        builder,
        members: vec![Vec::new()],
        named: HashMap::new(),
        labels: Vec::new(),
    };
    reader.statements(scanner, 0)?;
    while take(scanner, ";")? {}
    scanner.finish("the end of the file, which may hold only one graph")?;
    reader.refuse_misleading_label()?;
    Ok(if is_strict { Repeats::Freely } else { Repeats::Never })
}

/// Reads as far as the opening brace. Gives the place of the word `graph`, if that is there.
fn header(scanner: &mut Scanner) -> Result<Option<usize>> {
    keyword(scanner, "strict")?;
    let is_directed = keyword(scanner, "digraph")?;
    let place = scanner.place();
    if !is_directed && !keyword(scanner, "graph")? {
        return Err(scanner.expected("`digraph`"));
    }
    name(scanner)?;
    expect(scanner, "{")?;
    Ok((!is_directed).then_some(place))
}

fn skip_comments(scanner: &mut Scanner) -> Result<()> {
    loop {
        let rest = scanner.rest();
        let length = match rest.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => {
                let unclosed = || scanner.error(scanner.place(), "this comment is not closed");
                rest["/*".len()..].find("*/").ok_or_else(unclosed)? + "/**/".len()
            }
            _ => return Ok(()),
        };
        scanner.take(&rest[..length]);
    }
}

fn take(scanner: &mut Scanner, sign: &str) -> Result<bool> {
    skip_comments(scanner).map(|()| scanner.take(sign))
}

fn expect(scanner: &mut Scanner, sign: &str) -> Result<()> {
    skip_comments(scanner).and_then(|()| scanner.expect(sign))
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

fn keyword(scanner: &mut Scanner, word: &str) -> Result<bool> {
    skip_comments(scanner)?;
    let rest = scanner.rest();
    let Some((start, after)) = rest.split_at_checked(word.len()) else { return Ok(false) };
    Ok(start.eq_ignore_ascii_case(word) && !after.starts_with(is_in_word) && scanner.take(start))
}

/// What DOT calls an ID, if one comes next.
fn name<'a>(scanner: &mut Scanner<'a>) -> Result<Option<Cow<'a, str>>> {
    skip_comments(scanner)?;
    let place = scanner.place();
    let rest = scanner.rest();
    if rest.starts_with(['"', '<']) {
        let mut name = enclosed(scanner)?;
        while take(scanner, "+")? {
            skip_comments(scanner)?;
            name += &enclosed(scanner)?;
        }
        return Ok(Some(name.into()));
    }
    let digits = |from: usize| from + rest[from..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(rest.starts_with('-').into());
    let numeral = &rest[..if rest[whole..].starts_with('.') { digits(whole + 1) } else { whole }];
    if numeral.bytes().any(|byte| byte.is_ascii_digit()) {
        if rest[numeral.len()..].starts_with(|c| is_in_word(c) || c == '.') {
            return Err(scanner.error(place, "this could be one name or two; put it in quotes"));
        }
        scanner.take(numeral);
        return Ok(Some(numeral.into()));
    }
    let word = scanner.take_while(is_in_word);
    let keywords = ["node", "edge", "graph", "digraph", "subgraph", "strict"];
    if keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)) {
        return Err(
            scanner.error(place, format!("`{word}` is a word of DOT; as a name it needs quotes"))
        );
    }
    Ok((!word.is_empty()).then_some(word.into()))
}

fn expect_name<'a>(scanner: &mut Scanner<'a>) -> Result<Cow<'a, str>> {
    name(scanner)?.ok_or_else(|| scanner.expected("a name"))
}

/// A name in quotes, or in angle brackets, which may nest.
fn enclosed(scanner: &mut Scanner) -> Result<String> {
    let rest = scanner.rest();
    if !rest.starts_with(['"', '<']) {
        return Err(scanner.expected("a name in quotes"));
    }
    let is_quoted = rest.starts_with('"');
    let mut open = 1;
    let mut name = String::new();
    let mut chars = rest[1..].chars();
    while let Some(c) = chars.next() {
        let escapes = [("\"", "\""), ("\\", "\\\\"), ("\n", ""), ("\r\n", "")];
        match (c, is_quoted) {
            ('\\', true)
                if let Some((written, meant)) =
                    escapes.iter().find(|(written, _)| chars.as_str().starts_with(written)) =>
            {
                chars.nth(written.len() - 1);
                name += meant;
                continue;
            }
            ('"', true) | ('>', false) => open -= 1,
            ('<', false) => open += 1,
            _ => {}
        }
        if open == 0 {
            scanner.take(&rest[..rest.len() - chars.as_str().len()]);
            return Ok(name);
        }
        name.push(c);
    }
    Err(scanner.error(scanner.place(), "this name is not closed"))
}

struct Reader<'r, 'b, 't> {
    file: &'r GraphFile,
    builder: &'r mut GraphBuilder<'b>,
    /// The vertices of each subgraph. The graph itself is the first, and its own are not listed.
    members: Vec<Vec<u32>>,
    /// A subgraph that is named again within the same parent is the same one.
    named: HashMap<(usize, String), usize>,
    /// The vertices whose label is not their name.
    labels: Vec<(u32, Cow<'t, str>)>,
}

impl<'t> Reader<'_, '_, 't> {
    /// Reads to after the closing brace.
    fn statements(&mut self, scanner: &mut Scanner<'t>, subgraph: usize) -> Result<()> {
        let mut tails = Vec::new();
        let mut heads = Vec::new();
        while !take(scanner, "}")? {
            if scanner.rest().is_empty() {
                return Err(scanner.expected("`}`"));
            }
            let is_of_graph = keyword(scanner, "graph")?;
            let is_default = is_of_graph || keyword(scanner, "node")? || keyword(scanner, "edge")?;
            let mut described = None;
            if !is_default && self.operand(scanner, subgraph, &mut tails)? {
                described = tails.first().copied();
                while take(scanner, if self.file.is_of_board { "--" } else { "->" })? {
                    described = None;
                    if !self.operand(scanner, subgraph, &mut heads)? {
                        return Err(scanner.error(scanner.place(), "an edge must end in a vertex"));
                    }
                    itertools::iproduct!(&tails, &heads)
                        .try_for_each(|(&from, &to)| self.builder.edge(from, to))?;
                    std::mem::swap(&mut tails, &mut heads);
                }
                if scanner.rest().starts_with("--") {
                    return Err(
                        scanner.error(scanner.place(), "an edge needs a direction; write `->`")
                    );
                }
            }
            self.attributes(scanner, described, is_of_graph)?;
            take(scanner, ";")?;
        }
        Ok(())
    }

    /// Puts the vertices of a list or a subgraph into `vertices`. Says no if it was an attribute instead.
    fn operand(
        &mut self,
        scanner: &mut Scanner<'t>,
        parent: usize,
        vertices: &mut Vec<u32>,
    ) -> Result<bool> {
        vertices.clear();
        if keyword(scanner, "subgraph")? || scanner.rest().starts_with('{') {
            let title = name(scanner)?;
            let new = self.members.len();
            let subgraph =
                title.map_or(new, |title| *self.named.entry((parent, title.into())).or_insert(new));
            self.members.resize(new.max(subgraph + 1), Vec::new());
            expect(scanner, "{")?;
            scanner.nested(|scanner| self.statements(scanner, subgraph))?;
            self.members[subgraph].order();
            self.members[subgraph].dedup();
            vertices.extend(&self.members[subgraph]);
        } else {
            while vertices.is_empty() || take(scanner, ",")? {
                let name = expect_name(scanner)?;
                if vertices.is_empty() && take(scanner, "=")? {
                    return expect_name(scanner).map(|_| false);
                }
                vertices.push(self.builder.vertex(&name)?);
                while take(scanner, ":")? {
                    expect_name(scanner)?;
                }
            }
        }
        if parent > 0 {
            self.builder.charge.extend(&mut self.members[parent], vertices)?;
        }
        Ok(true)
    }

    /// `vertex` is the one that they describe, unless they are those of an edge, of a graph or a default.
    fn attributes(
        &mut self,
        scanner: &mut Scanner<'t>,
        vertex: Option<u32>,
        are_of_graph: bool,
    ) -> Result<()> {
        while take(scanner, "[")? {
            while !take(scanner, "]")? {
                let place = scanner.place();
                let key = expect_name(scanner)?;
                expect(scanner, "=")?;
                let value = expect_name(scanner)?;
                let is_redrawn = match &*key {
                    "style" => value.contains("invis"),
                    "color" => {
                        vertex.is_none() && ["invis", "transparent", "none"].contains(&&*value)
                    }
                    "dir" => value != "forward" && !self.file.is_of_board,
                    _ => false,
                };
                if is_redrawn && !are_of_graph && !self.file.is_verbatim {
                    return Err(scanner.error(place, format!(
                        "with `{key}={}` the graph that is drawn is not the one that is written. Write the edges as they are \
                         played, without it; to take them as they stand, write `{}`",
                        excerpt(&value),
                        self.file.with_layout("dot")
                    )));
                }
                if let Some(vertex) = vertex.filter(|&vertex| {
                    key == "label" && value != self.builder.graph.name(vertex.into())
                }) {
                    self.builder.charge.add(value.len().next_multiple_of(BYTES_PER_ALLOCATION))?;
                    self.builder.charge.push(&mut self.labels, (vertex, value))?;
                }
                let _ = take(scanner, ",")? || take(scanner, ";")?;
            }
        }
        Ok(())
    }

    /// Libraries number the vertices and put the user's own names in labels, which may be numbers too.
    fn refuse_misleading_label(&self) -> Result<()> {
        let graph = &self.builder.graph;
        // A label may have quotes of its own, as Rust's `Debug` gives them.
        let mut labels =
            self.labels.iter().map(|(vertex, label)| (*vertex, label.trim_matches('"')));
        let is_misleading = |(vertex, label): &(u32, &str)| {
            graph.vertex(label).is_some_and(|namesake| namesake != *vertex)
        };
        let Some((vertex, label)) = labels.find(is_misleading) else { return Ok(()) };
        // The value of a board does not depend on the names.
        if self.file.is_verbatim || self.file.is_of_board {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "`{}` is the name of one vertex and the label of `{}`. To go by the names and drop the labels, write `{}`",
            excerpt(label),
            excerpt(graph.name(vertex.into())),
            self.file.with_layout("dot")
        )))
    }
}
