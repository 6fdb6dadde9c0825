//! The source beside the code, with heat per line. It follows the selection, and the selection follows it.

use super::browser::{self, target_number};
use super::code::{gauge, heat_style};
use super::hooks::{use_scroller, use_window_event};
use super::state::{Action, Shared, Store, on};
use super::widgets::Select;
use crate::explain::inlining::{Attribution, Position, positions};
use crate::export::printable;
use crate::layout::{Gauge, HeatedFile, SourceLayout, SourceLine, SourceRow, source_rows};
use crate::model::{EventId, InstRef, Share};
use crate::words::{code_view, numbers};
use web_sys::Element;
use yew::prelude::*;

/// The height of a row, and the width of a character with some room for wide fonts, as in views.css.
const ROW: f64 = 20.0;
const GLYPH: f64 = 7.3;
/// In characters: the blanks around the line number, and a scroll bar.
const PADDING: usize = 4;
/// A line that is scrolled to keeps this many others between it and the edge.
const MARGIN: f64 = 1.0;

pub struct ShownSource {
    pub layout: SourceLayout,
    /// `None` without code.
    gauge: Option<Gauge>,
    has_heat: bool,
}

impl ShownSource {
    fn cell(&self, weight: f64) -> String {
        self.gauge.as_ref().map_or_else(|| numbers::share(Share(weight)), |gauge| gauge.cell(gauge.event, weight))
    }
}

/// `None` when there is no source or no profile, or the source is switched off.
#[hook]
pub fn use_source(store: &Store) -> Option<Shared<ShownSource>> {
    let view = &store.view;
    let source = use_memo((store.workspace.clone(), view.place, view.event, view.unit, view.hide_source), |_| {
        if view.hide_source || store.workspace.sources.is_empty() {
            return None;
        }
        let examined = store.current();
        let analysis = examined.analysis.as_ref()?;
        let gauge = store.compiled(analysis).map(|compiled| gauge(store, compiled));
        let compilations = gauge.as_ref().map(|gauge| gauge.summed_compilations(analysis)).unwrap_or_default();
        let event = gauge.as_ref().map_or(EventId::FIRST, |gauge| gauge.event);
        let attribution = Attribution { profile: &analysis.profile, compilations: &compilations, event };
        let layout = SourceLayout::new(&store.workspace.sources_of(view.place.log), attribution);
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
        (Some(analysis), None) => {
            let blamed = || analysis.causes().first()?.source.as_ref();
            let named =
                store.source_line.as_ref().or_else(blamed).or_else(|| Some(&analysis.calls().all.first()?.source));
            Vec::from_iter(
                named.and_then(|own| source.layout.line_of(Position { method: &own.method, line: own.line })),
            )
        }
        (None, _) => Vec::new(),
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
            let Some(heat) = file.lines.get(&number).filter(|heat| !heat.insts.is_empty()) else { return };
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
            if files[file].is_other_version { <p class="risk">{code_view::OTHER_VERSION}</p> }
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
    let digits = file.source.text.lines().count().max(1).ilog10() as usize + 2;
    let count_width = if props.source.has_heat { props.source.cell(file.peak).len() + 1 } else { 0 };
    let width = use_state_eq(|| 0);
    let columns = ((f64::from(*width) / GLYPH) as usize).saturating_sub(digits + count_width + PADDING);
    let rows = use_memo((Shared(file.source.clone()), columns), |(file, columns)| match columns {
        0 => Vec::new(),
        _ => source_rows(&file.text, *columns),
    });
    let scroller = use_scroller(rows.len(), ROW);
    let measure = {
        let node = scroller.node.clone();
        move || width.set(node.cast::<Element>().map_or(0, |element| element.get_bounding_client_rect().width() as i32))
    };
    use_effect(measure.clone());
    use_window_event("resize", move |_: &Event| measure());
    let first_shown = props.current.or_else(|| file.hottest_line());
    {
        let (scroller, rows) = (scroller.clone(), rows.clone());
        use_effect_with((file.source.name.clone(), first_shown, rows.len()), move |_| {
            let number = first_shown.unwrap_or(1);
            let start = rows.partition_point(|row| row.number < number) as f64;
            let end = rows.partition_point(|row| row.number <= number) as f64;
            scroller.scroll(|top, visible| {
                let is_in_view = top + MARGIN <= start && end + MARGIN <= top + visible;
                if is_in_view { top } else { ((start + end - visible) / 2.0).round().min(start) }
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
    let style = format!("--digits:{digits}ch;--count:{count_width}ch");
    html! {
        <div class="scroller source-file" ref={&scroller.node} {style} tabindex="0" role="listbox" aria-label="Source lines"
            onscroll={scroller.onscroll()} {onclick} {onkeydown}>
            {scroller.rows(|range| range.map(|index| draw(props, index, &rows[index])).collect())}
        </div>
    }
}

fn draw(props: &LinesProps, index: usize, row: &SourceRow) -> Html {
    let source = &props.source;
    let file = &source.layout.files[props.file];
    let heat = file.lines.get(&row.number);
    let total = if source.has_heat { heat.map_or(0.0, |heat| heat.total) } else { 0.0 };
    let is_current = props.current == Some(row.number);
    let class = classes!(
        "source-line",
        heat.is_some().then_some("has-code"),
        is_current.then_some("current"),
        props.callers.contains(&row.number).then_some("calling")
    );
    let is_first = !row.is_continuation;
    html! {
        <div key={index} {class} role="option" aria-selected={is_current.to_string()} data-line={row.number.to_string()}
            style={heat_style(total / file.peak)}>
            <span class="count">if is_first && total > 0.0 { {source.cell(total)} }</span>
            <span class="line-number">if is_first { {row.number} }</span>
            <span>{printable(&row.text)}{" "}</span>
        </div>
    }
}
