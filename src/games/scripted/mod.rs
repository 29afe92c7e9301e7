//! A GM's own game: a folder with `game.toml` and `game.rhai`. `docs/scripting.md` is the promise that this keeps.

mod bot;
mod briefing;
mod chart;
mod doubts;
mod folder;
mod leak;
mod manifest;
mod orders;
mod picture;
mod proceedings;
mod script;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::Value;

use self::chart::Chart;
use self::folder::Files;
pub use self::folder::{FILES, SCRIPT, STARTER};
use self::manifest::Manifest;
use self::orders::Order;
pub use self::script::Source;
use self::script::{Powers, Script, Stage, as_one_task};
use self::state::State;
use self::view::View;
use super::Rulebook;
use crate::engine::board::Board;
use crate::engine::facts::{self, Change};
use crate::engine::grammar::{Form, Grammar, Manner, Parsed, Vocabulary};
use crate::engine::{
    About, BotRng, Briefing, Dice, Entrant, Log, Options, Orders, Plight, Review, Rules, Ruleset, Seat, Secrecy,
    Speech, Standing, Step, Story, Tally, Viewer, host, require,
};

const USUAL_SEATS: usize = 4;

/// The rules in a folder's files, which must load.
pub fn rulebook(files: Files) -> Result<Rulebook, String> {
    folder::check_sizes(&files)?;
    let manifest = Manifest::read(folder::needed(&files, folder::MANIFEST)?)?;
    let rulebook = Rulebook { id: manifest.id(), settings: manifest.settings.to_string(), files, engine: None };
    open(&rulebook).map(|_| rulebook)
}

pub fn open(rulebook: &Rulebook) -> Result<Arc<dyn Ruleset>, String> {
    host(load(rulebook)?)
}

fn load(rulebook: &Rulebook) -> Result<Scripted, String> {
    let mut manifest = Manifest::read(folder::needed(&rulebook.files, folder::MANIFEST)?)?;
    manifest.settle(&rulebook.settings)?;
    let script = compile(rulebook)?;
    require!(
        script.has("run_gm_order") || !manifest.orders.iter().any(|row| row.at_once),
        "{SCRIPT} needs a function `fn run_gm_order(game, order)`, since an order has at_once = true."
    );
    if script.has("check_settings") {
        script.call::<IgnoredAny>("check_settings", &[], "nothing", Stage::new(Powers::Judge))?;
    }
    Ok(Scripted { grammar: Grammar::new(manifest.forms())?, manifest, script, files: rulebook.files.clone() })
}

fn compile(Rulebook { settings, files, .. }: &Rulebook) -> Result<Script, String> {
    Script::compile(Source {
        script: folder::needed(files, folder::SCRIPT)?.into(),
        manifest: folder::needed(files, folder::MANIFEST)?.into(),
        settings: settings.clone(),
    })
}

struct Scripted {
    manifest: Manifest,
    grammar: Grammar,
    script: Script,
    files: Files,
}

impl Scripted {
    fn names(&self, seats: Option<Vec<Seat>>) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        for (kind, names) in &self.manifest.names {
            vocabulary.add(kind, names.get_ref());
        }
        vocabulary.add("place", self.manifest.board.iter().flat_map(Chart::names));
        if let Some(seats) = seats {
            vocabulary.add("seat", seats.iter().map(Seat::as_str));
            if !self.manifest.names.contains_key(manifest::LIVING) {
                vocabulary.add(manifest::LIVING, seats.iter().map(Seat::as_str));
            }
        }
        vocabulary
    }
}

impl Rules for Scripted {
    type State = State;
    type Order = Order;
    type Event = Story;
    type View = View;

