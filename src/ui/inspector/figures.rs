//! The heat of some instructions, in every unit.

use super::Cards;
use crate::export::printable;
use crate::layout::SampleCount;
use crate::model::{CountMode, EventId, InstId, Share};
use crate::session::Unit;
use crate::ui::widgets::fact;
use crate::words::code_view;
use crate::words::numbers::{self, grouped};
use yew::prelude::*;

impl Cards<'_> {
    pub(super) fn figures(&self, insts: &[InstId]) -> Html {
        let heat = self.compiled.heat;
        let event = self.gauge.event;
        let sum = self.gauge.sum(self.compiled, insts);
        let share = if sum.is_some() { heat.share(event, insts) } else { None };
        html! {
            <>
                if let (Unit::Region, Some(sum)) = (self.gauge.unit, sum) { {fact("Share of the region", sum)} }
                <>{for heat.scale().events.indices().map(|event| self.event_figure(event, insts))}</>
                if let Some(share) = share {
                    {self.samples(insts, share).unwrap_or_default()}
                    if let Some(timing) = self.gauge.timing() { {fact("Estimated time", numbers::time(timing, share))} }
                }
            </>
        }
    }

    fn event_figure(&self, event: EventId, insts: &[InstId]) -> Html {
        let heat = self.compiled.heat;
        let scale = heat.scale();
        let name = printable(&numbers::event_name(scale, event));
        let label = match scale.mode {
            CountMode::Percent if scale.events.len() == 1 => "Share of all samples".to_owned(),
            CountMode::Percent => format!("Share of {name}"),
            CountMode::Raw | CountMode::Normalised => format!("Count of {name}"),
        };
        let value = match heat.hottest(event, insts.iter().copied()) {
            Some(_) => code_view::sum_of_lines(heat.coverage(), numbers::printed(scale, heat.weight_of(event, insts))),
            None => code_view::no_heat(heat.coverage()).to_owned(),
        };
        fact(label, value)
    }

    /// Counted where perf's own samples are known, and else worked out from the share.
    fn samples(&self, insts: &[InstId], share: Share) -> Option<Html> {
        let heat = self.compiled.heat;
        if let Some(exact) = heat.samples(self.gauge.event, insts) {
            let printed = heat.printed_sum(insts)[self.gauge.event.index()];
            let printed = printed.map_or("nothing".to_owned(), |sum| numbers::printed(heat.scale(), sum));
            return Some(html! {
                <>
                    <div title={code_view::EXACT_HEAT}>{fact("Exact samples", grouped(exact as f64, 0))}</div>
                    {fact("JMH printed", printed)}
                </>
            });
        }
        let all = self.compiled.heat.scale().events[self.gauge.event].samples?;
        if share <= Share::NONE {
            return None;
        }
        let SampleCount { count, error } = SampleCount::behind(share, all);
        let text = format!("≈ {} ± {}", grouped(count, 0), grouped(error, 0));
        Some(html! { <div title={code_view::sampling_error(share, all)}>{fact("Samples", text)}</div> })
    }
}
