//! All that the office keeps about a game, beside the rules' own state. It is stored as JSON.

mod floor;
mod hold;
mod journal;
mod period;
mod plan;
mod player;
mod policy;
mod schedule;
mod talk;
mod turn;
pub mod when;

use std::collections::{BTreeMap, BTreeSet};

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

pub use floor::{Cadence, Floor, Remark, Said};
pub use hold::{Hold, Reason};
pub use journal::{Alteration, Intervention, LetterEntry, Origin, StepEntry};
pub use period::{Period, UNITS};
pub use plan::Plans;
pub use player::{Asked, MailWishes, Player};
pub use policy::{Admission, Draws, Policy};
pub use schedule::Schedule;
pub use talk::{Aside, Echo, Letter, Reader};
pub use turn::{Answer, Frozen, Slip, Stage, Turn};

use super::{Refusal, demand};
use crate::engine::{Entrant, Options, Seat};
use crate::games::Rulebook;
use crate::letter::Address;
use crate::render::Press;
use crate::store::Time;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub name: String,
    /// The id of its rules, and the hash of its own copy of them.
    pub rules: String,
    pub rulebook: String,
    pub policy: Policy,
    pub phase: Phase,
    pub ended: Option<Time>,
    pub turn: Turn,
    /// The steps that followed one that was undone, the next last.
    pub shelved: Vec<Turn>,
    /// In the order that they joined.
    pub players: Vec<Player>,
    pub co_gms: BTreeSet<Address>,
    /// Hashed, by each player's first address or by a GM's.
    pub passwords: BTreeMap<Address, String>,
    pub applicants: Vec<Applicant>,
    pub spectators: BTreeSet<Address>,
    pub holds: Vec<Hold>,
    /// How many holds there have been, so that no two share a number.
    pub held: u32,
    pub bulletin: Bulletin,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asides: Vec<Aside>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub echoes: BTreeMap<Address, Echo>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ballot: Option<Ballot>,
    /// The step in which a draw was last proposed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw_proposed: Option<u32>,
}

/// Whether a character can stand in a game's name.
pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Forming,
    Running,
    Paused,
    Over,
}

impl Phase {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Forming => "forming",
            Self::Running => "running",
            Self::Paused => "paused",
            Self::Over => "over",
        }
    }
}

/// A vote on a draw.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ballot {
    pub closes: Time,
    /// True for the draw.
    pub votes: BTreeMap<Seat, bool>,
}

/// Someone whose address is confirmed, and who wants a seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Applicant {
    pub address: Address,
    pub wish: Wish,
    /// If so, they wait only for a seat to come free.
    pub approved: bool,
}

/// What a newcomer asked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wish {
    pub seat: Option<Seat>,
    pub options: Options,
}

/// What the next digest will carry, beside the steps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bulletin {
    /// The last step that a digest has covered.
    pub since: u32,
    /// Where digests have a schedule of their own.
    pub due: Option<Time>,
    pub press: Vec<Press>,
    pub story: Vec<String>,
    pub notes: Vec<String>,
}

impl Bulletin {
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

impl Game {
    pub fn new(name: String, rulebook: &Rulebook, policy: Policy, now: Time) -> Self {
        Self {
            name,
            rules: rulebook.id.clone(),
            rulebook: rulebook.hash(),
            policy,
            phase: Phase::Forming,
            ended: None,
            turn: Turn::new(1, now),
            shelved: Vec::new(),
            players: Vec::new(),
            co_gms: BTreeSet::new(),
            passwords: BTreeMap::new(),
            applicants: Vec::new(),
            spectators: BTreeSet::new(),
            holds: Vec::new(),
            held: 0,
            bulletin: Bulletin::default(),
            asides: Vec::new(),
            echoes: BTreeMap::new(),
            ballot: None,
            draw_proposed: None,
        }
    }

    pub fn not_over(&self) -> Result<(), Refusal> {
        demand!(self.phase != Phase::Over, Refusal::Over(self.name.clone()));
        Ok(())
    }

    pub fn last_step(&self) -> u32 {
        self.turn.number.saturating_sub(1)
    }

    /// Whether an address watches the game, or waits for a seat in it.
    pub fn is_onlooker(&self, address: &Address) -> bool {
        self.spectators.contains(address) || self.applicants.iter().any(|applicant| applicant.address == *address)
    }

    pub fn hold_mut(&mut self, number: u32) -> Option<&mut Hold> {
        self.holds.iter_mut().find(|hold| hold.number == number)
    }

    pub fn player(&self, seat: &Seat) -> Option<&Player> {
        self.players.iter().find(|player| player.seat == *seat)
    }

    pub fn player_mut(&mut self, seat: &Seat) -> Option<&mut Player> {
        self.players.iter_mut().find(|player| player.seat == *seat)
    }

    pub fn seat_of(&self, address: &Address) -> Option<&Seat> {
        self.players.iter().find(|player| player.addresses.contains(address)).map(|player| &player.seat)
    }

    /// The seats that someone is playing.
    pub fn seats(&self) -> Vec<Seat> {
        self.players.iter().filter(|player| player.is_present()).map(|player| player.seat.clone()).collect()
    }

    /// Whether anyone could answer for a seat.
    pub fn is_manned(&self, seat: &Seat) -> bool {
        seat.is_gm() || self.player(seat).is_some_and(Player::is_present)
    }

    pub fn entrants(&self) -> Vec<Entrant> {
        let entrant = |player: &Player| Entrant { seat: player.seat.clone(), options: player.options.clone() };
        self.players.iter().map(entrant).collect()
    }

    /// Everyone whose mail may be about this game, but for the installation's own GMs.
    pub fn members(&self) -> BTreeSet<Address> {
        let players = self.players.iter().flat_map(|player| &player.addresses);
        let applicants = self.applicants.iter().map(|applicant| &applicant.address);
        players.chain(applicants).chain(&self.co_gms).chain(&self.spectators).cloned().collect()
    }

    /// A time as this game's players read it.
    pub fn tell_time(&self, time: Time) -> String {
        when::tell(time, self.policy.timezone)
    }

    /// The zone in which a seat reads its times, or else the game's.
    pub fn zone_of(&self, seat: Option<&Seat>) -> Tz {
        seat.and_then(|seat| self.player(seat)?.zone).unwrap_or(self.policy.timezone)
    }

    /// The names that players have given their sides, where the rules keep none.
    pub fn sides(&self) -> BTreeMap<Seat, String> {
        self.players.iter().filter_map(|player| Some((player.seat.clone(), player.side.clone()?))).collect()
    }

    /// The deadline, while one is in force.
    pub fn deadline(&self) -> Option<Time> {
        self.turn.deadline.filter(|_| self.is_ticking())
    }

    /// Whether the clock can close the open step.
    pub fn is_ticking(&self) -> bool {
        self.phase == Phase::Running && self.turn.is_open()
    }
}
