//! A game in play. Checking orders and running a step are calls to its adapter.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;

use super::Engine;
use super::adapter::{Call, Verb};
use super::intake::is_text;
use super::output::{self, Judgement, Results, Told};
use super::post::Post;
use super::state::{Place, State};
use crate::engine::grammar::{Reading, fold};
use crate::engine::{
    Audience, Briefing, Checked, Close, Dice, Entrant, Event, Filed, Filing, Intake, Mailing, Model, Outlook, Plight,
    Resolution, Ruleset, Seat, Seed, Standing, Step, Story, Table, Unmodelled, Verdict, Viewer, enclosure, facts,
    require,
};

const UNCHECKED: &str = "The game's checker failed, so these orders are filed unchecked. The GM has been told.";
const UNFINISHED: &str = "The line that should end your orders did not come. See that none are missing.";

#[derive(Clone)]
pub struct Hosted {
    engine: Arc<Engine>,
    state: State,
    sides: Arc<BTreeMap<Seat, String>>,
}

impl Hosted {
    pub fn new(engine: Arc<Engine>, state: State) -> Self {
        Self { engine, state, sides: Arc::default() }
    }

    pub fn start(engine: Arc<Engine>, entrants: &[Entrant], seed: Seed) -> Result<(Self, Vec<Event>), String> {
        let seats = entrants.iter().map(|it| (it.seat.clone(), Place::Joining(it.options.clone()))).collect();
        let state = State { files: engine.folder.adopted.clone(), seats, ..State::default() };
        let mut table = Self::new(engine, state);
        let events = table.play(Verb::Start, seed, &Filing::new())?;
        Ok((table, events))
    }

    fn call<'a>(&'a self, verb: Verb<'a>, seed: Seed, orders: BTreeMap<&'a Seat, Vec<String>>) -> Call<'a> {
        let mut joining = Vec::new();
        let mut leaving = Vec::new();
        for (seat, place) in &self.state.seats {
            match place {
                Place::Joining(options) => joining.push(Entrant { seat: seat.clone(), options: options.clone() }),
                Place::Resigning => leaving.push((seat, "resigned\n")),
                Place::Removed => leaving.push((seat, "removed\n")),
                Place::Playing | Place::Vacant | Place::Gone => {}
            }
        }
        Call { verb, step: self.state.step, seed, state: self.state.files.as_deref(), joining, leaving, orders }
    }

    fn play(&mut self, verb: Verb, seed: Seed, filing: &Filing) -> Result<Vec<Event>, String> {
        let engine = self.engine.clone();
        let seats = self.seats();
        let playing = seats.iter().filter(|seat| self.plight(seat).is_none());
        let orders = playing.filter_map(|seat| Some((seat, Filed::lines(filing.get(seat)?)))).collect();
        let finished = engine.call(&self.call(verb, seed, orders))?;
        let results = Results::read(finished.path(), &seats)?;
        let mut events = Post::collect(&engine.depot, finished.path(), &seats, results.strays())?;
        let files = engine.keep_state(&finished)?;
        if let Verb::Run = verb {
            let story = Story::new(format!("{} has run.", self.step().title)).weight(1).headline("The results");
            events.insert(0, Told::Ran.event(Audience::Public, story));
        }
        self.state.take(results, files);
        Ok(events)
    }

    /// The checker's verdict, and its words.
    fn ask_checker(&self, seat: &Seat, lines: &[String]) -> Result<(Judgement, String), String> {
        // A checker that tries the orders out must not show how the real dice will fall.
        let decoy = enclosure::hash(self.state.files.as_deref().unwrap_or_default().as_bytes());
        let seed = decoy.parse().map_err(|_| "A hash is not a seed.")?;
        let finished = self.engine.call(&self.call(Verb::Check(seat), seed, [(seat, lines.to_vec())].into()))?;
        let results = Results::read(finished.path(), &self.seats())?;
        // A misspelt verdict must not pass for a good one.
        let strays = results.strays();
        require!(strays.is_empty() || results.verdict.is_some(), "{}", strays.join(" "));
        Ok((results.verdict.unwrap_or_default(), output::receipt(finished.path())?))
    }

    fn judge(&self, seat: &Seat, lines: &[String]) -> Checked {
        let accepted =
            |warning: Option<&str>| Verdict::Accepted { note: String::new(), warning: warning.map(String::from) };
        let (judgement, receipt) = match self.ask_checker(seat, lines) {
            Ok(answer) => answer,
            Err(fault) => return Checked { fault: Some(fault), ..all(lines, &accepted(Some(UNCHECKED))) },
        };
        let verdict = match judgement {
            Judgement::Refused if receipt.is_empty() => Verdict::Refused("The game's checker gave no reason.".into()),
            Judgement::Refused => return all(lines, &Verdict::Refused(receipt)),
            _ if self.is_cut_short(lines) => accepted(Some(UNFINISHED)),
            Judgement::Warning => accepted(Some("The game's checker found something amiss.")),
            Judgement::Ok => accepted(None),
        };
        Checked { summary: receipt.lines().map(String::from).collect(), ..all(lines, &verdict) }
    }

    fn is_cut_short(&self, lines: &[String]) -> bool {
        lines.iter().any(|line| match enclosure::all_in(line).next() {
            None => self.engine.is_unfinished(line),
            Some(file) if is_text(&file) => self
                .engine
                .file(&file.hash)
                .is_ok_and(|text| self.engine.is_unfinished(&String::from_utf8_lossy(&text))),
            Some(_) => false,
        })
    }

    fn is_joining(&self, seat: &Seat) -> bool {
        matches!(self.state.seats.get(seat), Some(Place::Joining(_)))
    }

    fn briefing(&self, seat: &Seat) -> Briefing {
        let title = self.step().title;
        let wanted = match () {
            _ if self.is_joining(seat) => {
                format!("You come into the game when {title} runs, and then get your first report.")
            }
            _ if !self.awaits(seat) => format!("No orders are needed from you for {title}."),
            _ => format!("Send all your orders, as text or in a file.{}", self.engine.markers()),
        };
        Briefing { wanted, ..Briefing::default() }
    }

    fn awaits(&self, seat: &Seat) -> bool {
        let is_in = matches!(self.state.seats.get(seat), Some(Place::Playing | Place::Resigning | Place::Vacant));
        is_in && self.state.winners.is_none() && self.state.awaiting.as_ref().is_none_or(|only| only.contains(seat))
    }
}

