// The view in the page's address, so that a reload or a link shows the same.
/* exported followAddress, keepInAddress */
/* global Table, clamp */
"use strict";

/** A browser allows only a few changes of the address in a second. */
const MILLISECONDS_BETWEEN_CHANGES = 350;

let changeOfAddress = 0;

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
  /** A little of the plot stays in view. @param {number} axis @returns {number} */
  const reach = (axis) => 0.5 + (viewport.room[axis] / 2 - 1) / viewport.extent(axis);
  viewport.centre = ["x", "y"].map((name, axis) => clamp(number(name, 0.5), 0.5 - reach(axis), 0.5 + reach(axis)));
  explorer.redraw();
}

/** @param {Explorer} explorer */
function keepInAddress(explorer) {
  // A page within a notebook has no address of its own.
  if (changeOfAddress || location.protocol === "about:") return;
  const change = () => {
    const { source, choices, viewport } = explorer;
    const ofTable = source instanceof Table && {
      of: source.layers[choices.layer].packed.name,
      slice: choices.slice,
      log: Number(choices.isLogarithmic),
      fit: Number(choices.isFitted),
    };
    const view = Object.entries({ ...ofTable, zoom: viewport.zoom, x: viewport.centre[0], y: viewport.centre[1] });
    history.replaceState(null, "", `#${new URLSearchParams(view.map(([name, entry]) => [name, String(entry)]))}`);
    changeOfAddress = 0;
  };
  changeOfAddress = setTimeout(change, MILLISECONDS_BETWEEN_CHANGES);
}
