//! Seats, and who is looking.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

const GM: &str = "gm";
const LONGEST_NAME: usize = 32;

/// A place in a game. Seats match and sort ignoring case.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seat(Arc<str>);

impl Seat {
    /// For a name that is known to be good, such as one that the grammar matched.
    pub fn new(name: &str) -> Self {
        Self(name.into())
    }

    /// For the name of a new seat, which must work as one word in an order and in a fact's path.
    pub fn parse(name: &str) -> Result<Self, String> {
        let one_word =
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
        if !one_word || name.chars().count() > LONGEST_NAME {
            return Err(format!(
                "A seat's name is one word of at most {LONGEST_NAME} letters, digits and hyphens, starting with a letter."
            ));
        }
        let seat = Self::new(name);
        if seat.is_gm() {
            return Err("The name 'gm' belongs to the game master. Choose another.".into());
        }
        Ok(seat)
    }

    /// The game master, as the sender of answers to a game's questions.
    pub fn gm() -> Self {
        Self::new(GM)
    }

    pub fn is_gm(&self) -> bool {
        self.0.eq_ignore_ascii_case(GM)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Its name, or "the GM".
    pub fn in_sentence(&self) -> &str {
        if self.is_gm() { "the GM" } else { &self.0 }
    }

    fn folded(&self) -> impl Iterator<Item = u8> {
        self.0.bytes().map(|byte| byte.to_ascii_lowercase())
    }
}

impl PartialEq for Seat {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl Eq for Seat {}

impl Ord for Seat {
    fn cmp(&self, other: &Self) -> Ordering {
        self.folded().cmp(other.folded())
    }
}

impl PartialOrd for Seat {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Whom a view, a fact or an event is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Viewer {
    Public,
    Seat(Seat),
    Gm,
}

impl Viewer {
    pub fn of(seat: &Seat) -> Self {
        if seat.is_gm() { Self::Gm } else { Self::Seat(seat.clone()) }
    }

    pub fn seat(&self) -> Option<&Seat> {
        match self {
            Self::Seat(seat) => Some(seat),
            Self::Public | Self::Gm => None,
        }
    }

    /// Whether this viewer may see what only `seat` and the GM may.
    pub fn is_privy_to(&self, seat: &Seat) -> bool {
        *self == Self::Gm || self.seat() == Some(seat)
    }
}
