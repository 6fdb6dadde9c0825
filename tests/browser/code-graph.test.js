// The Graph view.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { grown } from "../../benches/synthetic.js";
import { DEMO, ROOT, download, pageWith } from "./harness.js";
import { audit, click, clickText, count, pageTest, session, shows } from "./support.js";

const kept = () => `${pageWith(DEMO)}#at=0.9.0&tab=graph`;
const width = (page) => page.$eval(".picture", (picture) => picture.getBoundingClientRect().width);

pageTest("the graph shares its selection with Code, and works by key", kept, async (page) => {
  await shows(page, ".announcement", "b563");
  const steps = [
    ["j", ".announcement", "b577"], ["k", ".announcement", "b563"], ["k", ".instruction-card", "b555"], ["h", ".instruction-card", "b568"],
    ["l", ".controls [aria-pressed=true]", "Loop"], ["h", ".instruction-card", "b568"], ["j", ".announcement", "b577"],
    ["Enter", ".row.cursor", "b57c"], ["j", ".row.cursor", "b581"],
    ["g", ".announcement", "b577"],
  ];
  for (const [key, selector, text] of steps) {
    await page.keyboard.press(key);
    await shows(page, selector, text);
  }
  await audit(page, "graph");
});

pageTest("a click selects a line or a block, and opens a fold", kept, async (page) => {
  await clickText(page, ".block [data-inst]", "26.03%");
  await shows(page, ".instruction-card", "b555");
  await clickText(page, ".block > text", "b563");
  await shows(page, ".selection", "5 instructions");
  await page.keyboard.press("0");
  await page.waitForSelector(".place:empty", { hidden: true });
  const blocks = await count(page, ".block:not(.fold)");
  await click(page, ".block.fold");
  await page.waitForFunction((blocks) => document.querySelectorAll(".block:not(.fold)").length > blocks, {}, blocks);
  await page.keyboard.press("z");
  await page.waitForSelector(".block.fold", { hidden: true });
});

pageTest("the graph zooms and pans, and a drag selects nothing", kept, async (page) => {
  await shows(page, ".instruction-card", "b568");
  const natural = await width(page);
  await page.keyboard.press("+");
  assert.ok(Math.abs((await width(page)) / natural - 1.25) < 0.01);
  const area = await (await page.$(".graph")).boundingBox();
  const [x, y] = [area.x + area.width / 2, area.y + area.height / 2];
  const top = await page.$eval(".graph", (graph) => graph.scrollTop);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 100, { steps: 4 });
  await page.mouse.up();
  assert.ok(Math.abs((await page.$eval(".graph", (graph) => graph.scrollTop)) - top - 100) < 2);
  await shows(page, ".instruction-card", "b568");
  await page.$eval(".graph", (graph) => graph.dispatchEvent(new WheelEvent("wheel", { deltaY: 300, ctrlKey: true, cancelable: true })));
  assert.ok(Math.abs((await width(page)) / natural - 0.625) < 0.01);
  await clickText(page, ".graph-bar button", "Fit");
  assert.ok(await page.$eval(".graph", (graph) => graph.scrollHeight <= graph.clientHeight + 1));
});

pageTest("a large graph draws the blocks and edges in view, wherever it is scrolled or zoomed", () => `${pageWith(grown("short jumps", 150))}#at=0.0.0&tab=graph`, async (page) => {
  const isViewDrawn = () => {
    const view = document.querySelector(".graph").getBoundingClientRect();
    const inView = [...document.querySelectorAll(".place")].filter((place) => {
      const { top, bottom, left, right } = place.getBoundingClientRect();
      return top < view.bottom && bottom > view.top && left < view.right && right > view.left;
    });
    const tips = [...document.querySelectorAll(".tip")].map((tip) => tip.getBoundingClientRect());
    const isEntered = (place) => {
      const { top, left, right } = place.getBoundingClientRect();
      return top < view.top || !place.previousElementSibling.matches(".place") || tips.some((tip) => Math.abs(tip.bottom - top) < 2 && tip.right > left && tip.left < right);
    };
    return inView.length > 0 && inView.every((place) => place.querySelector(".block") && isEntered(place));
  };
  await page.waitForSelector(".block");
  await page.waitForFunction(isViewDrawn);
  assert.ok((await count(page, ".block")) < (await count(page, ".place")) / 2);
  await page.$eval(".place:empty", (place) => place.scrollIntoView());
  await page.waitForFunction(isViewDrawn);
  await page.keyboard.press("0");
  await page.waitForSelector(".place:empty", { hidden: true });
});

pageTest("the graph has the compiler's counts, and is saved with what it shows", () => `${pageWith(`${ROOT}/tests/logs/library/jdk25-hsdis.log.gz`)}#at=0.13.0&tab=graph`, async (page) => {
  await shows(page, ".picture", "823,737×");
  const svg = readFileSync(await download(session.downloads, () => clickText(page, ".graph-bar button", "SVG")), "utf8");
  for (const part of ["Varint.slow", "JDK 25", "% of all cpu-clock samples", "Warning: ", "823,737×"]) assert.ok(svg.includes(part), part);
  assert.equal(await page.evaluate((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("parsererror"), svg), null);
});
