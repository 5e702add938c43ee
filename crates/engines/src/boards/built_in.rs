//! Picks the quickest form for a board of a built-in game, and searches in that.

use std::io;

use grundy_base::checkpoint::{Reader, Writer, malformed};
use grundy_base::error::Result;
use grundy_games::game::boards::{
    BoardGame, Diagram, Figure, GraphFamily, Lattice, Network, Picture, Removal,
};
use grundy_planner::Context;

use super::buckets::{Bucket, Line, Locked, Packed};
use super::chomp::{Rows, Staircases};
use super::contract::Board;
use super::graphs::{Graphs, graph_of, has_many_twins};
use super::grid::Grid;
use super::ranked_chomp::{RankedValues, Ranks};
use super::search::{Saved, Search};
use super::subsets::{Subsets, Word};
use super::symmetry::Symmetry;
use super::tuning;

/// A search for one board, and all that play can make of it.
pub trait DiagramSearch {
    fn value(&mut self, diagram: &Diagram) -> Result<u32>;

    fn has_value(&mut self, diagram: &Diagram, value: u64) -> Result<bool>;

    /// Whether it serves any other board of the game too.
    fn is_general(&self) -> bool;
}

/// Turns a diagram into the form that a search works on.
type Conversion<P> = Box<dyn Fn(&Diagram) -> P>;

struct InForm<'a, B: Board, K> {
    board: B,
    search: Search<'a, B, K>,
    position_of: Conversion<B::Position>,
    is_general: bool,
}

impl<B: Board, K: Bucket<B::Position>> DiagramSearch for InForm<'_, B, K> {
    fn value(&mut self, diagram: &Diagram) -> Result<u32> {
        self.search.value(&self.board, &(self.position_of)(diagram))
    }

    fn has_value(&mut self, diagram: &Diagram, value: u64) -> Result<bool> {
        self.search.has_value(&self.board, &(self.position_of)(diagram), value)
    }

    fn is_general(&self) -> bool {
        self.is_general
    }
}

impl DiagramSearch for RankedValues<'_> {
    fn value(&mut self, diagram: &Diagram) -> Result<u32> {
        Ok(self.get(&lengths_of_rows(diagram)))
    }

    fn has_value(&mut self, diagram: &Diagram, value: u64) -> Result<bool> {
        Ok(u64::from(self.value(diagram)?) == value)
    }

    fn is_general(&self) -> bool {
        false
    }
}

/// The first board of a search.
#[derive(Clone, Copy)]
pub struct Start<'a, 'd> {
    pub context: &'a Context,
    pub game: BoardGame,
    pub diagram: &'d Diagram,
}

type Boxed<'a> = Result<Box<dyn DiagramSearch + 'a>>;

impl<'a> Start<'a, '_> {
    pub fn search(self) -> Boxed<'a> {
        let Some(removal) = self.game.removal() else { return self.of_chomp() };
        let network = self.game.graph_of(self.diagram);
        let vertices = network.vertices.len();
        let is_alike_throughout = || match (&self.diagram.figure, self.game) {
            (Figure::Picture(_), _) => self.game == BoardGame::Treblecross,
            (_, BoardGame::OnGraphs(_, Some(GraphFamily::Petersen))) => false,
            (_, BoardGame::OnGraphs(_, Some(_))) => true,
            _ => has_many_twins(&graph_of(&network)),
        };
        match vertices {
            _ if removal == Removal::Edges || vertices == 0 || is_alike_throughout() => {
                self.of_graphs(removal, &network)
            }
            ..=64 => self.of_subsets::<u64, Line<1, 5>>(removal),
            65..=128 => self.of_subsets::<u128, Line<2, 3>>(removal),
            _ => self.of_graphs(removal, &network),
        }
    }

    /// `form` is the name by which a checkpoint knows what its positions mean, and so cannot change.
    fn in_form<B, K>(
        self,
        form: &str,
        board: B,
        pruned_values: u32,
        position_of: impl Fn(&Diagram) -> B::Position + 'static,
    ) -> Boxed<'a>
    where
        B: Board<Position: Saved> + 'static,
        K: Bucket<B::Position> + 'static,
    {
        let mut search = Search::<B, K>::new(self.context, pruned_values)?;
        search.resume(&board, || {
            format!("a search of {} from {}, as {form}", self.game, self.diagram)
        })?;
        Ok(Box::new(InForm {
            board,
            search,
            position_of: Box::new(position_of),
            is_general: form == GRAPHS,
        }))
    }

    /// Its values are so large that nearly every option is needed anyway.
    fn of_chomp(self) -> Boxed<'a> {
        let rows = lengths_of_rows(self.diagram);
        let budget = &self.context.budget;
        // Only a search can be saved.
        if self.context.checkpoints.is_none()
            && let Some(ranks) = Ranks::of(rows.clone(), budget)
        {
            return Ok(Box::new(ranks.solve(budget)?));
        }
        if rows.len() + rows.first().map_or(0, |&columns| columns.into()) <= u64::BITS as usize {
            return self.in_form::<_, Line<1, 5>>("staircases", Staircases, 0, |diagram| {
                Staircases::of_rows(&lengths_of_rows(diagram))
            });
        }
        self.in_form::<_, Locked<_>>("rows", Rows, 0, lengths_of_rows)
    }

    fn of_graphs(self, removal: Removal, network: &Network) -> Boxed<'a> {
        let game = self.game;
        // A path has so few forms of part that all are needed, and pruning would only list their options again and again.
        let is_row = game == BoardGame::Treblecross
            || network.neighbours().iter().all(|neighbours| neighbours.len() <= 2);
        let is_path_family = matches!(
            game,
            BoardGame::OnGraphs(_, None | Some(GraphFamily::Path | GraphFamily::Cycle))
                | BoardGame::Treblecross
                | BoardGame::Cram
        );
        let pruned_values = if is_row && is_path_family { 0 } else { tuning::PRUNED_VALUES };
        self.in_form::<_, Locked<_>>(GRAPHS, Graphs(removal), pruned_values, move |diagram| {
            graph_of(&game.graph_of(diagram))
        })
    }

    fn of_subsets<W: Word + Saved, K: Bucket<W> + 'static>(self, removal: Removal) -> Boxed<'a> {
        let board = match &self.diagram.figure {
            Figure::Picture(picture) => subsets_of_cells(
                removal,
                picture,
                self.game.lattice().expect("a picture has a lattice"),
            ),
            Figure::Network(network) => subsets_of_vertices(removal, network),
        };
        // The numbers of the vertices are not in the board's text.
        let form = format!("subsets of {:08x}", crc32fast::hash(&bytes_of(&board.neighbours)));
        self.in_form::<_, K>(&form, board, tuning::PRUNED_VALUES, |diagram| match &diagram.figure {
            Figure::Picture(picture) => {
                set_of(picture.free.ones().map(|cell| upright(picture, cell)))
            }
            Figure::Network(network) => set_of(network.vertices.ones()),
        })
    }
}

