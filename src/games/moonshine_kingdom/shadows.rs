//! The morning (5.2): brewing, Blowback, Offers, funding and the Harbormaster.

use std::cmp::Reverse;

use super::city::{District, Venue};
use super::events::{Brew, Morning};
use super::jobs::Job;
use super::orders::{Order, Wish};
use super::picks;
use super::run::{Run, sent};
use super::settings::Settings;
use super::state::{Kingdom, Player};
use crate::engine::{Orders, Seat};

/// One seat's answers. Of two to one question, the later counts.
#[derive(Default)]
struct Wishes<'a> {
    draft: &'a [u32],
    split: &'a [District],
    mash: Option<u32>,
    offer: Option<&'a Wish>,
}

impl<'a> Wishes<'a> {
    fn of(orders: &'a Orders<Order>, seat: &Seat) -> Self {
        let mut wishes = Self::default();
        for order in sent(orders, seat) {
            match order {
                Order::Wish(Wish::Draft(faces)) => wishes.draft = faces,
                Order::Wish(Wish::Split(districts)) => wishes.split = districts,
                Order::Wish(Wish::Mash(face)) => wishes.mash = Some(*face),
                Order::Wish(offer) => wishes.offer = Some(offer),
                _ => {}
            }
        }
        wishes
    }
}

impl Player {
    /// Its Districts that brew on this number.
    pub fn stills(&self, still: u32) -> impl Iterator<Item = District> {
        District::all().filter(move |district| district.still() == still && !self.crew(*district).is_empty())
    }

    pub fn muscle_on(&self, settings: &Settings, still: u32) -> u32 {
        self.stills(still).map(|district| self.crew(district).muscle(settings)).sum()
    }

    /// Where the Split goes if this number comes up.
    pub fn split(&self, settings: &Settings, still: u32, ranked: &[District]) -> Option<District> {
        let boss = self.boss.filter(|boss| boss.still() == still)?;
        let open = || boss.land().iter().filter(|next| next.still() != still && !self.crew(**next).is_empty());
        let named = ranked.iter().find(|wanted| open().any(|next| next == *wanted));
        named.or_else(|| open().min_by_key(|next| Reverse(self.crew(**next).muscle(settings)))).copied()
    }

    pub fn docks(&self) -> usize {
        self.turf().filter(|district| district.venue() == Venue::Dock).count()
    }
}

impl Kingdom {
    /// The pool's different faces, in the order that a silent seat prefers them.
    pub fn best_faces(&self, settings: &Settings, seat: &Seat) -> Vec<u32> {
        let mut faces = self.pool.clone();
        faces.sort_by_cached_key(|face| (Reverse(self[seat].muscle_on(settings, self.mash + face)), *face));
        faces.dedup();
        faces
    }

    pub fn harbormaster(&self) -> Option<&Seat> {
        let leads = |seat: &&Seat| self.rivals(seat).all(|(_, rival)| rival.docks() < self[seat].docks());
        self.seats.keys().find(leads)
    }

    pub fn has_offers(&self) -> bool {
        self.day > 1
    }
}

