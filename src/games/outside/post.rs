//! Gathers the mail that an adapter leaves in `out/`. What cannot be sent is reported to the GM.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

use super::depot::Depot;
use super::output::{Told, is_folder, text};
use super::tree::cannot;
use crate::engine::enclosure::LARGEST_FILE;
use crate::engine::enclosure::{self, EDGE, amount};
use crate::engine::{Audience, Enclosure, Event, Seat, Story, require};

/// A longer body is attached instead.
const LONGEST_BODY: usize = 100 << 10;
const LARGEST_UNZIPPED: usize = 1 << 20;
const MOST_FILES: usize = 100;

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
