//! Deals, claims that they were broken, and Welshers (10).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::events::Dealing;
use super::orders::Order;
use super::run::{Run, sent};
use super::settings::Settings;
use super::state::{Kingdom, Phase};
use crate::engine::{Orders, Seat, require, words};

#[derive(Clone, Serialize, Deserialize)]
pub struct Deal {
    pub seats: [Seat; 2],
    pub terms: String,
    pub day: u32,
    /// By the seat that is accused.
    pub claims: BTreeMap<Seat, Claim>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    Open,
    Denied,
    Upheld,
    Dismissed,
}

/// One claim.
#[derive(Clone, Serialize)]
pub struct Charge {
    pub deal: u32,
    pub terms: String,
    pub accuser: Seat,
    pub accused: Seat,
}

impl Deal {
    /// The other party, if this seat is one.
    pub fn partner(&self, seat: &Seat) -> Option<&Seat> {
        self.seats.iter().find(|other| *other != seat).filter(|_| self.seats.contains(seat))
    }

    fn charge(&self, number: u32, accused: &Seat) -> Option<Charge> {
        let accuser = self.partner(accused)?.clone();
        Some(Charge { deal: number, terms: self.terms.clone(), accuser, accused: accused.clone() })
    }
}

impl Kingdom {
    /// The claims that stand so.
    pub fn charges(&self, claim: Claim) -> Vec<Charge> {
        let claims = self.deals.iter().flat_map(|(number, deal)| deal.claims.iter().map(move |on| (*number, deal, on)));
        let standing = claims.filter(|(_, _, (_, stands))| **stands == claim);
        standing.filter_map(|(number, deal, (accused, _))| deal.charge(number, accused)).collect()
    }

    /// The open claims that a seat must answer.
    pub fn charges_against(&self, seat: &Seat) -> Vec<Charge> {
        self.charges(Claim::Open).into_iter().filter(|charge| charge.accused == *seat).collect()
    }

    pub fn claim(&self, deal: u32, accused: &Seat) -> Option<Claim> {
        self.deals.get(&deal)?.claims.get(accused).copied()
    }

    /// The Day whose deals can be claimed on now.
    pub fn claims_day(&self) -> u32 {
        if self.phase == Phase::Shadows { self.day - 1 } else { self.day }
    }

    pub fn vet_shake(&self, settings: &Settings, seat: &Seat, with: &Seat) -> Result<(), String> {
        let made = self.deals.values().filter(|deal| deal.day == self.day && deal.partner(seat) == Some(with)).count();
        require!(
            made < settings.max_deals as usize,
            "You and {with} have made {} today, the most allowed.",
            words::count(made, "deal")
        );
        Ok(())
    }

    /// The other seat's offer, if these terms accept it.
    pub fn matching_offer(&self, seat: &Seat, with: &Seat, terms: &str) -> Option<&String> {
        let plain = |terms: &str| terms.split_whitespace().map(str::to_lowercase).collect::<Vec<_>>();
        self[with].offers.get(seat).filter(|offered| plain(offered) == plain(terms))
    }

    /// Whom an accusation is against, or why it is refused.
    pub fn vet_accusation(&self, seat: &Seat, number: u32) -> Result<&Seat, String> {
        let hearing = matches!(self.phase, Phase::Claim | Phase::Verdict);
        require!(!hearing, "Claims are being heard. Send it again once they are settled.");
        let deal = self.deals.get(&number).ok_or_else(|| format!("There is no deal {number}."))?;
        let accused = deal.partner(seat).ok_or_else(|| format!("You are no party to deal {number}."))?;
        require!(!deal.claims.contains_key(accused), "You have already accused {accused} over deal {number}.");
        require!(
            deal.day == self.claims_day(),
            "Deal {number} was for Day {}, so the time to claim is past.",
            deal.day
        );
        Ok(accused)
    }
}

impl Run<'_> {
    pub fn shake(&mut self, seat: &Seat, with: &Seat, terms: &str) -> Result<(), String> {
        self.kingdom.vet_shake(self.settings, seat, with)?;
        let Some(terms) = self.kingdom.matching_offer(seat, with, terms).cloned() else {
            self.kingdom[seat].offers.insert(with.clone(), terms.into());
            let offered = Dealing::Offered { seat: seat.clone(), to: with.clone(), terms: terms.into() };
            self.log.shared([seat.clone(), with.clone()], offered.into());
            return Ok(());
        };
        self.kingdom[seat].offers.remove(with);
        self.kingdom[with].offers.remove(seat);
        let number = self.kingdom.deals.len() as u32 + 1;
        self.tell(Dealing::Shook { seat: seat.clone(), with: with.clone(), deal: number, terms: terms.clone() });
        let deal = Deal { seats: [with.clone(), seat.clone()], terms, day: self.kingdom.day, claims: BTreeMap::new() };
        self.kingdom.deals.insert(number, deal);
        Ok(())
    }

    /// A repeat within a step does nothing.
    pub fn accuse(&mut self, seat: &Seat, number: u32) {
        let accused = self.kingdom.vet_accusation(seat, number).ok();
        if let Some(charge) = accused.and_then(|accused| self.kingdom.deals.get(&number)?.charge(number, accused)) {
            self.decide(charge, Claim::Open);
        }
    }

    /// The step that claims need before the next turn, if any (5.3).
    pub fn hearing(&mut self) -> Option<Phase> {
        let open = self.kingdom.charges(Claim::Open);
        if open.iter().any(|charge| !self.kingdom[&charge.accused].resigned) {
            return Some(Phase::Claim);
        }
        open.into_iter().for_each(|charge| self.decide(charge, Claim::Denied));
        (!self.kingdom.charges(Claim::Denied).is_empty()).then_some(Phase::Verdict)
    }

    pub fn hear_pleas(&mut self, orders: &Orders<Order>) {
        for charge in self.kingdom.charges(Claim::Open) {
            let concedes = sent(orders, &charge.accused).rev().find_map(|order| charge.plea(order));
            self.decide(charge, if concedes == Some(true) { Claim::Upheld } else { Claim::Denied });
        }
        self.kingdom.phase = Phase::Play;
    }

    pub fn hear_rulings(&mut self, orders: &Orders<Order>) {
        for charge in self.kingdom.charges(Claim::Denied) {
            let upholds = sent(orders, &Seat::gm()).rev().find_map(|order| charge.ruling(order));
            self.decide(charge, if upholds == Some(true) { Claim::Upheld } else { Claim::Dismissed });
        }
        self.kingdom.phase = Phase::Play;
    }

    fn decide(&mut self, charge: Charge, claim: Claim) {
        let deal = self.kingdom.deals.get_mut(&charge.deal);
        let was = deal.and_then(|deal| deal.claims.insert(charge.accused.clone(), claim));
        self.kingdom[&charge.accused].welshers += u32::from(claim == Claim::Upheld);
        self.tell(Dealing::Claim { charge, claim, by_gm: was == Some(Claim::Denied) });
    }
}

impl Charge {
    /// Whether the accused's order concedes this claim, if it answers it.
    pub fn plea(&self, order: &Order) -> Option<bool> {
        match order {
            Order::Plea { deal, concedes } if *deal == self.deal => Some(*concedes),
            _ => None,
        }
    }

    /// Whether the GM's order upholds this claim, if it answers it.
    pub fn ruling(&self, order: &Order) -> Option<bool> {
        match order {
            Order::Ruling { deal, accused, upholds } if *deal == self.deal && *accused == self.accused => {
                Some(*upholds)
            }
            _ => None,
        }
    }
}
