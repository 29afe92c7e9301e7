//! `turnpost outbox` and `turnpost inbox`.

use anyhow::Result;

use super::context::Context;
use super::held::Held;
use super::output::say;
use crate::store::{Part, Store, Time};

#[derive(clap::Args)]
pub struct OutboxArgs {
    #[command(subcommand)]
    action: Option<OutboxAction>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum OutboxAction {
    /// Try all unsent mail again now
    Retry,
}

#[derive(clap::Args)]
pub struct InboxArgs {
    #[command(subcommand)]
    action: Option<InboxAction>,
    /// Also list what was accepted, refused or dropped
    #[arg(long)]
    all: bool,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum InboxAction {
    /// Try quarantined mail, and a login that was refused, again now
    Retry,
    /// Act on mail that a restore has held. It may have been acted on before: a GM's `resolve` runs a turn again
    Release(Held),
    /// Drop mail that a restore has held
    Discard(Held),
}

pub fn outbox(context: &Context, args: OutboxArgs) -> Result<()> {
    let store = Store::open(&context.config()?.state)?;
    if let Some(OutboxAction::Retry) = args.action {
        return queued_again(store.retry_outbox()?);
    }
    let (mut unsent, trouble) = (store.list_outbox()?, store.health(Part::Sending)?.why);
    for mail in unsent.iter_mut().filter(|mail| {
        mail.why.is_empty() && mail.to.forum_name().is_none() && mail.kind != crate::letter::Kind::Webhook
    }) {
        mail.why.clone_from(&trouble);
    }
    list(&unsent, args.json, "Nothing is waiting to be sent.", |mail| {
        let what = format!("{} to {}{}", mail.kind.as_str(), mail.to, in_game(mail.game.as_deref()));
        line(mail.id, mail.queued, &mail.status, &what, &mail.why)
    })
}

pub fn inbox(context: &Context, args: InboxArgs) -> Result<()> {
    let store = Store::open(&context.config()?.state)?;
    match args.action {
        Some(InboxAction::Retry) => return retry_inbox(&store),
        Some(InboxAction::Release(held)) => return held.release(&store),
        Some(InboxAction::Discard(held)) => return held.discard(&store),
        None => (),
    }
    if !args.json {
        for unread in store.health(Part::Unread)?.why.lines() {
            say!("{}", unread.replace(char::is_control, " "));
        }
    }
    let nothing = if args.all { "No mail has come." } else { "Nothing is held or quarantined. --all lists the rest." };
    list(&store.list_inbox(args.all)?, args.json, nothing, |mail| {
        let sender = mail.from.as_ref().map_or("an unknown sender", |from| from.as_str());
        let what = format!("from {sender}{}", in_game(mail.game.as_deref()));
        line(mail.id, mail.received, mail.status.as_str(), &what, &mail.why)
    })
}

fn retry_inbox(store: &Store) -> Result<()> {
    if store.health(Part::Mailbox)?.paused.is_some() {
        say!("The daemon will try the mailbox's login again now.");
    }
    store.end_pauses()?;
    queued_again(store.retry_inbox()?)
}

fn queued_again(count: usize) -> Result<()> {
    match count {
        0 => say!("There is nothing to try again."),
        _ => say!("{count} to be tried at once by the daemon, or by the next `turnpost run --once`."),
    }
    Ok(())
}

fn list<T: serde::Serialize>(rows: &[T], json: bool, nothing: &str, line: impl Fn(&T) -> String) -> Result<()> {
    match rows {
        _ if json => say!("{}", serde_json::to_string(rows)?),
        [] => say!("{nothing}"),
        _ => rows.iter().for_each(|row| say!("{}", line(row))),
    }
    Ok(())
}

fn line(id: i64, at: Time, status: &str, what: &str, why: &str) -> String {
    let why = if why.is_empty() { String::new() } else { format!(": {why}") };
    // A server's or a sender's words must not steer the terminal.
    format!("{id:>5}  {}  {status:11}  {what}{why}", at.format("%F %R UTC")).replace(char::is_control, " ")
}

fn in_game(game: Option<&str>) -> String {
    game.map(|game| format!(" in {game}")).unwrap_or_default()
}
