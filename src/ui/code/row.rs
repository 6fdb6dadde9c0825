//! One row of a listing. Its handlers are on the list, and find it by its `data-…` attributes.

use super::Board;
use crate::layout::Row;
use crate::legacy::analysis::{IdiomKind, Role};
use crate::legacy::isa::{self, Kind, Token};
use crate::legacy::model::format::{counted, grouped, short_address};
use crate::legacy::model::{Flow, Frame, Profile, is_harness, short_method};
use crate::ui::state::Shared;
use crate::workspace::Unit;
use yew::prelude::*;

#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub is_cursor: bool,
    pub is_selected: bool,
    pub register: Option<u8>,
    /// Further classes: `lit`, `marked`, `changed`.
    pub classes: Classes,
    /// The text of a note's row.
    pub note: Option<AttrValue>,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub board: Shared<Board>,
    pub at: usize,
    pub look: Look,
}

#[function_component]
pub fn RowView(Props { board, at, look }: &Props) -> Html {
    let (study, profile) = (board.study(), &board.study().profile);
    let aside = |text: String| html! { <span class="text"><span>{text}</span></span> };
    let (class, content, title) = match &board.sheet.rows[*at] {
        Row::Instruction(row) => ("instruction", instruction(board, *row, look), None),
        Row::Loop(index) => (
            "loop",
            loop_heading(board, *index),
            Some(study.loops[*index].phrases(study).into_iter().map(|phrase| phrase.0).collect::<Vec<_>>().join(", ")),
        ),
        Row::Label(row) => ("aside", aside(profile.label(*row).to_owned()), None),
        Row::Frame(row, depth) => ("aside frame-row", aside(frame(profile, *row, *depth)), None),
        Row::Fold(rows) => {
            let share = board.print_sum(rows);
            let kind = if rows.iter().all(|&row| study.ops[row].kind == Kind::Nop) {
                "padding"
            } else if share.is_some() {
                "cool"
            } else {
                "unsampled"
            };
            (
                "aside fold",
                aside(format!(
                    "⋯ {}{}",
                    counted(rows.len(), &format!("{kind} instruction")),
                    share.map(|share| format!(" · {share}")).unwrap_or_default()
                )),
                Some("Click to unfold".to_owned()),
            )
        }
        Row::Gap(row) => {
            let before = board.sheet.instructions().take_while(|earlier| earlier < row).last().unwrap_or(*row);
            let bytes = profile.code[*row].address.abs_diff(profile.code[before].address);
            (
                "aside gap",
                aside(if bytes < 1 << 20 {
                    format!("about {} bytes are not in the log", grouped(bytes as f64, 0))
                } else {
                    "other code, elsewhere in memory".to_owned()
                }),
                None,
            )
        }
        Row::Note(_) => (
            "aside note-row",
            aside(format!("✎ {}", look.note.as_deref().unwrap_or("").trim().replace('\n', " ↵ "))),
            look.note.as_deref().map(str::to_owned),
        ),
        Row::Blank => ("blank", html! {}, Some("Nothing on this side".to_owned())),
    };
    let instruction = if let Row::Instruction(row) = board.sheet.rows[*at] { Some(row) } else { None };
    let level = board.heat.level(instruction.map_or(0.0, |row| profile.count(row, board.heat.event)));
    let is_dim = instruction.is_some_and(|row| is_bookkeeping(board, row));
    let class = classes!(
        "row",
        class,
        look.classes.clone(),
        look.is_cursor.then_some("cursor"),
        is_dim.then_some("dim"),
        (level >= 0.25).then_some("hot")
    );
    html! {
        <div {class} role="option" aria-selected={look.is_selected.to_string()} id={look.is_cursor.then_some("cursor")} data-at={at.to_string()} {title}
            data-address={instruction.map(|row| format!("{:x}", profile.code[row].address))} style={(level > 0.0).then(|| format!("--level:{level:.3};--tint:{:.3}", level.sqrt()))}>
            {content}
        </div>
    }
}

