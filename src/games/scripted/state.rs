//! A scripted game's state: the script's own data, and what its functions last made of it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Scripted;
use super::script::{Powers, Stage, as_one_task};
use super::view::Sight;
use crate::engine::{Audience, Close, Dice, Entrant, Log, Seat, Step, Story, Viewer, facts, require};

const LONGEST_STEP_IN_HOURS: f64 = 24.0 * 366.0;

/// What follows `left` is worked out whenever `game` changes, so that a script's fault stops the change.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub game: Value,
    /// The seats that resigned or were removed. Unlike those that the script puts out, they cannot win.
    pub left: Vec<Seat>,
    pub next: Next,
    pub winners: Option<Vec<Seat>>,
    pub public: Sight,
    pub private: BTreeMap<Seat, Sight>,
    /// What the winners are called together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
}

/// The winners, and the name of their team if they are one.
type Victors = (Vec<Seat>, Option<String>);

/// What `winners` returns to end the game.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "it is neither a list of seats nor a team with its seats")]
enum Won {
    Seats(Vec<Seat>),
    Team { team: String, seats: Vec<Seat> },
}

/// What `next_step` returns.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Next {
    title: Option<String>,
    pub awaiting: Option<Vec<Seat>>,
    hours: Option<f64>,
    early: bool,
    /// Who is awaited is not public.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
}

pub fn seats(game: &Value) -> Vec<Seat> {
    game["seats"].as_object().into_iter().flatten().map(|(name, _)| Seat::new(name)).collect()
}

pub fn is_out(game: &Value, seat: &Seat) -> bool {
    game["seats"][seat.as_str()]["out"] == true
}

impl State {
    /// Those who may send orders.
    pub fn actors(&self) -> Vec<Seat> {
        self.still_in(self.next.awaiting.clone().unwrap_or_else(|| seats(&self.game)))
    }

    fn still_in(&self, mut seats: Vec<Seat>) -> Vec<Seat> {
        seats.retain(|seat| self.winners.is_none() && !is_out(&self.game, seat));
        seats
    }

    pub fn step(&self) -> Step {
        let mut awaiting = self.actors();
        if self.next.secret {
            let gm = awaiting.into_iter().filter(Seat::is_gm);
            awaiting = self.still_in(seats(&self.game)).into_iter().chain(gm).collect();
        }
        Step {
            title: self.next.title.clone().unwrap_or_else(|| format!("Turn {}", self.game["turn"])),
            awaiting,
            close: if self.next.early { Close::WhenAnswered } else { Close::AtDeadline },
            limit: self.next.hours.and_then(|hours| Duration::try_from_secs_f64(hours * 3600.0).ok()),
        }
    }

    /// The seat as the game spells it.
    pub fn seat(&self, seat: &Seat) -> Option<&Seat> {
        self.private.get_key_value(seat).map(|(seat, _)| seat)
    }
}

impl Scripted {
    /// What `admit` and `setup` are given.
    pub fn blank_game(&self, entrants: &[Entrant]) -> Result<Value, String> {
        let seat = |entrant: &Entrant| Ok((entrant.seat.to_string(), self.blank_seat(entrant)?));
        let seats: Value = entrants.iter().map(seat).collect::<Result<_, String>>()?;
        let mut game = json!({ "turn": 1, "seats": seats });
        if let Some(board) = &self.manifest.board {
            facts::put(&mut game, "places", board.starting_facts());
        }
        Ok(game)
    }

    pub fn blank_seat(&self, entrant: &Entrant) -> Result<Value, String> {
        let mut seat = Map::from_iter([("out".into(), false.into())]);
        for option in &self.manifest.options {
            seat.insert(option.key.get_ref().clone(), option.chosen_by(entrant)?.into());
        }
        Ok(seat.into())
    }

    /// Runs a function such as `resolve` on the game, which is the first argument, and gives the game that it returns.
    pub fn run(
        &self,
        function: &str,
        arguments: &[&Value],
        mut dice: Option<&mut Dice>,
        log: &mut Log<Story>,
    ) -> Result<Value, String> {
        let mut stage = Stage::new(if function == "setup" { Powers::Start } else { Powers::Run });
        stage.seats = arguments.first().copied().map(seats).unwrap_or_default();
        stage.dice = dice.as_deref_mut().map(|dice| std::mem::replace(dice, Dice::listed(BTreeMap::new())));
        let (returned, stage) =
            self.script.call(function, arguments, "the game: end it with the line `game`", stage)?;
        if let Some((dice, rolled)) = dice.zip(stage.dice) {
            *dice = rolled;
        }
        let game = Value::Object(returned);
        check_shape(&game, &stage.seats).map_err(|why| self.script.blame(function, &why))?;
        for (audience, story) in stage.events {
            match audience {
                Audience::Public => log.public(story),
                Audience::Seats(seats) => log.shared(seats, story),
                Audience::Gm => log.gm(story),
            }
        }
        Ok(game)
    }

