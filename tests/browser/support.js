// What the tests share: a browser per file, and a check that no test leaves a fault behind.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { download, launch, open, scratchFile } from "./harness.js";

export const session = {};
before(async () => Object.assign(session, await launch()));
after(() => session.browser.close());

/** A test on a page. It fails on any console error or request. */
export function pageTest(name, url, body) {
  test(name, async () => {
    const { page, faults } = await open(session.browser, url());
    try {
      await body(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.evaluate(() => localStorage.clear());
      await page.close();
    }
  });
}

/** Runs `body` in a browser that has never seen anything. */
export async function inFreshProfile(url, body, options) {
  const fresh = await launch(options);
  try {
    const { page, faults } = await open(fresh.browser, url);
    await body(page, { ...fresh, faults });
    assert.deepEqual(faults, []);
  } finally {
    await fresh.browser.close();
  }
}

const read = (page, selector) => page.$$eval(selector, (all) => all.map((one) => (one.matches("textarea") ? one.value : one.textContent)).join(" | ").replace(/\s+/g, " "));

/** Waits until the elements' text holds every part. */
export async function shows(page, selector, ...parts) {
  for (let attempt = 0; ; attempt++) {
    const text = await read(page, selector).catch(() => "");
    const missing = parts.find((part) => !text.includes(part));
    if (missing === undefined) return;
    assert.ok(attempt < 300, `${selector} lacks “${missing}”: ${text.slice(0, 400)}`);
    await new Promise((done) => setTimeout(done, 50));
  }
}

/** It waits for the element: on a busy machine, a list draws its rows a task after itself. */
export const click = async (page, selector) => (await page.waitForSelector(selector)).click();

export async function clickText(page, selector, text) {
  await shows(page, selector, text);
  for (const element of await page.$$(selector)) {
    if (await element.evaluate((one, text) => one.textContent.replace(/\s+/g, " ").includes(text), text)) return element.click();
  }
}

export const row = (address) => `.row[data-address$="${address}"]`;
export const count = (page, selector) => page.$$eval(selector, (all) => all.length);

/** A file with this content, in a fresh folder. */
export function file(name, content) {
  const path = scratchFile(name);
  writeFileSync(path, content);
  return path;
}

/** Saves the page with Share, and returns the path of the download. */
export async function save(page, downloads) {
  if (!(await page.$("dialog"))) await clickText(page, "header button", "Share");
  const path = await download(downloads, () => clickText(page, "dialog button", "Save page"));
  await page.waitForSelector("dialog", { hidden: true });
  return path;
}

/** Chooses the log of this name in the header, unless it is the only one. */
export async function chooseLog(page, name) {
  await shows(page, "header .identity", name);
  const value = await page.$$eval("header option", (all, name) => all.find((one) => one.textContent.includes(name))?.value, name);
  if (value !== undefined) await page.select("header select", value);
}

/** Waits until IndexedDB holds this many files of the page's tab. */
export const hasKept = (page, files) =>
  page.waitForFunction(async (files) => {
    const list = Object.values(sessionStorage)[0];
    if (!list || !(await indexedDB.databases()).some((one) => one.name === "hotloop")) return false;
    const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    const database = await result(indexedDB.open("hotloop"));
    const keys = await result(database.transaction("files").objectStore("files").getAllKeys());
    database.close();
    return keys.filter((key) => key.startsWith(JSON.parse(list).tab)).length === files;
  }, { polling: 50 }, files);

/** Fails if axe finds anything serious on the page as it is. */
export async function audit(page, what) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"], preload: false }));
  const serious = violations.filter((one) => ["serious", "critical"].includes(one.impact));
  assert.deepEqual(serious.map((one) => `${what}: ${one.id}: ${one.nodes[0].html.slice(0, 150)} ${one.nodes[0].failureSummary}`), []);
}
