// The view in the page's address, so that a reload or a link shows the same.
/* exported followAddress, keepInAddress */
/* global Table */
"use strict";

/** A browser allows only a few changes of the address in a second. */
const MILLISECONDS_BETWEEN_CHANGES = 350;

let isResting = false;
let isChangeDue = false;

/** Shows the view that the address names. Whatever makes no sense in it is left at its default. @param {Explorer} explorer */
function followAddress(explorer) {
  const given = new URLSearchParams(location.hash.slice(1));
  /** @param {string} name @param {number} otherwise @returns {number} */
  const number = (name, otherwise) => {
    const read = Number.parseFloat(given.get(name) ?? "");
    return Number.isFinite(read) ? read : otherwise;
  };
  const { source, viewport } = explorer;
  if (source instanceof Table) {
    explorer.choose({
      layer: Math.max(0, source.layers.findIndex((layer) => layer.packed.name === given.get("of"))),
      slice: Math.floor(number("slice", 0)),
      isLogarithmic: number("log", Number(source.data.isLogarithmic)) === 1,
      isFitted: number("fit", 0) === 1,
    });
  }
  explorer.layOut();
  viewport.showAll();
  viewport.magnify(number("zoom", 1));
  viewport.centreOn(["x", "y"].map((name) => number(name, 0.5)));
  const mark = number("mark", -1);
  explorer.pinned = explorer.plot.has(mark) ? mark : null;
  if (explorer.pinned !== null && !explorer.boxInView(mark)) viewport.reveal(explorer.plot.box(viewport, mark));
  explorer.redraw();
}

/** @param {Explorer} explorer */
function keepInAddress(explorer) {
  // A page within a notebook has no address of its own.
  if (location.protocol === "about:") return;
  isChangeDue = isResting;
  if (isResting) return;
  const { source, choices, viewport, pinned } = explorer;
  const ofTable = source instanceof Table && {
    of: source.layers[choices.layer].packed.name,
    slice: choices.slice,
    log: Number(choices.isLogarithmic),
    fit: Number(choices.isFitted),
  };
  // A link brings its mark into view, which must not undo a move away from it.
  const mark = explorer.boxInView(pinned) && { mark: pinned };
  const view = Object.entries({ ...ofTable, zoom: viewport.zoom, x: viewport.centre[0], y: viewport.centre[1], ...mark });
  history.replaceState(null, "", `#${new URLSearchParams(view.map(([name, entry]) => [name, String(entry)]))}`);
  isResting = true;
  setTimeout(() => {
    isResting = false;
    if (isChangeDue) keepInAddress(explorer);
  }, MILLISECONDS_BETWEEN_CHANGES);
}
