import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { DEMO, ROOT, drop, hotloop, own, pageWith, paste, scratchFile } from "./harness.js";
import { clickText, count, inFreshProfile, pageTest, row, shows } from "./support.js";

const empty = () => pageWith();
const kept = () => `${pageWith(DEMO)}#at=0.9.0`;

function file(name, content) {
  const path = scratchFile(name);
  writeFileSync(path, content);
  return path;
}

pageTest("a dropped log opens with its hottest loop in view", empty, async (page) => {
  await drop(page, DEMO);
  await shows(page, "h1", "Dispatch.totalArea (types=1)");
  await shows(page, ".row.loop", "Inner loop 91.86%", "4 type checks", "index +4");
  assert.ok(await (await page.$(".row.cursor")).isIntersectingViewport());
  await shows(page, row("1385"), "20.90%", "imul");
});

pageTest("the listing keeps its place under a pinned loop heading and behind a dialog", () => `${pageWith(DEMO)}#at=0.0.0`, async (page) => {
  await page.setViewport({ width: 1440, height: 500 });
  await page.reload();
  await shows(page, ".row.cursor", "%");
  const list = await page.$(".listing");
  const top = await list.evaluate((list) => (list.scrollTop = list.querySelector(".row.cursor").offsetTop + list.querySelector(".drawn").offsetTop - 48));
  await shows(page, ".pinned", "Inner loop");
  await page.keyboard.press("?");
  await shows(page, "dialog", "Esc");
  await page.keyboard.press("Escape");
  assert.deepEqual(await list.evaluate((list) => [list.isConnected, list.scrollTop]), [true, top]);
});

pageTest("pasted text opens, and bad input leaves it open", empty, async (page) => {
  await paste(page, readFileSync(`${ROOT}/tests/logs/pasted/two-columns.txt`, "utf8"));
  await shows(page, ".row.cursor", "50.00% 40.00%", "imul");
  await clickText(page, ".heads button", "event 2");
  await shows(page, ".row.loop", "72.25%");
  await paste(page, "no log at all");
  await shows(page, ".toast.error", "No JMH output", "-prof perfasm");
  await drop(page, own("with-gc.json"));
  await shows(page, ".toast.error", "never holds assembly");
  await shows(page, ".row.cursor", "imul");
});

pageTest("the demo button and the file picker open logs side by side", empty, async (page) => {
  await clickText(page, ".start button", "Open the demo");
  await shows(page, ".sidebar", "RangeCheck.kept", "551.6");
  await (await page.$("#files")).uploadFile(own("toobig-20.log"));
  await shows(page, ".advice", "303 lines", "tooBigThreshold=2000");
  await page.select("header select", "0");
  await shows(page, "h1", "Dispatch.totalArea");
});

pageTest("an arrow lights up its ends, a click follows it and Back returns", kept, async (page) => {
  await shows(page, ".row.cursor", "53.08%");
  // Firefox pads a path's client rectangle for its stroke.
  const box = await page.$eval(".arrow.hot .line", (line) => ({ ...line.getBoundingClientRect().toJSON(), left: line.ownerSVGElement.getBoundingClientRect().left + line.getBBox().x }));
  await page.mouse.move(box.left + 1, box.top + box.height / 2);
  await shows(page, ".row.lit", "b550", "b5a1");
  await page.mouse.click(box.left + 1, box.top + box.height / 2);
  await shows(page, ".row.cursor", "b550");
  await page.evaluate(() => history.back());
  await shows(page, ".row.cursor", "b5a1");
  await page.evaluate(() => history.forward());
  await shows(page, ".row.cursor", "b550");
  await shows(page, `${row("b575")} .outside`, "…b5f3 ↓");
});

