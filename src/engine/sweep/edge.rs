//! The minima that pass from tile to tile along one heap.

use std::collections::VecDeque;
use std::io;

use super::layout::{Distances, IDLE, Lanes, Layout, load, store};
use super::{BAND, SIDE};
use crate::checkpoint::{Reader, Writer, malformed};
use crate::engine::{Budget, Charge};
use crate::error::Result;

/// One [`Lanes`] of minima for each value of a band.
pub type Sheet = [Lanes; BAND];

/// For each value of one band and each line of cells that crosses a side of a tile, the least counter
/// that has taken the value in that line. Where none has, it is the height, which blocks no counter in use.
///
/// Most faces follow a pattern, and are written out only if the kernel comes to need them.
#[derive(Clone, PartialEq)]
enum Face {
    /// No value has been taken.
    Open,
    /// Every value has been taken with counter 0.
    Closed,
    /// The last cells were saturated. The heaps of the first of them sum to `depth`.
    Saturated {
        depth: u64,
    },
    Written {
        sheets: Box<[Sheet]>,
        greatest: u16,
    },
}

/// The faces of one side of a tile, for every band.
pub struct Edge<'a> {
    height: u16,
    /// No tile to come has a value below this band.
    first: u64,
    faces: VecDeque<Face>,
    /// The face of every band past those listed.
    beyond: Face,
    /// How many sheets the faces hold.
    sheets: usize,
    charge: Charge<'a>,
}

/// All that an edge holds, with its values counted from some band. The last face is that of the bands beyond.
#[derive(PartialEq)]
pub struct EdgeState {
    first: u64,
    faces: Vec<Face>,
}

/// The byte with which each kind of face is saved.
const OPEN: u8 = 0;
const CLOSED: u8 = 1;
const SATURATED: u8 = 2;
const WRITTEN: u8 = 3;

/// Only the edges of rows and of columns are saved, whose faces have one sheet. `slots` says where each line stands
/// in a vector, so that the bytes are the same on every machine.
impl Face {
    fn write(&self, writer: &mut Writer, slots: &[usize; SIDE]) {
        match self {
            Self::Open => writer.bytes(&[OPEN]),
            Self::Closed => writer.bytes(&[CLOSED]),
            Self::Saturated { depth } => {
                writer.bytes(&[SATURATED]);
                writer.number(*depth);
            }
            Self::Written { sheets, .. } => {
                let by_line = sheets[0].map(|minima| slots.map(|slot| load(minima.0[slot])));
                writer.bytes(&[WRITTEN]);
                writer.list(by_line.as_flattened());
            }
        }
    }

    fn read(reader: &mut Reader, slots: &[usize; SIDE]) -> io::Result<Self> {
        match reader.bytes(1)?[0] {
            OPEN => Ok(Self::Open),
            CLOSED => Ok(Self::Closed),
            SATURATED => Ok(Self::Saturated { depth: reader.number()? }),
            WRITTEN => Self::written(&reader.list()?, slots).ok_or_else(malformed),
            _ => Err(malformed()),
        }
    }

    /// From the minima of each value in turn, line by line. None unless they fill a sheet and fit its lanes.
    fn written(listed: &[u32], slots: &[usize; SIDE]) -> Option<Self> {
        let listed: &[u32; BAND * SIDE] = listed.try_into().ok()?;
        let greatest = listed.iter().copied().fold(0, u32::max).try_into().ok()?;
        let mut sheet = [Lanes([0; SIDE]); BAND];
        for (minima, by_line) in sheet.iter_mut().zip(listed.chunks_exact(SIDE)) {
            for (&slot, &minimum) in slots.iter().zip(by_line) {
                minima.0[slot] = store(minimum as u16);
            }
        }
        Some(Self::Written { sheets: [sheet].into(), greatest })
    }
}

impl EdgeState {
    pub fn write(&self, writer: &mut Writer, slots: &[usize; SIDE]) {
        writer.number(self.first);
        writer.number(self.faces.len() as u64);
        self.faces.iter().for_each(|face| face.write(writer, slots));
    }

    pub fn read(reader: &mut Reader, slots: &[usize; SIDE]) -> io::Result<Self> {
        let first = reader.number()?;
        let count = reader.number()?;
        if count == 0 {
            return Err(malformed());
        }
        let faces = (0..count).map(|_| Face::read(reader, slots)).collect::<io::Result<_>>()?;
        Ok(Self { first, faces })
    }
}

impl<'a> Edge<'a> {
    /// Counted from band 0.
    pub fn into_state(mut self) -> EdgeState {
        self.faces.push_back(self.beyond);
        EdgeState { first: self.first, faces: self.faces.into() }
    }

    /// From its state counted from band 0.
    pub fn of(budget: &'a Budget, height: u16, EdgeState { first, mut faces }: EdgeState) -> Self {
        let beyond = faces.pop().expect("a state ends with the face of the bands beyond");
        let sheets = faces.iter().filter(|face| matches!(face, Face::Written { .. })).count();
        Self { faces: faces.into(), beyond, sheets, ..Self::open(budget, height, first) }
    }

    /// With its values counted from the band `origin`, so that two edges which differ only by a shift are equal.
    /// A number that falls below the origin wraps, which keeps that equality.
    pub fn state(&self, origin: u64) -> EdgeState {
        let shifted = |face: &Face| match face {
            Face::Saturated { depth } => {
                Face::Saturated { depth: depth.wrapping_sub(origin * BAND as u64) }
            }
            _ => face.clone(),
        };
        let faces = self.faces.iter().chain([&self.beyond]).map(shifted).collect();
        EdgeState { first: self.first.wrapping_sub(origin), faces }
    }

