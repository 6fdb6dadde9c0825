//! What places, pairs and notes are called.

use super::{Note, Place, Workspace};
use crate::formats::Source;
use crate::model::EventId;
use crate::words::page;

impl Workspace {
    /// The benchmark with its parameters and, where they tell places apart, its mode, fork and compilation.
    pub fn title(&self, place: Place) -> String {
        if let Some(listing) = place.listing
            && self.is_plain_listing(place)
            && let Some(analysis) = &self.open(place).analysis
            && let Some(compilation) = analysis.profile.compilations.get(listing)
        {
            return format!("{} {}", compilation.owner.short_name(), compilation.owner.compilation());
        }
        let has_forks = self.report_count(place) > 1;
        let title = self.benchmark_title(place);
        if has_forks { page::with_fork(&title, place.report) } else { title }
    }

    /// What stands below the title: the score, and what the heat comes from.
    pub fn facts(&self, place: Place, event: EventId) -> String {
        let benchmark = self.benchmark(place);
        let mut facts = Vec::from_iter(benchmark.and_then(|benchmark| page::score_of_fork(benchmark, place.report)));
        if let Some(analysis) = &self.open(place).analysis {
            facts.extend(page::samples(&analysis.profile, event));
        }
        if self.jdks(place.log).len() > 1 {
            facts.extend(benchmark.and_then(|benchmark| benchmark.setup.jdk()).map(str::to_owned));
        }
        facts.join(" · ")
    }

    /// [`Self::title`] for what all forks share, such as the score.
    pub fn benchmark_title(&self, place: Place) -> String {
        let document = &self.documents[place.log];
        let Some(benchmark) = self.benchmark(place) else {
            if let Source::Stacks(file) = &document.source {
                let name = file.stacks.benchmark();
                return name.as_deref().map_or("Call stacks", crate::model::class_and_method).to_owned();
            }
            let is_samples = matches!(document.source, Source::Samples(_));
            return if is_samples { page::SAMPLES } else { page::SAVED_LOG }.to_owned();
        };
        match benchmark.mode {
            Some(mode) if document.log().is_some_and(|log| log.has_several_modes) => {
                format!("{} {}", benchmark.title(), mode.label())
            }
            _ => benchmark.title(),
        }
    }

    /// `Max.branchy against cmov`: what the two titles share is said once.
    pub fn pair_title(&self, pair: [Place; 2]) -> String {
        self.joined_titles(pair, pair.map(|place| self.title(place)))
    }

    /// The same for the scores, which are of all forks unless two forks are compared.
    pub fn score_pair_title(&self, pair: [Place; 2]) -> String {
        let [first, second] = pair;
        if (first.log, first.benchmark) == (second.log, second.benchmark) {
            return self.pair_title(pair);
        }
        self.joined_titles(pair, pair.map(|place| self.benchmark_title(place)))
    }

    fn joined_titles(&self, pair: [Place; 2], [first, second]: [String; 2]) -> String {
        if first == second {
            return first;
        }
        let [Some(one), Some(other)] = pair.map(|place| self.benchmark(place)) else {
            return page::against(&first, &second);
        };
        let name = one.short_name();
        let own_title = one.title();
        let params = match own_title.strip_prefix(name) {
            Some(params) if first.ends_with(params) && second.ends_with(params) => params,
            _ => "",
        };
        let class = name.rfind('.').map_or("", |dot| &name[..=dot]);
        let shared = if other.short_name() == name { name } else { class };
        let rest = second[..second.len() - params.len()].strip_prefix(shared).unwrap_or("");
        match rest.trim_start_matches([' ', ',']) {
            "" => page::against(&first, &second),
            rest => page::against(&first[..first.len() - params.len()], rest) + params,
        }
    }

    /// The JDKs that a log's benchmarks ran on. There are several when runs were concatenated.
    pub fn jdks(&self, log: usize) -> Vec<&str> {
        let mut jdks: Vec<&str> = Vec::new();
        for jdk in self.benchmarks(log).iter().filter_map(|benchmark| benchmark.setup.jdk()) {
            if !jdks.contains(&jdk) {
                jdks.push(jdk);
            }
        }
        jdks
    }

    /// What a note is on.
    pub fn note_title(&self, note: &Note) -> String {
        match (note.rows_text(), note.versus) {
            (Some(rows), _) => format!("{}, {rows}", self.title(note.place)),
            (None, Some(versus)) if versus.log != note.place.log => page::in_two_logs(
                &self.pair_title([note.place, versus]),
                self.name(note.place.log),
                self.name(versus.log),
            ),
            (None, Some(versus)) => self.pair_title([note.place, versus]),
            (None, None) => self.benchmark_title(note.place),
        }
    }

    /// The same with the log's name, for when that is not open. The note's places need not exist.
    pub(super) fn note_label(&self, note: &Note) -> String {
        let name = self.name(note.place.log);
        if self.has(note.place) && note.versus.is_none_or(|versus| self.has(versus)) {
            format!("{name} · {}", self.note_title(note))
        } else {
            name.to_owned()
        }
    }
}

impl Note {
    /// `…b550 to …b5a1`
    pub fn rows_text(&self) -> Option<String> {
        Some(page::address_range(self.rows?.range()))
    }
}