    fn about(&self) -> About {
        let (manifest, players) = (&self.manifest, self.manifest.players.get_ref());
        About {
            id: manifest.id(),
            title: manifest.title.get_ref().clone(),
            summary: manifest.fill(&manifest.summary),
            version: 1,
            seats: players.min..=players.max,
            usual_seats: players.usual.unwrap_or(USUAL_SEATS).clamp(players.min, players.max),
            schedule: manifest.schedule.clone().unwrap_or_else(|| "friday 18:00".into()),
            timezone: manifest.timezone.clone().unwrap_or_else(|| "UTC".into()),
            secrecy: Secrecy::Hidden,
            join_options: manifest.join_options(),
        }
    }

    fn manual(&self) -> String {
        const ORDERS: &str = "<!-- orders -->";
        let plain = || format!("# {}\n\n{}\n", self.manifest.title.get_ref(), self.manifest.summary);
        let manual = self.manifest.fill(&self.files.get(folder::MANUAL).cloned().unwrap_or_else(plain));
        if manual.contains(ORDERS) { manual } else { format!("{}\n\n## Orders\n\n{ORDERS}\n", manual.trim_end()) }
    }

    fn forms(&self) -> Vec<Form> {
        self.manifest.forms()
    }

    fn vocabulary(&self, state: Option<&State>) -> Vocabulary {
        self.names(state.map(|state| state::seats(&state.game)))
    }

    fn order(&self, parsed: &Parsed) -> Result<Order, String> {
        Ok(self.typed(parsed))
    }

    fn admit(&self, entrants: &[Entrant]) -> Result<(), String> {
        let is_taken = |name: &&String| entrants.iter().any(|entrant| entrant.seat == Seat::new(name));
        if let Some(name) = self.manifest.channels.iter().find(is_taken) {
            return Err(format!("In this game '{name}' is a group that players write to. Choose another name."));
        }
        let game = self.blank_game(entrants)?;
        if self.script.has("admit") {
            self.script.call::<IgnoredAny>("admit", &[&game], "nothing", Stage::new(Powers::Judge))?;
        }
        Ok(())
    }

    fn start(&self, entrants: &[Entrant], dice: &mut Dice, log: &mut Log<Story>) -> Result<State, String> {
        self.settle(self.run("setup", &[&self.blank_game(entrants)?], Some(dice), log)?, &[])
    }

    fn takes_newcomers(&self) -> bool {
        self.script.has("join")
    }

    fn join(&self, state: &mut State, entrant: &Entrant, log: &mut Log<Story>) -> Result<(), String> {
        let mut game = state.game.clone();
        facts::put(&mut game, &format!("seats.{}", entrant.seat), self.blank_seat(entrant)?);
        // No seed is due between steps, so there are no dice.
        let mut dice = Dice::listed(Default::default());
        let game = self.run("join", &[&game, &entrant.seat.as_str().into()], Some(&mut dice), log)?;
        *state = self.settle(game, &state.left)?;
        Ok(())
    }

    fn seats(&self, state: &State) -> Vec<Seat> {
        state.private.keys().cloned().collect()
    }

    fn step(&self, state: &State) -> Step {
        state.step()
    }

    fn winners(&self, state: &State) -> Option<Vec<Seat>> {
        state.winners.clone()
    }

    fn check(&self, state: &State, seat: &Seat, orders: &[Order]) -> Review {
        let verdicts = as_one_task(|| self.verdicts(&state.view(&Viewer::of(seat)), orders));
        Review { verdicts, summary: Vec::new() }
    }

    fn resolve(
        &self,
        state: &mut State,
        orders: &Orders<Order>,
        dice: &mut Dice,
        log: &mut Log<Story>,
    ) -> Result<(), String> {
        as_one_task(|| self.judge_all(state, orders))?;
        let orders = orders::listed(state, orders);
        self.try_count_and_close(state, &orders)?;
        let mut game = self.run("resolve", &[&state.game, &orders], Some(dice), log)?;
        let turn = state.game["turn"].as_i64().unwrap_or(0).saturating_add(1);
        facts::put(&mut game, "turn", turn);
        *state = self.settle(game, &state.left)?;
        Ok(())
    }

