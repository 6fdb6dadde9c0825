//! Findings about single instructions and idioms, in a loop or not.

use super::Finding;
use crate::legacy::analysis::{Idiom, IdiomKind, Study};
use crate::legacy::isa::Kind;
use crate::legacy::model::format::{counted, listed, percent, short_address, sized, with_article};
use crate::legacy::model::{Arch, CountMode, Flow, Origin, lambda_class, scan};

pub fn find(study: &Study) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !study.profile.heat_is_partial() {
        findings.extend(hot_spots(study));
    }
    findings.extend(allocation(study));
    findings.extend(barriers(study));
    findings.extend(scrambled_scopes(study));
    findings
}

impl Study {
    /// Whether samples show that an idiom's code runs: on it, or next to it.
    pub fn is_warm(&self, idiom: &Idiom) -> bool {
        let profile = &self.profile;
        let code = self.code();
        // The instructions of the same basic block run just as often.
        let before = code
            .before(idiom.anchor)
            .take(8)
            .take_while(|&row| code.flow(row) == Flow::Next && self.jumps_to(row + 1).is_empty());
        let near = idiom.rows.iter().flat_map(|&row| std::iter::once(row).chain(self.graph.next(row))).chain(before);
        profile.events.is_empty()
            || profile.heat_is_partial()
            || near.map(|row| profile.percent(profile.count(row, 0), 0)).sum::<f64>() >= 0.1
    }

    fn warm(&self, kind: IdiomKind) -> Vec<&Idiom> {
        self.idioms.iter().filter(|idiom| idiom.kind == kind && self.is_warm(idiom)).collect()
    }
}

/// Instructions far hotter than those around them, right after one that can take long.
fn hot_spots(study: &Study) -> Vec<Finding> {
    let profile = &study.profile;
    let share = |row: usize| profile.percent(profile.count(row, 0), 0);
    let peaks = (0..profile.code.len()).filter(|&row| share(row) >= 10.0);
    let finding = |row: usize| {
        let skid = study.skid(row)?;
        let (cause, op) = (skid.cause?, &study.ops[skid.row]);
        // In an unrolled loop every load has a like share, and none stands out.
        let peers = study
            .loop_of(row)
            .map_or(0, |found| found.rows.iter().filter(|&&other| share(other) * 2.0 > share(row)).count());
        if op.is_load() && peers > 3 {
            return None;
        }
        let mut detail = match op.kind {
            Kind::Move => "Samples land late, so they most likely belong to that load.",
            _ if profile.code[skid.row].flow == Flow::Call => {
                "Samples land late, so they most likely belong to the return from it."
            }
            _ => "Samples land late, so they most likely belong to it.",
        }
        .to_owned();
        match study.idiom_of(row) {
            _ if cause.contains("G1") => {
                detail += " It is no volatile store: G1 fences when an old object gets a reference to another region."
            }
            Some(idiom) if idiom.is_free() => detail += " They are not the cost of the null check on this line.",
            Some(idiom) if matches!(idiom.kind, IdiomKind::SafepointPoll | IdiomKind::Harness) => {
                detail += " The instruction that they landed on is only bookkeeping."
            }
            _ => {}
        }
        let printed =
            if profile.mode == CountMode::Percent { profile.print(profile.count(row, 0)) } else { percent(share(row)) };
        let title = format!("The {printed} at {} follows {cause}", short_address(profile.code[row].address));
        Some(
            Finding::new("hot_spot", share(row) * if op.is_load() { 1.0 } else { 2.5 }, title, detail)
                .at([skid.row, row]),
        )
    };
    let mut findings: Vec<Finding> = peaks.filter_map(finding).collect();
    findings.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    findings.truncate(2);
    findings
}

