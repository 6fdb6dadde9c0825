// Measurements of whole processes.

import { spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { scratchFile } from "../tests/browser/harness.js";

/** @typedef {{wall: number, cpu: number, bytes: number}} Cost Milliseconds, and the peak of resident memory. */

const usage = scratchFile("usage");

export const median = (/** @type {number[]} */ values) => [...values].sort((a, b) => a - b)[values.length >> 1];
export const sizeOf = (/** @type {string} */ path) => statSync(path).size;

/**
 * Runs a command under GNU time. It must succeed.
 * @param {string[]} command @param {import("node:child_process").SpawnSyncOptions} [options] @returns {Cost}
 */
export function cost(command, options = {}) {
  const start = performance.now();
  const env = { ...process.env, LC_ALL: "C.UTF-8", ...options.env };
  const done = spawnSync("time", ["-f", "%U %S %M", "-o", usage, ...command], { stdio: ["ignore", "ignore", "pipe"], maxBuffer: 1 << 26, ...options, env });
  const wall = performance.now() - start;
  if (done.status !== 0) throw new Error(`${command.join(" ")} failed: ${done.error ?? done.stderr}`);
  const [user, system, kilobytes] = readFileSync(usage, "utf8").split(" ").map(Number);
  return { wall, cpu: (user + system) * 1000, bytes: kilobytes * 1024 };
}

/** Medians of commands that take turns, so that a busy moment hits all of them. @param {number} rounds @param {string[][]} commands @returns {Cost[]} */
export function inTurns(rounds, ...commands) {
  const costs = Array.from({ length: rounds }, () => commands.map((command) => cost(command)));
  return commands.map((_, index) => {
    const middle = (/** @type {keyof Cost} */ key) => median(costs.map((round) => round[index][key]));
    return { wall: middle("wall"), cpu: middle("cpu"), bytes: middle("bytes") };
  });
}
