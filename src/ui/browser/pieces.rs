//! A file's bytes in small pieces. The browser reads the next chunk while this one is worked on.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// The first chunk is small, so that work starts at once.
const FIRST_CHUNK: f64 = 524_288.0;
const CHUNK: f64 = 4_194_304.0;

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Blob(&'a Blob),
    /// Those of a page or link. Each read of a blob is a round trip to the browser, which these do without.
    Bytes(&'a [u8]),
}

impl Content<'_> {
    pub fn size(self) -> f64 {
        match self {
            Self::Blob(blob) => blob.size(),
            Self::Bytes(bytes) => bytes.len() as f64,
        }
    }

    async fn chunk(self, start: f64, length: f64) -> Result<Uint8Array, JsValue> {
        self.request(start, length)?.arrived().await
    }

    fn request(self, start: f64, length: f64) -> Result<Request, JsValue> {
        let end = self.size().min(start + length);
        Ok(match self {
            Self::Blob(blob) if start < end => {
                Request::Pending(blob.slice_with_f64_and_f64(start, end)?.array_buffer().into())
            }
            Self::Blob(_) => Request::Ready(Uint8Array::new_with_length(0)),
            Self::Bytes(bytes) => Request::Ready(bytes[start as usize..end as usize].into()),
        })
    }

    /// Its first bytes.
    pub async fn head(self, length: u32) -> Result<Vec<u8>, JsValue> {
        Ok(self.chunk(0.0, length.into()).await?.to_vec())
    }
}

enum Request {
    Pending(JsFuture),
    Ready(Uint8Array),
}

impl Request {
    async fn arrived(self) -> Result<Uint8Array, JsValue> {
        match self {
            Self::Pending(buffer) => Ok(Uint8Array::new(&buffer.await?)),
            Self::Ready(bytes) => Ok(bytes),
        }
    }
}

pub struct Pieces<'a> {
    content: Content<'a>,
    piece: u32,
    /// What is left of the current chunk.
    rest: Uint8Array,
    next: Option<Request>,
    taken: f64,
}

impl<'a> Pieces<'a> {
    pub fn new(content: Content<'a>, piece: u32) -> Self {
        Self { content, piece, rest: Uint8Array::new_with_length(0), next: None, taken: 0.0 }
    }

    /// From 0 to 1.
    pub fn done(&self) -> f64 {
        self.taken / self.content.size()
    }

    /// `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, JsValue> {
        if self.rest.length() == 0 {
            self.rest = match self.next.take() {
                Some(request) => request.arrived().await?,
                None => self.content.chunk(0.0, FIRST_CHUNK).await?,
            };
            self.next = Some(self.content.request(self.taken + f64::from(self.rest.length()), CHUNK)?);
        }
        let piece = self.rest.subarray(0, self.piece).to_vec();
        self.rest = self.rest.subarray(self.piece, self.rest.length());
        self.taken += piece.len() as f64;
        Ok(if piece.is_empty() { None } else { Some(piece) })
    }
}
