//! A loop's facts in words, the same on the page and in the terminal.

use super::{Chain, Loop, Role};
use crate::legacy::analysis::{Idiom, IdiomKind, Study};
use crate::legacy::isa::{Kind, Op};
use crate::legacy::model::{Arch, format::counted};

impl Loop {
    pub fn name(&self) -> &'static str {
        match self.facts.role {
            Role::Measurement => "JMH measurement loop",
            Role::StripMining => "Strip-mining loop",
            Role::Plain if self.starts_at.is_some() => "Partly listed loop",
            Role::Plain if self.has_children => "Outer loop",
            Role::Plain if self.parent.is_some() => "Inner loop",
            Role::Plain => "Loop",
        }
    }

    /// An inlined intrinsic or copy does not make the loop around it a vector loop.
    pub fn is_partly_vector(&self) -> bool {
        self.facts.vector_bits > 0 && self.facts.vector_instructions * 6 < self.rows.len()
    }

    /// `scalar` or `512-bit`.
    pub fn width(&self) -> String {
        let partly = if self.is_partly_vector() { "partly " } else { "" };
        match self.facts.vector_bits {
            0 => "scalar".to_owned(),
            Op::SCALABLE => format!("{partly}scalable"),
            bits => format!("{partly}{bits}-bit"),
        }
    }

    /// Its idioms of one kind. Implicit null checks are left out, because they add no instruction.
    pub fn idioms<'a>(&'a self, study: &'a Study, kind: IdiomKind) -> impl Iterator<Item = &'a Idiom> {
        self.facts
            .idioms
            .iter()
            .map(|&at| &study.idioms[at])
            .filter(move |idiom| idiom.kind == kind && !idiom.is_free())
    }

    /// Short phrases, each with whether it deserves attention. Absences are stated too.
    pub fn phrases(&self, study: &Study) -> Vec<(String, bool)> {
        let facts = &self.facts;
        let listed = if self.starts_at.is_some() { "listed instruction" } else { "instruction" };
        let mut phrases = vec![(counted(self.rows.len(), listed), false)];
        if study.profile.arch == Arch::Unknown {
            return phrases;
        }
        phrases.extend(facts.step.map(|step| (format!("index {step:+}"), false)));
        if !self.is_body() {
            return phrases;
        }
        phrases.push((if facts.vector_bits == 0 { self.width() } else { format!("{} vectors", self.width()) }, false));
        phrases.extend(
            [(facts.loads, "load"), (facts.stores, "store"), (facts.calls, "call")]
                .map(|(n, noun)| (counted(n, noun), false)),
        );
        let kinds = [
            IdiomKind::RangeCheck,
            IdiomKind::TypeCheck,
            IdiomKind::NullCheck,
            IdiomKind::Allocation,
            IdiomKind::GcBarrier,
        ];
        let present = kinds.map(|kind| (self.idioms(study, kind).count(), kind));
        phrases.extend(present.iter().filter(|(n, _)| *n > 0).map(|(n, kind)| (counted(*n, kind.noun()), true)));
        // A check leaves the loop when it fails, so a loop with one exit has none, recognised or not.
        if present[..3].iter().all(|(n, _)| *n == 0) && facts.exits <= 1 && self.starts_at.is_none() {
            phrases.push(("no checks".to_owned(), false));
        }
        phrases.push((
            if facts.stack_accesses == 0 {
                "no stack traffic".to_owned()
            } else {
                counted(facts.stack_accesses, "stack access")
            },
            false,
        ));
        phrases
    }
}

impl Chain {
    /// The instructions that compute, without those that only copy.
    pub fn links(&self, study: &Study) -> Vec<usize> {
        self.rows
            .iter()
            .copied()
            .filter(|&row| {
                study.ops[row].kind != Kind::Move || (study.ops[row].loads && !study.code().is_stack_access(row))
            })
            .collect()
    }

    /// `cmp/cmovl`
    pub fn mnemonics(&self, study: &Study) -> String {
        let mut names: Vec<&str> = Vec::new();
        for row in self.links(study) {
            if !names.contains(&study.profile.mnemonic(row)) && names.len() < 5 {
                names.push(study.profile.mnemonic(row));
            }
        }
        if names.len() == 5 { format!("{}/…", names[..4].join("/")) } else { names.join("/") }
    }
}
