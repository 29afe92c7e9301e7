//! Placing the first territories, and drawing every territory's kind (3.3).

use std::collections::BTreeMap;

use super::map::Hex;
use super::news::News;
use super::orders::Order;
use super::review::Sender;
use super::round::Round;
use super::state::Campaign;
use crate::engine::{Seat, words};

impl Campaign {
    /// What a gang with this wish list would take on its turn.
    pub fn next_placement(&self, seat: &Seat, wishes: &[Hex]) -> Option<Hex> {
        let frontier = self.frontier(seat);
        wishes.iter().find(|wish| frontier.contains(wish)).or(frontier.first()).copied()
    }

    /// What it would take if no other gang got in its way.
    pub fn unopposed_placements(&self, seat: &Seat, wishes: &[Hex]) -> Vec<Hex> {
        let mut trial = self.clone();
        let turn = |_| {
            let hex = trial.next_placement(seat, wishes)?;
            trial.set_owner(hex, Some(seat));
            Some(hex)
        };
        (0..self.gang(seat).map_or(0, |gang| gang.to_place)).map_while(turn).collect()
    }
}

impl Sender<'_> {
    pub fn place(&self, wishes: &[Hex]) -> Result<String, String> {
        if let Some((hex, owner)) = wishes.iter().find_map(|hex| Some((hex, self.campaign.owner(*hex)?))) {
            return Err(format!("{hex} already belongs to {owner}. Send the list again without it."));
        }
        Ok(match self.campaign.unopposed_placements(self.seat, wishes).as_slice() {
            [] => "no free hex touches your territory, so you can place nothing".into(),
            hexes => format!("unless another gang gets there first, you take {}", words::list(hexes)),
        })
    }

    pub fn place_warning(&self, wishes: &[Hex]) -> Option<String> {
        let mut unasked = self.campaign.unopposed_placements(self.seat, wishes);
        unasked.retain(|hex| !wishes.contains(hex));
        (!unasked.is_empty()).then(|| {
            format!("Too few of your hexes touch your own ground, so map order gives you {}.", words::list(unasked))
        })
    }
}

impl Round<'_> {
    pub fn place_territories(&mut self) -> Result<(), String> {
        let mut placed: BTreeMap<Seat, Vec<Hex>> = BTreeMap::new();
        while self.campaign.seats.values().any(|gang| gang.to_place > 0) {
            let placers = self.campaign.seats.iter().filter(|(_, gang)| gang.to_place > 0);
            for seat in placers.map(|(seat, _)| seat.clone()).collect::<Vec<_>>() {
                let taken = self.take_a_turn(&seat)?;
                placed.entry(seat).or_default().extend(taken);
            }
        }
        placed.into_iter().for_each(|(seat, hexes)| self.log.public(News::Placed { seat, hexes }));
        Ok(())
    }

    fn take_a_turn(&mut self, seat: &Seat) -> Result<Option<Hex>, String> {
        let wishes = self.orders_of(seat).find_map(|order| match order {
            Order::Place(wishes) => Some(wishes.as_slice()),
            _ => None,
        });
        let taken = self.campaign.next_placement(seat, wishes.unwrap_or_default());
        taken.into_iter().for_each(|hex| self.campaign.set_owner(hex, Some(seat)));
        let gang = self.campaign.gang_mut(seat)?;
        // A gang that is hemmed in stays so, and its other turns would take nothing either.
        gang.to_place = if taken.is_some() { gang.to_place - 1 } else { 0 };
        Ok(taken)
    }

    pub fn draw_kinds(&mut self) {
        for (hex, level) in self.settings.territories() {
            let kind = self.dice.draw(format!("kind.{hex}"), self.settings.table(&level.r#type));
            self.campaign.hexes.entry(hex).or_default().kind = kind.cloned();
        }
    }
}
