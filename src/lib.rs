//! hotloop is a viewer for the logs of JMH's `perfasm` profiler.
//!
//! This crate is the `hotloop` command and the page that it writes. It has no Rust API: programs use the
//! command's JSON output, or `window.hotloop.parse` in the page.

// The tests read files and run natively. The page itself is tested in browsers.
#![cfg(not(all(test, target_arch = "wasm32")))]
// The command and the page each use only a part of the core. With both features on, as in CI, nothing is unused.
#![cfg_attr(not(all(feature = "cli", feature = "ui")), allow(dead_code, unused_imports))]

// In the order of data flow: a module imports only from those above it.
mod model;

mod isa;

mod input;

mod formats;

mod link;

mod flow;

mod explain;

mod words;

mod session;

mod layout;

mod export;

#[cfg(feature = "ui")]
mod ui;

#[cfg(feature = "cli")]
mod cli;

/// The entry point of the binary. It can change in any release.
#[doc(hidden)]
#[cfg(feature = "cli")]
pub mod internal {
    pub use crate::cli::main;
}

#[cfg(test)]
mod tests;

/// Parsing makes many small allocations, on several threads.
#[cfg(feature = "cli")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
