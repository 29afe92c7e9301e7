//! What can happen, and how it is told (12).
//!
//! A story is `against` a seat only when it should stand out on that seat's sheet: an invasion and its outcome do,
//! but each volley does not.

mod combat;
mod dealing;
mod ending;
mod hustle;
mod morning;
mod police;

use serde::Serialize;

pub use self::combat::{Combat, Fate, Shots};
pub use self::dealing::Dealing;
pub use self::ending::Ending;
pub use self::hustle::Hustle;
pub use self::morning::{Brew, Morning};
pub use self::police::Police;
use crate::engine::Story;

macro_rules! events {
    ($($topic:ident),+) => {
        #[derive(Serialize)]
        #[serde(untagged)]
        pub enum Event {
            $($topic($topic)),+
        }

        impl Event {
            pub fn story(&self) -> Story {
                match self {
                    $(Self::$topic(event) => event.story()),+
                }
            }
        }

        $(impl From<$topic> for Event {
            fn from(event: $topic) -> Self {
                Self::$topic(event)
            }
        })+
    };
}

events!(Morning, Hustle, Combat, Police, Dealing, Ending);

/// Why a seat Laid Low or Fell Back.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Order,
    Spent,
    Silence,
    Failures,
}

impl Cause {
    /// To stand between the seat and what it did.
    fn aside(self) -> &'static str {
        match self {
            Self::Order => "",
            Self::Spent => ", out of markers,",
            Self::Silence => ", sending no order,",
            Self::Failures => ", after too many failed orders,",
        }
    }
}

/// A clause that is told only if it applies.
fn clause(applies: bool, words: impl Into<String>) -> String {
    if applies { words.into() } else { String::new() }
}
