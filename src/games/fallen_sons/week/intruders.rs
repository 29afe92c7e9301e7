//! What an owner can do to an exposed character: flush, ambush and capture (manual, section 9).

use super::Week;
use crate::engine::Seat;
use crate::games::fallen_sons::events::News;
use crate::games::fallen_sons::orders::{Deed, Task};
use crate::games::fallen_sons::state::Gang;
use crate::games::fallen_sons::terms::{Place, Prize, Skill};

impl Week<'_> {
    pub(super) fn flush(&mut self, task: &Task, intruder: &Seat, to: &Place) -> Result<(), String> {
        let (seat, here) = (&task.seat, self.here(task)?);
        self.overhear(&[&here], &[seat, intruder], &format!("{seat} drove {} out", self.alias(intruder)));
        let base = self.raze_base(intruder, &here)?;
        self.city.gang_mut(intruder)?.put(Some(to));
        self.report(task, format!("You drove {intruder} into {to}."));
        let mut landing = String::new();
        if !self.city.owns(intruder, to) {
            let owner = self.city.owner(to).cloned();
            let hiding = self.check(task.label.clone(), Some(intruder), Skill::Stealth);
            let hiding = hiding.minus("flushed", self.settings.flush_penalty);
            if hiding.beats(&self.foe_check(&task.label, owner.as_ref(), Skill::Awareness)) {
                self.city.gang_mut(intruder)?.infiltrating = true;
                landing = " You went to ground, and are infiltrating it.".into();
            } else {
                self.expose(intruder)?;
            }
        }
        self.alarm(intruder, format!("{seat} flushed you out of {here} into {to}.{landing}{base}"));
        Ok(())
    }

    /// Closes a seat's base if it is there, and gives the sentence that tells it so.
    fn raze_base(&mut self, seat: &Seat, territory: &Place) -> Result<&'static str, String> {
        let gang = self.city.gang_mut(seat)?;
        if !gang.has_base_in(territory) {
            return Ok("");
        }
        gang.close_base();
        Ok(" Your forward base closed, and its henchmen joined your reserve.")
    }

    /// Springs any ambush that waits for this order, and says whether the order is lost.
    pub(super) fn spring_ambush(&mut self, task: &Task) -> Result<bool, String> {
        let victim = &task.seat;
        let order = Deed::Ambush(victim.clone());
        let mut waiting = self.guards.iter().map(|guard| guard.task).filter(|guard| guard.action.deed == order);
        let Some(ambush) = waiting.find(|guard| self.city.exposed_to(victim, &guard.seat).is_some()) else {
            return Ok(false);
        };
        let (seat, here) = (&ambush.seat, self.here(task)?);
        self.lapse(seat, |deed| *deed == order);
        let strike = self.own_check(ambush, Skill::Combat)?.plus("surprise", self.settings.ambush_bonus);
        let parry = self.foe_check(&ambush.label, Some(victim), Skill::Combat);
        let is_won = strike.beats(&parry);
        let what = format!("{seat} ambushed {} and {}", self.alias(victim), if is_won { "won" } else { "lost" });
        self.overhear(&[&here], &[seat, victim], &what);
        let (ours, theirs) = (strike.against(&parry), parry.against(&strike));
        if !is_won {
            self.report(ambush, format!("{victim} fought clear. {ours}"));
            self.alarm(victim, format!("{seat} ambushed you in {here}, but you fought clear. {theirs}"));
            return Ok(false);
        }
        let (haul, beating) = (self.city.gang(victim)?.haul, self.settings.beating);
        let supplies = self.seize(seat, victim, Prize::Supplies, haul.supplies)?;
        let power = self.seize(seat, victim, Prize::Power, haul.power)?;
        let haul = match haul.supplies + haul.power {
            0 => String::new(),
            _ => format!(" The haul changed hands: {supplies} and {power}."),
        };
        self.add_actions(victim, -beating.cast_signed());
        self.city.gang_mut(victim)?.send_home();
        self.report(ambush, format!("You beat {victim}, who limped home. {ours}{haul}"));
        let cost = format!("You were sent home, and have {beating} AP less next turn.");
        self.alarm(victim, format!("{seat} ambushed you in {here}. {theirs} {cost}{haul}"));
        self.report(task, "It was lost in the ambush.");
        Ok(true)
    }

    pub(super) fn capture(&mut self, task: &Task, intruder: &Seat) -> Result<(), String> {
        let (seat, here) = (&task.seat, self.here(task)?);
        let grip = self.own_check(task, Skill::Combat)?;
        let flight = self.foe_check(&task.label, Some(intruder), Skill::Speed);
        let is_won = grip.beats(&flight);
        let what = format!("{seat} {} {}", if is_won { "seized" } else { "failed to seize" }, self.alias(intruder));
        self.overhear(&[&here], &[seat, intruder], &what);
        let (ours, theirs) = (grip.against(&flight), flight.against(&grip));
        if !is_won {
            self.report(task, format!("{intruder} broke free. {ours}"));
            self.alarm(intruder, format!("{seat} tried to capture you in {here}, but you broke free. {theirs}"));
            return Ok(());
        }
        let base = self.raze_base(intruder, &here)?;
        self.report(task, format!("You seized {intruder}. {ours}"));
        self.alarm(intruder, format!("{seat} seized you in {here}. {theirs}{base}"));
        self.imprison(intruder, seat)
    }

    pub(super) fn imprison(&mut self, captive: &Seat, captor: &Seat) -> Result<(), String> {
        let free_turn = self.city.turn + 1 + self.settings.captive_turns;
        let gang = self.city.gang_mut(captive)?;
        gang.put(None);
        (gang.captor, gang.free_turn) = (Some(captor.clone()), free_turn);
        self.lapsed.insert(captive.clone());
        self.lapse(captive, |_| true);
        self.announce(News::Captured { captive, captor, free_turn });
        Ok(())
    }

    pub(super) fn release(&mut self, task: &Task, captive: &Seat) -> Result<(), String> {
        if self.city.gang(captive)?.captor.is_some() {
            self.report(task, format!("You let {captive} go."));
            self.free(captive)?;
        }
        Ok(())
    }

    pub(super) fn free_those(&mut self, test: impl Fn(&Gang) -> bool) -> Result<(), String> {
        let captives = self.city.seats.iter().filter(|(_, gang)| gang.captor.is_some() && test(gang));
        captives.map(|(seat, _)| seat.clone()).collect::<Vec<_>>().iter().try_for_each(|seat| self.free(seat))
    }

    fn free(&mut self, captive: &Seat) -> Result<(), String> {
        let gang = self.city.gang_mut(captive)?;
        (gang.captor, gang.free_turn) = (None, 0);
        gang.send_home();
        self.announce(News::Freed(captive));
        Ok(())
    }
}
