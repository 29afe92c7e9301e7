//! Keeps a value text wherever a template puts it.
//!
//! Marks become character references (`&#42;`), which mean nothing to Markdown in any context. Markdown decodes them
//! in prose but not in code, so [`decode`] does that.

use std::io::{self, Write};

pub fn encode(value: &str, out: &mut dyn Write) -> io::Result<()> {
    // Where a dot would start a numbered list.
    let after_digits = value.find(|c: char| !c.is_ascii_digit());
    for (at, c) in value.char_indices() {
        let at_edge = at == 0 || at + c.len_utf8() == value.len();
        match c {
            '\n' | '\u{2028}' | '\u{2029}' => out.write_all(b"&#10;")?,
            '\t' => out.write_all(b"&#32;")?,
            c if is_unprintable(c) => {}
            ',' | ';' | ':' | '\'' | '?' | '%' | '/' => write!(out, "{c}")?,
            '.' if Some(at) != after_digits => write!(out, "{c}")?,
            c if c.is_ascii_punctuation() || (c.is_whitespace() && at_edge) => write!(out, "&#{};", u32::from(c))?,
            c => write!(out, "{c}")?,
        }
    }
    Ok(())
}

pub fn encoded(value: &str) -> String {
    let mut encoded = Vec::new();
    // Writing to memory cannot fail.
    let _ = encode(value, &mut encoded);
    String::from_utf8_lossy(&encoded).into_owned()
}

/// A document under its subject, for where there is no subject line.
pub fn titled(subject: &str, markdown: &str) -> String {
    format!("**{}**\n\n{markdown}", encoded(subject))
}

pub fn decode(code: &str) -> String {
    let reference = |piece: &str| {
        let (number, rest) = piece.split_once(';')?;
        Some(format!("{}{rest}", char::from_u32(number.parse().ok()?)?))
    };
    let mut pieces = code.split("&#");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + reference(piece).unwrap_or_else(|| format!("&#{piece}")).as_str())
}

/// For HTML and XML, in an element or a quoted attribute.
pub fn markup(text: &str) -> String {
    let printable = text.replace(|c| c != '\n' && is_unprintable(c), "");
    printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Controls, what XML forbids, our own invisible marks, and the marks that would reverse the text around a name.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}
