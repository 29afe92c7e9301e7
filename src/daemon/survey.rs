//! Whether all is well with an installation. It contacts no server.

use std::collections::BTreeSet;

use anyhow::Result;
use chrono::{TimeDelta, Utc};

use super::{is_running, liveness};
use crate::config::Config;
use crate::office;
use crate::store::{Part, Store, Time};

/// How late each of these may be before it is trouble. The time between runs from cron is added.
const SWEEP: TimeDelta = TimeDelta::minutes(5);
const TURN: TimeDelta = TimeDelta::minutes(1);
const MAIL: TimeDelta = TimeDelta::hours(1);

/// A line of figures, and each reason for trouble.
pub fn survey(config: &Config, store: &Store) -> Result<(String, Vec<String>)> {
    let running = is_running(config);
    let now = Utc::now();
    let ago = |time: Option<Time>| time.map_or("never".into(), |time| format!("{} ago", span(now - time)));
    let (read, oldest, rhythm) = (store.health(Part::Mailbox)?.worked, store.oldest_queued()?, store.rhythm()?);
    let overdue = overdue(config, store, now - rhythm - TURN)?;
    let is_late = |time: Option<Time>, allowed| time.is_some_and(|time| now - time > rhythm + allowed);
    let threads = config.forum.as_ref().map_or(Ok(Vec::new()), |forum| store.live_threads(forum.site()))?;
    let forum_read = threads.iter().map(|thread| thread.read).min();
    let poll = config.forum.as_ref().and_then(|forum| TimeDelta::from_std(forum.poll).ok()).unwrap_or_default();

    let signs = [
        (!running && rhythm.is_zero(), "The daemon is not running. Start it."),
        (is_late(read, SWEEP), "The mailbox has not been read lately."),
        (is_late(forum_read, SWEEP + poll.min(TimeDelta::days(1))), "The forum has not been read lately."),
        (is_late(oldest, MAIL), "Mail has long been waiting: see `turnpost outbox`."),
        (overdue > 0, "A turn is overdue."),
    ];
    let mut troubles: Vec<String> = signs.iter().filter(|(seen, _)| *seen).map(|(_, why)| (*why).into()).collect();
    troubles.extend(liveness::stuck(config, now).filter(|_| running));
    for part in Part::ALL {
        let health = store.health(part)?;
        troubles.extend(health.failing.map(|_| format!("{}: {}", part.as_str(), health.why)));
    }
    let (unsent, unreached) = unsent(store, config)?;
    troubles.extend(unreached);
    let summary = format!(
        "daemon {}; mailbox read {}; mail sent {}; outbox {}; overdue turns {overdue}{}{unsent}",
        if running { "running" } else { "not running" },
        ago(read),
        ago(store.health(Part::Sending)?.worked),
        oldest.map_or("empty".into(), |oldest| format!("{} old", span(now - oldest))),
        forum_read.map(|read| format!("; forum read {}", ago(Some(read)))).unwrap_or_default(),
    );
    Ok((summary, troubles))
}

/// How many games were due by then. One whose outside engine is at work is not counted, since that has its own time limit.
fn overdue(config: &Config, store: &Store, by: Time) -> Result<usize> {
    let due = BTreeSet::from_iter(store.games_due(by)?);
    let games = if due.is_empty() { Vec::new() } else { store.games()? };
    Ok(games.iter().filter(|(id, name)| due.contains(id) && !office::is_engine_running(&config.state, name)).count())
}

fn span(span: TimeDelta) -> String {
    match span.num_seconds().max(0) {
        seconds @ ..120 => format!("{seconds}s"),
        120..7200 => format!("{}m", span.num_minutes()),
        7200..172_800 => format!("{}h", span.num_hours()),
        _ => format!("{}d", span.num_days()),
    }
}

/// What to add to the line about mail that cannot go, and the trouble, if a game suffers by it.
pub fn unsent(store: &Store, config: &Config) -> Result<(String, Option<String>)> {
    let mut line = String::new();
    if store.health(Part::Sending)?.paused.is_some() {
        line += "; sending paused";
    }
    if let failed @ 1.. = store.failed_mails()? {
        line += &format!("; failed mail {failed}");
    }
    let unreached = store.unreached(&config.gm)?.join(", ");
    let trouble = format!("Mail to {unreached} has failed or is refused: see `turnpost outbox`.");
    Ok((line, (!unreached.is_empty()).then_some(trouble)))
}
