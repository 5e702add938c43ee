// The numbers that the page holds: a table with its layers, or the points of a list.
/* exported Table, List, labelAt */
"use strict";

/**
 * @typedef {object} PackedLayer
 * @property {string} name
 * @property {string | null} label
 * @property {string} title
 * @property {string | null} key What a blank cell means.
 * @property {string} least
 * @property {string} spread
 * @property {boolean} isOutcome
 * @property {number[]} palette
 * @property {number} width The bytes of a cell.
 * @property {string} cells Each byte less that of the cell before.
 *
 * @typedef {{name: string, caption: string | null, dimension: number | null, first?: string, step?: string, names?: string[], sizes?: PackedLayer}} Heap
 * @typedef {{note: string, description: string, dotColour: number[], hasNumbers: boolean}} Shared
 * @typedef {Shared & {shape: number[], heaps: Heap[], layers: PackedLayer[], isBinary: boolean, rises: boolean, isLogarithmic: boolean, isXLogarithmic: boolean}} TableData
 * @typedef {{caption: string, least: number, span: number, isWhole: boolean, isLogarithmic: boolean, aboves: string}} PointAxis
 * @typedef {Shared & {axes: PointAxis[], names: string[], readings: string}} ListData
 * @typedef {Uint8Array | Uint16Array | Uint32Array | Float64Array} Numbers
 * @typedef {[string, string | bigint][]} Reading Names, each with what it is at one position.
 */

/** @param {string} packed @returns {Promise<ArrayBuffer>} */
function unpack(packed) {
  const text = atob(packed);
  const deflated = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) deflated[place] = text.charCodeAt(place);
  return new Response(new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/** One quantity. A cell's height is 1 more than its distance from the least cell, or 0 if it is blank. */
class Layer {
  /** @param {PackedLayer} packed @param {ArrayBuffer} bytes */
  constructor(packed, bytes) {
    this.packed = packed;
    this.least = BigInt(packed.least);
    this.spread = Number(packed.spread);
    const Narrow = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[packed.width];
    this.exactHeights = Narrow ? new Narrow(bytes) : new BigUint64Array(bytes);
    /** Rounded above 2^53, so they are only for drawing. @type {Numbers} */
    this.heights = this.exactHeights instanceof BigUint64Array ? Float64Array.from(this.exactHeights, Number) : this.exactHeights;
  }

  /** @param {PackedLayer} packed @returns {Promise<Layer>} */
  static async unpack(packed) {
    const bytes = new Uint8Array(await unpack(packed.cells));
    const { width } = packed;
    for (let place = width; place < bytes.length; place++) bytes[place] += bytes[place - width];
    return new Layer(packed, bytes.buffer);
  }

  /** Whether it can have a logarithmic scale, and one that differs from the even one. @returns {boolean} */
  hasLogarithm() {
    return !this.packed.isOutcome && this.least >= 0n && this.spread > Number(this.least) * 1e-6;
  }

  /** The cell that lies so far above the least. @param {bigint} above @returns {string | bigint} */
  named(above) {
    return this.packed.isOutcome ? "PND"[Number(above)] : this.least + above;
  }

  /** @param {number} cell @returns {string | bigint | null} */
  exactly(cell) {
    const height = BigInt(this.exactHeights[cell]);
    return height === 0n ? null : this.named(height - 1n);
  }
}

/** @param {Heap} heap @param {number} index @returns {string | bigint} */
function labelAt(heap, index) {
  return heap.names ? heap.names[index] : BigInt(heap.first ?? 0) + BigInt(heap.step ?? 0) * BigInt(index);
}

class Table {
  /** @param {TableData} data @param {Layer[]} layers @param {(Layer | null)[]} dependents The sizes of heaps that follow others. */
  constructor(data, layers, dependents) {
    this.data = data;
    this.layers = layers;
    this.dependents = dependents;
  }

  /** @param {TableData} data @returns {Promise<Table>} */
  static async unpack(data) {
    const dependents = data.heaps.map((heap) => (heap.sizes ? Layer.unpack(heap.sizes) : null));
    return new Table(data, await Promise.all(data.layers.map(Layer.unpack)), await Promise.all(dependents));
  }

  /** The heap that runs across (0), upright (1) or through the slices (2). @param {number} axis @returns {Heap | undefined} */
  heapAlong(axis) {
    return this.data.heaps.find((heap) => heap.dimension === this.data.shape.length - 1 - axis);
  }

  /** @param {number} cell @param {Layer} shown @returns {Reading} */
  read(cell, shown) {
    const shape = this.data.shape;
    const index = shape.map((length, dimension) => Math.floor(cell / shape.slice(dimension + 1).reduce((x, y) => x * y, 1)) % length);
    /** @type {Reading} */
    const reading = [];
    this.data.heaps.forEach((heap, number) => {
      const dependent = this.dependents[number];
      const size = dependent ? dependent.exactly(cell) : labelAt(heap, heap.dimension === null ? 0 : index[heap.dimension]);
      if (size !== null) reading.push([heap.name, size]);
    });
    for (const layer of this.layers) {
      const entry = layer.exactly(cell);
      if (entry !== null || layer === shown) reading.push([layer.packed.name, entry ?? "blank"]);
    }
    return reading;
  }
}

/** Its points are in the order of x. */
class List {
  /** @param {ListData} data @param {Float64Array[]} aboves @param {string[]} readings */
  constructor(data, aboves, readings) {
    this.data = data;
    this.aboves = aboves;
    this.readings = readings;
  }

  /** @param {ListData} data @returns {Promise<List>} */
  static async unpack(data) {
    const aboves = data.axes.map(async (axis) => new Float64Array(await unpack(axis.aboves)));
    return new List(data, await Promise.all(aboves), new TextDecoder().decode(await unpack(data.readings)).split("\n"));
  }

  /** @param {number} point @returns {Reading} */
  read(point) {
    /** @type {string[]} */
    const entries = JSON.parse(this.readings[point]);
    const named = new Map(entries.map((entry, column) => [this.data.names[column], /^(0|-?[1-9]\d*)$/.test(entry) ? BigInt(entry) : entry]));
    return [...named];
  }
}
