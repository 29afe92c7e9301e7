//! Orders that only an outside engine can read. They cross the office as the marks of files, so that no word in them
//! is taken for a command, a password or a letter.

/// A line as its sender typed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typed {
    /// With its indent.
    pub text: String,
    pub authorship: Authorship,
}

/// What the reader of a message took a line for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authorship {
    Own,
    Signature,
    /// A quote, or earlier mail.
    Earlier,
}

impl Typed {
    pub fn own<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        lines.into_iter().map(|text| Self { text: text.into(), authorship: Authorship::Own }).collect()
    }
}

#[derive(Debug, Default)]
pub struct Sealed {
    /// The sender's own lines, with a mark in place of the orders.
    pub lines: Vec<String>,
    /// The orders themselves. Empty if there are none.
    pub orders: String,
    /// Those of `lines` that were written as the engine's own commands, each with any text up to its last marker.
    pub commands: Vec<String>,
}

pub trait Intake {
    /// Without markers, all that is no command is orders.
    fn has_markers(&self) -> bool;
    /// Takes out what stands between the markers.
    fn seal(&self, lines: &[Typed]) -> Sealed;
    /// The mark for a text that is all orders.
    fn seal_text(&self, text: &str) -> String;
    /// The mark for an attached file, if by its name it is orders as it stands.
    fn seal_file(&self, name: &str, bytes: &[u8]) -> Option<String>;
}
