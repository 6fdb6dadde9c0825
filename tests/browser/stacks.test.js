// A profile that has call stacks and no assembly, and the verdict that stands before the viewer starts.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { ROOT, drop, hotloop, open, own, pageWith, scratchFile } from "./harness.js";
import { click, clickText, count, file, pageTest, session, shows } from "./support.js";

const recording = () => pageWith(join(ROOT, "tests/logs/jfr/search.jfr"));
const saved = (name) => fileURLToPath(pageWith(own(name)));

pageTest("a recording shows no empty ledger, and Code leads to its flame graph", recording, async (page) => {
  await shows(page, ".answer", "Search");
  assert.equal(await count(page, ".ledger .unknown:only-child, .regions"), 0);
  await click(page, "[data-tab=code]");
  await clickText(page, "main .page a, main .page button", "Show the flame graph");
  await shows(page, "main", "Your lines");
});

/** A wide frame, and three that are too narrow for a name. */
const narrow = () => `${pageWith(file("a.collapsed", "a/B.run;a/B.wide 94\na/B.run;a/B.x 3\na/B.run;a/B.y 2\na/B.run;a/B.z 1\n"))}#at=0.0.0&tab=inlining`;

pageTest("a frame without room for its name is described under the pointer, and zoomed by a click or a key", narrow, async (page) => {
  await shows(page, ".flame", "B::wide 94.0%");
  assert.equal(await count(page, ".flame button, .sidebar"), 2);
  const box = await (await page.$(".flame")).boundingBox();
  const place = [box.x + 0.98 * box.width, box.y + 30];
  await page.mouse.move(...place);
  await shows(page, ".zoomed", "a.B::y: 2.0%");
  await page.mouse.click(...place);
  await shows(page, ".flame", "B::y 2.0%");
  await clickText(page, ".zoomed .link", "Zoom out");
  await shows(page, ".flame", "B::wide");
  await page.focus(".flame button:last-child");
  await page.keyboard.press("Enter");
  await shows(page, ".zoomed", "a.B::wide: 94.0%", "Zoom out");
  await shows(page, ":focus", "B::wide");
});

test("a recording that stops the viewer is named", async () => {
  const bytes = readFileSync(join(ROOT, "tests/logs/jfr/search.jfr"));
  // The metadata's count of strings follows five numbers, each of which ends with a byte below 128.
  let at = Number(bytes.readBigUInt64BE(24));
  for (let skipped = 0; skipped < 5; at++) skipped += bytes[at] < 128 ? 1 : 0;
  bytes.set([0xff, 0xff, 0xff, 0xff, 0x0f], at);
  const { page } = await open(session.browser, pageWith());
  await drop(page, file("damaged.jfr", bytes));
  await shows(page, "#crash", "damaged.jfr is damaged");
  await page.close();
});

pageTest("the key for a note works in a view that has none", () => `${pageWith(own("single-default.log"))}#tab=raw`, async (page) => {
  await page.keyboard.press("a");
  await page.waitForFunction(() => document.activeElement.matches("textarea.note"));
});

pageTest("two saved pages that are dropped together are compared", pageWith, async (page) => {
  await drop(page, saved("pair-before.log"), saved("pair-after.log"));
  await shows(page, ".verdict", "11.3× faster");
});

pageTest("so are two that the command joins", () => pageWith(saved("pair-before.log"), saved("pair-after.log")), async (page) => {
  await shows(page, ".verdict", "11.3× faster");
});

pageTest("the verdict is in view from the first paint until the viewer has its own", () => pageWith(own("single-default.log")), async (page) => {
  await page.evaluateOnNewDocument(() => {
    window.gaps = 0;
    new MutationObserver(() => {
      if (document.querySelector("#app .frame") && !document.querySelector("#first-sight, #app .answer")) window.gaps++;
    }).observe(document, { childList: true, subtree: true });
  });
  await page.reload();
  await page.waitForSelector("#app .answer");
  assert.equal(await page.evaluate(() => window.gaps), 0);
});

const application = () => pageWith(join(ROOT, "tests/corpus/shop-jfr.zip"));

pageTest("without assembly, a cause leads to its stacks, and a line to the source with its time", application, async (page) => {
  await page.keyboard.press("1");
  await clickText(page, ".scores .link", "ArrayList::sort");
  await shows(page, ".flame", "AuctionClose::two");
  assert.ok(!(await page.$eval(".flame-tools", (tools) => tools.textContent.includes("By kind"))));
  await page.keyboard.press("2");
  await shows(page, ".source-line.current", "43", ".sort(", "94.");
  await page.keyboard.press("3");
  await clickText(page, ".lines .link", "AuctionClose::eligible:33");
  await shows(page, ".source-line.current", "33", "out.add(b)");
});

function demo() {
  const path = scratchFile("demo.html");
  hotloop("--demo", "--no-open", "-o", path);
  return pathToFileURL(path).href;
}

pageTest("a call has its callee's share of all samples, and Enter follows it after a click on a tab", demo, async (page) => {
  await shows(page, ".flame", "JMH's loop and other interpreted callers");
  await clickText(page, ".sidebar .benchmark", "Frames.slow");
  await click(page, "[data-tab=code]");
  await shows(page, ".row.cursor", "call", "37.", "% in Frames::decodeBig");
  await page.keyboard.press("Enter");
  await shows(page, ".heads", "Frames::decodeBig");
});

pageTest("a benchmark without a partner offers the log's pair", demo, async (page) => {
  await clickText(page, ".sidebar .benchmark", "Dot.slow");
  await page.keyboard.press("4");
  await clickText(page, ".verdict .link", "Compare Checkout");
  await shows(page, ".verdict h1", "× faster");
});

for (const [view, url] of [["stacks", demo], ["code", () => pageWith(own("single-default.log"))]]) {
  pageTest(`the verdict on ${view} stays in its place when the viewer starts`, url, async (page) => {
    await page.evaluateOnNewDocument(() => {
      window.corner = (selector) => (({ x, y }) => [x, y])(document.querySelector(selector).getClientRects()[0]);
      addEventListener("DOMContentLoaded", () => (window.before = corner("#first-sight .statement b")));
    });
    for (const width of [1440, 390]) {
      await page.setViewport({ width, height: 844 });
      await page.reload();
      await page.waitForSelector("#app .answer");
      const [before, after] = await page.evaluate(() => [window.before, corner("#app .statement b")]);
      assert.ok(before.every((value, axis) => Math.abs(value - after[axis]) <= 2), `${width}: ${before} to ${after}`);
    }
  });
}
