// Unpacks the wasm and starts it. The build puts wasm-bindgen's glue and unpack.js above this.
(async () => {
  // Share saves a copy of the page as it is now, before the viewer draws into it.
  const copy = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  copy.removeAttribute("class");
  const wasm = fromLzma(fromBase85(document.getElementById("hotloop-wasm")?.textContent ?? ""));
  await wasm_bindgen({ module_or_path: wasm });
  Object.assign(window, { hotloop: Object.freeze({ parse: wasm_bindgen.parse }) });
  wasm_bindgen.start(copy);
})().catch((error) => showCrash(`The viewer could not start in this browser: ${error}`));
