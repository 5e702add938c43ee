// A map reduced to patches of cells, each at least a pixel wide.
//
// To pick one cell for each pixel would show patterns that are not in the table. So every cell counts: a patch has the mean of its
// cells or the shares of their outcomes, and the share that is blank. Its sides are powers of two and it has a fixed place in the
// table, so no patch changes as the view moves. The last one each way also takes the cells that are left over.
/* exported Patches */
/* global mixed */
"use strict";

class Patches {
  /**
   * @param {Numbers} heights Of one map, row by row. @param {number[]} lengths Its columns and rows.
   * @param {number[]} sides The columns and rows of a patch. @param {Shading} shading
   */
  constructor(heights, lengths, sides, shading) {
    this.heights = heights;
    this.lengths = lengths;
    this.sides = sides;
    this.shading = shading;
    this.counts = lengths.map((length, axis) => Math.max(1, Math.floor(length / sides[axis])));
    this.total = this.counts[0] * this.counts[1];
    /** The height of each patch's least and greatest cell, once they are asked for. @type {Numbers[] | undefined} */
    this.knownExtremes = this.isReduced() ? undefined : [heights, heights];
    /** @type {(patch: number) => number} */
    this.colour = (patch) => shading.colour(heights[patch]);
    if (this.isReduced()) this.colour = shading.layer.packed.isOutcome ? this.byOutcomes() : this.byMeans();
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

  /** The colour of a mean changes with the scale, so it is worked out anew for each drawing. @returns {(patch: number) => number} */
  byMeans() {
    const { heights, shading } = this;
    const sums = new Float64Array(this.total);
    const [filled, blank] = [0, 1].map(() => new Uint32Array(this.total));
    this.forEachRun((patch, first, end) => {
      let sum = 0;
      let count = 0;
      for (let cell = first; cell < end; cell++) {
        sum += heights[cell];
        if (heights[cell] !== 0) count++;
      }
      sums[patch] += sum;
      filled[patch] += count;
      blank[patch] += end - first - count;
    });
    return (patch) => shading.paled(shading.colour(sums[patch] / Math.max(filled[patch], 1)), filled[patch], blank[patch]);
  }

  /** @returns {(patch: number) => number} */
  byOutcomes() {
    const { heights, shading } = this;
    const counts = new Uint32Array(4 * this.total);
    this.forEachRun((patch, first, end) => {
      for (let cell = first; cell < end; cell++) counts[4 * patch + heights[cell]]++;
    });
    const [ofLost, ofWon, ofDrawn] = [1, 2, 3].map((height) => shading.colour(height));
    const colours = new Uint32Array(this.total).map((_, patch) => {
      const lost = counts[4 * patch + 1];
      const won = counts[4 * patch + 2];
      const drawn = counts[4 * patch + 3];
      return shading.paled(mixed(ofLost, lost, ofDrawn, drawn, ofWon, won), lost + won + drawn, counts[4 * patch]);
    });
    return (patch) => colours[patch];
  }

  /** A patch whose cells are all blank has 0 for both. @returns {Numbers[]} */
  extremes() {
    if (this.knownExtremes) return this.knownExtremes;
    const { heights } = this;
    const [least, greatest] = [0, 1].map(() => new Float64Array(this.total));
    this.forEachRun((patch, first, end) => {
      for (let cell = first; cell < end; cell++) {
        if (heights[cell] !== 0 && (least[patch] === 0 || heights[cell] < least[patch])) least[patch] = heights[cell];
        if (heights[cell] > greatest[patch]) greatest[patch] = heights[cell];
      }
    });
    return (this.knownExtremes = [least, greatest]);
  }
}
