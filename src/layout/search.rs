//! What the search box finds.

use crate::legacy::analysis::Study;
use crate::legacy::model::{Log, short_method};

const MOST_OF_A_KIND: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HitTarget {
    Benchmark(usize),
    Instruction(usize),
    /// A zero-based line of the raw log.
    Line(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub target: HitTarget,
    pub text: String,
    pub detail: String,
}

/// Benchmarks, methods and instructions that hold every word of the query, hottest first. With `raw`, lines of
/// the text that hold the query as typed.
pub fn search(log: &Log, study: Option<&Study>, query: &str, raw: bool) -> Vec<Hit> {
    let words: Vec<String> = query.split_whitespace().map(|word| word.trim_start_matches('…').to_lowercase()).collect();
    if words.is_empty() {
        return Vec::new();
    } else if raw {
        return lines(log, query.trim());
    }
    let matches = |text: &str| {
        let text = text.to_lowercase();
        words.iter().all(|word| text.contains(word))
    };
    let named = log
        .benchmarks
        .iter()
        .enumerate()
        .filter(|(_, benchmark)| benchmark.name.is_some() && matches(&benchmark.title()));
    let mut hits: Vec<Hit> = named
        .take(8)
        .map(|(at, benchmark)| Hit {
            target: HitTarget::Benchmark(at),
            text: benchmark.title(),
            detail: "benchmark".to_owned(),
        })
        .collect();
    let Some(study) = study else { return hits };
    let profile = &study.profile;
    for listing in (0..profile.listings.len()).filter(|&listing| matches(&profile.owner(listing).name)).take(8) {
        let (owner, rows) = (profile.owner(listing), &profile.listings[listing].rows);
        let target = HitTarget::Instruction(profile.hottest(rows, 0).unwrap_or(rows[0]));
        hits.push(Hit { target, text: owner.short_name(), detail: owner.compilation() });
    }
    let describe = |row: usize| {
        let source = profile.attributed(row).first().map(|frame| short_method(profile.method(frame))).unwrap_or("");
        let label = study.idiom_of(row).map_or("", |idiom| &idiom.label);
        let bytecode = profile.bytecode(profile.code[row].scope);
        format!(
            "{:#018x} {:#x} {} {} {label} {source} {bytecode} {}",
            profile.code[row].address,
            profile.code[row].address,
            profile.mnemonic(row),
            profile.operands(row),
            profile.comment(row)
        )
    };
    let mut rows: Vec<usize> = (0..profile.code.len()).collect();
    rows.sort_by(|&a, &b| profile.count(b, 0).total_cmp(&profile.count(a, 0)));
    hits.extend(rows.into_iter().filter(|&row| matches(&describe(row))).take(MOST_OF_A_KIND).map(|row| Hit {
        target: HitTarget::Instruction(row),
        text: format!(
            "{:04x}  {} {}",
            profile.code[row].address & 0xffff,
            profile.mnemonic(row),
            profile.operands(row)
        ),
        detail: profile.counts(row).first().copied().flatten().map(|count| profile.print(count)).unwrap_or_default(),
    }));
    hits
}

fn lines(log: &Log, query: &str) -> Vec<Hit> {
    let text = log.text.as_str();
    let hit = |at: usize| {
        let line = log.text.line_of(at);
        let start = text.ceil_char_boundary(log.text.line_start(line).max(at.saturating_sub(30)));
        let excerpt = text[start..].chars().take_while(|&c| c != '\n').take(120).collect::<String>();
        Hit { target: HitTarget::Line(line), text: excerpt.trim().to_owned(), detail: format!("line {}", line + 1) }
    };
    let mut hits: Vec<Hit> =
        memchr::memmem::find_iter(text.as_bytes(), query).take(MOST_OF_A_KIND * 2).map(hit).collect();
    hits.dedup_by_key(|hit| hit.target);
    hits
}
