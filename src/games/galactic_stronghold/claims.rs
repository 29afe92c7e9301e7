//! Bids for planets that nobody owns (5).

use std::collections::BTreeMap;

use super::day::{Day, Given};
use super::events::Event;
use super::names::WorldName;
use super::orders::Deed;
use super::plan::Plan;
use super::settings::Settings;
use super::state::{Kind, Role, Status, World};
use crate::engine::require;

impl Settings {
    pub fn claim_price(&self, role: Role) -> u32 {
        if role == Role::Taskforce { self.taskforce_claim_cost } else { self.claim_cost }
    }
}

impl World {
    pub fn can_colonise(&self) -> bool {
        self.kind == Kind::Trading && self.police > 0
    }
}

impl Deed {
    fn bids_for(&self) -> Option<&WorldName> {
        match self {
            Self::Claim(planet, _) | Self::Colonise(planet) => Some(planet),
            _ => None,
        }
    }
}

impl Plan<'_> {
    pub fn claim(&mut self, from: &WorldName, planet: &WorldName, kind: Option<Role>) -> Result<String, String> {
        let (World { kind: found, status, .. }, role) = (self.galaxy.world(planet)?, self.me()?.role);
        require!(found.is_planet(), "{planet} is a {found}, not a planet.");
        require!(
            *status != Status::Inhabited,
            "{planet} is inhabited. It can be claimed once it is destroyed or abandoned."
        );
        require!(
            *status != Status::Empty || role == Role::Taskforce,
            "Only the task force can claim an empty planet. A trading planet with police can colonise it."
        );
        require!(
            kind.is_none() || *status == Status::Destroyed,
            "Only a destroyed planet can change its kind. Leave out 'as'."
        );
        self.bid(from, planet, self.settings.claim_price(role))
    }

    pub fn colonise(&mut self, from: &WorldName, planet: &WorldName) -> Result<String, String> {
        let status = self.galaxy.world(planet)?.status;
        require!(status == Status::Empty, "Only an empty planet can be colonised, and {planet} is {status}.");
        require!(
            self.galaxy.world(from)?.can_colonise(),
            "Colonists set out from a trading planet with police, and {from} is not one."
        );
        self.check_caravan(from, planet, true)?;
        self.bid(from, planet, self.settings.colonise_cost)
    }

    fn bid(&mut self, from: &WorldName, planet: &WorldName, cost: u32) -> Result<String, String> {
        require!(
            self.deeds.iter().all(|(_, deed)| deed.bids_for() != Some(planet)),
            "You have already bid for {planet} today."
        );
        let military = self.galaxy.world(from)?.military;
        Ok(format!("{} if you win it; {from} bids with military {military}", self.pay(cost)?))
    }
}

impl<'a> Day<'a> {
    pub fn settle_claims(&mut self, colonists: Vec<&'a Given<'a>>) -> Result<(), String> {
        let claims = self.orders.iter().filter(|given| matches!(given.deed, Deed::Claim(..)));
        let mut bids: BTreeMap<&WorldName, Vec<&Given>> = BTreeMap::new();
        for (planet, bid) in claims.chain(colonists).filter_map(|bid| Some((bid.deed.bids_for()?, bid))) {
            bids.entry(planet).or_default().push(bid);
        }
        bids.iter().try_for_each(|(planet, bids)| self.settle_bids(planet, bids))?;
        for bid in bids.values().flatten() {
            self.galaxy.player_mut(bid.seat)?.preference = false;
        }
        Ok(())
    }

    fn settle_bids(&mut self, planet: &WorldName, bids: &[&Given]) -> Result<(), String> {
        let rank =
            |bid: &&Given| Ok((self.galaxy.player(bid.seat)?.preference, self.galaxy.world(&bid.world)?.military));
        let ranks: Vec<(bool, u32)> = bids.iter().map(rank).collect::<Result<_, String>>()?;
        let best = ranks.iter().max();
        let tied = ranks.iter().filter(|rank| Some(*rank) == best).count() > 1;
        for (bid, rank) in bids.iter().zip(&ranks) {
            if Some(rank) == best && !tied {
                self.settle(planet, bid)?;
                continue;
            }
            self.takings(bid.seat).outbid = true;
            let why = if tied { "The best bids tied, so nobody won the planet." } else { "You were outbid." };
            self.fail(bid, format!("{why} Today earns as a pass does."));
        }
        Ok(())
    }

    fn settle(&mut self, planet: &WorldName, bid: &Given) -> Result<(), String> {
        let (cost, row) = match bid.deed {
            Deed::Claim(_, kind) => (self.settings.claim_price(self.galaxy.player(bid.seat)?.role), *kind),
            _ => (self.settings.colonise_cost, None),
        };
        self.pay(bid.seat, cost)?;
        let (world, row) = (self.galaxy.world_mut(planet)?, row.unwrap_or(Role::Warring));
        let was = world.status;
        if was != Status::Abandoned {
            *world = World::founded(row.kind(), bid.seat, self.settings.start(row));
        }
        (world.status, world.owner, world.population) =
            (Status::Inhabited, Some(bid.seat.clone()), self.settings.settlers);
        self.log.public(Event::Claimed { seat: bid.seat.clone(), planet: planet.clone(), was, now: world.kind });
        self.close_routes(planet);
        Ok(())
    }
}
