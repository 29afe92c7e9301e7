//! How a bot sizes up its rivals, defends its planets and picks its fights.

use std::cmp::Reverse;

use rand::RngExt;

use super::Bot;
use crate::games::galactic_stronghold::attacks::Law;
use crate::games::galactic_stronghold::names::WorldName;
use crate::games::galactic_stronghold::orders::{Deed, Purchase, Stat};
use crate::games::galactic_stronghold::settings::Settings;
use crate::games::galactic_stronghold::state::{Kind, Role, Status, World};

/// It buys no more levels than this in a day, which keeps the search for a price short.
const MOST_LEVELS: u32 = 40;
/// The tenths of a rival's earnings that it expects to have gone on its best planet's military.
const TENTHS_ON_ARMS: u32 = 9;
/// Spending forfeits a pass, so an idle seat waits until it can buy this many levels at once.
const WORTH_A_DAY: u32 = 3;

impl Settings {
    /// How many levels of military this much Exp would add.
    pub(super) fn levels_for(&self, world: &World, exp: u32) -> u32 {
        let is_affordable = |levels: &u32| self.price(world, Purchase::Upgrade(Stat::Military, *levels)) <= exp;
        (1..=MOST_LEVELS).take_while(is_affordable).last().unwrap_or(0)
    }
}

