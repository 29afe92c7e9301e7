//! `turnpost forum paste` and `forum export`: play on any forum, by copying.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use chrono::Utc;

use super::output::say;
use super::{Context, input};
use crate::channel::forum::{markup, split, turn};
use crate::config::forum::SHORTEST_LIMIT;
use crate::engine::Seat;
use crate::office::{Office, Paper};
use crate::render::{Format, convert, files_in};
use crate::store::{Delivery, GameId, Route};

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
}

pub fn paste(context: &Context, Paste { game, seat, file, style }: Paste) -> Result<()> {
    let (office, text) = (context.office()?, input::text(&file)?);
    let game = office.find(&game)?;
    let posts = match &seat {
        Some(seat) => vec![(office.author(game, seat)?, text)],
        None => whole_turn(&office, game, &text)?,
    };
    for (author, post) in posts {
        let lines = markup::written(&post);
        if lines.iter().any(|line| markup::introduces_quote(line)) {
            eprintln!("turnpost: {author}'s post seems to hold a quote with no marks. {RENDERED_PAGE}");
        }
        let parts = style.posts(&office.paste(game, &author, &lines, Utc::now())?, false);
        for (number, part) in (1..).zip(&parts) {
            match parts.len() {
                1 if seat.is_some() => {}
                1 => say!("=== {author} ==="),
                count => say!("=== {author}, part {number} of {count} ==="),
            }
            say!("{part}\n");
        }
    }
    Ok(())
}

/// Every name is checked before any post is taken.
fn whole_turn(office: &Office, game: GameId, text: &str) -> Result<Vec<(Seat, String)>> {
    let (preamble, posts) = turn::posts(text);
    ensure!(!posts.is_empty(), "Say whose post this is with --seat, or put each under a line such as === red ===.");
    ensure!(
        preamble.trim().is_empty(),
        "The text above the first name is nobody's, so nothing was taken. Name it or cut it."
    );
    let authored = |post: turn::Pasted| {
        let author =
            office.author(game, &post.name).with_context(|| format!("Nothing was taken. Line {}", post.line))?;
        Ok((author, post.post))
    };
    posts.into_iter().map(authored).collect()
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
