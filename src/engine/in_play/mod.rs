//! Makes a [`Ruleset`] and its [`Table`]s of any [`Rules`].

mod proceedings;
mod ruleset;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::board::Board;
use super::facts::{self, Change};
use super::grammar::{Grammar, Occasion, Parsed, Reading, Vocabulary, fold};
use super::table::{Model, Outlook, Resolution, Ruleset, Table, Unmodelled};
use super::{
    About, BotRng, Checked, Dice, Entrant, Event, Filed, Filing, Log, Mailing, Numbered, Orders, Plight, Rules, Seat,
    Standing, Step, Verdict, Viewer,
};

pub fn host<R: Rules>(rules: R) -> Result<Arc<dyn Ruleset>, String> {
    let grammar = Grammar::new(rules.forms())?;
    Ok(Arc::new(Hosted { about: rules.about(), vocabulary: rules.vocabulary(None), grammar, rules }))
}

struct Hosted<R> {
    rules: R,
    about: About,
    grammar: Grammar,
    vocabulary: Vocabulary,
}

impl<R: Rules> Hosted<R> {
    fn parse(&self, vocabulary: &Vocabulary, line: &str) -> Result<(String, R::Order), String> {
        if let Some(order) = self.rules.verbatim(line) {
            return Ok((line.into(), order));
        }
        let parsed = self.grammar.parse(line, vocabulary)?;
        let order = self.rules.order(&parsed)?;
        Ok((parsed.into_canonical(), order))
    }

    fn read_with(&self, vocabulary: &Vocabulary, occasion: Occasion, lines: &[String]) -> Reading {
        if self.is_verbatim() {
            return Reading::verbatim(lines);
        }
        let mut reading = self.grammar.read(lines, vocabulary, occasion);
        for attempt in &mut reading.attempts {
            if let Ok(line) = &attempt.order {
                attempt.order = self.parse(vocabulary, line).map(|(line, _)| line);
            }
            // What no state could allow is not worth a yes.
            if let Some(why) = attempt.suggestions.iter().find_map(|line| self.parse(vocabulary, line).err()) {
                attempt.suggestions.clear();
                attempt.order = Err(why);
            }
        }
        reading
    }
}

/// How a game that was ended from outside its rules is saved.
#[derive(Serialize, Deserialize)]
struct CalledOff<S> {
    /// The winners.
    called_off: Vec<Seat>,
    state: S,
}

struct InPlay<R: Rules> {
    host: Arc<Hosted<R>>,
    state: R::State,
    vocabulary: Arc<Vocabulary>,
    /// The winners, if it was ended from outside its rules.
    called_off: Option<Vec<Seat>>,
    sides: Arc<BTreeMap<Seat, String>>,
}

impl<R: Rules> InPlay<R> {
    fn new(host: Arc<Hosted<R>>, state: R::State) -> Self {
        let vocabulary = Arc::new(host.rules.vocabulary(Some(&state)));
        Self { vocabulary, host, state, called_off: None, sides: Arc::default() }
    }

    /// For a state that may have other names in it.
    fn replace_state(&mut self, state: R::State) {
        self.vocabulary = Arc::new(self.host.rules.vocabulary(Some(&state)));
        self.state = state;
    }

    fn read_now(&self, writer: Option<&Seat>, lines: &[String]) -> Reading {
        let step = self.host.rules.step(&self.state);
        let (period, month) = (Some(Step::period(&step.title)), self.host.rules.month(&self.state));
        let open_forms = self.host.rules.open_forms(&self.state);
        let occasion = Occasion { writer: writer.map(Seat::as_str), period, month, open_forms };
        self.host.read_with(&self.vocabulary, occasion, lines)
    }

    fn told(&self, log: Log<R::Event>) -> Vec<Event> {
        let tell = |(audience, event)| Event {
            audience,
            story: self.host.rules.tell(&self.state, &event),
            detail: facts::json(&event),
        };
        log.into_entries().into_iter().map(tell).collect()
    }

    fn parse(&self, line: &str) -> Result<(String, R::Order), String> {
        if self.winners().is_some() {
            return Err("The game is over.".into());
        }
        self.host.parse(&self.vocabulary, line)
    }

    fn accepted(&self, seat: &Seat, filed: &[Filed]) -> Vec<Numbered<R::Order>> {
        let readable = filed.iter().filter_map(|filed| Some((filed, self.parse(&filed.line).ok()?.1)));
        let (filed, orders): (Vec<&Filed>, Vec<R::Order>) = readable.unzip();
        let verdicts = self.host.rules.check(&self.state, seat, &orders).verdicts;
        let judged = filed.into_iter().zip(orders).zip(verdicts).filter(|(_, verdict)| verdict.is_accepted());
        judged.map(|((filed, order), _)| Numbered::new(seat, filed, order)).collect()
    }

