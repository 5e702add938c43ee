//! The families of graphs, whose members are given by one number or two.

use grundy_base::error::{Error, Result};
use itertools::iproduct;

use super::diagram::{Figure, Network, Picture, admitted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GraphFamily {
    Path,
    Cycle,
    Complete,
    Hypercube,
    Bipartite,
    Petersen,
    /// Of a number of rows and columns.
    Cells(Lattice),
}

/// Which two cells are neighbours. A taken cell between them makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lattice {
    Grid,
    Kings,
    Queens,
    Knights,
    /// In one row, and at most two apart.
    NearInRow,
}

impl Lattice {
    pub fn joins(self, [row, column]: [usize; 2], [other_row, other_column]: [usize; 2]) -> bool {
        let down = row.abs_diff(other_row);
        let across = column.abs_diff(other_column);
        match self {
            Self::Grid => down + across == 1,
            Self::Kings => down.max(across) == 1,
            Self::Queens => down + across > 0 && (down == 0 || across == 0 || down == across),
            Self::Knights => down * across == 2,
            Self::NearInRow => down == 0 && (1..=2).contains(&across),
        }
    }
}

impl GraphFamily {
    pub const NAMED: [(&str, Self); 10] = [
        ("path", Self::Path),
        ("cycle", Self::Cycle),
        ("complete", Self::Complete),
        ("hypercube", Self::Hypercube),
        ("grid", Self::Cells(Lattice::Grid)),
        ("kings", Self::Cells(Lattice::Kings)),
        ("queens", Self::Cells(Lattice::Queens)),
        ("knights", Self::Cells(Lattice::Knights)),
        ("bipartite", Self::Bipartite),
        ("petersen", Self::Petersen),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED
            .iter()
            .find(|(_, family)| *family == self)
            .expect("a game's family has a name")
            .0
    }

    pub fn heaps(self) -> usize {
        match self {
            Self::Path | Self::Cycle | Self::Complete | Self::Hypercube => 1,
            Self::Bipartite | Self::Petersen | Self::Cells(_) => 2,
        }
    }

    pub(super) fn figure(self, numbers: &[u64]) -> Result<Figure> {
        let first = numbers[0];
        let vertices = admitted(match self {
            Self::Cells(_) => return Picture::full(first, numbers[1]).map(Figure::Picture),
            Self::Hypercube => 2u64.saturating_pow(first.try_into().unwrap_or(u32::MAX)),
            Self::Bipartite => first.saturating_add(numbers[1]),
            Self::Petersen => first.saturating_mul(2),
            Self::Path | Self::Cycle | Self::Complete => first,
        })?;
        let first = first as usize;
        let path = (1..vertices).map(|vertex| [vertex - 1, vertex]);
        Ok(Figure::Network(match self {
            Self::Path => Network::new(vertices, path),
            // One of fewer than three vertices is a path.
            Self::Cycle => {
                Network::new(vertices, path.chain((vertices > 2).then(|| [0, vertices - 1])))
            }
            Self::Complete => {
                Network::new(vertices, (0..vertices).flat_map(|y| (0..y).map(move |x| [x, y])))
            }
            Self::Hypercube => Network::new(
                vertices,
                iproduct!(0..vertices, 0..first).map(|(x, bit)| [x, x ^ 1 << bit]),
            ),
            Self::Bipartite => {
                Network::new(vertices, iproduct!(0..first, first..vertices).map(|(x, y)| [x, y]))
            }
            Self::Petersen => petersen(first, numbers[1])?,
            Self::Cells(_) => unreachable!("those are pictures"),
        }))
    }

    pub(super) fn is_beyond_reach(self, numbers: &[u64]) -> bool {
        match (self, numbers) {
            (Self::Cells(Lattice::Queens), &[rows, columns]) => rows.min(columns) > 16,
            (Self::Cells(Lattice::Kings), &[rows, columns]) => {
                rows.min(columns) > 6 && rows * columns > 256
            }
            (Self::Cells(_), &[rows, columns]) => rows.min(columns) > 3 && rows * columns > 160,
            (Self::Hypercube, &[dimension]) => dimension > 7,
            (Self::Petersen, &[ring, step]) => ring > 100 && step > 1,
            _ => false,
        }
    }
}

/// An outer ring, a spoke from each of its vertices, and an inner ring in which each vertex is joined to the one `step` on.
fn petersen(ring: usize, step: u64) -> Result<Network> {
    if ring < 3 || !(1..ring as u64).contains(&step) {
        return Err(Error::bad_input(format!(
            "a Petersen graph has n ≥ 3 and k from 1 to n − 1, but here n = {ring} and k = {step}"
        )));
    }
    let edges_at = |x: usize| {
        [[x, (x + 1) % ring], [x, ring + x], [ring + x, ring + (x + step as usize) % ring]]
    };
    let network = Network::new(2 * ring, (0..ring).flat_map(edges_at));
    Ok(Network { rings: Some(network.edges[..].into()), ..network })
}