/// JMH's own instructions, and the poll of its loop.
fn is_bookkeeping(board: &Board, row: usize) -> bool {
    let study = board.study();
    let in_measurement = || study.loop_of(row).is_some_and(|found| found.facts.role == Role::Measurement);
    study.idiom_of(row).is_some_and(|idiom| {
        idiom.kind == IdiomKind::Harness || (idiom.kind == IdiomKind::SafepointPoll && in_measurement())
    })
}

fn instruction(board: &Board, row: usize, look: &Look) -> Html {
    let (study, sheet) = (board.study(), &board.sheet);
    let (profile, instruction) = (&study.profile, &study.profile.code[row]);
    let count = |&event: &usize| {
        let count = profile.counts(row)[event];
        let doubt = (instruction.uncertain && count.is_some())
            .then_some("The text lost its columns: this number may belong to another event");
        html! {
            <span class={classes!("count", (event == board.heat.event).then_some("main"), doubt.map(|_| "uncertain"))} title={doubt}>
                {count.map(|count| board.heat.print(study, count, event))}{" "}
            </span>
        }
    };
    let idiom = study
        .idiom_of(row)
        .filter(|idiom| idiom.kind != IdiomKind::Padding && (idiom.anchor == row || idiom.rows.len() > 2));
    let is_transfer = !matches!(instruction.flow, Flow::Next | Flow::Data | Flow::Halt);
    html! {
        <>
            <span class="text">
                <span class="heat" />
                {for board.events.iter().map(count)}
                <span class="gutter" />
                <span class="label">{sheet.label_of(row)}{" "}</span>
                <span class="address">{sheet.address(instruction.address)}{" "}</span>
                <span class={classes!("mnemonic", is_transfer.then_some("jump"))}>{profile.mnemonic(row)}{" "}</span>
                <span class="operands">{operands(board, row, look.register)}</span>
                if let Some(remark) = remark(profile.comment(row)) { <span class="remark">{" "}{remark}</span> }
            </span>
            if let Some(idiom) = idiom {
                <span class={classes!("idiom", (idiom.anchor != row || idiom.is_free()).then_some("faint"))} title={idiom.explanation.to_string()}>{idiom.caption()}</span>
            }
            <span class="source"><bdi>{source(profile, profile.attributed(row))}</bdi></span>
        </>
    }
}

fn operands(board: &Board, row: usize, register: Option<u8>) -> Html {
    let study = board.study();
    let (profile, op) = (&study.profile, &study.ops[row]);
    let jump = board.sheet.jump_text(study, row);
    let text = jump.as_ref().map_or(profile.operands(row), |jump| jump.0);
    // The written register is the last operand in AT&T syntax, and the first in all others.
    let tokens: Vec<(Token, &str)> = isa::tokens(profile.arch, text).collect();
    let mut uses = (0..tokens.len()).filter(|&at| {
        register.is_some_and(|id| {
            tokens[at].0 == Token::Register(id) && op.writes.has(id) && profile.code[row].flow == Flow::Next
        })
    });
    let written = if profile.arch == crate::legacy::model::Arch::X86Att { uses.next_back() } else { uses.next() };
    let token = |(at, &(token, text)): (usize, &(Token, &str))| match token {
        Token::Register(id) => {
            let state = (register == Some(id)).then_some(if written == Some(at) { "write" } else { "read" });
            html! { <span class={classes!("register", state)} data-register={id.to_string()}>{text}</span> }
        }
        Token::Number => html! { <span class="constant">{text}</span> },
        Token::Other => html! { {text} },
    };
    let target = match jump {
        Some((_, label, true)) => Some(html! { <span class="target" data-follow={row.to_string()}>{label}</span> }),
        Some((_, address, false)) if study.target_of(row).is_some() => Some(html! { <span class="target" data-follow={row.to_string()} title="In another listing">{address}</span> }),
        Some((_, address, false)) => Some(html! { <span class="outside" title="This jump leaves the listing">{address}</span> }),
        None => study.destination_of(row).and_then(|callee| profile.region_of(callee)).map(|region| {
            html! { <>{" "}<span class="target" data-follow={row.to_string()}>{format!("→ {}", profile.regions[region].owner.short_name())}</span></> }
        }),
    };
    html! { <>{for tokens.iter().enumerate().map(token)}{target}</> }
}

