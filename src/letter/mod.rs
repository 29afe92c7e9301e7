//! A message in or out, as the office and every channel know it.

mod address;
pub mod forum;
pub mod frame;
mod incoming;
mod key;
mod outgoing;
mod topic;

pub use address::{Address, without_addresses};
pub use incoming::{Attachment, Authentication, Failure, Incoming, Nature, is_garbled};
pub use key::{MessageId, ReplyKey, without_keys};
pub use outgoing::{Body, Envelope, File, Image, Kind};
pub use topic::Topic;
