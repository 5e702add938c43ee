//! Auxiliary Nim in misère play, whose values are those of normal play but for a few positions near the end.

use num_bigint::BigUint;

use super::{Rule, Standing, Theorem};

/// No position with a heap of this size is swapped.
pub const END_OF_SWAPS: u64 = 2;

pub static AUXILIARY: Theorem = Theorem {
    name: "misere-aux",
    statement: "the misère value of (a, b, c) is N(a, b, c), with 0 and 1 swapped if no heap exceeds 1 and either a or all of the Nim heaps are 0",
    source: "this project",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::Misere(|a, heaps, normal, note| {
        let sizes = [a].into_iter().chain(&heaps.sizes);
        let sizes: Result<Vec<_>, _> = sizes.map(u64::try_from).collect();
        let is_swapped = sizes.is_ok_and(|sizes| is_swapped_in_misere(&sizes, 0));
        let value = normal ^ BigUint::from(is_swapped);
        let relation = if is_swapped { "is" } else { "is not" };
        note.write(format_args!(
            "({a}, {heaps}) {relation} among the swapped positions, so its misère value is {value}"
        ));
        value
    }),
};

/// Whether a position has the value 0 under one convention and 1 under the other. `auxiliary` is the place of
/// that heap among the `sizes`. The sweep uses this too.
pub fn is_swapped_in_misere(sizes: &[u64], auxiliary: usize) -> bool {
    let has_nim_tokens =
        sizes.iter().enumerate().any(|(heap, &size)| heap != auxiliary && size > 0);
    sizes.iter().all(|&size| size < END_OF_SWAPS) && !(sizes[auxiliary] > 0 && has_nim_tokens)
}
