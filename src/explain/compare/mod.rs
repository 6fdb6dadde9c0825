//! Two profiles side by side: how much faster, why, where the time went, and what changed in the code.

mod align;
mod breakdown;
mod budget;
mod by_call;
mod difference;
mod gap;
mod gate;
mod kinship;
mod likeness;
mod loops;
mod one_sided;
mod pairing;
mod ratio;
mod roles;
mod same_program;
mod settings;
mod trip;
mod work;

pub use align::{Difference, Pair, align};
pub use breakdown::{Breakdown, Part, PartKind, Subject};
pub use difference::Estimate;
pub use gap::{Gap, GapCause, Obstacle};
pub use gate::{Gate, Regression, has_failed};
pub use likeness::Likeness;
pub use loops::{ChainLength, MainLoop};
pub use one_sided::{Feature, OneSided};
pub use pairing::{Pairing, nearest_earlier_siblings, pair_logs, siblings};
pub use ratio::{Doubt, Ratio};
pub use roles::{CodeRole, compilation_pairs};
pub use settings::{Setting, differing as differing_settings};
pub use work::WorkDifference;

use super::{Analysis, Compiled, ExplainedLoop};
use crate::model::{Benchmark, CompilationId};

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub log_name: &'a str,
    pub benchmark: &'a Benchmark,
    pub fork: usize,
    pub analysis: Option<&'a Analysis>,
    /// In a listing without heat, the one compilation to compare.
    pub compilation: Option<CompilationId>,
    /// How many benchmarks its log has. The more are compared, the more differ by chance.
    pub suite: usize,
}

impl<'a> Side<'a> {
    pub fn has_code(self) -> bool {
        self.analysis.is_some_and(|analysis| !analysis.profile.compilations.is_empty())
    }

    /// The code that takes part, hottest first.
    fn code(self) -> Vec<Compiled<'a>> {
        match (self.analysis, self.compilation) {
            (None, _) => Vec::new(),
            (Some(analysis), Some(id)) => vec![analysis.compiled(id)],
            (Some(analysis), None) => analysis.relevant().collect(),
        }
    }

    pub fn main_loop(self) -> Option<ExplainedLoop<'a>> {
        match self.compilation {
            Some(id) => self.analysis?.compiled(id).main_loop(),
            None => self.analysis?.main_loop(),
        }
    }
}

pub struct Comparison {
    pub ratio: Ratio,
    /// `None` when the scores show no slower side.
    pub gap: Option<Gap>,
    /// Those that differ.
    pub settings: Vec<Setting>,
    pub breakdown: Option<Breakdown>,
    pub main_loops: [Option<MainLoop>; 2],
    pub one_sided: Vec<OneSided>,
    /// The listings differ at most in addresses, registers and stack offsets.
    pub is_same_code: bool,
}

impl Comparison {
    pub fn new(sides: [Side; 2]) -> Self {
        let ratio = Ratio::new(sides);
        Self {
            gap: Gap::new(sides, &ratio),
            ratio,
            settings: settings::differing(sides),
            breakdown: Breakdown::new(sides),
            main_loops: sides.map(|side| side.main_loop().map(MainLoop::of)),
            one_sided: one_sided::find(sides),
            is_same_code: is_same_code(sides),
        }
    }

    /// The percentage of the gap that no cause accounts for.
    pub fn unexplained(&self) -> Option<f64> {
        self.gap.as_ref().map(Gap::unexplained)
    }
}

fn is_same_code(sides: [Side; 2]) -> bool {
    let [Some(first), Some(second)] = sides.map(|side| side.analysis) else { return false };
    let pairs = compilation_pairs(sides);
    let is_same = |pair: &[Option<CompilationId>; 2]| match *pair {
        [Some(one), Some(other)] => align::is_same([first.compiled(one), second.compiled(other)]),
        _ => false,
    };
    !pairs.is_empty() && pairs.iter().all(is_same)
}
