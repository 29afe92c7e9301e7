//! `turnpost forum paste` and `forum export`: play on any forum, by copying.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use chrono::Utc;

use super::output::say;
use super::{Context, input};
use crate::channel::forum::{markup, split, turn};
use crate::config::forum::SHORTEST_LIMIT;
use crate::engine::{Seat, words};
use crate::office::{Office, Paper, Pasted};
use crate::render::{Format, convert, files_in};
use crate::store::{Delivery, GameId, Route};

/// What the count is printed under. No seat can have this name.
const THREAD: &str = "the thread";
const RENDERED_PAGE: &str = "A copy of the page as it is shown loses quotes and strike-outs, so old orders can look live. \
                             Copy the post's source, from its Quote or Edit box.";

#[derive(clap::Args)]
pub struct Style {
    #[arg(long, value_enum, default_value = "bbcode")]
    format: Format,
    /// The most characters that the forum takes in a post
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(SHORTEST_LIMIT as i64..))]
    limit: u32,
    /// The web folder to which you upload the pictures. Without it, attach them to the post
    #[arg(long, value_name = "URL")]
    pictures_at: Option<String>,
}

#[derive(clap::Args)]
#[command(after_help = RENDERED_PAGE)]
pub struct Paste {
    game: String,
    /// Whose post it is. Without this, put each post under a line such as `=== red ===`
    #[arg(long)]
    seat: Option<String>,
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    style: Style,
}

#[derive(clap::Args)]
pub struct Export {
    game: String,
    dir: PathBuf,
    /// 0 for the welcomes [default: the latest]
    #[arg(long, value_name = "N")]
    step: Option<u32>,
    #[command(flatten)]
    style: Style,
}

impl Style {
    /// Papers as the text of one or more posts. Only public pictures may be linked.
    fn posts(&self, papers: &[Paper], public: bool) -> Vec<String> {
        let base = self.pictures_at.as_deref().filter(|_| public);
        let url = |id: &str| Some(format!("{}/{id}.png", base?.trim_end_matches('/')));
        let texts = papers.iter().map(|paper| convert(&paper.titled(), self.format, &url));
        split(&texts.collect::<Vec<_>>().join("\n\n"), self.limit as usize)
    }

    /// Prints each post under its reader's name. A single one has that only if it `is_named`.
    fn print(&self, papers: &[Paper], reader: &str, is_named: bool) {
        let parts = if papers.is_empty() { Vec::new() } else { self.posts(papers, false) };
        for (number, part) in (1..).zip(&parts) {
            match parts.len() {
                1 if !is_named => {}
                1 => say!("=== {reader} ==="),
                count => say!("=== {reader}, part {number} of {count} ==="),
            }
            say!("{part}\n");
        }
    }
}

pub fn paste(context: &Context, Paste { game: name, seat, file, style }: Paste) -> Result<()> {
    let (office, text) = (context.office()?, input::text(&file)?);
    let game = office.find(&name)?;
    let posts = match &seat {
        Some(seat) => vec![pasted(office.author(game, seat)?, &text)],
        None => whole_turn(&office, game, &text)?,
    };
    let known = office.pasted_already(game, &posts)?;
    if known > 0 {
        eprintln!("turnpost: Passed over {} that had been pasted before.", words::count(known, "post"));
    }
    for (number, post) in (1..).zip(&posts).skip(known) {
        let answers = office.paste(game, post, Utc::now())?;
        style.print(&answers.papers, post.seat.as_str(), seat.is_none());
        if let Some(title) = answers.closed {
            style.print(answers.count.as_slice(), THREAD, true);
            let unread = match posts.len() - number {
                0 => String::new(),
                later => format!(" The {} after it went unread.", words::count(later, "post")),
            };
            let seat = &post.seat;
            eprintln!("turnpost: {seat}'s post closed {title}.{unread} Next: turnpost forum export {name} FOLDER");
            return Ok(());
        }
    }
    if seat.is_none() {
        style.print(office.count_to_paste(game, Utc::now())?.as_slice(), THREAD, true);
    }
    Ok(())
}

