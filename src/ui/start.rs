//! The screen without a log.

use super::browser;
use super::load::{self, Input};
use super::state::Props;
use super::widgets::command;
use crate::legacy::input::PAGE_LIMIT;
use crate::legacy::model::RECORD_COMMAND;
use crate::workspace::{Document, Workspace};
use gloo::timers::callback::Timeout;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// Browsers compile a wasm function at its first call, which takes far longer than analysing a profile.
/// Reading the demo gets that done while the user looks for a log.
async fn warm_up() {
    let Ok(demo) = Document::read("", crate::DEMO_LOG, PAGE_LIMIT) else { return };
    browser::pause().await;
    Workspace::new(vec![Rc::new(demo)]).first_view(0);
}

#[function_component]
pub fn Start(Props { store }: &Props) -> Html {
    use_effect_with((), |()| {
        let timer = Timeout::new(100, || spawn_local(warm_up()));
        move || drop(timer)
    });
    let dispatcher = store.dispatcher();
    let demo =
        move |_| load::open(&dispatcher, vec![Input::File("demo.log".to_owned(), browser::blob(crate::DEMO_LOG))]);
    html! {
        <main class="start">
            <h1>{"See the hot loop in a JMH perfasm log"}</h1>
            <p class="lead">{"Its heat, why it is hot, and what differs between two runs."}</p>
            <div class="drop">
                <p><b>{"Drop log files anywhere, or paste a log"}</b></p>
                <p class="muted">{"A whole run or a few lines; plain, gzipped or copied from a web page. Drop two logs to compare them."}</p>
                <div class="buttons">
                    <button class="primary" onclick={|_| super::header::pick_files()}>{"Choose files…"}</button>
                    <button onclick={demo}>{"Open the demo"}</button>
                </div>
            </div>
            <h2>{"Record a log"}</h2>
            {command(store, RECORD_COMMAND)}
            <p class="muted">
                {"On macOS the profiler is "}<code>{"xctraceasm"}</code>{" or "}<code>{"dtraceasm"}</code>{", and on Windows "}<code>{"xperfasm"}</code>
                {". In a virtual machine, try "}<code>{"perfasm:events=cpu-clock"}</code>{"."}
            </p>
        </main>
    }
}
