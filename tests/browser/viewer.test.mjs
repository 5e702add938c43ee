// What the page of `grundy plot` shows, and how it is steered.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, grundy, inBoth, inChromium } from "./explorer.mjs";

const DARKEST = "68,1,84";
const LIGHTEST = "253,231,37";
const LOST = "27,42,107";
const WON = "243,230,196";
const DOT = "49,104,142";
const middleOf = ({ left, right, top, bottom }) => [Math.round((left + right) / 2), Math.round((top + bottom) / 2)];

inBoth("the pointer reads exact values after any zoom, pan or change of slice", async (open) => {
  const view = await open("aux 0..2 0..2047 0..2047");
  const { page } = view;
  const checked = async () => {
    const { a, b, c, ...quantities } = await view.read(400, 300);
    assert.deepEqual(Object.keys(quantities), ["value", "deficit", "outcome"]);
    for (const [name, value] of Object.entries(quantities)) assert.equal(value, grundy("value", "aux", a, b, c, "--of", name));
    return [a, b, c].map(Number);
  };
  const first = await checked();
  assert.match(await page.textContent("#note"), /share a pixel/);
  await view.press("+", "+", "+", "+", "+");
  assert.doesNotMatch(await page.textContent("#note"), /share/);
  const zoomed = await checked();
  await page.mouse.down();
  await page.mouse.move(200, 300);
  await page.mouse.up();
  const panned = await checked();
  assert.ok(panned[1] === zoomed[1] && panned[2] > zoomed[2] + 10 && panned[2] < zoomed[2] + 40, `${zoomed} ${panned}`);
  await page.locator("#slice").fill("2");
  assert.deepEqual(await checked(), [2, panned[1], panned[2]]);
  await page.click("#reset");
  assert.deepEqual(await checked(), [2, first[1], first[2]]);
});

inBoth("a row of period 8 is an even band in any window", async (open) => {
  assert.match(grundy("period", "aux", "1", "4", "0..", "--of", "deficit"), /^period 8,/);
  const view = await open("aux 1 0..31 0..9999 --of deficit");
  for (const width of [1000, 1290, 1390, 730]) {
    await view.page.setViewportSize({ width, height: 800 });
    const { left, right, top, bottom } = await view.frame();
    const y = Math.floor(top + (4.5 / 32) * (bottom + 1 - top));
    assert.equal((await view.read(left + 50, y)).b, "4");
    const [band] = await view.colours({ left: left + 20, right, top: y, bottom: y });
    assert.equal(new Set(band).size, 1, `${width}`);
    assert.notEqual(band[0], DARKEST);
  }
});

inBoth("the P-positions of Wythoff's game stay two lines", async (open) => {
  const view = await open("wythoff 0..3999 0..3999 --of outcome");
  const rows = await view.colours(await view.frame());
  const ratio = (1 + Math.sqrt(5)) / 2;
  rows.slice(20, 0.6 * rows.length).forEach((row, number) => {
    const dark = row.flatMap((colour, x) => (colour !== "" && colour.split(",")[0] < 190 ? [x] : []));
    const lines = [ratio, 1 / ratio].map((slope) => dark.filter((x) => Math.abs(x - slope * (number + 20)) < 6));
    assert.ok(lines.every((line) => line.length > 0) && lines.flat().length === dark.length, `${number}: ${dark}`);
  });
});

inBoth("a cell stays under the pointer through many small notches, in and out", async (open) => {
  const view = await open("nim 0..2047 0..2047 --of threshold");
  const { left, right, top, bottom } = await view.frame();
  for (const point of [middleOf({ left, right, top, bottom }), [right - 9, top + 7]]) {
    await view.press("0");
    const cell = await view.read(...point);
    for (const notch of [...Array(16).fill(-20), ...Array(12).fill(-100), ...Array(9).fill(120)]) {
      await view.page.mouse.wheel(0, notch);
      assert.deepEqual(await view.reading(), cell);
    }
    assert.notDeepEqual(await view.frame(), { left, right, top, bottom });
  }
});

