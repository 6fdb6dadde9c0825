//! What is on screen, and its spelling in the address bar. Links and saved pages hold this spelling,
//! so a key keeps its meaning for good; docs/sharing.md lists them.

use std::fmt::{self, Display};
use std::str::FromStr;

/// A profile or, with `listing`, one compilation in it. Spelled `log.benchmark.report[.listing]`, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub log: usize,
    pub benchmark: usize,
    pub report: usize,
    pub listing: Option<usize>,
}

impl Place {
    pub fn new(log: usize, benchmark: usize) -> Self {
        Self { log, benchmark, ..Self::default() }
    }

    pub fn whole(self) -> Self {
        Self { listing: None, ..self }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.log, self.benchmark, self.report)?;
        self.listing.map_or(Ok(()), |listing| write!(f, ".{listing}"))
    }
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split('.').map(str::parse).collect::<Result<Vec<usize>, _>>().as_deref() {
            Ok(&[log, benchmark, report, ref listing @ ..]) => {
                Ok(Self { log, benchmark, report, listing: listing.first().copied() })
            }
            _ => Err("not a place"),
        }
    }
}

/// Instructions by address. Spelled `anchor[-cursor]`, in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    pub anchor: u64,
    pub cursor: u64,
}

impl Selection {
    pub fn at(address: u64) -> Self {
        Self { anchor: address, cursor: address }
    }

    pub fn range(self) -> std::ops::RangeInclusive<u64> {
        self.anchor.min(self.cursor)..=self.anchor.max(self.cursor)
    }
}

impl Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}", self.anchor)?;
        if self.cursor == self.anchor { Ok(()) } else { write!(f, "-{:x}", self.cursor) }
    }
}

impl FromStr for Selection {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (anchor, cursor) = text.split_once('-').unwrap_or((text, text));
        Ok(Self { anchor: u64::from_str_radix(anchor, 16)?, cursor: u64::from_str_radix(cursor, 16)? })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    Overview,
    #[default]
    Code,
    Inlining,
    Compare,
    Raw,
}

impl Tab {
    /// Each with its key and its caption.
    pub const ALL: [(Self, &'static str, &'static str); 5] = [
        (Self::Overview, "overview", "Overview"),
        (Self::Code, "code", "Code"),
        (Self::Inlining, "inlining", "Inlining"),
        (Self::Compare, "compare", "Compare"),
        (Self::Raw, "raw", "Raw log"),
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// The counts as JMH printed them.
    #[default]
    Printed,
    Region,
    Time,
}

const UNITS: [(Unit, &str); 3] = [(Unit::Printed, "all"), (Unit::Region, "region"), (Unit::Time, "time")];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub place: Place,
    pub tab: Tab,
    pub selection: Option<Selection>,
    pub versus: Option<Place>,
    /// The event that drives the heat.
    pub event: usize,
    pub unit: Unit,
    pub frames: bool,
    pub unfolded: bool,
    /// The marked line of the raw log, from 0.
    pub line: Option<usize>,
}

impl View {
    /// Unknown keys and bad values are ignored. `None` if there is no place.
    pub fn parse(hash: &str) -> Option<Self> {
        let value = |key: &str| {
            hash.trim_start_matches('#').split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
        };
        let number = |key: &str| value(key).and_then(|text| text.parse::<usize>().ok());
        Some(Self {
            place: value("at")?.parse().ok()?,
            tab: Tab::ALL.iter().find(|tab| Some(tab.1) == value("tab")).map(|tab| tab.0).unwrap_or_default(),
            selection: value("rows").and_then(|text| text.parse().ok()),
            versus: value("vs").and_then(|text| text.parse().ok()),
            event: number("event").unwrap_or(0),
            unit: UNITS.iter().find(|unit| Some(unit.1) == value("unit")).map(|unit| unit.0).unwrap_or_default(),
            frames: value("frames") == Some("1"),
            unfolded: value("fold") == Some("0"),
            line: number("line").and_then(|line| line.checked_sub(1)),
        })
    }

    /// The same view after logs or benchmarks were renumbered. `None` if its place is gone.
    pub fn moved(&self, map: &impl Fn(Place) -> Option<Place>) -> Option<Self> {
        Some(Self { place: map(self.place)?, versus: self.versus.and_then(map), ..self.clone() })
    }
}

impl Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "at={}&tab={}", self.place, Tab::ALL[self.tab as usize].1)?;
        let optional = [
            ("rows", self.selection.map(|selection| selection.to_string())),
            ("vs", self.versus.map(|versus| versus.to_string())),
            ("event", (self.event > 0).then(|| self.event.to_string())),
            ("unit", (self.unit != Unit::Printed).then(|| UNITS[self.unit as usize].1.to_owned())),
            ("frames", self.frames.then(|| "1".to_owned())),
            ("fold", self.unfolded.then(|| "0".to_owned())),
            ("line", self.line.map(|line| (line + 1).to_string())),
        ];
        optional.iter().try_for_each(|(key, value)| value.as_ref().map_or(Ok(()), |value| write!(f, "&{key}={value}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_released_hash_keeps_its_meaning() {
        let hash =
            "at=1.9.0.2&tab=compare&rows=7f3a582fb550-7f3a582fb5a1&vs=0.8.1&event=1&unit=time&frames=1&fold=0&line=12";
        let view = View {
            place: Place { log: 1, benchmark: 9, report: 0, listing: Some(2) },
            tab: Tab::Compare,
            selection: Some(Selection { anchor: 0x7f3a_582f_b550, cursor: 0x7f3a_582f_b5a1 }),
            versus: Some(Place { log: 0, benchmark: 8, report: 1, listing: None }),
            event: 1,
            unit: Unit::Time,
            frames: true,
            unfolded: true,
            line: Some(11),
        };
        assert_eq!(view.to_string(), hash);
        assert_eq!(View::parse(&format!("#{hash}&later=key")), Some(view));
    }
}
