//! `turnpost game webhook`. Only the shell has it, since it makes the daemon call an address of the GM's choice.

use anyhow::Result;

use super::output::say;
use crate::channel::webhook::Webhook;
use crate::office::Office;

#[derive(clap::Args)]
pub struct Args {
    name: String,
    /// The webhook's URL, as Discord or Slack gives it [default: say whether the game has one]
    url: Option<String>,
    /// Post no more
    #[arg(long, conflicts_with = "url")]
    remove: bool,
}

pub fn run(office: &Office, Args { name, url, remove }: &Args) -> Result<()> {
    let game = office.find(name)?;
    let store = office.store();
    if let Some(url) = url {
        store.set_webhook(game, Some(Webhook::parse(url)?.expose()))?;
    } else if *remove {
        store.set_webhook(game, None)?;
    }
    match store.webhook(game)?.map(|url| Webhook::parse(&url)).transpose()? {
        Some(webhook) => say!("{name} posts each headline and each new deadline to a {} channel.", webhook.service()),
        None => say!("{name} has no webhook."),
    }
    Ok(())
}
