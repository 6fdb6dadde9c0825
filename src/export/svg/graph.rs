//! A control-flow graph as a picture. The page finds what was clicked by the `data-…` attributes.

use super::{ADVANCE, BOLD, FAINT, HEAT, JUMP, MUTED, OPERAND, PLAIN, Picture, RIGHT, WARM};
use crate::export::{Excerpt, printable};
use crate::layout::Gauge;
use crate::layout::graph::{BOX_WIDTH, BlockBox, BoxLine, FlowGraph, HEADING, LINE, NodeId, Point, Rect, Route};

const SIZE: f64 = 11.5;
const GLYPH: f64 = SIZE * ADVANCE;
const PADDING: f64 = 9.0;
const CORNER: f64 = 5.0;
/// In characters.
const MNEMONIC_WIDTH: usize = 7;

/// The edges that cross `area`, for the page. It lays a [`box_picture`] over them for each box in view.
pub fn edges_picture(graph: &FlowGraph, area: Rect) -> String {
    edges(graph, |route| route.crosses(area)).document("")
}

pub fn box_picture(graph: &FlowGraph, id: NodeId) -> String {
    let rect = Rect { left: 0.0, top: 0.0, ..graph.arrangement.rects[id] };
    let mut picture = Picture { width: rect.width, height: rect.height, ..Picture::default() };
    draw_box(&mut picture, id, &graph.boxes[id], rect, graph.count_width);
    picture.document("")
}

impl Excerpt<'_> {
    /// `graph` is of this excerpt's instructions, with the numbers of `gauge`.
    pub fn graph_svg(&self, graph: &FlowGraph, gauge: &Gauge) -> String {
        self.captioned(gauge.measure(self.compiled), &draw(graph))
    }
}

fn draw(graph: &FlowGraph) -> Picture {
    let mut picture = edges(graph, |_| true);
    for (id, block) in graph.boxes.iter_enumerated() {
        draw_box(&mut picture, id, block, graph.arrangement.rects[id], graph.count_width);
    }
    picture
}

