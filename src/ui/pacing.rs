//! Long work in short tasks, so that the page stays alive.

use super::browser;
use crate::session::Examined;

/// Milliseconds of work between pauses.
const SLICE: f64 = 12.0;

pub struct Pacer {
    slice_start: f64,
}

impl Pacer {
    pub fn new() -> Self {
        Self { slice_start: browser::now() }
    }

    /// Gives the browser a turn, if it is due one.
    pub async fn breathe(&mut self) {
        if browser::now() - self.slice_start > SLICE {
            browser::pause().await;
            self.slice_start = browser::now();
        }
    }

    /// Derives, one compilation at a time, what a verdict needs. The analysis keeps it.
    pub async fn analyse(&mut self, examined: &Examined) {
        let Some(analysis) = &examined.analysis else { return };
        self.breathe().await;
        for _ in analysis.relevant() {
            self.breathe().await;
        }
        analysis.causes();
        self.breathe().await;
    }
}
