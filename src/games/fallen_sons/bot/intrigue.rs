//! What the bot does with AP that conquest cannot use.

use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::Bot;
use crate::engine::words::Worded;
use crate::games::fallen_sons::orders::{Action, Deed};
use crate::games::fallen_sons::terms::{Commodity, Place, Skill};

const SCHEMES: [&str; 3] = [
    "Clear out the old tram depot and strip it for parts",
    "Tap the last live cable and sell the current by the hour",
    "Drain a flooded cellar that is said to hide a police armoury",
];
const PLEAS: [&str; 2] =
    ["Help us now and we will keep your streets safe", "Your enemies are ours, so let us be friends"];
const THREATS: [&str; 2] = ["Share your stores or watch them burn", "Pay the toll and your runners will come home"];

impl Bot<'_> {
    pub(super) fn intrigue(&mut self) -> bool {
        let mut ideas = [self.at_home(), self.abroad()].concat();
        ideas.shuffle(self.rng);
        let is_new = |deed: &Deed| self.draft.plan.tasks.iter().all(|task| task.action.deed != *deed);
        ideas.retain(|idea| is_new(&idea.deed));
        let has_idea = self.first(ideas) || self.draw(Commodity::Power);
        if self.draft.gang().infiltrating {
            self.make_mischief();
        }
        has_idea
    }

    fn words(&mut self, phrases: &[&str]) -> String {
        phrases.choose(self.rng).copied().unwrap_or_default().into()
    }

    fn at_home(&mut self) -> Vec<Action> {
        let gang = self.draft.plan.gang;
        let has_room = self.city().henchmen(self.seat) + self.settings.recruits <= gang.cap(self.settings);
        let mut ideas: Vec<Action> = has_room.then(|| Deed::Recruit.into()).into_iter().collect();
        for front in self.frontier() {
            ideas.push(Deed::Counterspy(front.clone()).into());
            ideas.push(Action { power: gang.power.min(2), ..Deed::Defend(front.clone()).into() });
            ideas.extend((gang.power > 1).then(|| Deed::Consolidate { power: gang.power / 2, within: front }.into()));
        }
        if let Some(within) = self.own().choose(self.rng).cloned() {
            let skill = Skill::ALL.iter().copied().max_by_key(|skill| gang.skill(*skill)).unwrap_or(Skill::Subterfuge);
            let with = Some(self.garrison(&within).min(self.settings.hard / 3)).filter(|heads| *heads > 0);
            ideas.push(Action { with, ..Deed::Scheme { within, skill, text: self.words(&SCHEMES) }.into() });
        }
        let is_astray = self.draft.gang().at.as_ref().is_some_and(|at| self.city().rival_in(self.seat, at).is_some());
        if is_astray {
            ideas.extend(self.own().into_iter().map(|home| Deed::Move(home).into()));
        }
        ideas
    }

    fn abroad(&mut self) -> Vec<Action> {
        let (view, seat) = (self.view, self.seat);
        let is_landless = self.own().is_empty();
        let near = view.territories.iter().filter(|it| !it.held.yours && (is_landless || !it.fronts.is_empty()));
        let (held, neutral): (Vec<&Place>, Vec<&Place>) =
            near.map(|it| &it.held.name).partition(|name| view.known.rival_in(seat, name).is_some());
        let mut ideas: Vec<Deed> = Vec::new();
        for territory in &held {
            ideas.extend([Deed::Spy((*territory).clone()), Deed::Infiltrate((*territory).clone())]);
        }
        if let Some(boss) = neutral.choose(self.rng).copied().cloned() {
            ideas.push(Deed::Sway { boss, text: self.words(&PLEAS) });
        }
        let best = view.rivals().map(|rival| rival.score).max();
        if let Some(leader) = view.rivals().filter(|rival| Some(rival.score) == best).choose(self.rng) {
            ideas.push(Deed::Bargain { rival: leader.seat.clone(), text: self.words(&THREATS) });
            // Help against the leader costs nothing if no attack comes, since a ruined order spies.
            for at in held.iter().filter(|at| view.known.owns(&leader.seat, at)) {
                let allies = self.settings.map.neighbours(at).filter_map(|next| view.known.rival_in(seat, next));
                let ally = allies.into_iter().find(|ally| **ally != leader.seat);
                ideas.extend(ally.map(|ally| Deed::Assist { ally: ally.clone(), at: (*at).clone() }));
            }
        }
        ideas.into_iter().map(Action::from).collect()
    }
}
