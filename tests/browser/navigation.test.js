// The history, and the sides of a comparison.

import assert from "node:assert/strict";
import { DEMO, drop, own, pageWith } from "./harness.js";
import { audit, chooseLog, click, clickText, count, pageTest, shows } from "./support.js";

const [BEFORE, AFTER] = [own("pair-before.log"), own("pair-after.log")];
const HEADLINE = "pair-after.log is 3.36× faster than pair-before.log";
const isOn = (page, tab) => page.waitForSelector(`[data-tab=${tab}][aria-current]`);
const back = (page) => page.evaluate(() => history.back());
const status = (page) => page.$eval(".side-by-side [role=status]", (one) => one.textContent);

async function hasSides(page, first, second) {
  await isOn(page, "compare");
  const sides = await page.$$eval(".picker select", (all) => all.map((one) => one.selectedOptions[0].textContent));
  assert.ok(sides[0].includes(first) && sides[1].includes(second), sides.join(" | "));
}

pageTest("Backspace and the left arrow undo steps, and never leave the page", () => pageWith(DEMO), async (page) => {
  await shows(page, "h1", "types=1");
  await page.keyboard.press("]");
  await shows(page, "h1", "types=3");
  await page.keyboard.press("Backspace");
  await shows(page, "h1", "types=1");
  await page.evaluate(() => (History.prototype.go = History.prototype.back = () => (window.hasLeft = true)));
  for (const key of ["Backspace", "ArrowLeft"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => window.hasLeft), undefined);
});

pageTest("Back returns to where Overview, the flame graph and Compare were scrolled", () => `${pageWith(DEMO)}#at=0.1.0`, async (page) => {
  await page.setViewport({ width: 1440, height: 360 });
  for (const tab of ["overview", "inlining", "compare"]) {
    await click(page, `[data-tab=${tab}]`);
    await isOn(page, tab);
    assert.equal(await page.$eval("main .page", (view) => ((view.scrollTop = 90), view.scrollTop)), 90);
    await click(page, "[data-tab=raw]");
    await isOn(page, "raw");
    await back(page);
    await isOn(page, tab);
    assert.equal(await page.$eval("main .page", (view) => view.scrollTop), 90, tab);
  }
});

pageTest("stepping counts the differences, and a swap or a visit keeps the place", () => pageWith(BEFORE, AFTER), async (page) => {
  await shows(page, ".side-by-side [role=status]", "differences");
  const total = parseInt(await status(page));
  for (const key of ["d", "d"]) await page.keyboard.press(key);
  await shows(page, ".side-by-side [role=status]", ` of ${total}`);
  const stepped = await status(page);
  await page.keyboard.press("s");
  await hasSides(page, "pair-after.log", "pair-before.log");
  assert.equal(await status(page), stepped);
  await (await page.waitForSelector(".side-by-side .row.instruction.lit")).click({ count: 2 });
  await isOn(page, "code");
  await back(page);
  await shows(page, ".side-by-side [role=status]", stepped);
  assert.ok(await (await page.waitForSelector(".side-by-side .row.instruction.lit")).isIntersectingViewport());
});

pageTest("Back passes over a closed log", () => pageWith(), async (page) => {
  for (const [log, name] of [[DEMO, "demo.log"], [BEFORE, "pair-before.log"], [AFTER, "pair-after.log"]]) {
    await drop(page, log);
    await page.waitForFunction((name) => document.querySelector("header option:checked, .log-name")?.textContent.includes(name), {}, name);
  }
  await chooseLog(page, "demo.log");
  await click(page, "[data-tab=compare]");
  await click(page, "header .close");
  await page.waitForFunction(() => document.querySelectorAll("header option").length === 2);
  await back(page);
  await page.waitForFunction(() => document.querySelector("header option:checked").textContent.includes("pair-after.log"));
  await isOn(page, "code");
});

pageTest("before stays A through a later drop, a visit to B, and choosing B", () => pageWith(BEFORE), async (page) => {
  await drop(page, AFTER);
  await shows(page, "header select", "pair-after.log");
  const detours = [
    async () => {},
    async () => (await click(page, ".pair-bar:has(.b) .link"), await isOn(page, "code")),
    () => chooseLog(page, "pair-before.log"),
    () => chooseLog(page, "pair-after.log"),
  ];
  for (const detour of detours) {
    await detour();
    await click(page, "[data-tab=compare]");
    await shows(page, ".verdict h1", HEADLINE);
    await hasSides(page, "pair-before.log", "pair-after.log");
  }
});

pageTest("the next benchmark keeps the chosen B", () => `${pageWith(DEMO)}#at=0.8.0&tab=compare`, async (page) => {
  await (await page.waitForSelector("select[aria-label='Second side']")).select("0.0.0");
  await page.keyboard.press("]");
  await shows(page, ".scoreboard .current", "RangeCheck.kept");
  await hasSides(page, "RangeCheck.kept", "Dispatch.totalArea");
});

pageTest("on a phone, Compare has room for names, and shows both sides with their operands", () => pageWith(BEFORE, AFTER), async (page) => {
  await page.setViewport({ width: 390, height: 760 });
  await page.waitForSelector(".two.stacked .row.instruction");
  assert.ok((await page.$eval(".breakdown .name", (cell) => cell.clientWidth)) > 200);
  const rows = await page.$$eval(".stacked .row.instruction .text", (all) =>
    all.map((text) => ({ isCut: text.scrollWidth > text.clientWidth, starts: text.querySelector(".mnemonic").getBoundingClientRect().right })));
  assert.ok(rows.length > 10 && rows.every((row) => !row.isCut && row.starts < 300), JSON.stringify(rows));
  assert.equal(await count(page, ".stacked .column:has(.row.instruction)"), 2);
  await audit(page, "Compare on a phone");
});

pageTest("the gap is a chart by cause on the first screen, and a cause leads to the slower side", () => `${pageWith(DEMO)}#at=0.0.0&tab=compare&vs=0.1.0`, async (page) => {
  await page.setViewport({ width: 1366, height: 650 });
  await shows(page, ".gap-chart", "megamorphic calls", "unexplained", "that B takes longer");
  const percents = await page.$$eval(".gap-chart b", (all) => all.map((one) => parseInt(one.textContent)));
  assert.ok(Math.abs(percents.reduce((sum, part) => sum + part) - 100) <= 1, `${percents}`);
  assert.ok(await page.$eval(".by-cause", (gap) => gap.getBoundingClientRect().bottom < innerHeight));
  await audit(page, "the gap");
  await clickText(page, ".gap-chart .link", "megamorphic calls");
  await shows(page, "h1", "types=3");
  await page.waitForSelector(".row.marked");
});

pageTest("the keys work after a log is chosen in the header", () => pageWith(BEFORE, AFTER), async (page) => {
  await click(page, "[data-tab=code]");
  await page.focus("header select");
  await chooseLog(page, "pair-after.log");
  await shows(page, "header option:checked", "pair-after.log");
  const cursor = () => document.querySelector(".row.cursor")?.dataset.address;
  const before = await (await page.waitForFunction(cursor)).jsonValue();
  await page.keyboard.press("n");
  await page.waitForFunction((before) => document.querySelector(".row.cursor").dataset.address !== before, {}, before);
});
