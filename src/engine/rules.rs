//! The trait that a game implements.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::board::Board;
use super::facts::{self, Change};
use super::grammar::{Form, Parsed, Vocabulary};
use super::proceedings::{NO_ORDERS_AT_ONCE, Speech, Tally};
use super::{
    Briefing, Dice, Entrant, JoinOption, Log, Mailing, Options, Orders, Review, Seat, Standing, Step, Story, Viewer,
};

pub type BotRng = rand::rngs::ChaCha8Rng;

#[derive(Clone, Debug, Serialize)]
pub struct About {
    pub id: String,
    pub title: String,
    /// One sentence, for lists.
    pub summary: String,
    /// Raised whenever a change to the code can change a step's result, so that `verify` knows what it can replay.
    pub version: u32,
    pub seats: RangeInclusive<usize>,
    /// How many bots sit down in a demonstration.
    pub usual_seats: usize,
    /// The default for `game new --schedule`, such as "friday 18:00".
    pub schedule: String,
    /// The default for `game new --timezone`, such as "UTC".
    pub timezone: String,
    pub secrecy: Secrecy,
    pub join_options: Vec<JoinOption>,
}

impl About {
    pub fn check_room(&self, players: usize) -> Result<(), String> {
        let most = *self.seats.end();
        super::require!(players <= most, "{} has room for {}.", self.title, super::words::count(most, "player"));
        Ok(())
    }

    pub fn check_enough(&self, players: usize) -> Result<(), String> {
        let fewest = *self.seats.start();
        super::require!(players >= fewest, "{} needs at least {}.", self.title, super::words::count(fewest, "player"));
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Secrecy {
    /// Dice can betray nothing: a step's seed is revealed with its digest.
    Open,
    /// Seeds are revealed when the game ends.
    Hidden,
}

/// How badly a seat has been beaten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Plight {
    /// It holds no ground, but plays on.
    Landless,
    /// It will never be awaited again.
    Out,
}

/// A game's rules under one set of settings.
///
/// Errors and refusals are sentences for players and GMs to read. No method may panic, whatever facts a GM has set.
pub trait Rules: Send + Sync + 'static {
    type State: Clone + Serialize + DeserializeOwned + Send + Sync;
    type Order;
    type Event: Serialize;
    /// All that one viewer may know, arranged for templates and bots. Neither ever sees the state.
    type View: Serialize;

    fn about(&self) -> About;

    /// The players' manual, in Markdown. The line `<!-- orders -->` stands for the table of orders.
    fn manual(&self) -> String;

    /// The table of orders.
    fn forms(&self) -> Vec<Form>;

    /// The names that orders may use. With no state there are no seats yet: leave out the kinds that need them.
    /// Suggestions come from here, so it must hold no secret, and playing a step must not change it.
    fn vocabulary(&self, state: Option<&Self::State>) -> Vocabulary;

    /// Types a line that the grammar matched, refusing what no state could allow.
    fn order(&self, parsed: &Parsed) -> Result<Self::Order, String>;

    /// For a game with no table of orders: all that someone wrote, line breaks included, as one order.
    fn verbatim(&self, _text: &str) -> Option<Self::Order> {
        None
    }

    /// Whether these seats, in the order that they joined, can play together. More may yet join.
    fn admit(&self, entrants: &[Entrant]) -> Result<(), String>;

    /// Why a game of this many seats plays badly, if it does.
    fn caution(&self, _seats: usize) -> Option<String> {
        None
    }

    /// Sets up for entrants that were admitted, and opens the first step.
    fn start(&self, entrants: &[Entrant], dice: &mut Dice, log: &mut Log<Self::Event>) -> Result<Self::State, String>;

    /// Whether a newcomer can be given a seat after the start.
    fn takes_newcomers(&self) -> bool {
        false
    }

    /// Gives a newcomer, who was admitted, a seat in a running game. The open step takes them in.
    fn join(&self, _state: &mut Self::State, _entrant: &Entrant, _log: &mut Log<Self::Event>) -> Result<(), String> {
        Err("This game takes no newcomers once it has started.".into())
    }

    fn seats(&self, state: &Self::State) -> Vec<Seat>;

    /// The open step. Once the game is over it awaits nobody.
    fn step(&self, state: &Self::State) -> Step;

