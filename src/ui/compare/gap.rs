//! The gap between the two sides, by cause.

use super::PairProps;
use yew::prelude::*;

#[function_component]
pub fn Gap(_: &PairProps) -> Html {
    html! {}
}
