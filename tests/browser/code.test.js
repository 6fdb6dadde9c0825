// The Code view: its listing, its keys and the mouse.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DEMO, clipboard, drop, own, pageWith } from "./harness.js";
import { click, clickText, count, file, pageTest, row, shows } from "./support.js";

const demo = (benchmark) => () => `${pageWith(DEMO)}#at=0.${benchmark}.0`;
const kept = demo(9);

async function drag(page, from, to) {
  const [start, end] = await Promise.all([from, to].map(async (address) => (await page.$(`${row(address)} .mnemonic`)).boundingBox()));
  await page.mouse.move(start.x + 8, start.y + 12);
  await page.mouse.down();
  await page.mouse.move(end.x + 8, end.y + 12, { steps: 4 });
  await page.mouse.up();
}

pageTest("the listing keeps its place behind a dialog, and its pinned heading selects the loop", demo(0), async (page) => {
  await page.setViewport({ width: 1440, height: 650 });
  await page.reload();
  await shows(page, ".row.cursor", "%");
  const list = await page.$(".listing");
  const top = await list.evaluate((list) => (list.scrollTop = list.querySelector(".row.cursor").offsetTop + list.querySelector(".drawn").offsetTop - 48));
  await shows(page, ".pinned", "Main loop");
  await page.keyboard.press("?");
  await shows(page, "dialog", "Esc");
  await page.keyboard.press("Escape");
  assert.deepEqual(await list.evaluate((list) => [list.isConnected, list.scrollTop]), [true, top]);
  await click(page, ".pinned .row");
  await shows(page, ".selection", "91.86%");
});

pageTest("an arrow lights up its ends, a click follows it and Back returns", kept, async (page) => {
  await shows(page, ".row.cursor", "53.08%");
  await page.waitForSelector(row("b5a1"));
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
    ["l", ".selection", "21 instructions"], ["l", ".selection", "37 instructions"], ["Escape", ".instruction-card", "b550"],
    ["o", ".raw-line.cursor", "0x00007f3a582fb550"], ["2", ".row.cursor", "b550"], ["]", "h1", "Sum.floats"], ["?", "dialog", "Hottest line"],
  ];
  for (const [key, selector, text] of steps) {
    await page.keyboard.press(key);
    await shows(page, selector, text);
  }
});

pageTest("h and n go through all methods", demo(1), async (page) => {
  await shows(page, ".row.cursor", "%");
  await page.keyboard.press("h");
  await shows(page, ".row.cursor, .heads", "21.46%", "VtableStub");
  await page.keyboard.press("n");
  await shows(page, ".row.cursor, .heads", "13.94%", "Triangle::area");
  await page.keyboard.press("h");
  await shows(page, ".row.cursor, .heads", "21.46%", "VtableStub");
});

pageTest("a range shows its sum, and its rows are selectable text", kept, async (page) => {
  await (await page.waitForSelector(`${row("b555")} .address`)).click();
  await page.keyboard.down("Shift");
  await click(page, `${row("b568")} .address`);
  await page.keyboard.up("Shift");
  await shows(page, ".selection", "5 instructions", "79.18%", "437 ns/op");
  const text = await page.$eval(row("b568"), (one) => (getSelection().selectAllChildren(one), getSelection().toString()));
  assert.match(text, /53\.08%\s+b568\s+mov\s+0x14\(%r10,%r9,4\),%r8d/);
});

pageTest("a second drag can start inside the first", kept, async (page) => {
  await page.waitForSelector(row("b581"));
  await drag(page, "b555", "b581");
  await shows(page, ".selection", "11 instructions");
  await drag(page, "b568", "b572");
  await shows(page, ".selection", "3 instructions");
});

const SPLIT_LOOP = `
 20.00%  0x00007f0000001000:  cmp    %edx,%ecx
 10.00%  0x00007f0000001004:  jl     0x00007f0000001010
 30.00%  0x00007f0000001008:  mov    %ecx,%eax
  5.00%  0x00007f000000100c:  ret
 15.00%  0x00007f0000001010:  inc    %ecx
  5.00%  0x00007f0000001014:  jmp    0x00007f0000001000
`;

