//! What an adapter leaves in `out/`. No link is followed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::manifest::Length;
use super::tree::cannot;
use crate::engine::enclosure::EDGE;
use crate::engine::{Audience, Event, Seat, Story, require, words};

const LONGEST_RECEIPT: usize = 50 << 10;
const LONGEST_TITLE: usize = 80;
const KEYS: [&str; 7] = ["verdict", "title", "gone", "scores", "winners", "awaiting", "length"];

/// What an event holds. Templates know it as `detail.kind`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Told {
    /// Only that the step has run.
    Ran,
    Text,
    Markdown,
    Files,
    /// For the GM: something that the adapter did wrong.
    Remark,
}

/// `out/result.json`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Results {
    pub verdict: Option<Judgement>,
    pub title: Option<String>,
    pub gone: Vec<Seat>,
    pub scores: Option<BTreeMap<Seat, f64>>,
    pub winners: Option<Vec<Seat>>,
    pub awaiting: Option<Vec<Seat>>,
    pub length: Option<Length>,
    #[serde(flatten)]
    unknown: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    #[default]
    Ok,
    Warning,
    Refused,
}

impl Told {
    pub fn of(event: &Event) -> Option<Self> {
        Self::deserialize(&event.detail["kind"]).ok()
    }

    pub(super) fn event(self, audience: Audience, story: Story) -> Event {
        Event { audience, story, detail: json!({ "kind": self }) }
    }
}

pub(super) fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|folder| folder.is_dir())
}

/// An ordinary file in `out/`, if there is one by that name.
pub(super) fn read(root: &Path, name: &str) -> Result<Option<Vec<u8>>, String> {
    let path = root.join("out").join(name);
    let Ok(file) = path.symlink_metadata() else { return Ok(None) };
    require!(
        is_folder(&root.join("out")) && file.is_file(),
        "out/{name} is not an ordinary file. No link is followed."
    );
    fs::read(path).map(Some).map_err(cannot("read", name))
}

/// No engine's text can pass for the mark of a file.
pub(super) fn text(bytes: &[u8]) -> String {
    let decoded = encoding_rs::UTF_8.decode(bytes).0;
    decoded.replace(EDGE, "").replace("\r\n", "\n").trim_start_matches('\n').trim_end().into()
}

pub fn receipt(root: &Path) -> Result<String, String> {
    let mut receipt = text(&read(root, "receipt.txt")?.unwrap_or_default());
    if receipt.len() > LONGEST_RECEIPT {
        receipt.truncate(receipt.floor_char_boundary(LONGEST_RECEIPT));
        receipt.push_str("\n[The rest is too long to send.]");
    }
    Ok(receipt)
}

impl Results {
    pub fn read(root: &Path, seats: &[Seat]) -> Result<Self, String> {
        let Some(bytes) = read(root, "result.json")? else { return Ok(Self::default()) };
        let mut results: Self =
            serde_json::from_str(&text(&bytes)).map_err(|error| format!("out/result.json: {error}."))?;
        let lists = [&results.winners, &results.awaiting].into_iter().flatten().flatten();
        let scored = results.scores.iter().flat_map(BTreeMap::keys);
        if let Some(unknown) = lists.chain(&results.gone).chain(scored).find(|seat| !seats.contains(seat)) {
            return Err(format!(
                "out/result.json: {}",
                words::unknown("seat", unknown.as_str(), seats.iter().map(Seat::as_str))
            ));
        }
        if let Some(title) = &mut results.title {
            *title = words::single_spaced(&title.replace(EDGE, ""));
            let fits = (1..=LONGEST_TITLE).contains(&title.chars().count());
            require!(fits, "out/result.json: a title has 1 to {LONGEST_TITLE} characters.");
        }
        Ok(results)
    }

    /// A sentence for each key that means nothing.
    pub fn strays(&self) -> Vec<String> {
        self.unknown.keys().map(|key| format!("out/result.json: {}", words::unknown("key", key, KEYS))).collect()
    }
}
