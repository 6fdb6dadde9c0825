//! The screen without a log.

use super::browser::{self, kept::List};
use super::load;
use super::state::Props;
use super::widgets::command;
use crate::input::PAGE_LIMIT;
use crate::session::{Document, Workspace};
use gloo::timers::callback::Timeout;
use std::sync::Arc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

const RECORD: &str = "hotloop record -- java -jar benchmarks.jar MyBenchmark";
const RECORD_BY_HAND: &str = "java -jar benchmarks.jar MyBenchmark -f 1 -prof perfasm > perfasm.log";

/// Browsers compile a wasm function at its first call, which takes far longer than analysing a profile.
/// Reading the demo gets that done while the user looks for a log.
async fn warm_up() {
    let Some(log) = load::demo_bundle().and_then(|demo| demo.logs.into_iter().next()) else { return };
    let Ok(demo) = Document::read(&log.name, &log.bytes, PAGE_LIMIT) else { return };
    browser::pause().await;
    let workspace = Workspace::new(vec![Arc::new(demo)]);
    let place = workspace.first_view(0).place;
    browser::pause().await;
    workspace.open(place).findings();
}

#[function_component]
pub fn Start(Props { store }: &Props) -> Html {
    use_effect_with((), |()| {
        let timer = Timeout::new(100, || spawn_local(warm_up()));
        move || drop(timer)
    });
    let dispatcher = store.dispatcher();
    let demo = move |_| load::demo(&dispatcher);
    html! {
        <main class="start">
            <h1>{"See why a JMH benchmark is slow"}</h1>
            <p class="lead">{"The cause, the line of Java and the hot loop, from a perfasm log or a JFR file. And what differs between two runs."}</p>
            <div class="drop">
                <p><b>{"Drop logs, a folder or a zip anywhere, or paste a log"}</b></p>
                <p class="muted">{"A whole run or a few lines; plain, gzipped or copied from a web page. Drop two logs to compare them."}</p>
                <div class="buttons">
                    <button class="primary" onclick={|_| super::header::pick_files()}>{"Choose files…"}</button>
                    if browser::element("#hotloop-demo").is_some() { <button onclick={demo}>{"Open the demo"}</button> }
                </div>
            </div>
            <Earlier store={store.clone()} />
            <h2>{"Record a run"}</h2>
            {command(store, RECORD)}
            <p class="muted">{"This works on a stock JDK, and adds call stacks, exact heat, the compiler's decisions and your source. JMH alone writes a log too:"}</p>
            {command(store, RECORD_BY_HAND)}
            <p class="muted">
                {"On macOS the profiler is "}<code>{"dtraceasm"}</code>{", and on Windows "}<code>{"xperfasm"}</code>
                {". In a virtual machine, try "}<code>{"perfasm:events=cpu-clock"}</code>{"."}
            </p>
        </main>
    }
}

/// The files that this browser still has of tabs that were closed.
#[function_component]
fn Earlier(Props { store }: &Props) -> Html {
    let lists = use_state(List::left_behind);
    let offer = |list: &List| {
        let names: Vec<String> = list.files.iter().map(|file| file.name.clone()).collect();
        let (dispatcher, opened, deleted, lists) = (store.dispatcher(), list.clone(), list.clone(), lists.clone());
        let delete = move |_| {
            lists.set(lists.iter().filter(|&list| *list != deleted).cloned().collect());
            spawn_local(deleted.clone().delete());
        };
        html! {
            <div class="buttons">
                <button onclick={move |_| load::reopen(&dispatcher, &opened)}>{format!("Open {}", crate::words::page::files(&names))}</button>
                <button class="link" onclick={delete}>{"Delete from this browser"}</button>
            </div>
        }
    };
    html! { if !lists.is_empty() { <section class="earlier"><h2>{"Open earlier"}</h2>{for lists.iter().map(offer)}</section> } }
}
