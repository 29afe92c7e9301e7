//! Mail: fetching, reading, composing and sending.

mod calendar;
mod compose;
mod fetched;
mod imap;
mod mailbox;
mod maildir;
mod net;
pub mod read;
mod smtp;
mod transport;

pub use compose::Sender;
pub use fetched::receive;
pub use imap::{Imap, TurnedAway};
pub use mailbox::{Haul, Mailbox, Sweep};
pub use smtp::{Blame, SendError, Smtp, bounce_blames_account};
pub use transport::Transport;
