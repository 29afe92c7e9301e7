//! What a script has a say in while a step is open: the count, closing early, who may talk, and the GM's orders.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::Scripted;
use super::orders::Order;
use super::state::{self, State};
use super::view::View;
use crate::engine::grammar::Manner;
use crate::engine::{Log, Seat, Speech, Story, Tally, TallyLine, Verdict, Viewer, words};

/// What `running_count` returns.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Count {
    title: Option<String>,
    lines: Vec<CountLine>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a line is neither text nor a map of text and seats")]
enum CountLine {
    Plain(String),
    WithSeats { text: String, seats: Vec<Seat> },
}

/// What `who_may_talk` returns.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Talk {
    say: Option<bool>,
    press: Option<Readers>,
    #[serde(default)]
    channels: BTreeMap<String, Vec<Seat>>,
    why: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`press` is neither true, false nor a list of seats")]
enum Readers {
    Anyone(bool),
    Only(Vec<Seat>),
}

const UNTITLED: &str = "Open orders";

pub fn faulty_tally(fault: String) -> Option<Tally> {
    let text = format!("A fault in the game keeps the count from being made. Please tell the GM: {fault}");
    Some(Tally { title: UNTITLED.into(), lines: vec![TallyLine { text, seats: Vec::new() }] })
}

/// Nothing is let out on a fault.
pub fn faulty_speech(fault: String) -> Option<Speech> {
    let why = format!("The game has a fault. Please tell the GM: {fault}");
    Some(Speech { say: false, press: Some(Vec::new()), channels: BTreeMap::new(), why })
}

impl Scripted {
    /// `open` are the open orders alone, and the view is the public's, so the count can hold no secret.
    pub fn ask_tally(&self, state: &State, open: &Value) -> Result<Option<Tally>, String> {
        if !self.script.has("running_count") {
            return Ok(Some(plain_tally(open)));
        }
        let wanted = "a map such as #{ title: \"Bids\", lines: [\"Nobody has bid.\"] }, or nothing";
        let count: Option<Count> =
            self.script.ask("running_count", &[&state.view(&Viewer::Public).seen, open], wanted)?;
        let Some(Count { title, lines }) = count else { return Ok(None) };
        let line = |line| match line {
            CountLine::Plain(text) => Ok(TallyLine { text, seats: Vec::new() }),
            CountLine::WithSeats { text, seats } => {
                self.known("running_count", &seats, state::seats(&state.game)).map(|_| TallyLine { text, seats })
            }
        };
        let lines = lines.into_iter().map(line).collect::<Result<_, _>>()?;
        Ok(Some(Tally { title: title.unwrap_or_else(|| UNTITLED.into()), lines }))
    }

    pub fn ask_closes(&self, state: &State, orders: &Value) -> Result<bool, String> {
        if !self.script.has("closes_now") {
            return Ok(false);
        }
        Ok(self.script.ask::<Option<bool>>("closes_now", &[&state.game, orders], "true or false")? == Some(true))
    }

    /// A fault in either could not be told while the step was open, so it stops the step.
    pub fn try_count_and_close(&self, state: &State, orders: &Value) -> Result<(), String> {
        let is_open = |order: &&Value| {
            self.manifest.orders.iter().any(|row| row.manner() == Manner::Open && order["id"] == row.id())
        };
        let open: Value = orders.as_array().into_iter().flatten().filter(is_open).cloned().collect();
        if self.grammar.has(Manner::Open) {
            self.ask_tally(state, &open)?;
        }
        self.ask_closes(state, if state.next.secret { &open } else { orders }).map(drop)
    }

    pub fn ask_speech(&self, view: &View) -> Result<Option<Speech>, String> {
        if !self.script.has("who_may_talk") {
            return Ok(None);
        }
        let wanted = "a map such as #{ say: false, why: \"It is night.\" }, or nothing";
        let Some(talk) = self.script.ask::<Option<Talk>>("who_may_talk", &[&view.seen], wanted)? else {
            return Ok(None);
        };
        let known = |named: &[Seat]| self.known("who_may_talk", named, state::seats(&view.seen));
        let press = match talk.press {
            None | Some(Readers::Anyone(true)) => None,
            Some(Readers::Anyone(false)) => Some(Vec::new()),
            Some(Readers::Only(seats)) => Some(known(&seats)?),
        };
        let channel = |(name, hearers): (String, Vec<Seat>)| match self.manifest.channels.contains(&name) {
            true => Ok((name, known(&hearers)?)),
            false => Err(self
                .script
                .blame("who_may_talk", &format!("named '{name}', which is not under channels in game.toml."))),
        };
        Ok(Some(Speech {
            say: talk.say.unwrap_or(true),
            press,
            channels: talk.channels.into_iter().map(channel).collect::<Result<_, _>>()?,
            why: talk.why.unwrap_or_else(|| "The rules do not let you write that now.".into()),
        }))
    }

    pub fn run_at_once(&self, state: &State, order: &Order, log: &mut Log<Story>) -> Result<State, String> {
        let view = state.view(&Viewer::Gm);
        if let Verdict::Refused(why) = self.judge(&view, order, &mut Vec::new())? {
            return Err(why);
        }
        let game = self.run("run_gm_order", &[&state.game, &order.sent_by(&view.seen["me"])], None, log)?;
        self.settle(game, &state.left)
    }

    /// Lets the script act on a seat that has just been taken out.
    pub fn see_off(&self, state: &State, seat: &Seat, log: &mut Log<Story>) -> Result<State, String> {
        let game = self.run("seat_left", &[&state.game, &seat.as_str().into()], None, log)?;
        self.settle(game, &state.left)
    }
}

/// Each order, with those who have given it.
fn plain_tally(open: &Value) -> Tally {
    let mut lines: Vec<TallyLine> = Vec::new();
    for order in open.as_array().into_iter().flatten() {
        let text = words::capitalised(order["line"].as_str().unwrap_or_default());
        let seat = Seat::new(order["by"].as_str().unwrap_or_default());
        match lines.iter_mut().find(|line| line.text == text) {
            Some(line) => line.seats.push(seat),
            None => lines.push(TallyLine { text, seats: vec![seat] }),
        }
    }
    if lines.is_empty() {
        lines.push(TallyLine { text: "There are none yet.".into(), seats: Vec::new() });
    }
    Tally { title: UNTITLED.into(), lines }
}
