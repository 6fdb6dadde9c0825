//! The warnings about a profile.

use crate::export::printable;
use crate::session::Examined;
use crate::ui::state::Store;
use crate::ui::widgets;
use crate::words::numbers::counted;
use yew::prelude::*;

/// One line that opens, so that no number of warnings pushes the code out of view.
pub fn caveats(store: &Store, examined: &Examined) -> Html {
    // Without a listing, the advice takes its place.
    let advice = if store.compilation().is_some() { examined.advice() } else { Vec::new() };
    let warnings: Vec<_> = examined.findings().iter().collect();
    let messages = advice.iter().map(|message| message.message.as_str());
    let titles: Vec<&str> = messages.chain(warnings.iter().map(|warning| warning.title.as_str())).collect();
    if titles.is_empty() {
        return html! {};
    }
    html! {
        <details class="caveats" key={store.view.place.whole().to_string()}>
            <summary>
                <b>{"⚠\u{fe0e} "}{counted(titles.len(), "warning")}</b>
                <span>{printable(&titles.join(" · "))}</span>
            </summary>
            <div>
                {for advice.iter().map(|message| widgets::advice(store, message))}
                {for warnings.into_iter().map(|warning| widgets::finding(store, warning))}
            </div>
        </details>
    }
}
