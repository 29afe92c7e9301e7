//! The functions that Turnpost gives a script, and what they leave behind.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, Map, NativeCallContext, Position};
use serde::{Deserialize, Serialize};

use super::limits::TEXT;
use crate::engine::{Audience, Dice, Seat, Story, words};

const MOST_DICE: usize = 10_000;
const MOST_EVENTS: usize = 10_000;
const LONGEST_LABEL: usize = 200;
const ANNOUNCEMENT: u8 = 30;
const HEADLINE: u8 = 70;

type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// What a call may do besides working out a value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Powers {
    #[default]
    None,
    /// Refuse and warn.
    Judge,
    /// Roll dice.
    Play,
    /// Roll dice and tell of events.
    Run,
    /// The same, and refuse to start.
    Start,
}

impl Powers {
    fn may_tell(self) -> bool {
        matches!(self, Self::Run | Self::Start)
    }
}

/// One call's powers, and what it did with them.
#[derive(Default, Serialize, Deserialize)]
pub struct Stage {
    pub powers: Powers,
    pub seats: Vec<Seat>,
    pub dice: Option<Dice>,
    pub events: Vec<(Audience, Story)>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    labels: BTreeSet<String>,
    #[serde(skip)]
    written: usize,
}

#[derive(Clone)]
pub struct Refusal(pub String);

thread_local! {
    /// A worker makes one call at a time.
    static STAGE: RefCell<Stage> = RefCell::default();
}

impl Stage {
    pub fn new(powers: Powers) -> Self {
        Self { powers, ..Self::default() }
    }

    pub(super) fn during<T>(&mut self, call: impl FnOnce() -> T) -> T {
        STAGE.set(std::mem::take(self));
        let result = call();
        *self = STAGE.take();
        result
    }

    fn roll(&mut self, label: &str, faces: i64, openly: bool) -> Outcome<i64> {
        let dice = self.dice.as_mut().ok_or("Dice can be rolled only during `setup`, `resolve` and `bot`.")?;
        let faces = u32::try_from(faces).ok().filter(|faces| *faces > 0).ok_or(format!("No die has {faces} faces."))?;
        if label.is_empty() || label.len() > LONGEST_LABEL || self.labels.len() >= MOST_DICE {
            return Err(format!("A step has up to {MOST_DICE} dice, with labels of 1 to {LONGEST_LABEL} bytes.").into());
        }
        if !self.labels.insert(label.into()) {
            return Err(format!("Two dice in this step are labelled '{label}'. Give each a label of its own.").into());
        }
        Ok(if openly { dice.roll(label, faces) } else { dice.roll_secretly(label, faces) }.into())
    }

    /// Takes an item out with one die.
    fn take(&mut self, label: &str, items: &mut Array) -> Outcome<Dynamic> {
        if items.is_empty() {
            return Err("There is nothing to pick from: the list is empty.".into());
        }
        let face = self.roll(label, items.len() as i64, false)?;
        Ok(items.remove(face as usize - 1))
    }

    fn record(&mut self, audience: Audience, story: Story) -> Outcome<()> {
        if !self.powers.may_tell() {
            return Err("Only `setup`, `resolve` and others that return the game can tell or announce anything.".into());
        }
        if story.text.trim().is_empty() {
            return Err("There is nothing to tell: the text is empty.".into());
        }
        self.written += story.text.len() + story.headline.as_ref().map_or(0, String::len);
        if self.events.len() >= MOST_EVENTS || self.written > TEXT {
            return Err(format!("A step has up to {MOST_EVENTS} events and {} MiB of text.", TEXT >> 20).into());
        }
        self.events.push((audience, story));
        Ok(())
    }

    fn seat(&self, name: &str) -> Outcome<Seat> {
        let seat = self.seats.iter().find(|seat| seat.as_str() == name).cloned();
        Ok(seat.ok_or_else(|| words::unknown("seat", name, self.seats.iter().map(Seat::as_str)))?)
    }

    fn tell(&mut self, name: &str, text: &str) -> Outcome<()> {
        if Seat::new(name).is_gm() || !self.powers.may_tell() {
            return self.record(Audience::Gm, Story::new(text));
        }
        let seat = self.seat(name)?;
        self.record(Audience::Seats(vec![seat.clone()]), Story::new(text).by(&seat))
    }

    fn confide(&mut self, names: &Array, text: &str) -> Outcome<()> {
        names.iter().try_for_each(|name| self.tell(&name.to_string(), text))
    }

    fn judging(&self) -> Outcome<()> {
        match self.powers {
            Powers::Judge => Ok(()),
            _ => Err("Only `check` and `admit` can refuse or warn. In `resolve`, tell the seat why it failed.".into()),
        }
    }
}

