// The mark on one cell or dot, and its numbers beside it.
/* exported element, hideReadout, showOutline, showReadout */
/* global clamp */
"use strict";

/** In pixels: the least size of the mark, and its distance from the numbers. */
const SMALLEST_MARK = 5;
const MARK_GAP = 14;

/**
 * @template {HTMLElement} T
 * @param {string} id @param {new () => T} kind @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/** In columns, with each integer in binary too. @param {Reading} reading @returns {string} */
function tabulated(reading) {
  const numbers = reading.map(([, entry]) => entry).filter((entry) => typeof entry === "bigint");
  const names = Math.max(...reading.map(([name]) => name.length));
  const [digits, bits] = [10, 2].map((base) => Math.max(0, ...numbers.map((entry) => entry.toString(base).length)));
  const lines = reading.map(([name, entry]) => {
    const binary = typeof entry === "bigint" ? `  ${entry.toString(2).padStart(bits)}₂` : "";
    return `${name.padStart(names)} = ${String(entry).padStart(digits)}${binary}`;
  });
  return lines.join("\n");
}

/** A box of no less than the smallest size. @param {number[][]} box For each axis, its first and last pixel. @returns {number[][]} */
function widened(box) {
  return box.map(([first, last]) => {
    const more = Math.max(0, SMALLEST_MARK - (last - first)) / 2;
    return [first - more, last + more];
  });
}

/** With no box, it is hidden. @param {string} id @param {number[][] | undefined} box @param {boolean} isRound */
function showOutline(id, box, isRound) {
  const outline = Object.assign(element(id, HTMLElement), { hidden: !box, className: isRound ? "round" : "" });
  if (!box) return;
  const [[left, right], [top, bottom]] = widened(box);
  Object.assign(outline.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` });
}

/** Beside a box. @param {number[][]} box @param {Reading} reading */
function showReadout(box, reading) {
  const readout = element("readout", HTMLElement);
  const { clientWidth, clientHeight } = element("view", HTMLElement);
  const [[left, right], [top, bottom]] = widened(box);
  const text = tabulated(reading);
  // A screen reader would say it again.
  if (readout.textContent !== text) readout.textContent = text;
  readout.hidden = false;
  /** After the mark if it fits there, and else before it. @type {(first: number, last: number, size: number, side: number) => string} */
  const beside = (first, last, size, side) => {
    const start = last + MARK_GAP + size <= side ? last + MARK_GAP : first - MARK_GAP - size;
    return `${clamp(start, 0, Math.max(side - size, 0))}px`;
  };
  readout.style.left = beside(left, right, readout.offsetWidth, clientWidth);
  readout.style.top = beside(top, bottom, readout.offsetHeight, clientHeight);
}

function hideReadout() {
  Object.assign(element("readout", HTMLElement), { hidden: true, textContent: "" });
}
