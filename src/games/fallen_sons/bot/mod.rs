//! A bot that masses its henchmen, takes the cheapest ground, keeps them fed, and spends spare AP on intrigue.

mod conquest;
mod intrigue;
mod shadows;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::draft::Draft;
use super::orders::{Action, Deed};
use super::questions;
use super::settings::Settings;
use super::state::City;
use super::terms::{Commodity, Place, Post, Skill};
use super::view::View;
use crate::engine::words::Worded;
use crate::engine::{BotRng, Options, Seat};

/// How often it gives an AP to intrigue even when it has better things to do, so as not to be predictable.
const WHIM: f64 = 0.2;
/// What bots call their characters.
pub const NAMES: [&str; 6] = ["Magpie", "Deacon", "Ratchet", "Widow", "Tallow", "Locket"];

struct Bot<'a> {
    settings: &'a Settings,
    view: &'a View,
    seat: &'a Seat,
    draft: Draft<'a>,
    rng: &'a mut BotRng,
    day: u64,
    /// Supplies that its draws should bring in this week.
    drawn: u64,
    /// Every place, in the order that it prefers equal ones this week. By name, it would favour one side of the map.
    tastes: Vec<&'a Place>,
}

pub fn orders(settings: &Settings, view: &View, rng: &mut BotRng) -> Vec<String> {
    let Some(seat) = &view.me else {
        let questions = questions::briefing(settings, &view.known).questions;
        return questions.iter().filter_map(|question| question.answers.choose(rng).cloned()).collect();
    };
    let Ok(draft) = Draft::new(settings, &view.known, seat) else { return Vec::new() };
    let mut tastes: Vec<&Place> = settings.map.places().collect();
    tastes.shuffle(rng);
    let mut bot = Bot { settings, view, seat, draft, rng, day: 1, drawn: 0, tastes };
    bot.play();
    bot.draft.finish()
}

/// Spends the spare points, favouring combat.
pub fn skills(settings: &Settings, rng: &mut BotRng) -> Options {
    let usual = settings.skill_default.min(settings.skill_max).min(settings.skill_points / Skill::ALL.len() as u64);
    let mut spare = settings.skill_points - usual * Skill::ALL.len() as u64;
    let level = |skill: &Skill| {
        let most = spare.min(settings.skill_max - usual);
        let raised = rng.random_range(if *skill == Skill::Combat { most / 2 } else { 0 }..=most);
        spare -= raised;
        (skill.to_string(), (usual + raised).to_string())
    };
    Skill::ALL.iter().map(level).collect()
}

