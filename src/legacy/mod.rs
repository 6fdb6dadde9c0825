//! The core that the modules above replace. It goes once nothing imports it.

pub mod analysis;
pub mod input;
pub mod isa;
pub mod model;
pub mod parse;
pub mod threads;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
