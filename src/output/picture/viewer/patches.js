// A map reduced to patches of cells, each at least a pixel wide.
//
// To pick one cell for each pixel would show patterns that are not in the table. So every cell counts: a patch is the mean of its
// cells, or the weightiest of their outcomes. Its sides are powers of two and it has a fixed place in the table, so no patch
// changes as the view moves. The last one each way also takes the cells that are left over.
/* exported Patches */
"use strict";

/** The heights of P, D and N. The rarer matter more. */
const OUTCOMES_BY_WEIGHT = [1, 3, 2];

class Patches {
  /**
   * @param {Numbers} heights Of one map, row by row. @param {number[]} lengths Its columns and rows.
   * @param {number[]} sides The columns and rows of a patch. @param {boolean} isOutcome
   */
  constructor(heights, lengths, sides, isOutcome) {
    this.lengths = lengths;
    this.sides = sides;
    this.counts = lengths.map((length, axis) => Math.max(1, Math.floor(length / sides[axis])));
    /** @type {Numbers} */
    this.heights = heights;
    if (this.isReduced()) this.heights = isOutcome ? this.outcomes(heights) : this.means(heights);
  }

  /** @returns {boolean} */
  isReduced() {
    return this.sides.some((side) => side > 1);
  }

  /** The patch that has a place, where each cell is 1 long. @param {number} axis @param {number} place @returns {number} */
  at(axis, place) {
    return Math.min(Math.max(Math.floor(place / this.sides[axis]), 0), this.counts[axis] - 1);
  }

  /** @param {(patch: number, first: number, end: number) => void} visit It gets each patch's cells, a row at a time. */
  forEachRun(visit) {
    const [columns, rows] = this.lengths;
    const across = this.counts[0];
    const wide = this.sides[0];
    for (let row = 0; row < rows; row++) {
      const firstPatch = this.at(1, row) * across;
      const firstCell = row * columns;
      for (let patch = 0; patch < across; patch++) {
        visit(firstPatch + patch, firstCell + patch * wide, firstCell + (patch + 1 < across ? (patch + 1) * wide : columns));
      }
    }
  }

  /** Of the cells that are not blank. @param {Numbers} heights @returns {Numbers} */
  means(heights) {
    const sums = new Float64Array(this.counts[0] * this.counts[1]);
    const counts = new Uint32Array(sums.length);
    this.forEachRun((patch, first, end) => {
      let sum = 0;
      let count = 0;
      for (let cell = first; cell < end; cell++) {
        sum += heights[cell];
        if (heights[cell] !== 0) count++;
      }
      sums[patch] += sum;
      counts[patch] += count;
    });
    for (let patch = 0; patch < sums.length; patch++) sums[patch] /= Math.max(counts[patch], 1);
    return sums;
  }

  /** @param {Numbers} heights @returns {Numbers} */
  outcomes(heights) {
    const sets = new Uint8Array(this.counts[0] * this.counts[1]);
    this.forEachRun((patch, first, end) => {
      for (let cell = first; cell < end; cell++) sets[patch] |= 1 << heights[cell];
    });
    const weightiest = Array.from({ length: 16 }, (_, set) => OUTCOMES_BY_WEIGHT.find((height) => set & (1 << height)) ?? 0);
    for (let patch = 0; patch < sets.length; patch++) sets[patch] = weightiest[sets[patch]];
    return sets;
  }
}
