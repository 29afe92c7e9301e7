//! `turnpost demo`: a whole game through the real daemon, on Maildirs.

mod post;
mod web;

use std::collections::BTreeSet;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use chrono::Utc;

use super::input;
use super::output::say;
use crate::config::Config;
use crate::daemon;
use crate::engine::{BotRng, Seat, play};
use crate::letter::{Address, Kind};
use crate::office::{Actor, Directive, Founding, Office};
use crate::store::GameId;
use post::Post;

const NAME: &str = "demo";
const CONFIG: &str = "address = \"turns@example.org\"\ngm = [\"gm@example.org\"]\nstate = \"state\"\n\n\
                      [limits]\n# Bots answer faster than people.\nreplies_per_hour = 100000\nother_replies_per_day = 100000\n";

#[derive(clap::Args)]
pub struct Args {
    /// A built-in game, or the folder of your own [default: the first that `rules list` shows]
    #[arg(long, value_name = "ID")]
    rules: Option<String>,
    /// Where to keep the game and its mail [default: a new temporary folder]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Take a seat yourself
    #[arg(long)]
    play: bool,
    /// Take a seat yourself, in your browser
    #[arg(long, conflicts_with = "play")]
    web: bool,
}

struct Demo {
    config: Config,
    office: Office,
    game: GameId,
    post: Post,
    rng: BotRng,
    /// The seat whose mail is shown, and which the user may be playing.
    first: Seat,
}

fn address(seat: &Seat) -> Result<Address> {
    format!("{seat}@example.org").parse().map_err(Error::msg)
}

pub fn run(args: Args) -> Result<()> {
    let rules = args.rules.as_deref().or(crate::games::ids().next()).unwrap_or_default();
    let rulebook = input::rulebook(rules)?;
    let dir = args
        .dir
        .map_or_else(|| Ok(tempfile::Builder::new().prefix("turnpost-demo-").tempdir()?.keep()), Ok::<_, Error>)?;
    if args.web {
        return Demo::set_up(&dir, rulebook, &web::table()?)?.play_on_the_web();
    }
    let mut demo = Demo::set_up(&dir, rulebook, "")?;
    if args.play { demo.play_with_user() } else { demo.play_alone() }?;
    let (sent, config) = (demo.config.state.join("sent"), dir.join("turnpost.toml"));
    say!(
        "\nAll {} mails are in the Maildir {}. Any mail program can open its files.",
        demo.post.count(),
        sent.display()
    );
    say!("To look further: turnpost --config {} game report {NAME} --format html", config.display());
    Ok(())
}

impl Demo {
    fn set_up(dir: &Path, rulebook: crate::games::Rulebook, more_config: &str) -> Result<Self> {
        let (file, rules) = (dir.join("turnpost.toml"), rulebook.open().map_err(Error::msg)?);
        ensure!(!file.exists() && !dir.join("state").exists(), "{} is in use. Name a new folder.", dir.display());
        std::fs::create_dir_all(dir)
            .and_then(|()| std::fs::write(&file, [CONFIG, more_config].concat()))
            .with_context(|| format!("Cannot write {}", file.display()))?;
        let config = Config::load(&file)?;
        let (office, mut rng) = (Office::open(&config)?, rand::make_rng());
        let policy = vec![("cooling-off".into(), "none".into())];
        office.found(Founding { name: NAME.into(), rulebook, policy }, Utc::now())?;
        let (game, entrants) = (office.find(NAME)?, play::entrants(&*rules, rules.about().usual_seats, &mut rng)?);
        for entrant in &entrants {
            let options = entrant.options.iter().map(|(key, value)| format!("{key}={value} ")).collect();
            let seating = Directive::Add { seat: entrant.seat.to_string(), address: address(&entrant.seat)?, options };
            office.direct(game, &seating, None, Utc::now())?;
        }
        office.direct(game, &Directive::Start, None, Utc::now())?;
        let first = entrants.first().context("These rules seat nobody.")?.seat.clone();
        say!("{}, with {} seats.", rules.about().title, entrants.len());
        let mut demo = Self { post: Post::at(&config.state), config, office, game, rng, first };
        demo.run_daemon()?;
        Ok(demo)
    }

