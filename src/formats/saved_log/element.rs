//! One line of the log as XML. The log is not well-formed as a whole, but each element has a line of its own.

use crate::formats::names::method_name;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::borrow::Cow;
use std::str::FromStr;

pub enum Tag<'a> {
    Start(Element<'a>),
    End(String),
}

pub struct Element<'a>(BytesStart<'a>);

impl<'a> Tag<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        let mut reader = Reader::from_str(line);
        reader.config_mut().allow_unmatched_ends = true;
        match reader.read_event().ok()? {
            Event::Start(start) | Event::Empty(start) => Some(Self::Start(Element(start))),
            Event::End(end) => Some(Self::End(end.name().into_inner().to_owned())),
            _ => None,
        }
    }
}

impl<'a> Element<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        match Tag::read(line)? {
            Tag::Start(element) => Some(element),
            Tag::End(_) => None,
        }
    }

    pub fn name(&self) -> &str {
        self.0.name().into_inner()
    }

    pub fn text(&self, attribute: &str) -> Option<Cow<'_, str>> {
        self.0.try_get_attribute(attribute).ok()??.normalized_value(XmlVersion::default()).ok()
    }

    /// Empty when it is missing.
    pub fn string(&self, attribute: &str) -> String {
        self.text(attribute).unwrap_or_default().into_owned()
    }

    pub fn number<T: FromStr>(&self, attribute: &str) -> Option<T> {
        self.text(attribute)?.trim().parse().ok()
    }

    /// `demo.Sum::ints`, from `method='demo.Sum ints ()I'`.
    pub fn spelled_method(&self) -> Option<String> {
        let spelled = self.text("method")?;
        let mut words = spelled.split(' ');
        Some(qualified(words.next()?, words.next()?))
    }
}

/// JDK 8 to 11 put slashes between packages. A hidden class has one before its address in any JDK.
pub fn class_name(printed: &str) -> String {
    let is_address = |slash: usize| printed[slash + 1..].starts_with(|first: char| first.is_ascii_digit());
    let (class, suffix) = match printed.rfind('/') {
        Some(slash) if is_address(slash) => printed.split_at(slash),
        _ => (printed, ""),
    };
    method_name(&format!("{}{suffix}", class.replace('/', ".")))
}

pub fn qualified(class: &str, method: &str) -> String {
    format!("{}::{}", class_name(class), method_name(method))
}