/// A message's orders stand or fall together.
fn all(lines: &[String], verdict: &Verdict) -> Checked {
    let answers = !lines.is_empty() && verdict.is_accepted();
    Checked { lines: lines.iter().map(|line| (line.clone(), verdict.clone())).collect(), answers, ..Checked::default() }
}

impl crate::engine::Proceedings for Hosted {}

impl Table for Hosted {
    fn rules(&self) -> &dyn Ruleset {
        &*self.engine
    }

    fn save(&self) -> Result<String, String> {
        Ok(facts::json(&self.state).to_string())
    }

    fn fork(&self) -> Box<dyn Table> {
        Box::new(self.clone())
    }

    fn seats(&self) -> Vec<Seat> {
        self.state.seats.keys().cloned().collect()
    }

    fn seat_named(&self, name: &str) -> Option<Seat> {
        let name = fold(name);
        let by_side = || self.sides.iter().find(|(_, side)| fold(side) == name).map(|(seat, _)| seat);
        self.state.seats.keys().find(|seat| fold(seat.as_str()) == name).or_else(by_side).cloned()
    }

    fn is_mentioned_in(&self, _text: &str) -> bool {
        false
    }

    fn step(&self) -> Step {
        Step {
            title: self.state.title.clone().unwrap_or_else(|| format!("Turn {}", self.state.step)),
            awaiting: self.state.seats.keys().filter(|seat| self.awaits(seat)).cloned().collect(),
            close: Close::AtDeadline,
            limit: self.state.length,
        }
    }

    fn winners(&self) -> Option<Vec<Seat>> {
        self.state.winners.clone()
    }

