//! No secret leaks: what a viewer may not know makes no difference to anything that the viewer is sent.
//!
//! A game says what a viewer may know through its facts. Its views, receipts, dice and events are all held to that.

use std::collections::BTreeSet;

use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::{Value, json};

use super::{Moment, spread};
use crate::engine::facts::{self, Change};
use crate::engine::{Audience, BotRng, Dice, Event, Filing, Roll, Seat, Story, Table, Viewer, require};

const PROBED_STEPS: usize = 5;
const TRIED_ORDERS: usize = 12;

/// Which events may tell a bystander more than the facts do. It is written from the manual, apart from the game's code,
/// so that an event which is sent to the wrong audience disagrees with it.
pub type Disclosures = fn(&Event) -> bool;

/// The kinds of secret that were met, such as `seats.*.exp`, and those of them that were made to differ.
#[derive(Debug, Default)]
pub struct Coverage {
    pub met: BTreeSet<String>,
    pub varied: BTreeSet<String>,
}

impl Coverage {
    fn note(&mut self, one: &dyn Table, other: &dyn Table, viewer: &Viewer) {
        let known = one.facts(viewer);
        let [ours, theirs] = [one, other].map(|table| table.facts(&Viewer::Gm));
        for (path, value) in facts::leaves(&ours).into_iter().filter(|(path, _)| facts::get(&known, path).is_none()) {
            let kind = match path.split('.').collect::<Vec<_>>().as_slice() {
                [group, _, fact, ..] => format!("{group}.*.{fact}"),
                _ => path.clone(),
            };
            if facts::get(&theirs, &path) != Some(value) {
                self.varied.insert(kind.clone());
            }
            self.met.insert(kind);
        }
    }
}

pub struct Probe<'a> {
    pub disclosures: Disclosures,
    pub coverage: &'a mut Coverage,
    pub rng: &'a mut BotRng,
}

/// A step as one viewer comes out of it.
struct Aftermath {
    table: Box<dyn Table>,
    known: Value,
    /// Without the viewer's own private affairs, and the disclosures.
    overheard: Vec<(Story, Value)>,
    disclosed: Vec<Story>,
    rolls: Vec<Roll>,
}

