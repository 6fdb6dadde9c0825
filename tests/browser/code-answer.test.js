// What stands around the listing: the verdict, the source, and the compiler's decisions.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DEMO, ROOT, drop, own, pageWith } from "./harness.js";
import { audit, click, clickText, count, file, pageTest, shows } from "./support.js";

const demo = (benchmark, ...sources) => () => `${pageWith(DEMO, ...sources.map((name) => own(`src/${name}.java`)))}#at=0.${benchmark}.0`;
const stock = () => `${pageWith(`${ROOT}/tests/logs/library/jdk25-stock.log.gz`)}#at=0.5.0`;

/** Whether all of the first such element can be seen without scrolling. */
const isInSight = (page, selector) =>
  page.$eval(selector, (one) => {
    const { left, top, bottom } = one.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => one.contains(document.elementFromPoint(left + 4, y)));
  });

pageTest("a small laptop's first screen has the verdict, the ledger, the warning, the line and its figures", demo(6, "Max"), async (page) => {
  await page.setViewport({ width: 1366, height: 650 });
  await page.reload();
  await shows(page, ".answer", "mispredicted", "Max::branchy", "branch misprediction");
  await shows(page, ".caveats summary", "The error is 12.2% of the score");
  await page.waitForSelector(".row.cursor");
  await page.waitForSelector(".source-line.current");
  for (const selector of [".statement", ".ledger", ".caveats", ".row.cursor", ".source-line.current", ".instruction-card .fact"]) {
    assert.ok(await isInSight(page, selector), selector);
  }
  await click(page, ".caveats summary");
  await clickText(page, ".answer .link", "Command to check it");
  await shows(page, ".answer .command", "perfnorm");
  assert.ok(await isInSight(page, ".instruction-card .fact"));
  await audit(page, "verdict");
});

pageTest("a segment of the ledger marks its rows and explains itself", demo(3), async (page) => {
  await clickText(page, ".ledger button", "not the benchmark");
  await shows(page, ".statement", "Not the benchmark.", "The compilers");
  await click(page, ".segments .cause-1");
  await shows(page, ".row.marked", "idiv");
  await shows(page, ".ledger [aria-pressed=true]", "division");
  assert.equal(await count(page, ".statement .link + .link"), 0);
});

pageTest("the loop's card labels its cycles as an estimate", demo(10), async (page) => {
  await shows(page, ".loop-card .estimate", "estimated", "cycles");
});

pageTest("the source follows the selection, and the selection follows the source", demo(0, "Sum", "Dispatch"), async (page) => {
  await shows(page, ".source-line.current", "%");
  assert.deepEqual(await page.$$eval(".source-head option", (all) => all.map((one) => one.textContent)), ["Dispatch.java", "Sum.java (no code here)"]);
  await page.keyboard.press("/");
  await page.keyboard.type("imul");
  await clickText(page, ".hits li", "130e");
  await shows(page, ".source-line.current", "Square");
  await page.$eval(".source-file", (list) => (list.scrollTop = list.scrollHeight));
  await clickText(page, ".source-line", "for (Shape s : shapes)");
  await shows(page, ".source-line.current", "for (Shape s : shapes)");
  await shows(page, ".row.marked", "totalArea:32");
  await page.keyboard.press("ArrowUp");
  await page.waitForFunction(() => document.querySelector(".source-line.current")?.dataset.line < 32);
  await page.keyboard.press("s");
  await page.waitForSelector(".source-pane", { hidden: true });
  await page.keyboard.press("s");
  await (await page.waitForSelector(".source-head .close")).click();
  await shows(page, ".source-pane", "No listed code of this benchmark is from this file");
  await click(page, ".source-head .close");
  await page.waitForSelector(".source-pane", { hidden: true });
});

pageTest("a source with a comment on its package line matches code without samples", pageWith, async (page) => {
  const listing = "0x00007f0000001000:  add %eax,%ecx  ;*iadd\n  ; - demo.RangeCheck::kept@1 (line 30)\n0x00007f0000001002:  ret\n";
  const source = readFileSync(own("src/RangeCheck.java"), "utf8").replace("package demo;", "package demo; // of the talk");
  await drop(page, file("plain.txt", listing), file("RangeCheck.java", source));
  await shows(page, ".source-line.current", "30", "consume");
});

pageTest("the compiler's reason stands on the call, in its card and in the tree", stock, async (page) => {
  await shows(page, ".heads", "exact cpu-clock", "printed");
  await click(page, "[data-tab=inlining]");
  await shows(page, ".decisions .refused", "Frames::decodeBig", "326 bytes", "38.60% in the callee", "FreqInlineSize");
  const hot = await count(page, ".decisions tr");
  await clickText(page, ".decided-in .link", "Show all");
  await page.waitForFunction((hot) => document.querySelectorAll(".decisions tr").length > hot, {}, hot);
  await audit(page, "decisions");
  await clickText(page, ".decisions .link", "Frames::decodeBig");
  await clickText(page, ".idiom.decided", "not inlined: 326 bytes, over 325");
  await shows(page, ".card.decision", "over the limit of 325");
  await page.keyboard.press("h");
  await shows(page, ".instruction-card", "Exact samples", "JMH printed");
  await audit(page, "exact heat");
});

pageTest("o shows a line that only the saved log has, and Back returns", stock, async (page) => {
  await clickText(page, ".regions .link", "cold method");
  await clickText(page, ".region", "interpreter");
  await shows(page, ".instruction-card", "In the saved log");
  const address = await page.$eval(".row.cursor", (one) => one.dataset.address);
  await page.keyboard.press("o");
  await shows(page, "h1, .raw-line.cursor", "lib.Frames.slow", address.slice(0, -3));
  await page.keyboard.press("Backspace");
  await page.waitForSelector(`.row.cursor[data-address="${address}"]`);
});

pageTest("the flame graph leads to the code", () => `${demo(1)()}&tab=inlining`, async (page) => {
  await clickText(page, ".flame button", "Triangle::area");
  await clickText(page, ".zoomed .link", "Show its assembly");
  await shows(page, ".row.marked", "13.94%");
});

pageTest("a long verdict leaves its remedy in sight, and opens", () => `${pageWith(`${ROOT}/tests/logs/library/jdk25-hsdis.log.gz`)}#at=0.5.0`, async (page) => {
  await page.setViewport({ width: 1366, height: 650 });
  await shows(page, ".statement .cut", "receiver");
  assert.ok(await isInSight(page, ".statement .remedy"));
  await clickText(page, ".statement .link", "More");
  await page.waitForSelector(".statement .cut", { hidden: true });
});