fn allocation(study: &Study) -> Option<Finding> {
    let profile = &study.profile;
    let sites = study.warm(IdiomKind::Allocation);
    if sites.is_empty() {
        // Any trace of an allocation that no rule recognised forbids the claim.
        let code = study.code();
        let hints = |row: usize| {
            study.ops[row].kind == Kind::Prefetch
                || code.says(row, "new_")
                || (study.ops[row].stores
                    && study.ops[row].offset_from(code.thread).is_some()
                    && study.ops[row].bytes == 8
                    && !code.says(row.saturating_sub(1), "internal_word"))
        };
        let is_known = (profile.arch.is_x86() || profile.arch == Arch::Aarch64) && !profile.scopes.is_empty();
        let is_absent = is_known
            && profile.origin == Origin::Report
            && !profile.filled_in
            && profile.listed_percent(0) >= 50.0
            && !code.rows_where(|it| (it.kind == Kind::Prefetch) | it.stores | it.has_comment).any(hints);
        return is_absent
            .then(|| Finding::new("no_allocation", 1.0, "There is no allocation in the listed code".to_owned(), ""));
    }
    let mut things: Vec<String> = Vec::new();
    for site in &sites {
        let thing = match (site.bytes, site.class.as_deref().map(brief)) {
            (Some(bytes), class) => format!("{} {}", sized(bytes), class.unwrap_or("object")),
            (None, Some(class)) => with_article(class),
            (None, None) => "an array".to_owned(),
        };
        things.extend((!things.contains(&thing)).then_some(thing));
    }
    if things.len() > 3 {
        things.splice(2.., [counted(things.len() - 2, "other kind")]);
    }
    let rows: Vec<usize> =
        sites.iter().chain(&study.warm(IdiomKind::Zeroing)).flat_map(|idiom| idiom.rows.iter().copied()).collect();
    let detail = if sites.len() == 1 {
        "-prof gc gives the bytes per operation.".to_owned()
    } else {
        format!(
            "There are {} in the listed code. -prof gc gives the bytes per operation.",
            counted(sites.len(), "site")
        )
    };
    Some(
        Finding::new(
            "allocation",
            30.0 + profile.share(&rows),
            format!("The code allocates {}", listed(&things)),
            detail,
        )
        .at(rows),
    )
}

/// A lambda loses its number and address, and a long name its package.
fn brief(class: &str) -> &str {
    let class = lambda_class(class).unwrap_or(class);
    class.rsplit_once('.').filter(|_| class.len() > 32).map_or(class, |(_, name)| name)
}

fn barriers(study: &Study) -> Option<Finding> {
    let barriers = study.warm(IdiomKind::GcBarrier);
    let mut rows: Vec<usize> = barriers.iter().flat_map(|barrier| barrier.rows.iter().copied()).collect();
    rows.sort();
    rows.dedup();
    let share = Some(study.profile.share(&rows)).filter(|&share| share >= 3.0 && !study.profile.heat_is_partial())?;
    let mut kinds: Vec<String> = barriers.iter().map(|barrier| barrier.caption()).collect();
    kinds.sort();
    let counts: Vec<String> = kinds.chunk_by(|a, b| a == b).map(|same| counted(same.len(), &same[0])).collect();
    let title = format!("The sampled code has {}", listed(&counts));
    let detail = format!(
        "Barrier instructions hold {} of the samples. Samples land late, so some of that belongs to the loads and stores before them.",
        percent(share)
    );
    Some(Finding::new("gc_barriers", 5.0 + share * 0.35, title, detail).at(rows))
}

/// Scopes whose bytecode cannot have produced the instructions that they close.
fn scrambled_scopes(study: &Study) -> Option<Finding> {
    let profile = &study.profile;
    let (mut judged, mut wrong) = (0, Vec::new());
    for row in study.code().rows_where(|it| it.has_scope).filter(|&row| study.loop_at[row].is_some()) {
        let scope = profile.code[row].scope;
        let mut run = (0..=row).rev().take(16).take_while(|&at| profile.code[at].run_scope == scope);
        let bytecode = profile.bytecode(scope);
        let bytecode = &bytecode[..scan::first(bytecode, *b" \t").unwrap_or(bytecode.len())];
        let is_array = |ending: &str| bytecode.len() > ending.len() && bytecode.ends_with(ending);
        let fits = if bytecode == "putfield" || is_array("astore") {
            run.any(|at| study.ops[at].stores || profile.code[at].flow != Flow::Next)
        } else if bytecode == "getfield" || is_array("aload") {
            run.any(|at| {
                study.ops[at].loads
                    || study.ops[at].kind != Kind::Control
                        && study.ops[at].kind != Kind::Compare
                        && !study.ops[at].stores
                    || profile.code[at].flow != Flow::Next
            })
        } else if bytecode.starts_with("new") {
            run.any(|at| {
                profile.code[at].flow == Flow::Call
                    || study.idiom_of(at).is_some_and(|idiom| {
                        matches!(idiom.kind, IdiomKind::Allocation | IdiomKind::Zeroing | IdiomKind::Spill)
                    })
            })
        } else {
            continue;
        };
        judged += 1;
        wrong.extend((!fits).then_some(row));
    }
    if wrong.len() < 5 || wrong.len() * 6 < judged {
        return None;
    }
    let detail = format!(
        "{} of {judged} checked scopes name a bytecode that does not fit their instructions. C2 can misplace them (JDK-8201516), so trust the instructions over the source lines and the Inlining view.",
        wrong.len()
    );
    Some(Finding::warning("doubtful_debug_info", 8.0, "The source positions are doubtful".to_owned(), detail).at(wrong))
}
