// Asks llvm-mca what bounds each hot loop of some logs, and counts how often hotloop's estimate says the same.

import { spawnSync } from "node:child_process";
import { basename } from "node:path";

/** @typedef {{address: string, mnemonic: string, operands: string, target: string | null}} Instruction */
/** @typedef {{cycles_per_trip: number, throughput: number, path: string[]}} Estimate */
/** @typedef {{counts: (number | null)[], estimate: Estimate | null}} Loop */
/** @typedef {{arch: string, count_mode: string, regions: {instructions: Instruction[]}[], loops: Loop[]}} Profile */
/** @typedef {{bound: string, cycles: number}} Answer */

/** A loop is hot from this percentage of the samples. */
const HOT = 10;
/** Cores differ by this much in how they pack instructions, so a smaller excess is not the chain's. */
const CLEARLY = 1.25;
const TRIPS = 200;

/** @type {Record<string, string[]>} */
const TARGETS = {
  x86_att: ["-mtriple=x86_64", "-mcpu=skylake-avx512"],
  x86_intel: ["-mtriple=x86_64", "-mcpu=skylake-avx512"],
  aarch64: ["-mtriple=aarch64", "-mcpu=neoverse-n1"],
};

/** @param {string} program @param {string[]} args @param {string} [input] */
const run = (program, args, input) => spawnSync(program, args, { input, encoding: "utf8", maxBuffer: 1 << 30 });

/** @param {number} cycles @param {number} throughput */
const boundOf = (cycles, throughput) => (cycles > CLEARLY * throughput ? "latency" : "throughput");

/**
 * A core loads the operand of `xor 8(%rsp),%edx` ahead of time. llvm-mca starts both parts together, which puts the
 * load on the chain through `%edx`. So it gets two instructions, with the thread's register between them.
 * @param {string} line
 */
function withLoadApart(line) {
  const parts = /^(add|sub|and|or|xor)[lq]? (.*\)), ?(%e\w+|%r\d+d|(%r[a-z]+|%r\d+))$/.exec(line);
  if (!parts) return line;
  const [, operation, memory, register, wide] = parts;
  const spare = wide ? "%r15" : "%r15d";
  return `mov ${memory},${spare}\n${operation} ${spare},${register}`;
}

/** @param {Instruction} instruction */
function assembly({ mnemonic, operands, target }) {
  if (/\bnop|^data16/.test(mnemonic)) return "nop";
  return target ? `${mnemonic.replace("jmpq", "jmp")} ${operands.replace(/[^ ,]+$/, "top")}` : `${mnemonic} ${operands}`;
}

/**
 * llvm-mca simulates the loop, and also adds up the pressure on each unit. What the sum does not explain is latency.
 * @param {string} arch @param {Instruction[]} path @returns {Answer | null} `null` if it cannot read the text.
 */
function oracle(arch, path) {
  const source = [arch === "x86_intel" ? ".intel_syntax noprefix" : "", "top:", ...path.map(assembly).map(withLoadApart), ""].join("\n");
  const { stdout, stderr } = run("llvm-mca", [...TARGETS[arch], `-iterations=${TRIPS}`, "-instruction-info=false"], source);
  const total = /Total Cycles:\s+(\d+)/.exec(stdout);
  const throughput = /Block RThroughput:\s+([\d.]+)/.exec(stdout);
  if (stderr.includes("error") || !total || !throughput) return null;
  // RThroughput is for an ideal choice of ports. The pressure is that of the ports that the simulation chose.
  const pressures = /pressure per iteration:\n.*\n(.*)/.exec(stdout)?.[1].match(/[\d.]+/g) ?? [];
  const cycles = Number(total[1]) / TRIPS;
  return { bound: boundOf(cycles, Math.max(Number(throughput[1]), ...pressures.map(Number))), cycles };
}

/** @param {string} log @returns {Generator<{name: string, arch: string, estimate: Estimate, path: Instruction[]}>} */
function* hotLoops(log) {
  const { stdout, status } = run(process.env.HOTLOOP_BIN ?? "hotloop", ["json", log]);
  if (status !== 0) return;
  /** @type {{name: string | null, profiles: Profile[]}[]} */
  const benchmarks = JSON.parse(stdout).benchmarks;
  for (const { name, profiles } of benchmarks) {
    for (const { arch, regions, loops } of profiles.filter((profile) => profile.count_mode === "percent")) {
      const byAddress = new Map(regions.flatMap((region) => region.instructions).map((each) => [each.address, each]));
      for (const { counts, estimate } of loops) {
        if (!estimate || (counts[0] ?? 0) < HOT) continue;
        const path = estimate.path.flatMap((address) => byAddress.get(address) ?? []);
        yield { name: `${basename(log)} ${name?.split(".").slice(-2).join(".")}`, arch, estimate, path };
      }
    }
  }
}

const seen = new Set();
/** @type {number[]} */
const ratios = [];
let agreed = 0;
let unread = 0;
for (const log of process.argv.slice(2)) {
  for (const { name, arch, estimate, path } of hotLoops(log)) {
    // Many logs hold the same loop, and it counts once.
    const shape = path.map((each) => each.mnemonic).join();
    if (seen.has(shape)) continue;
    seen.add(shape);
    const answer = oracle(arch, path);
    if (!answer) {
      unread += 1;
      continue;
    }
    ratios.push(Math.max(answer.cycles / estimate.cycles_per_trip, estimate.cycles_per_trip / answer.cycles));
    const bound = boundOf(estimate.cycles_per_trip, estimate.throughput);
    if (answer.bound === bound) {
      agreed += 1;
    } else {
      const ours = `${bound}, ${estimate.cycles_per_trip.toFixed(1)}`;
      console.log(`${name} at ${path[0].address}: hotloop ${ours}; llvm-mca ${answer.bound}, ${answer.cycles.toFixed(1)}`);
    }
  }
}
const median = ratios.sort((a, b) => a - b)[ratios.length >> 1];
console.log(`The same bound in ${agreed} of ${ratios.length} distinct hot loops. llvm-mca could not read ${unread} more.`);
console.log(`The cycles per trip differ by a median factor of ${median?.toFixed(2)}.`);
process.exitCode = ratios.length > 0 && agreed * 10 >= ratios.length * 9 ? 0 : 1;
