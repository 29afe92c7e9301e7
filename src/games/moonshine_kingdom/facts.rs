//! Who sees what (12), and the facts that a GM reads and sets (14).

use std::collections::BTreeSet;

use serde_json::Value;

use super::city::{Borough, District};
use super::jobs::Job;
use super::picks::FACES;
use super::pieces::Mob;
use super::settings::Settings;
use super::standing::StandingOrders;
use super::state::{Kingdom, Phase};
use crate::engine::facts::{self, Change, hide, put, show};
use crate::engine::{Seat, Viewer, require, words};

#[rustfmt::skip]
const FIGHT_FACTS: [&str; 17] = [
    "district", "origin", "invader", "occupier", "runners", "boss", "moonshine", "rum", "takeover", "shot", "volleys",
    "kills", "boss_killed", "entry.moonshine", "entry.rum", "entry.defenders", "entry.safehouse",
];

#[rustfmt::skip]
const PUBLIC: [&str; 18] = [
    "day", "phase", "turn", "order", "next_order", "mash", "pool", "heat", "rat", "fails", "winner", "squads", "supply",
    "districts", "jobs.market", "jobs.discards", "fight", "deals",
];

#[rustfmt::skip]
const PUBLIC_OF_A_SEAT: [&str; 20] = [
    "mob", "home", "cash", "ledger", "reserves", "marks", "welshers", "boss", "safehouse", "runners", "jobs", "done",
    "extorted", "plays", "resigned", "influence", "respect", "nod", "laid_low", "spare_runners",
];

