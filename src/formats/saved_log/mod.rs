//! The file of `saveLog=true`: HotSpot's compilation log, with JMH's counts before its lines.

mod element;
mod history;
mod reasons;
mod task;

use super::hotspot::{AssemblyLine, Outliner, Printout, classify};
use super::lines::lines;
use crate::input::is_setting;
use crate::model::{Decision, Diagnostic, RegionIndex, Span, Text};
use history::History;
use std::sync::Arc;

const ROOT: &str = "<hotspot_log";
/// The root element comes within this many lines, also under a remark or a fence.
const LINES_BEFORE_ROOT: usize = 20;

#[derive(Clone, Debug)]
pub struct SavedLog {
    pub printout: Arc<Printout>,
    history: Arc<History>,
}

impl SavedLog {
    pub fn text(&self) -> &Arc<Text> {
        &self.printout.text
    }

    /// They are not yet tied to a listing.
    pub fn decisions(&self, compile_id: u32) -> Vec<Decision> {
        self.history.decisions(self.text().as_str(), compile_id)
    }

    /// A saved log with only these blobs, and with the decisions of only these compilations.
    pub fn excerpt(&self, blobs: impl Iterator<Item = usize>, compile_ids: &[u32]) -> String {
        let text = self.text().as_str();
        let mut blobs: Vec<_> = blobs.map(|index| &self.printout.blobs[index]).collect();
        blobs.sort_by_cached_key(|blob| blob.title.start);
        let mut out = format!("{ROOT}>\n");
        for blob in blobs {
            out.push_str(blob.title.of(text));
            for part in &blob.parts {
                out.extend([part.of(text), "\n"]);
            }
        }
        self.history.write(text, compile_ids, &mut out);
        out + "</hotspot_log>\n"
    }
}

/// Whether a text starts as a compilation log does.
pub fn starts(text: &str) -> bool {
    let first_lines = lines(text, Span::new(0, text.len())).take(LINES_BEFORE_ROOT);
    first_lines.take_while(|line| !is_setting(line.text)).any(|line| line.text.starts_with(ROOT))
}

#[derive(Default)]
pub struct Indexer {
    outliner: Outliner,
    regions: Vec<RegionIndex>,
    history: History,
}

impl Indexer {
    /// Reads the text from `start` on.
    pub fn advance(&mut self, text: &str, start: usize) {
        for line in lines(text, Span::new(start, text.len())) {
            match classify(line.text) {
                AssemblyLine::Instruction { lead, address, text, .. } => {
                    self.outliner.follow_address(address, &self.regions);
                    self.outliner.instruction(line, lead, address, text, &mut self.regions);
                }
                AssemblyLine::Comments(_) => self.outliner.comment(line, &mut self.regions),
                AssemblyLine::Other => {
                    self.outliner.note(line);
                    self.history.take_in(line);
                }
            }
        }
    }

    pub fn finish(self, text: Text) -> Result<SavedLog, Diagnostic> {
        if self.regions.is_empty() {
            return Err(Diagnostic::LogWithoutCode);
        }
        let printout = Printout::new(Arc::new(text), self.regions);
        Ok(SavedLog { printout: Arc::new(printout), history: Arc::new(self.history) })
    }
}
