// How files come in, and what a reload keeps of them.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { crc32, deflateRawSync, gzipSync } from "node:zlib";
import { BROWSER, DEMO, ROOT, drop, own, pageWith, paste, scratchFile } from "./harness.js";
import { chooseLog, click, clickText, count, file, hasKept, inFreshProfile, pageTest, save, session, shows } from "./support.js";

const empty = () => pageWith();
const SAVED_LOG = "savelog.hotspot-annotated.txt.gz";
const logNames = (page) => page.$$eval("header option, header .log-name", (all) => all.map((one) => one.textContent.replace(/^[AB] · | · JDK.*/g, "")));

/** A zip of these files. Those that end in `.gz` are stored, and the others deflated. */
function zip(files) {
  const little = (...fields) => Buffer.concat(fields.map(([size, value]) => Buffer.from(new Uint32Array([value]).buffer, 0, size)));
  const [bodies, directory] = [[], []];
  for (const [name, content] of Object.entries(files)) {
    const isStored = name.endsWith(".gz");
    const packed = isStored ? content : deflateRawSync(content);
    const head = little([2, 20], [2, 0], [2, isStored ? 0 : 8], [4, 0x210000], [4, crc32(content)], [4, packed.length], [4, content.length], [2, name.length], [2, 0]);
    directory.push(little([4, 0x02014b50], [2, 20]), head, little([2, 0], [2, 0], [2, 0], [4, 0], [4, Buffer.concat(bodies).length]), Buffer.from(name));
    bodies.push(little([4, 0x04034b50]), head, Buffer.from(name), packed);
  }
  const [entries, sizes] = [Object.keys(files).length, [directory, bodies].map((parts) => [4, Buffer.concat(parts).length])];
  return Buffer.concat([...bodies, ...directory, little([4, 0x06054b50], [4, 0], [2, entries], [2, entries], ...sizes, [2, 0])]);
}

async function hasJoinedRun(page) {
  await shows(page, ".title", "filled in from the saved log");
  await shows(page, ".source-line", "for (");
  assert.equal(await count(page, ".toast.error"), 0);
}

pageTest("a zip opens as its log, side file and source, and the rest is passed over", empty, async (page) => {
  const files = { "run/savelog.log": "savelog.log", [`run/side/${SAVED_LOG}`]: SAVED_LOG, "run/src/Max.java": "src/Max.java", "run/result.json": "with-gc.json" };
  const content = Object.fromEntries(Object.entries(files).map(([name, path]) => [name, readFileSync(own(path))]));
  await drop(page, file("run.zip", zip({ ...content, "run/README.txt": Buffer.from("Run it twice.") })));
  await hasJoinedRun(page);
  await hasKept(page, 3);
  await page.reload();
  await hasJoinedRun(page);
  await drop(page, file("other.zip", zip({ "README.txt": Buffer.from("Nothing here.") })));
  await shows(page, ".toast.error", "other.zip", "No JMH output");
});

// Firefox's driver cannot drag from outside the page, and a page cannot make a folder.
if (BROWSER === "chrome") {
  const folder = scratchFile("run");
  mkdirSync(join(folder, "src"), { recursive: true });
  for (const name of ["savelog.log", SAVED_LOG, "src/Max.java", "with-gc.json"]) copyFileSync(own(name), join(folder, name));
  writeFileSync(join(folder, "notes.txt"), "Run it twice.");

  pageTest("a folder opens likewise", empty, async (page) => {
    await drop(page, folder);
    await hasJoinedRun(page);
  });

  test("a folder also opens without handles, which other browsers lack", async () => {
    const html = readFileSync(fileURLToPath(empty()));
    const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(html));
    await new Promise((done) => server.listen(0, "127.0.0.1", done));
    await inFreshProfile(`http://127.0.0.1:${server.address().port}/`, async (page) => {
      await page.evaluate(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
      await drop(page, folder);
      await hasJoinedRun(page);
    }).finally(() => server.close());
  });
}

pageTest("the size limit is for all logs of a page together", empty, async (page) => {
  const block = gzipSync(Buffer.alloc(1 << 20, "nothing of interest, at some length\n"));
  const log = (megabytes) => Buffer.concat([gzipSync(readFileSync(DEMO)), ...Array(megabytes).fill(block)]).toString("base64");
  const logs = [{ name: "a.log", gzip: log(20) }, { name: "b.log", gzip: log(500) }];
  await drop(page, file("two.html", pageOf({ format: 1, logs })));
  await page.waitForSelector(".toast.error", { timeout: 120_000 });
  await shows(page, ".toast.error", "two.html", "too large");
  assert.equal(await count(page, ".start"), 1);
});

const pageOf = (payload) => readFileSync(`${ROOT}/tests/fixtures/format-1.html`, "utf8").replace(/\{"format".*\}/, JSON.stringify(payload));

pageTest("a page with no logs is refused, and the error goes with Esc or a good log", empty, async (page) => {
  const hollow = file("hollow.html", pageOf({ format: 1, logs: [], view: "at=0.0.0" }));
  for (const clear of [() => page.keyboard.press("Escape"), () => drop(page, DEMO)]) {
    await drop(page, hollow);
    await shows(page, ".toast.error", "no log inside");
    await clear();
    await page.waitForSelector(".toast.error", { hidden: true });
  }
});

pageTest("an address without its log says so, and its view waits for the log", () => `${pageWith()}#at=0.9.0&tab=code`, async (page) => {
  await shows(page, ".toast.error", "carries no log");
  await drop(page, DEMO);
  await shows(page, "h1", "RangeCheck.kept");
});

