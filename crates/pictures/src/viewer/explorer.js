// The state of the page, and its start.
/* global HeatMap, List, Table, PlotViewport, clamp, drawAxes, element, followAddress, hideReadout, keepInAddress, layOut */
/* global listenToControls, listenToGestures, listenToKeys, plotOfList, plotOfSequence, showChoices, showOutline, showReadout, showView */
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
    /** @type {number[] | null} */
    this.pointer = null;
    /** The item that a key or a click has left the mark on. Without one, the mark follows the pointer. @type {number | null} */
    this.pinned = null;
    this.isDrawingDue = false;
  }

  /** A choice that the layer does not allow waits for the next layer that does. @returns {Plot} */
  plotOfChoices() {
    if (this.source instanceof List) return plotOfList(this.source);
    const layer = this.source.layers[this.choices.layer];
    const allowed = {
      ...this.choices,
      isLogarithmic: this.choices.isLogarithmic && layer.hasLogarithm(),
      isFitted: this.choices.isFitted && !layer.packed.isOutcome,
    };
    return this.source.heapAlong(1) ? new HeatMap(this.source, allowed) : plotOfSequence(this.source, allowed);
  }

  /** @returns {number} */
  lastSlice() {
    return this.source instanceof Table && this.source.heapAlong(2) ? this.source.data.shape[0] - 1 : 0;
  }

  /** @param {Partial<Choices>} changes */
  choose(changes) {
    if (this.source instanceof List) return;
    Object.assign(this.choices, changes);
    this.choices.slice = clamp(this.choices.slice, 0, this.lastSlice());
    this.plot = this.viewport.geometry = this.plotOfChoices();
    showChoices(this);
    this.redraw();
    this.mark();
  }

  /** The item that is read out: the one under the pointer, or else the pinned one. @returns {number | null} */
  itemRead() {
    return (this.pointer && this.plot.at(this.viewport, this.pointer)) ?? this.pinned;
  }

  /** An item's box, unless that is out of view. @param {number | null} item @returns {number[][] | undefined} */
  boxInView(item) {
    if (item === null) return undefined;
    const { corner, room } = this.viewport;
    const box = this.plot.box(this.viewport, item);
    return box.every(([first, last], axis) => last > corner[axis] && first < corner[axis] + room[axis]) ? box : undefined;
  }

  mark() {
    const item = this.itemRead();
    const box = this.boxInView(item);
    const marked = this.pinned ?? item;
    const isRound = !(this.plot instanceof HeatMap);
    showOutline("mark", this.boxInView(marked), isRound);
    showOutline("pointed", item === marked ? undefined : box, isRound);
    if (item !== null && box) showReadout(box, this.plot.read(item));
    else hideReadout();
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
    keepInAddress(this);
  }

  /** With no mark in view, this only sets one. @param {number[]} steps To the right and down. */
  moveMark(steps) {
    const marked = this.pinned ?? this.itemRead();
    const item = marked !== null && this.boxInView(marked) ? this.plot.moved(marked, steps) : this.plot.firstInView(this.viewport);
    this.viewport.reveal(this.plot.box(this.viewport, item));
    this.redraw();
    this.pin(item);
  }

  /** About the mark, or else the middle. The factor 0 shows all. @param {number} factor */
  magnify(factor) {
    this.viewport.magnify(factor, this.boxInView(this.itemRead())?.map(([first, last]) => (first + last) / 2));
    this.redraw();
    this.mark();
  }

  /** A mark that was in view stays so when the room changes. */
  layOut() {
    const { pen, plot, viewport, pinned } = this;
    const wasInView = this.boxInView(pinned);
    layOut(pen, plot, viewport);
    if (pinned !== null && wasInView && !this.boxInView(pinned)) viewport.reveal(plot.box(viewport, pinned));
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
