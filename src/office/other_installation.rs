//! Notices that another installation is using the same mailbox.

use anyhow::Result;

use super::caps::Cap;
use super::{Office, Tray};
use crate::letter::{Incoming, Nature};
use crate::render::{Block, Notice};
use crate::store::Time;

impl Office {
    /// A reply that carries a key which we never issued, to a mail from our own address, answers another installation.
    pub fn notice_other_installation(&self, letter: &Incoming, now: Time) -> Result<()> {
        let (Some(from), Some(key)) = (&letter.from, letter.keys().into_iter().next()) else { return Ok(()) };
        if letter.nature != Nature::Message || self.store.has_issued(&key)? {
            return Ok(());
        }
        self.transact(now, || {
            let mut tray = Tray::new(self, now);
            let answered = letter.references.iter().find(|id| id.as_str().starts_with(key.expose()));
            let is_of_this_mailbox = answered.is_none_or(|id| id.as_str().ends_with(&format!("@{}", tray.domain())));
            if is_of_this_mailbox && Cap::Suspicion("another installation").allows(&mut tray)? {
                tracing::warn!("{from} answered a mail that was not sent from here. Is another installation running?");
                tray.tell_gm(&warning(from.as_str(), &self.config.database().display().to_string()))?;
            }
            Ok((tray.batch, ()))
        })
    }
}

fn warning(from: &str, database: &str) -> Notice {
    let sign = format!(
        "{from} has replied to a mail from the game's address that this installation did not send. This is the \
         installation with the database {database}."
    );
    let harm = "If two installations read one mailbox, both answer every mail and both run the turns. Stop one, or give \
                it a mailbox of its own. Look for an old machine, a cron job or a test copy.";
    let innocent = "If you have just moved a game here, restored a backup or started with a new database, this is only \
                    a reply to an older mail, and you need do nothing. You will be told at most once a day.";
    Notice {
        subject: "Another installation of Turnpost may be using this mailbox".into(),
        blocks: [&sign, harm, innocent].map(|text| Block::Text(text.into())).into(),
    }
}
