//! What opens pickles: the graphs of a game apart from their files, and the games that earlier texts meant.

use grundy_base::error::{Error, Result};
use grundy_games::game::Tree;
use grundy_games::game::boards::BoardGame;
use grundy_games::game::rulesets::{Graph, GraphBuilder};
use grundy_games::syntax::read_game_with;

use crate::{Game, Solver};

/// The names of the vertices, and the edges. An edge is the places of its two ends among those names, each in
/// four bytes, the lowest first. Pickles hold this, so it may never change.
pub type SavedGraph = (Vec<String>, Vec<u8>);

const BYTES_PER_END: usize = size_of::<u32>();

/// From left to right.
pub fn saved_graphs(game: &Game) -> Vec<SavedGraph> {
    let saved = |graph: &Graph| {
        let edges_from =
            |from: u32| graph.successors(from.into()).iter().flat_map(move |&to| [from, to]);
        let ends = (0..graph.vertex_count() as u32).flat_map(edges_from);
        (graph.names().map(str::to_string).collect(), ends.flat_map(u32::to_le_bytes).collect())
    };
    game.graph_parts().map(saved).collect()
}

/// The game with this text, whose graphs are these and not what their files hold now.
pub fn restore_game(solver: &Solver, text: &str, graphs: &[SavedGraph]) -> Result<Game> {
    let budget = solver.budget();
    let mut graphs = graphs.iter();
    read_game_with(text, &budget, &mut |_| {
        restore(graphs.next().ok_or_else(damaged)?, GraphBuilder::new(budget.charge()))
    })
}

/// The game that a text meant in the pickles of versions 1 and 2, where `treblecross` took a heap of .007.
pub fn as_in_early_pickles(game: &Game) -> Game {
    fn migrated(tree: &Tree) -> Tree {
        match tree {
            Tree::Boards(BoardGame::Treblecross) => Tree::treblecross_heap(),
            Tree::Compound(operator, parts) => {
                Tree::Compound(*operator, parts.iter().map(migrated).collect())
            }
            _ => tree.clone(),
        }
    }
    Game(migrated(&game.0))
}

fn restore((names, edges): &SavedGraph, mut builder: GraphBuilder) -> Result<Graph> {
    let vertices = names.iter().map(|name| builder.vertex(name)).collect::<Result<Vec<_>>>()?;
    let vertex_at = |place: &[u8; BYTES_PER_END]| {
        vertices.get(u32::from_le_bytes(*place) as usize).copied().ok_or_else(damaged)
    };
    let (ends, []) = edges.as_chunks() else { return Err(damaged()) };
    let (edges, []) = ends.as_chunks() else { return Err(damaged()) };
    for [from, to] in edges {
        builder.edge(vertex_at(from)?, vertex_at(to)?)?;
    }
    builder.finish()
}

fn damaged() -> Error {
    Error::bad_input("the graph that was saved with this game is damaged")
}
