import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { crowdedPage } from "../../benches/inputs.js";
import { DEMO, own, pageWith } from "./harness.js";
import { audit, clickText, count, file, pageTest, shows } from "./support.js";

const overview = (place, ...logs) => () => `${pageWith(...logs)}#at=${place}&tab=overview`;
const text = (name) => readFileSync(own(name), "utf8");

pageTest("the tables lead to the code, and their last row is one name", overview("0.1.0", DEMO), async (page) => {
  await shows(page, ".overview", "1,432.802", "± 39.557", "82.4% of the cpu-clock samples", "-XX:+AlwaysPreTouch");
  const rest = await page.$eval(".bars .rest", (row) => [...row.cells].slice(2).map((cell) => cell.textContent));
  assert.match(rest.join("|"), /^other \d+ warm regions$/);
  await clickText(page, ".bars .link", "VtableStub itbl[0]");
  await shows(page, ".row.cursor", "21.46%");
});

pageTest("scores are plotted against a numeric parameter, and a point leads to its benchmark", overview("0.0.0", DEMO), async (page) => {
  await shows(page, ".plot", "Score by types", "totalArea", "ns/op");
  assert.deepEqual([await count(page, ".plot circle"), await count(page, ".plot .error")], [2, 2]);
  const [first, second] = await page.$$eval(".plot circle", (all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  assert.ok(second.x > first.x && second.y < first.y);
  await audit(page, "a plot");
  await page.mouse.click(second.x + second.width / 2, second.y + second.height / 2);
  await shows(page, "h1", "types=3");
});

pageTest("three runs are plotted side by side", overview("0.0.0", own("pair-before.log"), own("pair-after.log"), file("third.log", `${text("pair-after.log")}\n`)), async (page) => {
  await shows(page, ".plot", "Score by run", "pair-before.log", "pair-after.log", "third.log");
  assert.equal(await count(page, ".plot .current circle"), 3);
});

pageTest("forks have a legend, and a fork's name does not stand over the score of all", overview("0.0.0", own("forks-2.log")), async (page) => {
  await shows(page, ".title", "fork 1", "in this fork", "over all forks");
  const colours = await page.$$eval(".columns .chart polyline", (all) => all.map((line) => getComputedStyle(line).stroke));
  const keys = await page.$$eval(".columns .series-key li", (all) => all.map((item) => getComputedStyle(item, "::before").backgroundColor));
  assert.deepEqual([new Set(colours).size, keys], [2, colours]);
  await clickText(page, ".series-key button", "Fork 2");
  await shows(page, "h1", "fork 2");
});

pageTest("concatenated runs are each headed by their own JDK", overview("0.0.0", file("both.log", text("nohsdis-jdk11.log") + text("nohsdis-jdk17.log"))), async (page) => {
  await shows(page, "header .log-name", "JDK 11", "JDK 17");
  await shows(page, ".title", "JDK 11");
  await page.keyboard.press("]");
  await shows(page, ".title", "JDK 17");
  await shows(page, ".scores .current", "JDK 17");
});

const crowded = () => overview("0.0.0", crowdedPage({ rows: 5000, notes: 3000 }))();

pageTest("a keystroke in a note has a page of rows and notes to deal with, however many there are", crowded, async (page) => {
  await shows(page, ".pager", "1 of 300", "1 of 201");
  assert.ok((await count(page, ".overview *")) < 2000);
  await page.evaluate(() => {
    const { setItem } = Storage.prototype;
    window.written = 0;
    Storage.prototype.setItem = function (key, value) {
      window.written += value.length;
      setItem.call(this, key, value);
    };
  });
  await page.type("textarea.note", "x");
  await page.waitForFunction(() => window.written > 0);
  assert.ok((await page.evaluate(() => window.written)) < 300);
});

pageTest("each benchmark's cause stands beside its score, and leads to its code", overview("0.0.0", DEMO), async (page) => {
  await shows(page, ".scores .why", "megamorphic calls", "dependency chain");
  await clickText(page, ".scores .why .link", "dependency chain");
  await page.waitForSelector(".row.marked");
  await shows(page, ".answer", "waits for");
});
