//! `turnpost game collect`, `game answer` and `game merge`: a turn as files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use chrono::Utc;

use super::output::say;
use super::{directing, input};
use crate::engine::enclosure::LARGEST_FILE;
use crate::engine::enclosure::{self, Enclosure, amount};
use crate::engine::words;
use crate::games::freeform::draft::EACH;
use crate::office::{Collected, Office, Page, Sent};

const TABLE: &str = "orders.csv";
const TEXT: &str = "orders.txt";

#[derive(clap::Args)]
pub struct Collect {
    name: String,
    /// A new or empty folder
    dir: PathBuf,
    /// [default: the open step, or the one that waits for your answer]
    #[arg(long, value_name = "N")]
    step: Option<u32>,
}

#[derive(clap::Args)]
pub struct Answering {
    name: String,
    /// Show each part as it would go, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Do nothing unless it is this step that would be answered
    #[arg(long, value_name = "N")]
    step: Option<u32>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

#[derive(clap::Args)]
pub struct Answer {
    #[command(flatten)]
    answering: Answering,
    /// It holds all.md and SEAT.md, with their files in all/ and SEAT/. each.md is merged with a CSV beside it
    dir: PathBuf,
}

#[derive(clap::Args)]
pub struct Merge {
    #[command(flatten)]
    answering: Answering,
    /// What each seat is told, with {column} fields
    text: PathBuf,
    /// A spreadsheet saved as CSV, with a row for each seat
    sheet: PathBuf,
    /// What everyone is told
    #[arg(long, value_name = "FILE")]
    all: Option<PathBuf>,
}

pub fn collect(office: &Office, Collect { name, dir, step }: &Collect) -> Result<()> {
    let (title, seats) = office.collect(office.find(name)?, *step)?;
    let is_unused = dir.read_dir().map_or(true, |mut entries| entries.next().is_none());
    ensure!(is_unused, "{} is not empty. Name a new folder, so that none of your work is overwritten.", dir.display());
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    table.write_record(["seat", "sent", "orders", "files"])?;
    for Collected { seat, text, files, has_sent } in &seats {
        let folder = enclosure::safe_name(seat.as_str());
        write(&dir.join(&folder).join(TEXT), if *has_sent { format!("{text}\n") } else { String::new() }.as_bytes())?;
        let mut paths = Vec::new();
        for (name, file) in named_apart(files.iter().cloned(), &[TEXT]) {
            write(&dir.join(&folder).join(&name), &office.file(&file)?)?;
            paths.push(format!("{folder}/{name}"));
        }
        let sent = if *has_sent { "yes" } else { "no" };
        table.write_record([seat.as_str(), sent, text, &paths.join("\n")].map(as_text))?;
    }
    let table = table.into_inner()?;
    // Without this mark Excel takes UTF-8 for the machine's old character set.
    let mark = if table.is_ascii() { "" } else { "\u{feff}" };
    write(&dir.join(TABLE), &[mark.as_bytes(), &table].concat())?;
    let files = words::count(seats.iter().map(|seat| seat.files.len()).sum::<usize>(), "file");
    let senders = seats.iter().filter(|seat| seat.has_sent).count();
    say!(
        "{title}: {senders} of {} sent orders, with {files}. See {}",
        words::count(seats.len(), "seat"),
        dir.join(TABLE).display()
    );
    Ok(())
}

/// A cell that no spreadsheet takes for a formula.
fn as_text(cell: &str) -> String {
    let is_risky =
        cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || cell.starts_with(['\t', '\r']);
    format!("{}{cell}", if is_risky { "'" } else { "" })
}

/// Each file once, under a name that no other has on any file system.
pub fn named_apart(files: impl Iterator<Item = Enclosure>, taken: &[&str]) -> Vec<(String, Enclosure)> {
    let mut taken: BTreeSet<String> = taken.iter().map(|name| name.to_lowercase()).collect();
    let mut seen = BTreeSet::new();
    let named = |file: Enclosure| {
        let numbered = (2..).map(|number| format!("{} ({number}){}", file.stem(), &file.name[file.stem().len()..]));
        let name = [file.name.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.to_lowercase()));
        (name.unwrap_or_default(), file)
    };
    files.filter(|file| seen.insert(file.mark())).map(named).collect()
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes));
    written.with_context(|| format!("Cannot write {}", path.display()))
}

