// The frame around the plot, with its ticks and captions.
/* exported layOut, drawAxes */
/* global clamp */
"use strict";

const AXIS_FONT = "13px system-ui, sans-serif";
const AXIS_INK = "#222";
const TICK = 5;
const LINE = 20;
const EDGE = 12;

/** @param {CanvasRenderingContext2D} pen @param {Scale} scale @returns {number} */
function widestLabel(pen, scale) {
  return Math.ceil(Math.max(...scale.numbering.samples.map((label) => pen.measureText(label).width)));
}

/**
 * Gives the plot all the canvas but the room for the widest labels of any view, so that a zoom moves nothing.
 * @param {CanvasRenderingContext2D} pen @param {Plot} plot @param {PlotViewport} viewport
 */
function layOut(pen, plot, viewport) {
  pen.font = AXIS_FONT;
  const [across, upright] = plot.scales.map((scale) => widestLabel(pen, scale));
  const before = [Math.max(LINE + upright + 3 * TICK, Math.ceil(across / 2)), EDGE].map((margin) => margin + plot.inset);
  const after = [Math.max(EDGE, Math.ceil(across / 2)), 2 * LINE + TICK].map((margin) => margin + plot.inset);
  viewport.corner = before;
  viewport.room = [pen.canvas.clientWidth, pen.canvas.clientHeight].map((side, axis) => Math.max(side - before[axis] - after[axis], 1));
}

/** @param {CanvasRenderingContext2D} pen @param {Plot} plot @param {PlotViewport} viewport */
function drawAxes(pen, plot, viewport) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const [first, last] = viewport.bounds(axis);
    return [Math.round(first - plot.inset), Math.round(last + plot.inset)];
  });
  Object.assign(pen, { fillStyle: AXIS_INK, strokeStyle: AXIS_INK, lineWidth: 1, font: AXIS_FONT, textBaseline: "middle" });
  pen.strokeRect(left - 0.5, top - 0.5, right - left + 1, bottom - top + 1);
  /** @param {number} axis @param {(label: string) => number} room @returns {[number, string][]} */
  const ticks = (axis, room) => {
    const scale = plot.scales[axis];
    const chosen = scale.ticks(viewport.shares(axis), viewport.extent(axis), room);
    return chosen.map(({ place, label }) => [viewport.pixel(axis, scale.share(place)), label]);
  };

  pen.textAlign = "right";
  for (const [y, label] of ticks(1, () => 1.5 * LINE)) {
    pen.fillRect(left - TICK, Math.floor(y), TICK, 1);
    pen.fillText(label, left - 2 * TICK, y);
  }
  pen.textAlign = "center";
  for (const [x, label] of ticks(0, (label) => pen.measureText(label).width + LINE)) {
    pen.fillRect(Math.floor(x), bottom, 1, TICK);
    pen.fillText(label, x, bottom + TICK + LINE / 2);
  }
  /** @param {number} axis @param {number} middle @param {number} side @returns {number} */
  const withinCanvas = (axis, middle, side) => {
    const half = Math.min(pen.measureText(plot.scales[axis].caption).width, side) / 2;
    return clamp(middle, half, side - half);
  };
  const { clientWidth, clientHeight } = pen.canvas;
  pen.fillText(plot.scales[0].caption, withinCanvas(0, (left + right) / 2, clientWidth), bottom + TICK + 1.5 * LINE, clientWidth);
  pen.rotate(-Math.PI / 2);
  const beside = left - 3 * TICK - widestLabel(pen, plot.scales[1]) - LINE / 2;
  pen.fillText(plot.scales[1].caption, -withinCanvas(1, (top + bottom) / 2, clientHeight), beside, clientHeight);
}
