//! The self-contained page: the viewer, with a bundle and a summary that needs no script.

use super::prose::html;
use super::{Bundle, Excerpt, Prose, Received, comparison, summary};
use crate::model::Diagnostic;
use crate::session::Tab;
use crate::words::numbers::counted;
use crate::words::page::lacking_side_files;
use memchr::memmem;

/// index.html has these around what a saved page holds. Everything between them is escaped.
const START: &str = "<!--hotloop:start-->";
const END: &str = "<!--hotloop:end-->";
const DATA: &str = "<script type=\"application/json\" id=\"hotloop-data\">";

/// They keep the room of the viewer's own.
const SWITCHES: &str = "<i></i><i></i>";
const CODE: &str = "<div class=\"code\"></div>";

/// For readers without script: benchmarks per log, and instructions of the loop.
const MOST_IN_PREVIEW: usize = 100;
const MOST_INSTRUCTIONS: usize = 200;

/// `viewer` is the page itself, empty or with other content.
pub fn page(viewer: &str, bundle: &Bundle, received: &Received) -> String {
    let mut preview = what_was_shared(received).unwrap_or_default();
    preview.append(summary(&received.workspace, &received.notes, MOST_IN_PREVIEW, None));
    let first = first_sight(received).unwrap_or_default();
    with_content(viewer, &format!("\n{first}{}{DATA}{}</script>\n", preview.html(), bundle.to_json()))
}

/// The static site. It alone has the demo.
#[cfg(feature = "cli")]
pub fn empty_page(viewer: &str) -> String {
    with_content(viewer, &format!("<script type=\"application/json\" id=\"hotloop-demo\">{}</script>", super::DEMO))
}

fn with_content(viewer: &str, content: &str) -> String {
    let head = viewer.split_once(START).map_or(viewer, |(head, _)| head);
    let tail = viewer.rsplit_once(END).map_or("", |(_, tail)| tail);
    format!("{head}{START}{content}{END}{tail}")
}

/// The verdict in the viewer's own frame. It is on screen while the viewer starts.
fn first_sight(Received { workspace, view, .. }: &Received) -> Option<String> {
    let examined = workspace.open(view.place);
    let main = match view.tab {
        Tab::Compare => {
            let text = super::compared(workspace, view.pair()?);
            let [headline, summary] = [&text.headline, &text.summary.join(" ")].map(|text| html(text));
            format!(
                "<main><div class=\"title\"></div><div class=\"page compare\"><div class=\"verdict\"><h1>{headline}</h1><p>{summary}</p></div></div></main>"
            )
        }
        tab => {
            let verdict = crate::words::causes::verdict(examined.analysis.as_ref()?)?;
            let (title, facts) = (workspace.title(view.place), workspace.facts(view.place, view.event));
            let [title, facts, headline, detail] =
                [&title, &facts, &verdict.headline, &verdict.detail].map(|text| html(text));
            let certainty = html(verdict.certainty.as_deref().unwrap_or_default());
            let remedy =
                verdict.remedy.map(|text| format!("<div class=\"remedy\">{}</div>", html(&text))).unwrap_or_default();
            let lacking = lacking_side_files(workspace.lacking_side_files(view.place))
                .map(|text| format!("<p class=\"lacking\"><span>{}</span></p>", html(&text)))
                .unwrap_or_default();
            let sidebar = if workspace.has_sidebar(view.place) { "<div class=\"sidebar\"></div>" } else { "" };
            let [controls, code, beside] = match (tab == Tab::Code && examined.has_code(), workspace.sources.is_empty())
            {
                (true, true) => [SWITCHES, CODE, "<div class=\"beside\"></div>"],
                (true, false) => [SWITCHES, CODE, "<div class=\"beside with-source\"></div>"],
                (false, _) => [""; 3],
            };
            format!(
                "{sidebar}<main><div class=\"title\"><div><h1>{title}</h1><p>{facts}</p></div><div class=\"controls\">{controls}</div>{lacking}</div>\
                 <section class=\"answer\"><div class=\"statement\"><p><b>{headline}</b> {detail} <span class=\"muted\">{certainty}</span></p>\
                 {remedy}</div></section>{code}</main>{beside}"
            )
        }
    };
    Some(format!(
        "<div id=\"first-sight\" class=\"frame\" aria-hidden=\"true\"><header></header><div class=\"body\">{main}</div></div>\n"
    ))
}

/// The comparison or the loop that the page opens on.
fn what_was_shared(Received { workspace, view, .. }: &Received) -> Option<Prose> {
    if view.tab == Tab::Compare {
        return Some(comparison(workspace, &[view.pair()?], &[], &[]));
    }
    let examined = workspace.open(view.place);
    let analysis = examined.analysis.as_ref()?;
    let selected = view.selection.and_then(|rows| analysis.profile.find(rows.cursor)).or(analysis.first_focus())?;
    let shown = analysis.compiled(selected.compilation).loop_around(selected.inst).or(analysis.main_loop())?;
    let (insts, further) = shown.shape.insts.split_at(shown.shape.insts.len().min(MOST_INSTRUCTIONS));
    let title = workspace.title(view.place);
    let mut prose = Prose::default();
    prose.heading(1, format!("The hot loop of {title}"));
    prose.code(Excerpt { event: view.event, ..Excerpt::new(shown.compiled, title, insts) }.rows().join("\n"));
    if !further.is_empty() {
        prose.paragraph(format!("It has {}.", counted(further.len(), "further instruction")));
    }
    Some(prose)
}

/// Reads a page as data. Nothing in it is run.
pub fn bundle_in_page(page: &[u8]) -> Result<Bundle, Diagnostic> {
    let Some(start) = memmem::find(page, DATA.as_bytes()) else {
        let is_whole = memmem::find(page, END.as_bytes()).is_some();
        return Err(if is_whole { Diagnostic::EmptyViewer } else { Diagnostic::DamagedShare { is_link: false } });
    };
    let json = &page[start + DATA.len()..];
    Bundle::from_json(&json[..memchr::memchr(b'<', json).unwrap_or(json.len())])
}
