//! A message as it comes from any mailbox.

use std::io::Read;

use super::read;
use crate::store::{Arrival, Fetched, Time};

pub const LARGEST_MESSAGE: u64 = read::LARGEST_MESSAGE as u64;
/// What is kept of a larger one: enough to see who sent it.
pub const HEAD: usize = 64 << 10;

/// `size` is that of the whole message, of which `raw` may be only the start.
pub fn fetched(mut raw: Vec<u8>, size: u64, arrival: Arrival) -> Fetched {
    let oversize = size > LARGEST_MESSAGE;
    if oversize {
        raw.truncate(HEAD);
    }
    let head = read::head(&raw).unwrap_or_default();
    Fetched { identity: read::identity(&raw), keys: head.keys(), sender: head.from, raw, arrival, oversize }
}

/// One message from a file or a pipe. No more of it is read than the limit allows.
pub fn receive(source: impl Read, received: Time) -> std::io::Result<Fetched> {
    let mut raw = Vec::new();
    let size = source.take(LARGEST_MESSAGE + 1).read_to_end(&mut raw)?;
    Ok(fetched(raw, size as u64, Arrival { received, junk: false }))
}