    /// Asks the script all that follows from a game.
    pub fn settle(&self, game: Value, left: &[Seat]) -> Result<State, String> {
        as_one_task(|| self.work_out(game, left))
    }

    fn work_out(&self, game: Value, left: &[Seat]) -> Result<State, String> {
        let left: Vec<Seat> = left.iter().filter(|seat| is_out(&game, seat)).cloned().collect();
        let (winners, team) = self.ask_winners(&game, &left)?.unzip();
        let next = if winners.is_none() { self.ask_next(&game)? } else { Next::default() };
        let sight = |seat: Seat| Ok((seat.clone(), self.sight(&game, seat.as_str())?));
        let private = seats(&game).into_iter().map(sight).collect::<Result<_, String>>()?;
        let state = State { public: self.sight(&game, "")?, private, winners, team: team.flatten(), next, game, left };
        self.rehearse(&state).map(|()| state)
    }

    /// A fault in a report must show now, while the step can still be refused.
    fn rehearse(&self, state: &State) -> Result<(), String> {
        for viewer in state.private.keys().cloned().map(Viewer::Seat).chain([Viewer::Public, Viewer::Gm]) {
            let view = state.view(&viewer);
            self.ask_brief(&view)?;
            self.picture(&view)?;
            if viewer.seat().is_some() {
                self.ask_speech(&view)?;
            }
        }
        Ok(())
    }

    fn ask_winners(&self, game: &Value, left: &[Seat]) -> Result<Option<Victors>, String> {
        let wanted = "a list of seats, a map such as #{ team: \"the town\", seats: [...] }, or nothing";
        let won: Option<Won> = self.script.ask("winners", &[game], wanted)?;
        let nobody_plays = seats(game).iter().all(|seat| is_out(game, seat));
        let (named, team) = match won {
            Some(Won::Seats(seats)) => (seats, None),
            Some(Won::Team { team, seats }) => (seats, Some(team)),
            None if nobody_plays => (Vec::new(), None),
            None => return Ok(None),
        };
        let winners = self.known("winners", &named, seats(game))?;
        Ok(Some((winners.into_iter().filter(|seat| !left.contains(seat)).collect(), team)))
    }

    pub fn ask_next(&self, game: &Value) -> Result<Next, String> {
        if !self.script.has("next_step") {
            return Ok(Next::default());
        }
        let next: Next = self.script.ask("next_step", &[game], "a map such as #{ title: \"Spring\" }")?;
        if next.hours.is_some_and(|hours| hours <= 0.0 || hours > LONGEST_STEP_IN_HOURS) {
            return Err(self.script.blame("next_step", "must give `hours` above 0, and no more than a year's."));
        }
        let awaitable = [seats(game), vec![Seat::gm()]].concat();
        let awaiting = next.awaiting.map(|named| self.known("next_step", &named, awaitable)).transpose()?;
        Ok(Next { awaiting, ..next })
    }

    /// The seats that a function named, once each.
    pub fn known(&self, function: &str, named: &[Seat], mut seats: Vec<Seat>) -> Result<Vec<Seat>, String> {
        if let Some(stranger) = named.iter().find(|seat| !seats.contains(seat)) {
            return Err(self.script.blame(function, &format!("named '{stranger}', which is not a seat.")));
        }
        seats.retain(|seat| named.contains(seat));
        Ok(seats)
    }
}

/// Turnpost's own facts must still be there.
fn check_shape(game: &Value, seated: &[Seat]) -> Result<(), String> {
    require!(game["turn"].is_i64(), "must return the whole game, with `turn` a whole number.");
    let kept = seated.iter().all(|seat| game["seats"][seat.as_str()]["out"].is_boolean());
    require!(
        kept && seats(game).len() == seated.len(),
        "must keep every seat and its `out`, and add none. Set a seat's facts one at a time, and put a seat out \
         with `game.seats[seat].out = true`."
    );
    require!(game.get("me").is_none(), "cannot set `game.me`: views use that name for their reader.");
    Ok(())
}
