//! Errors, confirmations and the progress of loading.

use super::state::{Action, Message, Props, on};
use super::widgets;
use gloo::timers::callback::Timeout;
use yew::prelude::*;

#[function_component]
pub fn Messages(Props { store }: &Props) -> Html {
    let dispatcher = store.dispatcher();
    use_effect_with(store.messages.iter().find(|message| matches!(message, Message::Done(_))).cloned(), move |done| {
        let timer = done.clone().map(|done| Timeout::new(3500, move || dispatcher.dispatch(Action::Dismiss(done))));
        move || drop(timer)
    });
    let message = |message: &Message| match message {
        Message::Done(text) => html! { <div class="toast">{text}</div> },
        Message::Error(name, found) => {
            let message = message.clone();
            html! {
                <div class="toast error" role="alert" data-kind={found.kind}>
                    <div class="dialog-head"><b>{name}</b><button onclick={on(store, move || Action::Dismiss(message.clone()))}>{"Dismiss"}</button></div>
                    <p>{&found.message}</p>
                    {found.command.as_ref().map(|text| widgets::command(store, text))}
                </div>
            }
        }
    };
    let progress = store.progress.clone().map(|progress| {
        html! {
            <div class="toast progress">
                <span>{format!("Reading {}", progress.name)}if store.has_preview { {". Only its start is shown so far."} }</span>
                <progress value={progress.done.to_string()} aria-label="Progress" />
                <button onclick={move |_| progress.cancelled.set(true)}>{"Cancel"}</button>
            </div>
        }
    });
    html! { <div class="toasts" role="status">{for store.messages.iter().rev().take(4).map(message)}{progress}</div> }
}
