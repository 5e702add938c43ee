//! Graphs from files: which layout a file has, and the reader of each.

mod adjacency;
mod counted;
mod dot;
mod doubts;
mod edge_list;
mod rows;
mod typed;

use std::path::Path;

use serde_json::value::RawValue;

use super::scanner::Scanner;
use super::{choose, text};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::boards::Diagram;
use crate::game::rulesets::{Graph, GraphBuilder};
use crate::words::printable;

/// How a file lists the edges.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// An edge to a line.
    Edges,
    /// A vertex and all its successors to a line.
    Adjacency,
    /// Counts first, as in programming contests. The vertices are numbers, from this one on if it is given.
    Counted(Option<u64>),
}

const LAYOUTS: [(&str, Layout); 5] = [
    ("edges", Layout::Edges),
    ("adjacency", Layout::Adjacency),
    ("counted", Layout::Counted(None)),
    ("counted from 0", Layout::Counted(Some(0))),
    ("counted from 1", Layout::Counted(Some(1))),
];

/// The arguments of `graph(FILE, LAYOUT)`.
pub struct GraphFile {
    path: String,
    /// The path as it was typed, with any quotes.
    typed_path: String,
    layout: Option<Layout>,
}

impl GraphFile {
    /// Reads up to the closing parenthesis.
    pub fn parse(scanner: &mut Scanner) -> Result<Self> {
        let start = scanner.place();
        if let Some(path) = scanner.take_quoted()? {
            let typed_path = scanner.since(start).to_string();
            let layout = scanner.take(",").then(|| {
                let place = scanner.place();
                layout_named(scanner.take_while(|c| c != ')'))
                    .map_err(|message| scanner.error(place, message))
            });
            return Ok(Self { path, typed_path, layout: layout.transpose()? });
        }
        // A name such as `moves (1).csv` has parentheses of its own.
        let open = std::cell::Cell::new(1);
        let is_inside = |c| {
            open.set(open.get() + i32::from(c == '(') - i32::from(c == ')'));
            open.get() > 0
        };
        let arguments = scanner.take_while(is_inside).trim_end();
        // A file's name may have a comma of its own too.
        let (path, layout) = match arguments.rsplit_once(',') {
            Some((path, name)) if !Path::new(arguments).exists() => match layout_named(name) {
                Ok(layout) => (path.trim_end(), Some(layout)),
                Err(message) if Path::new(path.trim_end()).is_file() => {
                    return Err(scanner.error(start + path.len() + 1, message));
                }
                Err(_) => (arguments, None),
            },
            _ => (arguments, None),
        };
        if path.is_empty() {
            return Err(scanner.expected("the name of a file"));
        }
        Ok(Self { path: path.to_string(), typed_path: path.to_string(), layout })
    }

    pub fn at(path: &str) -> Self {
        Self { path: path.to_string(), typed_path: path.to_string(), layout: None }
    }

    pub fn read(&self, budget: &Budget) -> Result<Graph> {
        self.read_into(GraphBuilder::new(budget.charge()))
    }

    /// As an undirected graph.
    pub fn read_board(&self, budget: &Budget) -> Result<Diagram> {
        let mut builder = GraphBuilder::new(budget.charge());
        builder.is_undirected = true;
        let graph = self.read_into(builder)?;
        let edges_from =
            |from: u64| graph.successors(from).iter().map(move |&to| (from as usize, to as usize));
        let diagram = Diagram::graph(graph.names(), (0..graph.vertex_count()).flat_map(edges_from));
        let diagram = diagram.map_err(|error| {
            error.reworded(|cause| format!("`{}`: {cause}", printable(&self.path)))
        })?;
        Ok(Diagram { remarks: graph.remarks, ..diagram })
    }

    fn read_into(&self, mut builder: GraphBuilder) -> Result<Graph> {
        let (text, text_charge) = text::read_file(Path::new(&self.path), builder.charge.budget())?;
        let outcome = self.read_text(&text, &mut builder);
        drop((text, text_charge));

        let in_file = |message: String| format!("`{}`: {message}", printable(&self.path));
        let remarks = std::mem::take(&mut builder.remarks);
        match outcome.and_then(|()| builder.finish()) {
            Ok(mut graph) => {
                graph.remarks = remarks.into_iter().map(in_file).collect();
                graph.endless_play = graph.endless_play.take().map(in_file);
                Ok(graph)
            }
            // How the file was read is often why it failed.
            Err(error) => {
                Err(error.reworded(|cause| [&[in_file(cause)], &remarks[..]].concat().join("\n")))
            }
        }
    }

    fn read_text(&self, text: &str, builder: &mut GraphBuilder) -> Result<()> {
        match self.layout {
            Some(Layout::Edges) => edge_list::read(self, text, builder)?,
            Some(Layout::Adjacency) => adjacency::read(text, builder)?,
            Some(Layout::Counted(first)) => return counted::read(self, text, first, builder),
            None if self.is_named_as_dot() || dot::has_header(text) => dot::read(text, builder)?,
            None if builder.is_undirected && text.contains(" -- ") => {
                edge_list::read(self, &text.replace(" -- ", " -> "), builder)?
            }
            None => {
                refuse_other_formats(text)?;
                if counted::fits(text, &builder.charge.budget().watch)? {
                    builder.remarks.push(format!(
                        "the first line was read as part of the graph; if it counts the vertices, write `{}`",
                        self.with_layout("counted")
                    ));
                }
                edge_list::read(self, text, builder)?;
            }
        }
        doubts::remark_on_names(builder)
    }

    fn is_named_as_dot(&self) -> bool {
        let ending = Path::new(&self.path).extension();
        ending
            .is_some_and(|ending| ["dot", "gv"].iter().any(|dot| ending.eq_ignore_ascii_case(dot)))
    }

    /// The game that reads this file in another layout, as the user can type it.
    fn with_layout(&self, layout: &str) -> String {
        format!("graph({}, {layout})", printable(&self.typed_path))
    }
}

fn layout_named(name: &str) -> Result<Layout, String> {
    choose("layout", &name.split_whitespace().collect::<Vec<_>>().join(" "), &LAYOUTS)
}

/// Most lines of these formats have two words, so they could pass for an edge list.
fn refuse_other_formats(text: &str) -> Result<()> {
    const OPENINGS: [(&str, &str); 8] = [
        ("graph[", "GML"),
        ("creator\"", "GML"),
        ("<?xml", "XML"),
        ("<graphml", "GraphML"),
        ("<gexf", "GEXF"),
        ("*vertices", "Pajek's format"),
        ("*network", "Pajek's format"),
        ("%%matrixmarket", "a Matrix Market file"),
    ];
    const LONGEST_OPENING: usize = 16;
    let opening: String =
        text.chars().filter(|c| !c.is_whitespace()).take(LONGEST_OPENING).collect();
    let opening = opening.to_lowercase();
    let is_json =
        opening.starts_with(['{', '[']) && serde_json::from_str::<&RawValue>(text).is_ok();
    let format = match OPENINGS.iter().find(|(start, _)| opening.starts_with(start)) {
        Some((_, format)) => format,
        None if is_json => "JSON",
        None => return Ok(()),
    };
    Err(Error::bad_input(format!(
        "this is {format}, which cannot be read; save the graph as DOT, an edge list or an adjacency list"
    )))
}
