//! The least of the sets of vertices that a symmetry of the board makes of one set.

use super::subsets::Word;

pub enum Symmetry<W> {
    None,
    Oblong(Reflections<W, 4>),
    Square(Reflections<W, 8>),
    Rings(Rings<W>),
}

impl<W: Word> Symmetry<W> {
    /// For cells that are numbered row by row, and whose edges go only by how far apart they lie. There are no more columns than rows.
    pub fn of_cells(rows: usize, columns: usize) -> Self {
        if rows == columns {
            Self::Square(Reflections::new(rows, columns))
        } else {
            Self::Oblong(Reflections::new(rows, columns))
        }
    }

    /// For two rings of this length, one after the other.
    pub fn of_rings(length: usize) -> Self {
        Self::Rings(Rings {
            length,
            firsts: W::one() | W::bit(length),
            first_ring: W::below(length),
        })
    }

    /// Of a set that is not empty.
    #[inline(always)]
    pub fn least_image(&self, set: W) -> W {
        match self {
            Self::None => set,
            Self::Oblong(reflections) => reflections.least_image(set),
            Self::Square(reflections) => reflections.least_image(set),
            Self::Rings(rings) => rings.least_image(set),
        }
    }
}

/// The reflections and turns of a rectangle, each followed by the shift that takes the set into the corner.
///
/// Of the number of an image, bit 0 mirrors the columns, bit 1 the rows, and bit 2 then swaps the two.
pub struct Reflections<W, const IMAGES: usize> {
    rows: usize,
    columns: usize,
    /// For each byte of a set, and each value of it, its images. In place of the first, which is itself, stand the columns that it meets.
    by_byte: Vec<[[W; IMAGES]; 256]>,
    row_of_cell: Vec<u8>,
}

impl<W: Word, const IMAGES: usize> Reflections<W, IMAGES> {
    fn new(rows: usize, columns: usize) -> Self {
        let cells = rows * columns;
        let image_of = |cell: usize, image: usize| {
            let row = if image & 2 == 0 { cell / columns } else { rows - 1 - cell / columns };
            let column = if image & 1 == 0 { cell % columns } else { columns - 1 - cell % columns };
            match image {
                0 => W::bit(column),
                1..4 => W::bit(row * columns + column),
                _ => W::bit(column * columns + row),
            }
        };
        let of_byte = |place: usize| {
            let mut images = [[W::zero(); IMAGES]; 256];
            for byte in 1..256usize {
                let cell = 8 * place + byte.trailing_zeros() as usize;
                let of_rest = images[byte & (byte - 1)];
                images[byte] = std::array::from_fn(|image| {
                    if cell < cells {
                        of_rest[image] | image_of(cell, image)
                    } else {
                        of_rest[image]
                    }
                });
            }
            images
        };
        let row_of_cell = (0..cells).map(|cell| (cell / columns) as u8).collect();
        Self { rows, columns, by_byte: (0..cells.div_ceil(8)).map(of_byte).collect(), row_of_cell }
    }

    #[inline(always)]
    fn least_image(&self, set: W) -> W {
        let mut images = [W::zero(); IMAGES];
        for (place, of_byte) in self.by_byte.iter().enumerate() {
            let more = &of_byte[usize::from(set.byte(place))];
            for image in 0..IMAGES {
                images[image] = images[image] | more[image];
            }
        }
        let met = std::mem::replace(&mut images[0], set);
        let last = |set: W| W::BITS - 1 - set.leading_zeros() as usize;
        let row_of = |cell: usize| usize::from(self.row_of_cell[cell]);
        let empty_columns = [met.trailing_zeros() as usize, self.columns - 1 - last(met)];
        let empty_rows = [row_of(set.trailing_zeros() as usize), self.rows - 1 - row_of(last(set))];
        let mut least = W::max_value();
        for (number, &image) in images.iter().enumerate() {
            let above = empty_rows[number >> 1 & 1];
            let beside = empty_columns[number & 1];
            least = least.min(
                image
                    >> if number < 4 {
                        above * self.columns + beside
                    } else {
                        beside * self.columns + above
                    },
            );
        }
        least
    }
}

/// The turns of two rings together, and their mirror images.
pub struct Rings<W> {
    length: usize,
    firsts: W,
    first_ring: W,
}

impl<W: Word> Rings<W> {
    #[inline(always)]
    fn least_image(&self, set: W) -> W {
        let backwards = set.reverse_bits() >> (W::BITS - 2 * self.length);
        let mut images =
            [set, backwards >> self.length | (backwards & self.first_ring) << self.length];
        let mut least = images;
        for _ in 1..self.length {
            images = images.map(|image| {
                (image & !self.firsts) >> 1 | (image & self.firsts) << (self.length - 1)
            });
            least = [least[0].min(images[0]), least[1].min(images[1])];
        }
        least[0].min(least[1])
    }
}
