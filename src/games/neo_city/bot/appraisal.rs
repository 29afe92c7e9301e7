//! What a bot expects each order to be worth, in points at the end of the game.

use std::sync::Arc;

use crate::engine::Seat;
use crate::games::neo_city::map::District;
use crate::games::neo_city::orders::Order;
use crate::games::neo_city::position::Position;
use crate::games::neo_city::purse::Purse;
use crate::games::neo_city::roster::Specialist;
use crate::games::neo_city::state::{Gang, Turf};

/// The share of a rival's Thugs that it expects to find idle.
const IDLE_SHARE: f64 = 0.75;
/// What a well-chosen action brings, beyond plain earning.
const ACTION_WORTH: f64 = 4.0;
/// What a point of the favourite's is worth to a seat that will otherwise lose.
const DESPERATION: f64 = 3.0;

pub struct Idea {
    pub order: Order,
    pub value: f64,
    pub cost: Purse,
    /// The most that it can add.
    pub notoriety: i64,
}

pub struct Appraiser<'a> {
    position: &'a Position<'a>,
    /// The upkeeps still to come.
    paydays: f64,
    /// The living seat, other than its own, that is heading for the highest score, and by how much it leads.
    favourite: Option<(&'a Seat, f64)>,
    /// What a Fund or a Thug is worth: more than its point while there are districts to buy.
    capital: f64,
    /// The districts that it influences and has yet to claim.
    footholds: f64,
    /// The Thugs to keep idle, so that no rival can walk into its home.
    pub garrison: i64,
}

fn sum(purse: Purse) -> f64 {
    (purse.funds + purse.thugs) as f64
}

fn garrison(position: &Position) -> i64 {
    let foes = position.rivals().filter(|(seat, _)| !position.is_partner(seat));
    let army = foes.map(|(_, rival)| rival.funds.min(rival.thugs)).max().unwrap_or(0);
    (army * 2 / 3 - position.settings.war.home_defence).clamp(0, position.gang.thugs / 2)
}

impl<'a> Appraiser<'a> {
    pub fn new(position: &'a Position<'a>) -> Self {
        let paydays = (position.settings.turns - position.city.turn + 1).max(1) as f64;
        let outlook = |position: &Position| position.score() + sum(position.income().total()) * paydays;
        let rivals = position.rivals().filter_map(|(seat, _)| position.game.position(position.city, seat));
        let leads = rivals.map(|rival| (rival.seat, outlook(&rival) - outlook(position)));
        let favourite = leads.max_by(|(_, one), (_, other)| one.total_cmp(other));
        let growing = paydays > 4.0 && position.targets().any(|(_, turf)| turf.owner.is_none());
        let (capital, footholds) = (if growing { 1.5 } else { 1.0 }, position.influenced().count() as f64);
        Self { position, paydays, favourite, capital, footholds, garrison: garrison(position) }
    }

    /// Whether this seat will win unless it is stopped, with time left to stop it.
    pub fn is_threat(&self, seat: &Seat) -> bool {
        (2.0..=5.0).contains(&self.paydays) && self.favourite.is_some_and(|(best, lead)| best == seat && lead > 0.0)
    }

    /// Whether plain earning can no longer win it the game. Second place is worth nothing, so it then gambles.
    pub fn is_desperate(&self) -> bool {
        self.paydays <= 5.0 && self.favourite.is_some_and(|(_, lead)| lead > 0.0)
    }

    pub fn ideas(&self) -> Vec<Idea> {
        let mut ideas = Vec::new();
        for (district, turf) in self.position.targets() {
            match self.position.city.owner(district) {
                None => ideas.extend(self.for_unowned(district, turf).into_iter().flatten()),
                Some((owner, _)) if self.position.is_partner(owner) => {}
                Some((owner, gang)) => ideas.extend(self.for_rivals(district, owner, gang).into_iter().flatten()),
            }
        }
        for (seat, gang) in
            self.position.rivals().filter(|(seat, _)| self.is_favourite(seat) && !self.position.is_partner(seat))
        {
            ideas.extend(self.idea(Order::TipOff(seat.clone()), 0.0));
            let killing = |specialist| {
                let loss = self.specialist_worth(specialist) * self.spite(seat);
                self.idea(Order::Assassinate(seat.clone(), specialist), loss)
            };
            ideas.extend(gang.specialists.iter().filter_map(killing));
        }
        ideas.extend(Specialist::ALL.into_iter().filter_map(|specialist| self.hire(specialist)));
        ideas.extend(self.idea(Order::Expand, (ACTION_WORTH + self.wage_worth()) * (self.paydays - 1.0)));
        ideas.extend(self.bribe());
        ideas
    }

    fn wage_worth(&self) -> f64 {
        let earned = |order| self.worth(self.position.terms(&order).payout);
        earned(Order::Launder).max(earned(Order::HireThugs))
    }

    /// Once the penalties have begun, a bribe also buys room to go on taking districts.
    fn bribe(&self) -> Option<Idea> {
        let hemmed_in = self.position.gang.notoriety >= self.position.settings.notoriety.rumours_from;
        let likely = self.position.chance(&self.position.terms(&Order::Bribe)).0 >= 0.5;
        self.idea(Order::Bribe, if hemmed_in && likely { 3.0 * ACTION_WORTH * self.paydays } else { 0.0 })
    }

    /// What Funds and Thugs are worth to it. Most things take both, so it counts a glut of either for less.
    fn worth(&self, purse: Purse) -> f64 {
        let Purse { funds, thugs } = self.position.gang.purse();
        let rate = |own: i64, other: i64| if own > 2 * other + 4 && self.paydays > 1.0 { 0.4 } else { self.capital };
        purse.funds as f64 * rate(funds, thugs) + purse.thugs as f64 * rate(thugs, funds)
    }

