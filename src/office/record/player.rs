//! A seat, and the people who play it.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::Plans;
use crate::engine::{Entrant, Options, Seat};
use crate::letter::Address;
use crate::store::Time;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    pub seat: Seat,
    pub options: Options,
    /// Mail goes to the first. There is none once the player has resigned or been removed.
    pub addresses: Vec<Address>,
    /// The step during which the GM took the seat out of the game.
    pub removed: Option<u32>,
    /// How many sheets the seat has been sent, and the last step that they covered.
    pub sheets: u32,
    pub reported: u32,
    /// The last step that awaited this seat and has closed.
    pub asked: Option<Asked>,
    /// Steps missed in a row.
    pub misses: u32,
    pub away_until: Option<Time>,
    /// How much of the allowance of absence is spent. It is the seat's, whoever plays it.
    pub away_seconds: i64,
    /// The GM has been told that mail to this player fails.
    pub bounced: bool,
    /// For the next sheet.
    pub notes: Vec<String>,
    /// Where an absence starts later.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub away_from: Option<Time>,
    /// Those of `addresses` that are further people's, who get all the seat's mail too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partners: Vec<Address>,
    /// What its player calls it, where the rules keep no name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<Tz>,
    #[serde(default)]
    pub mail: MailWishes,
    #[serde(default, skip_serializing_if = "Plans::is_empty")]
    pub plans: Plans,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MailWishes {
    /// The digest comes below the sheet, in the same mail.
    pub as_one: bool,
    pub stops_when_out: bool,
    /// The seat is out, and has had the sheet that says so.
    pub is_stopped: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Asked {
    pub step: u32,
    pub title: String,
    pub closed: Time,
}

impl Player {
    pub fn new(Entrant { seat, options }: Entrant, address: Address) -> Self {
        Self {
            seat,
            options,
            addresses: vec![address],
            removed: None,
            sheets: 0,
            reported: 0,
            asked: None,
            misses: 0,
            away_until: None,
            away_seconds: 0,
            bounced: false,
            notes: Vec::new(),
            away_from: None,
            partners: Vec::new(),
            side: None,
            zone: None,
            mail: MailWishes::default(),
            plans: Plans::default(),
        }
    }

    /// All the addresses of the one of its players who has this one.
    pub fn addresses_of(&self, address: &Address) -> Vec<Address> {
        match self.partners.contains(address) {
            true => vec![address.clone()],
            false => self.addresses.iter().filter(|own| !self.partners.contains(own)).cloned().collect(),
        }
    }

    /// When they are back, if they are away at this time.
    pub fn back_after(&self, time: Time) -> Option<Time> {
        self.away_until.filter(|until| time < *until && self.away_from.is_none_or(|from| from <= time))
    }

    pub fn is_present(&self) -> bool {
        !self.addresses.is_empty()
    }
}
