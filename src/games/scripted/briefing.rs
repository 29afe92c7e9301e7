//! What reports say of the present: the script's `brief`, or else the viewer's facts in plain words.

use rand::SeedableRng;
use serde::Deserialize;
use serde_json::Value;

use super::Scripted;
use super::state;
use super::view::View;
use crate::engine::{BotRng, Briefing, Question, Seat, Standing, Viewer, words};

const EXAMPLES: usize = 2;

/// What `brief` returns.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Brief {
    position: Option<Vec<String>>,
    wanted: Option<String>,
    silence: Option<String>,
    warnings: Vec<String>,
    examples: Option<Vec<String>>,
}

impl Scripted {
    pub fn ask_brief(&self, view: &View) -> Result<Brief, String> {
        match self.script.has("brief") && (view.viewer.seat().is_some() || view.awaited) {
            true => self.script.ask("brief", &[&view.seen], "a map such as #{ wanted: \"Send one order.\" }"),
            false => Ok(Brief::default()),
        }
    }

    pub fn brief(&self, view: &View) -> Briefing {
        // Only rules that were changed since the last step can fail here.
        let brief = self.ask_brief(view).unwrap_or_else(|fault| Brief {
            warnings: vec![format!("The game has a fault. Please tell the GM: {fault}")],
            ..Brief::default()
        });
        let position = brief.position.unwrap_or_else(|| position(view));
        let mut briefing = Briefing { position, warnings: brief.warnings, ..Briefing::default() };
        if !view.awaited {
            if view.is_secret && view.viewer.seat().is_some_and(|seat| !state::is_out(&view.seen, seat)) {
                briefing.wanted = brief.wanted.unwrap_or_else(|| "Nothing is wanted of you this time.".into());
            }
            return briefing;
        }
        let rng = &mut BotRng::seed_from_u64(view.seen["turn"].as_u64().unwrap_or(0));
        briefing.examples = brief.examples.unwrap_or_else(|| self.legal_orders(view, EXAMPLES, rng));
        briefing.wanted = brief.wanted.unwrap_or_else(|| "Send your orders.".into());
        briefing.silence =
            brief.silence.unwrap_or_else(|| "If you send nothing, the step runs without your orders.".into());
        if view.viewer == Viewer::Gm {
            let text = vec![std::mem::replace(&mut briefing.wanted, "The game waits for you.".into())];
            let (answers, silence) = (briefing.examples.clone(), std::mem::take(&mut briefing.silence));
            briefing.questions = vec![Question { label: "Your ruling".into(), text, answers, silence }];
        }
        briefing
    }
}

/// Only seats whose `score` is public have a standing.
pub fn standings(view: &View) -> Vec<Standing> {
    let standing = |seat: Seat| {
        let score = view.seen["seats"][seat.as_str()]["score"].as_f64()?;
        let note = if state::is_out(&view.seen, &seat) { "out" } else { "" };
        Some(Standing { name: seat.to_string(), seat, score, note: note.into() })
    };
    let mut standings: Vec<Standing> = state::seats(&view.seen).into_iter().filter_map(standing).collect();
    standings.sort_by(|one, other| one.note.cmp(&other.note).then(other.score.total_cmp(&one.score)));
    standings
}

/// The viewer's own facts a line each, then a line for each other fact, seat and place that they can see.
fn position(view: &View) -> Vec<String> {
    let me = view.seen["me"].as_str().unwrap_or_default();
    let line = |(key, value): (&str, &Value)| format!("{}: {}", words::capitalised(&spaced(key)), said(value));
    let own = entries(&view.seen["seats"][me]).filter(|(key, _)| *key != "out").map(line);
    let general = entries(&view.seen).filter(|(key, _)| !["turn", "me", "seats", "places"].contains(key)).map(line);
    // The standings show a public score.
    let unsaid: &[&str] = if me.is_empty() { &["out", "score"] } else { &["out"] };
    let others = entries(&view.seen["seats"]).filter(|(seat, _)| *seat != me).map(|seat| (seat, unsaid));
    let places = entries(&view.seen["places"]).map(|place| (place, &[][..]));
    let named = others.chain(places).filter_map(|((name, facts), unsaid)| {
        let facts = phrases(entries(facts).filter(|(key, _)| !unsaid.contains(key)));
        (!facts.is_empty()).then(|| format!("{name}: {}", facts.join(", ")))
    });
    own.chain(general).chain(named).collect()
}

pub fn entries(group: &Value) -> impl Iterator<Item = (&str, &Value)> {
    group.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Such as "gold 3" and "armed". What is false or empty is left out.
pub fn phrases<'v>(facts: impl Iterator<Item = (&'v str, &'v Value)>) -> Vec<String> {
    let phrase = |(key, value): (&str, &Value)| match value {
        Value::Bool(holds) => holds.then(|| spaced(key)),
        Value::Array(_) | Value::Object(_) => words_for(value).map(|words| format!("{} ({words})", spaced(key))),
        _ => words_for(value).map(|words| format!("{} {words}", spaced(key))),
    };
    facts.filter_map(phrase).collect()
}

fn said(value: &Value) -> String {
    words_for(value).unwrap_or_else(|| "none".into())
}

fn words_for(value: &Value) -> Option<String> {
    let words = match value {
        Value::Null => String::new(),
        Value::Bool(holds) => if *holds { "yes" } else { "no" }.into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(said).collect::<Vec<_>>().join(if items.iter().any(Value::is_object) {
            "; "
        } else {
            ", "
        }),
        Value::Object(_) => phrases(entries(value)).join(", "),
    };
    (!words.is_empty()).then_some(words)
}

fn spaced(key: &str) -> String {
    key.replace('_', " ")
}
