//! Graphs from files: which layout a file has, and the reader of each.
//!
//! A file is read or refused, and never guessed at. `docs/graphs.md` states each layout.

mod adjacency;
mod counted;
mod dimacs;
mod dot;
mod edge_list;
mod foreign;
mod header;
mod names;
mod rows;

use std::ffi::OsStr;
use std::path::Path;

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::words::printable;
use itertools::Itertools;

use super::scanner::Scanner;
use super::{choose, graph6, text};
use crate::game::boards::{Diagram, Figure};
use crate::game::rulesets::{Graph, GraphBuilder};

/// How a file lists the edges.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// An edge to a line.
    Edges,
    /// A vertex and all its successors to a line.
    Adjacency,
    /// Counts first. The vertices are numbers, from this one on if it is given.
    Counted(Option<u64>),
    Dot,
    Dimacs,
    Graph6,
}

/// Each with whether to name it is to say that the file means just what it says.
const LAYOUTS: [(&str, (Layout, bool)); 9] = [
    ("edges", (Layout::Edges, true)),
    ("adjacency", (Layout::Adjacency, false)),
    ("adjacency verbatim", (Layout::Adjacency, true)),
    ("counted", (Layout::Counted(None), false)),
    ("counted from 0", (Layout::Counted(Some(0)), false)),
    ("counted from 1", (Layout::Counted(Some(1)), false)),
    ("dot", (Layout::Dot, true)),
    ("dimacs", (Layout::Dimacs, false)),
    ("graph6", (Layout::Graph6, false)),
];

/// How often a layout may name one edge of an undirected graph.
#[derive(PartialEq)]
enum Repeats {
    Never,
    /// Once in each direction.
    AtEachEnd,
    /// As often as it likes, as a `strict` graph of DOT does.
    Freely,
}

/// The arguments of `graph(FILE, LAYOUT)`, or of a board's `@FILE,LAYOUT`.
pub struct GraphFile {
    path: String,
    /// The path as it was typed, with any quotes.
    typed_path: String,
    layout: Option<Layout>,
    /// Whether the user has said that whatever could be something else is not.
    is_verbatim: bool,
    /// The edges of a board have no direction.
    is_of_board: bool,
}

impl GraphFile {
    fn new(path: &str, named: Option<(Layout, bool)>) -> Self {
        Self {
            path: path.to_string(),
            typed_path: path.to_string(),
            layout: named.map(|(layout, _)| layout),
            is_verbatim: named.is_some_and(|(_, is_verbatim)| is_verbatim),
            is_of_board: false,
        }
    }

    /// A file's name may have a comma of its own. An error has the place of the layout.
    fn of_arguments(arguments: &str) -> Result<Self, (usize, String)> {
        let split = arguments.rsplit_once(',').filter(|_| !Path::new(arguments).exists());
        let Some((path, name)) = split else { return Ok(Self::new(arguments, None)) };
        match layout_named(name) {
            Ok(named) => Ok(Self::new(path.trim_end(), Some(named))),
            Err(message) if Path::new(path.trim_end()).is_file() => Err((path.len() + 1, message)),
            Err(_) => Ok(Self::new(arguments, None)),
        }
    }

    /// From what follows the `@`.
    pub fn of_board(arguments: &str) -> Result<Self> {
        let file = Self::of_arguments(arguments)
            .map_err(|(place, message)| Scanner::new(arguments).error(place, message))?;
        Ok(Self { is_of_board: true, ..file })
    }