inBoth("the whole map fits any window, and is fitted again when that changes", async (open) => {
  const view = await open("nim 0..2047 0..2047 --of threshold", { viewport: { width: 800, height: 600 } });
  for (const size of [{ width: 800, height: 600 }, { width: 1300, height: 1000 }, { width: 520, height: 700 }]) {
    await view.page.setViewportSize(size);
    const { left, right, top, bottom } = await view.frame();
    const corners = [await view.read(left, top + 1), await view.read(right - 1, bottom - 1)];
    assert.ok([corners[0].a, corners[0].b, 2047 - corners[1].a, 2047 - corners[1].b].every((gap) => gap < 14), JSON.stringify(corners));
    assert.ok(bottom < size.height && (bottom - top > size.height - 250 || right - left > size.width - 120));
  }
});

inBoth("the dot that is pointed at is read and marked", async (open) => {
  const view = await open("grundy 0..9999");
  const frame = await view.frame();
  const rows = await view.colours(frame);
  const highest = rows.findIndex((row) => row.includes(DOT));
  const point = [frame.left + rows[highest].indexOf(DOT), frame.top + highest];
  const { a, value } = await view.read(...point);
  assert.deepEqual([a, value], ["8337", "101"]);
  assert.ok(middleOf(await view.mark()).every((pixel, axis) => Math.abs(pixel - point[axis]) <= 2));
  assert.equal(await view.page.isVisible("#bar"), false);
});

inBoth("the keyboard alone moves a mark and changes the slice", async (open) => {
  const view = await open("aux 0..9 0..999 0..999");
  const at = (...heaps) => {
    const [a, b, c] = heaps.map(String);
    const [value, deficit, outcome] = grundy("value", "aux", a, b, c, "--of", "value, deficit, outcome").split(" ");
    return { a, b, c, value, deficit, outcome };
  };
  assert.deepEqual(await view.press("ArrowRight"), at(0, 0, 0));
  assert.deepEqual(await view.press("ArrowRight", "Shift+ArrowDown", "ArrowUp"), at(0, 9, 1));
  assert.deepEqual(await view.press("PageUp", "PageUp", "PageUp", "PageDown"), at(2, 9, 1));
  // The view follows the mark.
  assert.deepEqual(await view.press(..."+++++++", ...Array(5).fill("Shift+ArrowRight")), at(2, 9, 51));
  const [mark, frame] = [await view.mark(), await view.frame()];
  assert.ok(mark.width > 50 && mark.left > frame.left && mark.right < frame.right + 5);
  await view.page.focus("#slice");
  assert.deepEqual(await view.press("ArrowRight"), at(3, 9, 51));
  const isTaken = (init) => !document.body.dispatchEvent(new KeyboardEvent("keydown", { ...init, bubbles: true, cancelable: true }));
  const keys = [{ key: "+" }, { key: "+", ctrlKey: true }, { key: "ArrowLeft", altKey: true }, { key: "0", metaKey: true }];
  assert.deepEqual(await Promise.all(keys.map((key) => view.page.evaluate(isTaken, key))), [true, false, false, false]);
});

inBoth("large cells are square, with borders and numbers, and the colours can be fitted to them", async (open) => {
  const view = await open("nim 0..31 0..9999");
  await view.read(...middleOf(await view.frame()));
  const { a, b, value } = await view.press(..."++++++++++");
  const mark = await view.mark();
  assert.ok(mark.width > 60 && Math.abs(mark.width - mark.height) < 1, JSON.stringify(mark));
  assert.equal(Number(value), a ^ b);
  const within = (await view.texts()).filter(({ left, right, y }) => left > mark.left && right < mark.right && y > mark.top && y < mark.bottom);
  assert.deepEqual(within.map(({ text }) => text), [value]);
  const y = Math.round(mark.top + 8);
  const [edge] = await view.colours({ left: Math.round(mark.left) - 3, right: Math.round(mark.left) + 7, top: y, bottom: y });
  assert.ok(edge.some((colour) => colour !== edge[0] && colour !== edge.at(-1)));

  const hasBothEnds = async () => [DARKEST, LIGHTEST].every(Set.prototype.has, new Set((await view.colours(await view.frame())).flat()));
  assert.equal(await hasBothEnds(), false);
  await view.page.check("#fit");
  assert.equal(await hasBothEnds(), true);
  const ends = [await view.page.textContent("#least"), await view.page.textContent("#greatest")].map(Number);
  assert.ok(ends[0] <= value && value <= ends[1] && ends[1] - ends[0] < 64, `${ends}`);
});

