//! A small game with secrets and awkward names. Each night red spies on blue, and only green knows it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{AWKWARD, Rehearsal};
use crate::engine::board::Board;
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::*;

pub const NIGHTS: usize = 4;

struct Spies {
    sheet: Option<&'static str>,
}

/// `sheet` is a template that comes with the rules.
pub fn rehearsal(sheet: Option<&'static str>) -> Rehearsal {
    let rules: Arc<dyn Ruleset> = host(Spies { sheet }).unwrap();
    Rehearsal::play(&rules, 3).unwrap()
}

impl Rules for Spies {
    type State = usize;
    type Order = ();
    type Event = Story;
    type View = (usize, Option<Seat>);

    fn about(&self) -> About {
        About {
            id: "spies".into(),
            title: "Spies".into(),
            summary: "Red spies on blue.".into(),
            version: 1,
            seats: 3..=3,
            usual_seats: 3,
            schedule: "manual".into(),
            timezone: "UTC".into(),
            secrecy: Secrecy::Hidden,
            join_options: Vec::new(),
        }
    }

    fn manual(&self) -> String {
        "# Spies\n\n<!-- orders -->".into()
    }

    fn forms(&self) -> Vec<Form> {
        vec![Form::new("whisper", "whisper <words:line>", "Says something to nobody.")]
    }

    fn vocabulary(&self, _: Option<&usize>) -> Vocabulary {
        Vocabulary::default()
    }

    fn order(&self, _: &Parsed) -> Result<(), String> {
        Ok(())
    }

    fn admit(&self, _: &[Entrant]) -> Result<(), String> {
        Ok(())
    }

    fn start(&self, _: &[Entrant], _: &mut Dice, _: &mut Log<Story>) -> Result<usize, String> {
        Ok(0)
    }

    fn seats(&self, _: &usize) -> Vec<Seat> {
        ["red", "blue", "green"].map(Seat::new).into()
    }

    fn step(&self, night: &usize) -> Step {
        let awaiting = if *night < NIGHTS { self.seats(night) } else { Vec::new() };
        Step { title: format!("Night {}", night + 1), awaiting, close: Close::AtDeadline, limit: None }
    }

    fn winners(&self, night: &usize) -> Option<Vec<Seat>> {
        (*night == NIGHTS).then(|| vec![Seat::new("red")])
    }

    fn check(&self, _: &usize, _: &Seat, orders: &[()]) -> Review {
        Review { verdicts: orders.iter().map(|()| Verdict::accepted("Free.")).collect(), summary: Vec::new() }
    }

    fn resolve(&self, night: &mut usize, _: &Orders<()>, dice: &mut Dice, log: &mut Log<Story>) -> Result<(), String> {
        let [red, blue, green] = ["red", "blue", "green"].map(Seat::new);
        *night += 1;
        dice.roll("weather", 6);
        dice.roll_secretly("lockpick", 6);
        log.public(Story::new("A dog barks.").weight(5));
        log.public(Story::new(format!("{AWKWARD} gives a party.")).weight(50).headline(AWKWARD).by(&red));
        log.shared([blue.clone(), green], Story::new("A safe is opened.").weight(90).by(&red).against([&blue]));
        log.gm(Story::new("The butler knows."));
        Ok(())
    }

    fn remove(&self, _: &mut usize, _: &Seat, _: &mut Log<Story>) {}

    fn tell(&self, _: &usize, story: &Story) -> Story {
        story.clone()
    }

    fn facts(&self, night: &usize, _: &Viewer) -> Value {
        json!({ "night": night })
    }

    fn validate(&self, _: &usize) -> Result<(), String> {
        Ok(())
    }

    fn view(&self, night: &usize, viewer: &Viewer) -> Self::View {
        (*night, viewer.seat().cloned())
    }

    fn briefing(&self, _: &Self::View) -> Briefing {
        Briefing { wanted: "Whisper.".into(), examples: vec![format!("whisper {AWKWARD}")], ..Briefing::default() }
    }

    fn standings(&self, (night, _): &Self::View) -> Vec<Standing> {
        let row =
            |seat, name: &str, score| Standing { seat: Seat::new(seat), name: name.into(), score, note: "".into() };
        let mut rows = vec![row("red", AWKWARD, *night as f64), row("blue", "Blue", 1.5), row("green", "Green", 1.5)];
        rows.sort_by(|a, b| b.score.total_cmp(&a.score));
        rows
    }

    fn board(&self, _: &Self::View) -> Option<Board> {
        None
    }

    fn bot(&self, (_, seat): &Self::View, _: &mut BotRng) -> Vec<String> {
        seat.iter().map(|seat| format!("whisper plan-of-{seat}")).collect()
    }

    fn template(&self, document: &str) -> Option<&str> {
        self.sheet.filter(|_| document == "sheet")
    }
}
