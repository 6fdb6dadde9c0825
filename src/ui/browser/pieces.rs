//! A file's bytes in small pieces. The browser reads the next chunk while this one is worked on.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// The first chunk is small, so that work starts at once.
const FIRST_CHUNK: f64 = 524_288.0;
const CHUNK: f64 = 4_194_304.0;

pub struct Pieces<'a> {
    blob: &'a Blob,
    piece: u32,
    /// What is left of the current chunk.
    rest: Uint8Array,
    next: Option<JsFuture>,
    taken: f64,
}

impl<'a> Pieces<'a> {
    pub fn new(blob: &'a Blob, piece: u32) -> Self {
        Self { blob, piece, rest: Uint8Array::new_with_length(0), next: None, taken: 0.0 }
    }

    /// From 0 to 1.
    pub fn done(&self) -> f64 {
        self.taken / self.blob.size()
    }

    /// `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, JsValue> {
        if self.rest.length() == 0 {
            let chunk = self.next.take().map_or_else(|| self.request(0.0, FIRST_CHUNK), Ok)?;
            self.rest = Uint8Array::new(&chunk.await?);
            self.next = Some(self.request(self.taken + f64::from(self.rest.length()), CHUNK)?);
        }
        let piece = self.rest.subarray(0, self.piece).to_vec();
        self.rest = self.rest.subarray(self.piece, self.rest.length());
        self.taken += piece.len() as f64;
        Ok(Some(piece).filter(|piece| !piece.is_empty()))
    }

    fn request(&self, start: f64, length: f64) -> Result<JsFuture, JsValue> {
        Ok(self.blob.slice_with_f64_and_f64(start, start + length)?.array_buffer().into())
    }
}
