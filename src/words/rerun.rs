//! What is to be said of a suggested command.

use super::numbers::listed;
use crate::explain::rerun::{self, Change};
use crate::model::Benchmark;

/// The command that repeats a run with one change. What it cannot repeat is added to `text`, which goes with it.
pub fn suggest(benchmark: &Benchmark, fork: usize, change: &Change, text: &mut String) -> String {
    let omissions = rerun::omissions(benchmark);
    let parameters = omissions.parameters.iter().map(|name| format!("-p {name}"));
    let lacking: Vec<String> = parameters.chain(omissions.options).collect();
    if !lacking.is_empty() {
        *text +=
            &format!(" The command lacks {}, as a shell or JMH would not take the value as it is.", listed(&lacking));
    }
    if omissions.has_masks {
        *text += " In the command, fill in what is masked.";
    }
    rerun::command(benchmark, fork, change)
}
