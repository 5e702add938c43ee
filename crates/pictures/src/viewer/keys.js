// What the keys do, wherever the focus is.
/* exported listenToKeys */
"use strict";

/** The mark moves this many times as far with Shift. */
const STRIDE = 10;

/** @param {Explorer} explorer */
function listenToKeys(explorer) {
  document.addEventListener("keydown", (event) => {
    const stride = event.shiftKey ? STRIDE : 1;
    /** A slider and a radio button have their own use for these. @type {Record<string, (() => void) | undefined>} */
    const moves = {
      ArrowLeft: () => explorer.moveMark([-stride, 0]),
      ArrowRight: () => explorer.moveMark([stride, 0]),
      ArrowUp: () => explorer.moveMark([0, -stride]),
      ArrowDown: () => explorer.moveMark([0, stride]),
    };
    /** @type {typeof moves} */
    const others = {
      PageUp: () => explorer.choose({ slice: explorer.choices.slice + stride }),
      PageDown: () => explorer.choose({ slice: explorer.choices.slice - stride }),
      "+": () => explorer.magnify(2),
      "=": () => explorer.magnify(2),
      "-": () => explorer.magnify(0.5),
      0: () => explorer.magnify(0),
      Escape: () => explorer.pin(null),
    };
    const isForControl = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
    const action = others[event.key] ?? (isForControl ? undefined : moves[event.key]);
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
}
