//! Bots: they work their Jobs, sell what they brew, buy the Nod and go for the Crown.

mod capers;
mod fights;
mod hustle;
mod routes;
mod talk;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::choices::Chair;
use super::city::District;
use super::jobs::Job;
use super::picks::FACES;
use super::standing::ranked;
use super::state::Phase;
use super::view::View;
use crate::engine::BotRng;

/// Markers that a bot keeps free of stakes, so that it can still act.
const WORKING_MARKERS: u32 = 4;

pub fn orders(view: &View, rng: &mut BotRng) -> Vec<String> {
    let Some(chair) = view.chair() else { return talk::verdicts(&view.known) };
    match view.known.phase {
        Phase::Shadows => [chair.morning_orders(rng), chair.standing_orders(rng), chair.talk(rng)].concat(),
        Phase::Play => [chair.talk(rng), chair.plan_the_day(rng)].concat(),
        Phase::Standoff => chair.defence(),
        Phase::Pinned => vec![chair.attack().to_string()],
        Phase::Claim => chair.pleads(rng),
        Phase::Verdict | Phase::Over => Vec::new(),
    }
}

impl Chair<'_> {
    fn morning_orders(self, rng: &mut BotRng) -> Vec<String> {
        let Self { settings, kingdom, seat, me } = self;
        let mut faces = kingdom.best_faces(settings, seat);
        faces.sort_by_key(|face| me.split(settings, kingdom.mash + face, &[]).is_none());
        faces.extend(faces.is_empty().then_some(1));
        let mut orders = vec![ranked("draft", faces)];
        let outlets = me.boss.iter().flat_map(|boss| boss.land()).filter(|next| self.is_outlet(**next));
        let outlets: Vec<&District> = outlets.collect();
        orders.extend((!outlets.is_empty()).then(|| ranked("split", outlets)));
        if kingdom.harbormaster() == Some(seat) {
            let brews = |mash: &u32| (1..=FACES).map(|face| me.muscle_on(settings, mash + face)).sum::<u32>();
            orders.extend((1..=FACES).max_by_key(brews).map(|mash| format!("mash {mash}")));
        }
        orders.extend(kingdom.has_offers().then(|| self.offer(rng)).flatten());
        orders
    }

    /// Takes the Job that pays best for its trouble, or gives up one that has gone sour.
    fn offer(self, rng: &mut BotRng) -> Option<String> {
        let Self { kingdom, me, .. } = self;
        if self.has_respect() {
            return me.jobs.first().map(|needless| format!("drop {needless}"));
        }
        if let Some(sour) = me.jobs.iter().find(|job| self.promise(**job) == 0 || rng.random_ratio(1, 15)) {
            return Some(format!("drop {sour}"));
        }
        let spare = me.reserves.saturating_sub(WORKING_MARKERS - u32::from(me.jobs.is_empty()));
        let mut jobs: Vec<Job> = kingdom.jobs.market.clone();
        jobs.retain(|job| job.stake() <= spare && self.promise(*job) > 0);
        jobs.sort_by_cached_key(|job| std::cmp::Reverse(self.promise(*job)));
        (!jobs.is_empty() && me.jobs.len() < 2).then(|| ranked("take", jobs))
    }

    fn standing_orders(self, rng: &mut BotRng) -> Vec<String> {
        let mut orders = Vec::new();
        if rng.random_ratio(1, 4) {
            orders.extend(["defend ask", "defend hold", "defend ambush"].choose(rng).map(|order| (*order).to_owned()));
            orders.extend(["attack 0", "attack 0", "attack 3 min=2"].choose(rng).map(|order| (*order).to_owned()));
            orders.push(ranked("flee", self.me.safehouse));
        }
        orders
    }
}