    fn remove(&self, state: &mut State, seat: &Seat, log: &mut Log<Story>) {
        let Some(seat) = state.seat(seat).filter(|seat| !state.left.contains(seat)).cloned() else { return };
        facts::put(&mut state.game, &format!("seats.{seat}.out"), true);
        log.public(Story::new(format!("{seat} has left the game.")).weight(40));
        state.left.push(seat.clone());
        if self.script.has("seat_left") {
            match self.see_off(state, &seat, log) {
                Ok(after) => *state = after,
                Err(fault) => log.public(Story::new(format!("The game has a fault, for the GM to mend: {fault}"))),
            }
        }
    }

    fn plight(&self, state: &State, seat: &Seat) -> Option<Plight> {
        (self.manifest.out_for_good && state::is_out(&state.game, state.seat(seat)?)).then_some(Plight::Out)
    }

    fn role(&self, state: &State, seat: &Seat) -> Option<String> {
        state.game["seats"][state.seat(seat)?.as_str()]["role"].as_str().map(String::from)
    }

    fn actors(&self, state: &State) -> Option<Vec<Seat>> {
        state.next.secret.then(|| state.actors())
    }

    fn heeds_arrival(&self) -> bool {
        self.manifest.by_arrival || self.grammar.has(Manner::Open) || self.script.has("closes_now")
    }

    fn tally(&self, state: &State, open: &Orders<Order>) -> Option<Tally> {
        self.ask_tally(state, &orders::listed(state, open)).unwrap_or_else(proceedings::faulty_tally)
    }

    fn closes(&self, state: &State, orders: &Orders<Order>) -> bool {
        self.ask_closes(state, &orders::listed(state, orders)) == Ok(true)
    }

    fn speech(&self, state: &State, seat: &Seat) -> Option<Speech> {
        self.ask_speech(&state.view(&Viewer::of(seat))).unwrap_or_else(proceedings::faulty_speech)
    }

    fn channels(&self) -> &[String] {
        &self.manifest.channels
    }

    fn intervene(&self, state: &State, order: &Order, log: &mut Log<Story>) -> Result<State, String> {
        as_one_task(|| self.run_at_once(state, order, log))
    }

    fn team(&self, state: &State) -> Option<String> {
        state.team.clone()
    }

    fn tell(&self, _: &State, story: &Story) -> Story {
        story.clone()
    }

    fn facts(&self, state: &State, viewer: &Viewer) -> Value {
        state.facts(viewer)
    }

    fn set(&self, state: &State, changes: &[Change]) -> Result<State, String> {
        let game: Value = facts::patch(&state.game, changes)?;
        match game["turn"].is_i64() {
            true => self.settle(game, &state.left),
            false => Err(format!("turn must be a whole number, not {}.", game["turn"])),
        }
    }

    /// [`Rules::set`] has already tried the new state on the script.
    fn validate(&self, _: &State) -> Result<(), String> {
        Ok(())
    }

    fn view(&self, state: &State, viewer: &Viewer) -> View {
        state.view(viewer)
    }

    fn briefing(&self, view: &View) -> Briefing {
        as_one_task(|| self.brief(view))
    }

    fn standings(&self, view: &View) -> Vec<Standing> {
        briefing::standings(view)
    }

    fn board(&self, view: &View) -> Option<Board> {
        as_one_task(|| self.picture(view)).ok()?
    }

    /// A fault goes out as the bot's one order, so that whoever sees it refused learns the line.
    fn bot(&self, view: &View, rng: &mut BotRng) -> Vec<String> {
        as_one_task(|| self.play(view, rng)).unwrap_or_else(|fault| vec![fault])
    }

    fn bot_options(&self, seated: &[Entrant], rng: &mut BotRng) -> Options {
        as_one_task(|| self.legal_options(seated, rng))
    }

    fn template(&self, document: &str) -> Option<&str> {
        let own = self.files.get(&format!("{document}.md")).map(String::as_str);
        own.or((document == "digest").then_some(include_str!("digest.md")))
    }
}
