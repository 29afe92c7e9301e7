//! `turnpost forum`, and the forum's part of `doctor`.

use anyhow::{Context as _, Result, bail, ensure};
use chrono::Utc;

use super::output::say;
use super::{Context, paste};
use crate::channel::forum::api::{Client, Forum};
use crate::config::{self, Config};
use crate::daemon;
use crate::office::Office;

const CANNOT_POST: &str = "This account may not reply there. Unlock the thread, or ask a moderator for the right.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Take a copied post or private message, or a whole turn's, and print the receipts to paste back
    Paste(paste::Paste),
    /// Write the digest with its pictures, and each pasted seat's sheet, ready to paste
    Export(paste::Export),
    /// Have the daemon run a game in a thread of the configured NodeBB or Discourse
    Link {
        game: String,
        /// The thread's web address, or its number
        thread: String,
    },
    /// Stop reading a game's thread, so that its forum seats are played by paste
    Unlink { game: String },
}

pub fn run(context: &Context, command: Command) -> Result<()> {
    match command {
        Command::Paste(args) => paste::paste(context, args),
        Command::Export(args) => paste::export(context, args),
        Command::Link { game, thread } => link(&context.config()?, &game, &thread),
        Command::Unlink { game } => {
            let office = context.office()?;
            ensure!(office.store().unlink_thread(office.find(&game)?)?, "{game} has no thread.");
            say!("{game} has no thread now. Use `turnpost forum paste` and `forum export` for its forum seats.");
            Ok(())
        }
    }
}

fn link(config: &Config, name: &str, thread: &str) -> Result<()> {
    let settings = config.forum.as_ref().context("The configuration has no [forum]. See docs/forums.md.")?;
    let (office, site, number) = (Office::open(config)?, settings.site(), thread_number(settings.site(), thread)?);
    let (game, forum) = (office.find(name)?, Client::new(settings)?);
    let account = daemon::block_on(async {
        let account = forum.account().await?;
        ensure!(forum.may_post(number).await?, CANNOT_POST);
        if let Err(error) = forum.try_messages().await {
            say!("Before anyone joins: {error}");
        }
        Ok(account)
    })?;
    office.link(site, game, number, Utc::now())?;
    say!("{name} is played in thread {number} of {site}. Posts count from now on.");
    say!("Players post there, or write privately to {}. To sign up, they write: join {name}", account.name);
    if let Some(advice) = forum.padding_advice() {
        say!("Tell them this in the thread: {advice}");
    }
    Ok(())
}

/// From `/topic/12/title/3` on NodeBB, and `/t/title/12/3` on Discourse.
fn thread_number(site: &str, typed: &str) -> Result<u64> {
    if let Ok(number) = typed.parse() {
        return Ok(number);
    }
    let path = typed.strip_prefix(site).and_then(|path| path.split(['?', '#']).next());
    let path = path.and_then(|path| path.strip_prefix("/topic/").or(path.strip_prefix("/t/")));
    path.and_then(|path| path.split('/').find_map(|step| step.parse().ok()))
        .with_context(|| format!("'{typed}' is not a thread of {site}. Give its address there, or its number."))
}

/// Tries the token, each live thread and each name, and posts nothing. Gives what is sound, and any doubts.
pub async fn examine(config: &Config, settings: &config::Forum) -> Result<(String, Vec<String>)> {
    let (office, forum) = (Office::open(config)?, Client::new(settings)?);
    let (account, threads) = (forum.account().await?, office.live_threads()?);
    forum.conversations(Utc::now()).await.context("Private messages cannot be read")?;
    forum.try_messages().await?;
    let mut doubts = Vec::new();
    for thread in &threads {
        let about = || format!("The thread of {}", thread.name);
        ensure!(forum.may_post(thread.number).await.with_context(about)?, "{}: {CANNOT_POST}", about());
    }
    for address in office.store().forum_addresses()? {
        match (office.store().member(&address)?, forum.look_up(&address).await?) {
            (None, None) => bail!("It has no member for {address}. Mend that with `turnpost player replace`."),
            (Some(member), _) | (None, Some(member)) if member.id == account.id => {
                bail!("{address} is the game's own account, whose posts are not read. Play from another.")
            }
            (Some(member), Some(holder)) if member.id != holder.id => doubts.push(format!(
                "{address} stands for member {}, who has given up that name. Its new holder is {address}#{}.",
                member.id, holder.id
            )),
            _ => (),
        }
    }
    doubts.extend(forum.try_uploads().await.err().map(|error| format!("Digests will have no map. {error}")));
    doubts.extend(threads.is_empty().then(|| "No game has a thread. Give one with `turnpost forum link`.".into()));
    Ok((format!("{} accepts the token of {}", settings.site(), account.name), doubts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_is_known_by_its_address_on_this_forum_only() {
        let number = |typed| thread_number("https://x.org/f", typed).ok();
        for typed in ["12", "https://x.org/f/topic/12/1984/3?page=2", "https://x.org/f/t/game-1/12/3#top"] {
            assert_eq!(number(typed), Some(12), "{typed}");
        }
        assert_eq!([number("https://y.org/f/t/game/12"), number("https://x.org/f/post/12")], [None, None]);
    }
}
