//! What is left when a position of one ruleset has split.
//!
//! Each *piece* is a position of that ruleset. Moves and compounds go by heaps, and so hold the same numbers the other way
//! round: a *column* for each heap, with its size in each piece. The pieces (1, 2) and (0, 3) have the columns [1, 0] and
//! [2, 3]. With one heap, the one column is the pieces.

use grundy_base::order::PutInOrder;
use num_traits::Zero;

pub fn pieces_of<T: Clone>(columns: &[impl AsRef<[T]>]) -> Vec<Vec<T>> {
    let piece =
        |number: usize| columns.iter().map(|column| column.as_ref()[number].clone()).collect();
    (0..columns[0].as_ref().len()).map(piece).collect()
}

pub fn columns_of<T: Clone>(pieces: &[impl AsRef<[T]>], heaps: usize) -> Vec<Vec<T>> {
    (0..heaps)
        .map(|heap| pieces.iter().map(|piece| piece.as_ref()[heap].clone()).collect())
        .collect()
}

pub fn is_empty_piece<T: Zero>(piece: &[T]) -> bool {
    piece.iter().all(T::is_zero)
}

/// Gives pieces that stand end to end the one form that equal sums share. They rise, and if an empty piece has no
/// move, it is left out unless it is all that there is. So `[0, 3]` becomes 3, and `[]` becomes 0.
pub fn tidy<T: Zero + Ord + Clone>(
    pieces: &mut Vec<T>,
    heaps: usize,
    zero_is_dead: impl FnOnce() -> bool,
) {
    let drops_empty = pieces.len() != heaps && zero_is_dead();
    if heaps == 1 {
        pieces.retain(|size| !(drops_empty && size.is_zero()));
        pieces.sort_unstable();
    } else {
        let mut kept: Vec<_> =
            pieces.chunks(heaps).filter(|piece| !(drops_empty && is_empty_piece(piece))).collect();
        kept.order();
        *pieces = kept.concat();
    }
    if drops_empty && pieces.is_empty() {
        pieces.resize(heaps, T::zero());
    }
}
