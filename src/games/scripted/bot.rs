//! The script's own bot, or else one that sends legal orders at random.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Scripted;
use super::script::{Powers, Stage};
use super::state;
use super::view::View;
use crate::engine::{BotRng, Dice, Entrant, Options, Rules, Seat, Seed, Verdict};

const MOST_ORDERS: usize = 4;
/// Random lines tried for the first order, and for each later one.
const TRIES: (usize, usize) = (200, 4);
const CHOOSY: usize = 20;

impl Scripted {
    pub fn play(&self, view: &View, rng: &mut BotRng) -> Result<Vec<String>, String> {
        if !self.script.has("bot") {
            let wanted = rng.random_range(1..=MOST_ORDERS);
            return Ok(self.legal_orders(view, wanted, rng));
        }
        let mut stage = Stage::new(Powers::Play);
        stage.dice = Some(Dice::seeded(Seed::draw(rng)));
        Ok(self.script.call("bot", &[&view.seen], "a list of orders as text", stage)?.0)
    }

    /// Up to so many different orders that are legal together. One that faults the script ends the list, so that
    /// the step shows the fault.
    pub fn legal_orders(&self, view: &View, wanted: usize, rng: &mut BotRng) -> Vec<String> {
        let vocabulary = self.names(Some(state::seats(&view.seen)));
        let ids: Vec<&str> = self
            .manifest
            .orders
            .iter()
            .filter(|row| !row.at_once)
            .map(|row| row.id())
            .filter(|id| self.is_for(id, &view.viewer))
            .collect();
        let (mut lines, mut tried, mut earlier) = (Vec::new(), Vec::new(), Vec::new());
        let mut tries = TRIES.0;
        while tries > 0 && lines.len() < wanted {
            tries -= 1;
            let line = ids.choose(rng).and_then(|id| self.grammar.sample(id, &vocabulary, rng));
            let Some(line) = line.filter(|line| !tried.contains(line)) else { continue };
            let Ok(parsed) = self.grammar.parse(&line, &vocabulary) else { continue };
            match self.judge(view, &self.typed(&parsed), &mut earlier) {
                Ok(Verdict::Refused(_)) => {}
                // An order that draws a warning is a last resort.
                Ok(Verdict::Accepted { warning: Some(_), .. }) if !lines.is_empty() || tries > TRIES.0 - CHOOSY => {
                    earlier.pop();
                    continue;
                }
                judged => {
                    lines.push(parsed.into_canonical());
                    tries = if judged.is_ok() { TRIES.1 } else { 0 };
                }
            }
            tried.push(line);
        }
        lines
    }

    pub fn legal_options(&self, seated: &[Entrant], rng: &mut BotRng) -> Options {
        let mut draw = || -> Options {
            let options = self.manifest.options.iter();
            options
                .filter_map(|option| Some((option.key.get_ref().clone(), option.choices.choose(rng)?.clone())))
                .collect()
        };
        let admitted = |options: &Options| {
            let next = Entrant { seat: Seat::new("next-bot"), options: options.clone() };
            self.admit(&[seated, &[next]].concat()).is_ok()
        };
        (0..TRIES.0).map(|_| draw()).find(admitted).unwrap_or_default()
    }
}
