//! The source beside the code, with heat per line. It follows the selection, and the selection follows it.

use super::browser::{self, target_number};
use super::code::{ROW, gauge, heat_style};
use super::hooks::use_scroller;
use super::state::{Action, Shared, Store, on};
use super::widgets::Select;
use crate::explain::inlining::{Attribution, positions};
use crate::export::{is_obeyed, printable};
use crate::layout::{Gauge, HeatedFile, SourceLayout, SourceLine};
use crate::model::InstRef;
use crate::words::code_view;
use std::ops::Range;
use yew::prelude::*;

/// A line that is scrolled to keeps this many others between it and the edge.
const MARGIN: f64 = 1.0;

pub struct ShownSource {
    pub layout: SourceLayout,
    gauge: Gauge,
    has_heat: bool,
}

/// `None` when there is no source or no code, or the source is switched off.
#[hook]
pub fn use_source(store: &Store) -> Option<Shared<ShownSource>> {
    let view = &store.view;
    let source = use_memo((store.workspace.clone(), view.place, view.event, view.unit, view.hide_source), |_| {
        if view.hide_source || store.workspace.sources.is_empty() {
            return None;
        }
        let examined = store.current();
        let analysis = examined.analysis.as_ref()?;
        let gauge = gauge(store, store.compiled(analysis)?);
        let compilations = gauge.summed_compilations(analysis);
        let attribution = Attribution { profile: &analysis.profile, compilations: &compilations, event: gauge.event };
        let layout = SourceLayout::new(&store.workspace.sources, attribution);
        Some(Shared::new(ShownSource { layout, gauge, has_heat: !analysis.profile.scale.events.is_empty() }))
    });
    (*source).clone()
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub source: Shared<ShownSource>,
}

/// What the user chose in the pane. It holds until the selection moves by other means.
#[derive(Clone, PartialEq)]
struct Choice {
    file_name: String,
    /// A line can be chosen for the code that it inlines, whose own line is elsewhere.
    line: Option<usize>,
    /// Where the cursor was when the file was chosen.
    cursor: Option<InstRef>,
}

#[function_component]
pub fn SourcePane(Props { store, source }: &Props) -> Html {
    let choice = use_state(|| None::<Choice>);
    let files = &source.layout.files;
    let examined = store.current();
    let cursor = examined.analysis.as_ref().and_then(|analysis| store.cursor(analysis));
    let stack: Vec<SourceLine> = match (&examined.analysis, cursor) {
        (Some(analysis), Some(cursor)) => {
            let positions = positions(&analysis.profile, cursor).into_iter();
            positions.filter_map(|position| source.layout.line_of(position)).collect()
        }
        _ => Vec::new(),
    };
    let (file, current) = shown_line(&source.layout, choice.as_ref(), &stack, cursor);
    let callers: Vec<usize> = stack.iter().filter(|line| line.file == file).map(|line| line.number).collect();
    let name = files[file].source.name.clone();

    let choose_file = {
        let choice = choice.setter();
        move |file_name: String| choice.set(Some(Choice { file_name, line: None, cursor }))
    };
    let onchoose = {
        let (store, source, choice) = (store.clone(), source.clone(), choice.setter());
        move |number: usize| {
            let file = &source.layout.files[file];
            let Some(heat) = file.lines.get(&number) else { return };
            choice.set(Some(Choice { file_name: file.source.name.clone(), line: Some(number), cursor: None }));
            store.dispatch(Action::Point(heat.insts.clone()));
        }
    };
    let remove = {
        let name = name.clone();
        on(store, move || Action::RemoveSource(name.clone()))
    };
    html! {
        <section class="source-pane" aria-label="Source">
            <div class="source-head">
                <Select value={name.clone()} label="Source file" onchange={choose_file}>{for files.iter().map(option)}</Select>
                <small title={code_view::APPROXIMATE_SOURCE}>{"approximate"}</small>
                <button class="close" title="Remove this file" aria-label="Remove this file" onclick={remove}>{"×"}</button>
            </div>
            if files[file].lines.is_empty() { <p class="muted">{code_view::NOT_IN_FILE}</p> }
            if files[file].is_other_version() { <p class="risk">{code_view::OTHER_VERSION}</p> }
            if source.layout.has_matches() {
                <Lines source={source.clone()} {file} {current} {callers} {onchoose} />
            }
        </section>
    }
}

fn option(file: &HeatedFile) -> Html {
    let name = &file.source.name;
    let base_name = printable(name.rsplit(['/', '\\']).next().unwrap_or(name));
    let caption = if file.lines.is_empty() { format!("{base_name} (no code here)") } else { base_name };
    html! { <option value={name.clone()} title={printable(name)}>{caption}</option> }
}

