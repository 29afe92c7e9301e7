//! The state of a freeform game, and its two steps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::heading::Readers;
use super::rolls::Roller;
use crate::engine::{Dice, Entrant, Log, Orders, Seat, Story, words};

#[derive(Clone, Serialize, Deserialize)]
pub struct Tale {
    pub turn: u32,
    pub stage: Stage,
    pub seats: BTreeMap<Seat, Player>,
    /// The deadlines in a row that the GM has let go by.
    pub waited: u32,
    pub winners: Vec<Seat>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Writing,
    Answering,
    Over,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Player {
    pub out: bool,
    /// What the GM has yet to answer, a message an entry.
    pub texts: Vec<String>,
    /// Joined while the GM was writing, so an answer need not have a heading for this seat.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Told {
        text: String,
    },
    /// `readers` names all who get this part.
    Confided {
        text: String,
        readers: String,
        dice: String,
    },
    Left {
        seat: Seat,
    },
    Abandoned,
}

impl Event {
    pub fn story(&self) -> Story {
        match self {
            Self::Told { text } => Story::new(text).weight(60).headline("The GM's report"),
            Self::Confided { text, .. } => Story::new(text),
            Self::Left { seat } => Story::new(format!("{seat} has left the game.")).weight(20),
            Self::Abandoned => Story::new("The GM has not answered for a long time, so the game is over.").weight(60),
        }
    }
}

impl Tale {
    pub fn new(entrants: &[Entrant]) -> Self {
        let seats = entrants.iter().map(|entrant| (entrant.seat.clone(), Player::default())).collect();
        Self { turn: 1, stage: Stage::Writing, seats, waited: 0, winners: Vec::new() }
    }

    pub fn playing(&self) -> Vec<Seat> {
        self.seats.iter().filter(|(_, player)| !player.out).map(|(seat, _)| seat.clone()).collect()
    }

    pub fn collect(&mut self, texts: &Orders<String>) {
        for (seat, player) in &mut self.seats {
            player.texts = texts.get(seat).into_iter().flatten().map(|text| text.order.clone()).collect();
            player.is_new = false;
        }
        self.stage = Stage::Answering;
    }

    /// `written` is the whole answer, as the GM sent it.
    pub fn deliver(&mut self, answer: Answer, written: &str, dice: &mut Dice, log: &mut Log<Event>) {
        for part in answer.parts.iter().filter(|part| !part.pieces.is_empty()) {
            let mut roller = Roller::new(&part.readers, written);
            let text = roller.fill(&part.pieces, dice);
            match &part.readers {
                Readers::All => log.public(Event::Told { text }),
                Readers::Seats(seats) => {
                    log.shared(
                        seats.clone(),
                        Event::Confided { text, readers: words::list(seats), dice: roller.proof() },
                    );
                }
            }
        }
        self.seats.values_mut().for_each(|player| player.texts.clear());
        self.waited = 0;
        match answer.winners {
            Some(winners) => (self.stage, self.winners) = (Stage::Over, winners),
            None => (self.stage, self.turn) = (Stage::Writing, self.turn.saturating_add(1)),
        }
    }

    /// Nothing goes out without the GM, who is asked again.
    pub fn wait(&mut self, patience: u32, log: &mut Log<Event>) {
        self.waited = self.waited.saturating_add(1);
        if self.waited >= patience {
            self.stage = Stage::Over;
            log.public(Event::Abandoned);
        }
    }
}
