// Large inputs, made from real logs.

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { DEMO, ROOT, own, scratchFile } from "../tests/browser/harness.js";

/** @param {string} head @param {number} copies @param {(copy: number) => string | Buffer} body @param {string} tail */
function file(head, copies, body, tail) {
  const path = scratchFile("input.log");
  writeFileSync(path, head);
  for (let copy = 0; copy < copies; copy++) appendFileSync(path, body(copy));
  appendFileSync(path, tail);
  return path;
}

/**
 * The demo log, repeated. The collapsed form has one space for each run of white space, as a web page delivers it.
 * @param {number} megabytes @param {"intact" | "collapsed"} form
 */
export function repeatedDemo(megabytes, form) {
  const text = readFileSync(DEMO, "utf8");
  const copy = Buffer.from(form === "collapsed" ? text.replace(/\s+/g, " ") : text);
  return file("", Math.ceil((megabytes * 1e6) / copy.length), () => copy, "");
}

/** Moves all code by a multiple of 4 GB, and gives it other compile ids. @param {string} text @param {number} copy */
function relocated(text, copy) {
  const renumbered = (/** @type {string} */ _, /** @type {string} */ before, /** @type {string} */ id) => before + (Number(id) + copy * 10_000);
  return text
    .replace(/0x0000(7f[0-9a-f]{2})/g, (_, high) => `0x0000${(parseInt(high, 16) - copy).toString(16)}`)
    .replace(/(compile_id='|Compiled method \(\w+\) +\d+ +)(\d+)/g, renumbered);
}

/** The tests' saved log, with its 12 MB of assembly several times. @param {number} copies */
export function savedLog(copies) {
  const text = gunzipSync(readFileSync(own("savelog.hotspot-annotated.txt.gz"))).toString();
  const start = text.indexOf("\n", text.indexOf("<tty>")) + 1;
  const end = text.lastIndexOf("\n", text.indexOf("</tty>")) + 1;
  return file(text.slice(0, start), copies, (copy) => relocated(text.slice(start, end), copy), text.slice(end));
}

/** HotSpot's own listing of ever more compilations. @param {number} megabytes */
export function printAssembly(megabytes) {
  const text = readFileSync(own("printassembly-jdk25-binutils.log"), "utf8");
  return file("", Math.ceil((megabytes * 1e6) / text.length), (copy) => relocated(text, copy), "");
}

/**
 * A saved page of format 1. The logs differ in their scores, and the notes are on the first.
 * @param {{rows?: number, notes?: number, logs?: number}} crowd `rows` are added to each log's table of methods.
 */
export function crowdedPage({ rows = 0, notes = 0, logs = 1 }) {
  const row = (/** @type {number} */ index) => `   0.01%                    c2, level 4  demo.Many::m${index}, version 1, compile id ${index + 9000} \n`;
  const more = Array.from({ length: rows }, (_, index) => row(index)).join("");
  const text = readFileSync(own("single-default.log"), "utf8").replace(/\.{4}\[Hottest Methods \(after inlining\)\]\.+\n/, (heading) => heading + more);
  const payload = {
    format: 1,
    logs: Array.from({ length: logs }, (_, index) => ({ name: `run-${index}.log`, text: text.replace(/(Result .*\n +)/, (start) => start + (index || "")) })),
    notes: Array.from({ length: notes }, (_, index) => ({ at: "0.0.0", rows: (index + 1).toString(16), text: `note ${index}` })),
  };
  const path = scratchFile("crowded.html");
  const data = JSON.stringify(payload).replaceAll("<", "\\u003c");
  writeFileSync(path, `<meta name="generator" content="hotloop 0.1.0"><script type="application/json" id="hotloop-data">${data}</script>`);
  return path;
}

/** A folder with a run of so many benchmarks, and a file of samples for each. @param {number} count */
export function withSideFiles(count) {
  const single = readFileSync(own("single-default.log"), "utf8").split("\n\n# Run complete")[0];
  const log = scratchFile("run.log");
  for (let number = 0; number < count; number++) {
    const text = single.replaceAll("0x00007f8f", `0x00007${number.toString(16).padStart(3, "0")}`).replace("size = 4096", `size = ${number}`);
    const name = `demo.Sum.ints-AverageTime-size-${number}.perf`;
    appendFileSync(log, `${text}Perf output saved to ./${name}\n\n`);
    const hits = [...text.matchAll(/([\d.]+)% +0x0000(\w+):/g)].flatMap(([, share, address]) => Array(Math.round(Number(share) * 21.29)).fill(`${address} [unknown] (/tmp/perf-1.map)`));
    const all = [...Array(2129 - hits.length).fill("ffffffff81799156 schedule ([kernel.kallsyms])"), ...hits];
    writeFileSync(join(dirname(log), name), all.map((hit, index) => ` ${(index ? 108 + index / 1000 : 100).toFixed(6)}: cpu-clock: ${hit}\n`).join(""));
  }
  return dirname(log);
}

/** The tests' recording, in chunks of 12.5 MB as JFR writes them. Each has its samples over and over. @param {number} megabytes */
export function recording(megabytes) {
  const [HEADER, SIZE_AT, CHUNK] = [68, 8, 12.5e6];
  const original = readFileSync(own("../jfr/search.jfr"));
  /** Each event starts with its size and its type, at seven bits a byte. @param {number} at @returns {[number, number]} */
  const number = (at) => {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      value += (original[at] & 127) * weight;
      if (original[at++] < 128) return [value, at];
    }
  };
  /** @type {Map<number, Buffer[]>} */
  const byType = new Map();
  for (let at = HEADER; at < original.length; at += number(at)[0]) {
    const [size, next] = number(at);
    const [type] = number(next);
    byType.set(type, [...(byType.get(type) ?? []), original.subarray(at, at + size)]);
  }
  const samples = Buffer.concat([...byType.values()].sort((one, other) => other.length - one.length)[0]);
  const chunks = Math.ceil((megabytes * 1e6) / CHUNK);
  const chunk = Buffer.concat([original, ...Array(Math.floor((megabytes * 1e6) / chunks / samples.length)).fill(samples)]);
  chunk.writeBigUInt64BE(BigInt(chunk.length), SIZE_AT);
  const path = scratchFile("large.jfr");
  writeFileSync(path, Buffer.concat(Array(chunks).fill(chunk)));
  return path;
}

/** Collapsed stacks, 20 frames deep, of which about one in five is new. @param {number} samples */
export function collapsedStacks(samples) {
  const stack = (/** @type {number} */ index) => Array.from({ length: 20 }, (_, depth) => `app/Layer${depth}.step${Math.floor(index / 1.7 ** (19 - depth)) % 7}`);
  return file("", samples / 5, (index) => `${stack(index).join(";")} 5\n`, "");
}

/** The files of the demo, its log first. */
export function demoFiles() {
  /** @type {{logs: {name: string, gzip: string}[], sources: {name: string, text: string}[]}} */
  const { logs, sources } = JSON.parse(readFileSync(join(ROOT, "www/demo.json"), "utf8"));
  return [...logs.map(({ name, gzip }) => ({ name, text: gunzipSync(Buffer.from(gzip, "base64")) })), ...sources].map(({ name, text }) => {
    const path = scratchFile(name);
    writeFileSync(path, text);
    return path;
  });
}