fn on_stage<T>(act: impl FnOnce(&mut Stage) -> Outcome<T>) -> Outcome<T> {
    STAGE.with_borrow_mut(act)
}

pub fn register(engine: &mut Engine, neighbours: BTreeMap<String, Vec<String>>) {
    engine
        .register_fn("roll", |label: &str, faces: i64| on_stage(|stage| stage.roll(label, faces, false)))
        .register_fn("roll_openly", |label: &str, faces: i64| on_stage(|stage| stage.roll(label, faces, true)))
        .register_fn("pick", |label: &str, mut items: Array| on_stage(|stage| stage.take(label, &mut items)))
        .register_fn("shuffle", shuffle)
        .register_fn("tell", |seat: &str, text: &str| on_stage(|stage| stage.tell(seat, text)))
        .register_fn("tell", |seats: Array, text: &str| on_stage(|stage| stage.confide(&seats, text)))
        .register_fn("announce", |text: &str| publish(Story::new(text).weight(ANNOUNCEMENT)))
        .register_fn("headline", |title: &str, text: &str| publish(Story::new(text).headline(title).weight(HEADLINE)))
        .register_fn("refuse", refuse)
        .register_fn("warn", warn)
        .register_fn("seats", |game: Map| seats_in(&game).map(|seats| seats.into_iter().map(name).collect::<Array>()))
        .register_fn("leaders", leaders)
        .register_fn("listed", |items: Array| words::list(items))
        .register_fn("counted", |number: i64, noun: &str| words::count(number, noun))
        .register_fn("sort", sort)
        .register_fn("sort_by", sort)
        .register_fn("neighbours", move |place: &str| -> Outcome<Array> {
            let unknown = || words::unknown("place", place, neighbours.keys().map(String::as_str));
            Ok(neighbours.get(place).ok_or_else(unknown)?.iter().cloned().map(Dynamic::from).collect())
        });
}

fn publish(story: Story) -> Outcome<()> {
    on_stage(|stage| stage.record(Audience::Public, story))
}

fn shuffle(label: &str, mut items: Array) -> Outcome<Array> {
    (1..=items.len()).map(|draw| on_stage(|stage| stage.take(&format!("{label}.{draw}"), &mut items))).collect()
}

/// It ends the call in a way that `try` cannot catch.
fn refuse(why: &str) -> Outcome<()> {
    on_stage(|stage| if stage.powers == Powers::Start { Ok(()) } else { stage.judging() })?;
    Err(EvalAltResult::ErrorTerminated(Dynamic::from(Refusal(why.into())), Position::NONE).into())
}

fn warn(warning: &str) -> Outcome<()> {
    on_stage(|stage| stage.judging().map(|()| stage.warnings.push(warning.into())))
}

/// The seats that are not out, each with its facts.
fn seats_in(game: &Map) -> Outcome<Vec<(String, Map)>> {
    let seats = game.get("seats").and_then(|seats| seats.as_map_ref().ok()).ok_or("Pass it the game or a view.")?;
    let each = seats.iter().filter_map(|(name, facts)| Some((name.to_string(), facts.as_map_ref().ok()?.clone())));
    Ok(each.filter(|(_, facts)| facts.get("out").is_none_or(|out| out.as_bool() != Ok(true))).collect())
}

fn name<T>((name, _): (String, T)) -> Dynamic {
    name.into()
}

fn leaders(game: Map, fact: &str) -> Outcome<Array> {
    let score = |(seat, facts): (String, Map)| -> Outcome<(String, f64)> {
        let number = facts.get(fact).and_then(|value| value.as_float().or(value.as_int().map(|n| n as f64)).ok());
        Ok((seat.clone(), number.ok_or(format!("seats.{seat}.{fact} is not a number."))?))
    };
    let scores: Vec<(String, f64)> = seats_in(&game)?.into_iter().map(score).collect::<Outcome<_>>()?;
    let best = scores.iter().map(|(_, score)| *score).fold(f64::MIN, f64::max);
    Ok(scores.into_iter().filter(|(_, score)| *score == best).map(name).collect())
}

/// Rhai's own passes over a fault in the comparison, and leaves the list unsorted.
fn sort(context: NativeCallContext, items: &mut Array, compare: FnPtr) -> Outcome<()> {
    let mut sorted = Array::with_capacity(items.len());
    for item in items.iter() {
        let mut fault = None;
        let place = sorted.partition_point(|other| {
            let order = compare.call_within_context::<i64>(&context, (other.clone(), item.clone()));
            order.map_err(|error| fault = Some(error)).is_ok_and(|order| order <= 0)
        });
        fault.map_or(Ok(()), Err)?;
        sorted.insert(place, item.clone());
    }
    *items = sorted;
    Ok(())
}
