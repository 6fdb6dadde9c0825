//! Heat in the unit and of the event that the user chose.

use crate::explain::{Analysis, Compiled, Timing};
use crate::model::{CompilationId, Coverage, EventId, IndexVec, InstId, RegionId, Scale, Share};
use crate::session::Unit;
use crate::words::code_view;
use crate::words::numbers::{self, grouped, significant};

/// A column of times has the decimals that give the whole operation this many digits.
const TIME_DIGITS: i32 = 4;

#[derive(Clone, Debug)]
pub struct Gauge {
    /// The event that drives bars and tints.
    pub event: EventId,
    /// The chosen one, unless the event has no such unit.
    pub unit: Unit,
    compilation: CompilationId,
    scale: Scale,
    timings: IndexVec<EventId, Option<Timing>>,
    /// Per event, the total of the compilation's regions.
    region_totals: IndexVec<EventId, f64>,
    /// The weight of the compilation's hottest instruction.
    peak: f64,
}

impl Gauge {
    pub fn new(compiled: Compiled, event: EventId, unit: Unit) -> Self {
        let scale = compiled.heat.scale().clone();
        let events = scale.events.indices();
        let event = if event < scale.events.len_idx() { event } else { EventId::FIRST };
        let lacks_time = unit == Unit::Time && compiled.analysis.timing_for(event).is_none();
        Self {
            event,
            unit: if lacks_time { Unit::Printed } else { unit },
            compilation: compiled.id,
            timings: events.clone().map(|event| compiled.analysis.timing_for(event)).collect(),
            region_totals: events.map(|event| region_total(compiled, event)).collect(),
            peak: compiled.code.ids().map(|inst| compiled.heat.weight(event, inst)).fold(0.0, f64::max),
            scale,
        }
    }

    /// From 0 to 1, against the hottest instruction.
    pub fn level(&self, weight: f64) -> f64 {
        if self.peak > 0.0 { (weight / self.peak).min(1.0) } else { 0.0 }
    }

    /// The denominator of [`Unit::Region`].
    pub fn region_total(&self) -> f64 {
        self.region_totals.get(self.event).copied().unwrap_or(0.0)
    }

    pub fn timing(&self) -> Option<Timing> {
        *self.timings.get(self.event)?
    }

    /// The units that the event has, in the order in which a key steps through them.
    pub fn units(&self) -> &'static [Unit] {
        if self.timing().is_some() { &Unit::ALL } else { &[Unit::Printed, Unit::Region] }
    }

    /// The compilations whose heat a sum over methods or source lines takes in. Shares of one method's regions, and
    /// counts of instructions, add up only within that method.
    pub fn summed_compilations(&self, analysis: &Analysis) -> Vec<CompilationId> {
        if self.unit == Unit::Region || self.scale.events.is_empty() {
            return vec![self.compilation];
        }
        let compilations = &analysis.profile.compilations;
        let is_sampled = |id: CompilationId| compilations[id].weights.iter().any(Option::is_some);
        compilations.indices().filter(|&id| id == self.compilation || is_sampled(id)).collect()
    }

    /// What the numbers are. `None` for a listing without heat.
    pub fn measure(&self, compiled: Compiled) -> Option<String> {
        self.scale.events.get(self.event)?;
        let name = numbers::event_name(&self.scale, self.event);
        let measure = match self.timing() {
            Some(timing) if self.unit == Unit::Time => format!("{}, estimated from {name}", timing.unit.label()),
            _ if self.unit == Unit::Region => format!("% of this method's {name} samples"),
            _ => code_view::printed_measure(&self.scale, self.event),
        };
        Some(if compiled.heat.coverage() == Coverage::Exact { format!("{measure}, exact") } else { measure })
    }

    /// A weight for a column, whose heading names the unit. An event that does not measure time stays as printed.
    pub fn cell(&self, event: EventId, weight: f64) -> String {
        if self.scale.events.is_empty() {
            return grouped(weight, 0);
        }
        match (self.unit, self.timings[event], self.scale.share(event, weight)) {
            (Unit::Region, ..) if self.region_totals[event] > 0.0 => {
                // The lines' rounded cells and their margin can add up to more than JMH's total.
                format!("{:.2}%", 100.0 * (weight / self.region_totals[event]).min(1.0))
            }
            (Unit::Time, Some(timing), Some(share)) => grouped(timing.part(share), time_decimals(timing)),
            _ => numbers::printed(&self.scale, weight),
        }
    }

    /// A weight of the chosen event, with its unit.
    pub fn amount(&self, weight: f64) -> String {
        let number = self.cell(self.event, weight);
        match self.timing() {
            Some(timing) if self.unit == Unit::Time => format!("{number} {}", timing.unit.label()),
            _ => number,
        }
    }

    /// The same for the sum of some instructions. `None` when none of them has a sample.
    pub fn sum(&self, compiled: Compiled, insts: &[InstId]) -> Option<String> {
        compiled.heat.hottest(self.event, insts.iter().copied())?;
        Some(self.amount(compiled.heat.weight_of(self.event, insts)))
    }
}

/// How many samples stand behind a share.
pub struct SampleCount {
    pub count: f64,
    /// Two standard deviations of a binomial count.
    pub error: f64,
}

impl SampleCount {
    pub fn behind(share: Share, all_samples: u64) -> Self {
        let fraction = (share.0 / Share::ALL.0).min(1.0);
        let count = all_samples as f64 * fraction;
        Self { count: count.max(1.0), error: (2.0 * (count * (1.0 - fraction)).sqrt()).max(1.0) }
    }
}

fn time_decimals(timing: Timing) -> usize {
    let whole = significant(timing.part(Share::ALL), TIME_DIGITS);
    whole.split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

/// JMH's totals, which leave out the lines of margin. Code without them, or with more than its regions, is summed.
fn region_total(compiled: Compiled, event: EventId) -> f64 {
    let regions = &compiled.analysis.profile.regions;
    let compilation = compiled.compilation();
    let total = |&region: &RegionId| Some(regions[region].total.as_ref()?.get(event.index())?.unwrap_or(0.0));
    match compilation.regions.iter().map(total).sum::<Option<f64>>() {
        Some(printed) if !compilation.is_complete => printed,
        _ => compiled.code.ids().map(|inst| compiled.heat.weight(event, inst)).sum(),
    }
}
