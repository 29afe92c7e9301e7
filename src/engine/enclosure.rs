//! A file that goes with a text. The text holds a mark that names the file, and the store holds its bytes. So a file
//! goes wherever its text does: into orders, events, the journal and mail, and back again at an undo.

use std::fmt;

use sha2::{Digest, Sha256};

use super::grammar::is_invisible;

/// The most that one file in a mail may have.
pub const LARGEST_FILE: usize = 20 << 20;
/// Stands before and after a mark. Every door takes it out of what people write, so nobody can type one.
pub const EDGE: char = '\u{fffc}';
/// In the GM's prose, makes the next character text even if it could be markup.
pub const LITERAL: char = '\u{2060}';
/// In bytes. File systems allow 255.
const LONGEST_NAME: usize = 150;
const PICTURES: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enclosure {
    /// Safe as a file's name in any folder.
    pub name: String,
    pub size: usize,
    /// SHA-256 of its bytes, in hex.
    pub hash: String,
}

pub enum Piece<'t> {
    Text(&'t str),
    File(Enclosure),
}

pub fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

impl Enclosure {
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        Self { name: safe_name(name), size: bytes.len(), hash: hash(bytes) }
    }

    pub fn mark(&self) -> String {
        format!("{EDGE}{}:{}:{}{EDGE}", self.name, self.size, self.hash)
    }

    /// From what stands between a mark's edges.
    pub fn parse(inside: &str) -> Option<Self> {
        let [name, size, hash] = inside.splitn(3, ':').collect::<Vec<_>>()[..] else { return None };
        let is_hash = hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then_some(Self { name: safe_name(name), size: size.parse().ok()?, hash: hash.into() })
    }

    pub fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
    }

    /// Whether mail clients and browsers can show it among the text.
    pub fn is_picture(&self) -> bool {
        PICTURES.contains(&&*self.extension())
    }
}

/// Such as "budget.xlsx (12 KiB)".
impl fmt::Display for Enclosure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, amount(self.size))
    }
}

pub fn amount(bytes: usize) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    match units.into_iter().find(|(unit, _)| bytes >= *unit) {
        // Rounded up, so that what is over a limit never reads as at it.
        Some((unit, name)) => format!("{} {name}", (bytes as f64 * 10.0 / unit as f64).ceil() / 10.0),
        None => super::words::count(bytes, "byte"),
    }
}

/// A text, cut at its marks.
pub fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    text.split(EDGE).enumerate().map(|(index, piece)| {
        Enclosure::parse(piece).filter(|_| index % 2 == 1).map_or(Piece::Text(piece), Piece::File)
    })
}

pub fn all_in(text: &str) -> impl Iterator<Item = Enclosure> {
    pieces(text).filter_map(|piece| if let Piece::File(file) = piece { Some(file) } else { None })
}

/// A text with each mark in words.
pub fn spelt_out(text: &str) -> String {
    let words = |piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::File(file) => format!("[File: {file}]"),
    };
    pieces(text).map(words).collect()
}

/// A text with these files under it.
pub fn below<'f>(text: &str, files: impl IntoIterator<Item = &'f Enclosure>) -> String {
    let marks: Vec<String> = files.into_iter().map(Enclosure::mark).collect();
    format!("{text}\n\n{}", marks.join("\n")).trim_matches('\n').into()
}

/// A name that stays in its folder, is not hidden there, and that Windows takes too.
pub fn safe_name(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name).replace(is_invisible, "");
    let name = name.replace(char::is_whitespace, " ").replace('[', "(").replace(']', ")");
    // With an @ it would be taken out of a digest, as an address is.
    let name = name.replace([':', '*', '?', '"', '<', '>', '|', '@'], "_");
    // The end of a name says what kind of file it is.
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..];
    match name.trim_matches(['.', ' ']) {
        "" => "file".into(),
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_its_folder_or_break_its_mark() {
        let names = [("../../etc/passwd", "passwd"), ("C:\\x\\.a:b\u{fffc}\n.txt", "a_b .txt"), ("..", "file")];
        for (given, safe) in names {
            let file = Enclosure::new(given, b"x");
            assert_eq!(file.name, safe);
            assert_eq!(all_in(&below("Here.", [&file])).collect::<Vec<_>>(), [file]);
        }
    }

    #[test]
    fn a_mark_is_spelt_out_and_half_of_one_is_no_file() {
        let mark = Enclosure::new("a.csv", &[0; 1025]).mark();
        assert_eq!(spelt_out(&format!("See {mark}.")), "See [File: a.csv (1.1 KiB)].");
        assert_eq!(all_in(&mark[..30]).count() + all_in(mark.trim_matches(EDGE)).count(), 0);
    }
}