const GRAPHS: &str = "graphs";

fn lengths_of_rows(diagram: &Diagram) -> Box<[u16]> {
    let Figure::Picture(Picture { rows, columns, free, .. }) = &diagram.figure else {
        unreachable!("Chomp takes only pictures")
    };
    (0..*rows)
        .map(|row| free.count_ones(row * columns..(row + 1) * columns) as u16)
        .take_while(|&length| length > 0)
        .collect()
}

fn set_of<W: Word>(vertices: impl Iterator<Item = usize>) -> W {
    vertices.fold(W::zero(), |set, vertex| set | W::bit(vertex))
}

fn bytes_of<W: Word>(sets: &[W]) -> Vec<u8> {
    sets.iter().flat_map(|&set| (0..size_of::<W>()).map(move |place| set.byte(place))).collect()
}

/// The number of a cell, once the picture has been mirrored so that it has no more columns than rows.
fn upright(picture: &Picture, cell: usize) -> usize {
    let [row, column] = picture.place_of(cell);
    if picture.columns <= picture.rows { cell } else { column * picture.rows + row }
}

fn subsets_of_cells<W: Word>(removal: Removal, picture: &Picture, lattice: Lattice) -> Subsets<W> {
    let rows = picture.rows.max(picture.columns);
    let columns = picture.rows.min(picture.columns);
    let cells = 0..rows * columns;
    let are_joined =
        |x: usize, y: usize| lattice.joins([x / columns, x % columns], [y / columns, y % columns]);
    Subsets {
        removal,
        neighbours: cells
            .clone()
            .map(|cell| set_of(cells.clone().filter(|&other| are_joined(cell, other))))
            .collect(),
        grid: (lattice == Lattice::Grid).then(|| Grid::new(rows, columns)),
        symmetry: Symmetry::of_cells(rows, columns),
    }
}

fn subsets_of_vertices<W: Word>(removal: Removal, network: &Network) -> Subsets<W> {
    let vertices = network.vertices.len();
    let mut neighbours = vec![W::zero(); vertices];
    // A turn of the rings may take a set to vertices that this board has lost.
    for [x, y] in
        network.rings.as_deref().unwrap_or(&network.edges).iter().map(|edge| edge.map(usize::from))
    {
        neighbours[x] = neighbours[x] | W::bit(y);
        neighbours[y] = neighbours[y] | W::bit(x);
    }
    let symmetry =
        if network.rings.is_some() { Symmetry::of_rings(vertices / 2) } else { Symmetry::None };
    Subsets { removal, neighbours, grid: None, symmetry }
}

impl Saved for u64 {
    fn save(&self, out: &mut Writer) {
        out.number(*self);
    }

    fn load(saved: &mut Reader) -> io::Result<Self> {
        saved.number()
    }
}

impl Saved for u128 {
    fn save(&self, out: &mut Writer) {
        out.numbers(self.words());
    }

    fn load(saved: &mut Reader) -> io::Result<Self> {
        Ok(Self::from_words([saved.number()?, saved.number()?]))
    }
}

impl Saved for Box<[u16]> {
    fn save(&self, out: &mut Writer) {
        out.list(self);
    }

    fn load(saved: &mut Reader) -> io::Result<Self> {
        saved.list()?.into_iter().map(|number| number.try_into().map_err(|_| malformed())).collect()
    }
}