impl Probe<'_> {
    pub fn holds(&mut self, moments: &[Moment]) -> Result<(), String> {
        let sent: Vec<_> = moments.iter().flat_map(|moment| moment.filing.values().flatten()).collect();
        let tries = |rng: &mut BotRng| sent.sample(rng, TRIED_ORDERS).map(|it| it.line.clone()).collect::<Vec<_>>();
        let asks_the_gm = moments.iter().position(|moment| moment.filing.contains_key(&Seat::gm()));
        let around_a_question = asks_the_gm.into_iter().flat_map(|step| &moments[step.saturating_sub(1)..=step]);
        for moment in spread(moments, PROBED_STEPS).chain(around_a_question) {
            let tries = tries(self.rng);
            let seat = moment.before.seats().choose(self.rng).unwrap().clone();
            for viewer in [Viewer::Public, Viewer::Seat(seat)] {
                let elsewhen = &*moments.choose(self.rng).unwrap().before;
                self.hides_the_facts(moment, elsewhen, &viewer, &tries).map_err(|why| blame(moment, &viewer, &why))?;
            }
        }
        for (moment, seat, index) in one_of_each_form(moments) {
            let tries = &tries(self.rng)[..1];
            let rival = moment.before.seats().into_iter().filter(|other| other != seat).choose(self.rng);
            for viewer in [Viewer::Public].into_iter().chain(rival.map(Viewer::Seat)) {
                self.hides_an_order(moment, (seat, index), &viewer, tries)
                    .map_err(|why| blame(moment, &viewer, &why))?;
            }
        }
        Ok(())
    }

    /// Leaves out each order of the steps that gave the GM several questions. A step's only question cannot be left out
    /// unseen, since everyone sees whether the GM is waited for.
    pub fn hides_questions(&mut self, moments: &[Moment]) -> Result<(), String> {
        let asks_several = |pair: &&[Moment]| pair[1].filing.get(&Seat::gm()).is_some_and(|answers| answers.len() > 1);
        for moment in moments.windows(2).filter(asks_several).map(|pair| &pair[0]) {
            for (seat, orders) in &moment.filing {
                let mut places = 0..orders.len();
                let hidden =
                    places.try_for_each(|index| self.hides_an_order(moment, (seat, index), &Viewer::Public, &[]));
                hidden.map_err(|why| blame(moment, &Viewer::Public, &why))?;
            }
        }
        Ok(())
    }

    /// Compares the table with its twin, and then runs both: with the step's orders, and in silence.
    fn hides_the_facts(
        &mut self,
        moment: &Moment,
        elsewhen: &dyn Table,
        viewer: &Viewer,
        tries: &[String],
    ) -> Result<(), String> {
        let table = &*moment.before;
        let (other, changes) = twin(table, viewer, elsewhen, self.rng);
        self.coverage.note(table, &*other, viewer);
        let cause = |why: String| format!("{why} when these secrets change: {changes:?}");
        look_alike(table, &*other, viewer, tries).map_err(cause)?;
        for filing in [&moment.filing, &Filing::new()] {
            let [ours, theirs] = [table, &*other].map(|table| self.run(table, filing, moment, viewer));
            // Secrets may decide a step. Then the facts show it, and there is nothing to compare.
            if let (Some(ours), Some(theirs)) = (ours, theirs)
                && ours.known == theirs.known
            {
                hear_alike(&ours, &theirs).map_err(cause)?;
            }
        }
        Ok(())
    }

    /// Runs a step again without one of another seat's orders. If the viewer's facts do not show that, nothing else may:
    /// no event, no public die, and nothing that the game keeps apart from its facts.
    fn hides_an_order(
        &mut self,
        moment: &Moment,
        (seat, index): (&Seat, usize),
        viewer: &Viewer,
        tries: &[String],
    ) -> Result<(), String> {
        let mut fewer = moment.filing.clone();
        let left_out = fewer.get_mut(seat).unwrap().remove(index);
        let [with, without] = [&moment.filing, &fewer].map(|filing| self.run(&*moment.before, filing, moment, viewer));
        let Some((with, without)) = with.zip(without).filter(|(with, without)| with.known == without.known) else {
            return Ok(());
        };
        let cause = |why: String| format!("{why} without {seat}'s secret order '{}'", left_out.line);
        hear_alike(&with, &without).map_err(cause)?;
        if with.disclosed != without.disclosed {
            return Ok(());
        }
        self.coverage.note(&*with.table, &*without.table, viewer);
        require!(with.rolls == without.rolls, "{}", cause("the public dice differ".into()));
        look_alike(&*with.table, &*without.table, viewer, tries).map_err(cause)
    }

    /// `None` if a twin cannot be run, as it may hold a state that play never reaches.
    fn run(&self, table: &dyn Table, filing: &Filing, moment: &Moment, viewer: &Viewer) -> Option<Aftermath> {
        let mut table = table.fork();
        let mut dice = Dice::seeded(moment.seed);
        let mut events = table.resolve(filing, &mut dice).ok()?.events;
        events.retain(|event| event.audience.includes(viewer));
        let is_party =
            |event: &Event| event.story.by.iter().chain(&event.story.against).any(|it| Some(it) == viewer.seat());
        let may_tell =
            |event: &Event| (self.disclosures)(event) || (event.audience != Audience::Public && is_party(event));
        let (disclosed, overheard): (Vec<Event>, Vec<Event>) = events.into_iter().partition(may_tell);
        Some(Aftermath {
            known: table.facts(viewer),
            overheard: overheard.into_iter().map(|event| (event.story, event.detail)).collect(),
            disclosed: disclosed.into_iter().map(|event| event.story).collect(),
            rolls: dice.into_rolls().into_iter().filter(|roll| roll.public).collect(),
            table,
        })
    }
}

fn blame(moment: &Moment, viewer: &Viewer, why: &str) -> String {
    format!("{}, for {viewer:?}: {why}", moment.before.step().title)
}

/// The first order of each form that a player sent, with its place among that seat's orders.
fn one_of_each_form(moments: &[Moment]) -> Vec<(&Moment, &Seat, usize)> {
    let mut seen = BTreeSet::new();
    let mut found = Vec::new();
    for moment in moments {
        for (seat, orders) in moment.filing.iter().filter(|(seat, _)| !seat.is_gm()) {
            let is_new = |index: &usize| seen.insert(moment.before.form_of(&orders[*index].line));
            found.extend((0..orders.len()).filter(is_new).map(|index| (moment, seat, index)));
        }
    }
    found
}