pub fn is_ordered(path: &str) -> bool {
    matches!(path.rsplit('.').next(), Some("order" | "next_order" | "heat" | "deck" | "queue" | "flee"))
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl Kingdom {
    /// Whispers.
    fn shows_top_to(&self, viewer: &Viewer) -> bool {
        let is_viper = |seat| self.seats.get(seat).is_some_and(|player| player.mob == Mob::Vipers);
        *viewer == Viewer::Gm || viewer.seat().is_some_and(is_viper)
    }

    /// The game with everything that is secret from the viewer wiped. At most the top card is left of the deck.
    pub fn as_known_to(&self, viewer: &Viewer) -> Self {
        let mut known = self.clone();
        known.jobs.deck.truncate(self.shows_top_to(viewer).into());
        for (_, player) in known.seats.iter_mut().filter(|(seat, _)| !viewer.is_privy_to(seat)) {
            player.queue.clear();
            player.standing = StandingOrders::default();
            player.offers.retain(|to, _| viewer.is_privy_to(to));
        }
        known
    }

    pub fn facts(&self, settings: &Settings, viewer: &Viewer) -> Value {
        let all = self.all_facts(settings);
        if *viewer == Viewer::Gm {
            return all;
        }
        let mut known = Value::Null;
        show(&mut known, &all, "", &PUBLIC);
        if self.shows_top_to(viewer) {
            show(&mut known, &all, "jobs", &["top"]);
        }
        for seat in self.seats.keys() {
            let group = format!("seats.{seat}");
            show(&mut known, &all, &group, &PUBLIC_OF_A_SEAT);
            if viewer.is_privy_to(seat) {
                show(&mut known, &all, &group, &["queue", "standing", "offers"]);
            } else if let Some(reader) = viewer.seat() {
                show(&mut known, &all, &group, &[&format!("offers.{reader}")]);
            }
        }
        known
    }

    fn all_facts(&self, settings: &Settings) -> Value {
        let mut all = facts::json(self);
        hide(&mut all, "deeds");
        put(&mut all, "supply", self.spare_barrels(settings));
        put(&mut all, "supply.marks", self.spare_marks(settings));
        for district in District::all() {
            put(&mut all, &format!("districts.{}.owner", district.key()), or_blank(self.owner(district)));
        }
        put(&mut all, "jobs.top", or_blank(self.jobs.deck.first()));
        if self.fight.is_none() {
            FIGHT_FACTS.iter().for_each(|fact| put(&mut all, &format!("fight.{fact}"), ""));
        }
        for seat in self.seats.keys() {
            self.derive_seat_facts(settings, seat, &mut all);
            for (number, _) in self.deals.iter().filter(|(_, deal)| !deal.claims.contains_key(seat)) {
                put(&mut all, &format!("deals.{number}.claims.{seat}"), "");
            }
        }
        all
    }

    fn derive_seat_facts(&self, settings: &Settings, seat: &Seat, all: &mut Value) {
        let player = &self[seat];
        let path = |fact: &str| format!("seats.{seat}.{fact}");
        put(all, &path("influence"), self.influence(seat));
        put(all, &path("respect"), self.respect(settings, seat));
        put(all, &path("nod"), self.has_nod(settings, seat));
        put(all, &path("laid_low"), self.has_laid_low(seat));
        put(all, &path("spare_runners"), self.spare_runners(settings, seat));
        put(all, &path("queue"), player.queue.iter().map(|queued| &queued.line).collect::<Vec<_>>());
        if self.invading(seat).boss {
            put(all, &path("boss"), self.fight.as_ref().map(|fight| fight.district));
        }
        for (to, _) in self.rivals(seat) {
            put(all, &path(&format!("offers.{to}")), or_blank(player.offers.get(to)));
        }
    }

    pub fn with(&self, changes: &[Change]) -> Result<Self, String> {
        changes.iter().try_for_each(|change| self.allows(change))?;
        let mut next = facts::patch(self, changes)?;
        let sets = |path| changes.iter().any(|change| change.path == path);
        if sets("phase") {
            next.winner = None;
            if !sets("turn") {
                let turn = next.turn.as_ref().or_else(|| next.hustling_from(0));
                next.turn = turn.filter(|_| next.phase == Phase::Play).cloned();
            }
        }
        next.move_jobs_set_since(self.clone());
        Ok(next)
    }

    fn allows(&self, Change { path, value }: &Change) -> Result<(), String> {
        match path.split('.').collect::<Vec<_>>().as_slice() {
            ["winner" | "fight" | "deals", ..] | ["seats", _, "mob" | "home" | "queue" | "offers" | "resigned", ..] => {
                return Err(format!("{path} cannot be set."));
            }
            ["phase"] => {
                require!(self.fight.is_none(), "phase cannot be set during a fight.");
                require!(value == "shadows" || value == "play", "phase can be set only to shadows or play.");
            }
            _ => {}
        }
        Ok(())
    }

    fn job_lists(&mut self) -> Vec<&mut Vec<Job>> {
        let piles = [&mut self.jobs.market, &mut self.jobs.deck, &mut self.jobs.discards];
        piles
            .into_iter()
            .chain(self.seats.values_mut().flat_map(|player| [&mut player.jobs, &mut player.done]))
            .collect()
    }

    /// A Job newly set into a list leaves the one where it was.
    fn move_jobs_set_since(&mut self, mut before: Self) {
        let (mut now, was) = (self.job_lists(), before.job_lists());
        let newly_set = now.iter().zip(&was).flat_map(|(now, was)| now.iter().filter(|job| !was.contains(job)));
        let moved: Vec<Job> = newly_set.copied().collect();
        for (now, was) in now.iter_mut().zip(&was) {
            now.retain(|job| !(moved.contains(job) && was.contains(job)));
        }
    }

    pub fn validate(&self, settings: &Settings) -> Result<(), String> {
        require!(self.day > 0, "day starts at 1.");
        let mut faces = self.pool.iter().chain([&self.mash]);
        require!(faces.all(|face| (1..=FACES).contains(face)), "mash and pool hold faces from 1 to {FACES}.");
        self.validate_turn()?;
        self.validate_board()?;
        self.validate_supplies(settings)?;
        let mut seen = BTreeSet::new();
        let twice = self.clone().job_lists().into_iter().flatten().map(|job| *job).find(|job| !seen.insert(*job));
        twice.map_or(Ok(()), |job| Err(format!("The Job {job} cannot be in two places.")))
    }

    fn validate_turn(&self) -> Result<(), String> {
        for seat in self.order.iter().chain(&self.next_order).chain(&self.heat).chain(&self.rat).chain(&self.turn) {
            let known = self.seats.get_key_value(seat).is_some_and(|(known, _)| known.as_str() == seat.as_str());
            require!(known, "{}", words::unknown("seat", seat.as_str(), self.seats.keys().map(Seat::as_str)));
        }
        let distinct = |seats: &[Seat]| seats.iter().collect::<BTreeSet<_>>().len() == seats.len();
        require!(distinct(&self.order) && self.order.len() == self.seats.len(), "order must list every seat once.");
        require!(distinct(&self.next_order), "next_order can list a seat only once.");
        match (&self.turn, self.phase) {
            (None, Phase::Shadows | Phase::Over) => {}
            (Some(_), Phase::Shadows | Phase::Over) => {
                return Err("It is nobody's turn now. Set phase to play first.".into());
            }
            (None, _) => return Err("turn must name a seat that has not Laid Low.".into()),
            (Some(seat), _) => require!(!self.has_laid_low(seat), "It cannot be {seat}'s turn once it has Laid Low."),
        }
        Ok(())
    }

    fn validate_board(&self) -> Result<(), String> {
        let staten = self.squads.get(&Borough::Staten).and_then(|squad| squad.0);
        require!(staten.is_none(), "Staten Island has no Squad.");
        for district in District::all() {
            let there = self.seats.iter().filter(|(_, player)| player.controls(district));
            let mut there: Vec<&str> = there.map(|(seat, _)| seat.as_str()).collect();
            there.extend(self.has_squad(district).then_some("a Squad"));
            require!(there.len() <= 1, "{district} cannot hold both {}.", words::list(there));
        }
        let Some(fight) = self.fight.as_ref().filter(|_| self.phase != Phase::Over) else { return Ok(()) };
        let intact = self.turn.as_ref() == Some(&fight.invader)
            && !self[&fight.occupier].crew(fight.district).is_empty()
            && self.is_safe(&fight.invader, fight.origin)
            && !(fight.crew.boss && self[&fight.invader].boss.is_some());
        require!(intact, "That would upset the fight in {}. Set it once the fight is over.", fight.district);
        Ok(())
    }

    fn validate_supplies(&self, settings: &Settings) -> Result<(), String> {
        let barrels = self.barrels_in_play();
        let runners = self.seats.keys().map(|seat| self.runners_in_play(seat)).max().unwrap_or(0);
        for (what, in_play, limit) in [
            ("Moonshine", barrels.moonshine, settings.moonshine_limit),
            ("Rum", barrels.rum, settings.rum_limit),
            ("Marks", self.marks_in_play(), settings.mark_limit),
            ("Runners of one seat", runners, settings.runner_limit),
        ] {
            require!(in_play <= limit, "That would put {in_play} {what} in play, and the limit is {limit}.");
        }
        Ok(())
    }
}
