// From the heights of cells to colours. A colour is a pixel of an ImageData, read as one word.
/* exported Shading, blend, mixed */
"use strict";

/** The shades of the least cell and of the greatest. Shade 0 is blank. */
const BOTTOM = 1;
const TOP = 255;
/** As in a figure, a kind of cell that a patch has at all gets this much more than its share, so that a lone one can be seen. */
const HEAD_START_OF_DARK = 0.6;
const HEAD_START_OF_LIGHT = 0.15;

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
    return height === 0 ? 0 : Math.min(Math.floor(BOTTOM + 0.5 + this.scale.share(height - 1) * (TOP - BOTTOM)), TOP);
  }

  /** @param {number} height @returns {number} */
  colour(height) {
    return this.colours[this.shade(height)];
  }

  /** For a patch of which some cells may be blank. @param {number} colour @param {number} filled @param {number} blank @returns {number} */
  paled(colour, filled, blank) {
    return blank === 0 ? colour : mixed(colour, filled, colour, 0, this.colours[0], blank);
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

  /** From patches of P-positions alone to those with none. @param {HTMLCanvasElement} bar */
  drawShares(bar) {
    const image = new ImageData(bar.width, 1);
    const pixels = new Uint32Array(image.data.buffer);
    const [lost, won] = [1, 2].map((height) => this.colour(height));
    // Each end is a few pixels wide, since it differs so much from its neighbour.
    const ends = 6;
    for (let x = 0; x < bar.width; x++) pixels[x] = mixed(lost, Math.max(bar.width - ends - x, 0), lost, 0, won, Math.max(x + 1 - ends, 0));
    /** @type {CanvasRenderingContext2D} */ (bar.getContext("2d")).putImageData(image, 0, 0);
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

/**
 * Two dark colours and a light one, each with its number of cells.
 * @param {number} first @param {number} ofFirst @param {number} second @param {number} ofSecond @param {number} light @param {number} ofLight
 * @returns {number}
 */
function mixed(first, ofFirst, second, ofSecond, light, ofLight) {
  const cells = ofFirst + ofSecond + ofLight;
  const secondWeight = ofSecond && ofSecond + HEAD_START_OF_DARK * cells;
  const darkWeight = (ofFirst && ofFirst + HEAD_START_OF_DARK * cells) + secondWeight;
  if (darkWeight === 0) return light;
  const lightWeight = ofLight && ofLight + HEAD_START_OF_LIGHT * cells;
  const dark = blend(first, second, Math.round((256 * secondWeight) / darkWeight));
  return blend(dark, light, Math.round((256 * lightWeight) / (darkWeight + lightWeight)));
}
