// Unpacks the wasm and starts it. The build puts wasm-bindgen's glue above this.
(async () => {
  // Share saves a copy of the page as it is now, before the viewer draws into it.
  const copy = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  copy.removeAttribute("class");
  const packed = atob(document.getElementById("hotloop-wasm")?.textContent ?? "");
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = packed.charCodeAt(at);
  const wasm = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  await wasm_bindgen({ module_or_path: wasm });
  Object.assign(window, { hotloop: Object.freeze({ parse: wasm_bindgen.parse }) });
  wasm_bindgen.start(copy);
})().catch((error) => showCrash(`The viewer could not start in this browser: ${error}`));
