//! From the outbox to the games' webhooks. Their trouble holds up no mail.

use std::time::Duration;

use anyhow::Result;
use chrono::{TimeDelta, Utc};
use tracing::{error, info};

use super::Daemon;
use crate::channel::webhook::{News, Unposted, Webhook};
use crate::render::{Block, Notice};
use crate::store::{Delivery, LONGEST_WAIT, Outgoing, Route};

const WAIT_FOR_DATABASE: Duration = Duration::from_secs(5);
/// With the waits between them, about a day. By then the news is stale.
const MOST_TRIES: u32 = 32;

impl Daemon<'_> {
    pub(super) async fn keep_posting_news(&self) {
        let mut ear = self.bells.outbox.ear();
        loop {
            if let Err(error) = self.post_news().await {
                error!("The webhooks' outbox is stuck: {error:#}");
                tokio::time::sleep(WAIT_FOR_DATABASE).await;
            }
            ear.rung().await;
        }
    }

    pub(super) async fn post_news(&self) -> Result<()> {
        while let Some((news, url)) = self.books.read(|store| store.next_for_webhook(Utc::now())).await? {
            let game = news.envelope.game.clone().unwrap_or_default();
            let link = self.config.web.as_ref().map(|web| web.game_page(&game));
            let delivery = post(&news, &url, link.as_deref()).await;
            match &delivery {
                Delivery::Sent => info!(game, "Posted the news to its webhook"),
                Delivery::Failed { why } => {
                    self.warn_gm(format!("webhook {game}"), TimeDelta::days(1), failure(&game, why)).await?
                }
                _ => info!(game, "The news for its webhook must wait"),
            }
            let record = [(news.id, delivery)];
            self.books.call(move |store| store.record_deliveries(Route::Webhook, &record, Utc::now())).await?;
        }
        Ok(())
    }
}

async fn post(news: &Outgoing, url: &str, link: Option<&str>) -> Delivery {
    let posted = match Webhook::parse(url) {
        Ok(webhook) => webhook.post(&News { headline: &news.envelope.subject, deadline: &news.markdown, link }).await,
        Err(error) => Err(Unposted::Refused(error.to_string())),
    };
    let (wait, why) = match posted {
        Ok(()) => return Delivery::Sent,
        Err(Unposted::Refused(why)) => return Delivery::Failed { why },
        Err(Unposted::Unreached(why)) => (TimeDelta::seconds(5 << news.attempts.min(10)), why),
        // The outbox keeps whole seconds, and must not come back early.
        Err(Unposted::Busy(pause)) => {
            (TimeDelta::seconds(pause.as_secs().min(86_400) as i64 + 2), "It was asked to slow down.".into())
        }
    };
    if news.attempts >= MOST_TRIES {
        return Delivery::Failed { why };
    }
    Delivery::Deferred { until: Utc::now() + wait.min(LONGEST_WAIT), why }
}

fn failure(game: &str, why: &str) -> Notice {
    let advice = "The game and its mail go on as usual. If the webhook was deleted, make a new one and run the first \
                  of these. To do without, run the second:";
    let commands = ["URL", "--remove"].map(|rest| format!("turnpost game webhook {game} {rest}"));
    Notice {
        subject: format!("The news of {game} could not be posted to its webhook"),
        blocks: vec![Block::Quote(why.into()), Block::Text(advice.into()), Block::Copy(commands.into())],
    }
}