fn pasted(seat: Seat, text: &str) -> Pasted {
    let written = markup::read(text);
    if written.lines.iter().any(|line| markup::introduces_quote(line)) {
        eprintln!("turnpost: {seat}'s post seems to hold a quote with no marks. {RENDERED_PAGE}");
    }
    Pasted { seat, written, is_one_of_many: false, link: None }
}

/// Every name is checked before any post is taken.
fn whole_turn(office: &Office, game: GameId, text: &str) -> Result<Vec<Pasted>> {
    let (preamble, posts) = turn::posts(text);
    ensure!(!posts.is_empty(), "Say whose post this is with --seat, or put each under a line such as === red ===.");
    ensure!(
        preamble.trim().is_empty(),
        "The text above the first name is nobody's, so nothing was taken. Name it or cut it."
    );
    let mut taken = Vec::new();
    let mut onlookers = BTreeSet::new();
    for turn::Pasted { name, link, line, post } in posts {
        match office.author(game, &name) {
            Ok(author) => taken.push(Pasted { is_one_of_many: true, link, ..pasted(author, &post) }),
            Err(_) if office.is_only_talk(game, &markup::read(&post))? => drop(onlookers.insert(name)),
            Err(why) => return Err(why.context(format!("Nothing was taken. Line {line}"))),
        }
    }
    if !onlookers.is_empty() {
        eprintln!("turnpost: Passed over the talk of those who have no seat: {}.", words::list(onlookers));
    }
    Ok(taken)
}

pub fn export(context: &Context, Export { game, dir, step, style }: Export) -> Result<()> {
    let office = context.office()?;
    let bundle = office.bundle(office.find(&game)?, step)?;
    // What waited in the outbox is written only once, so an earlier export must not be overwritten.
    std::fs::create_dir_all(&dir).with_context(|| format!("Cannot make {}", dir.display()))?;
    let unused = dir.read_dir().with_context(|| format!("Cannot read {}", dir.display()))?.next().is_none();
    ensure!(unused, "{} is not empty. Name a new folder, so that nothing old is pasted by mistake.", dir.display());
    let write = |stem: &str, papers: &[Paper], reader: Option<&str>| {
        let whither = reader.map_or_else(|| "post in the thread".into(), |name| format!("send privately to {name}"));
        let parts = style.posts(papers, reader.is_none());
        for (number, part) in (1..).zip(&parts) {
            let name = if parts.len() > 1 { format!("{stem}-{number}.txt") } else { format!("{stem}.txt") };
            put(&dir.join(name), format!("{part}\n").as_bytes(), &whither)?;
        }
        let prefix = reader.map_or_else(String::new, |_| format!("{stem}-"));
        let files = papers.iter().flat_map(|paper| files_in(&paper.markdown));
        for (name, file) in super::folder::named_apart(files, &[]) {
            put(&dir.join(format!("{stem}-file-{name}")), &office.file(&file)?, "attach to that")?;
        }
        let mut pictures = papers.iter().flat_map(|paper| &paper.pictures);
        pictures.try_for_each(|id| put(&dir.join(format!("{prefix}{id}.png")), &office.png(id)?, "attach to that"))
    };
    write("digest", bundle.digest.as_slice(), None)?;
    for (seat, address, papers) in &bundle.seats {
        write(&format!("private-{seat}"), papers, Some(address.forum_name().unwrap_or_default()))?;
    }
    let sent: Vec<_> = bundle.queued.iter().map(|id| (*id, Delivery::Sent)).collect();
    office.store().record_deliveries(Route::Forum, &sent, Utc::now())
}

fn put(path: &Path, bytes: &[u8], whither: &str) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("Cannot write {}", path.display()))?;
    say!("{}: {whither}", path.display());
    Ok(())
}
