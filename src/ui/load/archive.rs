//! The files in a zip, without unpacking it.

use crate::model::Diagnostic;
use crate::ui::browser;
use std::io::Cursor;
use web_sys::Blob;
use zip::{CompressionMethod, ZipArchive};

/// Deflated, with no name and no time (RFC 1952).
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];

/// The `wanted` files by path. A deflated one is a gzip file but for a header and a trailer, so it gets those, and is
/// then read in pieces like any other.
pub fn files_in(zip: &[u8], wanted: fn(&str) -> bool) -> Result<Vec<(String, Blob)>, Diagnostic> {
    let unreadable = |cause: &dyn std::fmt::Display| Diagnostic::Unreadable(cause.to_string());
    let mut archive = ZipArchive::new(Cursor::new(zip)).map_err(|error| unreadable(&error))?;
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index_raw(index).map_err(|error| unreadable(&error))?;
        let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        if entry.is_dir() || !wanted(&path) {
            continue;
        }
        let is_deflated = entry.compression() == CompressionMethod::DEFLATE;
        if entry.encrypted() || !(is_deflated || entry.compression() == CompressionMethod::STORE) {
            return Err(unreadable(&crate::words::page::ZIP_NOT_PLAIN));
        }
        let mut bytes = if is_deflated { GZIP_HEADER.to_vec() } else { Vec::new() };
        std::io::copy(&mut entry, &mut bytes).map_err(|error| unreadable(&error))?;
        if is_deflated {
            bytes.extend(entry.crc32().to_le_bytes());
            bytes.extend((entry.size() as u32).to_le_bytes());
        }
        files.push((path, browser::blob(&bytes)));
    }
    files.sort_by(|(one, _), (other, _)| one.cmp(other));
    Ok(files)
}
