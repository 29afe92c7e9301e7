//! What every game is built from. No I/O and no clock: a step is a pure function of state, orders and dice.

pub mod board;
pub mod cases;
#[cfg(test)]
pub mod contract;
mod dice;
pub mod enclosure;
mod event;
pub mod facts;
pub mod grammar;
mod in_play;
mod intake;
mod join;
pub mod naming;
mod orders;
pub mod play;
pub mod posts;
mod proceedings;
mod require;
pub mod rows;
mod rules;
mod seat;
pub mod series;
pub mod settings;
mod step;
mod table;
#[cfg(test)]
pub mod trial;
pub mod words;

pub use dice::{Dice, Roll, Seed};
pub use enclosure::Enclosure;
pub use event::{Audience, Event, Log, Story};
pub use in_play::host;
pub use intake::{Authorship, Intake, Sealed, Typed};
pub use join::{Entrant, JoinOption, Options};
pub use orders::{Checked, Filed, Filing, Numbered, Orders, Review, Verdict};
pub use proceedings::{Proceedings, Speech, Tally, TallyLine};
pub(crate) use require::require;
pub use rules::{About, BotRng, Plight, Rules, Secrecy};
pub use seat::{Seat, Viewer};
pub use step::{Briefing, Close, Mailing, Question, Standing, Step};
pub use table::{Bots, Model, Outlook, Resolution, Ruleset, Table, Unmodelled};
