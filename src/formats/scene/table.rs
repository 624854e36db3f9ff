//! Typed reading of a TOML table, with a line number and a key in every fault.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::Error;
use crate::formats::file::Fault;

type Value<'a> = Spanned<DeValue<'a>>;

#[derive(Clone, Copy)]
pub struct Table<'a> {
    text: &'a str,
    entries: &'a DeTable<'a>,
    /// Where its header is in the text.
    pub offset: usize,
}

impl<'a> Table<'a> {
    pub fn root(text: &'a str, entries: &'a DeTable<'a>) -> Self {
        Self { text, entries, offset: 0 }
    }

    /// A fault on a key's line or, without that key, on the header's.
    pub fn fault(&self, key: &str, message: impl ToString) -> Fault {
        let offset = self.entries.get(key).map_or(self.offset, |value| value.span().start);
        Fault::at(self.text.as_bytes(), offset, message)
    }

    /// A warning about a key, with its line.
    pub fn warning(&self, path: &std::path::Path, key: &str, message: impl ToString) -> String {
        self.fault(key, message).in_file(path).to_string()
    }

    /// Places one of the library's errors at the key that it names.
    pub fn locate(&self, error: Error) -> Fault {
        match &error {
            Error::Invalid { field, .. } => self.fault(field, &error),
            Error::File { .. } => self.fault("file", format!("`file` {error}")),
            _ => self.fault("", error),
        }
    }

    pub fn refuse_keys_but(&self, known: &[&str]) -> Result<(), Fault> {
        match self.entries.keys().map(|key| key.get_ref().as_ref()).find(|key| !known.contains(key)) {
            Some(key) => {
                Err(self.fault(key, format!("unknown key `{key:.60}`: the keys here are {}", known.join(", "))))
            }
            None => Ok(()),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Whether it has the first of these keys, without which the others are refused.
    pub fn has_with(&self, keys: &[&str]) -> Result<bool, Fault> {
        match keys.iter().find(|key| self.has(key)) {
            Some(key) if *key != keys[0] => Err(self.fault(key, format!("`{key}` needs a `{}`: add one", keys[0]))),
            found => Ok(found.is_some()),
        }
    }

    pub fn require<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Self, &str) -> Result<Option<T>, Fault>,
    ) -> Result<T, Fault> {
        read(self, key)?.ok_or_else(|| self.fault(key, format!("`{key}` is missing: add it to this table")))
    }

    fn get<T>(
        &self,
        key: &str,
        wanted: &str,
        convert: impl FnOnce(&'a Value<'a>) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let Some(value) = self.entries.get(key) else { return Ok(None) };
        let given = self.text.get(value.span()).and_then(|given| given.lines().next()).unwrap_or_default();
        convert(value).map(Some).ok_or_else(|| self.fault(key, format!("`{key}` is {given:.60}: use {wanted}")))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Fault> {
        self.get(key, "a number", number)
    }

    pub fn float(&self, key: &str) -> Result<Option<f32>, Fault> {
        Ok(self.number(key)?.map(|number| number as f32))
    }

    pub fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>, Fault> {
        self.get(key, &format!("a list of {N} numbers"), |value| list(value, number))
    }

    pub fn velocity(&self, key: &str) -> Result<glam::Vec3, Fault> {
        Ok(glam::DVec3::from(self.numbers(key)?.unwrap_or_default()).as_vec3())
    }

    pub fn points(&self, key: &str) -> Result<Option<Vec<[f64; 3]>>, Fault> {
        let points = |value: &'a Value<'a>| value.get_ref().as_array()?.iter().map(|item| list(item, number)).collect();
        self.get(key, "a list of points, each [x, y, z]", points)
    }

    /// A list of groups, as a bit for each.
    pub fn groups(&self, key: &str) -> Result<Option<u32>, Fault> {
        self.get(key, "a list of groups, each from 0 to 31", |value| {
            let bit = |item| 1u32.checked_shl(whole(item)?.try_into().ok()?);
            value.get_ref().as_array()?.iter().try_fold(0, |bits, item| Some(bits | bit(item)?))
        })
    }

    pub fn count(&self, key: &str, most: u32) -> Result<Option<u32>, Fault> {
        let in_range = |value| whole(value).and_then(|count| count.try_into().ok()).filter(|count| *count <= most);
        self.get(key, &format!("a whole number from 0 to {most}"), in_range)
    }

    pub fn counts<const N: usize>(&self, key: &str) -> Result<Option<[u32; N]>, Fault> {
        self.get(key, &format!("a list of {N} whole numbers"), |value| list(value, |item| whole(item)?.try_into().ok()))
    }

    pub fn seed(&self, key: &str) -> Result<Option<u64>, Fault> {
        self.get(key, "a whole number from 0", whole)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, Fault> {
        self.get(key, "true or false", |value| value.get_ref().as_bool())
    }

    pub fn text(&self, key: &str) -> Result<Option<&'a str>, Fault> {
        self.get(key, "text in quotes", |value| value.get_ref().as_str())
    }

    pub fn table(&self, key: &str) -> Result<Option<Self>, Fault> {
        self.get(key, &format!("one table, headed [{key}]"), |value| self.child(value))
    }

    pub fn tables(&self, key: &str) -> Result<Vec<Self>, Fault> {
        let children = |value: &'a Value<'a>| value.get_ref().as_array()?.iter().map(|item| self.child(item)).collect();
        Ok(self.get(key, &format!("tables headed [[{key}]], with two brackets"), children)?.unwrap_or_default())
    }

    fn child(&self, value: &'a Value<'a>) -> Option<Self> {
        Some(Self { text: self.text, entries: value.get_ref().as_table()?, offset: value.span().start })
    }
}

fn integer(value: &Value<'_>) -> Option<i128> {
    value.get_ref().as_integer().and_then(|integer| i128::from_str_radix(integer.as_str(), integer.radix()).ok())
}

fn number(value: &Value<'_>) -> Option<f64> {
    integer(value).map(|integer| integer as f64).or_else(|| value.get_ref().as_float()?.as_str().parse().ok())
}

/// An integer, or a float such as `1e6` that is one.
fn whole(value: &Value<'_>) -> Option<u64> {
    let from_float = || number(value).filter(|number| number.fract() == 0.0).map(|number| number as i128);
    integer(value).or_else(from_float)?.try_into().ok()
}

fn list<'a, T, const N: usize>(value: &'a Value<'a>, item: impl Fn(&'a Value<'a>) -> Option<T>) -> Option<[T; N]> {
    value.get_ref().as_array()?.iter().map(item).collect::<Option<Vec<T>>>()?.try_into().ok()
}
