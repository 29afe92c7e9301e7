//! The GM's rulings put into effect, bargains, and the favours that they win (10).

use super::Week;
use crate::engine::Seat;
use crate::games::fallen_sons::orders::{Deed, Task};
use crate::games::fallen_sons::rulings::{Answer, Ruling, Terms};
use crate::games::fallen_sons::state::Favour;
use crate::games::fallen_sons::terms::{Place, Service, Skill};

impl<'a> Week<'a> {
    /// Tells those concerned of the ruling on an order, if it needs one, and says whether the order stands.
    pub(super) fn apply_ruling(&mut self, task: &'a Task, answers: &[&Answer]) -> bool {
        let deed = &task.action.deed;
        if !deed.needs_ruling() {
            return true;
        }
        if let Deed::Bargain { rival, text } = deed {
            self.alarm(rival, format!("{} put a bargain to you: \"{text}\"", task.seat));
        }
        let answer = answers.iter().copied().find(|answer| answer.is_for(&task.label));
        let ruling = Ruling::on(self.settings, deed, answer);
        let source = if answer.is_some() { "The GM has ruled: it is" } else { "The GM did not answer, so it is" };
        self.report(task, format!("{source} {}.", ruling.in_words()));
        match ruling {
            Ruling::Allow(terms) => drop(self.terms.insert(&task.label, terms)),
            Ruling::Deny { refund: true } => self.add_actions(&task.seat, task.cost.cast_signed()),
            Ruling::Deny { refund: false } => {}
        }
        self.terms.contains_key(task.label.as_str())
    }

    pub(super) fn terms_of(&self, task: &Task) -> Terms {
        self.terms.get(task.label.as_str()).cloned().unwrap_or_default()
    }

    pub(super) fn sway(&mut self, task: &Task, boss: &Place) -> Result<(), String> {
        let Terms { difficulty, service } = self.terms_of(task);
        let (attempt, difficulty) = (self.own_check(task, Skill::Social)?, difficulty.unwrap_or(0));
        let rolled = format!("with {attempt} against difficulty {difficulty}");
        let Some(service) = service.filter(|_| attempt.reaches(difficulty)) else {
            return self.done(task, format!("You failed to sway the boss, {rolled}."), "failed to sway the boss");
        };
        let text = format!("You won the boss over, {rolled}. Next week they will {}.", service.in_words());
        self.city.territory_mut(boss)?.favour = Favour { seat: Some(task.seat.clone()), deed: Some(service) };
        self.done(task, text, "won the boss over")
    }

    pub(super) fn bargain(&mut self, task: &Task, rival: &Seat) -> Result<(), String> {
        let seat = &task.seat;
        let pressure = self.own_check(task, Skill::Social)?;
        let resistance = self.guard(rival, &Deed::Resist).map(|resist| self.stake_of(resist)).transpose()?;
        let resolve = self.foe_check(&task.label, Some(rival), Skill::Social).and(resistance.unwrap_or_default());
        let (ours, theirs) = (pressure.against(&resolve), resolve.against(&pressure));
        if !pressure.beats(&resolve) {
            self.alarm(rival, format!("You stood firm against {seat}'s bargain. {theirs}"));
            return self.done(task, format!("{rival} stood firm. {ours}"), &format!("lost a bargain with {rival}"));
        }
        let price = self.terms_of(task).reward().map(|it| self.seize(seat, rival, it.prize, it.amount)).transpose()?;
        let price = price.map(|price| format!(", and handed over {price}")).unwrap_or_default();
        self.alarm(rival, format!("You gave way to {seat}'s bargain{price}. {theirs}"));
        self.done(task, format!("{rival} gave way{price}. {ours}"), &format!("won a bargain with {rival}"))
    }

    pub(super) fn do_favours(&mut self) -> Result<(), String> {
        for boss in self.settings.map.territories() {
            if let Favour { seat: Some(seat), deed: Some(service) } =
                std::mem::take(&mut self.city.territory_mut(boss)?.favour)
            {
                let result = self.do_favour(boss, &seat, &service)?;
                self.tell(&seat, format!("The boss of {boss} owed you a favour. {result}"));
            }
        }
        Ok(())
    }

    fn do_favour(&mut self, boss: &Place, seat: &Seat, service: &Service) -> Result<String, String> {
        let label = format!("favour.{boss}");
        Ok(match service {
            Service::Give(reward) => format!("You gained {}.", self.gain(seat, reward.prize, reward.amount)?.words),
            Service::Spy(target) => self.spy(seat, target, &label, &format!("a favour from the boss of {boss}"))?,
            Service::Attack(target) if self.city.owner(target).is_none() || self.city.owner(boss).is_some() => {
                format!("The locals found no gang to attack in {target}.")
            }
            Service::Attack(target) => match self.uprising(&label, boss, target)? {
                true => format!("The locals attacked {target}, and took it."),
                false => format!("The locals attacked {target}, and were beaten."),
            },
        })
    }
}