fn hear_alike(one: &Aftermath, other: &Aftermath) -> Result<(), String> {
    let odd =
        |one: &Aftermath, other: &Aftermath| one.overheard.iter().find(|it| !other.overheard.contains(it)).cloned();
    match odd(one, other).or_else(|| odd(other, one)) {
        Some((story, detail)) => Err(format!("the event '{}' {detail} differs", story.text)),
        None => Ok(()),
    }
}

/// The same table with every fact changed that the viewer may not know, as far as the game allows; and the changes.
pub fn twin(
    table: &dyn Table,
    viewer: &Viewer,
    elsewhen: &dyn Table,
    rng: &mut BotRng,
) -> (Box<dyn Table>, Vec<Change>) {
    let (everything, known, elsewhen) = (table.facts(&Viewer::Gm), table.facts(viewer), elsewhen.facts(&Viewer::Gm));
    let peers = facts::leaves(&elsewhen);
    let seats = table.seats();
    let secrets = facts::leaves(&everything).into_iter().filter(|(path, _)| facts::get(&known, path).is_none());
    let mut wanted: Vec<Change> =
        secrets.map(|(path, value)| Change { value: another(&path, value, &peers, &seats, rng), path }).collect();
    // Facts of one name are mostly refused together, so that halving finds them sooner.
    wanted.sort_by(|one, other| name(&one.path).cmp(name(&other.path)));
    let (mut twin, mut made, mut batches) = (table.fork(), Vec::new(), vec![wanted.as_slice()]);
    while let Some(batch) = batches.pop() {
        let mut trial = twin.fork();
        // A change that shows in what the viewer may know was no secret.
        if trial.set(batch).is_ok() && trial.facts(viewer) == known {
            twin = trial;
            made.extend_from_slice(batch);
        } else if batch.len() > 1 {
            batches.extend(batch.chunks(batch.len().div_ceil(2)));
        }
    }
    (twin, made)
}

fn name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// A different value that the fact could well have.
fn another(path: &str, value: &Value, peers: &[(String, &Value)], seats: &[Seat], rng: &mut BotRng) -> Value {
    let peer = peers.iter().filter(|(other, peer)| name(other) == name(path) && *peer != value).choose(rng);
    match (value, peer) {
        (Value::Bool(flag), _) => json!(!flag),
        (_, Some((_, peer))) => (*peer).clone(),
        (Value::Number(number), None) => json!(number.as_i64().unwrap_or(0) + 1),
        (Value::Array(items), None) => items.iter().rev().cloned().collect(),
        (_, None) if value == "" => json!(seats.choose(rng)),
        (_, None) => json!(""),
    }
}

/// Compares all that reports, reminders and receipts for this viewer are made from.
fn look_alike(one: &dyn Table, other: &dyn Table, viewer: &Viewer, tries: &[String]) -> Result<(), String> {
    let (ours, theirs) = (one.outlook(viewer), other.outlook(viewer));
    require!(ours.view == theirs.view, "the view differs");
    require!(ours.briefing == theirs.briefing, "the briefing differs");
    require!(ours.board == theirs.board, "the map differs");
    require!(one.standings() == other.standings(), "the standings differ");
    require!(one.step() == other.step(), "the open step differs");
    require!(one.tally(&Filing::new()) == other.tally(&Filing::new()), "the count differs");
    let Some(seat) = viewer.seat() else { return Ok(()) };
    require!(one.wants(seat) == other.wants(seat), "what is wanted differs");
    require!(one.speech(seat) == other.speech(seat), "whom it may write to differs");
    let slips: Vec<String> = tries.iter().map(|line| format!("{line}x")).collect();
    let nonsense: Vec<String> =
        tries.iter().filter_map(|line| Some(format!("{} zzzzzz", line.rsplit_once(' ')?.0))).collect();
    for message in tries.chunks(1).chain([tries, &slips, &nonsense]) {
        require!(one.check(seat, message) == other.check(seat, message), "the receipt for {message:?} differs");
    }
    require!(one.read(&slips) == other.read(&slips), "the reading of {slips:?} differs");
    Ok(())
}
