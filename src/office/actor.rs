//! Who is asking, and so what they may see and do.

use super::record::{Game, Hold, Phase};
use super::request::{Voice, Writer};
use super::{Refusal, Sitting};
use crate::engine::{Seat, Viewer};
use crate::letter::Address;

#[derive(Clone, Debug, PartialEq)]
pub enum Actor {
    /// Someone who looks at the web page, and has not signed in.
    Public,
    /// Someone with no place in the game.
    Stranger(Address),
    /// A seat's player, at one of the seat's own addresses.
    Player {
        seat: Seat,
        address: Address,
    },
    Gm(Address),
    /// Whoever can run commands on the machine.
    Shell,
}

impl Actor {
    /// Who a person is in a game. A GM who also plays is the player, until [`Self::as_gm`] is asked.
    pub(super) fn of(sitting: &Sitting, person: Option<&Address>) -> Self {
        let Some(address) = person.cloned() else { return Self::Public };
        match sitting.game.seat_of(&address) {
            Some(seat) => Self::Player { seat: seat.clone(), address },
            None if sitting.gms().contains(&address) => Self::Gm(address),
            None => Self::Stranger(address),
        }
    }

    /// Whether a hold waits for this actor's word.
    pub(super) fn is_asked_by(&self, hold: &Hold, game: &Game) -> bool {
        hold.seat == self.seat() && self.addresses(game).contains(&hold.address)
    }

    /// Whom a hold waits for.
    pub(super) fn asked_by(hold: &Hold) -> Self {
        let address = hold.address.clone();
        match hold.seat.clone() {
            Some(seat) if seat.is_gm() => Self::Gm(address),
            Some(seat) => Self::Player { seat, address },
            None => Self::Stranger(address),
        }
    }

    pub(super) fn address(&self) -> Option<&Address> {
        match self {
            Self::Stranger(address) | Self::Player { address, .. } | Self::Gm(address) => Some(address),
            Self::Public | Self::Shell => None,
        }
    }

    /// All the addresses of this person. The first holds their password.
    pub(super) fn addresses(&self, game: &Game) -> Vec<Address> {
        match self {
            Self::Player { seat, address } if let Some(player) = game.player(seat) => player.addresses_of(address),
            _ => self.address().cloned().into_iter().collect(),
        }
    }

    /// The seat in whose name this actor writes letters and is answered.
    pub(super) fn seat(&self) -> Option<Seat> {
        match self {
            Self::Public | Self::Stranger(_) => None,
            Self::Player { seat, .. } => Some(seat.clone()),
            Self::Gm(_) | Self::Shell => Some(Seat::gm()),
        }
    }

    /// The seat that this actor's orders are for. A GM who plays orders for their own, unless the game awaits the GM.
    pub(super) fn ordering_seat(&self, sitting: &Sitting) -> Option<Seat> {
        match self {
            Self::Gm(address) if !sitting.awaited().contains(&Seat::gm()) => {
                sitting.game.seat_of(address).cloned().or_else(|| self.seat())
            }
            _ => self.seat(),
        }
    }

    /// The same person with a GM's powers, if they have them.
    pub(super) fn as_gm(&self, sitting: &Sitting) -> Result<Self, Refusal> {
        match self {
            Self::Gm(_) | Self::Shell => Ok(self.clone()),
            Self::Player { address, .. } if sitting.gms().contains(address) => Ok(Self::Gm(address.clone())),
            Self::Player { .. } | Self::Stranger(_) | Self::Public => Err(Refusal::NotGm),
        }
    }

    pub(super) fn writer(&self, sitting: &Sitting) -> Writer {
        Writer { seat: self.ordering_seat(sitting), voice: self.voice(sitting) }
    }

    /// What this actor's lines can mean.
    pub(super) fn voice(&self, sitting: &Sitting) -> Voice {
        match self {
            Self::Public | Self::Stranger(_) => Voice::Stranger,
            Self::Player { .. } if self.as_gm(sitting).is_ok() => Voice::PlayingGm,
            Self::Player { .. } => Voice::Player,
            Self::Gm(_) | Self::Shell => Voice::Gm,
        }
    }

    /// Whose facts this actor is shown.
    pub(super) fn viewer(&self, game: &Game) -> Viewer {
        match self {
            Self::Player { seat, .. } => Viewer::of(seat),
            _ if self.is_blind(game) => Viewer::Public,
            _ => Viewer::Gm,
        }
    }

    /// Whether the seats' secrets are kept from this actor. A GM who plays may choose that, for the shell too.
    pub(super) fn is_blind(&self, game: &Game) -> bool {
        let chosen = game.policy.blind && game.phase != Phase::Over;
        match self {
            Self::Public | Self::Stranger(_) | Self::Player { .. } => true,
            Self::Gm(address) => chosen && game.seat_of(address).is_some(),
            Self::Shell => chosen,
        }
    }

    /// Whether this actor may read one seat's orders, sheets and mail.
    pub(super) fn may_see(&self, seat: &Seat, sitting: &Sitting) -> bool {
        let plays_it = |address: &Address| sitting.game.seat_of(address) == Some(seat);
        let is_own = match self.address() {
            Some(address) => plays_it(address),
            None => *self == Self::Shell && sitting.office().config.gm.iter().any(plays_it),
        };
        is_own || !self.is_blind(&sitting.game)
    }
}
