// The plot on its canvas: a heat map, or for one range a scatter plot.
/* exported View */
/* global labelAt */
"use strict";

const LEFT = 84;
const BOTTOM = 48;
const EDGE = 12;

class View {
  /** @param {HTMLCanvasElement} canvas @param {Data} data @param {Layer} layer */
  constructor(canvas, data, layer) {
    this.canvas = canvas;
    this.data = data;
    this.layer = layer;
    this.slice = 0;
    this.isMap = data.shape.length > 1;
    /** Here and below, first across and then down. */
    this.lengths = [data.shape[data.shape.length - 1], data.shape[data.shape.length - 2] ?? 1];
    /** The pixels for one cell. */
    this.zoom = [1, 1];
    /** The cell at the top left corner. */
    this.origin = [0, 0];
    /** One pixel for each cell of the slice, so that a move costs only a copy. */
    this.map = document.createElement("canvas");
  }

  /** @returns {number[]} */
  room() {
    return [this.canvas.clientWidth - LEFT - EDGE, this.canvas.clientHeight - BOTTOM - EDGE].map((side) => Math.max(side, 1));
  }

  /** The zoom that shows everything, with square cells unless the map would be too thin. @returns {number[]} */
  fitting() {
    const filling = this.room().map((side, axis) => side / this.lengths[axis]);
    const square = Math.min(...filling);
    return this.isMap ? filling.map((zoom) => Math.max(square, zoom / 4)) : filling;
  }

  showAll() {
    this.zoom = this.fitting();
    this.origin = [0, 0];
  }

  /** @param {number[]} pixels */
  pan(pixels) {
    const room = this.room();
    this.origin = this.origin.map((start, axis) => {
      const last = Math.max(0, this.lengths[axis] - room[axis] / this.zoom[axis]);
      return Math.min(Math.max(start - pixels[axis] / this.zoom[axis], 0), last);
    });
  }

  /** Keeps the cell at `point` where it is. @param {number} factor @param {number[]} point */
  magnify(factor, point) {
    const least = this.fitting()[0];
    const greatest = Math.max(this.fitting()[0], 160);
    const by = Math.min(Math.max(this.zoom[0] * factor, least), greatest) / this.zoom[0];
    const factors = [by, this.isMap ? by : 1];
    this.zoom = this.zoom.map((zoom, axis) => zoom * factors[axis]);
    this.pan([point[0] - LEFT, point[1] - EDGE].map((pixel, axis) => pixel * (1 - factors[axis])));
  }

  /** @param {number[]} point @returns {number[] | null} */
  indexAt(point) {
    const inner = [point[0] - LEFT, point[1] - EDGE];
    const room = this.room();
    const [column, row] = inner.map((pixel, axis) => Math.floor(this.origin[axis] + pixel / this.zoom[axis]));
    const isInside = inner.every((pixel, axis) => pixel >= 0 && pixel < room[axis]) && column < this.lengths[0] && row < this.lengths[1];
    return isInside ? [this.slice, row, column].slice(-this.data.shape.length) : null;
  }

  /** After a change of layer or slice. */
  recolour() {
    if (!this.isMap) return;
    const [width, height] = this.lengths;
    Object.assign(this.map, { width, height });
    const image = new ImageData(width, height);
    const palette = this.layer.packed.palette;
    const colours = new Uint8Array(1024).map((_, place) => (place % 4 === 3 ? 255 : palette[(place >> 2) * 3 + (place % 4)]));
    const pixels = new Uint32Array(image.data.buffer);
    const words = new Uint32Array(colours.buffer);
    const layer = this.layer;
    const first = this.slice * pixels.length;
    for (let cell = 0; cell < pixels.length; cell++) pixels[cell] = words[layer.shade(layer.height(first + cell))];
    this.map.getContext("2d")?.putImageData(image, 0, 0);
  }

  /** Whether cells have to share a pixel. @returns {boolean} */
  isReduced() {
    return Math.min(...this.zoom) * devicePixelRatio < 1;
  }

