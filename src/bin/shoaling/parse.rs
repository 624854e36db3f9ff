//! Values that several commands take.

/// Parses `640x480`.
pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    parse_pair(&text.to_lowercase(), 'x')
        .ok_or_else(|| "use two whole numbers with an x between them, such as 640x480".into())
}

pub fn parse_pair<T: std::str::FromStr>(text: &str, separator: char) -> Option<[T; 2]> {
    let (first, second) = text.split_once(separator)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}
