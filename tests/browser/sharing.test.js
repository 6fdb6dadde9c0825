import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { DEMO, ROOT, clipboard, download, drop, hotloop, own, pageWith, paste, scratchFile } from "./harness.js";
import { click, clickText, count, file, hasKept, inFreshProfile, pageTest, row, save, session, shows } from "./support.js";

const MARKUP = "</script><img src=x> <b>vectorised</b>";
const pair = () => pageWith(own("pair-before.log"), own("pair-after.log"));

async function replaceNote(page, text) {
  await page.bringToFront();
  await (await page.waitForSelector("textarea.note")).evaluate((field) => (field.focus(), field.select()));
  await page.keyboard.press("Backspace");
  await page.keyboard.type(text);
}

const hasNote = (page, text) => page.waitForFunction((text) => document.querySelector("textarea.note")?.value === text, { polling: 50 }, text);

async function noteOnComparison(page) {
  await clickText(page, ".scoreboard .link", "Sum.ints");
  await shows(page, ".verdict", "11.3× faster");
  await page.type(".verdict textarea", MARKUP);
  await shows(page, ".verdict textarea", MARKUP);
}

async function hasComparisonAndNote(page) {
  await shows(page, ".verdict h1", "pair-after.log is 11.3× faster than pair-before.log.");
  await shows(page, ".verdict textarea", MARKUP);
  assert.equal(await count(page, "img"), 0);
}

pageTest("a saved comparison opens in a fresh profile with its view and note, and saves again", pair, async (page) => {
  await noteOnComparison(page);
  let again;
  await inFreshProfile(pathToFileURL(await save(page, session.downloads)).href, async (copy, { downloads }) => {
    await hasComparisonAndNote(copy);
    again = await save(copy, downloads);
  });
  await inFreshProfile(pathToFileURL(again).href, hasComparisonAndNote);
  assert.ok(hotloop("compare", again).includes(MARKUP));
});

pageTest("a link carries a comparison and its note to a fresh profile", () => pageWith(), async (page) => {
  await drop(page, own("pair-before.log"), own("pair-after.log"));
  await noteOnComparison(page);
  await clickText(page, "header button", "Share");
  await clickText(page, "dialog button", "Copy link");
  await inFreshProfile(await clipboard(page), async (copy) => {
    await hasComparisonAndNote(copy);
    await copy.reload();
    await hasComparisonAndNote(copy);
  });
});

pageTest("a dropped log, its view and its notes survive a reload", () => pageWith(), async (page) => {
  await drop(page, DEMO);
  await clickText(page, ".benchmark", "RangeCheck.kept");
  await (await page.waitForSelector(`${row("b590")} .address`)).click();
  await page.keyboard.press("a");
  await page.keyboard.type("the last check");
  await page.waitForFunction(() => location.hash.includes("b590"));
  await hasKept(page, 1);
  await page.reload();
  await shows(page, ".row.cursor", "13.89%");
  await shows(page, ".note-row", "the last check");
});

pageTest("two tabs with one log keep each other's notes", () => `${pageWith(own("pair-before.log"))}#at=0.0.0&tab=code`, async (page) => {
  const other = await page.browserContext().newPage();
  await other.goto(page.url());
  const write = async (tab, benchmark, text) => {
    await tab.bringToFront();
    await (await tab.$$(".benchmark"))[benchmark].click();
    await tab.waitForFunction((at) => location.hash.includes(`at=0.${at}.0`), {}, benchmark);
    await tab.type("textarea.note", text);
  };
  const hasStored = (tab, text) => tab.waitForFunction((text) => Object.values(localStorage).join().includes(text), { polling: 50 }, text);
  await other.waitForSelector("textarea.note");
  await write(page, 0, "from the first");
  await hasStored(other, "from the first");
  await write(other, 1, "from the second");
  await hasStored(page, "from the second");
  await other.close();
  await page.reload();
  await shows(page, "textarea.note", "from the first");
  await hasStored(page, "from the second");
});