    fn plight(&self, seat: &Seat) -> Option<Plight> {
        matches!(self.state.seats.get(seat), Some(Place::Removed | Place::Gone)).then_some(Plight::Out)
    }

    fn read(&self, lines: &[String]) -> Reading {
        self.engine.read(lines)
    }

    fn check(&self, seat: &Seat, lines: &[String]) -> Checked {
        let refused = |why: &str| all(lines, &Verdict::Refused(why.into()));
        match self.state.seats.get_key_value(seat) {
            _ if lines.is_empty() => Checked::default(),
            _ if self.state.winners.is_some() => refused("The game is over."),
            _ if self.plight(seat).is_some() => refused("You are out of the game."),
            None => refused("The GM has no orders of their own in this game."),
            Some((seat, _)) => {
                let question = json!([self.engine.rulebook.hash(), self.state, seat, lines]).to_string();
                self.engine.depot.verdict_or(enclosure::hash(question.as_bytes()), || self.judge(seat, lines))
            }
        }
    }

    /// The engine has the last word when it runs. Striking a whole file of orders before then would only lose them.
    fn recheck(&self, _seat: &Seat, lines: &[String]) -> Checked {
        all(lines, &Verdict::accepted(""))
    }

    fn outlasting(&self, _earlier: &[String], _later: &[String]) -> Vec<String> {
        Vec::new()
    }

    fn resolve(&mut self, filing: &Filing, dice: &mut Dice) -> Result<Resolution, String> {
        require!(self.state.winners.is_none(), "The game is over.");
        let events = self.play(Verb::Run, dice.seed().ok_or(Unmodelled)?, filing)?;
        Ok(Resolution { events, mailing: Mailing::Full })
    }

    fn advance(&mut self, filing: &Filing, dice: &mut Dice) -> Result<(), String> {
        self.resolve(filing, dice).map(drop)
    }

    fn join(&mut self, entrant: &Entrant) -> Result<Vec<Event>, String> {
        require!(self.engine.takes_newcomers(), "This game takes no newcomers once it has started.");
        self.state.seats.insert(entrant.seat.clone(), Place::Joining(entrant.options.clone()));
        Ok(Vec::new())
    }

    fn remove(&mut self, seat: &Seat) -> Vec<Event> {
        if let Some(place) = self.state.seats.get_mut(seat) {
            *place = if matches!(place, Place::Joining(_) | Place::Gone) { Place::Gone } else { Place::Removed };
        }
        Vec::new()
    }

    fn note_vacant(&mut self, seats: &[Seat]) {
        for (seat, place) in &mut self.state.seats {
            match (&place, seats.contains(seat)) {
                (Place::Playing, true) => *place = Place::Resigning,
                (Place::Vacant, false) => *place = Place::Playing,
                _ => {}
            }
        }
    }

    fn end(&mut self, winners: Vec<Seat>) {
        self.state.winners = Some(winners);
    }

    fn name_sides(&mut self, names: BTreeMap<Seat, String>) {
        self.sides = Arc::new(names);
    }

    fn side(&self, seat: &Seat) -> Option<&str> {
        self.sides.get(seat).map(String::as_str)
    }

    fn outlook(&self, viewer: &Viewer) -> Outlook {
        let view = json!({ "example": self.engine.example(), "markers": self.engine.has_markers() });
        Outlook { view, briefing: viewer.seat().map(|seat| self.briefing(seat)).unwrap_or_default(), board: None }
    }

    fn standings(&self) -> Vec<Standing> {
        let row = |seat: &Seat| {
            let note = if self.plight(seat).is_some() { "out".into() } else { String::new() };
            Some(Standing { seat: seat.clone(), name: seat.to_string(), score: *self.state.scores.get(seat)?, note })
        };
        let mut rows: Vec<Standing> = self.state.seats.keys().filter_map(row).collect();
        rows.sort_by(|one, other| other.score.total_cmp(&one.score));
        rows
    }

    fn model(&self) -> Result<&dyn Model, Unmodelled> {
        Err(Unmodelled)
    }

    fn model_mut(&mut self) -> Result<&mut dyn Model, Unmodelled> {
        Err(Unmodelled)
    }
}
