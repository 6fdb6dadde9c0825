//! A fork that finished in a benchmark that did not. JMH prints its reports only after the last fork, so the side files
//! are all that there is.

use super::printout::Unparsed;
use super::samples::Counted;
use super::{Profile, SideFile, claims, printout};
use crate::formats::{Samples, SavedLog, Source};
use crate::model::{Benchmark, Event, Origin, Report, Scale, index_vec};
use std::sync::Arc;

/// Whether this could be the saved log of one of the benchmark's forks.
pub fn is_of(benchmark: &Benchmark, source: &Source) -> bool {
    matches!(source, Source::SavedLog(saved) if claims::has_compiled(saved, benchmark) == Some(true))
}

/// `saved_log` is an index into `files`.
pub fn join(benchmark: &Benchmark, saved_log: usize, files: &[SideFile]) -> Option<Profile> {
    let Source::SavedLog(saved) = files[saved_log].source else { return None };
    let exact = files.iter().enumerate().find_map(|(index, file)| {
        let Source::Samples(samples) = file.source else { return None };
        Some((index, with_samples(benchmark, saved, samples)?))
    });
    Some(match exact {
        Some((samples, profile)) => Profile { joined: vec![saved_log, samples], ..profile },
        None => Profile { joined: vec![saved_log], ..printout::alone(saved.printout.clone(), Some(saved.clone())) },
    })
}

/// The measurement ends with the last sample in the hottest method. The files are of one fork if every address to which JMH
/// gave a count has a sample.
fn with_samples(benchmark: &Benchmark, saved: &SavedLog, file: &Samples) -> Option<Profile> {
    let blobs = &saved.printout.blobs;
    let mut counted = blobs.iter().flat_map(|blob| &blob.sampled).peekable();
    counted.peek()?;
    if !counted.all(|&(address, _)| file.has(address)) {
        return None;
    }
    let end = file.samples.iter().rfind(|sample| blobs[0].addresses.contains(&sample.address))?.seconds;
    let start = end - benchmark.setup.measurement().total_seconds()?;
    let measured = file.samples.iter().filter(|sample| sample.event == 0 && (start..=end).contains(&sample.seconds));
    let event = Event { samples: Some(measured.count() as u64), ..Event::named(file.events.first()?) };
    let skipped_seconds = Some(start - file.samples[0].seconds);
    let counted =
        Counted::new(&Report { events: vec![event.clone()], skipped_seconds, ..Report::default() }, file).ok()?;
    let scale = Scale { events: index_vec![event], whole: index_vec![Some(100.0)], decimals: 2, ..Scale::default() };
    let profile = Profile {
        origin: Origin::SavedLog,
        native_functions: counted.native_functions(&scale),
        scale: Arc::new(scale),
        samples: Some(counted),
        ..Profile::default()
    };
    Some(Unparsed::new(saved.printout.clone(), Some(saved.clone()), None).complete(profile))
}