impl Run<'_> {
    pub fn shadows(&mut self, orders: &Orders<Order>) {
        let wishes = |seat: &Seat| Wishes::of(orders, seat);
        let order = self.kingdom.order.clone();
        order.iter().for_each(|seat| self.brew(seat, &wishes(seat)));
        self.blowback();
        if self.kingdom.has_offers() {
            order.iter().rev().for_each(|seat| self.offer(seat, wishes(seat).offer));
            self.refill_market();
        }
        for player in self.kingdom.seats.values_mut() {
            player.fund(u32::MAX, self.settings);
        }
        let named = self.kingdom.harbormaster().and_then(|seat| Some((seat.clone(), wishes(seat).mash?)));
        let (harbormaster, face) = named.unzip();
        self.kingdom.mash = face.unwrap_or_else(|| picks::mash(self.dice));
        self.tell(Morning::Mash { face: self.kingdom.mash, harbormaster });
        self.give_turn(0);
    }

    fn brew(&mut self, seat: &Seat, wishes: &Wishes) {
        let fallback = self.kingdom.best_faces(self.settings, seat);
        let place = |face: &u32| self.kingdom.pool.iter().position(|die| die == face);
        let Some(place) = wishes.draft.iter().chain(&fallback).find_map(place) else { return };
        let face = self.kingdom.pool.remove(place);
        let still = self.kingdom.mash + face;
        let fired: Vec<District> = self.kingdom[seat].stills(still).collect();
        let brews = fired.into_iter().map(|district| self.fire_still(seat, district)).collect();
        let split = self.kingdom[seat].split(self.settings, still, wishes.split);
        let split = split.map(|district| self.fire_still(seat, district));
        self.tell(Morning::Drafted { seat: seat.clone(), face, still, brews, split });
    }

    fn fire_still(&mut self, seat: &Seat, district: District) -> Brew {
        let muscle = self.kingdom[seat].crew(district).muscle(self.settings);
        let moonshine = muscle.min(self.kingdom.spare_barrels(self.settings).moonshine);
        self.kingdom.districts[district].moonshine += moonshine;
        Brew { district, moonshine, short: moonshine < muscle }
    }

    fn blowback(&mut self) {
        let Some(face) = self.kingdom.pool.drain(..).next() else { return };
        let still = self.kingdom.mash + face;
        let manned = |(seat, player): (&Seat, &Player)| -> Vec<_> {
            player.stills(still).map(|district| (seat.clone(), district)).collect()
        };
        let struck: Vec<(Seat, District)> = self.kingdom.seats.iter().flat_map(manned).collect();
        self.tell(Morning::Blowback { face, still, harmless: struck.is_empty() });
        for (seat, district) in struck {
            let crew = self.kingdom[&seat].crew(district);
            let lost = crew.losses(crew.muscle(self.settings));
            self.kingdom[&seat].lift(district, lost);
            self.tell(Morning::Blasted { seat, district, lost });
        }
    }

    fn offer(&mut self, seat: &Seat, wish: Option<&Wish>) {
        match wish {
            Some(Wish::Take(ranked)) => self.take_job(seat, ranked),
            Some(Wish::Drop(job)) => {
                self.kingdom[seat].jobs.retain(|held| held != job);
                self.kingdom[seat].reserves += job.stake();
                self.kingdom.jobs.discards.push(*job);
                self.tell(Morning::Dropped { seat: seat.clone(), job: *job });
            }
            _ => {}
        }
    }

    fn take_job(&mut self, seat: &Seat, ranked: &[Job]) {
        let Kingdom { jobs, seats, .. } = &*self.kingdom;
        let open = |job: &&Job| jobs.market.contains(job) && job.stake() <= seats[seat].reserves;
        let Some(&job) = ranked.iter().find(open) else {
            return self.log.private(seat, Morning::Missed { seat: seat.clone() }.into());
        };
        self.kingdom.jobs.market.retain(|offered| *offered != job);
        self.kingdom[seat].reserves -= job.stake();
        self.kingdom[seat].jobs.push(job);
        self.tell(Morning::Took { seat: seat.clone(), job });
    }

    fn refill_market(&mut self) {
        let size = self.settings.market_size(self.kingdom.seats.len());
        let piles = &mut self.kingdom.jobs;
        let kept = piles.market.len();
        while piles.market.len() < size {
            if piles.deck.is_empty() {
                piles.deck = picks::shuffled_deck(std::mem::take(&mut piles.discards), self.dice);
            }
            if piles.deck.is_empty() {
                break;
            }
            piles.market.push(piles.deck.remove(0));
        }
        let jobs: Vec<Job> = piles.market.iter().skip(kept).copied().collect();
        if !jobs.is_empty() {
            self.tell(Morning::Restocked { jobs });
        }
    }
}