    /// Runs the step, and gives back the state from before it.
    fn run(&mut self, filing: &Filing, dice: &mut Dice, log: &mut Log<R::Event>) -> Result<R::State, String> {
        if self.winners().is_some() {
            return Err("The game is over.".into());
        }
        let accepted = filing.iter().map(|(seat, filed)| (seat.clone(), self.accepted(seat, filed)));
        let orders: Orders<R::Order> = accepted.filter(|(_, orders)| !orders.is_empty()).collect();
        let mut next = self.state.clone();
        self.host.rules.resolve(&mut next, &orders, dice, log)?;
        Ok(std::mem::replace(&mut self.state, next))
    }
}

impl<R: Rules> Table for InPlay<R> {
    fn rules(&self) -> &dyn Ruleset {
        &*self.host
    }

    fn save(&self) -> Result<String, String> {
        // By way of a value, which sorts the keys: `verify` compares saved states as text.
        let state = serde_json::to_value(&self.state).map_err(|error| format!("The game cannot be saved: {error}."))?;
        match self.called_off.clone() {
            Some(called_off) => {
                serde_json::to_string(&CalledOff { called_off, state }).map_err(|error| error.to_string())
            }
            None => Ok(state.to_string()),
        }
    }

    fn fork(&self) -> Box<dyn Table> {
        Box::new(Self {
            host: self.host.clone(),
            state: self.state.clone(),
            vocabulary: self.vocabulary.clone(),
            called_off: self.called_off.clone(),
            sides: self.sides.clone(),
        })
    }

    fn seats(&self) -> Vec<Seat> {
        self.host.rules.seats(&self.state)
    }

    fn seat_named(&self, name: &str) -> Option<Seat> {
        let meant = Seat::new(self.vocabulary.find("seat", name).unwrap_or(name));
        let by_side = || self.sides.iter().find(|(_, side)| fold(side) == fold(name)).map(|(seat, _)| seat.clone());
        self.seats().into_iter().find(|seat| *seat == meant).or_else(by_side)
    }

    fn is_mentioned_in(&self, text: &str) -> bool {
        let words: Vec<String> = text.split([' ', ',', '\'', '’']).map(fold).collect();
        let names = |length| words.windows(length).any(|run| self.vocabulary.knows(&run.concat()));
        words.iter().any(|word| self.host.grammar.has_verb(word)) || (1..=3).any(names)
    }

    fn completions(&self) -> super::grammar::Completions {
        self.host.grammar.completions(&self.vocabulary)
    }

    fn step(&self) -> Step {
        let step = self.host.rules.step(&self.state);
        if self.called_off.is_some() { Step { awaiting: Vec::new(), ..step } } else { step }
    }

    fn winners(&self) -> Option<Vec<Seat>> {
        self.called_off.clone().or_else(|| self.host.rules.winners(&self.state))
    }

    fn plight(&self, seat: &Seat) -> Option<Plight> {
        self.host.rules.plight(&self.state, seat)
    }

    fn read(&self, lines: &[String]) -> Reading {
        self.read_now(None, lines)
    }

    fn read_from(&self, writer: &Seat, lines: &[String]) -> Reading {
        self.read_now(Some(writer), lines)
    }

    fn check(&self, seat: &Seat, lines: &[String]) -> Checked {
        let mut orders = Vec::new();
        let mut keep = |(line, order)| {
            orders.push(order);
            line
        };
        let read: Vec<Result<String, String>> = lines.iter().map(|line| self.parse(line).map(&mut keep)).collect();
        let review = self.host.rules.check(&self.state, seat, &orders);
        let mut verdicts = review.verdicts.iter().map(Verdict::is_accepted);
        orders.retain(|_| verdicts.next().unwrap_or(false));
        let mut verdicts = review.verdicts.into_iter();
        let judged = lines.iter().zip(read).filter_map(|(typed, read)| match read {
            Ok(line) => Some((line, verdicts.next()?)),
            Err(why) => Some((typed.clone(), Verdict::Refused(why))),
        });
        let answers = self.host.rules.answers(&self.state, seat, &orders);
        Checked { lines: judged.collect(), summary: review.summary, answers, fault: None }
    }

