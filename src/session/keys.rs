//! Every key, defined once: for its handler, the footer and the help.

use super::Tab;

/// What a key asks for. The view on screen gives the moves their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    Show(Tab),
    PreviousBenchmark,
    NextBenchmark,
    Search,
    AddNote,
    Back,
    Escape,
    Hottest,
    Cooler,
    Hotter,
    Down,
    Up,
    Left,
    Right,
    PageDown,
    PageUp,
    First,
    Last,
    Follow,
    SelectLoop,
    NextRegister,
    Copy,
    ShowInRawLog,
    ToggleFolds,
    ToggleFrames,
    ToggleSource,
    NextUnit,
    NextEvent,
    ZoomIn,
    ZoomOut,
    ZoomToFit,
    NextDifference,
    PreviousDifference,
    Swap,
}

/// One line of the help.
pub struct Binding {
    /// Each as `KeyboardEvent.key` names it.
    pub keys: &'static [(&'static str, Command)],
    pub help: &'static str,
    /// What the footer says of the first key, if it names it.
    pub hint: Option<&'static str>,
}

pub struct Group {
    /// `None` for the keys that work everywhere.
    pub tab: Option<Tab>,
    pub bindings: &'static [Binding],
}

const fn bind(keys: &'static [(&'static str, Command)], help: &'static str) -> Binding {
    Binding { keys, help, hint: None }
}

impl Binding {
    const fn hinted(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }
}

use Command::*;

const LINES: &[(&str, Command)] = &[("j", Down), ("k", Up), ("ArrowDown", Down), ("ArrowUp", Up)];
const PAGES: Binding = bind(&[("PageDown", PageDown), ("PageUp", PageUp)], "Move by a page");
const ENDS: Binding = bind(&[("Home", First), ("End", Last)], "First and last line");
const BY_HEAT: Binding =
    bind(&[("n", Cooler), ("N", Hotter), ("p", Hotter)], "Next cooler and next hotter line").hinted("next hot line");
const COPY: Binding = bind(&[("c", Copy)], "Copy the selection or loop");
const IN_RAW_LOG: Binding = bind(&[("o", ShowInRawLog)], "Show this line in the raw log");
const SOURCE: Binding = bind(&[("s", ToggleSource)], "Show or hide the source");
const UNIT: Binding = bind(&[("u", NextUnit)], "Next unit");

const EVERYWHERE: &[Binding] = &[
    bind(
        &[
            ("1", Show(Tab::Overview)),
            ("2", Show(Tab::Code)),
            ("3", Show(Tab::Flame)),
            ("4", Show(Tab::Compare)),
            ("5", Show(Tab::Raw)),
        ],
        "Overview, Code, Flame graph, Compare, Raw log",
    ),
    bind(&[("g", Show(Tab::Graph))], "Graph"),
    bind(&[("]", NextBenchmark), ("[", PreviousBenchmark)], "Next and previous benchmark").hinted("next benchmark"),
    bind(&[("/", Search)], "Search"),
    bind(&[("a", AddNote)], "Add a note").hinted("add a note"),
    bind(&[("Backspace", Back)], "Go back"),
    bind(&[("Escape", Escape)], "Clear highlights and messages"),
    bind(&[("?", Help)], "All keys"),
];

const CODE: &[Binding] = &[
    bind(&[("h", Hottest)], "Hottest line").hinted("hottest"),
    BY_HEAT,
    bind(LINES, "Move; with Shift, select a range"),
    PAGES,
    ENDS,
    bind(&[("Enter", Follow), ("ArrowRight", Follow)], "Follow the jump or call").hinted("follow jump"),
    bind(&[("ArrowLeft", Back)], "Go back"),
    bind(&[("l", SelectLoop)], "Select the loop, then the one around it"),
    bind(&[("r", NextRegister)], "Light up this line's registers in turn"),
    COPY,
    IN_RAW_LOG,
    bind(&[("z", ToggleFolds)], "Fold or unfold cold code"),
    bind(&[("f", ToggleFrames)], "Show or hide inline frames"),
    SOURCE,
    UNIT,
    bind(&[("e", NextEvent)], "Next event"),
];

