//! The pace of whatever must be polled. All who keep to it wake together, and waking is most of an idle daemon's cost.

use std::time::Duration;

use chrono::Utc;

/// Short enough that a command, or a mail in a Maildir, is answered within a second.
const MILLISECONDS: i64 = 700;

pub async fn next_beat() {
    let wait = MILLISECONDS - Utc::now().timestamp_millis().rem_euclid(MILLISECONDS);
    tokio::time::sleep(Duration::from_millis(wait.unsigned_abs())).await;
}
