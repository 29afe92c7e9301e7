//! The ways that news of an order travels (12).

use super::Week;
use crate::engine::{Seat, Story};
use crate::games::fallen_sons::events::{Event, News, Topic};
use crate::games::fallen_sons::orders::Task;
use crate::games::fallen_sons::terms::Place;

impl Week<'_> {
    pub(super) fn event(&self, topic: Topic, story: Story) -> Event {
        Event { when: self.when.heading(), topic, order: None, story }
    }

    pub(super) fn announce(&mut self, news: News) {
        self.log.public(news.at(self.when));
    }

    /// Tells a seat how one of its orders went.
    pub(super) fn report(&mut self, task: &Task, text: impl Into<String>) {
        let event = self.event(Topic::Own, Story::new(text).by(&task.seat));
        self.log.private(&task.seat, Event { order: Some(task.action.deed.to_string()), ..event });
    }

    /// Tells a seat of its own affairs.
    pub(super) fn tell(&mut self, seat: &Seat, text: impl Into<String>) {
        self.log.private(seat, self.event(Topic::Own, Story::new(text).by(seat)));
    }

    /// Tells a seat what was done to it.
    pub(super) fn alarm(&mut self, seat: &Seat, text: impl Into<String>) {
        self.log.private(seat, self.event(Topic::Against, Story::new(text).against([seat])));
    }

    /// Tells a seat what its spies or lookouts saw.
    pub(super) fn inform(&mut self, seat: &Seat, text: impl Into<String>) {
        self.log.private(seat, self.event(Topic::Intelligence, Story::new(text)));
    }

    /// What spies call a seat's character.
    pub(super) fn alias(&self, seat: &Seat) -> String {
        match self.city.gang(seat).is_ok_and(|gang| gang.infiltrating) {
            true => "an infiltrator".into(),
            false => seat.to_string(),
        }
    }

    /// Tells each seat that has spied on one of these territories this week, unless it took part.
    pub(super) fn overhear(&mut self, territories: &[&Place], parties: &[&Seat], what: &str) {
        let mut heard = Vec::new();
        for (seat, gang) in self.city.seats.iter().filter(|(seat, _)| !parties.contains(seat)) {
            heard.extend(territories.iter().find(|it| gang.spied.contains(it)).map(|it| (seat.clone(), *it)));
        }
        for (seat, territory) in heard {
            self.inform(&seat, format!("In {territory}, {what}."));
        }
    }

    /// Where an order's character stands.
    pub(super) fn here(&self, task: &Task) -> Result<Place, String> {
        self.city.gang(&task.seat)?.at.clone().ok_or_else(|| format!("{} is not on the map.", task.seat))
    }

    /// Reports an order to its seat, and to the spies where its character stands.
    pub(super) fn done(&mut self, task: &Task, text: String, overheard: &str) -> Result<(), String> {
        self.report(task, text);
        let what = format!("{} {overheard}", self.alias(&task.seat));
        self.overhear(&[&self.here(task)?], &[&task.seat], &what);
        Ok(())
    }

    /// Tells the territory's owner of mischief or a plot there, naming the doer only if exposed.
    pub(super) fn disturb(&mut self, task: &Task, what: &str) -> Result<(), String> {
        let here = self.here(task)?;
        if let Some(owner) = self.city.rival_in(&task.seat, &here).cloned() {
            let doer = self.city.exposed_to(&task.seat, &owner).map_or("someone", |_| task.seat.as_str());
            self.alarm(&owner, format!("In {here}, {doer} {what}."));
        }
        Ok(())
    }
}