const GRAPH: &[Binding] = &[
    bind(&[("h", Hottest)], "Hottest line").hinted("hottest"),
    BY_HEAT,
    bind(LINES, "Move along the edges"),
    bind(&[("ArrowLeft", Left), ("ArrowRight", Right)], "Move to the block beside this one"),
    bind(&[("Enter", Follow)], "Show the block in Code").hinted("show in Code"),
    bind(&[("l", SelectLoop)], "Only the loop, then the one around it"),
    bind(&[("z", ToggleFolds)], "Fold or unfold cold blocks"),
    bind(&[("+", ZoomIn), ("=", ZoomIn), ("-", ZoomOut)], "Zoom in and out").hinted("zoom"),
    bind(&[("0", ZoomToFit)], "Fit the graph"),
    COPY,
    IN_RAW_LOG,
    SOURCE,
    UNIT,
];

const COMPARE: &[Binding] = &[
    bind(&[("d", NextDifference), ("D", PreviousDifference)], "Next and previous difference").hinted("next difference"),
    bind(&[("h", Hottest)], "The hot loops").hinted("hot loop"),
    bind(&[("s", Swap)], "Swap the sides").hinted("swap"),
];

const RAW: &[Binding] = &[
    bind(LINES, "Move; with Shift, select a range"),
    PAGES,
    ENDS,
    bind(&[("Enter", Follow)], "Show the instruction in Code").hinted("show in Code"),
    bind(&[("c", Copy)], "Copy the selected lines"),
];

pub const GROUPS: [Group; 5] = [
    Group { tab: Some(Tab::Code), bindings: CODE },
    Group { tab: None, bindings: EVERYWHERE },
    Group { tab: Some(Tab::Graph), bindings: GRAPH },
    Group { tab: Some(Tab::Compare), bindings: COMPARE },
    Group { tab: Some(Tab::Raw), bindings: RAW },
];

/// The keys that work in a tab, its own first.
pub fn bindings(tab: Tab) -> impl Iterator<Item = &'static Binding> {
    let own = GROUPS.iter().filter(move |group| group.tab == Some(tab));
    own.flat_map(|group| group.bindings).chain(EVERYWHERE)
}

/// A capital without a meaning of its own stands for its small letter, with Shift.
pub fn command(tab: Tab, key: &str) -> Option<Command> {
    let bound = |key: &str| {
        let mut keys = bindings(tab).flat_map(|binding| binding.keys);
        keys.find(|(name, _)| *name == key).map(|(_, command)| *command)
    };
    bound(key).or_else(|| bound(&key.to_lowercase()))
}

/// The first key that gives a command, as it is printed.
pub fn key_for(tab: Tab, command: Command) -> Option<&'static str> {
    let mut keys = bindings(tab).flat_map(|binding| binding.keys);
    keys.find(|(_, bound)| *bound == command).map(|(key, _)| caption(key))
}

/// A key as it is printed.
pub fn caption(key: &'static str) -> &'static str {
    match key {
        "ArrowDown" => "↓",
        "ArrowUp" => "↑",
        "ArrowLeft" => "←",
        "ArrowRight" => "→",
        "Escape" => "Esc",
        _ => key,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_in_a_tab() {
        for tab in Tab::ALL {
            for (key, meaning) in bindings(tab).flat_map(|binding| binding.keys) {
                assert_eq!(command(tab, key), Some(*meaning), "{key} in {tab:?}");
            }
        }
    }

    #[test]
    fn the_manual_lists_every_key() {
        let manual = include_str!("../../docs/viewer.md");
        for binding in GROUPS.iter().flat_map(|group| group.bindings) {
            let keys: Vec<String> = binding.keys.iter().map(|(key, _)| format!("`{}`", caption(key))).collect();
            let row = format!("| {} | {} |", keys.join(", "), binding.help);
            assert!(manual.contains(&row), "docs/viewer.md lacks {row}");
        }
    }

    #[test]
    fn a_key_means_what_its_tab_says() {
        assert_eq!(command(Tab::Code, "J"), Some(Down));
        assert_eq!(command(Tab::Code, "N"), Some(Hotter));
        assert_eq!(command(Tab::Compare, "s"), Some(Swap));
        assert_eq!(command(Tab::Overview, "s"), None);
    }
}
