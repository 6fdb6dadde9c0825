//! The file of `saveLog=true`: HotSpot's compilation log, with JMH's counts before its lines.

use super::hotspot::{AssemblyLine, Outliner, Printout, classify};
use super::lines::lines;
use crate::input::is_setting;
use crate::model::{Diagnostic, RegionIndex, Span, Text};
use std::sync::Arc;

/// Its root element comes within this many lines, also under a remark or a fence.
const LINES_BEFORE_ROOT: usize = 20;

#[derive(Clone, Debug)]
pub struct SavedLog {
    pub printout: Arc<Printout>,
}

impl SavedLog {
    pub fn text(&self) -> &Arc<Text> {
        &self.printout.text
    }
}

/// Whether a text starts as a compilation log does.
pub fn starts(text: &str) -> bool {
    let first_lines = lines(text, Span::new(0, text.len())).take(LINES_BEFORE_ROOT);
    first_lines.take_while(|line| !is_setting(line.text)).any(|line| line.text.starts_with("<hotspot_log"))
}

#[derive(Default)]
pub struct Indexer {
    outliner: Outliner,
    regions: Vec<RegionIndex>,
}

impl Indexer {
    /// Reads the text from `start` on.
    pub fn advance(&mut self, text: &str, start: usize) {
        for line in lines(text, Span::new(start, text.len())) {
            match classify(line.text) {
                AssemblyLine::Instruction { lead, address, text, .. } => {
                    self.outliner.instruction(line, lead, address, text, &mut self.regions);
                }
                AssemblyLine::Comments(_) => self.outliner.comment(line, &mut self.regions),
                AssemblyLine::Other => self.outliner.note(line),
            }
        }
    }

    pub fn finish(self, text: Text) -> Result<SavedLog, Diagnostic> {
        Ok(SavedLog { printout: Arc::new(Printout::new(Arc::new(text), self.regions)) })
    }
}