    /// An order that brings `prize` if it succeeds, unless it is worth nothing.
    fn idea(&self, order: Order, prize: f64) -> Option<Idea> {
        let (position, terms) = (self.position, self.position.terms(&order));
        let chance = position.chance(&terms).0;
        let victim = terms.victim.as_ref().and_then(|seat| position.city.seats.get_key_value(seat));
        let harm = victim
            .map_or(0.0, |(seat, gang)| (self.heat(gang, terms.victim_notoriety) + sum(terms.loot)) * self.spite(seat));
        let success = prize + harm + self.worth(terms.loot) - self.heat(position.gang, terms.notoriety);
        let failure = -sum(terms.failure_loss) - self.heat(position.gang, terms.failure_notoriety);
        let success = if self.is_desperate() { success * 1.5 } else { success };
        let value = chance * success + (1.0 - chance) * failure - self.worth(terms.cost);
        (value > 0.0).then_some(Idea { order, value, cost: terms.cost, notoriety: terms.notoriety })
    }

    /// What a change of Notoriety costs a seat: little at first, and everything at the end.
    fn heat(&self, gang: &Gang, change: i64) -> f64 {
        let out = self.position.settings.notoriety.out_from as f64;
        let burden = |notoriety: i64| {
            let notoriety = notoriety.max(0) as f64;
            0.4 * notoriety + (40.0 + 12.0 * self.paydays) * (notoriety / out).min(1.0).powi(6)
        };
        burden(gang.notoriety + change) - burden(gang.notoriety)
    }

    /// What it gains from each point that a rival loses.
    fn spite(&self, seat: &Seat) -> f64 {
        match self.is_favourite(seat) {
            true if self.is_desperate() => DESPERATION,
            true => 1.0,
            false => 0.1,
        }
    }

    /// Only against this seat is harm alone worth an action.
    fn is_favourite(&self, seat: &Seat) -> bool {
        self.favourite.is_some_and(|(best, _)| best == seat)
    }

    fn district_worth(&self, district: &District) -> f64 {
        sum(district.yields) * self.paydays + self.position.points_for(district) as f64
    }

    fn for_unowned(&self, district: &Arc<District>, turf: &Turf) -> [Option<Idea>; 3] {
        let (position, worth) = (self.position, self.district_worth(district));
        let rivals = turf.influence.iter().filter(|seat| *seat != position.seat).count() as f64;
        let influence = || {
            let (claim, price) = (&position.settings.claim, sum(district.yields));
            let saving = price * (claim.cost - claim.cost_with_influence) as f64 * self.capital;
            let profit = worth - price * (1 + claim.cost_with_influence) as f64;

            self.idea(Order::Influence(district.clone()), saving.min(profit) / (1.0 + self.footholds + rivals))
        };
        [
            self.idea(Order::Claim(district.clone()), worth / (1.0 + 0.3 * rivals)),
            (!turf.influence.contains(position.seat)).then(influence).flatten(),
            district.special().and_then(|_| self.idea(Order::Raid(district.clone()), 0.0)),
        ]
    }

    fn for_rivals(&self, district: &Arc<District>, owner: &Seat, gang: &Gang) -> [Option<Idea>; 3] {
        let harm =
            |order: fn(_) -> Order, prize| self.is_favourite(owner).then(|| self.idea(order(district.clone()), prize));
        [
            harm(Order::Raid, 0.0).flatten(),
            harm(Order::Bomb, sum(district.yields)).flatten(),
            self.war(district, owner, gang),
        ]
    }

    /// With enough Thugs for good odds, or else with all that it can pay for.
    fn war(&self, district: &Arc<District>, owner: &Seat, defender: &Gang) -> Option<Idea> {
        let Position { gang, settings, .. } = *self.position;
        let idle = (defender.thugs as f64 * IDLE_SHARE) as i64;
        let lead = self.position.war_lead(district, defender) - idle;
        let means = (gang.thugs - self.garrison).min(gang.funds / settings.war.funds_per_thug.max(1));
        let thugs = (i64::from(settings.die) / 2 - lead).max(1).min(means);
        let chance = settings.war_chance(lead + thugs).0;
        if thugs < 1 || chance < 0.4 {
            return None;
        }
        let worth = self.district_worth(district);
        let ruin = if defender.lives_in(district) { 2.0 * worth + sum(defender.purse()) } else { worth };
        let losses = (idle / settings.war.loss_divisor).min(settings.war.most_losses) as f64;
        let harm = chance * ruin + losses + self.heat(defender, settings.war_notoriety(defender));
        self.idea(Order::War(district.clone(), thugs), chance * worth + harm * self.spite(owner))
    }

    fn specialist_worth(&self, specialist: Specialist) -> f64 {
        let each_turn = match specialist {
            Specialist::Captain => 4.0,
            Specialist::Banker | Specialist::Hacker => 3.5,
            Specialist::Recruiter => 2.0,
            Specialist::Accountant | Specialist::RightHandMan => 1.8,
            Specialist::CommunityMember if self.capital > 1.0 => 1.8,
            Specialist::PoliceChief | Specialist::Policeman | Specialist::Hitman => 2.0,
            Specialist::CommunityMember | Specialist::Lawyer | Specialist::Judge => 0.3,
        };
        self.position.settings.score.specialist as f64 + each_turn * (self.paydays - 1.0)
    }

    fn hire(&self, specialist: Specialist) -> Option<Idea> {
        let peer = self.position.gang.specialists.peer(specialist);
        let gain = self.specialist_worth(specialist) - peer.map_or(0.0, |peer| self.specialist_worth(peer));
        (gain > 0.0).then(|| self.idea(Order::Hire(specialist), gain)).flatten()
    }
}
