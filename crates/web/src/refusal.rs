//! The library's errors, as a page gets them.

use shoaling::Error;
use wasm_bindgen::JsValue;

pub type Result<T = (), E = Refusal> = std::result::Result<T, E>;

/// It is thrown as a string, which tells it from the browser's own exceptions.
pub struct Refusal(pub String);

impl Refusal {
    /// Says which item of a list is at fault.
    pub fn in_list(self, list: &str, index: usize) -> Self {
        Self(format!("{list} {index}: {}", self.0))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            // The page never saw the text, so its name and line would only mislead.
            Error::File { message, .. } => Self(message),
            other => Self(other.to_string()),
        }
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        refusal.0.into()
    }
}

/// A flat list, as items of `N` numbers.
pub fn items<'a, T, const N: usize>(field: &str, numbers: &'a [T]) -> Result<&'a [[T; N]]> {
    match numbers.as_chunks() {
        (items, []) => Ok(items),
        _ => Err(Refusal(format!("`{field}` is {} long: use a multiple of {N}", numbers.len()))),
    }
}

pub fn array<T: Copy, const N: usize>(field: &str, numbers: &[T]) -> Result<[T; N]> {
    numbers.try_into().map_err(|_| Refusal(format!("`{field}` is {} long: use a list of {N} numbers", numbers.len())))
}
