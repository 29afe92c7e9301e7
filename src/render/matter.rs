//! What the office hands over to be made into a document.

use serde::{Deserialize, Serialize, Serializer};

use crate::engine::{Event, Filing, Roll, Seed, Standing, Table, Viewer};

/// The matter of a welcome, a sheet or a digest. It holds secrets: only what `viewer` may know reaches a template.
pub struct Report<'a> {
    pub game: &'a str,
    pub viewer: Viewer,
    pub table: &'a dyn Table,
    /// The table as it was before the first chapter, for what moved.
    pub earlier: Option<&'a dyn Table>,
    /// The steps since this reader's last report, oldest first. For a welcome, the set-up.
    pub chapters: &'a [Chapter],
    /// The steps before those, once the game is over: for its story, and for the seeds kept secret until now.
    pub past: &'a [Chapter],
    /// The standings after the set-up and after each step that had a digest, up to now, by step number.
    pub scores: &'a [(u32, Vec<Standing>)],
    /// `None` once the game is over.
    pub opening: Option<Opening>,
    pub press: &'a [Press],
    /// Lines of story from the GM.
    pub story: &'a [String],
    /// For a digest, what the GM did that players should know of. For a sheet, what the office has to tell
    /// this player, such as that no orders came.
    pub notes: Vec<String>,
    pub correction: Option<Correction>,
}

/// One step as the journal keeps it. The set-up is number 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chapter {
    pub number: u32,
    pub title: String,
    pub filing: Filing,
    /// Shown only as the rules' `Secrecy` allows; its hash may always be.
    pub seed: Seed,
    pub rolls: Vec<Roll>,
    pub events: Vec<Event>,
}

/// The step that is open.
#[derive(Clone, Debug, Serialize)]
pub struct Opening {
    pub number: u32,
    pub title: String,
    /// In the game's zone, such as "Friday 8 January 2027, 18:00 (Europe/London)". `None` if the GM runs it by hand.
    pub deadline: Option<String>,
    /// Whether it runs as soon as all who are awaited have answered.
    pub runs_when_answered: bool,
    pub seed_hash: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Press {
    /// `None` if anonymous.
    pub from: Option<String>,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Correction {
    pub reason: String,
    /// What differs from the first run, as far as this reader may know.
    pub changes: Vec<String>,
}

/// The answer to a message with orders in it.
#[derive(Clone, Debug, Serialize)]
pub struct Receipt {
    pub game: String,
    pub seat: String,
    /// The office words it, since it must say at a glance whether anything is wrong.
    pub subject: String,
    /// The opening sentences: what was done with the message.
    pub lead: Vec<String>,
    /// What stands over `orders`: "On file for Turn 4", "Would be filed".
    pub heading: String,
    pub orders: Vec<ReceiptLine>,
    /// What is left after them.
    pub summary: Vec<String>,
    /// Each faulty line as written; its note says why, and how to mend it.
    pub faults: Vec<ReceiptLine>,
    /// Earlier orders that this message dropped, ready to copy.
    pub dropped: Vec<String>,
    /// Lines that were not read as orders.
    pub ignored: Vec<String>,
    /// Answers to the other commands in the message, and closing advice.
    pub notes: Vec<Block>,
    pub opening: Opening,
}

#[derive(Clone, Debug, Serialize)]
pub struct ReceiptLine {
    pub line: String,
    pub note: String,
    pub warning: Option<String>,
}

/// Any other mail: a reminder, press, the answer to a command, word to the GM.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Notice {
    pub subject: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "content", rename_all = "snake_case")]
pub enum Block {
    Heading(String),
    Text(String),
    List(Vec<String>),
    /// Lines to copy into a reply, shown exactly.
    Copy(Vec<String>),
    /// Someone's own words, with their line breaks.
    Quote(String),
    /// Each thing that can be written, with what it does.
    Usage(Vec<(String, String)>),
    /// The lines of a count of open orders.
    #[serde(untagged, serialize_with = "as_list")]
    Count(Vec<CountLine>),
    /// The GM's own words, with their tables and emphasis.
    #[serde(untagged, serialize_with = "as_quote")]
    Prose(String),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CountLine {
    pub text: String,
    pub seats: Vec<CountedSeat>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CountedSeat {
    pub name: String,
    /// The web address of the post that it is counted for.
    pub link: Option<String>,
}

/// So that a template which knows no count still shows it, without the links.
fn as_list<S: Serializer>(lines: &[CountLine], serializer: S) -> Result<S::Ok, S::Error> {
    let plain = |line: &CountLine| {
        let names: Vec<&str> = line.seats.iter().map(|seat| seat.name.as_str()).collect();
        if names.is_empty() { line.text.clone() } else { format!("{}: {}", line.text, names.join(", ")) }
    };
    let content: Vec<String> = lines.iter().map(plain).collect();
    serde_json::json!({"kind": "list", "content": content, "count": lines}).serialize(serializer)
}

/// So that a template which knows no prose still shows the words.
fn as_quote<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::json!({"kind": "quote", "content": text, "prose": true}).serialize(serializer)
}