pageTest("a loop is its own rows, and not the code between them", pageWith, async (page) => {
  await drop(page, file("split.txt", SPLIT_LOOP));
  await clickText(page, ".listing .row.loop", "50.00%");
  await shows(page, ".selection", "4 instructions", "50.00%");
  const selected = await page.$$eval(".listing [aria-selected=true]", (rows) => rows.map((one) => one.dataset.address.slice(-4)));
  assert.deepEqual(selected, ["1000", "1004", "1010", "1014"]);
  await page.keyboard.press("c");
  assert.doesNotMatch(await clipboard(page), /ret/);
});

pageTest("a unit holds for cards, regions, search and the flame graph, and leaves opened folds open", kept, async (page) => {
  await clickText(page, ".fold", "15 cool instructions");
  await page.waitForSelector(row("b5aa"));
  await clickText(page, ".controls button", "ns/op");
  await shows(page, ".loop-card h2", "514.7 ns/op");
  await shows(page, ".region", "ns/op");
  await shows(page, ".ledger", "ns/op");
  assert.equal(await count(page, row("b5aa")), 1);
  await page.keyboard.press("/");
  await page.keyboard.type("b568");
  await shows(page, ".hits", "292.8 ns/op");
  await click(page, "[data-tab=inlining]");
  await shows(page, ".flame", "ns/op");
});

pageTest("a call that may go to several methods names them as candidates", demo(1), async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("virtual call d103");
  await clickText(page, ".hits li", "d103");
  await shows(page, ".instruction-card", "does not say where this call goes");
  assert.equal(await count(page, ".row.cursor .target"), 0);
  await clickText(page, ".candidates + ul .link", "Triangle::area");
  await shows(page, ".heads", "Dispatch$Triangle::area");
});

pageTest("a long region is virtualised, and forty jumps leave room for the code", pageWith, async (page) => {
  const address = (line) => `0x00007f00${(0x10000000 + line * 4).toString(16)}`;
  const line = (number) => `   0.01%  ${address(number)}:  ${number < 40 ? `jne ${address(number + 50)}` : "add %eax,%ecx"}\n`;
  await drop(page, file("long.txt", Array.from({ length: 20_000 }, (_, number) => line(number)).join("")));
  await shows(page, ".row.cursor", "%");
  assert.ok((await count(page, ".row")) < 100);
  assert.ok((await page.$eval(".arrows", (arrows) => arrows.getBoundingClientRect().width)) < 100);
  const map = await (await page.$(".minimap")).boundingBox();
  await page.mouse.click(map.x + 8, map.y + map.height - 1);
  await page.waitForFunction(() => document.querySelector(".listing").scrollTop > 470_000);
});

pageTest("at 960 px no label takes room from an instruction", demo(0), async (page) => {
  await page.setViewport({ width: 960, height: 900 });
  await shows(page, ".listing .idiom", "type check");
  const cut = await page.$$eval(".row.instruction", (rows) =>
    rows.filter((one) => one.querySelector(".operands").getBoundingClientRect().right > one.querySelector(".text").getBoundingClientRect().right + 1).map((one) => one.textContent));
  assert.deepEqual(cut, []);
});

pageTest("on a phone the sidebar shows the current benchmark, and Show brings the code into view", demo(10), async (page) => {
  await page.setViewport({ width: 390, height: 700 });
  await page.reload();
  await shows(page, ".row.cursor", "%");
  const [list, item] = await page.$$eval(".sidebar, .benchmark[aria-current]", (all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  assert.ok(list.height < 200 && item.top >= list.top && item.bottom <= list.bottom);
  await clickText(page, ".answer .link", "Show");
  await page.waitForFunction(() => {
    const { top, bottom } = document.querySelector(".row.cursor.marked")?.getBoundingClientRect() ?? {};
    return top >= 0 && bottom <= innerHeight + 1;
  });
});

pageTest("the link beside the code has no local path, and reads back with its warning", pageWith, async (page) => {
  const log = readFileSync(own("nohsdis-jdk17.log"), "utf8").replace(/# VM options: .*/, "# VM options: -Ddata=/home/zelda/corpus.txt");
  await drop(page, file("run.log", log));
  await clickText(page, ".loop-card .exports button", "Link");
  const link = await clipboard(page);
  await page.goto("about:blank");
  await page.goto(link);
  await shows(page, ".caveats", "hsdis");
  await click(page, "[data-tab=raw]");
  await shows(page, ".raw", "# VM version: JDK 17", "-Ddata=<masked1>");
  assert.doesNotMatch(await page.$eval(".raw", (raw) => raw.textContent), /zelda/);
});