    /// The open step's month, where the game has a calendar. A player may name the step by it.
    fn month(&self, _state: &Self::State) -> Option<&'static str> {
        None
    }

    /// The ids of the forms that the open step takes, if it takes only some. "I'd like 2B3" is read as one of them.
    fn open_forms(&self, _state: &Self::State) -> &'static [&'static str] {
        &[]
    }

    /// `Some` once the game is over, even if nobody won.
    fn winners(&self, state: &Self::State) -> Option<Vec<Seat>>;

    /// How a game that is over came to end, in a word or two: "conquest", "last turn".
    fn ending(&self, _state: &Self::State) -> Option<&'static str> {
        None
    }

    /// What a seat started as, for figures of balance: its role, faction or home.
    fn role(&self, _state: &Self::State, _seat: &Seat) -> Option<String> {
        None
    }

    /// It must be public.
    fn plight(&self, _state: &Self::State, _seat: &Seat) -> Option<Plight> {
        None
    }

    /// Judges one seat's orders in the order written, on what that seat may know. A refused order counts for
    /// nothing. It runs on receipt and again just before [`Rules::resolve`]. `seat` may be [`Seat::gm`].
    fn check(&self, state: &Self::State, seat: &Seat, orders: &[Self::Order]) -> Review;

    /// Whether a later message's accepted orders displace one that is on file.
    fn displaces(&self, _state: &Self::State, _later: &[Self::Order], _earlier: &Self::Order) -> bool {
        true
    }

    /// Whether one faulty line keeps a whole message off the file, as it must where each order counts on those before it.
    fn is_all_or_nothing(&self) -> bool {
        false
    }

    /// Whether an awaited seat's accepted orders answer the open step.
    fn answers(&self, _state: &Self::State, _seat: &Seat, orders: &[Self::Order]) -> bool {
        !orders.is_empty()
    }

    // These eight are explained in [`super::Proceedings`].

    fn actors(&self, _state: &Self::State) -> Option<Vec<Seat>> {
        None
    }

    fn heeds_arrival(&self) -> bool {
        false
    }

    fn tally(&self, _state: &Self::State, _open: &Orders<Self::Order>) -> Option<Tally> {
        None
    }

    fn closes(&self, _state: &Self::State, _orders: &Orders<Self::Order>) -> bool {
        false
    }

    fn speech(&self, _state: &Self::State, _seat: &Seat) -> Option<Speech> {
        None
    }

    fn channels(&self) -> &[String] {
        &[]
    }

    fn intervene(&self, _: &Self::State, _: &Self::Order, _: &mut Log<Self::Event>) -> Result<Self::State, String> {
        Err(NO_ORDERS_AT_ONCE.into())
    }

    fn team(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// Runs the open step with the orders that [`Rules::check`] accepted, and opens the next.
    fn resolve(
        &self,
        state: &mut Self::State,
        orders: &Orders<Self::Order>,
        dice: &mut Dice,
        log: &mut Log<Self::Event>,
    ) -> Result<(), String>;

    fn mailing(&self, _before: &Self::State, _after: &Self::State) -> Mailing {
        Mailing::Full
    }

    /// The GM takes a seat out. If that leaves a [`super::Close::WhenAnswered`] step awaiting nobody, it runs at once.
    fn remove(&self, state: &mut Self::State, seat: &Seat, log: &mut Log<Self::Event>);

    /// Puts an event into words. The state is for names only.
    fn tell(&self, state: &Self::State, event: &Self::Event) -> Story;

    /// Whether reports may retell its stories, with "you" for the reader and each side by its name. A GM's prose
    /// is left as it was written.
    fn is_retold(&self) -> bool {
        false
    }

    /// The facts that a viewer may know, nested, derived ones included. This defines what is secret: the
    /// contract test changes the others, and requires the same view and the same receipts.
    fn facts(&self, state: &Self::State, viewer: &Viewer) -> Value;

    /// Whether the order of the list at this path means something, so that rule cases compare it.
    fn is_ordered(&self, _path: &str) -> bool {
        false
    }

    /// Sets facts together. Each path is among the GM's facts, and its value has the right JSON type.
    /// The default suits a state that serialises in the shape of its facts.
    fn set(&self, state: &Self::State, changes: &[Change]) -> Result<Self::State, String> {
        facts::patch(state, changes)
    }

    /// Refuses a state that [`Rules::set`] made and the rules could not play: an unknown owner, say.
    fn validate(&self, state: &Self::State) -> Result<(), String>;

    fn view(&self, state: &Self::State, viewer: &Viewer) -> Self::View;

    fn briefing(&self, view: &Self::View) -> Briefing;

    /// Best first. It is only ever asked of the public view.
    fn standings(&self, view: &Self::View) -> Vec<Standing>;

    fn board(&self, view: &Self::View) -> Option<Board>;

    /// Legal orders that try to win, for an awaited seat or the GM.
    fn bot(&self, view: &Self::View, rng: &mut BotRng) -> Vec<String>;

    /// Join options for the next bot to sit down.
    fn bot_options(&self, _seated: &[Entrant], _rng: &mut BotRng) -> Options {
        Options::new()
    }

    /// A template that comes with these rules and not from `templates/`, by its document's name.
    fn template(&self, _document: &str) -> Option<&str> {
        None
    }
}
