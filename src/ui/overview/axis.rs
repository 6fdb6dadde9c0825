//! The axes of the charts.

use crate::words::numbers::significant;

/// Values that spread further than this would crowd at one end of a linear axis.
const WIDEST_LINEAR: f64 = 30.0;
const MOST_TICKS: usize = 6;

/// From a value to a fraction of the axis.
pub struct Axis {
    low: f64,
    high: f64,
    pub is_logarithmic: bool,
}

impl Axis {
    /// From zero, so that noise looks like noise, up to a round number.
    pub fn up_to(peak: f64) -> Self {
        let peak = peak.max(f64::MIN_POSITIVE);
        let magnitude = 10f64.powf(peak.log10().floor());
        let steps = [1.0, 1.2, 1.6, 2.0, 2.4, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0];
        let high = steps.into_iter().map(|step| step * magnitude).find(|&round| round >= peak).unwrap_or(peak);
        Self { low: 0.0, high, is_logarithmic: false }
    }

    /// For scores: from zero or, where they spread widely, over whole powers of ten.
    pub fn for_scores(least: f64, peak: f64) -> Self {
        if !is_wide(least, peak) {
            return Self::up_to(peak);
        }
        Self { low: 10f64.powf(least.log10().floor()), high: 10f64.powf(peak.log10().ceil()), is_logarithmic: true }
    }

    pub fn between(low: f64, high: f64) -> Self {
        Self { low, high, is_logarithmic: is_wide(low, high) }
    }

    pub fn linear(low: f64, high: f64) -> Self {
        Self { low, high, is_logarithmic: false }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// What lies beyond an end is drawn at that end.
    pub fn fraction(&self, value: f64) -> f64 {
        let value = value.max(self.low).min(self.high);
        match self.is_logarithmic {
            _ if self.low == self.high => 0.5,
            true => (value / self.low).ln() / (self.high / self.low).ln(),
            false => (value - self.low) / (self.high - self.low),
        }
    }

    pub fn ticks(&self) -> Vec<(f64, String)> {
        let values: Vec<f64> = if self.is_logarithmic {
            let powers = self.low.log10().round() as i32..=self.high.log10().round() as i32;
            let step = powers.clone().count().div_ceil(MOST_TICKS);
            powers.step_by(step).map(|power| 10f64.powi(power)).collect()
        } else {
            vec![self.low, self.low.midpoint(self.high), self.high]
        };
        values.into_iter().map(|value| (value, significant(value, if self.is_logarithmic { 1 } else { 2 }))).collect()
    }
}

fn is_wide(low: f64, high: f64) -> bool {
    low > 0.0 && high / low > WIDEST_LINEAR
}