impl Bot<'_> {
    fn play(&mut self) {
        self.release_captives();
        self.muster();
        self.mind_hq();
        self.deal_with_intruders();
        if self.draft.gang().infiltrating {
            self.work_under_cover();
        } else if self.chance(WHIM) {
            self.intrigue();
        }
        while self.draft.plan.points_left() > 0 && self.spend() {}
        if self.draft.gang().supplies > self.settings.start_supplies / 2 && self.chance(WHIM) {
            self.add(Action { supplies: 1, ..Deed::Resist.into() });
        }
    }

    /// Adds the most pressing order that it can.
    fn spend(&mut self) -> bool {
        let is_weak = self.city().henchmen(self.seat) < self.settings.start_henchmen;
        (self.is_sprinting() && self.conquer())
            || self.provision()
            || (is_weak && self.hire())
            || self.plot()
            || self.conquer()
            || self.hire()
            || self.intrigue()
    }

    fn chance(&mut self, odds: f64) -> bool {
        self.rng.random_bool(odds)
    }

    fn city(&self) -> &City {
        self.draft.city()
    }

    /// Adds an order, on the same day as the last or a little later.
    fn add(&mut self, action: impl Into<Action>) -> bool {
        let action = action.into();
        let is_dated = action.deed.undated().is_none();
        let is_added = self.draft.add(Action { day: is_dated.then_some(self.day), ..action });
        if is_added && is_dated {
            self.day = self.settings.days.min(self.day + self.rng.random_range(0..=2));
        }
        is_added
    }

    fn first(&mut self, actions: impl IntoIterator<Item = impl Into<Action>>) -> bool {
        actions.into_iter().any(|action| self.add(action))
    }

    fn own(&self) -> Vec<Place> {
        let is_own = |place: &&Place| self.city().territories.contains_key(place) && self.city().owns(self.seat, place);
        self.tastes.iter().copied().filter(is_own).cloned().collect()
    }

    fn garrison(&self, place: &Place) -> u64 {
        self.city().heads(self.seat, &Post::Garrison(place.clone()))
    }

    /// The supplies that should be left after this week's upkeep.
    fn larder(&self) -> u64 {
        (self.draft.gang().supplies + self.drawn).saturating_sub(self.city().upkeep(self.settings, self.seat))
    }

    /// Draws supplies if henchmen would otherwise desert. On the last turn only the score counts.
    fn provision(&mut self) -> bool {
        let is_short = self.larder().saturating_mul(self.settings.cap_ratio) < self.city().henchmen(self.seat);
        is_short && self.view.turn < self.view.turns && self.draw(Commodity::Supplies)
    }

    fn draw(&mut self, commodity: Commodity) -> bool {
        let by_die = u64::from(self.settings.draw_die).div_ceil(2);
        let yields = self.own().into_iter().filter_map(|from| {
            let stock = self.city().territories.get(&from).filter(|it| it.commodity == commodity)?.stock;
            let carried = self.garrison(&from) / self.settings.draw_divisor;
            Some((stock.min(carried.max(by_die)), carried > by_die, from))
        });
        let Some((expected, by_henchmen, from)) = yields.max().filter(|(expected, ..)| *expected > 1) else {
            return false;
        };
        let is_added = self.add(Deed::Draw { from, by_henchmen });
        if is_added && commodity == Commodity::Supplies {
            self.drawn += expected;
        }
        is_added
    }

    /// Turns spare supplies into henchmen, once a week, or else goes for more supplies.
    fn hire(&mut self) -> bool {
        let Ok([pay, get]) = self.settings.lot(Commodity::Supplies, Commodity::Henchmen) else { return false };
        let room =
            self.larder().saturating_mul(self.settings.cap_ratio).saturating_sub(self.city().henchmen(self.seat));
        let lots = room / (get + pay * self.settings.cap_ratio);
        let has_traded = self.draft.plan.tasks.iter().any(|task| matches!(task.action.deed, Deed::Trade { .. }));
        let amount = (lots * pay).min(self.settings.start_supplies);
        let trade = Deed::Trade { amount, sold: Commodity::Supplies, bought: Commodity::Henchmen };
        let wanted = if room > self.settings.start_henchmen { Commodity::Henchmen } else { Commodity::Supplies };
        let is_worth_it = !has_traded && amount >= pay && lots * get > self.settings.recruits;
        (is_worth_it && self.add(trade)) || (!self.chance(WHIM) && self.draw(wanted))
    }

    /// Tries a plot at better than even odds, with power to tip them.
    fn plot(&mut self) -> bool {
        let (known, gang) = (&self.view.known, self.draft.plan.gang);
        let tried = |deed: &Deed| self.draft.plan.tasks.iter().any(|task| task.action.deed == *deed);
        let open = known.territories.iter().filter(|(name, it)| it.plot.open && known.has_foothold(self.seat, name));
        let attempts = open.filter_map(|(name, territory)| {
            let with = self.garrison(name).min(territory.plot.difficulty / 2);
            let likely = gang.skill(territory.plot.skill()) + with + u64::from(self.settings.check_die) / 3;
            let (power, deed) = (territory.plot.difficulty.saturating_sub(likely), Deed::Plot(name.clone()));
            (power <= gang.power && !tried(&deed)).then(|| Action {
                with: Some(with).filter(|it| *it > 0),
                power,
                ..deed.into()
            })
        });
        let attempts: Vec<Action> = attempts.collect();
        self.first(attempts)
    }
}
