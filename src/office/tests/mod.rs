//! The office with a clock of the test's own, so that weeks pass with no waiting.

mod clock;
mod fates;

use chrono::TimeDelta;
use tempfile::TempDir;

use super::{Actor, Directive, Founding, Office, Watch};
use crate::config::Config;
use crate::games::{self, Rulebook};
use crate::letter::{Envelope, Incoming, Kind};
use crate::store::{Arrival, Delivery, GameId, Lanes, Route, Time, Wanted};

/// A weekly game between `red` and `blue`, begun on Monday 4 January 2027. Its deadline is Friday at 18:00 in London.
struct Club {
    office: Office,
    game: GameId,
    now: Time,
    sent: Vec<(Envelope, String)>,
    _folder: TempDir,
}

fn time(typed: &str) -> Time {
    format!("2027-{}:00Z", typed.replace(' ', "T")).parse().unwrap()
}

impl Club {
    fn new(policy: &str) -> Self {
        let (folder, now) = (TempDir::new().unwrap(), time("01-04 12:00"));
        let config = Config::parse("address = 'turns@example.org'\ngm = 'gm@example.org'", folder.path()).unwrap();
        let office = Office::open(&config).unwrap();
        let policy = ["schedule=friday 18:00", "timezone=Europe/London"].into_iter().chain(policy.split_whitespace());
        let policy =
            policy.map(|pair| pair.split_once('=').unwrap()).map(|(key, it)| (key.into(), it.into())).collect();
        let rulebook = Rulebook::built_in(games::ids().next().unwrap()).unwrap();
        office.found(Founding { name: "club".into(), rulebook, policy }, now).unwrap();
        let mut club = Self { game: office.find("club").unwrap(), office, now, sent: Vec::new(), _folder: folder };
        for seat in ["red", "blue"] {
            let address = format!("{seat}@example.org").parse().unwrap();
            club.direct(Directive::Add { seat: seat.into(), address, options: String::new() });
        }
        club.direct(Directive::Start);
        club
    }

    fn direct(&mut self, directive: Directive) {
        self.office.direct(self.game, &directive, None, self.now).unwrap();
        self.collect();
    }

    fn collect(&mut self) {
        let (store, wanted) = (self.office.store(), Wanted { lanes: Lanes::All, busy: &[] });
        while let Some(mail) = store.next_outgoing(&wanted, self.now).unwrap() {
            store.record_deliveries(Route::Mail, &[(mail.id, Delivery::Sent)], self.now).unwrap();
            self.sent.push((mail.envelope, mail.markdown.replace('\\', "")));
        }
    }

    fn attend(&mut self, watch: Watch) {
        self.office.attend(self.game, &watch, self.now).unwrap();
        self.collect();
    }

    /// Lets time pass as it does for a daemon that never stops.
    fn wait_until(&mut self, typed: &str) {
        while let Some(due) = self.office.store().next_wake().unwrap().filter(|due| *due <= time(typed)) {
            self.now = due.max(self.now);
            self.attend(Watch { drained: Some(self.now), ..Watch::default() });
        }
        self.now = time(typed);
    }

    fn mail(&self, to: &str, kind: Kind) -> Vec<&(Envelope, String)> {
        self.sent.iter().filter(|(mail, _)| mail.kind == kind && mail.to.as_str().starts_with(to)).collect()
    }

    fn subjects(&self, to: &str, kind: Kind) -> Vec<&str> {
        self.mail(to, kind).iter().map(|(mail, _)| mail.subject.trim_start_matches("[club] ")).collect()
    }

    /// Replies to the sender's last private mail, and gives the subject of the answer.
    fn reply(&mut self, from: &str, text: &str) -> String {
        let last = self.sent.iter().rfind(|(mail, _)| mail.key.is_some() && mail.to.as_str().starts_with(from));
        self.write(from, text, last.cloned().map(|(mail, _)| mail))
    }

    fn write(&mut self, from: &str, text: &str, answering: Option<Envelope>) -> String {
        self.now += TimeDelta::seconds(1);
        let letter = Incoming {
            from: format!("{from}@example.org").parse().ok(),
            references: answering.map(|mail| mail.id).into_iter().collect(),
            lines: text.lines().map(String::from).collect(),
            ..Incoming::default()
        };
        let (arrival, before) = (Arrival { received: self.now, junk: false }, self.sent.len());
        let id = self.office.store().receive(&self.now.to_string(), b"", arrival).unwrap().unwrap();
        self.office.take(id, &letter, self.now).unwrap();
        self.collect();
        self.sent.get(before).map(|(mail, _)| mail.subject.clone()).unwrap_or_default()
    }

    fn step(&self) -> u32 {
        self.office.summary(self.game, &Actor::Shell).unwrap().step
    }

    fn deadline(&self) -> Time {
        self.office.summary(self.game, &Actor::Shell).unwrap().deadline.unwrap()
    }
}
