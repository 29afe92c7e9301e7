//! Who sees what, and the facts that a GM reads and sets (9).

use serde_json::{Value, json};

use super::settings::Settings;
use super::state::{Battle, Campaign, Gang, Phase};
use crate::engine::{Seat, Viewer, facts, require};

#[rustfmt::skip]
const PUBLIC_OF_A_GANG: [&str; 14] = [
    "home", "outlaw", "resigned", "contacts", "last_opponent", "rating", "members", "gangers", "downed", "to_place",
    "byes", "starving", "territories", "score",
];
const PUBLIC_OF_A_BATTLE: [&str; 9] =
    ["rival", "roll", "chooser", "grudge", "site", "scenario", "outcome", "winner", "capture"];

impl Campaign {
    pub fn facts(&self, viewer: &Viewer) -> Value {
        let all = self.all_facts();
        if *viewer == Viewer::Gm {
            return all;
        }
        let mut known = json!({ "battles": {} });
        facts::show(&mut known, &all, "", &["round", "event", "step", "over", "winners", "hexes"]);
        for name in self.battles.keys() {
            facts::show(&mut known, &all, &format!("battles.{name}"), &PUBLIC_OF_A_BATTLE);
        }
        for seat in self.seats.keys() {
            let group = format!("seats.{seat}");
            facts::show(&mut known, &all, &group, &PUBLIC_OF_A_GANG);
            if viewer.is_privy_to(seat) {
                facts::show(&mut known, &all, &group, &["credits", "gross", "profit", "result"]);
            }
        }
        known
    }

    fn all_facts(&self) -> Value {
        let mut all = facts::json(self);
        facts::hide(&mut all, "phase");
        facts::put(&mut all, "step", self.phase);
        facts::put(&mut all, "over", self.phase == Phase::Over);
        facts::put(&mut all, "winners", self.winners());
        for seat in self.seats.keys() {
            facts::put(&mut all, &format!("seats.{seat}.territories"), self.territories(seat).collect::<Vec<_>>());
            facts::put(&mut all, &format!("seats.{seat}.score"), self.score(seat));
        }
        all
    }

    /// The campaign with everything that is secret from the viewer wiped.
    pub fn as_known_to(&self, viewer: &Viewer) -> Self {
        let mut known = self.clone();
        for (_, gang) in known.seats.iter_mut().filter(|(seat, _)| !viewer.is_privy_to(seat)) {
            (gang.credits, gang.gross, gang.profit, gang.result) = (0, 0, 0, None);
        }
        known
    }

    /// A GM sets one fact at a time, so this asks only that every name be known and in its place.
    pub fn validate(&self, settings: &Settings) -> Result<(), String> {
        require!(self.round > 0, "round starts at 1.");
        for territory in self.hexes.values() {
            territory.owner.iter().try_for_each(|owner| self.gang(owner).map(drop))?;
            territory.kind.iter().try_for_each(|kind| settings.kind(kind).map(drop))?;
        }
        self.seats.values().try_for_each(|gang| self.validate_gang(settings, gang))?;
        self.battles.iter().try_for_each(|(name, battle)| self.validate_battle(settings, name, battle))
    }

    fn validate_gang(&self, settings: &Settings, gang: &Gang) -> Result<(), String> {
        gang.home.iter().try_for_each(|home| settings.territory(*home).map(drop))?;
        gang.last_opponent.iter().try_for_each(|seat| self.gang(seat).map(drop))?;
        gang.contacts.iter().try_for_each(|contact| {
            settings.check_settlement(&contact.settlement)?;
            settings.kind(&contact.kind).map(drop)
        })
    }

    fn validate_battle(&self, settings: &Settings, name: &Seat, battle: &Battle) -> Result<(), String> {
        let rival = &battle.rival;
        self.gang(rival)?;
        let engagements = self.battles.values().filter(|other| other.rival == *rival).count();
        require!(engagements == 1 && !self.battles.contains_key(rival), "{rival} already has a battle this round.");
        for seat in battle.chooser.iter().chain(&battle.winner) {
            require!(seat == name || seat == rival, "{seat} is not in the battle of {name} and {rival}.");
        }
        battle.site.iter().try_for_each(|site| settings.site(&site.to_string()).map(drop))
    }
}
