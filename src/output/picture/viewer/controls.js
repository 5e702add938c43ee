// The page's controls, and what the pointer and the keys do.
/* global Layer, View, describe, labelAt */
"use strict";

/**
 * @template {HTMLElement} T
 * @param {string} id @param {new () => T} kind @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id @param {string} text */
function write(id, text) {
  element(id, HTMLElement).textContent = text;
}

/** @param {Layer} layer */
function showScale(layer) {
  const bar = element("bar", HTMLCanvasElement);
  const pen = bar.getContext("2d");
  for (let x = 0; pen && x < bar.width; x++) {
    const shade = layer.shade(1 + Math.floor(((x + 0.5) / bar.width) * (layer.spread + 1)));
    pen.fillStyle = `rgb(${layer.packed.palette.slice(3 * shade, 3 * shade + 3).join()})`;
    pen.fillRect(x, 0, 1, 1);
  }
  write("least", layer.spell(layer.least));
  write("greatest", layer.spell(layer.least + BigInt(layer.packed.spread)));
}

/** @param {View} view @param {(event: PointerEvent | null) => void} update */
function listen(view, update) {
  const canvas = view.canvas;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    update(event);
  });
  let last = [0, 0];
  canvas.addEventListener("pointermove", (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) view.pan([event.clientX - last[0], event.clientY - last[1]]);
    last = [event.clientX, event.clientY];
    update(event);
  });
  canvas.addEventListener("pointerenter", (event) => (last = [event.clientX, event.clientY]));
  canvas.addEventListener("pointerleave", () => update(null));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    view.magnify(2 ** (-event.deltaY / (event.deltaMode === 0 ? 240 : 6)), [event.offsetX, event.offsetY]);
    update(new PointerEvent("pointermove", event));
  });
  canvas.addEventListener("keydown", (event) => {
    /** @type {Record<string, number[] | undefined>} */
    const keys = { ArrowLeft: [60, 0, 1], ArrowRight: [-60, 0, 1], ArrowUp: [0, 60, 1], ArrowDown: [0, -60, 1], "+": [0, 0, 2], "=": [0, 0, 2], "-": [0, 0, 0.5] };
    const move = keys[event.key];
    if (!move) return;
    event.preventDefault();
    view.pan(move);
    view.magnify(move[2], [canvas.clientWidth / 2, canvas.clientHeight / 2]);
    update(null);
  });
  element("reset", HTMLButtonElement).addEventListener("click", () => {
    view.showAll();
    update(null);
  });
  new ResizeObserver(() => {
    view.magnify(1, [0, 0]);
    update(null);
  }).observe(canvas);
}

async function start() {
  /** @type {Data} */
  const data = JSON.parse(element("data", HTMLScriptElement).text);
  const layers = await Promise.all(data.layers.map(Layer.unpack));
  const followers = await Promise.all(data.heaps.map((heap) => (heap.sizes ? Layer.unpack(heap.sizes) : null)));
  const view = new View(element("view", HTMLCanvasElement), data, layers[0]);
  const readout = element("readout", HTMLElement);
  const slider = element("slice", HTMLInputElement);
  const sliced = data.shape.length === 3 ? data.heaps.find((heap) => heap.dimension === 0) : undefined;
  let isStale = true;
  let isWaiting = false;
  let drawn = "";

  const redraw = () => {
    const state = JSON.stringify([view.zoom, view.origin, view.room()]);
    if (isStale) view.recolour();
    if (isStale || state !== drawn) view.draw();
    isStale = false;
    isWaiting = false;
    drawn = state;
    const shared = view.isMap ? "Cells that share a pixel are blended; zoom in to see each." : "Positions that fall on one pixel share a dot.";
    write("note", `${view.isReduced() ? shared : ""} ${data.note}`);
    document.body.dataset.ready = "true";
  };
  /** @param {PointerEvent | null} pointer */
  const update = (pointer) => {
    const corner = view.canvas.getBoundingClientRect();
    const index = pointer && view.indexAt([pointer.clientX - corner.left, pointer.clientY - corner.top]);
    readout.textContent = index ? describe(data, layers, followers, index).join("\n") : "";
    readout.hidden = readout.textContent === "";
    if (pointer) {
      const x = pointer.clientX + 16;
      const y = pointer.clientY + 16;
      readout.style.left = `${x + readout.offsetWidth < innerWidth ? x : Math.max(0, x - 32 - readout.offsetWidth)}px`;
      readout.style.top = `${y + readout.offsetHeight < innerHeight ? y : Math.max(0, y - 32 - readout.offsetHeight)}px`;
    }
    if (!isWaiting) requestAnimationFrame(redraw);
    isWaiting = true;
  };
  /** @param {Layer} layer */
  const choose = (layer) => {
    view.layer = layer;
    view.slice = Number(slider.value);
    isStale = true;
    write("title", layer.packed.name + document.title.slice(layers[0].packed.name.length));
    write("slice-label", sliced ? `${sliced.caption} = ${labelAt(sliced, view.slice)}` : "");
    showScale(layer);
    update(null);
  };

  for (const layer of layers) {
    const button = Object.assign(document.createElement("input"), { type: "radio", name: "layer", checked: layer === layers[0] });
    button.addEventListener("change", () => choose(layer));
    element("layers", HTMLElement).appendChild(document.createElement("label")).append(button, layer.packed.name);
  }
  element("slices", HTMLElement).hidden = !sliced;
  slider.max = String(sliced ? data.shape[0] - 1 : 0);
  slider.addEventListener("input", () => choose(view.layer));
  choose(layers[0]);
  view.showAll();
  listen(view, update);
}

start().catch((error) => write("note", `This browser cannot show the plot: ${error}`));