    fn outlasting(&self, earlier: &[String], later: &[String]) -> Vec<String> {
        let grammar = &self.host.grammar;
        let parse = |line: &String| grammar.parse(line, &self.vocabulary).ok();
        let free: Option<Vec<Parsed>> = later.iter().map(|line| parse(line).filter(|it| grammar.is_free(it))).collect();
        if let Some(free) = free.filter(|free| !free.is_empty()) {
            let stands = |earlier: Parsed| !free.iter().any(|later| grammar.corrects(later, &earlier));
            return earlier.iter().filter(|line| parse(line).is_some_and(stands)).cloned().collect();
        }
        let later: Vec<R::Order> = later.iter().filter_map(|line| Some(self.parse(line).ok()?.1)).collect();
        let stays = |line: &&String| {
            self.parse(line).is_ok_and(|(_, order)| !self.host.rules.displaces(&self.state, &later, &order))
        };
        earlier.iter().filter(stays).cloned().collect()
    }

    fn resolve(&mut self, filing: &Filing, dice: &mut Dice) -> Result<Resolution, String> {
        let mut log = Log::default();
        let before = self.run(filing, dice, &mut log)?;
        let mailing = match self.winners() {
            Some(_) => Mailing::Full,
            None => self.host.rules.mailing(&before, &self.state),
        };
        Ok(Resolution { events: self.told(log), mailing })
    }

    fn advance(&mut self, filing: &Filing, dice: &mut Dice) -> Result<(), String> {
        self.run(filing, dice, &mut Log::default()).map(drop)
    }

    fn join(&mut self, entrant: &Entrant) -> Result<Vec<Event>, String> {
        let mut log = Log::default();
        let mut state = self.state.clone();
        self.host.rules.join(&mut state, entrant, &mut log)?;
        self.replace_state(state);
        Ok(self.told(log))
    }

    fn end(&mut self, winners: Vec<Seat>) {
        self.called_off = Some(winners);
    }

    fn name_sides(&mut self, names: BTreeMap<Seat, String>) {
        self.sides = Arc::new(names);
    }

    fn side(&self, seat: &Seat) -> Option<&str> {
        self.sides.get(seat).map(String::as_str)
    }

    fn remove(&mut self, seat: &Seat) -> Vec<Event> {
        let mut log = Log::default();
        self.host.rules.remove(&mut self.state, seat, &mut log);
        self.told(log)
    }

    fn outlook(&self, viewer: &Viewer) -> Outlook {
        let rules = &self.host.rules;
        let view = rules.view(&self.state, viewer);
        Outlook { briefing: rules.briefing(&view), board: rules.board(&view), view: facts::json(&view) }
    }

    fn standings(&self) -> Vec<Standing> {
        self.host.rules.standings(&self.host.rules.view(&self.state, &Viewer::Public))
    }

    fn model(&self) -> Result<&dyn Model, Unmodelled> {
        Ok(self)
    }

    fn model_mut(&mut self) -> Result<&mut dyn Model, Unmodelled> {
        Ok(self)
    }
}

impl<R: Rules> Model for InPlay<R> {
    fn facts(&self, viewer: &Viewer) -> Value {
        self.host.rules.facts(&self.state, viewer)
    }

    fn is_ordered(&self, path: &str) -> bool {
        self.host.rules.is_ordered(path)
    }

    fn set(&mut self, changes: &[Change]) -> Result<(), String> {
        let known = self.facts(&Viewer::Gm);
        let changes: Vec<Change> = changes.iter().map(|change| change.against(&known)).collect::<Result<_, _>>()?;
        let state = self.host.rules.set(&self.state, &changes)?;
        self.host.rules.validate(&state)?;
        self.replace_state(state);
        Ok(())
    }

    fn board(&self, viewer: &Viewer) -> Option<Board> {
        self.host.rules.board(&self.host.rules.view(&self.state, viewer))
    }

    fn bot(&self, seat: &Seat, rng: &mut BotRng) -> Vec<String> {
        self.host.rules.bot(&self.host.rules.view(&self.state, &Viewer::of(seat)), rng)
    }

    fn role(&self, seat: &Seat) -> Option<String> {
        self.host.rules.role(&self.state, seat)
    }

    fn ending(&self) -> Option<&'static str> {
        self.winners().and_then(|_| self.host.rules.ending(&self.state))
    }

    #[cfg(test)]
    fn form_of(&self, line: &str) -> Option<String> {
        Some(self.host.grammar.parse(line, &self.vocabulary).ok()?.form().into())
    }
}