pageTest("a reload keeps a large log, the small one after it and source files, until they are closed", empty, async (page) => {
  await drop(page, file("large.log", readFileSync(DEMO, "utf8").repeat(12)));
  await shows(page, "header", "large.log");
  await drop(page, own("single-default.log"), own("src/Sum.java"));
  await hasKept(page, 3);
  await page.reload();
  await shows(page, ".source-line", "for (");
  assert.deepEqual([await logNames(page), await page.$eval("header select", (list) => list.value)], [["large.log", "single-default.log"], "1"]);
  await chooseLog(page, "large.log");
  await click(page, "header .close");
  await hasKept(page, 2);
  await page.reload();
  await shows(page, "header .log-name", "single-default.log");
});

pageTest("a browser that will not keep a log is reported, before and after the reload", empty, async (page) => {
  await page.evaluate(() => (IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); }));
  await drop(page, DEMO);
  await shows(page, ".toast.error", "refused to keep demo.log");
  await page.reload();
  await shows(page, ".toast.error", "has not kept demo.log");
});

pageTest("logs of one name, and pastes, are told apart", empty, async (page) => {
  await drop(page, file("perfasm.log", readFileSync(own("pair-before.log"))));
  await (await page.waitForSelector("[data-tab=compare]")).click();
  await drop(page, file("perfasm.log", readFileSync(own("pair-after.log"))));
  await shows(page, ".verdict h1", "perfasm.log (2) is 3.36× faster than perfasm.log");
  for (const [name, title] of [["two-columns.txt", "pasted text"], ["bare-loop.txt", "pasted text (2)"], ["riscv.txt", "pasted text (3)"]]) {
    await paste(page, readFileSync(`${ROOT}/tests/logs/pasted/${name}`, "utf8"));
    await shows(page, "header select", title);
  }
  assert.equal(new Set(await logNames(page)).size, 5);
});

pageTest("direction overrides in a log, its name or a source file are shown, and not obeyed", empty, async (page) => {
  const log = readFileSync(own("single-default.log"), "utf8").replaceAll("Sum.ints", "Sum.in\u202ets");
  await drop(page, file("gol.\u202eexe", log), file("Sum.java", readFileSync(own("src/Sum.java"), "utf8").replaceAll("for (", "/*\u202e*/ for (")));
  await shows(page, ".source-line", "for (");
  for (const tab of ["code", "overview", "inlining", "raw"]) {
    await click(page, `[data-tab=${tab}]`);
    await page.waitForSelector(`[data-tab=${tab}][aria-current]`);
    assert.ok(!(await page.evaluate(() => document.title + document.querySelector(".frame").outerHTML)).includes("\u202e"), tab);
  }
  assert.match(await page.title(), /Sum\.in\\u202Ets/i);
});

pageTest("the page asks for the side files that its log names, and a saved page carries them", empty, async (page) => {
  const library = (name) => `${ROOT}/tests/logs/library/${name}`;
  const side = (name) => library(`side/s25/lib.${name}.gz`);
  await drop(page, library("jdk25-stock.log.gz"));
  await clickText(page, ".benchmark", "Frames.slow");
  await shows(page, ".lacking", "lib.Frames.slow-AverageTime.perf for exact heat", "lib.Frames.slow-AverageTime.log for");
  await drop(page, side("Frames.slow-AverageTime.perf"), side("Dot.fast-AverageTime.perf"));
  // The request in the same title also speaks of exact heat.
  await shows(page, ".title h1 + p", "exact heat");
  await shows(page, "h1", "Frames.slow");
  await shows(page, ".lacking", "Drop lib.Frames.slow-AverageTime.log for the JIT's decisions.");
  await drop(page, side("Frames.slow-AverageTime.log"));
  await page.waitForSelector(".lacking", { hidden: true });
  await clickText(page, "header button", "Share");
  await clickText(page, "dialog label", "only Frames.slow");
  await shows(page, ".side-files", "2 side files, and nothing of 1 more");
  await inFreshProfile(pathToFileURL(await save(page, session.downloads)).href, async (copy) => {
    await shows(copy, ".title h1 + p", "exact heat", "filled in from the saved log");
    await shows(copy, "main", "decodeBig");
    assert.equal(await count(copy, ".lacking"), 0);
  });
});

if (BROWSER === "chrome") {
  test("a log that does not fit the memory gets a message, and the open one stays", () =>
    inFreshProfile(pageWith(DEMO), async (page) => {
      await drop(page, file("huge.log.gz", Buffer.concat(Array(300).fill(gzipSync(readFileSync(DEMO))))));
      await shows(page, ".toast.error", "huge.log.gz", "not enough memory");
      await page.keyboard.press("]");
      await shows(page, "h1", "types=3");
    }, { wasmMegabytes: 40 }));
}

pageTest("a zip's gzipped entry opens although it is deflated too", empty, async (page) => {
  await drop(page, `${ROOT}/tests/cases/safety/deflated-gz.zip`);
  await shows(page, "header", "a.log", "b.log");
});

pageTest("a later visit is offered the log, and closing it there leaves the first tab's", empty, async (page) => {
  await drop(page, own("single-default.log"));
  await hasKept(page, 1);
  const later = await session.browser.newPage();
  await later.goto(page.url());
  await clickText(later, ".earlier button", "Open single-default.log");
  await hasKept(later, 1);
  await click(later, "header .close");
  await hasKept(later, 0);
  await later.close();
  await page.bringToFront();
  await page.reload();
  await shows(page, "header .log-name", "single-default.log");
});
