// Which part of the plot is in view. A pair is first across and then upright, and a share runs from 0 to 1 along a whole axis.
/* exported PlotViewport, clamp */
"use strict";

/**
 * @typedef {object} Geometry
 * @property {boolean} rises Whether the upright axis runs upwards.
 * @property {(room: number[], zoom: number) => number[]} extents The pixels of the whole plot. At zoom 1 they fit the room.
 * @property {(room: number[]) => number} mostZoom
 */

/** @param {number} number @param {number} least @param {number} greatest @returns {number} */
function clamp(number, least, greatest) {
  return Math.min(Math.max(number, least), greatest);
}

/** Neither the zoom nor the centre depends on the window, so a view lasts through a resize and can stand in the address. */
class PlotViewport {
  /** @param {Geometry} geometry */
  constructor(geometry) {
    this.geometry = geometry;
    this.zoom = 1;
    this.centre = [0.5, 0.5];
    /** The top left corner of the room, and its size, in pixels of the canvas. */
    this.corner = [0, 0];
    this.room = [1, 1];
  }

  /** @param {number} axis @returns {number} */
  extent(axis) {
    return this.geometry.extents(this.room, this.zoom)[axis];
  }

  /** The pixels for a whole share, which are negative upwards. @param {number} axis @returns {number} */
  slope(axis) {
    return axis === 1 && this.geometry.rises ? -this.extent(axis) : this.extent(axis);
  }

  /** @returns {number[]} */
  middle() {
    return this.corner.map((start, axis) => start + this.room[axis] / 2);
  }

  /** @param {number} axis @param {number} share @returns {number} */
  pixel(axis, share) {
    return this.middle()[axis] + (share - this.centre[axis]) * this.slope(axis);
  }

  /** @param {number} axis @param {number} pixel @returns {number} */
  share(axis, pixel) {
    return this.centre[axis] + (pixel - this.middle()[axis]) / this.slope(axis);
  }

  /** The least and the greatest share in view. @param {number} axis @returns {number[]} */
  shares(axis) {
    const half = this.room[axis] / 2 / this.extent(axis);
    return [-half, half].map((way) => clamp(this.centre[axis] + way, 0, 1));
  }

  /** The first and the last pixel of what is in view. @param {number} axis @returns {number[]} */
  bounds(axis) {
    return this.shares(axis).map((share) => this.pixel(axis, share)).sort((x, y) => x - y);
  }

  showAll() {
    this.zoom = 1;
    this.centre = [0.5, 0.5];
  }

  /**
   * The plot always covers the place that it has when all is shown. A zoom about a point of that place keeps it so by itself,
   * and a zoom out about any other comes to rest there with no jump.
   * @param {number[]} centre
   */
  centreOn(centre) {
    const least = this.geometry.extents(this.room, 1);
    this.centre = centre.map((share, axis) => {
      const half = least[axis] / 2 / this.extent(axis);
      return clamp(share, half, 1 - half);
    });
  }

  /** @param {number[]} pixels */
  pan(pixels) {
    this.centreOn(this.centre.map((centre, axis) => centre - pixels[axis] / this.slope(axis)));
  }

  /**
   * What is at `point`, or nearest to it, stays there but for any shift.
   * @param {number} factor @param {number[]} point @param {number[]} shift
   */
  magnify(factor, point = this.middle(), shift = [0, 0]) {
    const anchors = point.map((pixel, axis) => clamp(pixel, this.bounds(axis)[0], this.bounds(axis)[1]));
    const shares = anchors.map((pixel, axis) => this.share(axis, pixel));
    this.zoom = clamp(this.zoom * factor, 1, Math.max(this.zoom, this.geometry.mostZoom(this.room)));
    this.centreOn(shares.map((share, axis) => share - (anchors[axis] + shift[axis] - this.middle()[axis]) / this.slope(axis)));
  }

  /** Pans as little as brings a box into the room. @param {number[][]} box For each axis, its first and last pixel. */
  reveal(box) {
    this.pan(box.map(([first, last], axis) => clamp(0, this.corner[axis] - first, this.corner[axis] + this.room[axis] - last)));
  }
}
