// The state of the page, and its start.
/* global HeatMap, List, Table, PlotViewport, clamp, drawAxes, element, followAddress, hideMark, keepInAddress, layOut */
/* global listenToControls, listenToGestures, listenToKeys, plotOfList, plotOfSequence, showChoices, showMark, showView */
"use strict";

/**
 * @typedef {HeatMap | Scatter} Plot
 * @typedef {{layer: number, slice: number, isLogarithmic: boolean, isFitted: boolean}} Choices
 */

class Explorer {
  /** @param {Table | List} source */
  constructor(source) {
    this.source = source;
    this.pen = /** @type {CanvasRenderingContext2D} */ (element("view", HTMLCanvasElement).getContext("2d"));
    /** @type {Choices} */
    this.choices = { layer: 0, slice: 0, isLogarithmic: false, isFitted: false };
    /** @type {Plot} */
    this.plot = this.plotOfChoices();
    this.viewport = new PlotViewport(this.plot);
    /** The mark is under the pointer, or else on the item that a key or a click has left it on. @type {number[] | null} */
    this.pointer = null;
    /** @type {number | null} */
    this.pinned = null;
    this.isDrawingDue = false;
  }

  /** @returns {Plot} */
  plotOfChoices() {
    if (this.source instanceof List) return plotOfList(this.source);
    return this.source.heapAlong(1) ? new HeatMap(this.source, this.choices) : plotOfSequence(this.source, this.choices);
  }

  /** @returns {number} */
  lastSlice() {
    return this.source instanceof Table && this.source.heapAlong(2) ? this.source.data.shape[0] - 1 : 0;
  }

  /** What the layer does not allow is dropped. @param {Partial<Choices>} changes */
  choose(changes) {
    if (this.source instanceof List) return;
    const { layer, slice, isLogarithmic, isFitted } = { ...this.choices, ...changes };
    this.choices = {
      layer,
      slice: clamp(slice, 0, this.lastSlice()),
      isLogarithmic: isLogarithmic && this.source.layers[layer].hasLogarithm(),
      isFitted: isFitted && !this.source.layers[layer].packed.isOutcome,
    };
    this.plot = this.viewport.geometry = this.plotOfChoices();
    showChoices(this);
    this.redraw();
    this.mark();
  }

  /** @returns {number | null} */
  marked() {
    return (this.pointer && this.plot.at(this.viewport, this.pointer)) ?? this.pinned;
  }

  /** The middle of the marked item, unless that is out of view. @returns {number[] | undefined} */
  middleOfMark() {
    const item = this.marked();
    if (item === null) return undefined;
    const { corner, room } = this.viewport;
    const box = this.plot.box(this.viewport, item);
    const isInView = box.every(([first, last], axis) => last > corner[axis] && first < corner[axis] + room[axis]);
    return isInView ? box.map(([first, last]) => (first + last) / 2) : undefined;
  }

  mark() {
    const item = this.marked();
    if (item === null || !this.middleOfMark()) hideMark();
    else showMark(this.plot.box(this.viewport, item), !(this.plot instanceof HeatMap), this.plot.read(item));
  }

  /** @param {number[] | null} point */
  hover(point) {
    this.pointer = point;
    this.mark();
  }

  /** @param {number | null} item */
  pin(item) {
    this.pinned = item;
    this.hover(null);
  }

  /** With no mark in view, this only sets one. @param {number[]} steps To the right and down. */
  moveMark(steps) {
    const marked = this.marked();
    const item = marked !== null && this.middleOfMark() ? this.plot.moved(marked, steps) : this.plot.firstInView(this.viewport);
    this.viewport.reveal(this.plot.box(this.viewport, item));
    this.redraw();
    this.pin(item);
  }

  /** About the mark, or else the middle. The factor 0 shows all. @param {number} factor */
  magnify(factor) {
    this.viewport.magnify(factor, this.middleOfMark());
    this.redraw();
    this.mark();
  }

  layOut() {
    layOut(this.pen, this.plot, this.viewport);
  }

  /** Once, before the next frame. */
  redraw() {
    if (!this.isDrawingDue) requestAnimationFrame(() => this.draw());
    this.isDrawingDue = true;
  }

  draw() {
    const { pen, plot, viewport } = this;
    const [width, height] = [pen.canvas.clientWidth, pen.canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    this.isDrawingDue = false;
    this.layOut();
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.scale(devicePixelRatio, devicePixelRatio);
    plot.draw(pen, viewport);
    drawAxes(pen, plot, viewport);
    showView(this);
    this.mark();
    keepInAddress(this);
    element("status", HTMLElement).hidden = true;
    document.body.dataset.ready = "true";
  }
}

async function start() {
  // The sign of loading must be on the screen before the long work starts.
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  /** @type {TableData | ListData} */
  const data = JSON.parse(element("data", HTMLScriptElement).text);
  const explorer = new Explorer(await ("layers" in data ? Table.unpack(data) : List.unpack(data)));
  listenToControls(explorer);
  listenToGestures(explorer);
  listenToKeys(explorer);
  showChoices(explorer);
  followAddress(explorer);
  addEventListener("hashchange", () => followAddress(explorer));
  new ResizeObserver(() => explorer.redraw()).observe(explorer.pen.canvas);
}

start().catch((error) => (element("status", HTMLElement).textContent = `This browser cannot show the plot: ${error}`));
