//! Heat by inline frames. Every instruction counts for the scope that closes its run, which is approximate.

use crate::legacy::model::Profile;
use rustc_hash::FxHashMap;

/// A method, as inlined at one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<'a> {
    pub method: &'a str,
    pub parent: Option<usize>,
    pub depth: usize,
    /// With what is inlined into it.
    pub total: f64,
    pub own: f64,
    pub hottest_row: usize,
}

/// One source line of one method.
#[derive(Clone, Debug, PartialEq)]
pub struct Line<'a> {
    pub method: &'a str,
    pub line: Option<u32>,
    pub total: f64,
    pub own: f64,
    pub hottest_row: usize,
}

/// An instruction's count or, without heat, 1.
pub fn weight(profile: &Profile, row: usize, event: usize) -> f64 {
    if profile.events.is_empty() { 1.0 } else { profile.count(row, event) }
}

/// A row's methods and lines, outermost first. A row without frames counts for the method that holds it.
pub fn stack(profile: &Profile, row: usize) -> Vec<(&str, Option<u32>)> {
    let frames = profile.attributed(row);
    if frames.is_empty() {
        let name = profile.region_of(row).map(|region| profile.regions[region].owner.name.as_str());
        return vec![(name.filter(|name| !name.is_empty()).unwrap_or("code without frames"), None)];
    }
    frames.iter().rev().map(|frame| (profile.method(frame), frame.line)).collect()
}

fn weighed(profile: &Profile, rows: &[usize], event: usize) -> impl Iterator<Item = (usize, f64)> {
    rows.iter().map(move |&row| (row, weight(profile, row, event))).filter(|(_, weight)| *weight > 0.0)
}

/// The tree of inlined methods. A parent comes before its children.
pub fn tree<'a>(profile: &'a Profile, rows: &[usize], event: usize) -> Vec<Node<'a>> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut known = FxHashMap::default();
    for (row, count) in weighed(profile, rows, event) {
        let mut parent = None;
        for (depth, (method, _)) in stack(profile, row).into_iter().enumerate() {
            let index = *known.entry((parent, method)).or_insert(nodes.len());
            if index == nodes.len() {
                nodes.push(Node { method, parent, depth, total: 0.0, own: 0.0, hottest_row: row });
            }
            let node = &mut nodes[index];
            node.total += count;
            node.hottest_row = if count > weight(profile, node.hottest_row, event) { row } else { node.hottest_row };
            parent = Some(index);
        }
        parent.into_iter().for_each(|innermost| nodes[innermost].own += count);
    }
    nodes
}

/// Source lines, by the heat of their own instructions.
pub fn lines<'a>(profile: &'a Profile, rows: &[usize], event: usize) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut known = FxHashMap::default();
    for (row, count) in weighed(profile, rows, event) {
        for (depth, (method, line)) in stack(profile, row).into_iter().rev().enumerate() {
            let (index, last_row) = known.entry((method, line)).or_insert((lines.len(), None));
            if *index == lines.len() {
                lines.push(Line { method, line, total: 0.0, own: 0.0, hottest_row: row });
            }
            let entry = &mut lines[*index];
            entry.own += if depth == 0 { count } else { 0.0 };
            // A recursive method is in the stack twice, but the sample is one.
            entry.total += if last_row.replace(row) == Some(row) { 0.0 } else { count };
            entry.hottest_row = if count > weight(profile, entry.hottest_row, event) { row } else { entry.hottest_row };
        }
    }
    lines.sort_by(|a, b| b.own.total_cmp(&a.own).then(b.total.total_cmp(&a.total)));
    lines
}

/// Whether a method's code can be in this source file: by its package, and by the file's name or a class it declares.
pub fn is_in_source(method: &str, file_name: &str, source: &str) -> bool {
    let class = method.split("::").next().unwrap_or(method).split('$').next().unwrap_or(method);
    let (package, class) = class.rsplit_once('.').unwrap_or(("", class));
    let declared: Vec<&str> = source
        .lines()
        .filter_map(|line| line.trim().strip_prefix("package "))
        .map(|name| name.trim_end_matches([';', '{', ' ']))
        .collect();
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let words = || source.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let declares = || {
        words().zip(words().skip(1)).any(|(keyword, name)| {
            name == class && ["class", "object", "trait", "interface", "enum", "record"].contains(&keyword)
        })
    };
    // Kotlin puts a file's top-level functions into `NameKt`.
    declared.join(".") == package && (class == stem || class.strip_suffix("Kt") == Some(stem) || declares())
}
