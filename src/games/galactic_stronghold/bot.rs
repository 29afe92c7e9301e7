//! A bot that earns by its role, arms itself, destroys the weakest planet and settles the ruins.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::attacks::Law;
use super::draft::Draft;
use super::names::WorldName;
use super::orders::{Deed, Purchase, Stat};
use super::settings::Settings;
use super::state::{Galaxy, Kind, Role, Status, World};
use super::view::{Me, View};
use crate::engine::BotRng;

/// A world with fewer people than this recruits before it arms.
const FEW_PEOPLE: u32 = 20;
/// About how many days a rival takes to add a point of military.
const DAYS_A_POINT: u32 = 3;
/// So near the last day, planets count for more than arms.
const CLOSING_DAYS: u32 = 8;
/// With this much in hand, an attack on a settled planet is worth more than an easy win over a new one.
const CLEAR_MARGIN: u32 = 2;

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
    // The weakest worlds make the claims, which leaves the strongest free to fight.
    worlds.iter().for_each(|(name, _)| bot.claim(name));
    worlds.iter().rev().for_each(|(name, world)| bot.act(name, world));
    bot.seek_an_ally();
    bot.invest(&worlds);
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

    /// A new planet is easy prey, so a seat that has one arms it first, and spreads out once it leads or time is short.
    fn wants_land(&self) -> bool {
        let (known, seat) = (self.known, &self.me.seat);
        let leads = known.worlds_of(seat).any(|(_, world)| world.military > self.usual_military().saturating_mul(2));
        known.planets(seat) == 0 || leads || self.settings.days.saturating_sub(known.day) < CLOSING_DAYS
    }

    fn usual_military(&self) -> u32 {
        self.settings.start(Role::Warring).military.saturating_add(self.known.day / DAYS_A_POINT)
    }

    fn claim(&mut self, from: &WorldName) {
        let free = self.shuffled(|world| world.kind.is_planet() && world.owner.is_none());
        let kind = self.rng.random_bool(0.2).then_some(Role::Trading);
        // Rivals that always bid would tie for ever.
        if self.rng.random_bool(if self.wants_land() { 0.7 } else { 0.1 }) {
            let bids = free.into_iter().flat_map(|planet| [kind, None].map(|kind| Deed::Claim(planet.clone(), kind)));
            self.draft.first(bids, from);
        }
    }

    fn act(&mut self, name: &WorldName, world: &World) {
        let route = self.known.routes.iter().choose(self.rng).cloned();
        match world.kind {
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
                if !self.colonise(name, world) && !self.attack(name, world) {
                    self.trade(name, world);
                }
            }
        }
    }

    fn colonise(&mut self, from: &WorldName, world: &World) -> bool {
        let Some(planet) = self.shuffled(|world| world.status == Status::Empty).pop() else { return false };
        world.kind == Kind::Trading
            && self.draft.all_or_nothing(|draft| {
                draft.first((world.police == 0).then_some(Deed::Buy(Purchase::Upgrade(Stat::Police, 1))), from);
                draft.add(Deed::OpenRoute(planet.clone()), from);
                draft.add(Deed::Colonise(planet.clone()), from)
            })
    }

    fn trade(&mut self, from: &WorldName, world: &World) {
        if world.trading == 0 {
            return;
        }
        let (known, seat) = (self.known, &self.me.seat);
        let partners = self.shuffled(|world| known.is_allys(seat, world));
        if partners.len() > world.caravans as usize {
            self.buy(Purchase::Caravan, from);
        }
        self.draft.trade(from, partners.into_iter());
    }

    /// Military is secret, so this goes by a planet's kind, its size and the day.
    fn guess_military(&self, planet: &World) -> u32 {
        let (start, grown) = (self.settings.start(Role::Warring).military, self.known.day / DAYS_A_POINT);
        match planet.kind {
            Kind::Trading if !planet.multi => self.settings.start(Role::Trading).military,
            Kind::Trading => grown,
            _ if planet.population <= self.settings.settlers => start,
            _ if planet.population < self.settings.start(Role::Warring).population => start.saturating_add(grown / 2),
            _ => self.usual_military(),
        }
    }

    fn attack(&mut self, from: &WorldName, world: &World) -> bool {
        let (known, seat) = (self.known, &self.me.seat);
        let mut prey = self.shuffled(|planet| planet.is_inhabited_planet() && !planet.belongs_to(seat));
        let guess = |name: &WorldName| known.world(name).map_or(u32::MAX, |planet| self.guess_military(planet));
        prey.retain(|name| guess(name) < world.military);
        prey.sort_by_key(|name| {
            let planet = known.world(name).ok();
            let settled = planet.is_some_and(|planet| planet.population > self.settings.settlers);
            let telling = settled && world.military - guess(name) >= CLEAR_MARGIN;
            (planet.is_some_and(|planet| known.is_allys(seat, planet)), !telling, guess(name))
        });
        prey.into_iter().any(|planet| self.attack_lawfully(from, planet))
    }

    fn attack_lawfully(&mut self, from: &WorldName, planet: &WorldName) -> bool {
        let (seat, capital) = (&self.me.seat, self.capital);
        self.draft.all_or_nothing(|draft| {
            if draft.plan.galaxy.law(seat, planet) == Ok(Law::Unlicensed) {
                draft.add(Deed::Buy(Purchase::Licence), capital);
            }
            draft.add(Deed::Declare(planet.clone()), capital);
            draft.plan.galaxy.law(seat, planet) == Ok(Law::Lawful) && draft.add(Deed::Attack(planet.clone()), from)
        })
    }

    /// What to keep back for a colony, a licence or a claim.
    fn savings(&self) -> u32 {
        let (settings, player) = (self.settings, &self.me.player);
        let any = |wanted: fn(&World) -> bool| self.known.worlds.values().any(wanted);
        let unarmed_traders = any(|world| world.kind == Kind::Trading && world.is_inhabited_planet() && !world.multi);
        let costs = match player.role {
            Role::Trading if any(|world| world.status == Status::Empty) => {
                [settings.first_police_cost, settings.route_cost, settings.colonise_cost]
            }
            Role::Warring if unarmed_traders && !player.licence => {
                [settings.licence_cost, settings.declare_trading_cost, 0]
            }
            _ if self.wants_land() => [settings.claim_price(player.role), 0, 0],
            _ => [0; 3],
        };
        costs.into_iter().fold(0, u32::saturating_add)
    }

    fn invest(&mut self, worlds: &[(&WorldName, &World)]) {
        let spare = self.draft.plan.exp().saturating_sub(self.savings());
        let Some((name, world)) = worlds.iter().max_by_key(|(_, world)| (world.kind.is_planet(), world.military))
        else {
            return;
        };
        let wishes = match world.population < FEW_PEOPLE && self.rng.random_bool(0.5) {
            true => [4, 2, 1].map(|batches| Purchase::People(self.settings.recruit_people.saturating_mul(batches))),
            false => [3, 2, 1].map(|levels| Purchase::Upgrade(Stat::Military, levels)),
        };
        // Spending forfeits a pass, so an idle seat waits until it can buy plenty at once.
        let worthwhile = if self.draft.plan.deeds.is_empty() { &wishes[..1] } else { &wishes[..] };
        let affordable = worthwhile.iter().find(|wish| self.settings.price(world, **wish) <= spare);
        self.draft.first(affordable.copied().map(Deed::Buy), name);
    }
}
