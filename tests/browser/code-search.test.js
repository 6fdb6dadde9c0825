// The search box and the raw log.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DEMO, clipboard, pageWith } from "./harness.js";
import { audit, clickText, count, pageTest, shows } from "./support.js";

const demo = (benchmark, rest = "") => () => `${pageWith(DEMO)}#at=0.${benchmark}.0${rest}`;
const LINES = readFileSync(DEMO, "utf8").split("\n");
const line = (number) => `.raw-line[data-line="${number}"]`;

async function search(page, query) {
  await page.keyboard.press("/");
  await page.keyboard.type(query);
}

async function withControl(page, key, command) {
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await page.keyboard.down(modifier);
  await page.keyboard.press(key, { commands: [command] });
  await page.keyboard.up(modifier);
}

/** Copies with the browser's own shortcut, and returns the text. */
async function copied(page) {
  await withControl(page, "c", "Copy");
  await page.evaluate(() => Object.assign(document.body.appendChild(document.createElement("textarea")), { id: "carrier" }).focus());
  await withControl(page, "v", "Paste");
  return page.$eval("#carrier", (field) => (field.remove(), field.value));
}

pageTest("search finds source lines, labels and methods as Java spells them", demo(0), async (page) => {
  await page.waitForSelector(".row.cursor");
  const searches = [["totalArea:32", ".row.cursor", "totalArea:32"], ["L3", ".row.cursor .label", "L3"], ["Square.area", ".row.marked", "imul"], ["demo.Sum.ints", "h1", "Sum.ints"]];
  for (const [query, selector, text] of searches) {
    await search(page, query);
    await page.waitForSelector(".hits li");
    await page.keyboard.press("Enter");
    await shows(page, selector, text);
  }
});

pageTest("search counts its hits, and goes on after the first page", demo(6), async (page) => {
  await page.waitForSelector(".row.cursor");
  await search(page, "0x");
  await shows(page, ".hits p", "80 of ");
  await audit(page, "search");
  await clickText(page, ".hits .link", "Show more");
  await shows(page, ".hits p", "160 of ");
  assert.equal(await count(page, ".hits li"), 160);
});

pageTest("many lines of the raw log are copied whole", () => `${pageWith("--keep-private", DEMO)}#at=0.0.0&tab=raw&line=101`, async (page) => {
  await (await page.waitForSelector(`${line(100)} .line-number`)).click();
  await page.$eval(".raw", (raw) => (raw.scrollTop += 105 * 20));
  await page.keyboard.down("Shift");
  await (await page.waitForSelector(`${line(205)} .line-number`)).click();
  await page.keyboard.up("Shift");
  await shows(page, ".title", "106 lines selected");
  assert.equal(await copied(page), `${LINES.slice(100, 206).join("\n")}\n`);
  await withControl(page, "a", "SelectAll");
  await shows(page, ".title", `${(LINES.length - 1).toLocaleString("en")} lines selected`);
  await page.keyboard.press("c");
  assert.equal(await clipboard(page), LINES.join("\n"));
});

pageTest("a drag in the raw log keeps the lines that scroll away", demo(0, "&tab=raw&line=101"), async (page) => {
  const start = await (await page.waitForSelector(line(100))).boundingBox();
  await page.mouse.move(start.x + 100, start.y + 10);
  await page.mouse.down();
  await page.$eval(".raw", (raw) => (raw.scrollTop += 200 * 20));
  await page.waitForSelector(line(300));
  await page.mouse.move(start.x + 120, start.y + 10, { steps: 2 });
  await page.mouse.up();
  await shows(page, ".title", "201 lines selected");
  assert.equal(await copied(page), `${LINES.slice(100, 301).join("\n")}\n`);
});

pageTest("the keys move through the raw log after o", demo(9), async (page) => {
  await shows(page, ".row.cursor", "b568");
  await page.keyboard.press("o");
  await shows(page, ".raw-line.cursor", "b568");
  const top = await page.$eval(".raw", (raw) => raw.scrollTop);
  await page.keyboard.press("PageDown");
  await page.waitForFunction((top) => document.querySelector(".raw").scrollTop > top, {}, top);
  await page.keyboard.press("Home");
  await page.waitForSelector(`${line(0)}.cursor`);
});

const OF_KEPT = LINES.findIndex((text) => text.includes("53.08%"));

pageTest("a double click opens the instruction of another benchmark", demo(0, `&tab=raw&line=${OF_KEPT + 1}`), async (page) => {
  await (await page.waitForSelector(`${line(OF_KEPT)} .line-number`)).click({ count: 2 });
  await shows(page, "h1, .row.cursor", "RangeCheck.kept", "b568");
});