inBoth("the slider follows the pointer", async (open) => {
  const { page } = await open("aux 0..999 0..15 0..15");
  const box = await page.locator("#slice").boundingBox();
  const y = box.y + box.height / 2;
  await page.mouse.move(box.x + 8, y);
  await page.mouse.down();
  for (let share = 0.05; share < 1; share += 0.05) {
    await page.mouse.move(Math.round(box.x + share * box.width), y);
    assert.ok(Math.abs((await page.inputValue("#slice")) - 999 * share) < 20);
    assert.deepEqual(await page.locator("#slice").boundingBox(), box);
  }
  assert.equal(await page.textContent("#slice-label"), `a = ${await page.inputValue("#slice")}`);
});

inBoth("ticks are whole, and neither overlap nor leave the canvas", async (open) => {
  const cases = [
    ["nim 0..999 --of a*a*a*a", "800000000000"],
    ["nim 10^12..10^12+999 10^12..10^12+999", "1000000000512"],
    ["wythoff 0..999 0..999", "500"],
    ["nim 2^80..2^80+99", "a − 1208925819614629174706176"],
    ["grundy 0..9999 --log-x --log", "1000"],
  ];
  for (const [words, expected] of cases) {
    const view = await open(words);
    assert.ok((await view.texts()).some(({ text }) => text === expected), words);
    for (const key of "0+++") {
      await view.press(key);
      const texts = (await view.texts()).filter(({ isTurned }) => !isTurned);
      assert.ok(texts.length > 4 && texts.every(({ text, left, right }) => left >= 0 && right <= 1000 && !text.includes("…0")), words);
      const overlap = (x, y) => x !== y && Math.abs(x.y - y.y) < 12 && x.left < y.right + 4 && y.left < x.right + 4;
      assert.deepEqual(texts.filter((x) => texts.some((y) => overlap(x, y))), []);
    }
  }
});

inChromium("fingers pinch and tap, and buttons zoom", async (open) => {
  const view = await open("nim 0..255 0..255", { hasTouch: true });
  const { page } = view;
  const [x, y] = middleOf(await view.frame());
  await page.touchscreen.tap(x + 30, y);
  const cell = await view.reading();
  assert.equal(Number(cell.value), cell.a ^ cell.b);
  const session = await page.context().newCDPSession(page);
  const touch = (type, apart) => session.send("Input.dispatchTouchEvent", { type, touchPoints: apart ? [-1, 1].map((side) => ({ x: x + 30 + side * apart, y, id: side + 1 })) : [] });
  await touch("touchStart", 20);
  for (let apart = 30; apart <= 160; apart += 10) await touch("touchMove", apart);
  await touch("touchEnd");
  const pinched = await view.mark();
  assert.deepEqual(await view.reading(), cell);
  assert.ok(pinched.width > 18 && pinched.width < 28 && pinched.left <= x + 32 && x + 28 <= pinched.right, JSON.stringify(pinched));
  await page.tap("#zoom-in");
  assert.ok((await view.mark()).width > 1.7 * pinched.width);
  await page.tap("#zoom-out");
  assert.ok(Math.abs((await view.mark()).width - pinched.width) < 0.1);
});