impl Bot<'_> {
    /// Military is secret, so this goes by what the owner can have earned, and on what else it was spent.
    fn guess_military(&self, planet: &World) -> u32 {
        self.military_after(planet, 0).unwrap_or(0)
    }

    /// The same, if the owner also keeps `outlay` for something else. `None` if it cannot have that much.
    fn military_after(&self, planet: &World, outlay: u32) -> Option<u32> {
        let Self { settings, known, .. } = *self;
        let (owner, player) = known.seats.get_key_value(planet.owner.as_ref()?)?;
        let role = if planet.kind == Kind::Trading { Role::Trading } else { Role::Warring };
        let start = World::founded(planet.kind, owner, settings.start(role));
        if planet.is_protected() {
            return Some(start.military);
        }
        let earned = settings.pass_income.saturating_mul(known.day).saturating_add(settings.start(player.role).exp);
        let spare =
            earned.saturating_sub(if player.licence { settings.licence_cost } else { 0 }).checked_sub(outlay)?;
        let is_colony = planet.population <= settings.settlers;
        let shares = if is_colony { 1 + known.planets(owner) as u32 } else { 1 };
        Some(start.military.saturating_add(settings.levels_for(&start, spare / 10 * TENTHS_ON_ARMS / shares)))
    }

    /// The strongest lawful attack that could come today on a planet like this one. A licence can be bought on the day.
    pub(super) fn danger_to(&self, planet: &World) -> u32 {
        let Self { settings, known, me, .. } = *self;
        let attack = |other: &World| {
            let needs_licence = planet.is_protected() && !known.seats.get(other.owner.as_ref()?)?.licence;
            self.military_after(other, if needs_licence { settings.licence_cost } else { 0 })
        };
        let others = known.worlds.values().filter(|other| other.is_inhabited_planet() && !other.belongs_to(&me.seat));
        others.filter_map(attack).max().unwrap_or(0)
    }

    /// Whether it could pay this, and still arm the planet against the worst.
    pub(super) fn can_spare(&self, exp: u32, planet: &World) -> bool {
        let left = self.draft.plan.exp().saturating_sub(exp);
        planet.military.saturating_add(self.settings.levels_for(planet, left)) >= self.danger_to(planet)
    }

    fn is_at_war(&self, name: &WorldName) -> bool {
        let mut rivals = self.known.seats.iter().filter(|(seat, player)| **seat != self.me.seat && !player.out);
        rivals.any(|(_, player)| player.declarations.contains(name))
    }

    /// As today's purchases leave them, the most populous first.
    fn planets(&self) -> Vec<(WorldName, World)> {
        let own = self.draft.plan.galaxy.worlds_of(&self.me.seat).filter(|(_, world)| world.kind.is_planet());
        let mut planets: Vec<_> = own.map(|(name, world)| (name.clone(), world.clone())).collect();
        planets.sort_by_key(|(_, world)| Reverse((world.population, world.military)));
        planets
    }

    /// Arms each planet against the worst that could come today, if that would save it.
    pub(super) fn defend(&mut self) {
        for (rank, (name, planet)) in self.planets().into_iter().enumerate() {
            let danger = self.danger_to(&planet);
            let is_at_war = self.is_at_war(&name);
            let wanted = danger.saturating_add(u32::from(is_at_war) * 2).saturating_sub(planet.military);
            let levels = wanted.min(self.settings.levels_for(&planet, self.draft.plan.exp()));
            let toll = |added: u32| {
                danger.saturating_sub(planet.military.saturating_add(added)).saturating_mul(self.settings.battle_kills)
            };
            let is_urgent = is_at_war || toll(0) >= planet.population / 2;
            let is_worth_saving = rank == 0 || toll(levels) < planet.population;
            // To arm is to lose the licence's protection, so a trader waits while it would outlive a first blow.
            let is_too_soon = planet.is_protected() && !is_at_war && toll(0) < planet.population * 3 / 4;
            // A level a day would forfeit every pass, and so halve its earnings.
            let can_wait = !is_at_war && levels < WORTH_A_DAY.min(wanted) && toll(0) < planet.population;
            if levels > 0 && is_urgent && is_worth_saving && !is_too_soon && !can_wait {
                self.buy(Purchase::Upgrade(Stat::Military, levels), &name);
            }
        }
    }

    pub(super) fn attack(&mut self, from: &WorldName) -> bool {
        let Self { known, me, .. } = *self;
        let Ok(World { military, population, .. }) = self.draft.plan.galaxy.world(from).cloned() else { return false };
        // A planet that has been bled, perhaps by its own failed attacks, picks only on the much weaker.
        let is_bled = population < self.settings.start(Role::Warring).population * 2 / 3;
        let margin = self.rng.random_range(0..3) + if is_bled { military / 3 } else { 0 };
        let names = self.shuffled(|planet| planet.is_inhabited_planet() && !planet.belongs_to(&me.seat));
        let planets = names.into_iter().filter_map(|name| Some((name, known.world(name).ok()?)));
        let mut prey: Vec<_> = planets.map(|(name, planet)| (name, planet, self.guess_military(planet))).collect();
        prey.retain(|(_, _, guess)| guess.saturating_add(margin) < military);
        prey.sort_by_key(|(_, planet, guess)| {
            (known.is_allys(&me.seat, planet), planet.population / (military - guess))
        });
        prey.into_iter().any(|(planet, ..)| self.attack_lawfully(from, planet))
    }

    fn attack_lawfully(&mut self, from: &WorldName, planet: &WorldName) -> bool {
        let Self { me, capital, .. } = *self;
        self.draft.all_or_nothing(|draft| {
            if draft.plan.galaxy.law(&me.seat, planet) == Ok(Law::Unlicensed) {
                draft.add(Deed::Buy(Purchase::Licence), capital);
            }
            draft.add(Deed::Declare(planet.clone()), capital);
            let is_lawful = draft.plan.galaxy.law(&me.seat, planet) == Ok(Law::Lawful);
            is_lawful && draft.add(Deed::Attack(planet.clone()), from)
        })
    }

    /// What to keep back for a colony, a licence or a claim.
    fn savings(&self, military: u32) -> u32 {
        let Self { settings, known, me, .. } = *self;
        let any = |wanted: fn(&World) -> bool| known.worlds.values().any(wanted);
        let has_prey = any(|world| world.is_inhabited_planet() && world.is_protected());
        let is_armed = military >= settings.start(Role::Warring).military.saturating_mul(2);
        let costs = match me.player.role {
            Role::Trading if any(|world| world.status == Status::Empty) => {
                [settings.first_police_cost, settings.route_cost, settings.colonise_cost]
            }
            _ if has_prey && is_armed && !me.player.licence => {
                [settings.licence_cost, settings.declare_trading_cost, 0]
            }
            role => [settings.claim_price(role), settings.declare_warring_cost, 0],
        };
        costs.into_iter().fold(0, u32::saturating_add)
    }

    /// Puts spare Exp into its strongest planet. With none that can fight, it saves against the day that it must.
    pub(super) fn invest(&mut self) {
        let fighters = self.planets().into_iter().filter(|(_, planet)| !planet.is_protected());
        let Some((name, planet)) = fighters.max_by_key(|(_, planet)| planet.military) else { return };
        let spare = self.draft.plan.exp().saturating_sub(self.savings(planet.military));
        let levels = self.settings.levels_for(&planet, spare);
        let is_idle = self.draft.plan.deeds.is_empty();
        if levels == 0 || (is_idle && levels < WORTH_A_DAY) {
            return;
        }
        let is_thin = planet.population <= self.settings.settlers && planet.military > self.danger_to(&planet);
        let purchase = match is_thin || self.is_closing() && self.rng.random_bool(0.5) {
            true => Purchase::People(self.settings.recruit_people.saturating_mul(levels)),
            false => Purchase::Upgrade(Stat::Military, levels),
        };
        self.buy(purchase, &name);
    }
}
