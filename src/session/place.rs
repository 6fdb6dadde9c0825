//! Where in the open logs something is. Links and saved pages hold these spellings, so they never change.

use crate::model::CompilationId;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A profile or, with `listing`, one compilation in it. Spelled `log.benchmark.report[.listing]`, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub log: usize,
    pub benchmark: usize,
    pub report: usize,
    pub listing: Option<CompilationId>,
}

impl Place {
    pub fn new(log: usize, benchmark: usize) -> Self {
        Self { log, benchmark, ..Self::default() }
    }

    /// The whole profile.
    pub fn whole(self) -> Self {
        Self { listing: None, ..self }
    }
}

impl Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}.{}", self.log, self.benchmark, self.report)?;
        match self.listing {
            Some(listing) => write!(out, ".{}", listing.index()),
            None => Ok(()),
        }
    }
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<u32>, _> = text.split('.').map(str::parse).collect();
        let Ok([log, benchmark, report, listing @ ..]) = numbers.as_deref() else { return Err("not a place") };
        Ok(Self {
            log: *log as usize,
            benchmark: *benchmark as usize,
            report: *report as usize,
            listing: listing.first().copied().map(CompilationId::from_raw_unchecked),
        })
    }
}

/// Instructions by address. Spelled `anchor[-cursor]`, in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selection {
    pub anchor: u64,
    pub cursor: u64,
}

impl Selection {
    pub fn at(address: u64) -> Self {
        Self { anchor: address, cursor: address }
    }

    pub fn range(self) -> RangeInclusive<u64> {
        self.anchor.min(self.cursor)..=self.anchor.max(self.cursor)
    }

    /// The same instructions, selected from the top down.
    pub fn ascending(self) -> Self {
        let (anchor, cursor) = self.range().into_inner();
        Self { anchor, cursor }
    }
}

impl Display for Selection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:x}", self.anchor)?;
        if self.cursor == self.anchor { Ok(()) } else { write!(out, "-{:x}", self.cursor) }
    }
}

impl FromStr for Selection {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let address = |hex: &str| u64::from_str_radix(hex, 16).map_err(|_| "not a range of addresses");
        let (anchor, cursor) = text.split_once('-').unwrap_or((text, text));
        Ok(Self { anchor: address(anchor)?, cursor: address(cursor)? })
    }
}

/// Stores a type as the string that it is spelled as.
macro_rules! stored_as_spelled {
    ($name:ty) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

stored_as_spelled!(Place);
stored_as_spelled!(Selection);