pub fn answer(office: &Office, Answer { answering, dir }: &Answer) -> Result<()> {
    // In the folder that `game collect` wrote, what the seats sent does not go back to them.
    let has_table = dir.join(TABLE).exists();
    let collected = if has_table { office.collect(office.find(&answering.name)?, None)?.1 } else { Vec::new() };
    let is_collected = |reader: &str, sent: &Sent| {
        let own = collected.iter().find(|own| own.seat.as_str().eq_ignore_ascii_case(reader));
        own.is_some_and(|own| sent.file.name == TEXT || own.files.iter().any(|file| file.hash == sent.file.hash))
    };
    let mut pages = BTreeMap::new();
    let mut loose = Vec::new();
    for path in entries(dir)? {
        let is_text =
            path.extension().is_some_and(|end| ["md", "txt"].iter().any(|known| end.eq_ignore_ascii_case(known)));
        if path.is_dir() {
            let page = page_for(&mut pages, path.file_name());
            let files: Vec<Sent> = entries(&path)?.iter().map(|path| sent(path)).collect::<Result<_>>()?;
            page.files.extend(files.into_iter().filter(|sent| !is_collected(&page.reader, sent)));
        } else if is_text {
            let page = page_for(&mut pages, path.file_stem());
            ensure!(page.text.is_empty(), "{} has two texts for {}. Keep one.", dir.display(), page.reader);
            page.text = text(&path)?;
        } else {
            loose.push(path);
        }
    }
    let is_table = |path: &PathBuf| path.ends_with(TABLE);
    if let Some(each) = pages.get_mut(EACH) {
        // A sheet of the GM's own goes before the one that was collected.
        if loose.iter().filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv"))).count() > 1 {
            loose.retain(|path| !is_table(path));
        }
        each.files.extend(loose.iter().map(|path| sent(path)).collect::<Result<Vec<_>>>()?);
    } else if let Some(path) = loose.iter().find(|path| !is_table(path)) {
        bail!(
            "Nothing says whom {} is for, so nothing was sent. Put it in all/ or in a seat's folder.",
            path.display()
        );
    }
    let mut pages: Vec<Page> = pages.into_values().collect();
    // A seat's merged text comes above what is its own.
    pages.sort_by_key(|page| (page.reader != "all", page.reader != EACH));
    let has_words = pages.iter().any(|page| !page.text.trim().is_empty() || !page.files.is_empty());
    ensure!(has_words, "{} holds no answer. Write all.md for everyone, and SEAT.md for each seat.", dir.display());
    give(office, answering, &pages)
}

fn page_for<'p>(pages: &'p mut BTreeMap<String, Page>, name: Option<&std::ffi::OsStr>) -> &'p mut Page {
    let reader = name.unwrap_or_default().to_string_lossy().to_lowercase();
    pages.entry(reader.clone()).or_insert(Page { reader, text: String::new(), files: Vec::new() })
}

pub fn merge(office: &Office, Merge { answering, text: each, sheet, all }: &Merge) -> Result<()> {
    let mut sheet = sent(sheet)?;
    if !["csv", "tsv"].contains(&&*sheet.file.extension()) {
        sheet.file.name.push_str(".csv");
    }
    let mut pages = Vec::new();
    if let Some(all) = all {
        pages.push(Page { reader: "all".into(), text: text(all)?, files: Vec::new() });
    }
    pages.push(Page { reader: EACH.into(), text: text(each)?, files: vec![sheet] });
    give(office, answering, &pages)
}

fn give(office: &Office, Answering { name, dry_run, step, yes }: &Answering, pages: &[Page]) -> Result<()> {
    let game = office.find(name)?;
    let answer = |is_trial| {
        office
            .answer(&crate::office::Actor::Shell, game, pages, *step, is_trial, Utc::now())
            .context("Nothing was sent")
    };
    let trial = answer(true)?;
    if *dry_run {
        directing::print(&trial);
        return Ok(());
    }
    ensure!(*yes || directing::agrees(&format!("{name}: send this answer to the players"))?, "Nothing was done.");
    directing::print(&answer(false)?);
    Ok(())
}

/// Without what editors and desktops leave about.
fn entries(dir: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(dir).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = listed.with_context(|| format!("Cannot read {}", dir.display()))?;
    entries.retain(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        !(name.starts_with(['.', '~', '#'])
            || name.ends_with('~')
            || ["thumbs.db", "desktop.ini", "__macosx"].contains(&&*name))
    });
    let mut paths: Vec<PathBuf> = entries.iter().map(fs::DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}

fn text(path: &Path) -> Result<String> {
    Ok(input::text(path)?.replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn sent(path: &Path) -> Result<Sent> {
    let cannot = || format!("Cannot read {}", path.display());
    let metadata = fs::metadata(path).with_context(cannot)?;
    ensure!(metadata.is_file(), "{} is not a file. To send a folder, zip it.", path.display());
    ensure!(
        metadata.len() <= LARGEST_FILE as u64,
        "{} is over the limit of {} for a file.",
        path.display(),
        amount(LARGEST_FILE)
    );
    Ok(Sent::new(&path.file_name().unwrap_or_default().to_string_lossy(), &fs::read(path).with_context(cannot)?))
}
