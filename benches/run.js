// Prints the table of docs/performance.md. `native` or `page` as an argument runs only that half.

import { execFileSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { ROOT, own } from "../tests/browser/harness.js";
import { repeated, synthetic } from "./inputs.js";
import { PATIENCE, asPlainText, dropped } from "./page.js";

const half = process.argv[2];
const median = (/** @type {number[]} */ values) => [...values].sort((a, b) => a - b)[values.length >> 1];
const ms = (/** @type {number} */ time) => `${Math.round(time).toLocaleString("en")} ms`;

/** @param {string} what @param {string} target @param {string} measured @param {boolean} holds */
const row = (what, target, measured, holds) => console.log(`| ${what} | ${target} | ${measured} | ${holds ? "yes" : "**no**"} |`);

const cargo = execFileSync("cargo", ["bench", "--bench=native", "--no-run", "--message-format=json"], { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 26 });
const binary = cargo.trim().split("\n").map((line) => JSON.parse(line)).findLast((message) => message.target?.name === "native").executable;

/** @param {string} kind @param {string} path */
function native(kind, path) {
  const [time, found] = execFileSync(binary, [kind, path], { encoding: "utf8" }).split(" ").map(Number);
  if (!(found > 0)) throw new Error(`${kind} found nothing in ${path}`);
  return time;
}

/** @param {string} path */
function wc(path) {
  const start = performance.now();
  execFileSync("wc", ["-w", path], { env: { ...process.env, LC_ALL: "C.UTF-8" } });
  return performance.now() - start;
}

/** Median times of jobs that take turns, so that a busy moment hits all of them. @param {number} rounds @param {(() => number)[]} jobs */
function inTurns(rounds, ...jobs) {
  const times = Array.from({ length: rounds }, () => jobs.map((job) => job()));
  return jobs.map((_, at) => median(times.map((round) => round[at])));
}

/** @param {string} what @param {number[]} times */
const tenfold = (what, [small, large]) => row(`Ten times ${what}`, "at most 12×", `${(large / small).toFixed(1)}× (${ms(small)}, ${ms(large)})`, large <= 12 * small);

/** @param {string} form @param {string[]} logs 5, 50 and 500 MB. */
function nativeRows(form, logs) {
  const [base, loops, all] = inTurns(7, () => wc(logs[1]), () => native("loops", logs[1]), () => native("all", logs[1]));
  for (const [what, time] of /** @type {const} */ ([["parse and loops", loops], ["parse and every analysis", all]])) {
    row(`Native ${what}, 50 MB ${form}`, "no slower than `wc -w`", `${(time / base).toFixed(2)}× (${ms(time)}, ${ms(base)})`, time <= base);
  }
  const sizes = inTurns(3, ...logs.map((log) => () => native("all", log)));
  tenfold(`the size, 5 to 50 MB ${form}`, sizes);
  tenfold(`the size, 50 to 500 MB ${form}`, sizes.slice(1));
}

/** @param {string} form @param {string[]} logs 5, 50 and 500 MB. */
async function pageRows(form, logs) {
  const runs = [await dropped(logs[1], "raw"), await dropped(logs[1]), await dropped(logs[1])];
  const [time, plain] = [median(runs.map((run) => run.time)), await asPlainText(logs[1])];
  const over = plain >= PATIENCE ? "over " : "";
  row(`50 MB ${form}, drop to hot loop`, "100× faster than as plain text", `${over}${Math.floor(plain / time)}× (${ms(time)}, ${over}${ms(plain)})`, plain >= 100 * time);
  row(`Scrolling the raw view, 50 MB ${form}`, "median frame within 17 ms", `${runs[0].frame.toFixed(1)} ms`, runs[0].frame <= 17);
  for (const [log, measured] of /** @type {const} */ ([[logs[1], runs], [logs[2], [await dropped(logs[2])]]])) {
    const [size, memory] = [statSync(log).size / 1e6, Math.max(...measured.map((run) => run.memory)) / 1e6];
    const [longest, progress] = [Math.max(...measured.map((run) => run.longest)), measured.every((run) => run.progress)];
    const name = `${Math.round(size)} MB ${form}`;
    row(`Loading ${name}`, "progress, cancel, no task over 50 ms", `${longest ? `a task of ${ms(longest)}` : "no long task"} in ${ms(median(measured.map((run) => run.whole)))}`, progress && !longest);
    row(`Wasm memory, ${name}`, `at most ${Math.round(1.5 * size + 32)} MB`, `${Math.round(memory)} MB`, memory <= 1.5 * size + 32);
  }
}

/** @param {(form: string, logs: string[]) => void | Promise<void>} rows */
async function inBothForms(rows) {
  for (const form of ["intact", "collapsed"]) {
    const logs = [5, 50, 500].map((megabytes) => repeated(megabytes, form === "collapsed"));
    await rows(form, logs);
    logs.forEach((log) => rmSync(log));
  }
}

console.log(`${cpus().length} × ${cpus()[0].model}\n\n| What | Target | Measured | Holds |\n|---|---|---|---|`);
// The native half comes first, because a closed browser keeps the machine busy for a while.
if (half !== "page") {
  await inBothForms(nativeRows);
  for (const [kind, reach] of /** @type {const} */ ([["short", 40], ["tangled", 2000]])) {
    const logs = [20_000, 200_000].map((instructions) => synthetic(instructions, reach, "one"));
    tenfold(`the jumps in a region, 2,500 to 25,000 ${kind} ones`, inTurns(5, ...logs.map((log) => () => native("all", log))));
  }
  const unlike = synthetic(5000, 40, "one", "other");
  const [time] = inTurns(5, () => native("compare", unlike));
  row("Comparing two unrelated regions of 5,000 instructions", "under 200 ms", ms(time), time < 200);
}
if (half !== "native") {
  await inBothForms(pageRows);
  const { frame } = await dropped(synthetic(100_000, 40, "one"), "code");
  row("Scrolling a region of 100,000 instructions", "median frame within 17 ms", `${frame.toFixed(1)} ms`, frame <= 17);
  const { time } = await dropped(own("savelog.hotspot-annotated.txt.gz"));
  row("A saved log of 13 MB, drop to hot loop", "within 1,000 ms", ms(time), time <= 1000);
}
