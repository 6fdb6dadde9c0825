// Measurements in Chromium. Each has a new browser.

import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { drop, launch, pageWith } from "../tests/browser/harness.js";

/** @typedef {import("puppeteer-core").Page} Page */

/** The selected line of the listing, which a log opens with in its hot loop. */
const HOT_LOOP = ".row.cursor";
const ALL_READ = "header .close:enabled";
const GRAPH = ".graph .block";
const FLAME = ".flame button";
const NOTE = "textarea.note";
/** A browser is busy for this many milliseconds after it has started. */
const SETTLING = 1500;

/** @template T @param {(page: Page) => Promise<T>} work */
async function inBrowser(work) {
  const { browser } = await launch();
  try {
    const page = await browser.newPage();
    await page.evaluateOnNewDocument(instrument);
    return await work(page);
  } finally {
    await browser.close();
  }
}

/**
 * @typedef {object} Probes What `instrument` adds to the page.
 * @property {(selector: string) => Promise<number>} whenShown The time of the first frame that has this element.
 * @property {WebAssembly.Memory} wasmMemory
 */

/** Runs in the page, before its own scripts. */
function instrument() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...parameters) => {
    const made = await instantiate(...parameters);
    Object.assign(window, { wasmMemory: made.instance.exports.memory });
    return made;
  };
  const whenShown = (/** @type {string} */ selector) =>
    new Promise((done) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now())));
      });
      observer.observe(document, { childList: true, attributes: true, subtree: true });
    });
  Object.assign(window, { whenShown });
}

/** Milliseconds from the navigation to a page until its hot loop is drawn. @param {string} path @param {string} hash */
export const opened = (path, hash) =>
  inBrowser(async (page) => {
    await page.evaluateOnNewDocument((selector) => {
      Object.assign(window, { shown: /** @type {Probes} */ (/** @type {unknown} */ (window)).whenShown(selector) });
    }, HOT_LOOP);
    await sleep(SETTLING);
    await page.goto(pathToFileURL(path).href + hash);
    return /** @type {Promise<number>} */ (page.evaluate("shown"));
  });

/**
 * Milliseconds from the navigation to the first paint with content, which must be `selector`. No script of ours could tell
 * that time, as it would wait behind the page's own.
 * @param {string} path @param {string} selector
 */
export const painted = (path, selector) =>
  inBrowser(async (page) => {
    await page.evaluateOnNewDocument((selector) => {
      const painted = new Promise((done) => {
        new PerformanceObserver((paints) => paints.getEntriesByName("first-contentful-paint").forEach((paint) => done(paint.startTime))).observe({ type: "paint" });
      });
      const parsed = new Promise((done) => {
        new MutationObserver(() => document.querySelector(selector) && done(performance.now())).observe(document, { childList: true, subtree: true });
      });
      Object.assign(window, { shown: Promise.all([painted, parsed]).then(([paint, parse]) => (parse <= paint ? paint : NaN)) });
    }, selector);
    await sleep(SETTLING);
    await page.goto(pathToFileURL(path).href);
    return /** @type {Promise<number>} */ (page.evaluate("shown"));
  });

/** Milliseconds until a file is loaded as plain text and drawn, or `patience`. @param {string} path @param {number} patience */
export const asPlainText = (path, patience) =>
  inBrowser(async (page) => {
    const start = performance.now();
    const loaded = page
      .goto(pathToFileURL(path).href, { waitUntil: "load", timeout: 0 })
      .then(() => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))))
      .then(() => performance.now() - start);
    return Promise.race([loaded, sleep(patience, patience, { ref: false })]);
  });

/**
 * Drops a log on the empty viewer. `time` runs to the hot loop. `longest` is the longest task until all is read, or 0
 * if none took over 50 ms. `bytes` is the size of the wasm's memory, which never shrinks.
 * @param {string} path
 */
export const dropped = (path) =>
  inBrowser(async (page) => {
    await page.goto(pageWith());
    await page.waitForSelector(".start");
    await sleep(SETTLING);
    const watch = async (/** @type {string[]} */ selectors) => {
      const probes = /** @type {Probes} */ (/** @type {unknown} */ (window));
      let start = 0;
      let longest = 0;
      addEventListener("drop", () => (start = performance.now()), true);
      new PerformanceObserver((tasks) => {
        for (const task of tasks.getEntries()) longest = Math.max(longest, task.duration);
      }).observe({ type: "longtask" });
      const [hotLoop] = await Promise.all(selectors.map(probes.whenShown));
      // The browser reports a long task a little after it.
      await new Promise((done) => setTimeout(done, 200));
      return { time: hotLoop - start, longest, bytes: probes.wasmMemory.buffer.byteLength };
    };
    const watching = page.evaluate(watch, [HOT_LOOP, ALL_READ]);
    await drop(page, path);
    return watching;
  });

/** Milliseconds from a click on the Graph tab until it is drawn, and its number of blocks. @param {string} log */
export const graphed = (log) =>
  inBrowser(async (page) => {
    await page.goto(pageWith(log));
    await page.waitForSelector(HOT_LOOP);
    await sleep(SETTLING);
    return page.evaluate(async (selector) => {
      const shown = /** @type {Probes} */ (/** @type {unknown} */ (window)).whenShown(selector);
      const start = performance.now();
      /** @type {HTMLElement} */ (document.querySelector("[data-tab=graph]")).click();
      return { time: (await shown) - start, blocks: document.querySelectorAll(".graph .place").length };
    }, GRAPH);
  });

/** Milliseconds from a click on the flame graph's tab until it is drawn, and that the thread works for a zoom. @param {string} stacks */
export const flamed = (stacks) =>
  inBrowser(async (page) => {
    await page.goto(`${pageWith(stacks)}#at=0.0.0&tab=overview`);
    await page.waitForSelector(".overview");
    await sleep(SETTLING);
    const time = await page.evaluate(async (selector) => {
      const shown = /** @type {Probes} */ (/** @type {unknown} */ (window)).whenShown(selector);
      const start = performance.now();
      /** @type {HTMLElement} */ (document.querySelector("[data-tab=inlining]")).click();
      return (await shown) - start;
    }, FLAME);
    const ZOOMS = 10;
    const before = await busy(page);
    for (let zoom = 0; zoom < ZOOMS; zoom++) {
      await page.evaluate((selector) => /** @type {HTMLElement} */ (document.querySelectorAll(selector)[4]).click(), FLAME);
      await sleep(100);
    }
    return { time, zoom: ((await busy(page)) - before) / ZOOMS };
  });

/** For how many milliseconds the page's thread has worked. @param {Page} page */
const busy = async (page) => 1000 * ((await page.metrics()).TaskDuration ?? NaN);

/** Milliseconds that the page's thread works for one keystroke in the note of Overview, with drawing. @param {string} saved */
export const typed = (saved) =>
  inBrowser(async (page) => {
    const TEXT = "the check stays in the loop";
    await page.goto(`${pageWith(saved)}#at=0.0.0&tab=overview`);
    await page.waitForSelector(NOTE);
    await page.focus(NOTE);
    await sleep(SETTLING);
    const before = await busy(page);
    await page.keyboard.type(TEXT, { delay: 100 });
    return ((await busy(page)) - before) / TEXT.length;
  });