fn edges(graph: &FlowGraph, is_drawn: impl Fn(&Route) -> bool) -> Picture {
    let arrangement = &graph.arrangement;
    let mut picture = Picture { width: arrangement.width, height: arrangement.height, ..Picture::default() };
    picture.add(&format!(r#"<g font-size="{SIZE}">"#));
    let mut edges: Vec<usize> = (0..graph.edges.len()).filter(|&edge| is_drawn(&arrangement.routes[edge])).collect();
    edges.sort_by_cached_key(|&edge| (graph.is_hot(edge), arrangement.routes[edge].is_back));
    for edge in edges {
        draw_edge(&mut picture, &arrangement.routes[edge], graph.is_hot(edge));
        draw_label(&mut picture, graph, edge);
    }
    picture.add("</g>");
    picture
}

fn draw_edge(picture: &mut Picture, route: &Route, is_hot: bool) {
    let (ink, stroke) = match (is_hot, route.is_back) {
        (true, _) => (HEAT, 2.5),
        (false, true) => (WARM, 1.6),
        (false, false) => (FAINT, 1.2),
    };
    let Some(end) = route.points.last() else { return };
    let (class, colour) = (ink.class, ink.colour);
    let line = rounded_line(&route.points);
    picture.add(&format!(
        r#"<path class="edge {class}" d="{line}" fill="none" stroke="{colour}" stroke-width="{stroke}"/>"#
    ));
    picture.add(&format!(r#"<path class="tip {class}" d="M{} {}l-4.5 -8h9z" fill="{colour}"/>"#, end.x, end.y));
}

/// Beside the start of the edge, on the side away from the branch's other edge.
fn draw_label(picture: &mut Picture, graph: &FlowGraph, edge: usize) {
    let Some(label) = &graph.edge_labels[edge] else { return };
    let start = |edge: usize| graph.arrangement.routes[edge].points[0];
    let is_sibling = |other: &usize| graph.edges[*other].from == graph.edges[edge].from;
    let is_left_one = (0..graph.edges.len()).filter(is_sibling).any(|other| start(other).x > start(edge).x);
    let (offset, anchor) = if is_left_one { (-6.0, RIGHT) } else { (6.0, "") };
    picture.text(start(edge).x + offset, start(edge).y + 13.0, MUTED, anchor, label);
}

/// It stops short of its end, where the tip is.
fn rounded_line(points: &[Point]) -> String {
    let towards = |from: Point, to: Point| {
        let length = (to.x - from.x).abs() + (to.y - from.y).abs();
        let part = if length > 0.0 { (CORNER / length).min(0.5) } else { 0.0 };
        format!("{:.1} {:.1}", from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part)
    };
    let mut line = format!("M{} {}", points[0].x, points[0].y);
    for bend in points.windows(3) {
        line += &format!("L{}Q{} {} {}", towards(bend[1], bend[0]), bend[1].x, bend[1].y, towards(bend[1], bend[2]));
    }
    line + &format!("V{}", points[points.len() - 1].y - 6.0)
}

fn draw_box(picture: &mut Picture, id: NodeId, block: &BlockBox, rect: Rect, count_width: usize) {
    let Rect { left, top, height, .. } = rect;
    let (class, dashes) = if block.is_fold { ("block fold", r#" stroke-dasharray="4 3""#) } else { ("block", "") };
    picture.add(&format!(
        r#"<g class="{class}" data-node="{}" font-size="{SIZE}" transform="translate({left} {top})">"#,
        id.index()
    ));
    picture.add(&format!(
        r##"<rect class="paper" width="{BOX_WIDTH}" height="{height}" rx="6" fill="#fff" stroke="{}"{dashes}/>"##,
        FAINT.colour
    ));
    tint(picture, 0.0, HEADING, block.level);
    let room = ((BOX_WIDTH - 2.0 * PADDING) / GLYPH) as usize;
    let heat = block.heat.as_deref().unwrap_or("");
    let title = shortened(&block.title, room.saturating_sub(heat.chars().count() + 1));
    picture.text(
        PADDING,
        16.0,
        if block.is_fold { MUTED } else { PLAIN },
        if block.is_fold { "" } else { BOLD },
        &title,
    );
    picture.text(BOX_WIDTH - PADDING, 16.0, PLAIN, &[BOLD, RIGHT].concat(), heat);
    for (number, line) in block.lines.iter().enumerate() {
        draw_line(picture, line, HEADING + number as f64 * LINE, count_width, room);
    }
    picture.add("</g>");
}

/// `room` is in characters.
fn draw_line(picture: &mut Picture, line: &BoxLine, top: f64, count_width: usize, room: usize) {
    let baseline = top + 12.5;
    let column = |characters: usize| PADDING + GLYPH * characters as f64;
    let start = if count_width > 0 { count_width + 1 } else { 0 };
    let room = room.saturating_sub(start);
    match line {
        BoxLine::Remark(text) => picture.text(column(start), baseline, MUTED, "", &shortened(text, room)),
        BoxLine::Instruction { inst, count, level, mnemonic, operands, jumps } => {
            let mnemonic = shortened(mnemonic, room);
            let mnemonic_width = (mnemonic.chars().count() + 1).max(MNEMONIC_WIDTH);
            picture.add(&format!(r#"<g data-inst="{}">"#, inst.index()));
            tint(picture, top, LINE, *level);
            picture.text(column(count_width), baseline, MUTED, RIGHT, count);
            picture.text(column(start), baseline, if *jumps { JUMP } else { PLAIN }, "", &mnemonic);
            let operands = shortened(operands, room.saturating_sub(mnemonic_width));
            picture.text(column(start + mnemonic_width), baseline, if *jumps { JUMP } else { OPERAND }, "", &operands);
            picture.add("</g>");
        }
    }
}

/// It is there even without heat, to be clicked.
fn tint(picture: &mut Picture, top: f64, height: f64, level: f64) {
    let opacity = 0.2 * level.sqrt();
    let (width, colour) = (BOX_WIDTH - 2.0, HEAT.colour);
    picture.add(&format!(
        r#"<rect class="tint" x="1" y="{top}" width="{width}" height="{height}" rx="4" fill="{colour}" fill-opacity="{opacity:.3}"/>"#
    ));
}

fn shortened(text: &str, room: usize) -> String {
    let text = printable(text);
    if text.chars().count() <= room { text } else { text.chars().take(room.saturating_sub(1)).chain(['…']).collect() }
}
