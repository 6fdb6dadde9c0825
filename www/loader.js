// Unpacks the wasm and starts it. The build puts wasm-bindgen's glue above this.

/** Undoes `base85` of build.rs. @param {string} text */
function fromBase85(text) {
  const [FIRST, SKIPPED, LAST] = [..."(<}"].map((digit) => digit.charCodeAt(0));
  const words = new DataView(new ArrayBuffer(4 * Math.ceil(text.length / 5)));
  for (let word = 0; 5 * word < text.length; word++) {
    let value = 0;
    for (let index = 5 * word; index < 5 * word + 5; index++) {
      const code = index < text.length ? text.charCodeAt(index) : LAST;
      value = 85 * value + code - FIRST - (code > SKIPPED ? 1 : 0);
    }
    words.setUint32(4 * word, value);
  }
  return new Uint8Array(words.buffer, 0, Math.floor((4 * text.length) / 5));
}

/** The wasm is in the page as gzip. As a response, it is compiled while it is unpacked. */
function embeddedWasm() {
  const gzip = fromBase85(document.getElementById("hotloop-wasm")?.textContent ?? "");
  const wasm = new Response(gzip).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
}

(async () => {
  // Share saves a copy of the page as it is now, before the viewer draws into it.
  const copy = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  copy.removeAttribute("class");
  await wasm_bindgen({ module_or_path: embeddedWasm() });
  Object.assign(window, { hotloop: Object.freeze({ parse: wasm_bindgen.parse }) });
  wasm_bindgen.start(copy);
})().catch((error) => showCrash(`The viewer could not start in this browser: ${error}`));