pageTest("everything in the Code view works by key", kept, async (page) => {
  await shows(page, ".row.cursor", "b568");
  const steps = [
    ["n", ".row.cursor", "26.03%"], ["n", ".row.cursor", "13.89%"], ["j", ".row.cursor", "b593"], ["h", ".row.cursor", "53.08%"],
    ["u", ".row.cursor", "56.81%"], ["u", ".row.cursor", "292.8"], ["u", ".row.cursor", "53.08%"], ["r", ".register.write", "%r8d"],
    ["f", ".frame-row", "iaload in RangeCheck::kept line 30"], ["f", ".fold", "15 cool instructions · 0.14%"], ["z", row("b5aa"), "safepoint poll"],
    ["l", ".selection", "21 instructions"], ["Escape", ".instruction-card", "b550"], ["o", ".raw-line.cursor", "0x00007f3a582fb550"], ["2", ".row.cursor", "b550"],
    ["]", "h1", "Sum.floats"], ["?", "dialog", "Hottest line"],
  ];
  for (const [key, selector, text] of steps) {
    await page.keyboard.press(key);
    await shows(page, selector, text);
  }
});

pageTest("a range shows its sum, and its rows are selectable text", kept, async (page) => {
  await (await page.waitForSelector(`${row("b555")} .address`)).click();
  await page.keyboard.down("Shift");
  await page.click(`${row("b568")} .address`);
  await page.keyboard.up("Shift");
  await shows(page, ".selection", "5 instructions", "79.18%", "437 ns/op");
  const text = await page.$eval(row("b568"), (one) => (getSelection().selectAllChildren(one), getSelection().toString()));
  assert.match(text, /53\.08%\s+b568\s+mov\s+0x14\(%r10,%r9,4\),%r8d/);
});

pageTest("search, findings, tables and the flame graph lead to the code", () => `${pageWith(DEMO)}#at=0.1.0`, async (page) => {
  await shows(page, ".finding", "43.57% is in an itable stub");
  await page.keyboard.press("/");
  await page.keyboard.type("virtual call");
  await shows(page, ".hits", "d103");
  await page.keyboard.press("Enter");
  await shows(page, ".row.cursor", "d103");
  await page.keyboard.press("Enter");
  await shows(page, ".heads", "Dispatch$Triangle::area");
  await page.click("[data-tab=overview]");
  await shows(page, ".overview", "1,432.802", "± 39.557", "82.4% of the cpu-clock samples", "-XX:+AlwaysPreTouch");
  await clickText(page, ".bars .link", "VtableStub itbl[0]");
  await shows(page, ".row.cursor", "21.46%");
  await drop(page, own("src/Dispatch.java"));
  await shows(page, ".source-line", "for (Shape s : shapes)");
  await clickText(page, ".flame button", "Triangle::area");
  await shows(page, ".row.marked", "13.94%");
});

pageTest("two logs open compared", () => pageWith(own("pair-before.log"), own("pair-after.log")), async (page) => {
  await shows(page, ".verdict", "pair-after.log is 3.36× faster", "only pair-before.log has allocation");
  await clickText(page, ".scoreboard .link", "Sum.ints");
  await shows(page, ".compare", "11.3× faster", "from scalar to 512-bit", "-XX:-UseSuperWord");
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

pageTest("a long region is virtualised, and forty jumps leave room for the code", empty, async (page) => {
  const address = (at) => `0x00007f00${(0x10000000 + at * 4).toString(16)}`;
  const line = (at) => `   0.01%  ${address(at)}:  ${at < 40 ? `jne ${address(at + 50)}` : "add %eax,%ecx"}\n`;
  await drop(page, file("long.txt", Array.from({ length: 20_000 }, (_, at) => line(at)).join("")));
  await shows(page, ".row.cursor", "jne");
  assert.ok((await count(page, ".row")) < 100);
  assert.ok((await page.$eval(".arrows", (arrows) => arrows.getBoundingClientRect().width)) < 100);
  const map = await (await page.$(".minimap")).boundingBox();
  await page.mouse.click(map.x + 8, map.y + map.height - 1);
  await page.waitForFunction(() => document.querySelector(".listing").scrollTop > 470_000);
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

pageTest("the sidebar shows the current benchmark, however short it is", () => `${pageWith(DEMO)}#at=0.11.0`, async (page) => {
  await page.setViewport({ width: 600, height: 800 });
  await page.reload();
  await shows(page, ".row.cursor", "%");
  const [list, item] = await page.$$eval(".sidebar, .benchmark[aria-current]", (all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  assert.ok(list.height < 200 && item.top >= list.top && item.bottom <= list.bottom);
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
  await page.click(".sidebar .benchmark");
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
  await shows(page, ".start", "Open the demo");
});
