//! Errors, confirmations and the progress of loading.

use super::state::{Action, Message, Props, Store, on};
use super::widgets;
use crate::session::Progress;
use gloo::timers::callback::Timeout;
use yew::prelude::*;

const CONFIRMATION_MS: u32 = 3500;
/// The latest ones. Older errors show when these are dismissed.
const MOST_SHOWN: usize = 4;

#[function_component]
pub fn Messages(Props { store }: &Props) -> Html {
    let dispatcher = store.dispatcher();
    let confirmation = store.messages.iter().find(|message| matches!(message, Message::Done(_))).cloned();
    use_effect_with(confirmation, move |confirmation| {
        let dismiss =
            |message: Message| Timeout::new(CONFIRMATION_MS, move || dispatcher.dispatch(Action::Dismiss(message)));
        let timer = confirmation.clone().map(dismiss);
        move || drop(timer)
    });
    html! {
        <div class="toasts" role="status">
            <>{for store.messages.iter().rev().take(MOST_SHOWN).map(|message| toast(store, message))}</>
            if let Some(progress) = &store.progress { {progress_toast(store, progress)} }
        </div>
    }
}

fn toast(store: &Store, message: &Message) -> Html {
    match message {
        Message::Done(text) => html! { <div class="toast">{text}</div> },
        Message::Error { subject, kind, text, command } => {
            let message = message.clone();
            html! {
                <div class="toast error" role="alert" data-kind={*kind}>
                    <div class="dialog-head"><b>{subject}</b><button onclick={on(store, move || Action::Dismiss(message.clone()))}>{"Dismiss"}</button></div>
                    <p>{text}</p>
                    if let Some(command) = command { {widgets::command(store, command)} }
                </div>
            }
        }
    }
}

fn progress_toast(store: &Store, progress: &Progress) -> Html {
    let dispatcher = store.dispatcher();
    html! {
        <div class="toast progress">
            <span>{format!("Reading {}", progress.name)}if store.has_preview { {". Only its start is shown so far."} }</span>
            <progress value={progress.done.to_string()} aria-label="Progress" />
            <button onclick={move |_| dispatcher.cancellations.update(|count| count + 1)}>{"Cancel"}</button>
        </div>
    }
}
