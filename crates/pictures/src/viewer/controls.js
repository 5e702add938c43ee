// The words and the controls around the plot.
/* exported listenToControls, showChoices, showView */
/* global HeatMap, Table, element, labelAt */
"use strict";

/** In characters: the most that an end of the colour bar gets. */
const LONGEST_END = 24;

/** @param {string} id @param {string} text */
function write(id, text) {
  element(id, HTMLElement).textContent = text;
}

/** @param {string} id @param {boolean} isShown */
function show(id, isShown) {
  element(id, HTMLElement).hidden = !isShown;
}

/** @param {Explorer} explorer */
function listenToControls(explorer) {
  const { source } = explorer;
  (source instanceof Table ? source.layers : []).forEach(({ packed }, layer) => {
    const button = Object.assign(document.createElement("input"), { type: "radio", name: "layer" });
    button.addEventListener("change", () => explorer.choose({ layer }));
    element("layers", HTMLElement).appendChild(document.createElement("label")).append(button, ` ${packed.label || packed.name}`);
  });
  const [slider, log, fit] = ["slice", "log", "fit"].map((id) => element(id, HTMLInputElement));
  slider.max = String(explorer.lastSlice());
  slider.addEventListener("input", () => explorer.choose({ slice: slider.valueAsNumber }));
  log.addEventListener("change", () => explorer.choose({ isLogarithmic: log.checked }));
  fit.addEventListener("change", () => explorer.choose({ isFitted: fit.checked }));
  for (const [id, factor] of Object.entries({ "zoom-in": 2, "zoom-out": 0.5, reset: 0 })) {
    element(id, HTMLElement).addEventListener("click", () => explorer.magnify(factor));
  }
}

/** After a choice. @param {Explorer} explorer */
function showChoices({ source, choices, plot }) {
  const table = source instanceof Table ? source : null;
  const title = element("title", HTMLElement);
  title.textContent = table ? table.layers[choices.layer].packed.title : document.title;
  title.title = source.data.description;
  show("colours", plot instanceof HeatMap);
  show("layers", table !== null);
  show("scaling", table !== null);
  if (!table) return;

  const layer = table.layers[choices.layer];
  element("layers", HTMLElement).getElementsByTagName("input")[choices.layer].checked = true;
  Object.assign(element("log", HTMLInputElement), { checked: choices.isLogarithmic, disabled: !layer.hasLogarithm() });
  Object.assign(element("fit", HTMLInputElement), { checked: choices.isFitted, disabled: layer.packed.isOutcome });
  show("key", plot instanceof HeatMap);
  for (const id of ["swatch", "key-text"]) show(id, layer.packed.key !== null);
  write("key-pixels", layer.packed.isOutcome ? "a pixel shows shares" : "a pixel is a mean");
  write("key-text", layer.packed.key ?? "");
  const longest = Math.max(...[0n, BigInt(layer.packed.spread)].map((above) => String(layer.named(above)).length));
  for (const id of ["least", "greatest"]) element(id, HTMLElement).style.width = `${Math.min(longest + 0.5, LONGEST_END)}ch`;
  const sliced = table.heapAlong(2);
  for (const id of ["slices", "slice-keys"]) show(id, sliced !== undefined);
  element("slice", HTMLInputElement).valueAsNumber = choices.slice;
  write("slice-label", sliced ? `${sliced.caption} = ${labelAt(sliced, choices.slice)}` : "");
}

/** After a drawing. @param {Explorer} explorer */
function showView({ source, plot }) {
  write("note", `${plot.note} ${source.data.note}`);
  if (!(plot instanceof HeatMap)) return;
  const { layer, shading } = plot;
  // The float of a great spread is rounded.
  const exactly = (/** @type {number} */ above) => (above === layer.spread ? BigInt(layer.packed.spread) : BigInt(above));
  ["least", "greatest"].forEach((id, end) => write(id, String(layer.named(exactly(shading.range[end])))));
  // It keeps its room while it is out of sight, so that a zoom moves nothing.
  element("key-pixels", HTMLElement).style.visibility = plot.isReduced ? "visible" : "hidden";
  const bar = element("bar", HTMLCanvasElement);
  if (plot.isReduced && layer.packed.isOutcome && layer.spread === 1) shading.drawShares(bar);
  else shading.drawBar(bar);
}
