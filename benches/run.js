// Prints the table of docs/performance.md. scripts/bench builds what it needs, and lists its arguments.

import { execFileSync } from "node:child_process";
import { existsSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { ROOT, scratchFile } from "../tests/browser/harness.js";
import { cost, inTurns, median, sizeOf } from "./command.js";
import { collapsedStacks, crowdedPage, demoFiles, printAssembly, recording, repeatedDemo, savedLog, withSideFiles } from "./inputs.js";
import { asPlainText, dropped, flamed, graphed, opened, painted, typed } from "./page.js";
import { grown } from "./synthetic.js";

const HOTLOOP = resolve(ROOT, process.env.HOTLOOP_BIN ?? "target/release/hotloop");
const BASELINE = resolve(ROOT, process.env.HOTLOOP_BASELINE_BIN ?? "");
const BASELINE_COMMIT = process.env.HOTLOOP_BASELINE_COMMIT ?? "";

const isSmall = process.argv.includes("--small");
/** `--small` only shows that the benchmark runs. */
const SCALE = isSmall ? 0.1 : 1;
const ROUNDS = isSmall ? 1 : 5;
const BROWSER_ROUNDS = isSmall ? 1 : 3;
const MEGABYTE = 1e6;
const FRAME = 1000 / 60;

const ms = (/** @type {number} */ time) => `${Math.round(time).toLocaleString("en")} ms`;
const seconds = (/** @type {number} */ time) => `${Math.round(time / 1000)} s`;
const megabytes = (/** @type {number} */ bytes) => `${Math.round(bytes / MEGABYTE)} MB`;

/** @param {string} what @param {string} target @param {string} measured @param {boolean} holds */
function row(what, target, measured, holds) {
  console.log(`| ${what} | ${target} | ${measured} | ${holds ? "yes" : "**no**"} |`);
}

/** @param {string} what @param {number} most @param {string} of @param {number} time @param {number} base */
function ratioRow(what, most, of, time, base, format = ms) {
  row(what, `at most ${most}×${of}`, `${(time / base).toFixed(most < 10 ? 2 : 1)}× (${format(time)}, ${format(base)})`, time <= most * base);
}

/** @param {string} what @param {string} path @param {number} bytes */
function memoryRow(what, path, bytes) {
  const most = 1.5 * sizeOf(path) + 64 * MEGABYTE;
  row(what, `at most ${megabytes(most)}`, megabytes(bytes), bytes <= most);
}

/** @param {string} what @param {{longest: number}[]} loads */
function taskRow(what, loads) {
  const longest = median(loads.map((load) => load.longest));
  row(what, "no task over 50 ms", longest ? `one of ${ms(longest)}` : "none", longest === 0);
}

/** @template T @param {number} rounds @param {() => Promise<T>} measure */
async function repeat(rounds, measure) {
  const results = [];
  for (let round = 0; round < rounds; round++) results.push(await measure());
  return results;
}

/** @param {string} what @param {(factor: number) => string[]} command */
function tenfoldRow(what, command) {
  const [small, large] = inTurns(Math.min(ROUNDS, 3), command(1), command(10));
  ratioRow(what, 12, "", large.wall, small.wall);
}

/** @param {string} kind @param {string} path */
async function largeFileRows(kind, path) {
  const name = `${kind} of ${megabytes(sizeOf(path))}`;
  memoryRow(`${name}: memory of \`summary\``, path, cost([HOTLOOP, "summary", path]).bytes);
  const loads = await repeat(BROWSER_ROUNDS, () => dropped(path));
  memoryRow(`${name}: memory of the page`, path, Math.max(...loads.map((load) => load.bytes)));
  taskRow(`${name}, dropped`, loads);
}

/** @param {string} binary @param {string[]} inputs */
function saved(binary, ...inputs) {
  const path = scratchFile("saved.html");
  execFileSync(binary, ["html", ...inputs, "-o", path], { stdio: "ignore" });
  return path;
}

/** @param {string} what @param {number} most @param {string} of @param {() => Promise<number>} measure @param {() => Promise<number>} base */
async function openingRow(what, most, of, measure, base) {
  const rounds = await repeat(ROUNDS, async () => [await measure(), await base()]);
  ratioRow(what, most, of, median(rounds.map((round) => round[0])), median(rounds.map((round) => round[1])));
}

/** The command comes first, because a closed browser keeps the machine busy for a while. @type {Record<string, () => void | Promise<void>>} */
const GROUPS = {
  size() {
    const bytes = execFileSync(HOTLOOP, ["html", "-o", "-"], { stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 26 }).length;
    row("The empty page", "under 2 MB", `${(bytes / MEGABYTE).toFixed(3)} MB`, bytes < 2 * MEGABYTE);
  },

  summary() {
    for (const form of /** @type {const} */ (["intact", "collapsed"])) {
      const log = repeatedDemo(50 * SCALE, form);
      const [now, before] = inTurns(ROUNDS, [HOTLOOP, "summary", log], [BASELINE, "summary", log]);
      ratioRow(`\`summary\`, ${megabytes(sizeOf(log))} ${form}`, 1, ` release ${BASELINE_COMMIT}`, now.cpu, before.cpu);
    }
  },

  growth() {
    tenfoldRow(`\`summary\`, ten times ${5 * SCALE} MB`, (factor) => [HOTLOOP, "summary", repeatedDemo(5 * SCALE * factor, "intact")]);
    for (const shape of /** @type {const} */ (["short jumps", "tangled jumps"])) {
      const count = 2500 * SCALE;
      tenfoldRow(`\`summary\`, ten times ${count} ${shape}`, (factor) => [HOTLOOP, "summary", grown(shape, count * factor)]);
    }
  },

  "side-files"() {
    const count = Math.ceil(24 * SCALE);
    tenfoldRow(`\`summary\`, ten times ${count} benchmarks with side files`, (factor) => [HOTLOOP, "summary", withSideFiles(count * factor)]);
    tenfoldRow("`html` of the same", (factor) => [HOTLOOP, "html", join(withSideFiles(count * factor), "run.log"), "-o", scratchFile("page.html")]);
  },

  compare() {
    for (const shape of /** @type {const} */ (["compilations", "parameters", "score rows", "table rows", "hot methods"])) {
      const count = 1000 * SCALE;
      // The compilations of one listing are compared with each other.
      const seeds = shape === "compilations" ? [1] : [1, 2];
      const command = (/** @type {number} */ factor) => [HOTLOOP, "compare", ...seeds.map((seed) => grown(shape, count * factor, seed))];
      tenfoldRow(`\`compare\`, ten times ${count} ${shape}`, command);
    }
  },

  async "saved-log"() {
    const log = savedLog(10 * SCALE);
    const [summary, wc] = inTurns(ROUNDS, [HOTLOOP, "summary", log], ["wc", "-w", log]);
    ratioRow(`A saved log of ${megabytes(sizeOf(log))}: \`summary\``, 1, " the time of `wc -w`", summary.wall, wc.wall);
    await largeFileRows("A saved log", log);
  },

  listing: () => largeFileRows("A PrintAssembly log", printAssembly(100 * SCALE)),

  recording() {
    const path = recording(50 * SCALE);
    const [summary, jfr] = inTurns(Math.min(ROUNDS, 3), [HOTLOOP, "summary", path], ["jfr", "view", "hot-methods", path]);
    const name = `A JFR recording of ${megabytes(sizeOf(path))}`;
    ratioRow(`${name}: \`summary\``, 1, " the time of `jfr view hot-methods`", summary.wall, jfr.wall);
    ratioRow(`${name}: memory of \`summary\``, 3, " its size", summary.bytes, sizeOf(path), megabytes);
  },

  async open() {
    const blank = scratchFile("blank.html");
    writeFileSync(blank, "<!doctype html><p>blank</p>");
    const files = demoFiles();
    const [page, baseline] = [saved(HOTLOOP, ...files), saved(BASELINE, ...files.filter((path) => !/\.(stacks|experiment)$/.test(path)))];
    await openingRow("A saved page, to its verdict", 3, " a blank page", () => painted(page, ".statement"), () => painted(blank, "p"));
    const code = (/** @type {string} */ path) => () => opened(path, "#at=0.0.0&tab=code");
    await openingRow("The same, to the hot loop", 1, ` release ${BASELINE_COMMIT}`, code(page), code(baseline));
  },

  async flame() {
    const stacks = collapsedStacks(100_000 * SCALE);
    const drawings = await repeat(BROWSER_ROUNDS, () => flamed(stacks));
    const [time, zoom] = [median(drawings.map((own) => own.time)), median(drawings.map((own) => own.zoom))];
    row(`A flame graph of ${(100_000 * SCALE).toLocaleString("en")} samples, drawn`, "within 200 ms", ms(time), time <= 200);
    row("The same, zoomed", "within a frame of 16.7 ms", ms(zoom), zoom <= FRAME);
  },

  async graph() {
    const log = grown("short jumps", 500);
    const drawings = await repeat(BROWSER_ROUNDS, () => graphed(log));
    const time = median(drawings.map((drawing) => drawing.time));
    row(`A graph of ${drawings[0].blocks} blocks, laid out and drawn`, "within 200 ms", ms(time), time <= 200 && drawings[0].blocks >= 500);
  },

  async note() {
    const crowds = { "5,000 table rows": { rows: 5000 }, "3,000 notes": { notes: 3000 }, "200 logs": { logs: 200 } };
    for (const [name, crowd] of Object.entries(crowds)) {
      const saved = crowdedPage(crowd);
      const time = median(await repeat(BROWSER_ROUNDS, () => typed(saved)));
      row(`A keystroke in a note, with ${name}`, "within a frame of 16.7 ms", ms(time), time <= FRAME);
    }
  },

  async drop() {
    const log = repeatedDemo(50 * SCALE, "intact");
    const loads = await repeat(BROWSER_ROUNDS, () => dropped(log));
    const time = median(loads.map((load) => load.time));
    const patience = Math.min(60_000, 200 * time);
    const plain = await asPlainText(log, patience);
    const over = plain >= patience ? "over " : "";
    const name = `${megabytes(sizeOf(log))}, dropped`;
    row(`${name}, to the hot loop`, "100× faster than as plain text", `${over}${Math.round(plain / time)}× (${ms(time)}, ${over}${ms(plain)})`, plain >= 100 * time);
    taskRow(name, loads);
  },
};

/** These take minutes, and run only when they are named. @type {Record<string, () => void>} */
const BUILDS = {
  rebuild() {
    const build = () => cost(["cargo", "test", "--locked", "--no-run"], { cwd: ROOT, env: { HOTLOOP_VIEWER: "" } });
    const builtAt = (/** @type {string} */ profile) => {
      const wasm = join(ROOT, "target/viewer-build/wasm32-unknown-unknown", profile, "hotloop.wasm");
      return existsSync(wasm) ? statSync(wasm).mtimeMs : 0;
    };
    build();
    const edited = new Date();
    utimesSync(join(ROOT, "src/model/mod.rs"), edited, edited);
    const { wall } = build();
    const isQuick = builtAt("viewer-quick") > edited.getTime() && builtAt("viewer") < edited.getTime();
    row("`cargo test` after an edit to the core", "no wasm LTO", `${isQuick ? "none" : "LTO"}; built in ${seconds(wall)}`, isQuick);
  },
};

const all = { ...GROUPS, ...BUILDS };
const named = process.argv.slice(2).filter((argument) => argument !== "--small");
if (named.some((name) => !Object.hasOwn(all, name))) {
  console.error(`usage: scripts/bench [--small] [${Object.keys(all).join(" | ")}]...`);
  process.exit(2);
}
console.log(`${cpus().length} × ${cpus()[0].model}\n\n| What | Target | Measured | Holds |\n|---|---|---|---|`);
for (const name of named.length > 0 ? named : Object.keys(GROUPS)) {
  try {
    await all[name]();
  } catch (error) {
    console.error(`${name}: ${error}`);
    process.exitCode = 1;
  }
}