    /// The edge before the first tile of a line, where no value has been taken.
    pub fn open(budget: &'a Budget, height: u16, first: u64) -> Self {
        Self {
            height,
            first,
            faces: VecDeque::new(),
            beyond: Face::Open,
            sheets: 0,
            charge: budget.charge(),
        }
    }

    fn face(&self, band: u64) -> &Face {
        self.faces.get((band - self.first) as usize).unwrap_or(&self.beyond)
    }

    /// The greatest minimum in a band. A counter that has come this far misses the whole band.
    #[inline]
    pub fn greatest(&self, band: u64) -> u16 {
        match *self.face(band) {
            Face::Open => self.height,
            Face::Closed => 0,
            Face::Saturated { depth } => {
                ((band + 1) * BAND as u64 - 1 - depth).min(self.height.into()) as u16
            }
            Face::Written { greatest, .. } => greatest,
        }
    }

    /// Takes a band's minima out, for the kernel to lower. [`put`](Self::put) returns them.
    #[inline(always)]
    pub fn take(&mut self, band: u64, distances: &[Distances]) -> Box<[Sheet]> {
        let index = (band - self.first) as usize;
        if index >= self.faces.len() {
            self.faces.resize(index + 1, self.beyond.clone());
        }
        match std::mem::replace(&mut self.faces[index], Face::Closed) {
            Face::Written { sheets, .. } => {
                self.sheets -= sheets.len();
                sheets
            }
            pattern => self.write_out(&pattern, band, distances),
        }
    }

    /// The minima that a pattern stands for. A saturated cell takes the value v with the counter v less the sum of
    /// its heaps, so a line's minimum falls by one with each step of distance from the nearest.
    #[inline(always)]
    fn write_out(&self, pattern: &Face, band: u64, distances: &[Distances]) -> Box<[Sheet]> {
        let above_all = u64::from(IDLE);
        let nearest = |value: usize| match *pattern {
            Face::Open => IDLE,
            Face::Saturated { depth } => {
                (band * BAND as u64 + value as u64 - depth).min(above_all) as u16
            }
            Face::Closed | Face::Written { .. } => 0,
        };
        let mut sheets = vec![[Lanes([0; SIDE]); BAND]; distances.len()];
        for (sheet, distances) in sheets.iter_mut().zip(distances) {
            for (value, minima) in sheet.iter_mut().enumerate() {
                let nearest = nearest(value);
                for (minimum, &distance) in minima.0.iter_mut().zip(distances) {
                    *minimum = store(nearest.saturating_sub(distance).min(self.height));
                }
            }
        }
        sheets.into()
    }

    /// Returns a band's minima. If they are all 0, the face stays closed and the sheets are dropped.
    #[inline(always)]
    pub fn put(&mut self, band: u64, sheets: Box<[Sheet]>) {
        let mut greatest = [store(0); SIDE];
        for minima in sheets.as_flattened() {
            greatest
                .iter_mut()
                .zip(minima.0)
                .for_each(|(greatest, minimum)| *greatest = minimum.max(*greatest));
        }
        let greatest = load(greatest.into_iter().fold(store(0), i16::max));
        if greatest > 0 {
            self.sheets += sheets.len();
            self.faces[(band - self.first) as usize] = Face::Written { sheets, greatest };
        }
    }

    /// Records that from `band` on, the last cells take every value. The heaps of the first sum to `depth`.
    pub fn saturate(&mut self, band: u64, depth: u64) {
        let kept = (band - self.first) as usize;
        self.discard(kept.min(self.faces.len())..self.faces.len());
        self.faces.resize(kept, std::mem::replace(&mut self.beyond, Face::Saturated { depth }));
    }

    pub fn forget_below(&mut self, band: u64) {
        self.discard(0..self.faces.len().min((band - self.first) as usize));
        self.first = band;
    }

    fn discard(&mut self, faces: std::ops::Range<usize>) {
        for face in self.faces.drain(faces) {
            if let Face::Written { sheets, .. } = face {
                self.sheets -= sheets.len();
            }
        }
    }

    /// Charges the budget for what it holds now.
    pub fn settle_budget(&mut self) -> Result<()> {
        self.charge
            .set(self.sheets * size_of::<Sheet>() + self.faces.capacity() * size_of::<Face>())
    }

    /// Becomes the edge of the rows that enter a tile on the diagonal, which mirrors that of its `columns`.
    pub fn mirror(&mut self, columns: &Self, layout: &Layout) {
        self.first = columns.first;
        self.sheets = columns.sheets;
        self.beyond.clone_from(&columns.beyond);
        self.faces.clone_from(&columns.faces);
        let slots: Vec<_> =
            (0..layout.rows).map(|row| (Layout::row_slot(row), layout.column_slot(row))).collect();
        for face in &mut self.faces {
            let Face::Written { sheets, .. } = face else { continue };
            for minima in sheets.as_flattened_mut() {
                let by_column = std::mem::replace(minima, Lanes([store(0); SIDE]));
                slots.iter().for_each(|&(row, column)| minima.0[row] = by_column.0[column]);
            }
        }
    }
}
