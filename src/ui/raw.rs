//! The log as text. Only the lines in view are drawn, so it keeps a selection of lines of its own.

use super::browser::{self, target_number};
use super::code::forget_selected_text;
use super::hooks::{Scroller, use_commands, use_scroller, use_window_event};
use super::state::{Action, Message, Props, Setting, Store};
use crate::export::printable;
use crate::layout::instruction_at;
use crate::model::Text;
use crate::session::{Command, Place};
use crate::words::numbers::{counted, listed};
use crate::words::{code_view, reading};
use std::ops::{Range, RangeInclusive};
use web_sys::{ClipboardEvent, Element};
use yew::prelude::*;

const ROW: f64 = 20.0;
/// One log's arrows are 9,226 columns wide. Lines longer than this are not text to read.
const LONGEST_LINE: usize = 40_000;

/// The line from which the selection reaches to the marked one. It is forgotten when the view goes elsewhere.
#[derive(Clone, Copy, PartialEq)]
struct Anchor {
    line: usize,
    reveal: u32,
}

/// The lines, their selection, and what changes it.
#[derive(Clone)]
struct Lines {
    store: Store,
    scroller: Scroller,
    anchor: UseStateHandle<Option<Anchor>>,
    marked: usize,
}

#[function_component]
pub fn Raw(Props { store }: &Props) -> Html {
    let text = store.document().text();
    let count = text.line_count();
    let scroller = use_scroller(count, ROW);
    let anchor = use_state_eq(|| None);
    let marked = store.view.line.unwrap_or_else(|| text.line_of(opening_offset(store))).min(count.saturating_sub(1));
    let lines = Lines { store: store.clone(), scroller: scroller.clone(), anchor, marked };
    {
        let scroller = scroller.clone();
        use_effect_with(store.reveal, move |_| {
            scroller.centre(marked);
            browser::focus(".raw");
        });
    }
    use_keyboard(&lines);
    let onmousedown = use_dragging(&lines);
    let ondblclick = {
        let store = store.clone();
        move |event: MouseEvent| {
            if let Some(action) = target_number(&event, "data-line").and_then(|line| show_in_code(&store, line)) {
                store.dispatch(action);
            }
        }
    };
    let mut facts = vec![counted(count, "line")];
    if !text.repairs.is_empty() {
        facts.push(listed(&text.repairs.iter().map(|&repair| reading::repair(repair).to_owned()).collect::<Vec<_>>()));
    }
    let selected = lines.selected().count();
    facts.push(match selected {
        1 => "double-click an instruction to see it in Code".to_owned(),
        _ => format!("{} selected", counted(selected, "line")),
    });
    html! {
        <>
            <div class="title">
                <div><h1>{printable(store.workspace.name(store.view.place.log))}</h1><p>{facts.join(" · ")}</p></div>
            </div>
            <div class={classes!("scroller", "raw", (selected > 1).then_some("by-lines"))} ref={&scroller.node}
                tabindex="0" role="region" aria-label="Raw log" style={format!("--digits:{}ch", count.max(1).ilog10() + 2)}
                onscroll={scroller.onscroll()} {onmousedown} {ondblclick}>
                {scroller.rows(|range| lines.draw(range))}
            </div>
        </>
    }
}

/// Of the selected instruction, or else of the benchmark.
fn opening_offset(store: &Store) -> usize {
    let examined = store.current();
    let instruction = examined.analysis.as_ref().and_then(|analysis| {
        let cursor = store.cursor(analysis)?;
        analysis.profile.listing(cursor.compilation).code.instructions[cursor.inst].offset
    });
    let benchmark = store.workspace.benchmark(store.view.place).map(|benchmark| benchmark.span.start);
    instruction.or(benchmark).unwrap_or(0) as usize
}

/// The line can be of any benchmark and fork of the log.
fn show_in_code(store: &Store, line: usize) -> Option<Action> {
    let log = store.view.place.log;
    let offset = store.document().text().line_start(line);
    let benchmarks = store.workspace.benchmarks(log);
    let places: Vec<Place> = match benchmarks.iter().position(|benchmark| benchmark.span.range().contains(&offset)) {
        Some(benchmark) => store.workspace.places(log, benchmark).collect(),
        None => vec![store.view.place.whole()],
    };
    places.into_iter().find_map(|place| {
        let inst = instruction_at(&store.workspace.open(place).analysis.as_ref()?.profile, offset)?;
        Some(Action::Visit(place, inst))
    })
}

impl Lines {
    fn text(&self) -> &Text {
        self.store.document().text()
    }

    fn last_line(&self) -> usize {
        self.scroller.window.rows.saturating_sub(1)
    }

    fn anchor_line(&self) -> usize {
        match *self.anchor {
            Some(anchor) if anchor.reveal == self.store.reveal.serial => anchor.line,
            _ => self.marked,
        }
    }

    fn selected(&self) -> RangeInclusive<usize> {
        self.anchor_line().min(self.marked)..=self.anchor_line().max(self.marked)
    }

    fn selected_text(&self) -> &str {
        let (first, last) = self.selected().into_inner();
        &self.text().as_str()[self.text().line_start(first)..self.text().line_start(last + 1)]
    }

