// From the heights of cells to colours. A colour is a pixel of an ImageData, read as one word.
/* exported Shading, blend */
"use strict";

/** The shades of the least cell and of the greatest. Shade 0 is blank. */
const BOTTOM = 1;
const TOP = 255;

class Shading {
  /** @param {Layer} layer @param {Scale} scale Of its cells. */
  constructor(layer, scale) {
    this.layer = layer;
    this.scale = scale;
    /** How far the cells at the two ends of the palette lie above the least. */
    this.range = [0, layer.spread];
    this.fit(this.range);
    const palette = layer.packed.palette;
    const bytes = Uint8Array.from({ length: 4 * (TOP + 1) }, (_, byte) => (byte % 4 === 3 ? 255 : palette[3 * (byte >> 2) + (byte % 4)]));
    this.colours = new Uint32Array(bytes.buffer);
  }

  /** A lone number gets the first colour, as in a figure. @param {number[]} range */
  fit(range) {
    this.range = range;
    this.scale.cover(range[0], Math.max(range[1], range[0] + 1));
  }

  /** @param {number} height @returns {number} */
  shade(height) {
    return height === 0 ? 0 : Math.floor(BOTTOM + 0.5 + this.scale.share(height - 1) * (TOP - BOTTOM));
  }

  /** @param {number} height @returns {number[]} */
  channels(height) {
    return this.layer.packed.palette.slice(3 * this.shade(height), 3 * this.shade(height) + 3);
  }

  /** Dark or light, whichever can be read on a cell. @param {number} height @returns {string} */
  ink(height) {
    const [red, green, blue] = this.channels(height);
    return 0.299 * red + 0.587 * green + 0.114 * blue < 128 ? "#fff" : "#222";
  }

  /** The numbers lie evenly along it, so on a logarithmic scale the colours do not. @param {HTMLCanvasElement} bar */
  drawBar(bar) {
    const pen = /** @type {CanvasRenderingContext2D} */ (bar.getContext("2d"));
    const [low, high] = this.range;
    for (let x = 0; x < bar.width; x++) {
      pen.fillStyle = `rgb(${this.channels(1 + low + Math.floor(((x + 0.5) / bar.width) * (high - low + 1))).join()})`;
      pen.fillRect(x, 0, 1, 1);
    }
  }
}

/** Every other channel is mixed in one product. @param {number} first @param {number} second @param {number} weight Of the second, in 256ths. @returns {number} */
function blend(first, second, weight) {
  const even = (first & 0xff00ff) * (256 - weight) + (second & 0xff00ff) * weight;
  const odd = ((first >>> 8) & 0xff00ff) * (256 - weight) + ((second >>> 8) & 0xff00ff) * weight;
  return ((even >>> 8) & 0xff00ff) | (odd & 0xff00ff00);
}