pageTest("notes that the browser will not store are not lost silently", () => pageWith(DEMO), async (page) => {
  await page.waitForSelector("textarea.note");
  await page.evaluate(() => (Storage.prototype.setItem = () => { throw new Error("full"); }));
  await page.type("textarea.note", "x");
  await shows(page, ".risk", "Save the page");
  const asks = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  assert.equal(await asks(), true);
  await save(page, session.downloads);
  await page.waitForSelector(".risk", { hidden: true });
  assert.equal(await asks(), false);
});

pageTest("script tags in a method name stay text, also in a saved copy", () => pageWith(), async (page) => {
  const name = "<script>document.title='ran'</script>";
  const log = scratchFile("evil.log");
  writeFileSync(log, readFileSync(own("single-default.log"), "utf8").replaceAll("::ints", `::${name}`).replaceAll("Sum.ints", `Sum.<script>x</script>`));
  await drop(page, log);
  const check = async (page) => {
    await shows(page, ".frames", name);
    await shows(page, "h1", "Sum.<script>x</script>");
    assert.notEqual(await page.title(), "ran");
  };
  await check(page);
  await inFreshProfile(pathToFileURL(await save(page, session.downloads)).href, check);
});

pageTest("one benchmark can be saved without local paths, and reads without script", () => `${pageWith("--keep-private", DEMO)}#at=0.9.0`, async (page) => {
  await clickText(page, "header button", "Share");
  await clickText(page, "dialog label", "only RangeCheck.kept");
  await shows(page, ".removals", "/opt/jdk-21/bin/java");
  const saved = await save(page, session.downloads);
  const { benchmarks } = JSON.parse(hotloop("json", saved));
  assert.deepEqual(benchmarks.map((one) => [one.name, one.setup.vm_invoker]), [["demo.RangeCheck.kept", "…/java"]]);
  // As a CI server's preview does it: scripts are forbidden, but not turned off.
  const preview = scratchFile("preview.html");
  writeFileSync(preview, readFileSync(saved, "utf8").replace(/script-src [^;]*/, "script-src 'none'"));
  const plain = await session.browser.newPage();
  await plain.goto(pathToFileURL(preview).href);
  const text = await plain.evaluate(() => document.body.innerText);
  await plain.setViewport({ width: 320, height: 700 });
  const lines = await plain.$$eval("#preview td[align=right]", (cells) =>
    cells.map((cell) => (getSelection().selectAllChildren(cell), getSelection().getRangeAt(0).getClientRects().length)));
  assert.ok(Math.max(...lines) === 1 && (await plain.evaluate(() => document.documentElement.scrollWidth)) <= 320, `${lines}`);
  await plain.close();
  assert.ok(text.includes("551.602") && text.includes("4 range checks") && !text.includes("Sum.ints"), text);
});

pageTest("a dropped page is read as data, and a newer one is refused", () => pageWith(), async (page) => {
  const fixture = `${ROOT}/tests/fixtures/format-1.html`;
  await drop(page, fixture);
  await shows(page, ".verdict textarea", "Same loop.");
  assert.notEqual(await page.title(), "this script ran");
  const newer = scratchFile("newer.html");
  writeFileSync(newer, readFileSync(fixture, "utf8").replace('"format":1', '"format":4'));
  await drop(page, newer);
  await shows(page, ".toast.error", "has format 4");
});

