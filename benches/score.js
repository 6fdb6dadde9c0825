// Grades each case of a manifest, prints what moved since the committed result, and fails if that is for the worse.
// `--accept` writes the result. A folder without a manifest gets each of its verdicts listed.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{kind: string, mistake?: string | null, remedy?: string | null, source?: {line: number | null} | null}} Cause */
/** @typedef {{name: string | null, params: Record<string, string>, profiles: {causes: Cause[]}[]}} Benchmark */
/** @typedef {{file: string, title: string, right: string[], lines: number[]}} Case */

const folder = process.argv.slice(2).find((word) => !word.startsWith("--")) ?? "tests/corpus";
const manifest = join(folder, "cases.txt");
const resultFile = join(folder, "result.txt");

/** @param {string[]} args */
function hotloop(...args) {
  const { stdout, status, stderr } = spawnSync(process.env.HOTLOOP_BIN ?? "hotloop", args, { encoding: "utf8", maxBuffer: 1 << 30 });
  if (status !== 0) throw new Error(`hotloop ${args.join(" ")}: ${stderr}`);
  return JSON.parse(stdout);
}

/** @type {Map<string, Benchmark[]>} */
const read = new Map();

/** @param {string} file @returns {Benchmark[]} */
function benchmarksOf(file) {
  const benchmarks = read.get(file) ?? hotloop("json", join(folder, file)).benchmarks;
  read.set(file, benchmarks);
  return benchmarks;
}

/** @param {Benchmark} benchmark */
const titleOf = ({ name, params }) => [name?.split(".").slice(-2).join(".") ?? "-", ...Object.values(params)].join(" ");

/** A title with `vs` is a comparison. @param {Case} own @returns {Cause | undefined} */
function firstCause({ file, title }) {
  const [first, second] = title.split(" vs ");
  if (second) return hotloop("compare", join(folder, file), "--first", first, "--second", second, "--json").pairs[0].causes[0];
  const benchmark = benchmarksOf(file).find((own) => `${titleOf(own)} `.startsWith(`${title} `));
  if (!benchmark) throw new Error(`${file} has no ${title}`);
  return benchmark.profiles[0]?.causes[0];
}

/** Sound code may be described. It is blamed if it gets a remedy. @param {Case} own @param {Cause | undefined} cause */
function grade({ right, lines }, cause) {
  if (right[0] === "sound") return cause?.remedy ? "blamed" : "sound";
  if (!cause || (cause.kind === "costly_call" && !cause.mistake && !right.includes(cause.kind))) return "no cause";
  if (!right.includes(cause.kind) && !right.includes(cause.mistake ?? "")) return "wrong";
  return lines.includes(cause.source?.line ?? 0) ? "right, on its line" : "right";
}

/** @param {string} path */
const rows = (path) => readFileSync(path, "utf8").split("\n").filter((line) => line.trim() && !line.startsWith("#"));

/** @param {string} row @returns {Case} */
function parseCase(row) {
  const [file, title, right, lines = ""] = row.split("|").map((cell) => cell.trim());
  return { file, title, right: right.split(" "), lines: lines.split(" ").filter(Boolean).map(Number) };
}

/** @param {string[]} results @param {string} start */
const count = (results, start) => results.filter((row) => row.split(" | ")[2].startsWith(start)).length;

function score() {
  const cases = rows(manifest).map(parseCase);
  const results = cases.map((own) => {
    const cause = firstCause(own);
    return [own.file, own.title, grade(own, cause), cause?.mistake ?? cause?.kind ?? "-"].join(" | ");
  });
  const before = existsSync(resultFile) ? rows(resultFile) : [];
  console.log(results.map((row) => `${before.includes(row) ? "      " : "moved "}${row}`).join("\n"));
  const [right, onLine, none, wrong, sound, blamed] = ["right", "right, on", "no cause", "wrong", "sound", "blamed"].map((own) => count(results, own));
  const withLine = cases.filter((own) => own.lines.length > 0).length;
  console.log(`\nOf ${right + none + wrong} flawed cases: ${right} right, ${none} no cause, ${wrong} wrong. Right line: ${onLine} of ${withLine}.`);
  console.log(`Of ${sound + blamed} sound cases: ${blamed} blamed.`);
  if (process.argv.includes("--accept")) return writeFileSync(resultFile, `${results.join("\n")}\n`);
  const isNewlyBad = results.some((row) => /\| (wrong|blamed) \|/.test(row) && !before.includes(row));
  if (isNewlyBad || right < count(before, "right") || onLine < count(before, "right, on")) {
    console.error("A case has become wrong, or the total has fallen.");
    process.exitCode = 1;
  }
}

function list() {
  for (const file of readdirSync(folder).filter((name) => /\.(log|txt|gz|zip|html|jfr)$/.test(name))) {
    for (const benchmark of benchmarksOf(file)) {
      const cause = benchmark.profiles[0]?.causes[0];
      console.log([file, titleOf(benchmark), cause?.mistake ?? cause?.kind ?? "-", cause?.source?.line ?? ""].join(" | "));
    }
  }
}

if (existsSync(manifest)) score();
else list();
