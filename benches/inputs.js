// The benchmark's inputs.

import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { DEMO, scratchFile } from "../tests/browser/harness.js";

/** The demo log, repeated to about this many megabytes. @param {number} megabytes @param {boolean} collapsed */
export function repeated(megabytes, collapsed) {
  const text = readFileSync(DEMO, "utf8");
  const copy = Buffer.from(collapsed ? text.replace(/\s+/g, " ") : text);
  const path = scratchFile(`${megabytes}.log`);
  const file = openSync(path, "w");
  for (let size = 0; size < megabytes * 1e6; size += copy.length) writeSync(file, copy);
  closeSync(file);
  return path;
}

/** Seeded numbers below a bound. @param {number} seed */
function random(seed) {
  return (/** @type {number} */ bound) => (seed = (seed * 48271) % 2147483647) % bound;
}

/**
 * A benchmark with one region, in which every line is sampled and every eighth is a jump.
 * @param {string} name @param {number} instructions @param {number} reach How many instructions a jump can span.
 * @param {number} seed
 */
function benchmark(name, instructions, reach, seed) {
  const below = random(seed);
  const address = (/** @type {number} */ at) => `0x00007f00${(0x10000000 + at * 4).toString(16)}`;
  const register = () => `%r${8 + below(7)}d`;
  const kinds = ["add", "sub", "xor", "imul", "and", "or", "cmp", "mov", "cmovl"];
  const lines = Array.from({ length: instructions }, (_, at) => {
    const target = Math.min(instructions - 1, Math.max(0, at + below(2 * reach) - reach));
    const source = below(3) ? register() : `0x${(16 + 4 * below(32)).toString(16)}(%rsi,%rcx,4)`;
    const text = at % 8 === 7 ? `jl     ${address(target)}` : `${kinds[below(kinds.length)].padEnd(6)} ${source},${register()}`;
    return `${String(1 + below(9)).padStart(7)}     ${address(at)}:   ${text}`;
  });
  return `# Benchmark: bench.Synthetic.${name}
Result "bench.Synthetic.${name}":
  ${100 + seed}.000 ±(99.9%) 0.100 ns/op [Average]
 Column 1: cycles (${instructions * 5} events)
 Unaltered event counts are printed.
....[Hottest Region 1]${".".repeat(78)}
c2, level 4, bench.Synthetic::${name}, version 1, compile id 1
${lines.join("\n")}
${".".repeat(100)}
${String(instructions * 5).padStart(7)}   <total for region 1>
`;
}

/** @param {number} instructions @param {number} reach @param {string[]} names One benchmark each, all different. */
export function synthetic(instructions, reach, ...names) {
  const path = scratchFile("synthetic.log");
  writeFileSync(path, names.map((name, at) => benchmark(name, instructions, reach, at + 1)).join(""));
  return path;
}
