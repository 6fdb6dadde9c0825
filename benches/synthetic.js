// Generated logs that grow in one dimension each.

import { writeFileSync } from "node:fs";
import { scratchFile } from "../tests/browser/harness.js";

const RULE = ".".repeat(100);
const INSTRUCTION_BYTES = 4;

/** @param {number} count @param {(index: number) => string} line */
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const address = (/** @type {number} */ index) => `0x00007f00${(0x10000000 + index * INSTRUCTION_BYTES).toString(16)}`;
const cell = (/** @type {number} */ samples) => String(samples).padStart(7);
const owner = (/** @type {number} */ method) => `bench.Grown::m${method}, version 1, compile id ${method + 1}`;
const heading = (/** @type {string} */ title) => `....[${title}]`.padEnd(RULE.length, ".");

/** Seeded numbers below a bound. @param {number} seed */
function random(seed) {
  return (/** @type {number} */ bound) => (seed = (seed * 48271) % 2147483647) % bound;
}

/** @param {(bound: number) => number} below */
function arithmetic(below) {
  const mnemonics = ["add", "sub", "xor", "imul", "and", "or", "cmp", "mov", "cmovl"];
  const register = () => `%r${8 + below(7)}d`;
  const source = below(3) ? register() : `0x${(16 + 4 * below(32)).toString(16)}(%rsi,%rcx,4)`;
  return `${mnemonics[below(mnemonics.length)].padEnd(6)} ${source},${register()}`;
}

/** The instructions of a method that is one loop. @param {number} first @param {number} seed */
function loop(first, seed) {
  const below = random(seed + first);
  return [...Array.from({ length: 12 }, () => arithmetic(below)), "inc    %ecx", "cmp    %edi,%ecx", `jl     ${address(first)}`, "ret"];
}

/** A region with one sample on each instruction. @param {number} method @param {number} first @param {string[]} code */
function region(method, first, code) {
  return `${heading(`Hottest Region ${method + 1}`)}
c2, level 4, ${owner(method)}

${lines(code.length, (index) => `${cell(1)}     ${address(first + index)}:   ${code[index]}`)}
${RULE}
${cell(code.length)}   <total for region ${method + 1}>
`;
}

/** @param {number} methods @param {number} samples Of each method. */
function tables(methods, samples) {
  const rows = lines(methods, (method) => `${cell(samples)}          c2, level 4  ${owner(method)}`);
  const table = (/** @type {string} */ title) => `${heading(title)}\n${rows}\n${RULE}\n${cell(methods * samples)}   <totals>\n\n`;
  return table("Hottest Regions") + table("Hottest Methods (after inlining)");
}

/** @param {number} seed @param {number} size @param {number} samples @param {string} report */
function benchmark(seed, size, samples, report) {
  return `# Benchmark mode: Average time, time/op
# Benchmark: bench.Grown.run
# Parameters: (size = ${size})

Result "bench.Grown.run":
  ${100 * seed + size}.000 ±(99.9%) 0.100 ns/op [Average]

Secondary result "bench.Grown.run:asm":
PrintAssembly processed: 1000 total address lines.
Perf output processed (skipped 5.000 seconds):
 Column 1: cycles (${samples} events)

Hottest code regions (>0.00% "cycles" events):
 Unaltered event counts are printed.

${report}`;
}

const METHOD_LENGTH = loop(0, 1).length;

/** Hot methods with a loop each. @param {number} listed @param {number} inTables @param {number} seed */
function methods(listed, inTables, seed) {
  const regions = lines(listed, (method) => region(method, method * 64, loop(method * 64, seed)));
  return `${regions}\n${tables(inTables, METHOD_LENGTH)}`;
}

/** One region, in which each block ends in a jump. @param {number} blocks @param {number} reach In blocks. @param {number} seed */
function jumps(blocks, reach, seed) {
  const BLOCK = 8;
  const below = random(seed);
  const code = Array.from({ length: blocks * BLOCK }, (_, index) => {
    if (index % BLOCK < BLOCK - 1) return arithmetic(below);
    const target = Math.min(blocks - 1, Math.max(0, Math.floor(index / BLOCK) + below(2 * reach) - reach));
    return `jl     ${address(target * BLOCK)}`;
  });
  return benchmark(seed, 1, code.length, region(0, 0, code));
}

/** @param {number} method @param {number} seed */
function compilation(method, seed) {
  const first = method * 64;
  const code = loop(first, seed);
  return `Compiled method (c2)     102 ${String(method + 1).padStart(4)}       4       bench.Grown::m${method} (38 bytes)
 main code      [${address(first)},${address(first + code.length)}] = ${code.length * INSTRUCTION_BYTES}

[Disassembly]
[Verified Entry Point]
  # {method} {0x00007e0000001000} 'm${method}' '([I)I' in 'bench/Grown'
${lines(code.length, (index) => `  ${address(first + index)}:   ${code[index]}`)}
[/Disassembly]
`;
}

/** @satisfies {Record<string, (count: number, seed: number) => string>} */
const SHAPES = {
  compilations: (count, seed) => lines(count, (method) => compilation(method, seed)),
  parameters: (count, seed) => lines(count, (size) => benchmark(seed, size, METHOD_LENGTH, methods(1, 1, seed))),
  "score rows": (count, seed) =>
    `Benchmark  (size)  Mode  Cnt  Score  Error  Units\n${lines(count, (size) => `Grown.run  ${size}  avgt  5  ${100 * seed + size}.000 ± 0.100  ns/op`)}\n`,
  "table rows": (count, seed) => benchmark(seed, 1, count * METHOD_LENGTH, methods(1, count, seed)),
  "hot methods": (count, seed) => benchmark(seed, 1, count * METHOD_LENGTH, methods(count, count, seed)),
  "short jumps": (count, seed) => jumps(count, 5, seed),
  "tangled jumps": (count, seed) => jumps(count, 250, seed),
};

/** @typedef {keyof typeof SHAPES} Shape */

/** Logs of two seeds have the same benchmarks, with other code and scores. @param {Shape} shape @param {number} count */
export function grown(shape, count, seed = 1) {
  const path = scratchFile(`grown-${seed}.log`);
  writeFileSync(path, SHAPES[shape](Math.ceil(count), seed));
  return path;
}
