//! What an adapter leaves in `out/`. No link is followed, and what cannot be sent is reported to the GM.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use super::depot::Depot;
use super::manifest::Length;
use super::tree::cannot;
use crate::engine::enclosure::{self, EDGE, amount};
use crate::engine::{Audience, Enclosure, Event, Seat, Story, require, words};

/// A longer body is attached instead.
const LONGEST_BODY: usize = 100 << 10;
const LONGEST_RECEIPT: usize = 50 << 10;
const LARGEST_UNZIPPED: usize = 1 << 20;
/// Mail servers take little more.
const LARGEST_FILE: usize = 20 << 20;
const MOST_FILES: usize = 100;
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

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|folder| folder.is_dir())
}

/// An ordinary file in `out/`, if there is one by that name.
fn read(root: &Path, name: &str) -> Result<Option<Vec<u8>>, String> {
    let path = root.join("out").join(name);
    let Ok(file) = path.symlink_metadata() else { return Ok(None) };
    require!(
        is_folder(&root.join("out")) && file.is_file(),
        "out/{name} is not an ordinary file. No link is followed."
    );
    fs::read(path).map(Some).map_err(cannot("read", name))
}

/// No engine's text can pass for the mark of a file.
fn text(bytes: &[u8]) -> String {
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
            *title = title.replace(EDGE, "").split_whitespace().collect::<Vec<_>>().join(" ");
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

/// What is to be sent after `start` or `run`.
pub struct Post<'a> {
    depot: &'a Depot,
    root: &'a Path,
    events: Vec<Event>,
    remarks: Vec<String>,
}

impl<'a> Post<'a> {
    pub fn collect(
        depot: &'a Depot,
        root: &'a Path,
        seats: &[Seat],
        remarks: Vec<String>,
    ) -> Result<Vec<Event>, String> {
        let mut post = Self { depot, root, events: Vec::new(), remarks };
        for name in post.names_in("out")? {
            match name.as_str() {
                "public" => post.take("out/public", &Audience::Public)?,
                "gm" => post.take("out/gm", &Audience::Gm)?,
                "seats" => post.take_seats(seats)?,
                "result.json" => {}
                _ => post.leave(&format!("out/{name}"), "only out/seats, out/public and out/gm are"),
            }
        }
        let remarks = post
            .remarks
            .into_iter()
            .map(|remark| Told::Remark.event(Audience::Gm, Story::new(remark.replace(EDGE, ""))));
        Ok(post.events.into_iter().chain(remarks).collect())
    }

    fn leave(&mut self, path: &str, why: &str) {
        self.remarks.push(format!("{path} was not sent: {why}."));
    }

    /// In order.
    fn names_in(&mut self, folder: &str) -> Result<Vec<String>, String> {
        let path = self.root.join(folder);
        if !is_folder(&path) {
            self.leave(folder, "it must be a folder, and no link");
            return Ok(Vec::new());
        }
        let entries = path.read_dir().map_err(cannot("read", folder))?.flatten();
        let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
        names.sort();
        Ok(names)
    }

    fn take_seats(&mut self, seats: &[Seat]) -> Result<(), String> {
        for name in self.names_in("out/seats")? {
            let folder = format!("out/seats/{name}");
            match seats.iter().find(|seat| **seat == Seat::new(&name)) {
                Some(seat) => self.take(&folder, &Audience::Seats(vec![seat.clone()]))?,
                None => self.leave(&folder, "there is no such seat"),
            }
        }
        Ok(())
    }

    /// A body is an event, and all the other files together are one more.
    fn take(&mut self, folder: &str, audience: &Audience) -> Result<(), String> {
        let names = self.names_in(folder)?;
        require!(names.len() <= MOST_FILES, "{folder} holds over {MOST_FILES} files. Put them in an archive.");
        let mut files = Vec::new();
        for name in names {
            let shown = format!("{folder}/{name}");
            let path = self.root.join(&shown);
            if !path.symlink_metadata().map_err(cannot("read", &shown))?.is_file() {
                self.leave(&shown, "it is a link or a folder, and not an ordinary file");
                continue;
            }
            let bytes = fs::read(path).map_err(cannot("read", &shown))?;
            let kind = match name.as_str() {
                "body.txt" if bytes.len() <= LONGEST_BODY => Told::Text,
                "body.md" if bytes.len() <= LONGEST_BODY => Told::Markdown,
                _ => {
                    files.push(self.attach(&name, bytes).map_err(|why| format!("{shown} {why}"))?);
                    continue;
                }
            };
            let body = text(&bytes);
            if !body.is_empty() {
                self.events.push(kind.event(audience.clone(), Story::new(body)));
            }
        }
        if !files.is_empty() {
            self.events.push(Told::Files.event(audience.clone(), Story::new(enclosure::below("", &files))));
        }
        Ok(())
    }

    /// The error continues a sentence that starts with the file's path.
    fn attach(&self, name: &str, bytes: Vec<u8>) -> Result<Enclosure, String> {
        let name = enclosure::safe_name(name);
        let zipped = if bytes.len() > LARGEST_UNZIPPED { zipped(&name, &bytes).ok() } else { None };
        // A picture or an archive gains nothing by it.
        let (name, bytes) = match zipped.filter(|zipped| zipped.len() < bytes.len() / 10 * 9) {
            Some(zipped) => (format!("{name}.zip"), zipped),
            None => (name, bytes),
        };
        require!(
            bytes.len() <= LARGEST_FILE,
            "is over {} even when zipped, so it cannot be mailed.",
            amount(LARGEST_FILE)
        );
        Ok(self.depot.put(&name, bytes.into()))
    }
}

/// Its date is fixed, so that a replay gives the same bytes.
fn zipped(name: &str, bytes: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default().last_modified_time(zip::DateTime::default()))?;
    archive.write_all(bytes)?;
    Ok(archive.finish()?.into_inner())
}
