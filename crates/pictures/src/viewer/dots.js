// A scatter plot, of one range or of a list. An item is the number of a dot, in the order of x.
/* exported plotOfSequence, plotOfList */
/* global clamp, scaleOfHeap, scaleOfLayer, scaleOfPoints */
"use strict";

/**
 * @typedef {object} Dots
 * @property {(item: number) => number} place Along the horizontal scale.
 * @property {Numbers} levels Each is `lift` more than the place on the upright scale. A lesser one is blank.
 * @property {number} lift
 * @property {(item: number) => Reading} read
 */

/** In pixels: from one position of a range to the next at the greatest zoom, and the ring around a marked dot. */
const WIDEST_STEP = 80;
const RING = 6;
const MOST_ZOOM_ON_LIST = 1e6;
/** With more dots in view than this, they are small squares, which are quick to draw. */
const MOST_DISCS = 3000;

class Scatter {
  /** @param {Dots} dots @param {Scale[]} scales @param {number[]} colour @param {boolean} isList @param {boolean} isFitted */
  constructor(dots, scales, colour, isList, isFitted) {
    this.dots = dots;
    this.scales = scales;
    this.colour = `rgb(${colour.join()})`;
    /** A range is magnified only across. */
    this.isList = isList;
    this.isFitted = isFitted;
    this.rises = true;
    this.inset = 10;
    this.note = "";
    /** The dots of the last drawing, one for each pixel that has any. @type {{item: number, x: number, y: number}[]} */
    this.drawn = [];
  }

  /** @param {number[]} room @param {number} zoom @returns {number[]} */
  extents([width, height], zoom) {
    return [width * zoom, this.isList ? height * zoom : height];
  }

  /** @param {number[]} room @returns {number} */
  mostZoom([width]) {
    const { last } = this.scales[0];
    return this.isList ? MOST_ZOOM_ON_LIST : Math.max(1, WIDEST_STEP / width / (1 - this.scales[0].share(Math.max(last - 1, 0))));
  }

  /** The dot nearest to a point within the frame. @param {PlotViewport} viewport @param {number[]} point @returns {number | null} */
  at(viewport, point) {
    const isInside = point.every((pixel, axis) => Math.abs(pixel - viewport.middle()[axis]) <= viewport.room[axis] / 2 + this.inset);
    const distance = (/** @type {{x: number, y: number}} */ dot) => (dot.x - point[0]) ** 2 + (dot.y - point[1]) ** 2;
    if (!isInside || this.drawn.length === 0) return null;
    return this.drawn.reduce((nearest, dot) => (distance(dot) < distance(nearest) ? dot : nearest)).item;
  }

  /** @returns {number} */
  firstInView() {
    return this.drawn[0]?.item ?? this.dots.levels.findIndex((level) => level >= this.dots.lift);
  }

  /** @param {number} item @returns {boolean} */
  has(item) {
    return item in this.dots.levels;
  }

  /** Right and up both go to a later dot. @param {number} item @param {number[]} steps @returns {number} */
  moved(item, [right, down]) {
    const { levels, lift } = this.dots;
    let reached = item;
    let left = Math.abs(right - down);
    for (let next = item; left > 0 && (next += Math.sign(right - down)) in levels; ) {
      if (levels[next] >= lift) [reached, left] = [next, left - 1];
    }
    return reached;
  }

  /** @param {PlotViewport} viewport @param {number} item @returns {number[][]} */
  box(viewport, item) {
    const places = [this.dots.place(item), Math.max(this.dots.levels[item] - this.dots.lift, 0)];
    const point = places.map((place, axis) => viewport.pixel(axis, this.scales[axis].share(place)));
    return point.map((pixel) => [pixel - RING, pixel + RING]);
  }

  /** @param {number} item @returns {Reading} */
  read(item) {
    return this.dots.read(item);
  }

  /** How many dots lie no further right than a pixel. @param {PlotViewport} viewport @param {number} pixel @returns {number} */
  countUpTo(viewport, pixel) {
    const place = this.scales[0].place(viewport.share(0, pixel));
    let low = 0;
    for (let high = this.dots.levels.length; low < high; ) {
      const middle = Math.floor((low + high) / 2);
      if (this.dots.place(middle) <= place) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {Numbers} levels Those in view. */
  fitLevels(levels) {
    const { lift } = this.dots;
    let least = Infinity;
    let greatest = -Infinity;
    for (let item = 0; item < levels.length; item++) {
      if (levels[item] >= lift) least = Math.min(least, levels[item]);
      greatest = Math.max(greatest, levels[item]);
    }
    if (least <= greatest) this.scales[1].cover(least - lift, greatest - lift);
  }

  /** Finds the dots to draw, a column of pixels at a time. @param {PlotViewport} viewport */
  gather(viewport) {
    const { levels, lift, place } = this.dots;
    const [across, upright] = this.scales;
    const [left, top] = viewport.corner.map((start) => start - 1);
    const [width, height] = viewport.room.map((side) => side + 2);
    let item = this.countUpTo(viewport, left);
    if (this.isFitted) this.fitLevels(levels.subarray(item, this.countUpTo(viewport, left + width)));
    const foot = viewport.pixel(1, 0);
    const slope = viewport.slope(1);
    const lastColumns = new Int32Array(height).fill(-1);
    let areShared = false;
    this.drawn = [];
    for (let column = 0; column < width; column++) {
      for (const end = this.countUpTo(viewport, left + column + 1); item < end; item++) {
        const y = foot + slope * upright.share(levels[item] - lift);
        const row = Math.floor(y - top);
        if (levels[item] < lift || row < 0 || row >= height) continue;
        if (lastColumns[row] === column) areShared = true;
        else this.drawn.push({ item, x: viewport.pixel(0, across.share(place(item))), y });
        lastColumns[row] = column;
      }
    }
    this.note = areShared ? "Positions that fall on one pixel share a dot. Zoom in to see each." : "";
  }

  /** @param {CanvasRenderingContext2D} pen @param {PlotViewport} viewport */
  draw(pen, viewport) {
    this.gather(viewport);
    const radius = clamp(50 / Math.sqrt(this.drawn.length), 1.5, 4);
    pen.fillStyle = this.colour;
    pen.beginPath();
    for (const { x, y } of this.drawn) {
      if (this.drawn.length > MOST_DISCS) pen.fillRect(x - 1, y - 1, 2, 2);
      else pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius);
    }
    pen.fill();
  }
}

/** @param {Table} table @param {Choices} choices @returns {Scatter} */
function plotOfSequence(table, choices) {
  const layer = table.layers[choices.layer];
  /** @type {Dots} */
  const dots = { place: (item) => item, levels: layer.heights, lift: 1, read: (item) => table.read(item, layer) };
  const scales = [scaleOfHeap(table, 0), scaleOfLayer(layer, choices.isLogarithmic)];
  return new Scatter(dots, scales, table.data.dotColour, false, choices.isFitted);
}

/** @param {List} list @returns {Scatter} */
function plotOfList(list) {
  const [across, levels] = list.aboves;
  /** @type {Dots} */
  const dots = { place: (item) => across[item], levels, lift: 0, read: (item) => list.read(item) };
  return new Scatter(dots, list.data.axes.map(scaleOfPoints), list.data.dotColour, true, false);
}
