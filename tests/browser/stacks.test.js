// A profile that has call stacks and no assembly, and the verdict that stands before the viewer starts.

import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ROOT, drop, own, pageWith } from "./harness.js";
import { click, clickText, count, pageTest, shows } from "./support.js";

const recording = () => pageWith(join(ROOT, "tests/logs/jfr"));
const saved = (name) => fileURLToPath(pageWith(own(name)));

pageTest("a recording shows no empty ledger, and Code leads to its flame graph", recording, async (page) => {
  await shows(page, ".answer", "Search");
  assert.equal(await count(page, ".ledger .unknown:only-child, .regions"), 0);
  await click(page, "[data-tab=code]");
  await clickText(page, "main .page a, main .page button", "Show the flame graph");
  await shows(page, "main", "Your lines");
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
