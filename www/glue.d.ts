/** What wasm-bindgen generates for src/ui/mod.rs. */
declare const wasm_bindgen: {
  (options: { module_or_path: Response }): Promise<unknown>;
  parse(textOrBytes: string | Uint8Array | ArrayBuffer): unknown;
  start(pristinePage: Element): void;
};
