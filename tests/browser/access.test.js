import assert from "node:assert/strict";
import { test } from "node:test";
import { DEMO, drop, own, pageWith } from "./harness.js";
import { audit, click, clickText, inFreshProfile, pageTest, shows } from "./support.js";

for (const dark of [false, true]) {
  test(`axe finds nothing serious in the ${dark ? "dark" : "light"} theme`, () =>
    inFreshProfile(pageWith(), async (page) => {
      assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), dark ? "rgb(22, 21, 20)" : "rgb(255, 255, 255)");
      await audit(page, "start");
      await drop(page, DEMO);
      await clickText(page, ".benchmark", "RangeCheck.kept");
      await drop(page, own("src/RangeCheck.java"));
      await shows(page, ".source-line", "consume");
      for (const tab of ["inlining", "overview", "compare", "raw", "graph", "code"]) {
        await click(page, `[data-tab=${tab}]`);
        await page.waitForSelector(`[data-tab=${tab}][aria-current]`);
        await audit(page, tab);
      }
      for (const [name, button] of [["Share", "header button"], ["all keys", "footer button"]]) {
        await clickText(page, button, name);
        await page.waitForSelector("dialog[open]");
        await shows(page, "dialog", name === "Share" ? "Save page" : "Hottest line");
        await audit(page, name);
        await page.keyboard.press("Escape");
        await page.waitForSelector("dialog", { hidden: true });
      }
    }, { dark }));
}

pageTest("Tab reaches the listing, and the focus is visible on the way", () => pageWith(DEMO), async (page) => {
  await shows(page, ".row.cursor", "%");
  for (let presses = 0; !(await page.evaluate(() => document.activeElement.matches(".listing"))); presses++) {
    assert.ok(presses < 60);
    await page.keyboard.press("Tab");
    assert.notEqual(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "none");
  }
});

pageTest("no view is wider than a small laptop or a phone", () => pageWith(own("pair-before.log"), own("pair-after.log")), async (page) => {
  await shows(page, ".verdict", "faster");
  for (const width of [1024, 390]) {
    await page.setViewport({ width, height: 760 });
    for (const tab of ["overview", "inlining", "compare", "raw", "graph", "code"]) {
      await click(page, `[data-tab=${tab}]`);
      await page.waitForSelector(`[data-tab=${tab}][aria-current]`);
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, `${tab} at ${width}`);
    }
    assert.ok(await page.$eval(".row.cursor .mnemonic", (one) => one.getBoundingClientRect().right < innerWidth));
  }
});
