//! The heat of the whole listing, beside it.

use super::Board;
use crate::ui::state::Shared;
use yew::prelude::*;

const MOST_BANDS: usize = 240;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub board: Shared<Board>,
}

#[function_component]
pub fn Bands(Props { board }: &Props) -> Html {
    let rows = board.sheet.rows.len().max(1);
    let size = rows.div_ceil(MOST_BANDS);
    let band = |first: usize| {
        let level = board.heat.level((first..rows.min(first + size)).map(|at| board.count_at(at)).fold(0.0, f64::max));
        let style = format!(
            "top:{:.2}%;height:{:.2}%;width:{:.0}%;opacity:{:.2}",
            100.0 * first as f64 / rows as f64,
            100.0 * size as f64 / rows as f64,
            30.0 + 70.0 * level.sqrt(),
            0.25 + 0.75 * level.sqrt()
        );
        (level > 0.0).then(|| html! { <i {style} /> })
    };
    (0..board.sheet.rows.len()).step_by(size).filter_map(band).collect()
}
