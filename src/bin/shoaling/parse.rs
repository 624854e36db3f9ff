//! Values that several commands take.

/// The longest side of a picture, in pixels: the most that a GIF, or a JPEG made from a frame, can have.
const MAX_SIDE: u32 = 65_535;

/// Parses `640x480`.
pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    parse_pair(&text.to_lowercase(), 'x')
        .ok_or_else(|| "use two whole numbers with an x between them, such as 640x480".into())
}

pub fn parse_pair<T: std::str::FromStr>(text: &str, separator: char) -> Option<[T; 2]> {
    let (first, second) = text.split_once(separator)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

pub fn parse_picture_size(text: &str) -> Result<[u32; 2], String> {
    let size = parse_size(text)?;
    let is_in_range = size.iter().all(|side| (1..=MAX_SIDE).contains(side));
    is_in_range.then_some(size).ok_or_else(|| format!("use sides from 1 to {MAX_SIDE}"))
}

pub fn parse_factor(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|factor| (0.01..=100.0).contains(factor)).ok_or("use a number from 0.01 to 100")
}