inChromium("a page of 2^26 cells says that it is loading", async (open) => {
  const watchFrames = () => {
    const look = () => {
      const status = document.getElementById("status");
      if (status?.checkVisibility()) window.seen = status.textContent;
      if (!status?.hidden) requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  };
  const view = await open("nim 0..8191 0..8191 --of outcome", { before: (page) => page.addInitScript(watchFrames) });
  assert.match(await view.page.evaluate(() => window.seen), /Loading/);
  assert.equal(await view.page.isVisible("#status"), false);
  const { a, b, value } = await view.read(...middleOf(await view.frame()));
  assert.equal(Number(value), a ^ b);
});

inBoth("a reload shows the same view, and nonsense in the address does no harm", async (open) => {
  const view = await open("aux 0..9 0..999 0..999");
  const { page } = view;
  await page.getByLabel("deficit").check();
  await page.check("#log");
  await page.locator("#slice").fill("3");
  await view.read(300, 300);
  await view.press("+", "+", "+");
  const seen = async () => [await view.read(600, 500), await view.colours({ left: 200, right: 700, top: 400, bottom: 400 }), await page.textContent("#title")];
  const before = await seen();
  await page.waitForFunction(() => location.hash.includes("zoom=8"));
  await page.reload();
  await page.waitForSelector("body[data-ready]");
  await page.mouse.move(0, 0);
  assert.deepEqual(await seen(), before);
  await page.evaluate(() => (location.hash = "of=what&slice=1e9&zoom=-3&x=NaN&log=x"));
  await page.waitForFunction(() => document.getElementById("title").textContent.startsWith("value"));
  assert.equal((await view.read(500, 400)).a, "9");
});

inChromium("the switches recolour the map, and the look is that which was asked for", async (open) => {
  const quarters = async (view) => {
    const { left, right, top, bottom } = await view.frame();
    return Promise.all([[left + 9, top + 9], [right - 9, top + 9], [left + 9, bottom - 9]].map((point) => view.colourAt(...point)));
  };
  const view = await open("nim 0..1 0..1");
  assert.deepEqual(await quarters(view), [DARKEST, LIGHTEST, LIGHTEST]);
  await view.page.getByLabel("outcome").check();
  assert.deepEqual(await quarters(view), [LOST, WON, WON]);
  assert.equal(await view.page.textContent("#title"), "outcome of nim");

  const asked = await open("nim 0..1 0..1 --of (a*15)+(b*3)*(1-a) --origin lower --palette grey --log --title <T> --x-label X --y-label Y");
  assert.deepEqual(await quarters(asked), ["221,221,221", "221,221,221", "0,0,0"]);
  const { right, bottom } = await asked.frame();
  assert.equal(await asked.colourAt(right - 9, bottom - 9), "110,110,110");
  assert.equal(await asked.page.textContent("#title"), "<T>");
  assert.deepEqual((await asked.texts()).slice(-2).map(({ text }) => text), ["X", "Y"]);
});

inChromium("vast and negative numbers, following axes, and blanks with their key", async (open) => {
  const view = await open(["nim", "n=2^80..2^80+3", "n..n+3", "--of", "-b * 2^55 - 1", "--where", "value != 0"]);
  const frame = await view.frame();
  const { n, b, value, ...rest } = await view.read(...middleOf(frame));
  assert.equal(BigInt(value), BigInt(n) ^ BigInt(b));
  assert.equal(BigInt(rest["-b * 2^55 - 1"]), -BigInt(b) * 2n ** 55n - 1n);
  assert.equal((await view.read(frame.left + 9, frame.top + 9))["-b * 2^55 - 1"], "blank");
  assert.match(await view.page.innerText("#key"), /^blank where .*value != 0 is false$/);
});

inChromium("a draw is no win", async (open) => {
  writeFileSync(join(folder, "loop.txt"), "a b\nb a\nc d\n");
  const view = await open(["graph(loop.txt) + nim", "..", "0..1", "--of", "outcome", "--draws"]);
  assert.equal((await view.press("ArrowDown")).outcome, "D");
  const { left, top, bottom } = await view.frame();
  assert.deepEqual([await view.colourAt(left + 9, top + 9), await view.colourAt(left + 9, bottom - 9)], ["217,108,44", LOST]);
});

inBoth("a list has exact fractions", async (open) => {
  const view = await open("wythoff 0..99 a..199 --where value==0 --x a --y b/a");
  assert.deepEqual(await view.press("ArrowRight", "ArrowRight", "ArrowRight"), { a: "4", b: "7", "b/a": "7/4 ≈ 1.75" });
  assert.match(await view.page.textContent("#note"), /Left out: 1 position, where a formula divides by 0/);
  const { left, top } = await view.frame();
  assert.deepEqual(await view.read(left + 30, top + 30), { a: "1", b: "2", "b/a": "2" });
});

inChromium("names stay text", async (open) => {
  const name = "</script><img src=x onerror=alert(1)>@@";
  writeFileSync(join(folder, "names.csv"), `from,to\n${name},end\n`);
  const view = await open("graph(names.csv) ..");
  assert.deepEqual(await view.press("ArrowRight"), { a: name, value: "1", deficit: "0", outcome: "N" });
  assert.equal(await view.page.locator("img").count(), 0);
});

inBoth("a pixel of many outcomes shows their share", async (open) => {
  const view = await open(["vectors((2,6),(3,3),(6,1),(19,6))", "0..2047", "0..2047", "--of", "outcome"]);
  const colours = (await view.colours(await view.frame())).flat();
  assert.ok(new Set(colours).size > 6 && colours.filter((colour) => colour === LOST).length < colours.length / 4);
  assert.match(await view.page.innerText("#key"), /shares/);
});

inBoth("fitted colours reach the greatest cell in view, and not the greatest mean", async (open) => {
  const view = await open("nim 0..2047 0..2047 --of threshold");
  await view.page.check("#fit");
  await view.drawn();
  assert.deepEqual([await view.page.textContent("#least"), await view.page.textContent("#greatest")], ["0", "1024"]);
});

inBoth("the key says when a pixel is a mean, and blanks have their share", async (open) => {
  const view = await open("nim 0..2047 0..2047 --of 0 --where (a+b)%2==0 --palette grey");
  assert.match(await view.page.innerText("#key"), /a pixel is a mean/);
  const middle = middleOf(await view.frame());
  assert.ok(Math.abs((await view.colourAt(...middle)).split(",")[0] - 95) < 3);
  await view.press(..."+++++");
  assert.doesNotMatch(await view.page.innerText("#key"), /mean/);
});

inBoth("the log scale and the fit outlast a look at the outcomes", async (open) => {
  const { page } = await open("nim 0..99 0..99 --log");
  await page.check("#fit");
  await page.getByLabel("outcome").check();
  await page.getByLabel("value").check();
  assert.deepEqual([await page.isChecked("#log"), await page.isChecked("#fit")], [true, true]);
});

inBoth("a zoom out at another corner never leaves the map smaller than it was", async (open) => {
  const view = await open("nim 0..2047 0..2047 --of threshold");
  const whole = await view.frame();
  for (const [point, notch] of [[[whole.right - 5, whole.bottom - 5], -100], [[whole.left + 5, whole.top + 5], 100]]) {
    await view.read(...point);
    for (let step = 0; step < 12; step++) {
      await view.page.mouse.wheel(0, notch);
      const { left, right, top, bottom } = await view.frame();
      assert.ok(left <= whole.left + 1 && top <= whole.top + 1 && right >= whole.right - 1 && bottom >= whole.bottom - 1, `${notch} ${step}`);
    }
  }
  assert.deepEqual(await view.frame(), whole);
});

inBoth("a mark stays through a move of the mouse, a narrower window and a reload", async (open) => {
  const view = await open("nim 0..255 0..255", { viewport: { width: 1400, height: 700 } });
  const { page } = view;
  await view.press(..."+++");
  const { left, top } = await view.frame();
  await page.mouse.click(left + 20, top + 200);
  const [cell, mark] = [await view.reading(), await view.mark()];
  assert.notDeepEqual(await view.read(left + 300, top + 100), cell);
  assert.deepEqual(await view.mark(), mark);
  await page.mouse.move(2, 2);
  await page.setViewportSize({ width: 900, height: 700 });
  assert.deepEqual(await view.reading(), cell);
  await page.waitForFunction((item) => location.hash.endsWith(`mark=${item}`), 256 * cell.a + Number(cell.b));
  await page.reload();
  await page.waitForSelector("body[data-ready]");
  assert.deepEqual(await view.reading(), cell);
  await page.evaluate(() => (location.hash = "zoom=8&mark=3"));
  await page.waitForFunction(() => document.getElementById("readout").textContent.includes("b = 3"));
  assert.equal(await page.isVisible("#mark"), true);
});

inBoth("Page Up changes the slice after a click on a switch", async (open) => {
  const view = await open("aux 0..9 0..99 0..99");
  await view.page.getByLabel("deficit").click();
  await view.press("PageUp");
  assert.equal(await view.page.textContent("#slice-label"), "a = 1");
});
