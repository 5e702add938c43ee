// A page of `grundy plot` in a browser, as a user sees it. GRUNDY names the program, and CHROMIUM and FIREFOX the browsers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "grundy-"));
const program = resolve(process.env.GRUNDY ?? "target/debug/grundy");
export const grundy = (...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" }).trim();
const onPath = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
const browsers = {
  Chromium: await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium-headless-shell"), args: ["--disable-gpu"] }),
  // This channel drives Firefox as its makers build it, by WebDriver BiDi. Playwright's version is pinned, since later ones send
  // commands that the long-term release of Firefox lacks.
  Firefox: await firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr") }),
};
after(async () => {
  await Promise.all(Object.values(browsers).map((browser) => browser.close()));
  rmSync(folder, { recursive: true });
});

/** It runs in the page, and keeps the text of the last drawing with the box of each piece. */
function recordTexts() {
  const { clearRect, fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    window.texts = [];
    clearRect.apply(this, area);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
    const { actualBoundingBoxLeft: before, actualBoundingBoxRight: after } = this.measureText(text);
    const { top } = this.canvas.getBoundingClientRect();
    window.texts.push({ text, left: x - before, right: x + after, y: y + top, isTurned: this.getTransform().b !== 0 });
    fillText.call(this, text, x, y, ...rest);
  };
}

/** Places are in pixels of the window. */
class Explorer {
  constructor(page) {
    this.page = page;
  }

  drawn() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
  }

  /** The numbers of the marked item, by name. Each one's binary must agree with its decimal. */
  async reading() {
    await this.drawn();
    const lines = (await this.page.textContent("#readout")).split("\n").filter(Boolean);
    const entry = (line) => {
      const [, name, value, binary] = line.match(/^ *(.*) = +(.*?)(?: +(-?[01]+)₂)?$/);
      if (/^-?\d+$/.test(value)) assert.equal(BigInt(value).toString(2), binary);
      return [name, value];
    };
    return Object.fromEntries(lines.map(entry));
  }

  async read(x, y) {
    await this.page.mouse.move(x, y);
    return this.reading();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    return this.reading();
  }

  async texts() {
    await this.drawn();
    return this.page.evaluate(() => window.texts);
  }

  async mark() {
    await this.drawn();
    return this.page.evaluate(() => document.getElementById("mark").getBoundingClientRect().toJSON());
  }

  /** Rows of colours such as "68,1,84", which are empty where nothing is drawn. */
  async colours({ left, top, right, bottom }) {
    await this.drawn();
    const [width, height] = [right - left + 1, bottom - top + 1];
    const bytes = await this.page.evaluate(
      ([left, top, width, height]) => {
        const canvas = document.getElementById("view");
        const { data } = canvas.getContext("2d").getImageData(left, top - Math.round(canvas.getBoundingClientRect().top), width, height);
        return new Uint8Array(data.buffer);
      },
      [left, top, width, height],
    );
    const colour = (byte) => (bytes[byte + 3] === 255 ? `${bytes[byte]},${bytes[byte + 1]},${bytes[byte + 2]}` : "");
    return Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => colour(4 * (y * width + x))));
  }

  async colourAt(x, y) {
    return (await this.colours({ left: x, right: x, top: y, bottom: y }))[0][0];
  }

  /** The first and the last pixels within the frame, which is the longest lines that are drawn. */
  async frame() {
    await this.drawn();
    return this.page.evaluate(() => {
      const canvas = document.getElementById("view");
      const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const [rows, columns] = [height, width].map((length) => new Array(length).fill(0));
      const pixels = new Uint32Array(data.buffer);
      const [ink] = new Uint32Array(Uint8Array.of(0x22, 0x22, 0x22, 255).buffer);
      for (let pixel = pixels.indexOf(ink); pixel >= 0; pixel = pixels.indexOf(ink, pixel + 1)) {
        rows[Math.floor(pixel / width)]++;
        columns[pixel % width]++;
      }
      const [[top, bottom], [left, right]] = [rows, columns].map((counts) => {
        const least = 0.8 * Math.max(...counts);
        return [counts.findIndex((count) => count > least) + 1, counts.findLastIndex((count) => count > least) - 1];
      });
      const above = Math.round(canvas.getBoundingClientRect().top);
      return { left, right, top: top + above, bottom: bottom + above };
    });
  }
}

const files = new Map();

/** The file that `grundy plot` writes for these words. Tests with the same words share it. */
function plotted(words) {
  const key = JSON.stringify(words);
  if (!files.has(key)) {
    const file = join(folder, `${files.size}.html`);
    grundy("plot", ...(Array.isArray(words) ? words : words.split(" ")), "-o", file);
    files.set(key, file);
  }
  return files.get(key);
}

const viewport = { width: 1000, height: 800 };
/** A context takes longer to start than most tests to run, so the pages that ask for nothing special are tabs of one. */
const usualContexts = {};

async function newPage(browser, options) {
  if (Object.keys(options).length > 0) return browsers[browser].newPage({ viewport, ...options });
  usualContexts[browser] ??= await browsers[browser].newContext({ viewport });
  return usualContexts[browser].newPage();
}

/** `body` gets a function that opens the page of `grundy plot` with some words. Nothing may fail in it, or reach for the network. */
function testIn(browser, name, body) {
  test(`${browser}: ${name}`, async (context) => {
    const faults = [];
    await body(async (words, { before, ...options } = {}) => {
      const page = await newPage(browser, options);
      context.after(() => page.close());
      page.on("pageerror", (error) => faults.push(error));
      page.on("request", (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
      await page.addInitScript(recordTexts);
      await before?.(page);
      await page.goto(pathToFileURL(plotted(words)).href);
      await page.waitForSelector("body[data-ready]", { timeout: 120_000 });
      return new Explorer(page);
    });
    assert.deepEqual(faults, []);
  });
}

export function inChromium(name, body) {
  testIn("Chromium", name, body);
}

export function inBoth(name, body) {
  for (const browser of Object.keys(browsers)) testIn(browser, name, body);
}
