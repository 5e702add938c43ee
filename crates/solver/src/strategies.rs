//! Every way of answering.

use grundy_engines::heap::{one_heap, sieve};
use grundy_engines::{
    bit_rows, blocking, boards, cone_sweep, cycles, lengths, lines, lists, partitions, reach,
    search, sorted, sweep,
};
use grundy_planner::Strategy;
use grundy_proofs::period::{self, all_but, heaps, kinds, quadrant, subtraction, unfolded};
use grundy_proofs::{
    auxiliary, closed_forms, closed_moves, each_option, maximum_nim, quotient, saturation,
};
use grundy_queries::query::sifting;

/// The order matters only among offers whose costs do not decide. The planner waits for no further offer after a known result
/// or a very short job, and it gives the proofs their trials in this order.
pub static STRATEGIES: &[Strategy] = &[
    // Known results.
    closed_forms::offers,
    closed_moves::offers,
    auxiliary::offers,
    saturation::offers,
    maximum_nim::offers,
    // Proofs that have to be sought.
    quadrant::offers,
    heaps::offers,
    subtraction::offers,
    all_but::offers,
    period::auxiliary::offers,
    kinds::offers,
    unfolded::offers,
    quotient::offers,
    // The options of a position, by way of other tasks.
    sifting::offers,
    each_option::offers,
    // Engines.
    blocking::offers,
    boards::offers,
    lists::offers,
    partitions::offers,
    sweep::offers,
    cone_sweep::offers,
    sieve::offers,
    one_heap::offers,
    bit_rows::offers,
    reach::offers,
    lengths::offers,
    lines::offers,
    sorted::offers,
    cycles::offers,
    search::offers,
    // It seldom succeeds where a period does not, so its trial is the last.
    grundy_prover::offers,
];
