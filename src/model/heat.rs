//! The samples on one compilation's instructions, and how far they can be trusted.

use super::{Counts, EventId, IndexVec, InstId};
use serde::Serialize;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};
use std::sync::Arc;

/// What the numbers in the count cells are, after JMH's `showCounts` option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CountMode {
    #[default]
    Percent,
    Raw,
    Normalised,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Event {
    pub name: Option<String>,
    pub samples: Option<u64>,
    /// What perf put behind a colon, such as `u` or `ppp`. JMH leaves it out of the name.
    #[serde(skip)]
    pub modifiers: String,
}

impl Event {
    /// The name of the one event of a profile that has only stacks.
    pub const OF_STACKS: &str = "stack";

    /// From perf's spelling, `cycles:u`.
    pub fn named(spelling: &str) -> Self {
        let (name, modifiers) = spelling.rsplit_once(':').unwrap_or((spelling, ""));
        Self { name: Some(name.to_owned()), samples: None, modifiers: modifiers.to_owned() }
    }

    /// As `perf record --event` takes it.
    pub fn spelling(&self) -> Option<String> {
        let name = self.name.as_ref()?;
        Some(if self.modifiers.is_empty() { name.clone() } else { format!("{name}:{}", self.modifiers) })
    }

    /// What is counted, and all modifiers: `cycles` and `u` for `cycles:u` or a hybrid CPU's `cpu_core/cycles/u`.
    fn parts(&self) -> (String, String) {
        let spelling = self.spelling().unwrap_or_default().to_ascii_lowercase();
        let event = spelling.split_once('/').map_or(&*spelling, |(_unit, event)| event);
        let (name, modifiers) = event.split_once(['/', ':']).unwrap_or((event, ""));
        (name.to_owned(), modifiers.to_owned())
    }

    /// Whether a share of this event is a share of time.
    pub fn measures_time(&self) -> bool {
        let (name, _) = self.parts();
        let cycles = ["cycles", "cpu-cycles", "cpu_cycles", "ref-cycles", "totalcycles", Self::OF_STACKS];
        cycles.contains(&&*name) || name.starts_with("cpu_clk_unhalted") || self.is_clock()
    }

    /// Whether it ticks at a fixed rate, so that the number of samples tells a time.
    pub fn is_clock(&self) -> bool {
        ["cpu-clock", "task-clock", "sampled_pc", "sampledprofile", "timer"].contains(&&*self.parts().0)
    }

    pub fn leaves_out_kernel(&self) -> bool {
        let (_, modifiers) = self.parts();
        modifiers.contains('u') && !modifiers.contains('k')
    }
}

/// A percentage of all samples of one event.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
pub struct Share(pub f64);

impl Share {
    pub const NONE: Self = Self(0.0);
    pub const ALL: Self = Self(100.0);

    /// Some tens of samples in a short run. Less can be chance.
    pub const NOTICEABLE: Self = Self(1.0);
    /// About as much as two forks of one program differ by.
    pub const NOTABLE: Self = Self(5.0);
    /// Enough for a user to act on.
    pub const SUBSTANTIAL: Self = Self(10.0);

    pub fn times(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }

    pub fn total_cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl Add for Share {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Share {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares.fold(Self::NONE, Add::add)
    }
}

/// What the count cells of a profile mean.
#[derive(Clone, Debug, Default)]
pub struct Scale {
    /// Empty for a listing without heat.
    pub events: IndexVec<EventId, Event>,
    pub mode: CountMode,
    /// How many decimals the cells have.
    pub decimals: usize,
    /// Per event, the count that equals all samples. `None` when the text does not tell.
    pub whole: IndexVec<EventId, Option<f64>>,
}

impl Scale {
    /// A printed count as a share. `None` when the number of all samples is unknown.
    pub fn share(&self, event: EventId, count: f64) -> Option<Share> {
        let whole = (*self.whole.get(event)?)?;
        Some(Share(count * (100.0 / whole)))
    }

    /// The share of a table's row, or of a total. A blank cell has no samples.
    pub fn share_of(&self, event: EventId, counts: &[Option<f64>]) -> Option<Share> {
        self.share(event, counts.get(event.index()).copied().flatten().unwrap_or(0.0))
    }

    /// The event that the diagnosis rests on, and that each `main_` method is of. JMH ranks its regions by it too.
    pub fn main_event(&self) -> Option<&Event> {
        self.events.get(EventId::FIRST)
    }

    pub fn main_share(&self, count: f64) -> Option<Share> {
        self.share(EventId::FIRST, count)
    }

    pub fn main_share_of(&self, counts: &[Option<f64>]) -> Option<Share> {
        self.share_of(EventId::FIRST, counts)
    }

    /// A number of samples in the unit of the cells, and not rounded. It is 0 when the text does not tell the unit.
    pub fn count_of(&self, event: EventId, samples: u64) -> f64 {
        match (self.whole[event], self.events[event].samples) {
            (Some(whole), Some(all @ 1..)) => samples as f64 * whole / all as f64,
            _ => 0.0,
        }
    }

