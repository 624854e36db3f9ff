//! Well-known text as a tree, in any of its dialects.

use std::fmt::{self, Display};

use proj4wkt::parser::{Attribute, Processor};

/// The parser recurses. No real system nests a tenth as deep.
const DEEPEST: i32 = 64;

#[derive(Debug)]
pub struct Wkt<'a> {
    key: &'a str,
    items: Vec<Attribute<'a, Wkt<'a>>>,
}

struct Builder;

impl<'a> Processor<'a> for Builder {
    type Err = std::io::Error;
    type Output = Wkt<'a>;

    fn process<I>(&self, key: &'a str, _: usize, items: I) -> Result<Wkt<'a>, Self::Err>
    where
        I: Iterator<Item = Attribute<'a, Wkt<'a>>>,
    {
        Ok(Wkt { key, items: items.collect() })
    }
}

impl<'a> Wkt<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut depths = text.bytes().scan((0, false), |(depth, is_quoted), byte| {
            *is_quoted ^= byte == b'"';
            *depth += (i32::from(byte == b'[') - i32::from(byte == b']')) * i32::from(!*is_quoted);
            Some(*depth)
        });
        depths.all(|depth| depth <= DEEPEST).then(|| proj4wkt::parser::parse(text, &Builder).ok())?
    }

    pub fn is(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| key.eq_ignore_ascii_case(self.key))
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| if let Attribute::Keyword(_, child) = item { Some(child) } else { None })
    }

    /// The first node that passes, from this one down.
    pub fn find(&self, passes: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        if passes(self) { Some(self) } else { self.children().find_map(|child| child.find(passes)) }
    }

    /// Whether it has this name or label at a place, in any case.
    pub fn says(&self, place: usize, word: &str) -> bool {
        let Some(Attribute::Quoted(own) | Attribute::Label(own)) = self.items.get(place) else { return false };
        own.eq_ignore_ascii_case(word)
    }

    pub fn number(&self, place: usize) -> Option<f64> {
        if let Attribute::Number(number) = self.items.get(place)? { number.parse().ok() } else { None }
    }
}

impl Display for Wkt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.key)?;
        for (index, item) in self.items.iter().enumerate() {
            f.write_str(if index == 0 { "[" } else { "," })?;
            match item {
                Attribute::Quoted(text) => write!(f, "\"{text}\""),
                Attribute::Number(text) | Attribute::Label(text) => f.write_str(text),
                Attribute::Keyword(_, child) => child.fmt(f),
            }?;
        }
        f.write_str("]")
    }
}
