//! What people can write beside orders. A command is a whole line, since the same words also start sentences.

use super::text::{is_in, is_name, split_verb};
use super::{Doubt, Password, Plan, Preference, Reply, preference, sign_up};
use crate::engine::Seat;
use crate::engine::grammar::{fold, tidy};
use crate::office::lookups::Reach;
use crate::office::record::{Letter, Period, UNITS};

/// After "game", these make a remark and name none.
const NOT_NAMES: &str = "on over time plan face changer night day master rules off up";

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Help,
    Rules(Option<String>),
    Status,
    /// How the open orders stand. Only a game that has any reads it.
    Count,
    Report(Option<Period>),
    Map,
    /// For a link to sign in with.
    Web,
    Dice(Reach),
    /// Written where nothing waits to be confirmed.
    Confirm,
    Resign,
    /// With what follows the word, from the game's name on.
    Join(String),
    Subscribe(Option<String>),
    Unsubscribe(Option<String>),
    Away(String),
    Back,
    Plan(Plan),
    Prefer(Preference),
    Draw(Reply),
    AddAddress(String),
    RemoveAddress(String),
    Write(Letter, Option<Doubt>),
    // Nobody can type these. A door adds them for a password line, and for a `yes` to the matching question.
    SetPassword(Password),
    ResignNow,
    TakeSeat(Seat),
    /// A `no` to a question.
    Decline,
    /// It asks for nothing, not even a receipt.
    Nothing,
}

impl Command {
    /// The command that a line gives, whatever the game.
    pub fn read(line: &str) -> Option<Self> {
        let tidied = tidy(line);
        let (verb, rest) = split_verb(tidied.trim_matches(['"', '“', '”', '\'']));
        let name = is_name(rest).then(|| rest.to_owned());
        let may_name = rest.is_empty() || name.is_some();
        let (second, third) = split_verb(rest);
        Some(match (verb.as_str(), rest) {
            ("help", "") => Self::Help,
            ("status", "") => Self::Status,
            ("confirm" | "confirmed", "") if !tidied.ends_with('?') => Self::Confirm,
            ("resign", "") => Self::Resign,
            ("map", "") => Self::Map,
            ("web", "") => Self::Web,
            ("dice", "") => Self::Dice(Reach::Latest),
            ("dice", _) if second == "all" && third.is_empty() => Self::Dice(Reach::WholeGame),
            ("report", "") => Self::Report(None),
            ("report", _) => Self::Report(Some(rest.parse().ok().filter(|it: &Period| UNITS.contains(&&*it.unit))?)),
            ("rules", _) if may_name => Self::Rules(name),
            ("subscribe", _) if may_name => Self::Subscribe(name),
            ("unsubscribe", _) if may_name => Self::Unsubscribe(name),
            ("address", _) if second == "add" && third.contains('@') => Self::AddAddress(third.into()),
            ("address", _) if second == "remove" && third.contains('@') => Self::RemoveAddress(third.into()),
            ("away" | "absent" | "absence", _) if is_absence(rest) => Self::Away(rest.into()),
            _ => return preference::read(&tidied).or_else(|| sign_up::read(&tidied).map(Self::Join)),
        })
    }

    /// The name in a `game NAME` line.
    pub fn game_line(line: &str) -> Option<String> {
        let tidied = tidy(line);
        let (verb, name) = split_verb(tidied.trim_matches(['"', '“', '”', '\'']));
        (verb == "game" && is_name(name) && !is_in(NOT_NAMES, &fold(name))).then(|| name.into())
    }

    /// It changes nothing and is answered to the registered address, so it needs no proof.
    pub fn only_asks(&self) -> bool {
        matches!(
            self,
            Self::Help
                | Self::Rules(_)
                | Self::Status
                | Self::Count
                | Self::Report(_)
                | Self::Map
                | Self::Web
                | Self::Dice(_)
                | Self::Confirm
        )
    }

    /// Whether a stranger may write it.
    pub fn is_a_call(&self) -> bool {
        self.signs_up() || matches!(self, Self::Help | Self::Rules(_) | Self::Unsubscribe(_))
    }

    pub fn signs_up(&self) -> bool {
        matches!(self, Self::Join(_) | Self::Subscribe(_))
    }

    pub fn game(&self) -> Option<&str> {
        match self {
            Self::Join(rest) => sign_up::game(rest),
            Self::Subscribe(game) | Self::Unsubscribe(game) => game.as_deref(),
            _ => None,
        }
    }
}

fn is_absence(rest: &str) -> bool {
    rest.is_empty()
        || rest.contains(|c: char| c.is_ascii_digit())
        || is_in("until till til through from", &split_verb(rest).0)
        || rest.rsplit(' ').next().is_some_and(|unit| is_in("day days week weeks fortnight", unit))
}
