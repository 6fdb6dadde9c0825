//! Whether the samples cover the time that the score measures. Only then are their shares shares of the score.

use crate::link::Profile;
use crate::model::{Benchmark, Mode, Origin, Share, StackSource, Tier};

/// Without root, perf does not sample the kernel, and all that is missing may have been spent there.
const ENOUGH_WITHOUT_KERNEL: Share = Share(85.0);
/// A busy machine takes up to half of the time away, but evenly from all code.
const ENOUGH: Share = Share(50.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortfall {
    /// The event leaves out the kernel. perf keeps up its rate all the same, so nothing tells how much that is.
    UserOnly,
    /// JFR drops most samples in stubs and in the JVM, and has only this part of the time.
    Dropped(Share),
    Missing {
        /// Of the time of the benchmark's threads.
        sampled: Share,
        seconds: f64,
        has_kernel: bool,
    },
}

impl Shortfall {
    pub fn of(profile: &Profile, benchmark: Option<&Benchmark>) -> Option<Self> {
        if profile.origin == Origin::Stacks {
            let coverage = profile.stacks.as_ref().filter(|own| own.source == StackSource::Jfr)?.coverage.map(Share)?;
            return (coverage < ENOUGH_WITHOUT_KERNEL).then_some(Self::Dropped(coverage));
        }
        let event = profile.scale.main_event().filter(|event| event.measures_time())?;
        let has_kernel = profile.distribution.rows.iter().any(|row| row.owner.tier() == Tier::Kernel);
        let counted = benchmark.filter(|benchmark| benchmark.mode != Some(Mode::SingleShot)).and_then(|benchmark| {
            let seconds = benchmark.setup.measurement().total_seconds()?;
            let expected = benchmark.setup.expected_samples()?;
            Some((Share::ALL.times(event.samples.filter(|&samples| samples > 0)? as f64 / expected), seconds))
        });
        match counted {
            Some((sampled, seconds)) if sampled < if has_kernel { ENOUGH } else { ENOUGH_WITHOUT_KERNEL } => {
                Some(Self::Missing { sampled, seconds, has_kernel })
            }
            Some(_) if event.is_clock() => None,
            _ => event.leaves_out_kernel().then_some(Self::UserOnly),
        }
    }
}
