//! The heat of the whole listing, beside it.

use super::{ROW, ShownListing};
use crate::ui::browser::target;
use crate::ui::hooks::Scroller;
use crate::ui::state::Shared;
use yew::prelude::*;

const MOST_BANDS: usize = 240;
/// `MouseEvent.buttons` while the main button is down.
const MAIN_BUTTON: u16 = 1;

pub fn minimap(scroller: &Scroller, listing: &Shared<ShownListing>) -> Html {
    let rows = listing.layout.rows.len().max(1) as f64;
    let mover = scroller.clone();
    let scroll_there = Callback::from(move |event: MouseEvent| {
        if event.buttons() == MAIN_BUTTON
            && let Some(map) = target(&event, ".minimap")
        {
            event.prevent_default();
            let area = map.get_bounding_client_rect();
            mover.centre((rows * (f64::from(event.client_y()) - area.top()) / area.height()) as usize);
        }
    });
    let top = 100.0 * scroller.top_row() / rows;
    let height = (100.0 * scroller.window.visible_rows() / rows).min(100.0);
    html! {
        <div class="minimap" aria-hidden="true" title="Heat of the whole listing"
            style={format!("max-height:{}px", rows * ROW)} onmousedown={&scroll_there} onmousemove={scroll_there.clone()}>
            <Bands listing={listing.clone()} />
            <b style={format!("top:{top:.2}%;height:{height:.2}%")} />
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    listing: Shared<ShownListing>,
}

#[function_component]
fn Bands(Props { listing }: &Props) -> Html {
    let rows = listing.layout.rows.len();
    let rows_per_band = rows.div_ceil(MOST_BANDS).max(1);
    let mut bands = Vec::new();
    for first in (0..rows).step_by(rows_per_band) {
        let level = (first..rows.min(first + rows_per_band)).map(|row| listing.level_at(row)).fold(0.0, f64::max);
        if level > 0.0 {
            let style = format!(
                "top:{:.2}%;height:{:.2}%;width:{:.0}%;opacity:{:.2}",
                100.0 * first as f64 / rows as f64,
                100.0 * rows_per_band as f64 / rows as f64,
                30.0 + 70.0 * level.sqrt(),
                0.25 + 0.75 * level.sqrt()
            );
            bands.push(html! { <i {style} /> });
        }
    }
    bands.into_iter().collect()
}
