//! A bot's Play: the first of its aims that it can do something about.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::super::choices::Chair;
use super::super::city::{District, Venue};
use super::super::forecast::Forecast;
use super::super::pieces::{Barrels, Crew, Mob};
use super::super::plays::{Play, Way};
use super::routes::RUNNER;
use crate::engine::BotRng;

/// One Play in this many is any legal one, so that bots cannot be read and do not all play alike.
const WHIM: u32 = 20;
/// After these, a needless loan or Rat Card could cost it the Crown.
const WHIMSICAL_DAYS: u32 = 5;
const LONGEST_QUEUE: usize = 6;
/// Barrels that are worth a Play to sell, or a fight to take.
const WORTHWHILE: u32 = 2;
/// With fewer Runners it hires more.
const THIN: u32 = 7;

impl Chair<'_> {
    /// Queues its Plays, as far as it can foresee: until the Day is spent, or dice or the police take over.
    pub fn plan_the_day(self, rng: &mut BotRng) -> Vec<String> {
        let mut forecast = Forecast::new(self.settings, self.kingdom, self.seat);
        let mut plays = Vec::new();
        while plays.len() < LONGEST_QUEUE {
            let kingdom = &forecast.kingdom;
            let play = Chair { kingdom, me: &kingdom[self.seat], ..self }.best_play(rng);
            plays.push(play.to_string());
            let goes_on = !matches!(play, Play::LayLow | Play::Crown | Play::Rat) && forecast.play(&play).is_ok();
            if !goes_on || forecast.is_fighting() || forecast.kingdom[self.seat].ledger == 0 {
                break;
            }
        }
        plays
    }

    pub fn has_respect(self) -> bool {
        self.kingdom.respect(self.settings, self.seat) >= self.settings.crown_respect.into()
    }

    fn best_play(self, rng: &mut BotRng) -> Play {
        if self.kingdom.day <= WHIMSICAL_DAYS && !self.may(&Play::Crown) && rng.random_ratio(1, WHIM) {
            return self.plays().choose(rng).cloned().unwrap_or(Play::LayLow);
        }
        let aims = [
            Self::go_for_the_crown,
            Self::raise_a_boss,
            Self::work_jobs,
            Self::buy_influence,
            Self::sell,
            Self::shake_down,
            Self::rob,
            Self::supply_outlets,
            Self::grow,
            Self::tidy_up,
        ];
        aims.iter().find_map(|aim| aim(self).filter(|play| self.may(play))).unwrap_or(Play::LayLow)
    }

    fn first(self, plays: impl IntoIterator<Item = Play>) -> Option<Play> {
        plays.into_iter().find(|play| self.may(play))
    }

    /// With Respect and the Nod, it clears its debts and gets its Boss into High Society, by force if need be.
    fn go_for_the_crown(self) -> Option<Play> {
        let Self { settings, kingdom, seat, me } = self;
        if !kingdom.has_nod(settings, seat) || !self.has_respect() {
            return None;
        }
        let society = || District::all().filter(|district| district.venue() == Venue::Society);
        let venues: Vec<District> = society().filter(|district| kingdom.is_safe(seat, *district)).collect();
        let boss = me.boss.filter(|boss| !venues.contains(boss));
        let march = || boss.and_then(|boss| self.march(boss, Crew { runners: 0, boss: true }, &venues));
        let held: Vec<District> = society().filter(|district| kingdom.rival_at(seat, *district).is_some()).collect();
        let storm = || boss.and_then(|_| self.campaign(&held, false));
        self.first([Play::Crown, Play::Repay]).or_else(march).or_else(storm)
    }

    fn raise_a_boss(self) -> Option<Play> {
        let wards = self.me.turf().chain(District::all()).filter(|district| district.venue() == Venue::Ward);
        self.me.boss.is_none().then(|| self.first(wards.map(Play::Rise)))?
    }

    fn work_jobs(self) -> Option<Play> {
        let mut jobs = if self.has_respect() { Vec::new() } else { self.me.jobs.clone() };
        jobs.sort_by_key(|job| Reverse(job.respect()));
        jobs.into_iter().find_map(|job| self.work_on(job))
    }

    fn buy_influence(self) -> Option<Play> {
        let Self { settings, kingdom, seat, me } = self;
        let influence = kingdom.influence(seat);
        let Some(price) = settings.bribe_price(influence) else { return Some(Play::Repay) };
        let first = influence <= settings.start_influence && me.marks == 0 && me.ledger > Play::Bribe.cost();
        Some(if me.cash < price && me.cash + settings.loan >= price && first { Play::Loan } else { Play::Bribe })
    }

    /// Its Districts with barrels worth a Play, fullest first, unless a Job needs them.
    fn stashes(self) -> Vec<District> {
        let mut stashes: Vec<District> = self.me.turf().filter(|at| self.stock(*at).total() >= WORTHWHILE).collect();
        stashes.sort_by_key(|at| Reverse(self.stock(*at).total()));
        if !stashes.is_empty() && self.is_hoarding() { Vec::new() } else { stashes }
    }

    fn sell(self) -> Option<Play> {
        self.first(self.stashes().into_iter().filter_map(|at| self.sale(at)))
    }

    fn shake_down(self) -> Option<Play> {
        (self.me.turf().count() >= 3).then_some(Play::Extort)
    }

    fn rob(self) -> Option<Play> {
        let Self { kingdom, seat, .. } = self;
        let rich = |at: &District| kingdom.districts[*at].total() > WORTHWHILE && kingdom.rival_at(seat, *at).is_some();
        self.strike(&District::all().filter(rich).collect::<Vec<_>>(), false)
    }

    fn supply_outlets(self) -> Option<Play> {
        let speakeasy = |at: &District| at.venue() == Venue::Speakeasy && self.kingdom.is_safe(self.seat, *at);
        let outlets: Vec<District> = District::all().filter(speakeasy).collect();
        let own: Vec<District> = outlets.iter().copied().filter(|at| self.is_outlet(*at)).collect();
        let goals = if self.me.mob == Mob::Vipers && !own.is_empty() { own } else { outlets };
        self.stashes().into_iter().filter(|from| !goals.contains(from)).find_map(|from| self.carry(from, &goals))
    }

    /// More Districts mean more Stills and more to extort.
    fn grow(self) -> Option<Play> {
        let Self { settings, kingdom, seat, me } = self;
        let settle = |from: District| {
            let empty = from.connected().filter(|to| kingdom.is_empty(*to));
            let to = empty.max_by_key(|to| kingdom.districts[*to].total() * 2 + to.pressure())?;
            self.trip(Way::Move, from, to, RUNNER, Barrels::default())
        };
        let crowded = me.turf().filter(|from| me.crew(*from).size() > 2).find_map(settle);
        let thin = kingdom.runners_in_play(seat) < THIN.min(settings.runner_limit - 2);
        let rebuild = || {
            self.first(
                [Play::Recruit(3)].into_iter().chain(me.turf().map(Play::Secure).filter(|_| me.safehouse.is_none())),
            )
        };
        crowded.or_else(|| thin.then(rebuild)?)
    }

    fn tidy_up(self) -> Option<Play> {
        let cooled = Play::Consigliere(self.seat.clone(), 1);
        self.first([cooled]).or((self.me.ledger == 1).then_some(Play::Collect))
    }
}
