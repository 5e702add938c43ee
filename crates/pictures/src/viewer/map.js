// A heat map of one slice. An item is the number of a cell within that.
/* exported HeatMap */
/* global Patches, Shading, blend, clamp, scaleOfHeap, scaleOfLayer */
"use strict";

/** In pixels: the cells at the greatest zoom, and the least that get sharp edges, borders and numbers. */
const LARGEST_CELL = 160;
const SHARP_CELL = 8;
const BORDERED_CELL = 14;
const SMALLEST_NUMBER = 9;
/** A whole map is stretched to fill at least this share of the room each way. */
const LEAST_FILL = 0.25;

/** @typedef {{start: number, first: Int32Array, second: Int32Array, weight: Int32Array}} Cover The patches under each pixel of one axis. */

class HeatMap {
  /** @param {Table} table @param {Choices} choices */
  constructor(table, choices) {
    this.table = table;
    this.layer = table.layers[choices.layer];
    this.isFitted = choices.isFitted;
    this.lengths = table.data.shape.slice(-2).reverse();
    this.firstCell = choices.slice * this.lengths[0] * this.lengths[1];
    this.heights = this.layer.heights.subarray(this.firstCell, this.firstCell + this.lengths[0] * this.lengths[1]);
    this.scales = [0, 1].map((axis) => scaleOfHeap(table, axis));
    this.shading = new Shading(this.layer, scaleOfLayer(this.layer, choices.isLogarithmic));
    this.rises = table.data.rises;
    this.inset = 0;
    this.note = "";
    /** Whether cells shared a pixel in the last drawing. */
    this.isReduced = false;
    /** By their sides. @type {Map<string, Patches>} */
    this.reductions = new Map();
  }

  /** The short way of a thin map stays as it is until the cells are square. @param {number[]} room @param {number} zoom @returns {number[]} */
  extents(room, zoom) {
    const square = Math.min(...room.map((side, axis) => side / this.lengths[axis]));
    return room.map((side, axis) => Math.max(square * zoom * this.lengths[axis], side * LEAST_FILL));
  }

  /** @param {number[]} room @returns {number} */
  mostZoom(room) {
    const cells = this.extents(room, 1).map((extent, axis) => extent / this.lengths[axis]);
    return Math.max(LARGEST_CELL, ...cells) / Math.min(...cells);
  }

  /** @param {number[]} place The column and the row, which may lie off the map. @returns {number} */
  nearest(place) {
    const [column, row] = place.map((index, axis) => clamp(Math.floor(index), 0, this.lengths[axis] - 1));
    return row * this.lengths[0] + column;
  }

  /** @param {number} item @returns {boolean} */
  has(item) {
    return item in this.heights;
  }

  /** @param {number} item @returns {number[]} */
  placeOf(item) {
    return [item % this.lengths[0], Math.floor(item / this.lengths[0])];
  }

  /** @param {PlotViewport} viewport @param {number[]} point @returns {number | null} */
  at(viewport, point) {
    const isInside = point.every((pixel, axis) => pixel >= viewport.bounds(axis)[0] && pixel < viewport.bounds(axis)[1]);
    return isInside ? this.nearest(point.map((pixel, axis) => viewport.share(axis, pixel) * this.lengths[axis])) : null;
  }

  /** @param {PlotViewport} viewport @returns {number} */
  firstInView(viewport) {
    return this.nearest(this.lengths.map((length, axis) => Math.round(viewport.shares(axis)[0] * length)));
  }

  /** @param {number} item @param {number[]} steps To the right and down. @returns {number} */
  moved(item, [right, down]) {
    const [column, row] = this.placeOf(item);
    return this.nearest([column + right, row + (this.rises ? -down : down)]);
  }

  /** @param {PlotViewport} viewport @param {number} item @returns {number[][]} */
  box(viewport, item) {
    const edges = (/** @type {number} */ index, /** @type {number} */ axis) => [index, index + 1].map((edge) => viewport.pixel(axis, edge / this.lengths[axis]));
    return this.placeOf(item).map((index, axis) => edges(index, axis).sort((x, y) => x - y));
  }

  /** @param {number} item @returns {Reading} */
  read(item) {
    return this.table.read(this.firstCell + item, this.layer);
  }

  /** @param {CanvasRenderingContext2D} pen @param {PlotViewport} viewport */
  draw(pen, viewport) {
    const { isOutcome } = this.layer.packed;
    const cells = this.lengths.map((length, axis) => viewport.extent(axis) / length);
    const sides = cells.map((cell) => 2 ** Math.max(0, Math.ceil(-Math.log2(cell * devicePixelRatio))));
    const patches = this.reductions.get(String(sides)) ?? new Patches(this.heights, this.lengths, sides, this.shading);
    this.reductions.set(String(sides), patches);
    // A lone P must stay visible, and so is not blended with its neighbours.
    const covers = cells.map((cell, axis) => this.cover(viewport, patches, axis, cell >= SHARP_CELL || (isOutcome && patches.isReduced())));
    if (this.isFitted) this.fitColours(patches, covers);
    if (covers.every((cover) => cover.first.length > 0)) pen.putImageData(this.image(patches, covers), covers[0].start, covers[1].start);
    if (Math.min(...cells) >= BORDERED_CELL) this.drawCells(pen, viewport, cells);
    this.isReduced = patches.isReduced();
    const rule = isOutcome ? "mixes their outcomes by their shares, and keeps a lone one visible" : "has their mean";
    const blanks = this.layer.packed.key === null ? "" : " It is paler by its share of blank cells.";
    this.note = this.isReduced ? `${sides[1]} × ${sides[0]} cells share a pixel or two, which ${rule}.${blanks} Zoom in to see each.` : "";
  }

