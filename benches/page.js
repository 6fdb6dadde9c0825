// Measurements in Chromium.

import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { drop, launch, pageWith } from "../tests/browser/harness.js";

/** @typedef {import("puppeteer-core").Page} Page */

/** @template T @param {(page: Page) => Promise<T>} work */
async function inBrowser(work) {
  const { browser } = await launch();
  try {
    return await work(await browser.newPage());
  } finally {
    await browser.close();
  }
}

/** The wait for plain text ends here, in milliseconds. A collapsed log takes many minutes. */
export const PATIENCE = 60_000;

/** Milliseconds until Chromium has loaded a file as plain text and drawn the next frame. @param {string} path */
export const asPlainText = (path) =>
  inBrowser(async (page) => {
    const start = performance.now();
    const loaded = page
      .goto(pathToFileURL(path).href, { waitUntil: "load", timeout: 0 })
      .then(() => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))))
      .then(() => performance.now() - start);
    return Promise.race([loaded, sleep(PATIENCE, PATIENCE, { ref: false })]);
  });

/**
 * Drops a log on the empty viewer. `time` runs to the frame that shows the selected line, and `whole` until all is read.
 * @param {string} path @param {string} [scrolled] A tab whose list is then scrolled.
 */
export const dropped = (path, scrolled) =>
  inBrowser(async (page) => {
    await page.evaluateOnNewDocument(() => {
      const instantiate = /** @type {any} */ (WebAssembly.instantiate);
      const keep = async (/** @type {unknown[]} */ ...args) => Object.assign(window, { made: await instantiate(...args) }).made;
      Object.assign(WebAssembly, { instantiate: keep });
    });
    await page.goto(pageWith());
    await page.waitForSelector(".start");
    await sleep(1500);
    const watching = page.evaluate(async () => {
      let [start, longest, progress] = [0, 0, false];
      addEventListener("drop", () => (start = performance.now()), true);
      new PerformanceObserver((list) => list.getEntries().forEach((task) => (longest = Math.max(longest, task.duration)))).observe({ type: "longtask" });
      /** Milliseconds from the drop to the first frame with this element. @param {string} selector @returns {Promise<number>} */
      const shown = (selector) =>
        new Promise((done) => {
          const observer = new MutationObserver(() => {
            if (!document.querySelector(selector)) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
          });
          observer.observe(document.body, { childList: true, attributes: true, subtree: true });
        });
      shown(".toast.progress button").then(() => (progress = true));
      const [time, whole] = await Promise.all([shown(".row.cursor"), shown("header .close:enabled")]);
      await new Promise((done) => setTimeout(done, 200));
      return { time, whole, longest, progress, memory: Number(/** @type {any} */ (window).made.instance.exports.memory.buffer.byteLength) };
    });
    await drop(page, path);
    return { ...(await watching), frame: scrolled ? await medianFrame(page, scrolled) : 0 };
  });

/** Scrolls five rows in each of 240 frames. @param {Page} page @param {string} tab */
async function medianFrame(page, tab) {
  await page.click(`[data-tab=${tab}]`);
  return page.$eval(".scroller", async (list) => {
    const frame = () => /** @type {Promise<number>} */ (new Promise(requestAnimationFrame));
    list.scrollTop = list.scrollHeight / 3;
    const times = [await frame()];
    const before = list.textContent;
    for (let count = 0; count < 240; count++) {
      list.scrollTop += 120;
      times.push(await frame());
    }
    if (list.textContent === before) throw new Error("the list did not scroll");
    return times.slice(1).map((time, at) => time - times[at]).sort((a, b) => a - b)[120];
  });
}
