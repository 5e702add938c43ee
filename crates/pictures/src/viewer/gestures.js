// What a mouse, a pen and fingers do on the plot.
/* exported listenToGestures */
"use strict";

/** The scrolling that doubles the zoom: in pixels, in lines and in pages. A pinch on a touchpad comes as far fewer pixels. */
const SCROLL_TO_DOUBLE = [240, 6, 1];
const PINCH_TO_DOUBLE = 70;
/** A press that moves no more pixels than this is a click. */
const STILL = 4;

/** @param {number[][]} points @returns {{centre: number[], spread: number}} */
function grip(points) {
  const centre = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  return { centre, spread: points.reduce((sum, [x, y]) => sum + Math.hypot(x - centre[0], y - centre[1]), 0) };
}

/** @param {Explorer} explorer */
function listenToGestures(explorer) {
  const { canvas } = explorer.pen;
  /** In whole pixels, since a wheel's event has no finer place. @param {MouseEvent} event @returns {number[]} */
  const pointOf = (event) => {
    const corner = canvas.getBoundingClientRect();
    return [Math.floor(event.clientX) + 0.5 - corner.left, Math.floor(event.clientY) + 0.5 - corner.top];
  };
  /** The pointers that are down. @type {Map<number, number[]>} */
  const pressed = new Map();
  let travelled = 0;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    travelled = pressed.size === 0 ? 0 : Infinity;
    pressed.set(event.pointerId, pointOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (pressed.has(event.pointerId)) {
      const before = grip([...pressed.values()]);
      const after = grip([...pressed.set(event.pointerId, pointOf(event)).values()]);
      const shift = after.centre.map((pixel, axis) => pixel - before.centre[axis]);
      travelled += Math.hypot(...shift);
      if (before.spread > 0 && after.spread > 0) explorer.viewport.magnify(after.spread / before.spread, before.centre, shift);
      else explorer.viewport.pan(shift);
      explorer.redraw();
    }
    if (event.pointerType !== "touch") explorer.hover(pointOf(event));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travelled <= STILL) explorer.pin(explorer.plot.at(explorer.viewport, pointOf(event)));
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => explorer.hover(null));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const isPinch = event.ctrlKey && event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
      explorer.viewport.magnify(2 ** (-event.deltaY / (isPinch ? PINCH_TO_DOUBLE : SCROLL_TO_DOUBLE[event.deltaMode])), pointOf(event));
      explorer.redraw();
      explorer.hover(pointOf(event));
    },
    { passive: false },
  );
}
