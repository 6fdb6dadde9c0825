//! What is on screen, and its spelling in the address bar. Links and saved pages hold this spelling,
//! so a key keeps its meaning for good; docs/sharing.md lists them.

use super::{Place, Selection};
use crate::model::EventId;
use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    Overview,
    #[default]
    Code,
    Graph,
    Flame,
    Compare,
    Raw,
}

impl Tab {
    pub const ALL: [Self; 6] = [Self::Overview, Self::Code, Self::Graph, Self::Flame, Self::Compare, Self::Raw];

    /// Its spelling in the address bar.
    pub fn key(self) -> &'static str {
        match self {
            Self::Overview => "overview",
            Self::Code => "code",
            Self::Graph => "graph",
            Self::Flame => "inlining",
            Self::Compare => "compare",
            Self::Raw => "raw",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// The counts as JMH printed them.
    #[default]
    Printed,
    Region,
    Time,
}

impl Unit {
    pub const ALL: [Self; 3] = [Self::Printed, Self::Region, Self::Time];

    fn key(self) -> &'static str {
        match self {
            Self::Printed => "all",
            Self::Region => "region",
            Self::Time => "time",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub place: Place,
    pub tab: Tab,
    pub selection: Option<Selection>,
    /// The address of a loop's header, when only that loop's instructions within `selection` are selected.
    pub selected_loop: Option<u64>,
    /// The other side of the comparison.
    pub versus: Option<Place>,
    /// `place` is side B, and `versus` side A.
    pub is_second: bool,
    /// Which pair of compilations stands side by side, from 0.
    pub code_pair: usize,
    /// The difference that was last stepped to, from 0.
    pub difference: Option<usize>,
    /// The event that drives the heat.
    pub event: EventId,
    pub unit: Unit,
    pub frames: bool,
    pub unfolded: bool,
    pub hide_source: bool,
    /// The marked line of the raw log, from 0.
    pub line: Option<usize>,
}

impl Default for View {
    fn default() -> Self {
        Self {
            place: Place::default(),
            tab: Tab::default(),
            selection: None,
            selected_loop: None,
            versus: None,
            is_second: false,
            code_pair: 0,
            difference: None,
            event: EventId::FIRST,
            unit: Unit::default(),
            frames: false,
            unfolded: false,
            hide_source: false,
            line: None,
        }
    }
}

impl View {
    /// The comparison of A and B.
    pub fn comparing([place, versus]: [Place; 2]) -> Self {
        Self { place, versus: Some(versus), tab: Tab::Compare, ..Self::default() }
    }

    /// Sides A and B, whichever of them is on screen.
    pub fn pair(&self) -> Option<[Place; 2]> {
        let versus = self.versus?;
        Some(if self.is_second { [versus, self.place] } else { [self.place, versus] })
    }

    /// Another place in the same tab, with the same settings and nothing selected or compared.
    pub fn of(&self, place: Place) -> Self {
        let Self { tab, event, unit, frames, unfolded, hide_source, .. } = *self;
        Self { place, tab, event, unit, frames, unfolded, hide_source, ..Self::default() }
    }

    /// Unknown keys and bad values are ignored. `None` if there is no place.
    pub fn parse(hash: &str) -> Option<Self> {
        let value = |key: &str| hash_value(hash, key);
        let number = |key: &str| value(key)?.parse::<u32>().ok();
        let counted_from_one = |key: &str| Some(number(key)?.checked_sub(1)? as usize);
        Some(Self {
            place: value("at")?.parse().ok()?,
            tab: Tab::ALL.into_iter().find(|tab| Some(tab.key()) == value("tab")).unwrap_or_default(),
            selection: value("rows").and_then(|text| text.parse().ok()),
            selected_loop: value("loop").and_then(|hex| u64::from_str_radix(hex, 16).ok()),
            versus: value("vs").and_then(|text| text.parse().ok()),
            is_second: value("side") == Some("b"),
            code_pair: number("pair").unwrap_or(0) as usize,
            difference: counted_from_one("diff"),
            event: EventId::from_raw_unchecked(number("event").unwrap_or(0)),
            unit: Unit::ALL.into_iter().find(|unit| Some(unit.key()) == value("unit")).unwrap_or_default(),
            frames: value("frames") == Some("1"),
            unfolded: value("fold") == Some("0"),
            hide_source: value("source") == Some("0"),
            line: counted_from_one("line"),
        })
    }

    /// The same view after logs or benchmarks were renumbered. `None` if its place is gone.
    pub fn moved(&self, map: &impl Fn(Place) -> Option<Place>) -> Option<Self> {
        let versus = self.versus.and_then(map);
        Some(Self { place: map(self.place)?, versus, is_second: self.is_second && versus.is_some(), ..self.clone() })
    }
}

/// The value of a key in `#key=value&…`. Mail and chat take the punctuation after a link for a part of it.
pub fn hash_value<'a>(hash: &'a str, key: &str) -> Option<&'a str> {
    let pairs = hash.trim_start_matches('#').trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '>', '"', '\'']);
    pairs.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
}

impl Display for View {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "at={}&tab={}", self.place, self.tab.key())?;
        if let Some(selection) = self.selection {
            write!(out, "&rows={selection}")?;
        }
        if let Some(header) = self.selected_loop {
            write!(out, "&loop={header:x}")?;
        }
        if let Some(versus) = self.versus {
            write!(out, "&vs={versus}")?;
        }
        if self.is_second {
            write!(out, "&side=b")?;
        }
        if self.code_pair > 0 {
            write!(out, "&pair={}", self.code_pair)?;
        }
        if let Some(difference) = self.difference {
            write!(out, "&diff={}", difference + 1)?;
        }
        if self.event != EventId::FIRST {
            write!(out, "&event={}", self.event.index())?;
        }
        if self.unit != Unit::Printed {
            write!(out, "&unit={}", self.unit.key())?;
        }
        if self.frames {
            write!(out, "&frames=1")?;
        }
        if self.unfolded {
            write!(out, "&fold=0")?;
        }
        if self.hide_source {
            write!(out, "&source=0")?;
        }
        if let Some(line) = self.line {
            write!(out, "&line={}", line + 1)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::CompilationId;

    #[test]
    fn a_released_hash_keeps_its_meaning() {
        let hash =
            "at=1.9.0.2&tab=compare&rows=7f3a582fb550-7f3a582fb5a1&vs=0.8.1&event=1&unit=time&frames=1&fold=0&line=12";
        let view = View {
            place: Place { log: 1, benchmark: 9, report: 0, listing: Some(CompilationId::new(2)) },
            tab: Tab::Compare,
            selection: Some(Selection { anchor: 0x7f3a_582f_b550, cursor: 0x7f3a_582f_b5a1 }),
            versus: Some(Place { log: 0, benchmark: 8, report: 1, listing: None }),
            event: EventId::new(1),
            unit: Unit::Time,
            frames: true,
            unfolded: true,
            line: Some(11),
            ..View::default()
        };
        assert_eq!(view.to_string(), hash);
        assert_eq!(View::parse(&format!("#{hash}&later=key")), Some(view));
    }

    #[test]
    fn later_keys_read_back_also_at_the_end_of_a_sentence() {
        let hash = "at=1.0.0&tab=graph&rows=20-10&loop=18&vs=0.0.0&side=b&pair=2&diff=3&source=0";
        let view = View::parse(&format!("#{hash}).")).unwrap();
        assert_eq!(view.to_string(), hash);
        assert_eq!(view.pair(), Some([Place::new(0, 0), Place::new(1, 0)]));
    }
}
