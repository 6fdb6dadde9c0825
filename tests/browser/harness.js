// Starts a real browser on pages that the built command writes.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DEMO = join(ROOT, "tests/logs/demo.log");
export const BROWSER = process.env.HOTLOOP_BROWSER === "firefox" ? "firefox" : "chrome";
const BINARY = resolve(ROOT, process.env.HOTLOOP_BIN ?? "target/release/hotloop");

/** @param {string} name */
export const own = (name) => join(ROOT, "tests/logs/own", name);

const scratch = mkdtempSync(join(tmpdir(), "hotloop-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A path in a fresh folder. @param {string} name */
export const scratchFile = (name) => join(mkdtempSync(join(scratch, "f")), name);

/** @param {string[]} args */
export const hotloop = (...args) => execFileSync(BINARY, args, { encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "pipe"] });

/** The `file://` address of a page with these logs. @param {string[]} logs */
export function pageWith(...logs) {
  const path = scratchFile("page.html");
  hotloop("html", ...logs, "-o", path);
  return pathToFileURL(path).href;
}

function executable() {
  const setting = BROWSER === "firefox" ? process.env.FIREFOX : process.env.CHROMIUM;
  const names = BROWSER === "firefox" ? ["firefox-esr", "firefox"] : ["chromium", "chromium-browser", "google-chrome"];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const apps = BROWSER === "firefox" ? ["Firefox.app/Contents/MacOS/firefox"] : ["Google Chrome.app/Contents/MacOS/Google Chrome"];
  const found = setting ?? [...onPath, ...apps.map((app) => `/Applications/${app}`)].find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or name it in $CHROMIUM or $FIREFOX.`);
  return found;
}

/** A browser with a fresh profile. `wasmMegabytes` caps the wasm's memory, in Chromium. @param {{dark?: boolean, wasmMegabytes?: number}} [options] */
export async function launch({ dark = false, wasmMegabytes } = {}) {
  const downloads = mkdtempSync(join(scratch, "downloads"));
  const chromeArguments = ["--disable-gpu", "--disable-quic", "--disable-component-update", `--blink-settings=preferredColorScheme=${dark ? 0 : 1}`];
  if (wasmMegabytes) chromeArguments.push(`--js-flags=--wasm-max-mem-pages=${wasmMegabytes * 16}`);
  if (process.getuid?.() === 0) chromeArguments.push("--no-sandbox");
  const browser = await puppeteer.launch({
    browser: BROWSER,
    executablePath: executable(),
    defaultViewport: { width: 1440, height: 900 },
    protocolTimeout: 900_000,
    ...(BROWSER === "chrome"
      ? { args: chromeArguments, downloadBehavior: { policy: "allow", downloadPath: downloads } }
      : {
          extraPrefsFirefox: {
            // Puppeteer turns this off, which would give all files one storage.
            "security.fileuri.strict_origin_policy": true,
            "browser.download.folderList": 2,
            "browser.download.dir": downloads,
            "browser.download.alwaysOpenPanel": false,
            "browser.download.viewableInternally.enabledTypes": "",
            "layout.css.prefers-color-scheme.content-override": dark ? 0 : 1,
          },
        }),
  });
  return { browser, downloads };
}

/**
 * Opens a page. `faults` collects console errors, and requests for anything but the page itself.
 * @param {import("puppeteer-core").Browser} browser @param {string} url
 */
export async function open(browser, url) {
  const page = await browser.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`error: ${error}`));
  page.on("request", (request) => {
    const isOwn = /^(data|blob):/.test(request.url()) || request.url().split("#")[0] === url.split("#")[0];
    if (!isOwn) faults.push(`request: ${request.url()}`);
  });
  await page.goto(url);
  await page.waitForSelector(".frame:not(#first-sight, :has(.starting))");
  return { page, faults };
}

/** Drops files from disk on the page. @param {import("puppeteer-core").Page} page @param {string[]} paths */
export async function drop(page, ...paths) {
  if (BROWSER === "chrome") {
    const session = await page.createCDPSession();
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await session.send("Input.dispatchDragEvent", { type, x: 700, y: 400, data: { items: [], files: paths, dragOperationsMask: 1 } });
    }
    return session.detach();
  }
  // Firefox's driver cannot drag from outside, so the same event is made in the page.
  const files = paths.map((path) => [basename(path), readFileSync(path).toString("base64")]);
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, data] of files) dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

/** Pastes through the browser's own clipboard. @param {import("puppeteer-core").Page} page @param {string} text */
export async function paste(page, text) {
  await page.evaluate((text) => {
    const field = Object.assign(document.body.appendChild(document.createElement("textarea")), { id: "carrier", value: text });
    field.focus();
    field.select();
  }, text);
  await shortcut(page, "c");
  await page.$eval("#carrier", (field) => field.remove());
  await shortcut(page, "v");
}

/** What the page has copied. @param {import("puppeteer-core").Page} page */
export async function clipboard(page) {
  await page.waitForFunction(() => document.querySelector(".toast")?.textContent?.includes("copied"));
  await page.evaluate(() => Object.assign(document.body.appendChild(document.createElement("textarea")), { id: "carrier" }).focus());
  await shortcut(page, "v");
  return page.$eval("textarea#carrier", (field) => (field.remove(), field.value));
}

/** @param {import("puppeteer-core").Page} page @param {"c" | "v"} key */
async function shortcut(page, key) {
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await page.keyboard.down(modifier);
  await page.keyboard.press(key, { commands: [key === "c" ? "Copy" : "Paste"] });
  await page.keyboard.up(modifier);
}

/** Waits for a download, and returns its path. @param {string} folder @param {() => Promise<unknown>} start */
export async function download(folder, start) {
  const before = new Set(readdirSync(folder));
  await start();
  for (let attempt = 0; attempt < 600; attempt++) {
    const fresh = readdirSync(folder).filter((name) => !before.has(name));
    // Firefox first writes to a random name with a single dot, and may replace an empty file of the final name.
    const path = fresh.length === 1 && /\..+\.(html|svg)$/.test(fresh[0]) && join(folder, fresh[0]);
    if (path && /<\/(html|svg)>\s*$/.test(await readFile(path, "utf8").catch(() => ""))) {
      // Out of the way, so that another download of this name is seen as new.
      const moved = scratchFile(fresh[0]);
      renameSync(path, moved);
      return moved;
    }
    await new Promise((done) => setTimeout(done, 50));
  }
  throw new Error("nothing was downloaded");
}
