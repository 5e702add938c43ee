// The table: its layers, and the position at each index.
/* exported Layer, labelAt, describe */
"use strict";

/**
 * @typedef {{name: string, least: string, spread: string, isOutcome: boolean, palette: number[], width: number, cells: string}} Packed
 * @typedef {{name: string, caption: string | null, dimension: number | null, first?: string, step?: string, names?: string[], sizes?: Packed}} Heap
 * @typedef {{shape: number[], heaps: Heap[], layers: Packed[], note: string}} Data
 */

/** One quantity. A cell's height is 1 more than its distance from the least cell, or 0 if it is blank. */
class Layer {
  /** @param {Packed} packed @param {Uint8Array} bytes */
  constructor(packed, bytes) {
    this.packed = packed;
    this.bytes = bytes;
    this.least = BigInt(packed.least);
    this.spread = Number(packed.spread);
  }

  /** @param {Packed} packed @returns {Promise<Layer>} */
  static async unpack(packed) {
    const text = atob(packed.cells);
    const deflated = new Uint8Array(text.length);
    for (let place = 0; place < text.length; place++) deflated[place] = text.charCodeAt(place);
    const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Layer(packed, new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  /** Rounded above 2^53, so it is only for drawing. @param {number} cell @returns {number} */
  height(cell) {
    const width = this.packed.width;
    let height = 0;
    for (let byte = width - 1; byte >= 0; byte--) height = height * 256 + this.bytes[cell * width + byte];
    return height;
  }

  /** @param {number} cell @returns {bigint | null} */
  exactly(cell) {
    const bytes = this.bytes.subarray(cell * this.packed.width, (cell + 1) * this.packed.width);
    const height = bytes.reduceRight((higher, byte) => higher * 256n + BigInt(byte), 0n);
    return height === 0n ? null : this.least + height - 1n;
  }

  /** @param {bigint} value @returns {string} */
  spell(value) {
    return this.packed.isOutcome ? "PN"[Number(value)] : String(value);
  }

  /** @param {number} height @returns {number} */
  shade(height) {
    return height === 0 ? 0 : Math.floor(1.5 + ((height - 1) * 254) / Math.max(this.spread, 1));
  }
}

/** @param {Heap} heap @param {number} index @returns {string | bigint} */
function labelAt(heap, index) {
  return heap.names ? heap.names[index] : BigInt(heap.first ?? 0) + BigInt(heap.step ?? 0) * BigInt(index);
}

/**
 * The lines that tell of one cell, or none if it is blank.
 * @param {Data} data @param {Layer[]} layers @param {(Layer | null)[]} followers @param {number[]} index
 * @returns {string[]}
 */
function describe(data, layers, followers, index) {
  const cell = index.reduce((before, place, dimension) => before * data.shape[dimension] + place, 0);
  /** @type {[string, string | bigint][]} */
  const quantities = [];
  for (const layer of layers) {
    const value = layer.exactly(cell);
    if (value !== null) quantities.push([layer.packed.name, layer.packed.isOutcome ? layer.spell(value) : value]);
  }
  if (quantities.length === 0) return [];
  /** @type {[string, string | bigint][]} */
  const heaps = data.heaps.map((heap, number) => [
    heap.name,
    followers[number]?.exactly(cell) ?? labelAt(heap, heap.dimension === null ? 0 : index[heap.dimension]),
  ]);
  const rows = [...heaps, ...quantities];
  const numbers = rows.map((row) => row[1]).filter((entry) => typeof entry === "bigint");
  const names = Math.max(...rows.map((row) => row[0].length));
  const [digits, bits] = [10, 2].map((base) => Math.max(0, ...numbers.map((entry) => entry.toString(base).length)));
  return rows.map(([name, entry]) => {
    const binary = typeof entry === "bigint" ? `  ${entry.toString(2).padStart(bits)}₂` : "";
    return `${name.padStart(names)} = ${String(entry).padStart(digits)}${binary}`;
  });
}
