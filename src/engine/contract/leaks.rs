//! A tiny game with a safe's secret code, into which each kind of leak can be put, to show that it is caught.

use std::sync::Arc;

use rand::SeedableRng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::record;
use super::secrecy::{Coverage, Probe};
use crate::engine::board::{Board, Place};
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::*;

const NIGHTS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leak {
    View,
    Briefing,
    Map,
    Standings,
    Awaited,
    Refusal,
    Suggestion,
    DiceLabel,
    Orders,
    /// A private word of the code is made public.
    EventOfAFact,
    /// A private word of a thief's order goes to the other thief.
    EventOfAnOrder,
}

struct Heist(Option<Leak>);

#[derive(Clone, Serialize, Deserialize)]
struct Safe {
    night: u32,
    code: u32,
    /// How many orders came last night. It is not a fact.
    attempts: usize,
}

#[derive(Serialize)]
struct Glimpse {
    #[serde(skip)]
    code: u32,
    shown: (u32, usize),
}

#[derive(Serialize)]
enum Whisper {
    Code(u32),
    Tried(Seat),
}

pub fn heist(leak: Option<Leak>) -> Arc<dyn Ruleset> {
    host(Heist(leak)).unwrap()
}

impl Heist {
    /// The secret if this is where it leaks, and otherwise nothing.
    fn through<T: Default>(&self, leak: Leak, secret: T) -> T {
        if self.0 == Some(leak) { secret } else { T::default() }
    }
}

impl Rules for Heist {
    type State = Safe;
    type Order = ();
    type Event = Whisper;
    type View = Glimpse;

    fn about(&self) -> About {
        About {
            id: "heist".into(),
            title: "Heist".into(),
            summary: "Two thieves try a safe.".into(),
            version: 1,
            seats: 2..=2,
            usual_seats: 2,
            schedule: "manual".into(),
            timezone: "UTC".into(),
            secrecy: Secrecy::Hidden,
            join_options: Vec::new(),
        }
    }

    fn manual(&self) -> String {
        String::new()
    }

    fn forms(&self) -> Vec<Form> {
        vec![Form::new("try", "try <tool>", "Tries the safe.")]
    }

    fn vocabulary(&self, safe: Option<&Safe>) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        let code = self.through(Leak::Suggestion, safe.map_or(0, |safe| safe.code));
        vocabulary.add("tool", ["crowbar".into(), format!("key{code}")]);
        vocabulary
    }

    fn order(&self, _: &Parsed) -> Result<(), String> {
        Ok(())
    }

    fn admit(&self, _: &[Entrant]) -> Result<(), String> {
        Ok(())
    }

    fn start(&self, _: &[Entrant], _: &mut Dice, _: &mut Log<Whisper>) -> Result<Safe, String> {
        Ok(Safe { night: 0, code: 1, attempts: 0 })
    }

    fn seats(&self, _: &Safe) -> Vec<Seat> {
        ["red", "blue"].map(Seat::new).into()
    }

    fn step(&self, safe: &Safe) -> Step {
        let awaiting = self.seats(safe).into_iter().skip(self.through(Leak::Awaited, safe.code as usize)).collect();
        Step { title: format!("Night {}", safe.night + 1), awaiting, close: Close::AtDeadline, limit: None }
    }

    fn winners(&self, safe: &Safe) -> Option<Vec<Seat>> {
        (safe.night == NIGHTS).then(Vec::new)
    }

    fn check(&self, safe: &Safe, _: &Seat, orders: &[()]) -> Review {
        let verdict = match self.through(Leak::Refusal, safe.code) {
            0 => Verdict::accepted("Free."),
            code => Verdict::Refused(format!("The code has {code} in it.")),
        };
        Review { verdicts: vec![verdict; orders.len()], summary: Vec::new() }
    }

    fn resolve(
        &self,
        safe: &mut Safe,
        orders: &Orders<()>,
        dice: &mut Dice,
        log: &mut Log<Whisper>,
    ) -> Result<(), String> {
        match self.0 {
            Some(Leak::EventOfAFact) => log.public(Whisper::Code(safe.code)),
            _ => log.gm(Whisper::Code(safe.code)),
        }
        for thief in orders.keys() {
            let is_told = |seat: &Seat| seat == thief || self.0 == Some(Leak::EventOfAnOrder);
            log.shared(self.seats(safe).into_iter().filter(is_told), Whisper::Tried(thief.clone()));
        }
        for order in orders.values().flatten() {
            match self.0 {
                Some(Leak::DiceLabel) => dice.roll(&order.label, 6),
                _ => dice.roll_secretly(&order.label, 6),
            };
        }
        (safe.night, safe.attempts) = (safe.night + 1, orders.len());
        Ok(())
    }

    fn remove(&self, _: &mut Safe, _: &Seat, _: &mut Log<Whisper>) {}

    fn tell(&self, _: &Safe, whisper: &Whisper) -> Story {
        match whisper {
            Whisper::Code(code) => Story::new(format!("The code is {code}.")),
            Whisper::Tried(thief) => Story::new("The safe held.").by(thief),
        }
    }

    fn facts(&self, safe: &Safe, viewer: &Viewer) -> Value {
        match viewer {
            Viewer::Gm => json!({ "night": safe.night, "code": safe.code }),
            _ => json!({ "night": safe.night }),
        }
    }

    fn validate(&self, _: &Safe) -> Result<(), String> {
        Ok(())
    }

    fn view(&self, safe: &Safe, _: &Viewer) -> Glimpse {
        let shown = (self.through(Leak::View, safe.code), self.through(Leak::Orders, safe.attempts));
        Glimpse { code: safe.code, shown }
    }

    fn briefing(&self, view: &Glimpse) -> Briefing {
        Briefing { wanted: format!("Try safe {}.", self.through(Leak::Briefing, view.code)), ..Briefing::default() }
    }

    fn standings(&self, view: &Glimpse) -> Vec<Standing> {
        let score = self.through(Leak::Standings, view.code).into();
        vec![Standing { seat: Seat::new("red"), name: "red".into(), score, note: String::new() }]
    }

    fn board(&self, view: &Glimpse) -> Option<Board> {
        let vault = Place { name: format!("Vault {}", self.through(Leak::Map, view.code)), ..Place::default() };
        Some(Board { places: vec![vault], ..Board::default() })
    }

    fn bot(&self, _: &Glimpse, _: &mut BotRng) -> Vec<String> {
        vec!["try crowbar".into()]
    }
}

#[test]
fn each_kind_of_leak_is_caught() {
    let probe = |leak| {
        let (coverage, rng) = (&mut Coverage::default(), &mut BotRng::seed_from_u64(1));
        Probe { disclosures: |_| false, coverage, rng }.holds(&record(&heist(leak), 2, 1).0)
    };
    assert_eq!(probe(None), Ok(()));
    for (leak, finding) in [
        (Leak::View, "the view differs when"),
        (Leak::Briefing, "the briefing differs"),
        (Leak::Map, "the map differs"),
        (Leak::Standings, "the standings differ"),
        (Leak::Awaited, "the open step differs"),
        (Leak::Refusal, "the receipt for [\"try crowbar\"]"),
        (Leak::Suggestion, "the receipt for [\"try zzzzzz\""),
        (Leak::DiceLabel, "the public dice differ"),
        (Leak::Orders, "the view differs without"),
        (Leak::EventOfAFact, "the event 'The code is 1.'"),
        (Leak::EventOfAnOrder, "the event 'The safe held.'"),
    ] {
        let why = probe(Some(leak)).unwrap_err();
        assert!(why.contains(finding), "{leak:?}: {why}");
    }
}
