//! No secret leaks: what a viewer may not know makes no difference to anything that the viewer is sent.
//!
//! A game says what a viewer may know through its facts and its events' audiences. All else is held to that.

use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::{Value, json};

use super::{Moment, spread};
use crate::engine::facts::{self, Change};
use crate::engine::{BotRng, Dice, Filing, Seat, Table, Viewer, require};

const PROBED_STEPS: usize = 5;
const TRIED_ORDERS: usize = 12;

pub fn holds(moments: &[Moment], rng: &mut BotRng) -> Result<(), String> {
    let sent: Vec<_> = moments.iter().flat_map(|moment| moment.filing.values().flatten()).collect();
    let asks_the_gm = moments.iter().position(|moment| moment.filing.contains_key(&Seat::gm()));
    let around_a_question = asks_the_gm.into_iter().flat_map(|step| &moments[step.saturating_sub(1)..=step]);
    for moment in spread(moments, PROBED_STEPS).chain(around_a_question) {
        let table = &*moment.before;
        let tries: Vec<String> = sent.sample(rng, TRIED_ORDERS).map(|order| order.line.clone()).collect();
        for viewer in [Viewer::Public, Viewer::Seat(table.seats().choose(rng).unwrap().clone())] {
            let (other, changes) = twin(table, &viewer, &*moments.choose(rng).unwrap().before, rng);
            let blame = |what: String| format!("{}, for {viewer:?}: {what}", table.step().title);
            look_alike(table, &*other, &viewer, &tries)
                .map_err(|why| blame(format!("{why} when these secrets change: {changes:?}")))?;
            hides_an_order(moment, &viewer, &tries, rng).map_err(blame)?;
        }
    }
    Ok(())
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
    let secrets = facts::leaves(&everything).into_iter().filter(|(path, _)| facts::get(&known, path).is_none());
    let mut wanted: Vec<Change> =
        secrets.map(|(path, value)| Change { value: another(&path, value, &peers, rng), path }).collect();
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
fn another(path: &str, value: &Value, peers: &[(String, &Value)], rng: &mut BotRng) -> Value {
    let peer = peers.iter().filter(|(other, peer)| name(other) == name(path) && *peer != value).choose(rng);
    match (value, peer) {
        (Value::Bool(flag), _) => json!(!flag),
        (_, Some((_, peer))) => (*peer).clone(),
        (Value::Number(number), None) => json!(number.as_i64().unwrap_or(0) + 1),
        (Value::Array(items), None) => items.iter().rev().cloned().collect(),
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
    let Some(seat) = viewer.seat() else { return Ok(()) };
    let slips: Vec<String> = tries.iter().map(|line| format!("{line}x")).collect();
    let nonsense: Vec<String> =
        tries.iter().filter_map(|line| Some(format!("{} zzzzzz", line.rsplit_once(' ')?.0))).collect();
    for message in tries.chunks(1).chain([tries, &slips, &nonsense]) {
        require!(one.check(seat, message) == other.check(seat, message), "the receipt for {message:?} differs");
    }
    require!(one.read(&slips) == other.read(&slips), "the reading of {slips:?} differs");
    Ok(())
}

/// Runs a step again without one of another seat's orders. If neither the viewer's facts nor its events show that,
/// nothing else may: not the public dice, and not what the game keeps apart from its facts.
fn hides_an_order(moment: &Moment, viewer: &Viewer, tries: &[String], rng: &mut BotRng) -> Result<(), String> {
    let mut fewer = moment.filing.clone();
    let theirs = fewer.iter_mut().filter(|(seat, orders)| Some(*seat) != viewer.seat() && !orders.is_empty());
    let Some((seat, left_out)) = theirs.choose(rng).and_then(|(seat, orders)| Some((seat.clone(), orders.pop()?)))
    else {
        return Ok(());
    };
    let run = |filing: &Filing| {
        let (mut table, mut dice) = (moment.before.fork(), Dice::seeded(moment.seed));
        let events = table.resolve(filing, &mut dice).unwrap().events.into_iter();
        let heard = events.filter(|event| event.audience.includes(viewer)).map(|event| (event.story, event.detail));
        let rolls: Vec<_> = dice.into_rolls().into_iter().filter(|roll| roll.public).collect();
        ((table.facts(viewer), heard.collect::<Vec<_>>()), rolls, table)
    };
    let ((known, rolls, table), (known_without, rolls_without, without)) = (run(&moment.filing), run(&fewer));
    if known != known_without {
        return Ok(());
    }
    let order = format!("{seat}'s secret order '{}'", left_out.line);
    require!(rolls == rolls_without, "the public dice differ without {order}");
    look_alike(&*table, &*without, viewer, tries).map_err(|why| format!("{why} without {order}"))
}
