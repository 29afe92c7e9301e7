//! An awaited seat's legal choices, ready to copy.

use serde::Serialize;

use super::city::{District, Note, Venue};
use super::forecast::{self, Forecast};
use super::orders::Order;
use super::pieces::{Barrels, Crew, Liquor, Mob};
use super::plays::{Amount, FightOrder, Load, Play, Trip, Way};
use super::review;
use super::settings::Settings;
use super::standing::ranked;
use super::standoff::Stand;
use super::state::{Kingdom, Phase, Player};
use crate::engine::{Seat, Verdict, words};

#[derive(Serialize)]
pub struct Choice {
    pub line: String,
    pub note: String,
}

/// The game from one seat's chair.
#[derive(Clone, Copy)]
pub struct Chair<'a> {
    pub settings: &'a Settings,
    pub kingdom: &'a Kingdom,
    pub seat: &'a Seat,
    pub me: &'a Player,
}

impl Chair<'_> {
    pub fn choices(self) -> Vec<Choice> {
        match self.kingdom.phase {
            _ if !self.kingdom.awaits(self.seat) => Vec::new(),
            Phase::Shadows => self.morning(),
            Phase::Play => self.plays().iter().filter_map(|play| self.play_choice(play)).collect(),
            Phase::Standoff => self.stands(),
            Phase::Pinned => self.fight_orders().into_iter().filter_map(|order| self.fight_choice(order)).collect(),
            Phase::Claim => self.pleas(),
            Phase::Verdict | Phase::Over => Vec::new(),
        }
    }

    pub fn may(self, play: &Play) -> bool {
        play.signature().is_none_or(|mob| mob == self.me.mob)
            && !matches!(play, Play::Go(trip) if trip.is_possible(self.settings).is_err())
            && self.kingdom.vet_play(self.settings, self.seat, play).is_ok()
    }

    fn morning(self) -> Vec<Choice> {
        let Self { settings, kingdom, seat, me } = self;
        let mut choices = Vec::new();
        let mut offer = |line: String, note: &str| choices.push(Choice { line, note: note.into() });
        if !kingdom.pool.is_empty() {
            offer(ranked("draft", kingdom.best_faces(settings, seat)), "The dice that you want, best first.");
        }
        let boss = me.boss.filter(|boss| kingdom.pool.iter().any(|face| kingdom.mash + face == boss.still()));
        let splits: Vec<_> =
            boss.iter().flat_map(|boss| boss.land()).filter(|next| !me.crew(**next).is_empty()).collect();
        if splits.len() > 1 {
            offer(ranked("split", splits), "If your Boss's District brews, so does the first of these.");
        }
        if kingdom.harbormaster() == Some(seat) {
            offer(
                format!("mash {}", kingdom.mash),
                "You hold the most Docks, so you may name tomorrow's Mash, 1 to 6.",
            );
        }
        if kingdom.has_offers() {
            let affordable: Vec<_> = kingdom.jobs.market.iter().filter(|job| job.stake() <= me.reserves).collect();
            if !affordable.is_empty() {
                let note =
                    "You get one Job, and its stake may leave your Ledger short. Keep those that you want, best first.";
                offer(ranked("take", affordable), note);
            }
            me.jobs.iter().for_each(|job| offer(format!("drop {job}"), "Instead of taking one: frees its stake."));
        }
        choices
    }

    /// One of each Play that is legal now: for each District where it can be made, and with all that is there.
    pub fn plays(self) -> Vec<Play> {
        let Self { settings, kingdom, seat, me } = self;
        let mut plays = vec![Play::Crown];
        plays.extend(me.turf().filter_map(|district| self.sale(district)));
        let hires = kingdom.spare_runners(settings, seat).min((me.cash / settings.recruit_price).min(2) as u32);
        plays.extend([Play::Bribe, Play::Extort, Play::Recruit(hires.max(1))]);
        let own_first = || me.turf().chain(District::all());
        plays.extend(own_first().map(Play::Secure).find(|play| self.may(play)));
        let wards = own_first().filter(|district| district.venue() == Venue::Ward);
        plays.extend(wards.map(Play::Rise).find(|play| self.may(play)));
        for way in [Way::Move, Way::Stealth, Way::Skiff, Way::Tunnel] {
            let trips = me.turf().filter_map(|from| self.trips(way, from).next()).map(Play::Go);
            plays.extend(trips.take(if way == Way::Skiff { 1 } else { usize::MAX }));
        }
        plays.extend(kingdom.seats.keys().map(|owner| Play::Consigliere(owner.clone(), 1)));
        plays.extend([Play::Loan, Play::Repay, Play::Rat, Play::Collect, Play::LayLow]);
        plays.retain(|play| self.may(play));
        plays
    }

    /// What a District's barrels are good for where they lie.
    pub fn sale(self, district: District) -> Option<Play> {
        let stock = self.kingdom.districts[district];
        let moonshine = (stock.moonshine > 0).then_some(Amount::Exactly(stock.moonshine));
        match district.venue() {
            Venue::Speakeasy => (!stock.is_empty()).then(|| Play::Unload(district, stock.into())),
            Venue::Society => (stock.rum > 0).then(|| Play::Unload(district, Barrels { moonshine: 0, ..stock }.into())),
            Venue::Dock => Some(Play::Trade(district, moonshine?)),
            Venue::Ward => Some(Play::Peddle(district, moonshine?)),
        }
    }

    /// To each place that this way reaches, the peaceful ones first.
    fn trips(self, way: Way, from: District) -> impl Iterator<Item = Trip> {
        let Self { settings, kingdom, seat, me } = self;
        let (crew, stock, most) = (me.crew(from), kingdom.districts[from], settings.signature_limit);
        let (crew, barrels) = match way {
            Way::Move if crew.runners == 0 => (crew, stock),
            Way::Move => (Crew { runners: 1, boss: false }, stock),
            Way::Stealth | Way::Skiff => (crew.losses(most), Barrels::default()),
            Way::Tunnel => (Crew::default(), stock.up_to(most, Liquor::Rum)),
        };
        let reached = move |to: &District| way == Way::Skiff || way == Way::Tunnel || from.connects(*to);
        let mut ends: Vec<District> = District::all().filter(reached).collect();
        ends.sort_by_key(|to| (!kingdom.is_safe(seat, *to), barrels.is_empty() == me.controls(*to)));
        let trips = ends.into_iter().map(move |to| Trip::new(way, from, to, crew, barrels));
        trips.filter(move |trip| self.may(&Play::Go(*trip)))
    }

    fn play_choice(self, play: &Play) -> Option<Choice> {
        let Self { settings, kingdom, seat, .. } = self;
        let note = Forecast::new(settings, kingdom, seat).play(play).ok()?;
        let elsewhere = match play {
            Play::Go(Trip { way: Way::Skiff, .. }) => {
                let inland = District::all().filter(|district| district.is(Note::Inland));
                format!(" Either end can be anywhere but {}.", words::either(inland))
            }
            Play::Go(trip) => {
                let end = |Trip { to, .. }| match kingdom.rival_at(seat, to) {
                    Some(rival) => format!("{to} ({rival}'s)"),
                    None => to.to_string(),
                };
                let others = words::either(self.trips(trip.way, trip.from).skip(1).map(end));
                if others.is_empty() { others } else { format!(" Or to {others}.") }
            }
            Play::Secure(_) => " Or any District that is yours or Empty.".into(),
            Play::Rise(_) => " Or any Ward that is yours or Empty.".into(),
            _ => String::new(),
        };
        Some(Choice { line: play.to_string(), note: note + elsewhere.as_str() })
    }

    fn stands(self) -> Vec<Choice> {
        let fight = self.kingdom.fight.iter();
        let refuges = fight.flat_map(|fight| self.kingdom.refuges(self.seat, fight.district, fight.origin));
        let folds = refuges.map(|refuge| (format!("fold {refuge}"), Stand::Fold(Some(refuge))));
        let stands = [("hold".into(), Stand::Hold), ("ambush".into(), Stand::Ambush)].into_iter().chain(folds);
        stands.filter_map(|(line, stand)| self.accepted(line, Order::Stand(stand))).collect()
    }

    fn pleas(self) -> Vec<Choice> {
        let deals = self.kingdom.charges_against(self.seat).into_iter().map(|charge| charge.deal);
        let plea = |deal, verb, concedes| self.accepted(format!("{verb} {deal}"), Order::Plea { deal, concedes });
        deals.flat_map(|deal| [plea(deal, "deny", false), plea(deal, "concede", true)]).flatten().collect()
    }

    fn accepted(self, line: String, order: Order) -> Option<Choice> {
        match review::review(self.settings, self.kingdom, self.seat, &[order]).verdicts.pop()? {
            Verdict::Accepted { note, .. } => Some(Choice { line, note }),
            Verdict::Refused(_) => None,
        }
    }

    /// Those that are legal now.
    pub fn fight_orders(self) -> Vec<FightOrder> {
        let signature = match self.me.mob {
            Mob::Sicilians => Some(FightOrder::Hit),
            Mob::Irish => Some(FightOrder::Plunder(Liquor::Rum)),
            Mob::Knights => Some(FightOrder::Torch),
            Mob::Vipers => None,
        };
        let exits = self.kingdom.fight.iter().flat_map(|fight| fight.district.connected());
        let advances = exits.map(|to| FightOrder::Advance(to, Load::ALL));
        let all = [FightOrder::Fire].into_iter().chain(signature).chain(advances).chain([FightOrder::FallBack]);
        all.filter(|order| self.kingdom.vet_fight_order(self.seat, *order).is_ok()).collect()
    }

    fn fight_choice(self, order: FightOrder) -> Option<Choice> {
        let note = forecast::fight_order(self.settings, self.kingdom, self.kingdom.fight.as_ref()?, order).ok()?;
        Some(Choice { line: order.to_string(), note })
    }
}