    /// A sum of printed counts, without the error that adding floats leaves.
    pub fn rounded(&self, sum: f64) -> f64 {
        let unit = 10f64.powi(self.decimals as i32);
        (sum * unit).round() / unit
    }
}

/// How many of the samples that fell on some code stand on its instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// The listing has no counts.
    #[default]
    None,
    /// A hex dump, in which JMH prints only the samples on the first byte of each line. Blank does not mean cold.
    Partial,
    /// All of them, rounded as JMH printed them.
    Printed,
    /// All of them, counted from perf's own samples.
    Exact,
}

/// The one place that answers "can this heat be trusted?". A claim about time needs [`Heat::share`].
#[derive(Clone, Debug, Default)]
pub struct Heat {
    scale: Arc<Scale>,
    coverage: Coverage,
    /// One cell per instruction and event.
    printed: Vec<Option<f64>>,
    /// Ascending.
    uncertain: Vec<InstId>,
    /// perf's own samples, in the order of `printed`. Empty unless the coverage is exact.
    exact: Vec<u32>,
}

impl Heat {
    /// `printed` has one cell per instruction and event. `uncertain` ascends.
    pub fn new(scale: Arc<Scale>, coverage: Coverage, printed: Vec<Option<f64>>, uncertain: Vec<InstId>) -> Self {
        let coverage = if scale.events.is_empty() { Coverage::None } else { coverage };
        Self { scale, coverage, printed, uncertain, exact: Vec::new() }
    }

    /// `samples` has one number per instruction and event.
    pub fn with_samples(self, samples: Vec<u32>) -> Self {
        Self { coverage: Coverage::Exact, exact: samples, ..self }
    }

    /// How many of perf's samples fell on these instructions. `None` unless the coverage is exact.
    pub fn samples(&self, event: EventId, of: &[InstId]) -> Option<u64> {
        let events = self.scale.events.len();
        if self.coverage != Coverage::Exact || event.index() >= events {
            return None;
        }
        Some(of.iter().map(|inst| u64::from(self.exact[inst.index() * events + event.index()])).sum())
    }

    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// The share of all samples that these instructions hold. `None` when it is unknown, and never 0 for that reason.
    pub fn share(&self, event: EventId, of: &[InstId]) -> Option<Share> {
        match self.coverage {
            Coverage::None | Coverage::Partial => None,
            Coverage::Printed | Coverage::Exact => self.placed(event, of),
        }
    }

    /// What these instructions hold at least. It differs from [`Self::share`] only in a hex dump.
    pub fn placed(&self, event: EventId, of: &[InstId]) -> Option<Share> {
        self.scale.share(event, self.weight_of(event, of))
    }

    /// The best count that is known, in the unit of the cells, or 0. It serves to rank and to draw, never to claim.
    pub fn weight(&self, event: EventId, inst: InstId) -> f64 {
        match self.samples(event, &[inst]) {
            Some(samples) => self.scale.count_of(event, samples),
            None => self.printed(inst).get(event.index()).copied().flatten().unwrap_or(0.0),
        }
    }

    pub fn weight_of(&self, event: EventId, of: &[InstId]) -> f64 {
        of.iter().fold(0.0, |sum, &inst| sum + self.weight(event, inst))
    }

    pub fn main_share(&self, of: &[InstId]) -> Option<Share> {
        self.share(EventId::FIRST, of)
    }

    pub fn main_weight(&self, inst: InstId) -> f64 {
        self.weight(EventId::FIRST, inst)
    }

    pub fn main_weight_of(&self, of: &[InstId]) -> f64 {
        self.weight_of(EventId::FIRST, of)
    }

    /// The first of the instructions with the highest weight. `None` when none was sampled.
    pub fn hottest(&self, event: EventId, among: impl IntoIterator<Item = InstId>) -> Option<InstId> {
        let mut hottest: Option<InstId> = None;
        for inst in among {
            let is_sampled =
                self.weight(event, inst) > 0.0 || self.printed(inst).get(event.index()).is_some_and(Option::is_some);
            if is_sampled && hottest.is_none_or(|best| self.weight(event, inst) > self.weight(event, best)) {
                hottest = Some(inst);
            }
        }
        hottest
    }

    /// An instruction's cells as JMH printed them, one per event.
    pub fn printed(&self, inst: InstId) -> &[Option<f64>] {
        let events = self.scale.events.len();
        &self.printed[inst.index() * events..][..events]
    }

    /// Per event, the sum of the printed cells. `None` where every cell is blank.
    pub fn printed_sum(&self, of: &[InstId]) -> Counts {
        let column = |event: usize| of.iter().filter_map(|&inst| self.printed(inst)[event]).reduce(Add::add);
        (0..self.scale.events.len()).map(|event| column(event).map(|sum| self.scale.rounded(sum))).collect()
    }

    /// Whether the text lost its columns, and the totals do not settle which event this line's count belongs to.
    pub fn is_uncertain(&self, inst: InstId) -> bool {
        self.uncertain.binary_search(&inst).is_ok()
    }
}
