// The page of `grundy plot`, in Chromium. GRUNDY names the program, and CHROMIUM the browser if it is not on the path.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "grundy-"));
const program = resolve(process.env.GRUNDY ?? "target/debug/grundy");
const grundy = (...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" }).trim();
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(context, ...words) {
  grundy("plot", ...words, "-o", "plot.html");
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 }, offline: true });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
  context.after(() => assert.deepEqual(faults, []));
  await page.goto(pathToFileURL(join(folder, "plot.html")).href);
  await page.waitForSelector("body[data-ready]");
  return page;
}

/** What stands under the pointer, by name. Each number's binary must agree with its decimal. */
async function read(page, x, y) {
  await page.mouse.move(x, y);
  const lines = (await page.textContent("#readout")).split("\n").filter(Boolean);
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value, binary] = line.match(/^ *(.*) = +(.*?)(?: +(-?[01]+)₂)?$/);
      if (/^-?\d+$/.test(value)) assert.equal(BigInt(value).toString(2), binary);
      return [name, value];
    }),
  );
}

async function colourAt(page, x, y) {
  return page.evaluate(async ([x, y]) => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const canvas = document.getElementById("view");
    return canvas.getContext("2d").getImageData(x, y - canvas.getBoundingClientRect().top, 1, 1).data.join();
  }, [x, y]);
}

test("the pointer reads exact values after any zoom, pan or change of slice", async (context) => {
  const page = await open(context, "aux", "0..2", "0..2047", "0..2047");
  const checked = async () => {
    const { a, b, c, ...quantities } = await read(page, 400, 300);
    assert.deepEqual(Object.keys(quantities), ["value", "deficit", "outcome"]);
    for (const [name, value] of Object.entries(quantities)) assert.equal(value, grundy("value", "aux", a, b, c, "--of", name));
    return [a, b, c].map(Number);
  };
  const first = await checked();
  assert.match(await page.textContent("#note"), /share a pixel/);
  await page.mouse.wheel(0, -1200);
  await page.waitForFunction(() => !document.getElementById("note").textContent.includes("share"));
  assert.deepEqual(await checked(), first);
  await page.mouse.down();
  await page.mouse.move(200, 300);
  await page.mouse.up();
  const panned = await checked();
  assert.ok(panned[1] === first[1] && panned[2] > first[2] + 10 && panned[2] < first[2] + 40, `${first} ${panned}`);
  await page.locator("#slice").fill("2");
  assert.deepEqual(await checked(), [2, panned[1], panned[2]]);
  await page.click("#reset");
  assert.deepEqual(await checked(), [2, first[1], first[2]]);
});

test("the switch recolours the map", async (context) => {
  const page = await open(context, "nim", "0..1", "0..1");
  const colours = async () => [await colourAt(page, 200, 200), await colourAt(page, 600, 200)];
  assert.deepEqual(await colours(), ["68,1,84,255", "253,231,37,255"]);
  await page.getByLabel("outcome").check();
  assert.deepEqual(await colours(), ["27,42,107,255", "243,230,196,255"]);
  assert.equal(await page.textContent("#title"), "outcome of nim");
});

test("vast and negative numbers, following axes and blanks", async (context) => {
  const page = await open(context, "nim", "n=2^80..2^80+3", "n..n+3", "--of", "-b * 2^55 - 1", "--where", "value != 0");
  const { n, b, value, ...rest } = await read(page, 500, 400);
  assert.equal(BigInt(value), BigInt(n) ^ BigInt(b));
  assert.equal(BigInt(rest["-b * 2^55 - 1"]), -BigInt(b) * 2n ** 55n - 1n);
  assert.deepEqual(await read(page, 100, 400), {});
});

test("one range is a scatter plot, and names stay text", async (context) => {
  const name = "</script><img src=x onerror=alert(1)>@@";
  writeFileSync(join(folder, "names.csv"), `from,to\n${name},end\n`);
  const page = await open(context, "graph(names.csv)", "..");
  assert.deepEqual(await read(page, 200, 400), { a: name, value: "1", deficit: "0", outcome: "N" });
  assert.equal(await page.locator("img").count(), 0);
});