/// The part of HotSpot's comment that names something.
fn remark(comment: &str) -> Option<String> {
    let named = comment.split("; ").find_map(|part| {
        let inner = ["{metadata(", "{oop(", "{runtime_call "]
            .iter()
            .find_map(|start| part.strip_prefix(start))
            .map(|rest| rest.trim_end_matches(['}', ')']));
        inner.or_else(|| Some(part.split_once(" = ")?.1)).or_else(|| part.strip_prefix('<').map(|_| part))
    })?;
    let name = named
        .split('\'')
        .nth(1)
        .filter(|_| !named.contains("{method}"))
        .map_or(named, |class| class.rsplit('/').next().unwrap_or(class));
    let primitives = ["Zboolean", "Bbyte", "Cchar", "Sshort", "Iint", "Jlong", "Ffloat", "Ddouble"];
    Some(match named.strip_prefix('[').and_then(|code| primitives.iter().find(|known| code.starts_with(&known[..1]))) {
        Some(element) => format!("{}[]", &element[1..]),
        None if named.starts_with("method data") => "method data".to_owned(),
        None => name.trim_start_matches('{').to_owned(),
    })
}

/// The innermost frame. Its class is named if it is not that of the method that it was inlined into.
fn source(profile: &Profile, frames: &[Frame]) -> Option<String> {
    let (frame, method) = (frames.first()?, profile.method(frames.first()?));
    let (class, name) = method.rsplit_once("::").unwrap_or(("", method));
    let outermost = frames.iter().map(|frame| profile.method(frame)).rfind(|method| !is_harness(method));
    let name = match outermost.and_then(|outer| outer.rsplit_once("::")) {
        None if is_harness(method) => "JMH stub",
        Some((outer, _)) if outer == class => name,
        _ => short_method(method),
    };
    Some(frame.line.map_or_else(|| name.to_owned(), |line| format!("{name}:{line}")))
}

fn frame(profile: &Profile, row: usize, depth: usize) -> String {
    let scope = profile.code[row].scope;
    let frame = &profile.frames_of(scope)[depth];
    let line = frame.line.map(|line| format!(" line {line}")).unwrap_or_default();
    let bytecode = Some(profile.bytecode(scope))
        .filter(|bytecode| depth == 0 && !bytecode.is_empty())
        .map_or("called from ".to_owned(), |bytecode| format!("{bytecode} in "));
    format!("  {bytecode}{}{line}, bci {}", short_method(profile.method(frame)), frame.bci)
}

fn loop_heading(board: &Board, index: usize) -> Html {
    let study = board.study();
    let (profile, found) = (&study.profile, &study.loops[index]);
    let is_whole = !profile.heat_is_partial();
    let share = board.print_sum(&found.rows).map(|share| if is_whole { share } else { format!("{share} placed") });
    let time =
        study.timing_for(board.heat.event).filter(|_| is_whole && share.is_some() && board.heat.unit != Unit::Time);
    let time = time
        .map(|timing| format!("≈ {}", timing.print(profile.percent_of(&profile.sum(&found.rows), board.heat.event))));
    let start =
        found.starts_at.map(|address| (format!("starts outside the listing, at {}", short_address(address)), true));
    let mut phrases: Vec<(String, bool)> = start.into_iter().chain(found.phrases(study)).collect();
    // What deserves attention must not be what a narrow window cuts off.
    phrases.sort_by_key(|phrase| !phrase.1);
    html! {
        <span class="text">
            <b>{found.name()}</b>
            if let Some(share) = share { {" "}<b class="share" title="The sum of its lines, with the loops inside it">{share}</b> }
            {for time.map(|time| (time, false)).into_iter().chain(phrases).map(|(text, alert)| html! { <>{" "}<span class={alert.then_some("alert")}>{text}</span></> })}
        </span>
    }
}