/// The file to show, and its line that the cursor is on. `stack` has the cursor's lines, innermost first.
fn shown_line(
    layout: &SourceLayout,
    choice: Option<&Choice>,
    stack: &[SourceLine],
    cursor: Option<InstRef>,
) -> (usize, Option<usize>) {
    if let Some(choice) = choice
        && let Some(file) = layout.files.iter().position(|file| file.source.name == choice.file_name)
    {
        match choice.line {
            Some(number) if stack.contains(&SourceLine { file, number }) => return (file, Some(number)),
            None if choice.cursor == cursor => {
                return (file, stack.iter().find(|line| line.file == file).map(|line| line.number));
            }
            _ => {}
        }
    }
    stack.first().map_or((0, None), |innermost| (innermost.file, Some(innermost.number)))
}

#[derive(Properties, PartialEq)]
struct LinesProps {
    source: Shared<ShownSource>,
    file: usize,
    current: Option<usize>,
    /// All lines of the file that are in the cursor's frames.
    callers: Vec<usize>,
    onchoose: Callback<usize>,
}

#[function_component]
fn Lines(props: &LinesProps) -> Html {
    let file = &props.source.layout.files[props.file];
    let line_count = file.source.text.lines().count();
    let scroller = use_scroller(line_count, ROW);
    let first_shown = props.current.or_else(|| file.hottest_line());
    {
        let scroller = scroller.clone();
        use_effect_with((file.source.name.clone(), props.current), move |_| {
            let row = first_shown.unwrap_or(1) as f64 - 1.0;
            scroller.scroll(|top, visible| {
                let is_in_view = (top + MARGIN..top + visible - MARGIN - 1.0).contains(&row);
                if is_in_view { top } else { (row - visible / 2.0).ceil() }
            });
        });
    }
    let onclick = {
        let choose = props.onchoose.clone();
        move |event: MouseEvent| {
            if let Some(number) = target_number(&event, "data-line") {
                choose.emit(number);
            }
        }
    };
    let onkeydown = {
        let (source, file, choose) = (props.source.clone(), props.file, props.onchoose.clone());
        let from = first_shown.unwrap_or(0);
        move |event: KeyboardEvent| {
            let lines = &source.layout.files[file].lines;
            let next = match event.key().as_str() {
                "ArrowDown" | "j" => lines.range(from + 1..).next(),
                "ArrowUp" | "k" => lines.range(..from).next_back(),
                "Enter" => {
                    event.prevent_default();
                    return browser::focus(".listing, .graph");
                }
                _ => return,
            };
            event.prevent_default();
            if let Some((&number, _)) = next {
                choose.emit(number);
            }
        }
    };
    let widest_count =
        if props.source.has_heat { props.source.gauge.cell(props.source.gauge.event, file.peak).len() } else { 0 };
    let style = format!("--digits:{}ch;--count:{}ch", line_count.max(1).ilog10() + 2, widest_count + 1);
    html! {
        <div class="scroller source-file" ref={&scroller.node} {style} tabindex="0" role="listbox" aria-label="Source lines"
            onscroll={scroller.onscroll()} {onclick} {onkeydown}>
            {scroller.rows(|range| draw(props, range))}
        </div>
    }
}

fn draw(props: &LinesProps, range: Range<usize>) -> Html {
    let source = &props.source;
    let file = &source.layout.files[props.file];
    let line = |(number, text): (usize, &str)| {
        let heat = file.lines.get(&number);
        let total = if source.has_heat { heat.map_or(0.0, |heat| heat.total) } else { 0.0 };
        let is_current = props.current == Some(number);
        let class = classes!(
            "row",
            "source-line",
            heat.is_some().then_some("has-code"),
            is_current.then_some("current"),
            props.callers.contains(&number).then_some("lit")
        );
        html! {
            <div key={number} {class} role="option" aria-selected={is_current.to_string()} data-line={number.to_string()}
                style={heat_style(total / file.peak)}>
                <span class="count">if total > 0.0 { {source.gauge.cell(source.gauge.event, total)} }</span>
                <span class="line-number">{number}</span>
                <span>{with_tabs(&narrowed(text))}</span>
            </div>
        }
    };
    (1..).zip(file.source.text.lines()).skip(range.start).take(range.len()).map(line).collect()
}

/// The pane is narrow, so indentation is halved.
fn narrowed(line: &str) -> String {
    let text = line.trim_start_matches(' ');
    " ".repeat((line.len() - text.len()).div_ceil(2)) + text
}

/// As [`printable`], but tabs keep their width.
pub fn with_tabs(line: &str) -> String {
    if !line.contains(is_obeyed) {
        return line.to_owned();
    }
    line.split('\t').map(printable).collect::<Vec<_>>().join("\t")
}
