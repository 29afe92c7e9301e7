//! The bot under cover, and against those whom it uncovers.

use rand::seq::{IndexedRandom, SliceRandom};

use super::Bot;
use crate::engine::words::Worded;
use crate::games::fallen_sons::orders::{Action, Deed};
use crate::games::fallen_sons::terms::{Mischief, Place, Post, Skill};

impl Bot<'_> {
    /// A captive who is no threat is worth more as a thorn in the leader's side.
    pub(super) fn release_captives(&mut self) {
        let leader = self.view.gangs.first().map(|leader| &leader.seat);
        for rival in self.view.rivals().filter(|rival| rival.gang.captor.is_some() && Some(&rival.seat) != leader) {
            if self.chance(0.5) {
                self.add(Deed::Release(rival.seat.clone()));
            }
        }
    }

    pub(super) fn deal_with_intruders(&mut self) {
        for rival in self.view.rivals() {
            let Some(at) = &rival.gang.at else { continue };
            let (intruder, power) = (rival.seat.clone(), self.draft.gang().power.min(2));
            let with = Some(self.garrison(at)).filter(|heads| *heads > 0);
            let mut answers = vec![
                Action { with, power, ..Deed::Capture(intruder.clone()).into() },
                Action { power, ..Deed::Ambush(intruder.clone()).into() },
            ];
            let outside = self.settings.map.neighbours(at).find(|next| !self.city().owns(self.seat, next));
            answers.extend(outside.map(|to| Deed::Flush { intruder, to: to.clone() }.into()));
            answers.shuffle(self.rng);
            self.first(answers);
        }
    }

    /// Strikes from its base, or builds one if it has no ground. Otherwise it does some harm and gets out.
    pub(super) fn work_under_cover(&mut self) {
        let gang = self.draft.plan.gang;
        let Some(at) = self.draft.gang().at.clone() else { return };
        if gang.has_base_in(&at) {
            let targets = [&at].into_iter().chain(self.settings.map.neighbours(&at));
            let sallies: Vec<Action> = targets.filter_map(|target| self.attack(target, Post::Base)).collect();
            if self.first(sallies) {
                return;
            }
        }
        let posts = self.own().into_iter().map(Post::Garrison).chain([Post::Reserve]);
        let from = posts.max_by_key(|post| self.city().heads(self.seat, post)).unwrap_or(Post::Reserve);
        let heads = self.city().heads(self.seat, &from).min(gang.power);
        let is_landless = self.own().is_empty();
        if (is_landless || heads >= self.defence(&at)) && self.add(Deed::Base { heads, from }) {
            return;
        }
        if self.city().owner(&at).is_some() {
            self.make_mischief();
        }
        let mut exits: Vec<Place> = self.settings.map.neighbours(&at).cloned().collect();
        exits.retain(|_| !is_landless);
        exits.sort_by_key(|exit| !self.city().owns(self.seat, exit));
        let loud = gang.skill(Skill::Combat) > gang.skill(Skill::Stealth);
        let power = gang.power.min(2);
        self.first(exits.into_iter().map(|to| Action { power, ..Deed::Extract { to, loud }.into() }));
    }

    pub(super) fn make_mischief(&mut self) -> bool {
        let mischief = Mischief::ALL.choose(self.rng).copied();
        self.first(mischief.map(Deed::Mischief))
    }
}
