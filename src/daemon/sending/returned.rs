//! Some providers take a mail and then bounce it, because our own quota is spent. That is no fault of the player's.

use anyhow::Result;
use chrono::TimeDelta;
use tracing::warn;

use crate::channel::mail::bounce_blames_account;
use crate::letter::{Authentication, Incoming, Nature, without_keys};
use crate::office::Office;
use crate::render::{Block, Notice};
use crate::store::{InboxId, LONGEST_WAIT, Part, Time};

/// About two days of tries, which outlasts any daily quota.
const MOST_RETURNS: u32 = 50;
const SHORTEST_WAIT: TimeDelta = TimeDelta::seconds(30);
const UNTRACED: &str = "untraced bounce";

pub fn is_quota_bounce(letter: &Incoming) -> bool {
    let said = format!("{} {}", letter.failure.status.as_deref().unwrap_or_default(), letter.failure.reason);
    letter.nature == Nature::Bounce && letter.authentication != Authentication::Fail && bounce_blames_account(&said)
}

/// Queues the bounce's mail again, and pauses sending.
pub fn take_quota_bounce(office: &Office, id: InboxId, bounce: &Incoming, now: Time) -> Result<()> {
    let store = office.store();
    let reason = without_keys(bounce.failure.reason.trim_end_matches('.'));
    let why = format!("The provider took a mail and sent it back: {reason}.");
    warn!("{why}");
    // Anyone can write a bounce, but only a mail's reader knows its id.
    let mail = store.sent_mail(&bounce.references, &bounce.keys(), now)?;
    let Some((mail, returns)) = mail.filter(|(_, returns)| *returns < MOST_RETURNS) else {
        tell_of_loss(office, bounce, &why, now)?;
        return store.drop_bounce(id, &why);
    };
    let wait = (SHORTEST_WAIT * (1 << returns.min(10))).min(LONGEST_WAIT);
    store.send_again(mail, &why, now + wait)?;
    // So that no one player can keep everyone's mail back by forging bounces.
    let pause = if store.readers_of_returned_mail()? > 1 { wait } else { SHORTEST_WAIT };
    store.note_failing(Part::Sending, &why, now)?;
    store.pause(Part::Sending, now + pause)?;
    store.drop_bounce(id, &why)
}

fn tell_of_loss(office: &Office, bounce: &Incoming, why: &str, now: Time) -> Result<()> {
    if !office.store().warning_is_due(UNTRACED, TimeDelta::days(1), now)? {
        return Ok(());
    }
    let reader = bounce.bounced.first().map(|address| format!(" to {address}")).unwrap_or_default();
    let text = format!(
        "A mail{reader} came back over a limit on the game's own account. It cannot be sent again, since the bounce \
         does not say which mail it was, or it has come back for two days. Check sends_per_day against your \
         provider's limit. A player can ask for their latest sheet again."
    );
    let blocks = vec![Block::Text(text), Block::Quote(why.into())];
    office.tell_gm(Notice { subject: "The game's account is over its provider's limit".into(), blocks }, now)?;
    office.store().note_warned(UNTRACED, now)
}
