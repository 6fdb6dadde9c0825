// Figures and names that once misled: each must be whole, and say what it is of.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ROOT, clipboard, drop, own, pageWith } from "./harness.js";
import { click, clickText, count, file, pageTest, shows } from "./support.js";

const text = (name) => readFileSync(own(name), "utf8");
const texts = (page, selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent.replace(/\s+/g, " ").trim()));

/** The labels of the charts that stick out of them. */
const cutLabels = (page) =>
  page.$$eval(".chart text", (all) =>
    all.filter((one) => one.getBoundingClientRect().left < one.ownerSVGElement.getBoundingClientRect().left - 1).map((one) => one.textContent));

const huge = (score) => text("pair-after.log").replaceAll("120.577", score);

pageTest("the labels of an axis are whole, and those of runs keep what differs", () => {
  const logs = [17, 21, 25].map((jdk) => file(`jdk${jdk}-results-perfasm.log`, huge(`11${jdk}000000.577`)));
  return `${pageWith(...logs)}#at=0.2.0&tab=overview`;
}, async (page) => {
  await shows(page, ".plot", "1,200,000,000", "jdk17", "jdk21", "jdk25");
  for (const width of [1440, 400]) {
    await page.setViewport({ width, height: 900 });
    assert.deepEqual(await cutLabels(page), []);
  }
});

pageTest("the table of a comparison names the fork that it is of", () => pageWith(own("forks-2.log"), own("events-2col.log")), async (page) => {
  await shows(page, ".compare", "fork 1", "260,");
});

pageTest("before is A in any order, and B follows a choice of A", pageWith, async (page) => {
  await drop(page, file("after.log", text("pair-after.log")), file("before.log", text("pair-before.log")));
  await shows(page, ".verdict", "after.log is 11.3× faster");
  assert.match((await texts(page, ".picker option:checked"))[0], /^before\.log/);
  await page.select(".picker select", "0.0.0");
  await shows(page, ".verdict", "after.log is 3.36× faster");
});

pageTest("two runs in one log are told apart", () => `${pageWith(file("both.log", text("pair-before.log") + text("pair-after.log")))}#at=0.0.0&tab=compare`, async (page) => {
  await shows(page, ".verdict", "run 2 is 3.36× faster than run 1");
  await click(page, "[data-tab=code]");
  await shows(page, ".sidebar", "Escape.local run 1", "Escape.local run 2");
});

pageTest("a source of another version gets a warning", () => pageWith(own("single-default.log")), async (page) => {
  await drop(page, file("Sum.java", text("src/Sum.java")));
  await page.waitForSelector(".source-line.current");
  assert.equal(await count(page, ".source-pane .risk"), 0);
  await drop(page, file("Sum.java", `// one\n// two\n// three\n${text("src/Sum.java")}`));
  await page.waitForSelector(".source-pane .risk");
});

pageTest("an excerpt has its fork's score", () => pageWith(own("forks-2.log")), async (page) => {
  await page.waitForSelector(".row.cursor");
  await page.keyboard.press("l");
  await clickText(page, ".inspector button", "Text");
  assert.match(await clipboard(page), /260194\.38/);
});

pageTest("a post's excerpts are listed by their headings, with their scores", () => pageWith(`${ROOT}/tests/cases/reading/before-and-after.md`), async (page) => {
  await shows(page, ".sidebar", "Before");
  assert.deepEqual(await texts(page, ".sidebar .benchmark"), ["Before 812.4", "After 101.4"]);
});

const frames = () => `${pageWith(`${ROOT}/tests/logs/library/jdk25-stock.log.gz`, `${ROOT}/tests/cli/replay/src/lib/Frames.java`)}#at=0.5.0`;

pageTest("the page opens on the line that the verdict names, and the blamed call can be read and followed", frames, async (page) => {
  await shows(page, ".statement", "near line 25");
  await shows(page, ".source-line.current", "25", "decodeBig");
  await page.keyboard.press("/");
  await page.keyboard.type("326 bytes");
  await clickText(page, ".hits li", "af0f");
  await shows(page, ".row.cursor", "decodeBig", "not inlined: 326 bytes, over 325");
  const isCut = (all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.textContent);
  assert.deepEqual(await page.$$eval(".row.cursor :is(.operands, .idiom)", isCut), []);
  await page.keyboard.press("g");
  await shows(page, ".block [data-inst]", "call");
  await page.keyboard.press("s");
  await page.waitForSelector(".source-pane", { hidden: true });
  await page.keyboard.press("c");
  await page.keyboard.press("2");
  await click(page, '.row[data-address$="af0f"] .mnemonic');
  await page.keyboard.press("Enter");
  await shows(page, ".region[aria-current]", "decodeBig");
});

pageTest("Code and Graph share the hottest line and the choice of a loop", frames, async (page) => {
  await clickText(page, ".region", "jmhStub");
  await page.keyboard.press("g");
  await page.keyboard.press("h");
  await shows(page, ".instruction-card", "afc0");
  await clickText(page, ".region", "jmhStub");
  await page.keyboard.press("l");
  await page.keyboard.press("2");
  await page.waitForSelector(".loop-card");
  await page.keyboard.press("g");
  await shows(page, ".controls [aria-pressed=true]", "Loop");
});
