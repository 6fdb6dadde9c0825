import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { DEMO, ROOT, drop, hotloop, own, pageWith, paste } from "./harness.js";
import { chooseLog, click, clickText, count, inFreshProfile, pageTest, row, shows } from "./support.js";

const empty = () => pageWith();
const kept = () => `${pageWith(DEMO)}#at=0.9.0`;

pageTest("a dropped log opens with its hottest loop in view", empty, async (page) => {
  await drop(page, DEMO);
  await shows(page, "h1", "Dispatch.totalArea (types=1)");
  await shows(page, ".row.loop", "Main loop 91.86%", "4 type checks", "index +4");
  assert.ok(await (await page.$(".row.cursor")).isIntersectingViewport());
  await shows(page, row("1385"), "20.90%", "imul");
});

pageTest("pasted text opens, and bad input leaves it open", empty, async (page) => {
  await paste(page, readFileSync(`${ROOT}/tests/logs/pasted/two-columns.txt`, "utf8"));
  await shows(page, ".row.cursor", "50.00% 40.00%", "imul");
  await clickText(page, ".heads button", "event 2");
  await shows(page, ".row.loop", "72.25%");
  await paste(page, "no log at all");
  await shows(page, ".toast.error", "No JMH output", "-prof perfasm");
  await drop(page, own("no-perf-cycles.stderr.txt"));
  await shows(page, ".toast.error", "cpu-clock");
  await shows(page, ".row.cursor", "imul");
});

pageTest("the demo button and the file picker open logs side by side", empty, async (page) => {
  await clickText(page, ".start button", "Open the demo");
  await shows(page, ".statement", "A list is searched", "Checkout::before, near line 27");
  await page.keyboard.press("4");
  await shows(page, ".compare", "fixed is 98.9× faster", "ArrayList::contains");
  await page.keyboard.press("2");
  await clickText(page, ".benchmark", "Frames.slow");
  await shows(page, ".statement", "Confirmed");
  await (await page.$("#files")).uploadFile(own("toobig-20.log"));
  await shows(page, ".advice", "303 lines", "tooBigThreshold=2000");
  await chooseLog(page, "demo.log");
  await shows(page, ".sidebar", "Dot.slow");
});

pageTest("two logs open compared", () => pageWith(own("pair-before.log"), own("pair-after.log")), async (page) => {
  await shows(page, ".verdict", "pair-after.log is 11.3× faster");
  await click(page, ".scoreboard tbody tr:not(.current) .link");
  await shows(page, ".verdict", "pair-after.log is 3.36× faster", "The code allocates");
  await clickText(page, ".scoreboard .link", "Sum.ints");
  await shows(page, ".compare", "11.3× faster", "The loop is not vectorised", "512-bit", "-XX:-UseSuperWord");
  await page.keyboard.press("d");
  await shows(page, ".side-by-side .row.lit", "55f3", "vmovdqu32");
  await page.keyboard.press("s");
  await shows(page, ".scoreboard .current", "A 11.3× faster");
});

pageTest("a saved log fills in its report, and says when it is from another run", () => pageWith(own("savelog.log")), async (page) => {
  await shows(page, ".row.cursor", "3.79%");
  await drop(page, own("savelog.hotspot-annotated.txt.gz"));
  await shows(page, ".title", "filled in from the saved log");
  await drop(page, own("single-default.log"));
  await shows(page, ".advice", "it is from another run");
});

pageTest("loading shows progress and can be cancelled", kept, async (page) => {
  await shows(page, ".row.cursor", "53.08%");
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(Array(1500).fill(new Blob([text])), "large.log"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    new MutationObserver(() => document.querySelector(".toast.progress button")?.click() === undefined && (window.seen ||= document.querySelector(".toast.progress")?.textContent))
      .observe(document.body, { childList: true, subtree: true });
  }, readFileSync(DEMO, "utf8").replace(/\s+/g, " "));
  await page.waitForFunction(() => window.seen?.includes("Reading large.log") && !document.querySelector(".toast.progress"));
  assert.equal(await count(page, "header select"), 0);
  await shows(page, ".row.cursor", "53.08%");
});