    fn run_daemon(&mut self) -> Result<()> {
        daemon::once(&self.config)?;
        self.post.collect()
    }

    /// The open step's number, title and awaited seats; `None` once the game is over.
    fn open_step(&self) -> Result<Option<(u32, String, Vec<Seat>)>> {
        let game = self.office.summary(self.game, &Actor::Shell)?;
        ensure!(
            game.status != "paused",
            "The game has stopped: {}",
            self.post.latest(&address(&Seat::gm())?, Kind::Notice).map_or("", |mail| &mail.text)
        );
        ensure!(game.step <= play::MOST_STEPS, "The game has not ended after {} steps.", play::MOST_STEPS);
        Ok(game.title.map(|title| (game.step, title, game.awaiting)))
    }

    /// Each bot replies to its last mail, as a player would.
    fn let_bots_write(&mut self, seats: &[Seat]) -> Result<()> {
        for seat in seats {
            let orders = self.office.bot(self.game, seat, &mut self.rng)?;
            self.post.reply(&address(seat)?, &format!("{}\n\nready", orders.join("\n")))?;
        }
        self.run_daemon()
    }

    /// For a step that only its deadline can end.
    fn hurry(&mut self, step: u32) -> Result<()> {
        if self.open_step()?.is_some_and(|(open, ..)| open == step) {
            self.office.direct(self.game, &Directive::Resolve, Some(step), Utc::now())?;
            self.run_daemon()?;
        }
        Ok(())
    }

    fn play_alone(&mut self) -> Result<()> {
        // A seat that is out gets no more digests, and the GM always does.
        let (first, gm) = (address(&self.first)?, address(&Seat::gm())?);
        let mut shown = BTreeSet::new();
        while let Some((step, title, awaiting)) = self.open_step()? {
            self.let_bots_write(&awaiting)?;
            self.hurry(step)?;
            match self.post.latest(&gm, Kind::Digest).filter(|digest| shown.insert(digest.subject.clone())) {
                Some(digest) => say!("{}", digest.subject),
                None => say!("[{NAME}] {title}"),
            }
        }
        for (kind, caption) in
            [(Kind::Receipt, "A receipt"), (Kind::Sheet, "A private sheet"), (Kind::Digest, "The last digest")]
        {
            let mail =
                if kind == Kind::Digest { self.post.latest(&first, kind) } else { self.post.middle(&first, kind) };
            mail.into_iter().for_each(|mail| say!("\n=== {caption} ===\n\n{mail}"));
        }
        Ok(())
    }

    fn play_with_user(&mut self) -> Result<()> {
        let (user, mut answered) = (address(&self.first)?, 0);
        loop {
            self.post.unread(&user).for_each(|mail| say!("\n{}\n{mail}", "=".repeat(72)));
            let Some((step, title, mut awaiting)) = self.open_step()? else { return Ok(()) };
            let awaited = awaiting.contains(&self.first);
            if answered < step {
                answered = step;
                awaiting.retain(|seat| *seat != self.first);
                self.let_bots_write(&awaiting)?;
            }
            if !awaited {
                self.hurry(step)?;
                continue;
            }
            say!("\n{title}. Type your reply, then an empty line. An empty line alone goes on; `quit` stops.");
            let Some(text) = typed_reply()? else { return Ok(()) };
            self.post.reply(&user, if text.is_empty() { "ready" } else { &text })?;
            self.run_daemon()?;
        }
    }
}

/// Lines up to an empty one; `None` if the user has gone.
fn typed_reply() -> Result<Option<String>> {
    let mut lines = Vec::new();
    for line in std::io::stdin().lock().lines() {
        match line?.trim() {
            "" => return Ok(Some(lines.join("\n"))),
            "quit" => return Ok(None),
            line => lines.push(line.to_owned()),
        }
    }
    Ok((!lines.is_empty()).then(|| lines.join("\n")))
}
