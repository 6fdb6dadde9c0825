//! One side's ledger, in time.

use super::Side;
use crate::explain::causes::Verdict;
use crate::explain::ledger::CauseKind;
use crate::explain::{Analysis, Shortfall};
use crate::model::Share;

/// The unit of time is one operation of the faster side.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub side: Side<'a>,
    /// `None` without a usable profile: all of the time is then unknown.
    pub analysis: Option<&'a Analysis>,
    /// The time of one operation.
    pub whole: f64,
}

impl<'a> Budget<'a> {
    pub fn new(side: Side<'a>, whole: f64) -> Self {
        let is_usable = |analysis: &&Analysis| {
            !matches!(analysis.verdict(), None | Some(Verdict::NotTime | Verdict::TooFewSamples | Verdict::Quoted(_)))
                && analysis.ledger().benchmark_share() > Share::NONE
        };
        Self { side, analysis: side.analysis.filter(is_usable), whole }
    }

    /// The part of an operation that a share of all samples stands for.
    pub fn fraction(self, share: Share) -> f64 {
        self.analysis.map_or(0.0, |analysis| self.sampled() * share.0 / analysis.ledger().benchmark_share().0)
    }

    /// The part of an operation that the samples cover.
    fn sampled(self) -> f64 {
        let has_no_waits = |analysis: &&Analysis| analysis.ledger().share_of(CauseKind::Waiting) == Share::NONE;
        match self.analysis.filter(has_no_waits).and_then(|analysis| analysis.shortfall) {
            Some(Shortfall::Missing { sampled, .. }) => sampled.0 / Share::ALL.0,
            Some(Shortfall::UserOnly | Shortfall::Dropped(_)) | None => 1.0,
        }
    }

    pub fn fraction_of(self, kind: CauseKind) -> f64 {
        match self.analysis {
            Some(analysis) if kind == CauseKind::Unknown => {
                self.fraction(analysis.ledger().share_of(kind)) + 1.0 - self.sampled()
            }
            Some(analysis) => self.fraction(analysis.ledger().share_of(kind)),
            None if kind == CauseKind::Unknown => 1.0,
            None => 0.0,
        }
    }

    pub fn time(self, share: Share) -> f64 {
        self.whole * self.fraction(share)
    }

    pub fn time_of(self, kinds: &[CauseKind]) -> f64 {
        kinds.iter().map(|&kind| self.whole * self.fraction_of(kind)).sum()
    }

    /// Three standard deviations of the time of a kind, from the number of samples alone.
    pub fn sampling_error(self, kind: CauseKind) -> f64 {
        let samples = self.analysis.and_then(|analysis| analysis.profile.scale.main_event()?.samples);
        let fraction = self.fraction_of(kind).min(1.0);
        samples.map_or(0.0, |samples| 3.0 * self.whole * (fraction * (1.0 - fraction) / samples as f64).sqrt())
    }
}
