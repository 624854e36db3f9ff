//! Refuses, unparsed, a text that no scene needs. The parser would take up to some hundreds of times its length.

use toml_parser::lexer::TokenKind;

use crate::formats::file::Fault;
use crate::limits;

/// In tokens, with room to spare: a point of a path takes up to fifteen.
const LONGEST_VALUE: u32 = 64 * limits::PATH_POINTS;
/// Line ends and spaces count too. A school takes about forty.
const MOST_TOKENS: usize = 1 << 23;
const MOST_TABLES: u32 = 1 << 17;

pub fn check(text: &str) -> Result<(), Fault> {
    let refuse = |offset, cause: String| Err(Fault::at(text.as_bytes(), offset, cause));
    let too_many = |what| format!("it has too many {what}: make a world of that size through the library");
    let (mut value_start, mut value_tokens, mut tables) = (0, 0, 0);
    let (mut is_in_value, mut depth, mut dots) = (false, 0u32, 0);
    for (index, token) in toml_parser::Source::new(text).lex().enumerate() {
        let (kind, offset) = (token.kind(), token.span().start());
        value_tokens += u32::from(!matches!(kind, TokenKind::Newline | TokenKind::Whitespace | TokenKind::Comment));
        // A header makes a table, and so do a brace and each dot of a key.
        match kind {
            TokenKind::Equals => (value_start, value_tokens, is_in_value, tables) = (offset, 0, true, tables + dots),
            TokenKind::Newline if depth == 0 => (value_start, value_tokens, is_in_value) = (offset + 1, 0, false),
            TokenKind::LeftSquareBracket => depth += 1,
            TokenKind::LeftCurlyBracket => (depth, tables) = (depth + 1, tables + 1),
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
                tables += if is_in_value { 0 } else { dots + u32::from(depth == 0) };
            }
            _ => {}
        }
        dots = match kind {
            TokenKind::Dot => dots + 1,
            TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString | TokenKind::Whitespace => dots,
            _ => 0,
        };
        if value_tokens > LONGEST_VALUE {
            let fix = format!("the longest that a scene takes is a `path` of {} points", limits::PATH_POINTS);
            return refuse(value_start, format!("this value is too long: {fix}"));
        } else if tables > MOST_TABLES {
            return refuse(offset, too_many(format!("tables, more than {MOST_TABLES}")));
        } else if index > MOST_TOKENS {
            return refuse(offset, too_many(format!("words and lines, more than {MOST_TOKENS}")));
        }
    }
    Ok(())
}
