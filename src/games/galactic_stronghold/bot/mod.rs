//! A bot that earns by its role, keeps its planets as strong as their enemies, attacks the weak and settles the ruins.

mod arms;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::draft::Draft;
use super::names::WorldName;
use super::orders::{Deed, Purchase, Stat};
use super::settings::Settings;
use super::state::{Galaxy, Kind, Role, Status, World};
use super::view::{Me, View};
use crate::engine::BotRng;

/// So near the last day, planets count for more than arms.
const CLOSING_DAYS: u32 = 6;
/// How often a camp or the fleet sets out. A pass earns more than a route on which nobody comes.
const RAIDING: f64 = 0.4;

struct Bot<'a> {
    settings: &'a Settings,
    known: &'a Galaxy,
    me: &'a Me,
    capital: &'a WorldName,
    draft: Draft<'a>,
    rng: &'a mut BotRng,
}

pub fn orders(settings: &Settings, view: &View, rng: &mut BotRng) -> Option<Vec<String>> {
    let (known, me) = (&view.known, view.me.as_ref()?);
    let draft = Draft::new(settings, known, &me.seat).ok()?;
    let mut bot = Bot { settings, known, me, capital: known.capital(&me.seat)?, draft, rng };
    bot.answer_offers();
    let mut worlds: Vec<_> = known.worlds_of(&me.seat).collect();
    worlds.sort_by_key(|(_, world)| world.military);
    bot.defend();
    // The weakest worlds make the claims, which leaves the strongest free to fight.
    for (name, _) in &worlds {
        bot.claim(name);
    }
    for (name, world) in worlds.iter().rev() {
        bot.act(name, world);
    }
    bot.seek_an_ally();
    bot.invest();
    Some(bot.draft.finish())
}

impl<'a> Bot<'a> {
    fn buy(&mut self, purchase: Purchase, world: &WorldName) -> bool {
        self.draft.add(Deed::Buy(purchase), world)
    }

    fn shuffled(&mut self, wanted: impl Fn(&World) -> bool) -> Vec<&'a WorldName> {
        let mut names: Vec<_> =
            self.known.worlds.iter().filter(|(_, world)| wanted(world)).map(|(name, _)| name).collect();
        names.shuffle(self.rng);
        names
    }

    fn answer_offers(&mut self) {
        for other in &self.me.player.offers {
            let answer = if self.rng.random_bool(0.6) { Deed::Accept } else { Deed::Decline };
            self.draft.add(answer(other.clone()), self.capital);
        }
    }

    /// A trader with nobody to trade with looks for a partner.
    fn seek_an_ally(&mut self) {
        let seat = &self.me.seat;
        let lonely =
            self.me.player.role == Role::Trading && !self.known.alliances.iter().any(|alliance| alliance.has(seat));
        let holders = self.known.seats.keys().filter(|other| self.known.planets(other) > 0);
        if let Some(other) = holders.choose(self.rng)
            && self.rng.random_bool(if lonely { 0.3 } else { 0.02 })
        {
            self.draft.add(Deed::Ally(other.clone()), self.capital);
        }
    }

    fn is_closing(&self) -> bool {
        self.settings.days.saturating_sub(self.known.day) < CLOSING_DAYS
    }

    /// A new planet is easy prey, so it waits until it could arm one, unless time is short.
    fn wants_land(&self) -> bool {
        let spare = self.draft.plan.exp().saturating_sub(self.settings.claim_price(self.me.player.role));
        let colony = World::founded(Kind::Warring, &self.me.seat, self.settings.start(Role::Warring));
        let armed = colony.military.saturating_add(self.settings.levels_for(&colony, spare));
        self.is_closing() || armed >= self.danger_to(&colony)
    }

    fn claim(&mut self, from: &WorldName) {
        let free = self.shuffled(|world| world.kind.is_planet() && world.owner.is_none());
        let kind = self.rng.random_bool(0.2).then_some(Role::Trading);
        // Rivals that always bid would tie for ever.
        let odds = match (self.wants_land(), self.known.planets(&self.me.seat)) {
            (true, _) => 0.7,
            (false, 0) => 0.15,
            (false, _) => 0.03,
        };
        if self.rng.random_bool(odds) {
            let bids = free.into_iter().flat_map(|planet| [kind, None].map(|kind| Deed::Claim(planet.clone(), kind)));
            self.draft.first(bids, from);
        }
    }

    fn act(&mut self, name: &WorldName, world: &World) {
        let route = self.known.routes.iter().choose(self.rng).cloned();
        match world.kind {
            Kind::Camp | Kind::Fleet if !self.rng.random_bool(RAIDING) => {}
            Kind::Camp => drop(self.draft.first(route.map(Deed::Raid), name)),
            Kind::Fleet => {
                let seat = &self.me.seat;
                let own = self.shuffled(|world| world.is_inhabited_planet() && world.belongs_to(seat));
                let mut duties: Vec<Deed> = own.into_iter().cloned().map(Deed::Visit).take(1).collect();
                duties.extend(route.map(Deed::Protect));
                self.draft.first(duties.choose(self.rng).cloned(), name);
            }
            Kind::Warring | Kind::Trading if self.draft.plan.actions(name).next().is_some() => {}
            Kind::Warring | Kind::Trading => {
                if !self.colonise(name, world) && !self.attack(name) {
                    self.trade(name, world);
                }
            }
        }
    }

    fn colonise(&mut self, from: &WorldName, world: &World) -> bool {
        let Some(planet) = self.shuffled(|world| world.status == Status::Empty).pop() else { return false };
        let police = if world.police == 0 { self.settings.first_police_cost } else { 0 };
        let is_safe = self.can_spare(police.saturating_add(self.settings.colonise_cost), world);
        world.kind == Kind::Trading
            && (is_safe || self.is_closing())
            && self.draft.all_or_nothing(|draft| {
                draft.first((world.police == 0).then_some(Deed::Buy(Purchase::Upgrade(Stat::Police, 1))), from);
                draft.add(Deed::OpenRoute(planet.clone()), from);
                draft.add(Deed::Colonise(planet.clone()), from)
            })
    }

    /// A lost caravan costs more than one that arrives earns, so with raiders on most routes it mostly stays at home.
    fn dares_to_trade(&mut self, world: &World) -> bool {
        let Self { settings, known, .. } = *self;
        let camps = known.worlds.values().filter(|it| it.kind == Kind::Camp && it.owner.is_some()).count();
        let escort = world.military.saturating_mul(world.police + 1);
        let is_escorted = world.police > 0 && escort > settings.start(Role::Guerilla).military;
        let risk = if is_escorted { 0.0 } else { RAIDING * camps as f64 / known.routes.len().max(1) as f64 };
        let profit = (1.0 - risk) * f64::from(settings.trade_award) - risk * f64::from(settings.caravan_cost);
        profit > f64::from(settings.pass_income.saturating_sub(settings.income)) || self.rng.random_bool(0.1)
    }

    fn trade(&mut self, from: &WorldName, world: &World) {
        if world.trading == 0 || !self.dares_to_trade(world) {
            return;
        }
        let (known, seat) = (self.known, &self.me.seat);
        let partners = self.shuffled(|world| known.is_allys(seat, world));
        if partners.len() > world.caravans as usize {
            self.buy(Purchase::Caravan, from);
        }
        self.draft.trade(from, partners.into_iter());
    }
}
