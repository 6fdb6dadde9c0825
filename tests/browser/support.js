// What the tests share: a browser per file, and a check that no test leaves a fault behind.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, open } from "./harness.js";

export const session = {};
before(async () => Object.assign(session, await launch()));
after(() => session.browser.close());

/** A test on a page. It fails on any console error or request. */
export function pageTest(name, url, body) {
  test(name, async () => {
    const { page, faults } = await open(session.browser, url());
    try {
      await page.evaluate(() => localStorage.clear());
      await body(page);
      assert.deepEqual(faults, []);
    } finally {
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

export async function clickText(page, selector, text) {
  await shows(page, selector, text);
  for (const element of await page.$$(selector)) {
    if (await element.evaluate((one, text) => one.textContent.replace(/\s+/g, " ").includes(text), text)) return element.click();
  }
}

export const row = (address) => `.row[data-address$="${address}"]`;
export const count = (page, selector) => page.$$eval(selector, (all) => all.length);