/** Drops the demo, repeated, and gives the state of the page as soon as it has a hot line. */
const dropLarge = (page, copies, then = "") =>
  page.evaluate((text, copies, then) => new Promise((done) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(Array(copies).fill(new Blob([text])), "large.log"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    const observer = new MutationObserver(() => {
      if (!document.querySelector(".row.cursor")) return;
      observer.disconnect();
      const disabled = ["header .primary", "header .close", "textarea.note"].map((selector) => document.querySelector(selector).disabled);
      done({ toast: document.querySelector(".toast.progress span")?.textContent, row: document.querySelector(".row.cursor").textContent.replace(/\s+/g, " ").trim(), disabled });
      document.querySelector(then).click();
    });
    observer.observe(document.body, { childList: true, subtree: true });
  }), readFileSync(DEMO, "utf8"), copies, then);

pageTest("a large log shows its start while the rest is read, and the view stays", empty, async (page) => {
  const early = await dropLarge(page, 400, ".sidebar li:nth-child(2) .benchmark");
  assert.deepEqual([early.toast, early.disabled], ["Reading large.log. Only its start is shown so far.", [true, true, true]]);
  await page.waitForSelector("header .close:enabled");
  const benchmarks = 400 * JSON.parse(hotloop("json", DEMO)).benchmarks.length;
  await shows(page, ".sidebar .pager", `1 of ${Math.ceil(benchmarks / 50)}`);
  assert.equal(await count(page, "header select, .toast, textarea:disabled"), 0);
  assert.equal(await count(page, ".sidebar li:nth-child(2) .benchmark[aria-current]"), 1);
  await click(page, ".sidebar .benchmark");
  await shows(page, ".row.cursor", early.row);
});

pageTest("cancelling takes the start of a large log away again", empty, async (page) => {
  await dropLarge(page, 1500, ".toast.progress button");
  await page.waitForSelector(".start");
  assert.equal(await count(page, ".toast"), 0);
});

pageTest("window.hotloop.parse gives what the command gives", empty, async (page) => {
  const [fromText, fromBytes, error] = await page.evaluate((text) => {
    const fails = () => { try { hotloop.parse("nothing"); } catch (error) { return error.message; } };
    return [JSON.stringify(hotloop.parse(text)), JSON.stringify(hotloop.parse(new TextEncoder().encode(text))), fails()];
  }, readFileSync(DEMO, "utf8"));
  assert.deepEqual(JSON.parse(fromText), JSON.parse(hotloop("json", DEMO)));
  assert.ok(fromBytes === fromText);
  assert.match(error, /No JMH output/);
});

test("it works from a static host under any path, and cannot reach the network", async () => {
  const html = readFileSync(fileURLToPath(pageWith(DEMO)));
  const asked = [];
  const server = createServer((request, response) => (asked.push(request.url), response.setHeader("content-type", "text/html"), response.end(html)));
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  await inFreshProfile(`http://127.0.0.1:${server.address().port}/deep/path/`, async (page, { faults }) => {
    await shows(page, ".row.cursor", "%");
    assert.deepEqual(faults, []);
    // The refusal is logged as an error.
    Object.defineProperty(faults, "push", { value: () => 0 });
    assert.equal(await page.evaluate(() => fetch("/probe").then(() => "sent", () => "blocked")), "blocked");
  }).finally(() => server.close());
  assert.deepEqual(asked, ["/deep/path/"]);
});

pageTest("a trap in the wasm is reported, with a way on", kept, async (page) => {
  await shows(page, ".row.cursor", "53.08%");
  await page.evaluate(() => dispatchEvent(new ErrorEvent("error", { error: new WebAssembly.RuntimeError("unreachable"), message: "unreachable" })));
  await shows(page, "#crash", "hotloop has stopped", "unreachable");
  await clickText(page, "#crash button", "Start again");
  await shows(page, ".start", "Choose files");
});
