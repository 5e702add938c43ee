//! The minima that pass from tile to tile along one heap.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use fearless_simd::Simd;
use grundy_base::budget::{Budget, Charge};
use grundy_base::checkpoint::{Reader, Writer, malformed};
use grundy_base::error::Result;

use super::BAND;
use super::layout::{Lanes, Layout};
use super::sheet::{Minima, Sheet, Side, SpareSheets};
use super::width::Width;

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
        sheet: Sheet,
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
    /// What the sheets of the faces take.
    sheet_bytes: usize,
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

impl Face {
    fn sheet_bytes(&self) -> usize {
        if let Self::Written { sheet, .. } = self { size_of_val(&**sheet) } else { 0 }
    }

    fn write(&self, writer: &mut Writer, format: &dyn SheetFormat) {
        match self {
            Self::Open => writer.bytes(&[OPEN]),
            Self::Closed => writer.bytes(&[CLOSED]),
            Self::Saturated { depth } => {
                writer.bytes(&[SATURATED]);
                writer.number(*depth);
            }
            Self::Written { sheet, greatest } => {
                writer.bytes(&[WRITTEN]);
                format.write(writer, sheet, *greatest);
            }
        }
    }

    fn read(reader: &mut Reader, format: &dyn SheetFormat) -> io::Result<Self> {
        match reader.bytes(1)?[0] {
            OPEN => Ok(Self::Open),
            CLOSED => Ok(Self::Closed),
            SATURATED => Ok(Self::Saturated { depth: reader.number()? }),
            WRITTEN => {
                format.read(reader).map(|(sheet, greatest)| Self::Written { sheet, greatest })
            }
            _ => Err(malformed()),
        }
    }
}

/// From the minima of each value in turn, line by line. None unless they fill a band and have 16 bits.
fn minima_of(listed: &[u32]) -> Option<Minima> {
    let mut minima = Minima::default();
    let all = minima.as_flattened_mut();
    let fits = listed.len() == all.len()
        && listed.iter().fold(0, |or, minimum| or | minimum) <= u16::MAX.into();
    all.iter_mut().zip(listed).for_each(|(minimum, &listed)| *minimum = listed as u16);
    fits.then_some(minima)
}

/// How a written face becomes bytes, and back.
pub trait SheetFormat {
    fn write(&self, writer: &mut Writer, sheet: &[Lanes], greatest: u16);

    /// With the greatest minimum.
    fn read(&self, reader: &mut Reader) -> io::Result<(Sheet, u16)>;
}

/// As [`Minima`], which is the format of checkpoints.
impl SheetFormat for Side {
    fn write(&self, writer: &mut Writer, sheet: &[Lanes], _: u16) {
        writer.list(self.minima(sheet).as_flattened());
    }

    fn read(&self, reader: &mut Reader) -> io::Result<(Sheet, u16)> {
        let minima = minima_of(&reader.list()?).ok_or_else(malformed)?;
        Ok((self.sheet_of(&minima), minima.as_flattened().iter().copied().fold(0, u16::max)))
    }
}

impl EdgeState {
    pub fn write(&self, writer: &mut Writer, format: &dyn SheetFormat) {
        writer.number(self.first);
        writer.number(self.faces.len() as u64);
        self.faces.iter().for_each(|face| face.write(writer, format));
    }

    pub fn read(reader: &mut Reader, format: &dyn SheetFormat) -> io::Result<Self> {
        let first = reader.number()?;
        let count = reader.number()?;
        if count == 0 {
            return Err(malformed());
        }
        let faces = (0..count).map(|_| Face::read(reader, format)).collect::<io::Result<_>>()?;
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
        let sheet_bytes = faces.iter().map(Face::sheet_bytes).sum();
        Self { faces: faces.into(), beyond, sheet_bytes, ..Self::open(budget, height, first) }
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
            sheet_bytes: 0,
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
    pub fn take(&mut self, band: u64, side: &Side, spare: &mut SpareSheets) -> Sheet {
        let index = (band - self.first) as usize;
        if index >= self.faces.len() {
            self.faces.resize(index + 1, self.beyond.clone());
        }
        let nearest = match std::mem::replace(&mut self.faces[index], Face::Closed) {
            Face::Written { sheet, .. } => {
                self.sheet_bytes -= size_of_val(&*sheet);
                return sheet;
            }
            Face::Open => u32::MAX.into(),
            Face::Closed => -(BAND as i64),
            Face::Saturated { depth } => (band * BAND as u64 - depth) as i64,
        };
        side.sloping(nearest, self.height, spare)
    }

    /// Returns a band's minima. If they are all 0, the face stays closed and the sheet is dropped.
    #[inline(always)]
    pub fn put<S: Simd, W: Width<S>>(
        &mut self,
        simd: S,
        band: u64,
        sheet: Sheet,
        side: &Side,
        spare: &mut SpareSheets,
    ) {
        let greatest = side.greatest::<S, W>(simd, &sheet);
        if greatest == 0 {
            return spare.give(sheet);
        }
        self.sheet_bytes += size_of_val(&*sheet);
        self.faces[(band - self.first) as usize] = Face::Written { sheet, greatest };
    }

    /// Records that from `band` on, the last cells take every value. The heaps of the first sum to `depth`.
    pub fn saturate(&mut self, band: u64, depth: u64, spare: &mut SpareSheets) {
        let kept = (band - self.first) as usize;
        self.discard(kept.min(self.faces.len())..self.faces.len(), spare);
        self.faces.resize(kept, std::mem::replace(&mut self.beyond, Face::Saturated { depth }));
    }

    pub fn forget_below(&mut self, band: u64, spare: &mut SpareSheets) {
        self.discard(0..self.faces.len().min((band - self.first) as usize), spare);
        self.first = band;
    }

    fn discard(&mut self, faces: Range<usize>, spare: &mut SpareSheets) {
        for face in self.faces.drain(faces) {
            if let Face::Written { sheet, .. } = face {
                self.sheet_bytes -= size_of_val(&*sheet);
                spare.give(sheet);
            }
        }
    }

    /// Charges the budget for what it holds now.
    pub fn settle_budget(&mut self) -> Result<()> {
        self.charge.set(self.sheet_bytes + self.faces.capacity() * size_of::<Face>())
    }

    /// Becomes the edge of the rows that enter a tile on the diagonal, which mirrors that of its `columns`.
    pub fn mirror(&mut self, columns: &Self, layout: &Layout, spare: &mut SpareSheets) {
        self.first = columns.first;
        self.sheet_bytes = columns.sheet_bytes;
        self.beyond.clone_from(&columns.beyond);
        let mirrored = |face: &Face| match face {
            Face::Written { sheet, greatest } => Face::Written {
                sheet: layout.of_rows.mirror_of(&layout.of_columns, sheet, spare),
                greatest: *greatest,
            },
            pattern => pattern.clone(),
        };
        self.faces = columns.faces.iter().map(mirrored).collect();
    }
}
