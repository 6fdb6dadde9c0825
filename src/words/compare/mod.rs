//! A comparison, in words.

mod breakdown;
mod causes;
mod ratio;
mod tables;

pub use breakdown::{BreakdownText, PartText};
pub use causes::GapCause;
pub use ratio::{brief, change};
pub use tables::{OneSidedText, Row, setting};

use super::causes::SENDERS;
use crate::explain::compare::{Comparison, Side};

pub struct ComparisonText {
    pub facts: Comparison,
    /// The shortest names that tell the sides apart.
    pub names: [String; 2],
    /// Which side is faster, and by how much.
    pub headline: String,
    /// The sentences that follow the headline.
    pub summary: Vec<String>,
    /// Largest first.
    pub causes: Vec<GapCause>,
    /// Those that differ.
    pub settings: Vec<Row>,
    pub loop_facts: Vec<Row>,
    pub breakdown: Option<BreakdownText>,
    pub one_sided: Vec<OneSidedText>,
}

impl ComparisonText {
    pub fn new(sides: [Side; 2]) -> Self {
        let mut facts = Comparison::new(sides);
        let names = names(sides);
        let quoted: Vec<_> = sides.iter().filter_map(|side| Some(&side.analysis?.profile.quoted)).collect();
        let mut summary = match quoted.iter().find_map(|quoted| quoted.comparison.clone()) {
            Some(comparison) => {
                facts.gap = None;
                vec![comparison, SENDERS.to_owned()]
            }
            None => causes::notes(sides, &facts, &names),
        };
        summary.extend(facts.breakdown.as_ref().and_then(breakdown::misleading_share));
        Self {
            headline: match facts.gap.as_ref().and_then(|gap| gap.void) {
                Some(void) => {
                    format!("The scores cannot be compared: that of {} does not measure its work.", names[void])
                }
                None => ratio::headline(&facts.ratio, &names),
            },
            summary,
            causes: facts.gap.as_ref().map(|gap| causes::causes(sides, gap, &names)).unwrap_or_default(),
            settings: facts.settings.iter().map(tables::setting).collect(),
            loop_facts: tables::main_loops(sides, &facts.main_loops),
            breakdown: facts.breakdown.as_ref().map(|breakdown| BreakdownText::new(breakdown, sides, &names)),
            one_sided: facts.one_sided.iter().map(OneSidedText::new).collect(),
            names,
            facts,
        }
    }

    /// All that follows the headline, on one line.
    pub fn explanation(&self) -> String {
        let causes = self.causes.iter().flat_map(|cause| [Some(&cause.message), cause.remedy.as_ref()]).flatten();
        let sentences = self.summary.iter().filter(|sentence| *sentence != SENDERS).chain(causes);
        sentences.map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

fn names(sides: [Side; 2]) -> [String; 2] {
    let spellings: [fn(Side, Side) -> String; 9] = [
        |side, _| side.benchmark.caption.clone().unwrap_or_default(),
        |side, _| side.benchmark.short_name().rsplit('.').next().unwrap_or("").to_owned(),
        |side, _| side.benchmark.short_name().to_owned(),
        own_params,
        |side, _| side.log_name.to_owned(),
        |side, _| side.benchmark.run.map(|run| format!("run {run}")).unwrap_or_default(),
        |side, _| side.benchmark.mode.map_or("", |mode| mode.label()).to_owned(),
        |side, _| compilation(side).unwrap_or_default(),
        |side, _| format!("fork {}", side.fork + 1),
    ];
    let [first, second] = sides;
    let mut choices = spellings.iter().map(|spelling| [spelling(first, second), spelling(second, first)]);
    let tell_apart = |[one, other]: &[String; 2]| one != other && !one.is_empty() && !other.is_empty();
    choices.find(tell_apart).unwrap_or(["A".to_owned(), "B".to_owned()])
}

fn own_params(side: Side, other: Side) -> String {
    let shared: rustc_hash::FxHashSet<_> = other.benchmark.params.iter().collect();
    let own = side.benchmark.params.iter().filter(|param| !shared.contains(param));
    own.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
}

fn compilation(side: Side) -> Option<String> {
    Some(side.analysis?.profile.compilations[side.compilation?].owner.compilation())
}
