//! Counts in the unit that the user chose.

use crate::legacy::analysis::Study;
use crate::legacy::model::format::significant;
use crate::workspace::Unit;

#[derive(Clone, Debug, PartialEq)]
pub struct Heat {
    /// The event that drives bars and tints.
    pub event: usize,
    pub unit: Unit,
    /// That event's largest count among the rows.
    peak: f64,
    /// Per event, the total of the listing's regions.
    region: Vec<f64>,
}

impl Heat {
    pub fn new(study: &Study, listing: usize, event: usize, unit: Unit) -> Self {
        let profile = &study.profile;
        let listing = &profile.listings[listing];
        let event = if event < profile.events.len() { event } else { 0 };
        let unit = if unit == Unit::Time && study.timing_for(event).is_none() { Unit::Printed } else { unit };
        let total = |event: usize| {
            let printed: Option<f64> = listing
                .regions
                .iter()
                .map(|&region| Some(profile.regions[region].total.as_ref()?[event].unwrap_or(0.0)))
                .sum();
            printed.unwrap_or_else(|| listing.rows.iter().map(|&row| profile.count(row, event)).sum())
        };
        let peak = listing.rows.iter().map(|&row| profile.count(row, event)).fold(0.0, f64::max);
        Self { event, unit, peak, region: (0..profile.events.len()).map(total).collect() }
    }

    /// From 0 to 1, against the hottest row.
    pub fn level(&self, count: f64) -> f64 {
        if self.peak > 0.0 { (count / self.peak).min(1.0) } else { 0.0 }
    }

    /// The denominator of the region's share.
    pub fn region_total(&self) -> f64 {
        self.region.get(self.event).copied().unwrap_or(0.0)
    }

    /// An event that does not measure time stays as printed.
    pub fn print(&self, study: &Study, count: f64, event: usize) -> String {
        match (self.unit, study.timing_for(event)) {
            (Unit::Region, _) if self.region[event] > 0.0 => format!("{:.2}%", 100.0 * count / self.region[event]),
            (Unit::Time, Some(timing)) => {
                let decimals =
                    significant(timing.part(100.0), 4).split_once('.').map_or(0, |(_, fraction)| fraction.len());
                crate::legacy::model::format::grouped(timing.part(study.profile.percent(count, event)), decimals)
            }
            _ => study.profile.print(count),
        }
    }
}