    /// Whether this text, spaces and all, names one file that is there.
    pub fn is_named_by(arguments: &str) -> bool {
        Self::of_arguments(arguments).is_ok_and(|file| Path::new(&file.path).exists())
    }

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
            return Ok(Self { typed_path, ..Self::new(&path, layout.transpose()?) });
        }
        // A name such as `moves (1).csv` has parentheses of its own.
        let open = std::cell::Cell::new(1);
        let is_inside = |c| {
            open.set(open.get() + i32::from(c == '(') - i32::from(c == ')'));
            open.get() > 0
        };
        let arguments = scanner.take_while(is_inside).trim_end();
        let file = Self::of_arguments(arguments)
            .map_err(|(place, message)| scanner.error(start + place, message))?;
        if file.path.is_empty() {
            return Err(scanner.expected("the name of a file"));
        }
        Ok(file)
    }

    pub fn read(&self, budget: &Budget) -> Result<Graph> {
        let (text, text_charge) = text::read_file(Path::new(&self.path), budget)?;
        let mut builder = GraphBuilder::new(budget.charge());
        let read = self.read_edges(&text, &mut builder);
        drop((text, text_charge));
        let mut graph =
            read.and_then(|_| builder.finish()).map_err(|error| self.named_in(error))?;
        graph.endless_play = graph.endless_play.take().map(|cause| self.with_name(cause));
        Ok(graph)
    }

    pub fn read_board(&self, budget: &Budget) -> Result<Diagram> {
        let (text, _charge) = text::read_file(Path::new(&self.path), budget)?;
        self.board_in(&text, budget).map_err(|error| self.named_in(error))
    }

    fn board_in(&self, text: &str, budget: &Budget) -> Result<Diagram> {
        if self.layout_of(text) == Layout::Graph6 {
            return Ok(Figure::Network(graph6::file(text)?).into());
        }
        let mut builder = GraphBuilder::new(budget.charge());
        let repeats = self.read_edges(text, &mut builder)?;
        let graph = builder.finish()?;
        let edges_from =
            |from: usize| graph.successors(from as u64).iter().map(move |&to| (from, to as usize));
        let listed = || (0..graph.vertex_count() as usize).flat_map(edges_from);
        let diagram = Diagram::graph(graph.names(), listed())?;
        let is_simple = match repeats {
            Repeats::Never => false,
            Repeats::AtEachEnd => listed().all_unique(),
            Repeats::Freely => true,
        };
        Ok(if is_simple { Diagram { repeated_edge: None, ..diagram } } else { diagram })
    }

    /// The one that was named, or that the file's ending or its start shows. Any other file is an edge list.
    fn layout_of(&self, text: &str) -> Layout {
        let ending = Path::new(&self.path).extension().map(OsStr::to_ascii_lowercase);
        match (self.layout, ending.as_deref().and_then(OsStr::to_str)) {
            (Some(layout), _) => layout,
            (_, Some("dot" | "gv")) => Layout::Dot,
            (_, Some("g6")) => Layout::Graph6,
            _ if dot::has_header(text) => Layout::Dot,
            _ if dimacs::has_header(text) => Layout::Dimacs,
            _ if graph6::fits(text) => Layout::Graph6,
            _ => Layout::Edges,
        }
    }

    fn read_edges(&self, text: &str, builder: &mut GraphBuilder) -> Result<Repeats> {
        match self.layout_of(text) {
            Layout::Edges => {
                foreign::refuse(self, text)?;
                edge_list::read(self, text, builder).map(|()| Repeats::Never)
            }
            Layout::Adjacency => adjacency::read(self, text, builder).map(|()| Repeats::AtEachEnd),
            Layout::Counted(first) => counted::read(self, text, first, builder),
            Layout::Dot => dot::read(self, text, builder),
            Layout::Dimacs => dimacs::read(self, text, builder).map(|()| Repeats::AtEachEnd),
            Layout::Graph6 => Err(Error::bad_input(
                "this is graph6, whose edges have no direction of play; it suits a board, as in `nodekayles @FILE`",
            )),
        }
    }

    fn with_name(&self, message: String) -> String {
        format!("`{}`: {message}", printable(&self.path))
    }

    fn named_in(&self, error: Error) -> Error {
        error.reworded(|cause| self.with_name(cause))
    }

    /// This file in another layout, as the user can type it.
    fn with_layout(&self, layout: &str) -> String {
        let path = printable(&self.typed_path);
        if self.is_of_board {
            return format!("@{path},{}", layout.replace(' ', "-"));
        }
        format!("graph({path}, {layout})")
    }

    /// It ends the message on something that could be other than what it says.
    fn advice_if_meant(&self) -> String {
        let layout =
            if self.layout == Some(Layout::Adjacency) { "adjacency verbatim" } else { "edges" };
        format!("if it is meant as it stands, write `{}`", self.with_layout(layout))
    }
}

/// Hyphens may stand for its spaces, so that a board is one word to the shell.
fn layout_named(name: &str) -> Result<(Layout, bool), String> {
    choose("layout", &name.replace('-', " ").split_whitespace().join(" "), &LAYOUTS)
}