  draw() {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    const shown = this.room().map((side, axis) => Math.min(side, (this.lengths[axis] - this.origin[axis]) * this.zoom[axis]));
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(LEFT, EDGE);
    if (this.isMap) {
      Object.assign(pen, { imageSmoothingEnabled: this.isReduced(), imageSmoothingQuality: "medium" });
      pen.drawImage(this.map, this.origin[0], this.origin[1], shown[0] / this.zoom[0], shown[1] / this.zoom[1], 0, 0, shown[0], shown[1]);
    } else {
      this.drawDots(pen, shown);
    }
    this.drawAxes(pen, shown);
  }

  /** @param {CanvasRenderingContext2D} pen @param {number[]} shown */
  drawDots(pen, shown) {
    const [columns, rows] = shown.map((side) => Math.ceil(side));
    const drawn = new Uint8Array(columns * rows);
    const size = Math.min(Math.max(this.zoom[0], 2), 7);
    const end = Math.min(this.lengths[0], this.origin[0] + shown[0] / this.zoom[0] - 0.5);
    pen.fillStyle = "#31688e";
    for (let cell = Math.ceil(this.origin[0] - 0.5); cell < end; cell++) {
      const height = this.layer.height(cell);
      const x = Math.floor((cell + 0.5 - this.origin[0]) * this.zoom[0]);
      const y = Math.floor(this.level(height - 1, shown[1]));
      if (height > 0 && !drawn[y * columns + x]++) pen.fillRect(x - size / 2, y - size / 2, size, size);
    }
  }

  /** @param {number} aboveLeast @param {number} pixels @returns {number} */
  level(aboveLeast, pixels) {
    return 6 + (pixels - 12) * (1 - (aboveLeast + 0.5) / (this.layer.spread + 1));
  }

  /** Round places at least 56 pixels apart. @param {number} first @param {number} end @param {number} zoom @returns {number[]} */
  static ticks(first, end, zoom) {
    const gap = 2 ** Math.max(0, Math.ceil(Math.log2(56 / zoom)));
    const start = Math.max(0, Math.ceil((first - 0.5) / gap) * gap);
    return Array.from({ length: Math.max(0, Math.ceil((end - 0.5 - start) / gap)) }, (_, number) => start + number * gap);
  }

  /** @param {CanvasRenderingContext2D} pen @param {number[]} shown */
  drawAxes(pen, shown) {
    Object.assign(pen, { fillStyle: "#222", strokeStyle: "#222", font: "13px system-ui, sans-serif", textBaseline: "middle" });
    pen.strokeRect(-0.5, -0.5, shown[0] + 1, shown[1] + 1);
    /** @param {number} axis @param {number} pixel @param {string} label */
    const tick = (axis, pixel, label) => {
      const text = label.length > 9 ? `…${label.slice(-7)}` : label;
      pen.textAlign = axis === 0 ? "center" : "right";
      if (axis === 0) pen.fillRect(pixel, shown[1], 1, 5);
      else pen.fillRect(-5, pixel, 5, 1);
      pen.fillText(text, axis === 0 ? pixel : -8, axis === 0 ? shown[1] + 15 : pixel);
    };
    const heaps = [1, 2].map((back) => this.data.heaps.find((heap) => heap.dimension === this.data.shape.length - back));
    heaps.forEach((heap, axis) => {
      if (!heap) return;
      const first = this.origin[axis];
      const zoom = this.zoom[axis];
      for (const index of View.ticks(first, first + shown[axis] / zoom, zoom)) {
        tick(axis, (index + 0.5 - first) * zoom, String(labelAt(heap, index)));
      }
    });
    for (const above of this.isMap ? [] : View.ticks(0, this.layer.spread + 1, shown[1] / (this.layer.spread + 1))) {
      tick(1, this.level(above, shown[1]), this.layer.spell(this.layer.least + BigInt(above)));
    }
    pen.textAlign = "center";
    pen.fillText(heaps[0]?.caption ?? "", shown[0] / 2, shown[1] + 36);
    pen.rotate(-Math.PI / 2);
    pen.fillText(heaps[1]?.caption ?? this.layer.packed.name, -shown[1] / 2, 10 - LEFT);
  }
}
