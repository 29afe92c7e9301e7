//! What a winner takes (6.2).

use super::map::Hex;
use super::news::News;
use super::round::Round;
use super::settings::CONTACTS;
use super::sites::Site;
use super::state::{Battle, Contact};
use crate::engine::Seat;

impl Round<'_> {
    pub fn make_captures(&mut self) -> Result<(), String> {
        for (name, battle) in self.campaign.battles.clone() {
            let Battle { rival, winner: Some(winner), site: Some(site), capture: true, .. } = battle else { continue };
            let loser = if winner == name { &rival } else { &name };
            match site {
                Site::Territory(hex) => self.capture_territory(hex, &winner, loser),
                Site::Settlement(settlement) => self.capture_contact(&name, settlement, &winner, loser)?,
            }
        }
        Ok(())
    }

    fn capture_territory(&mut self, hex: Hex, winner: &Seat, loser: &Seat) {
        let from = self.campaign.owner(hex).cloned();
        if from.as_ref().is_none_or(|owner| owner == loser) {
            self.campaign.set_owner(hex, Some(winner));
            let ground = self.campaign.kind_at(hex).map(String::from);
            self.log.public(News::Captured { seat: winner.clone(), hex, ground, from });
        } else if from.as_ref() == Some(winner) {
            self.log.public(News::Defended { seat: winner.clone(), hex });
        }
    }

    fn capture_contact(&mut self, name: &Seat, settlement: String, winner: &Seat, loser: &Seat) -> Result<(), String> {
        let (label, loser_gang) = (format!("contact.{name}"), self.campaign.gang_mut(loser)?);
        let (contact, from) = match self.dice.draw(&label, &loser_gang.contacts_in(&settlement)) {
            Some(contact) => {
                let held = loser_gang.contacts.iter().position(|held| held == contact);
                (held.map(|index| loser_gang.contacts.remove(index)), Some(loser.clone()))
            }
            None => {
                let kind = self.dice.draw(&label, self.settings.table(CONTACTS));
                (kind.map(|kind| Contact { settlement, kind: kind.clone() }), None)
            }
        };
        if let Some(contact) = contact {
            self.campaign.gang_mut(winner)?.gain(contact.clone());
            self.log.public(News::ContactWon { seat: winner.clone(), contact, from });
        }
        Ok(())
    }
}
