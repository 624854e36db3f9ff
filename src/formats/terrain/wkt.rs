//! Well-known text as a tree, in any of its dialects.

use std::fmt::{self, Display};

use super::map::Projection;

/// The parser recurses. No real system nests a tenth as deep.
const DEEPEST: u32 = 64;

#[derive(Debug)]
pub struct Wkt<'a> {
    key: &'a str,
    items: Vec<Item<'a>>,
}

#[derive(Debug)]
enum Item<'a> {
    /// A number, a label, or a name in its quotes.
    Word(&'a str),
    Node(Wkt<'a>),
}

fn take_item<'a>(rest: &mut &'a str, depth: u32) -> Option<Item<'a>> {
    let mut is_quoted = false;
    let (word, after) = rest.split_at(rest.find(|letter| {
        is_quoted ^= letter == '"';
        !is_quoted && "[],".contains(letter)
    })?);
    *rest = after;
    let word = Some(word.trim()).filter(|word| word.starts_with('"') || word.split_whitespace().count() == 1)?;
    if !after.starts_with('[') {
        return Some(Item::Word(word));
    }
    let mut items = Vec::new();
    while !rest.starts_with(']') {
        *rest = rest.strip_prefix(if items.is_empty() { '[' } else { ',' }).filter(|_| depth < DEEPEST)?;
        items.push(take_item(rest, depth + 1)?);
    }
    *rest = rest[1..].trim_start();
    Some(Item::Node(Wkt { key: word, items }))
}

impl<'a> Wkt<'a> {
    pub fn parse(mut text: &'a str) -> Option<Self> {
        if let Item::Node(node) = take_item(&mut text, 0)? { text.is_empty().then_some(node) } else { None }
    }

    /// A projected system as a PROJ string.
    #[cfg(not(target_family = "wasm"))]
    pub fn projection(&self) -> Projection {
        proj4wkt::wkt_to_projstring(&self.to_string()).map_or(Projection::Unknown, Projection::Known)
    }

    /// On wasm that crate exports a `main`, which would clash with the application's. So only the method's name is read.
    #[cfg(target_family = "wasm")]
    pub fn projection(&self) -> Projection {
        let method = self.find(&|node| node.is(&["PROJECTION", "METHOD"])).map(Self::to_string).unwrap_or_default();
        let is_regional = ["transverse", "conic", "oblique"].iter().any(|word| method.to_lowercase().contains(word));
        if is_regional { Projection::Regional } else { Projection::Unknown }
    }

    pub fn is(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| key.eq_ignore_ascii_case(self.key))
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| if let Item::Node(child) = item { Some(child) } else { None })
    }

    /// The first node that passes, from this one down.
    pub fn find(&self, passes: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        if passes(self) { Some(self) } else { self.children().find_map(|child| child.find(passes)) }
    }

    /// Whether it has this name or label at a place, in any case.
    pub fn says(&self, place: usize, word: &str) -> bool {
        matches!(self.items.get(place), Some(Item::Word(own)) if own.trim_matches('"').eq_ignore_ascii_case(word))
    }

    pub fn number(&self, place: usize) -> Option<f64> {
        if let Item::Word(number) = self.items.get(place)? { number.parse().ok() } else { None }
    }
}

impl Display for Wkt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.key)?;
        for (index, item) in self.items.iter().enumerate() {
            f.write_str(if index == 0 { "[" } else { "," })?;
            match item {
                Item::Word(text) => f.write_str(text),
                Item::Node(child) => child.fmt(f),
            }?;
        }
        f.write_str("]")
    }
}
