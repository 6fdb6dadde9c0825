//! Chooses the pairs for `hotloop compare`.

use super::{Failure, Inputs};
use crate::export::{self, Prose};
use crate::workspace::{Place, Workspace};

/// `wanted` holds the texts of `--first` and `--second`.
pub fn report(inputs: &Inputs, wanted: [Option<String>; 2]) -> Result<Prose, Failure> {
    let workspace = &inputs.workspace;
    let runs = workspace.runs();
    let logs = [runs[0], *runs.get(1).unwrap_or(&runs[0])];
    let mut unpaired = Vec::new();
    let pairs = match &wanted {
        [Some(first), None] if logs[0] == logs[1] => {
            let place = pick(workspace, logs[0], first)?;
            Vec::from_iter(workspace.counterparts(place).first().map(|&other| [place, other]))
        }
        [Some(first), second] => {
            vec![[pick(workspace, logs[0], first)?, pick(workspace, logs[1], second.as_ref().unwrap_or(first))?]]
        }
        _ if logs[0] == logs[1] => workspace.pairs_within(logs[0]),
        _ => {
            unpaired = workspace.unpaired(logs[0], logs[1]);
            workspace.pairs_across(logs[0], logs[1])
        }
    };
    if pairs.is_empty() {
        let why = if logs[0] == logs[1] {
            "no two benchmarks of one class, forks or compilations are in this log. Give a second log, or"
        } else {
            "the logs have no benchmark with the same name, parameters and mode. You can"
        };
        let mut all = choices(workspace, logs[0]);
        all.extend((logs[0] != logs[1]).then(|| choices(workspace, logs[1])).into_iter().flatten());
        return Err(Failure::Other(format!("{why} pick two with --first and --second:{}", titles(workspace, &all))));
    }
    Ok(export::comparison(workspace, &pairs, &unpaired, &inputs.bundle.notes))
}

fn choices(workspace: &Workspace, log: usize) -> Vec<Place> {
    (0..workspace.documents[log].log.benchmarks.len())
        .flat_map(|benchmark| workspace.variants(Place::new(log, benchmark)))
        .collect()
}

fn titles(workspace: &Workspace, places: &[Place]) -> String {
    places.iter().take(30).map(|&place| format!("\n  {}", workspace.title(place))).collect()
}

/// A text that fits several forks of one benchmark takes the first fork.
fn pick(workspace: &Workspace, log: usize, text: &str) -> Result<Place, Failure> {
    let all = choices(workspace, log);
    let exact = all.iter().find(|&&place| workspace.title(place) == text);
    let fitting: Vec<Place> = all.iter().copied().filter(|&place| workspace.title(place).contains(text)).collect();
    match (exact, &fitting[..]) {
        (Some(&place), _) => Ok(place),
        (_, []) => Err(Failure::Other(format!(
            "nothing in {} is called “{text}”. It has:{}",
            workspace.documents[log].name,
            titles(workspace, &all)
        ))),
        (_, [first, rest @ ..])
            if rest.iter().all(|other| other.benchmark == first.benchmark && other.listing.is_none()) =>
        {
            Ok(*first)
        }
        _ => Err(Failure::Other(format!("“{text}” fits more than one:{}", titles(workspace, &fitting)))),
    }
}
