// Unpacks the wasm and starts it. The build puts wasm-bindgen's glue above this.

/** The wasm is in the page as gzip in base 64. As a response, it is compiled while it is unpacked. */
function embeddedWasm() {
  const text = atob(document.getElementById("hotloop-wasm")?.textContent ?? "");
  const gzip = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) gzip[index] = text.charCodeAt(index);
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
