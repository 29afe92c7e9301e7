//! Finding which messages a folder has.
//!
//! One FETCH usually does it. But a server that cannot open one message may leave it out, refuse the whole list or
//! hang up, as Dovecot does. A search has to open none, so it finds the rest.

use anyhow::{Result, bail};

use super::commands::{Found, Listed};
use super::folder::Reading;
use super::wire::Refused;
use crate::channel::mail::mailbox::Keep;
use crate::channel::mail::net;

/// When more messages than this in a row cannot be described, neither can the rest.
const TOO_MANY_UNDESCRIBED: usize = 3;

impl<K: Keep> Reading<'_, K> {
    /// The messages past a UID, in order.
    pub async fn list(&mut self, after: u32) -> Result<Vec<Listed>> {
        // `N:*` takes in the last message even when that is below N, and it may be one that makes the server fail.
        if !self.folder.cursor.withheld.is_empty() && self.search(after).await?.is_some_and(|uids| uids.is_empty()) {
            return Ok(Vec::new());
        }
        let mut found = Found::new();
        let failure = self.try_describing(&format!("{}:*", after.saturating_add(1)), &mut found).await?;
        found.retain(|uid, _| *uid > after);
        let has_gaps = found.last_key_value().is_some_and(|(last, _)| (last - after) as usize > found.len());
        if failure.is_some() || has_gaps {
            match (self.search(after).await?, failure) {
                (Some(uids), _) => self.describe_singly(uids, &mut found).await?,
                (None, Some(why)) => bail!("{why}"),
                (None, None) => (),
            }
        }
        Ok(found.into_values().filter(|message| message.uid > after).collect())
    }

    /// `None` if the server refuses.
    async fn search(&mut self, after: u32) -> Result<Option<Vec<u32>>> {
        match self.wire.search(after).await {
            Err(error) if error.is::<Refused>() => Ok(None),
            found => found.map(Some),
        }
    }

    async fn describe_singly(&mut self, uids: Vec<u32>, found: &mut Found) -> Result<()> {
        let mut failures = 0;
        for uid in uids {
            let failure =
                if found.contains_key(&uid) { None } else { self.try_describing(&uid.to_string(), found).await? };
            found.entry(uid).or_insert(Listed { uid, size: 0, received: None });
            let is_known_bad = self.folder.cursor.withheld.iter().any(|aside| aside.uid == uid);
            match failure {
                Some(_) if is_known_bad => (),
                Some(why) if failures == TOO_MANY_UNDESCRIBED => bail!("{why}"),
                Some(_) => failures += 1,
                None => failures = 0,
            }
        }
        Ok(())
    }

    /// Gives the reason, if it failed.
    async fn try_describing(&mut self, uids: &str, found: &mut Found) -> Result<Option<String>> {
        let Err(error) = self.wire.describe(uids, found).await else { return Ok(None) };
        self.recover_from(&error).await?;
        Ok(Some(net::cause(&error)))
    }
}
