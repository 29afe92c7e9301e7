//! The bot's open warfare: where to gather, what to attack, and how to keep its HQ.

use super::Bot;
use crate::games::fallen_sons::orders::{Action, Deed};
use crate::games::fallen_sons::terms::{Commodity, Place, Post, Skill};

/// Henchmen left in a territory that borders a rival's.
const PICKET: u64 = 2;
/// And at its HQ.
const HQ_GUARD: u64 = 4;
/// The most power that it stakes on one fight.
const STAKE: u64 = 3;

impl Bot<'_> {
    /// The likely defence of a place: its garrison if that is in sight, and a guess if not.
    pub(super) fn defence(&self, place: &Place) -> u64 {
        let seen = self.view.holdings().find(|holding| holding.name == *place).and_then(|holding| holding.garrison);
        let guess = match (self.city().owner(place), self.settings.map.0.get(place)) {
            (Some(_), _) => self.settings.start_henchmen / 2,
            (None, Some(site)) => site.locals,
            (None, None) => self.settings.position_guard,
        };
        seen.unwrap_or(guess) + self.city().territories.get(place).map_or(0, |territory| territory.fort)
    }

    /// Each place that it could attack, with the territory to attack from, the most tempting first.
    fn fronts(&self) -> Vec<(Place, Place)> {
        let mut fronts = Vec::new();
        for source in self.own() {
            let targets =
                self.settings.map.bordering(&source).into_iter().filter(|it| !self.city().owns(self.seat, it));
            fronts.extend(targets.map(|target| (target.clone(), source.clone())));
        }
        fronts.sort_by_cached_key(|(target, _)| {
            let worth = match self.city().territories.get(target) {
                Some(territory) if territory.commodity == Commodity::Supplies => self.settings.score_territory * 3,
                Some(_) => self.settings.score_territory * 2,
                None => self.settings.score_position,
            };
            (self.defence(target).cast_signed() - worth.cast_signed(), self.tastes.iter().position(|it| *it == target))
        });
        fronts
    }

    fn borders_a_rival(&self, territory: &Place) -> bool {
        self.settings.map.neighbours(territory).any(|next| self.city().rival_in(self.seat, next).is_some())
    }

    /// How many henchmen stay behind in a place of its own.
    fn guard_for(&self, place: &Place) -> u64 {
        match self.draft.gang().hq.as_ref() == Some(place) {
            true => HQ_GUARD,
            false if self.borders_a_rival(place) => PICKET,
            false => 0,
        }
    }

    /// Sends all who can be spared to a rival's HQ on its ground, or else to the best front.
    pub(super) fn muster(&mut self) {
        let mut hqs = self.view.rivals().filter_map(|rival| rival.gang.hq.clone());
        let rally = hqs.find(|hq| self.city().owns(self.seat, hq));
        let rally = rally.or_else(|| self.fronts().into_iter().next().map(|(_, source)| source));
        let Some(to) = rally.filter(|_| !self.draft.gang().infiltrating) else { return };
        let places = self.view.holdings().filter(|holding| holding.yours).map(|holding| &holding.name);
        let spare = |place: &Place| self.garrison(place).saturating_sub(self.guard_for(place));
        let mut posts: Vec<(Post, u64)> = places.map(|place| (Post::Garrison(place.clone()), spare(place))).collect();
        posts.push((Post::Reserve, self.draft.gang().reserve));
        let most = usize::try_from(self.settings.max_orders / 2).unwrap_or(0);
        for (from, heads) in posts.into_iter().filter(|(_, heads)| *heads > 0).take(most) {
            self.add(Deed::Send { heads, from, to: to.clone() });
        }
    }

    /// Whether this week can end the game, so that nothing need be left to hold the ground.
    pub(super) fn is_sprinting(&self) -> bool {
        let within_reach = self.own().len() as u64 + self.draft.plan.points_left();
        self.view.turn >= self.view.turns || within_reach >= self.settings.win_territories
    }

    /// An attack that should win and leave a garrison, allowing for the losses of this week's earlier fights.
    pub(super) fn attack(&self, target: &Place, from: Post) -> Option<Action> {
        let is_fight = |deed: &Deed| matches!(deed, Deed::Attack { .. } | Deed::Assault(_));
        let fights = self.draft.plan.tasks.iter().filter(|task| is_fight(&task.action.deed)).count() as u64;
        let losses = fights * u64::from(self.settings.winner_die) * 2 / 3;
        let guard = match &from {
            Post::Garrison(source) if !self.is_sprinting() => self.guard_for(source),
            _ => 0,
        };
        let heads = self.city().heads(self.seat, &from).saturating_sub(guard);
        let force = heads.saturating_sub(losses);
        if force < u64::from(self.settings.winner_die) && from != Post::Base && !self.is_sprinting() {
            return None;
        }
        let gang = self.draft.gang();
        let likely = force + gang.skill(Skill::Combat) + u64::from(self.settings.check_die) / 3;
        let power = (self.defence(target) + 1).saturating_sub(likely);
        let with = (guard > 0).then_some(force.max(1));
        (power <= gang.power.min(STAKE)).then(|| Action {
            power,
            with,
            ..Deed::Attack { target: target.clone(), from }.into()
        })
    }

    pub(super) fn conquer(&mut self) -> bool {
        let assaults = self.view.rivals().map(|rival| Deed::Assault(rival.seat.clone()));
        let is_new = |deed: &Deed| self.draft.plan.tasks.iter().all(|task| task.action.deed != *deed);
        let mut blows: Vec<Action> = assaults.filter(is_new).map(Action::from).collect();
        let fronts = self.fronts().into_iter();
        blows.extend(fronts.filter_map(|(target, source)| self.attack(&target, Post::Garrison(source))));
        self.first(blows)
    }

    /// Leaves an HQ on enemy ground, or stands by it; and replaces one that is gone.
    pub(super) fn mind_hq(&mut self) {
        let gang = self.draft.plan.gang;
        if let Some(hq) = gang.hq.as_ref().filter(|hq| self.city().rival_in(self.seat, hq).is_some()) {
            let mut refuges: Vec<&Place> = self.settings.map.neighbours(hq).collect();
            refuges.sort_by_key(|refuge| !self.city().owns(self.seat, refuge));
            let stands = gang.power > STAKE && self.chance(0.5);
            let flights = refuges.into_iter().map(|to| Deed::Flee { to: to.clone(), drama: gang.drama > 0 });
            if stands || !self.first(flights) {
                self.add(Action { power: gang.power, ..Deed::DefendHq.into() });
            }
        }
        if self.draft.gang().hq.is_none() {
            let mut sites = self.own();
            sites.sort_by_key(|site| self.borders_a_rival(site));
            sites.extend(self.draft.gang().at.clone());
            self.first(sites.into_iter().map(Deed::Hq));
        }
    }

    pub(super) fn frontier(&self) -> Vec<Place> {
        self.own().into_iter().filter(|territory| self.borders_a_rival(territory)).collect()
    }
}