    fn select(&self, anchor: usize, marked: usize) {
        self.anchor.set(Some(Anchor { line: anchor, reveal: self.store.reveal.serial }));
        if marked != self.marked {
            self.store.dispatch(Action::Set(Setting::Line(marked)));
        }
    }

    fn move_to(&self, line: usize, extend: bool) {
        self.select(if extend { self.anchor_line() } else { line }, line);
        self.scroller.scroll(|top, visible| top.min(line as f64).max(line as f64 + 1.0 - visible));
    }

    /// The line in view that is nearest to the pointer.
    fn line_under(&self, event: &MouseEvent) -> Option<usize> {
        let element = self.scroller.node.cast::<Element>()?;
        let depth = f64::from(event.client_y()) - element.get_bounding_client_rect().top();
        let top = self.scroller.window.top_row(f64::from(element.scroll_top()));
        Some(((top + depth.clamp(0.0, self.scroller.window.viewport) / ROW) as usize).min(self.last_line()))
    }

    fn draw(&self, range: Range<usize>) -> Html {
        let text = self.text();
        let selected = self.selected();
        let draw_line = |(number, line): (usize, &str)| {
            let shown = &line[..line.floor_char_boundary(LONGEST_LINE)];
            let is_marked = number == self.marked;
            let class =
                classes!("raw-line", is_marked.then_some("cursor"), selected.contains(&number).then_some("selected"));
            html! {
                <div key={number} {class} data-line={number.to_string()}>
                    <span class="line-number">{number + 1}</span>
                    {with_tabs(shown)}{if shown.len() < line.len() { " …\n" } else { "\n" }}
                </div>
            }
        };
        range.clone().zip(text.as_str()[text.line_start(range.start)..].split('\n')).map(draw_line).collect()
    }
}

/// Returns the handler that starts a drag. Within one line, the browser selects the text itself.
#[hook]
fn use_dragging(lines: &Lines) -> Callback<MouseEvent> {
    let dragged_from = use_mut_ref(|| None::<usize>);
    let drag = {
        let (lines, dragged_from) = (lines.clone(), dragged_from.clone());
        move |event: &MouseEvent| {
            let from = *dragged_from.borrow();
            if let (Some(from), Some(line)) = (from, lines.line_under(event)) {
                lines.select(from, line);
            }
        }
    };
    use_window_event("mousemove", drag.clone());
    {
        let dragged_from = dragged_from.clone();
        use_window_event("mouseup", move |event: &MouseEvent| {
            drag(event);
            dragged_from.take();
        });
    }
    let lines = lines.clone();
    Callback::from(move |event: MouseEvent| {
        let Some(line) = target_number(&event, "data-line") else { return };
        if event.button() != 0 {
            return;
        }
        // A drag that starts in selected text would carry that text off.
        if event.detail() == 1 && !event.shift_key() {
            forget_selected_text();
        }
        let from = if event.shift_key() { lines.anchor_line() } else { line };
        *dragged_from.borrow_mut() = Some(from);
        lines.select(from, line);
    })
}

#[hook]
fn use_keyboard(lines: &Lines) {
    {
        let moved = lines.clone();
        use_commands(&lines.store, move |command, event| carry_out(&moved, command, event));
    }
    {
        let lines = lines.clone();
        use_window_event("keydown", move |event: &KeyboardEvent| {
            if event.key() == "a" && (event.ctrl_key() || event.meta_key()) && !browser::is_typing(event) {
                event.prevent_default();
                lines.select(lines.last_line(), 0);
            }
        });
    }
    let lines = lines.clone();
    use_window_event("copy", move |event: &ClipboardEvent| {
        if lines.selected().count() > 1
            && !browser::is_typing(event)
            && let Some(clipboard) = event.clipboard_data()
            && clipboard.set_data("text/plain", lines.selected_text()).is_ok()
        {
            event.prevent_default();
        }
    });
}

fn carry_out(lines: &Lines, command: Command, event: &KeyboardEvent) -> bool {
    let page = (lines.scroller.window.visible_rows() as usize).saturating_sub(1).max(1);
    let line = match command {
        Command::Down => lines.marked + 1,
        Command::Up => lines.marked.saturating_sub(1),
        Command::PageDown => lines.marked + page,
        Command::PageUp => lines.marked.saturating_sub(page),
        Command::First => 0,
        Command::Last => lines.last_line(),
        Command::Copy => {
            browser::copy(&lines.store, lines.selected_text().to_owned(), "Text");
            return true;
        }
        Command::Follow if browser::target(event, "button, a, summary").is_none() => {
            let refusal = || Action::Say(Message::Done(code_view::no_instruction_on(lines.marked)));
            lines.store.dispatch(show_in_code(&lines.store, lines.marked).unwrap_or_else(refusal));
            return true;
        }
        _ => return false,
    };
    lines.move_to(line.min(lines.last_line()), event.shift_key());
    true
}

/// As [`printable`], but tabs keep their width.
fn with_tabs(line: &str) -> String {
    line.split('\t').map(printable).collect::<Vec<_>>().join("\t")
}