  /**
   * A pixel of the screen lies on at most two patches. It takes each by its area, or else patches would differ in width.
   * @param {PlotViewport} viewport @param {Patches} patches @param {number} axis @param {boolean} isSharp @returns {Cover}
   */
  cover(viewport, patches, axis, isSharp) {
    const [start, end] = viewport.bounds(axis).map((pixel) => Math.round(pixel * devicePixelRatio));
    const [first, second, weight] = [0, 1, 2].map(() => new Int32Array(end - start));
    const half = this.lengths[axis] / viewport.extent(axis) / devicePixelRatio / 2;
    for (let pixel = 0; pixel < end - start; pixel++) {
      const middle = viewport.share(axis, (start + pixel + 0.5) / devicePixelRatio) * this.lengths[axis];
      first[pixel] = patches.at(axis, isSharp ? middle : middle - half);
      second[pixel] = patches.at(axis, isSharp ? middle : middle + half);
      if (second[pixel] > first[pixel]) weight[pixel] = Math.round((128 * (middle + half - second[pixel] * patches.sides[axis])) / half);
    }
    return { start, first, second, weight };
  }

  /** @param {Patches} patches @param {Cover[]} covers */
  fitColours(patches, covers) {
    const [columns, rows] = covers.map(({ first, second }) => [...new Set([...first, ...second])]);
    const [leasts, greatests] = patches.extremes();
    let least = Infinity;
    let greatest = 0;
    for (const row of rows) {
      for (const column of columns) {
        const patch = row * patches.counts[0] + column;
        least = Math.min(least, leasts[patch] || Infinity);
        greatest = Math.max(greatest, greatests[patch]);
      }
    }
    if (greatest > 0) this.shading.fit([least - 1, greatest - 1]);
  }

  /** @param {Patches} patches @param {Cover[]} covers @returns {ImageData} */
  image(patches, [across, upright]) {
    const width = across.first.length;
    const image = new ImageData(width, upright.first.length);
    const pixels = new Uint32Array(image.data.buffer);
    const colours = new Uint32Array(across.second[width - 1] - across.first[0] + 1);
    /** @type {Map<number, Uint32Array>} */
    const lines = new Map();
    /** One row of patches, as pixels. @param {number} row @returns {Uint32Array} */
    const lineOf = (row) => {
      const known = lines.get(row);
      if (known) return known;
      const left = across.first[0];
      const firstPatch = row * patches.counts[0] + left;
      for (let patch = 0; patch < colours.length; patch++) colours[patch] = patches.colour(firstPatch + patch);
      const line = new Uint32Array(width);
      for (let x = 0; x < width; x++) line[x] = blend(colours[across.first[x] - left], colours[across.second[x] - left], across.weight[x]);
      lines.set(row, line);
      return line;
    };
    upright.weight.forEach((weight, y) => {
      const first = lineOf(upright.first[y]);
      const second = lineOf(upright.second[y]);
      if (weight === 0) pixels.set(first, y * width);
      else for (let x = 0; x < width; x++) pixels[y * width + x] = blend(first[x], second[x], weight);
    });
    return image;
  }

  /** Their borders, and their numbers if all of those fit. @param {CanvasRenderingContext2D} pen @param {PlotViewport} viewport @param {number[]} cells */
  drawCells(pen, viewport, cells) {
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => viewport.bounds(axis));
    const [columns, rows] = this.lengths.map((length, axis) => {
      const [from, to] = viewport.shares(axis).map((share) => share * length);
      return Array.from({ length: Math.ceil(to) - Math.floor(from) }, (_, number) => Math.floor(from) + number);
    });
    const pixel = (/** @type {number} */ axis, /** @type {number} */ place) => viewport.pixel(axis, place / this.lengths[axis]);
    pen.save();
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
    pen.fillStyle = "#8888";
    for (const column of columns) pen.fillRect(Math.round(pixel(0, column)), top, 1, bottom - top);
    for (const row of rows) pen.fillRect(left, Math.round(pixel(1, row)), right - left, 1);

    const items = rows.flatMap((row) => columns.map((column) => row * this.lengths[0] + column)).filter((item) => this.heights[item] > 0);
    const texts = items.map((item) => String(this.layer.exactly(this.firstCell + item)));
    // A digit is about two thirds as wide as the font is large.
    const size = Math.floor(Math.min(cells[1] * 0.55, (cells[0] * 1.3) / texts.reduce((longest, text) => Math.max(longest, text.length), 1), 24));
    Object.assign(pen, { font: `${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    for (const [number, item] of this.table.data.hasNumbers && size >= SMALLEST_NUMBER ? items.entries() : []) {
      const [column, row] = this.placeOf(item);
      pen.fillStyle = this.shading.ink(this.heights[item]);
      pen.fillText(texts[number], pixel(0, column + 0.5), pixel(1, row + 0.5));
    }
    pen.restore();
  }
}