pageTest("a loop leaves as Markdown that reads back, as a link and as a picture", () => `${pageWith(DEMO)}#at=0.9.0`, async (page) => {
  const svg = readFileSync(await download(session.downloads, () => clickText(page, ".loop-card button", "SVG")), "utf8");
  assert.equal(await page.evaluate((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("parsererror").length, svg), 0);
  assert.ok(svg.includes(">53.08%<") && svg.includes("<path"));
  await clickText(page, ".loop-card button", "Link");
  const link = await clipboard(page);
  await clickText(page, ".loop-card button", "Markdown");
  await shows(page, ".toast", "Markdown copied");
  await paste(page, await clipboard(page));
  await shows(page, "header option:checked", "pasted text");
  await shows(page, "h1", "RangeCheck.kept");
  await shows(page, ".row.loop", "93.31%", "index +4");
  await inFreshProfile(pageWith() + link.slice(link.indexOf("#")), (copy) => shows(copy, ".row.cursor", "53.08%"));
});

pageTest("what is too long for a link is offered as a file", () => pageWith(own("savelog.hotspot-annotated.txt.gz")), async (page) => {
  await clickText(page, "header button", "Share");
  await shows(page, "dialog .link-state", "There is no link", "Save the page instead");
});

pageTest("a note that one tab corrects or deletes stays so in the other", () => `${pageWith(own("pair-before.log"))}#at=0.0.0&tab=overview`, async (page) => {
  const other = await page.browserContext().newPage();
  await other.goto(page.url());
  await other.waitForSelector("textarea.note");
  await replaceNote(page, "4 checks");
  await hasNote(other, "4 checks");
  await replaceNote(other, "3 checks");
  await hasNote(page, "3 checks");
  const sent = await save(other, session.downloads);
  await other.close();
  await replaceNote(page, "");
  await page.reload();
  await hasNote(page, "");
  await drop(page, sent, own("src/Sum.java"));
  await hasKept(page, 1);
  await hasNote(page, "");
});

pageTest("a reply to a stripped page joins its log, and a true conflict is marked", () => pageWith(), async (page) => {
  await drop(page, file("ann-run.log", readFileSync(DEMO, "utf8").replaceAll("/opt/jdk-21", "/home/ann/jdk 21")));
  await clickText(page, ".benchmark", "RangeCheck.kept");
  await click(page, "[data-tab=overview]");
  await clickText(page, "header button", "Share");
  await clickText(page, "dialog label", "only RangeCheck.kept");
  await shows(page, ".removals", "/home/ann/jdk 21/bin/java");
  let reply;
  await inFreshProfile(pathToFileURL(await save(page, session.downloads)).href, async (copy, { downloads }) => {
    await shows(copy, "header .log-name", "-run.log");
    assert.doesNotMatch(await copy.$eval(".frame", (frame) => frame.textContent), /\bann\b/);
    await replaceNote(copy, "yours");
    reply = await save(copy, downloads);
  });
  await replaceNote(page, "mine");
  await drop(page, reply);
  await hasNote(page, "[Conflicting edit 1 of 2]\nmine\n\n[Conflicting edit 2 of 2]\nyours");
  assert.equal(await count(page, "header select"), 0);
});

pageTest("the note on a comparison says when its sides are swapped", pair, async (page) => {
  await page.type(".verdict textarea", "A allocates");
  await clickText(page, ".pickers button", "Swap");
  await shows(page, ".verdict .swapped", "its A is B here");
  await hasNote(page, "A allocates");
});

pageTest("a stored note of format 1 whose log now reads differently is listed, and attached again", () => `${pageWith(DEMO)}#at=0.0.0&tab=overview`, async (page) => {
  const item = { notes: [{ note: { at: "0.3.0", rows: "7f3a582fb568", text: "from the first release" }, other_log: null }], seen: [] };
  await page.evaluate((item) => localStorage.setItem("hotloop:notes:1:0123456789abcdef-7", item), JSON.stringify(item));
  await page.reload();
  await clickText(page, ".elsewhere summary", "1 note on other logs");
  await clickText(page, ".detached button", "Attach here");
  await page.waitForSelector(".elsewhere", { hidden: true });
  await clickText(page, ".overview .card .link", "RangeCheck.kept, …b568");
  await shows(page, ".note-row", "from the first release");
});

pageTest("a saved page is named after all of its log's name", () => pageWith(file("jmh-1.15-csv-fast.log", readFileSync(DEMO))), async (page) => {
  assert.equal(basename(await save(page, session.downloads)), "jmh-1.15-csv-fast.hotloop.html");
});

pageTest("a link opens with the punctuation of its sentence behind it", () => pageWith(), async (page) => {
  const link = readFileSync(`${ROOT}/tests/fixtures/format-1.link`, "utf8").trim();
  await paste(page, `https://example.org/hotloop/${link}).`);
  await shows(page, ".verdict textarea", "Same loop.");
  await inFreshProfile(`${pageWith()}${link}.`, (copy) => shows(copy, ".verdict textarea", "Same loop."));
});

pageTest("Share lists the source files that the code comes from, and can leave them out", () => pageWith(own("single-default.log")), async (page) => {
  await drop(page, own("src/Sum.java"), own("src/Words.java"));
  await shows(page, ".toast", "Added Sum.java and Words.java");
  await clickText(page, "header button", "Share");
  await shows(page, "dialog label", "Include the source files (1)");
  await shows(page, ".carried", "Sum.java");
  await inFreshProfile(pathToFileURL(await save(page, session.downloads)).href, (copy) => shows(copy, ".source-line", "for ("));
  await clickText(page, "header button", "Share");
  await clickText(page, "dialog label", "Include the source files");
  const without = readFileSync(await save(page, session.downloads), "utf8");
  assert.equal(JSON.parse(/id="hotloop-data">([^<]*)<\/script>\n<!--hotloop:end/.exec(without)[1]).sources, undefined);
  assert.doesNotMatch(without.split(/<!--hotloop:\w+-->/)[1], /for \(|\+= /);
});

const SECRETS = `${ROOT}/tests/cases/safety/secrets.log`;

pageTest("links and Markdown are masked, until the checkbox turns that off", () => pageWith(), async (page) => {
  const unpacked = (link) => gunzipSync(Buffer.from(link.split("#data=")[1], "base64url")).toString();
  const copied = async (where, button) => {
    await page.waitForSelector(".toast", { hidden: true });
    await clickText(page, where, button);
    const text = await clipboard(page);
    await page.keyboard.press("Escape");
    return text;
  };
  await drop(page, SECRETS);
  await page.waitForSelector(".row");
  await page.keyboard.press("l");
  const shared = [unpacked(await copied(".exports button", "Link")), await copied(".exports button", "Markdown")];
  await clickText(page, "header button", "Share");
  await shows(page, ".removals", "made-up-one", "made-up-three");
  shared.push(unpacked(await copied("dialog button", "Copy link")));
  assert.deepEqual(shared.filter((text) => /made-up|qwenlyth/.test(text) || !text.includes("<masked")), []);
  await clickText(page, "header button", "Share");
  await clickText(page, "dialog label", "Mask what is private");
  assert.match(unpacked(await copied("dialog button", "Copy link")), /made-up-one/);
});

const opened = () => pathToFileURL(hotloop(own("with-gc.log"), "--no-open").trim()).href;

pageTest("notes come back when the command opens the same log again", opened, async (page) => {
  const again = async () => {
    await page.goto("about:blank");
    await page.goto(opened());
    await page.waitForSelector(".row");
  };
  await again();
  await page.keyboard.press("a");
  await replaceNote(page, "Still here.");
  await again();
  await hasNote(page, "Still here.");
});

pageTest("notes and files that release d696040 stored open whole", () => pageWith(), async (page) => {
  const stored = JSON.parse(readFileSync(`${ROOT}/tests/fixtures/stored-notes-2-kept-files-1.json`, "utf8"));
  const contents = [own("single-default.log"), own("src/Sum.java")].map((path) => readFileSync(path, "utf8"));
  await page.evaluate(async ({ notes, list, files }, contents) => {
    Object.assign(localStorage, notes);
    sessionStorage.setItem(`hotloop:open:${location.href.split("#")[0]}`, list);
    const opening = indexedDB.open("hotloop", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    await new Promise((done) => (opening.onsuccess = done));
    const transaction = opening.result.transaction("files", "readwrite");
    files.forEach((key, index) => transaction.objectStore("files").put(new Blob([contents[index]]), key));
    await new Promise((done) => (transaction.oncomplete = done));
  }, stored, contents);
  await page.reload();
  await shows(page, ".source-line", "for (");
  await hasNote(page, "The loads wait.");
});
