//! The `[limits]` table.

use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;

use super::syntax;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Receipts for one player's proven orders.
    pub replies_per_hour: u32,
    /// Replies to one address for mail with no orders or no proof.
    pub other_replies_per_day: u32,
    pub sends_per_minute: Option<NonZeroU32>,
    pub sends_per_day: Option<NonZeroU32>,
    /// A longer outage that runs into a deadline extends it.
    #[serde(deserialize_with = "syntax::duration")]
    pub outage: Duration,
    /// How long mail is kept after its game ends or, if it has no game, after it came or went.
    #[serde(deserialize_with = "syntax::duration")]
    pub keep_mail: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            replies_per_hour: 60,
            other_replies_per_day: 10,
            sends_per_minute: None,
            sends_per_day: None,
            outage: Duration::from_mins(30),
            keep_mail: Duration::from_hours(90 * 24),
        }
    }
}
