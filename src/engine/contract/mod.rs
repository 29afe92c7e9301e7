//! What every game must do, tried on whole games between its bots.

pub mod leaks;
pub mod secrecy;

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use self::secrecy::{Coverage, Disclosures, Probe};
use super::grammar::Manner;
use super::{BotRng, Dice, Filed, Filing, Ruleset, Seat, Seed, Table, Verdict, Viewer, play};

const MOST_STEPS: usize = 5_000;

/// One step of a game between bots.
pub struct Moment {
    pub before: Box<dyn Table>,
    pub filing: Filing,
    pub seed: Seed,
}

/// Plays a game, and gives each step and the table at the end.
pub fn record(rules: &Arc<dyn Ruleset>, seats: usize, number: u64) -> (Vec<Moment>, Box<dyn Table>) {
    let rng = &mut BotRng::seed_from_u64(number);
    let entrants = play::entrants(&**rules, seats, rng).unwrap();
    let (mut table, _) = rules.clone().start(&entrants, &mut Dice::seeded(Seed::draw(rng))).unwrap();
    let mut moments = Vec::new();
    while table.winners().is_none() {
        assert!(moments.len() < MOST_STEPS, "game {number} does not end");
        let moment =
            Moment { before: table.fork(), filing: play::orders(&*table, rng).unwrap(), seed: Seed::draw(rng) };
        table.advance(&moment.filing, &mut Dice::seeded(moment.seed)).unwrap();
        moments.push(moment);
    }
    (moments, table)
}

/// For a game that has not said which of its events disclose things. They are all trusted.
pub fn holds(rules: &Arc<dyn Ruleset>) {
    holds_disclosing(rules, |_| true);
}

/// Gives the kinds of secret that the probes met and varied.
pub fn holds_disclosing(rules: &Arc<dyn Ruleset>, disclosures: Disclosures) -> Coverage {
    let about = rules.about();
    let mut coverage = Coverage::default();
    for (number, seats) in (1..).zip([*about.seats.start(), about.usual_seats]) {
        let (moments, last) = record(rules, seats, number);
        assert!(last.step().awaiting.is_empty(), "a game that is over awaits nobody");
        let after = moments.iter().skip(1).map(|moment| &moment.before).chain([&last]);
        for (moment, after) in moments.iter().zip(after) {
            replays_from_a_save(rules, moment, &**after);
        }
        let rng = &mut BotRng::seed_from_u64(number);
        spread(&moments, 12).for_each(|moment| examples_are_legal(&*moment.before));
        assert_eq!(Probe { disclosures, coverage: &mut coverage, rng }.holds(&moments), Ok(()), "{}", about.id);
        ends_in_silence_with_a_seat_removed(moments[moments.len() / 2].before.fork(), rng);
    }
    coverage
}

/// Plays further games, until questions for the GM have varied what [`holds_disclosing`] could not.
pub fn vary_by_questions(rules: &Arc<dyn Ruleset>, disclosures: Disclosures, coverage: &mut Coverage) {
    const MOST_GAMES: u64 = 30;
    for number in 0..MOST_GAMES {
        if coverage.met == coverage.varied {
            return;
        }
        let (moments, _) = record(rules, rules.about().usual_seats, number);
        let mut probe = Probe { disclosures, coverage, rng: &mut BotRng::seed_from_u64(number) };
        assert_eq!(probe.hides_questions(&moments), Ok(()), "{}", rules.about().id);
    }
}

/// About this many of a game's steps, to keep the test quick.
fn spread(moments: &[Moment], count: usize) -> impl Iterator<Item = &Moment> {
    moments.iter().step_by(moments.len().div_ceil(count))
}

/// The orders that the bots never sent, in games of the usual size.
pub fn unused_forms(rules: &Arc<dyn Ruleset>, games: u64) -> Vec<String> {
    let mut unused: BTreeSet<String> =
        rules.grammar().forms().filter(|form| form.manner != Manner::AtOnce).map(|form| form.id.clone()).collect();
    for number in 0..games {
        if unused.is_empty() {
            break;
        }
        for moment in record(rules, rules.about().usual_seats, number).0 {
            for order in moment.filing.values().flatten() {
                unused.remove(&moment.before.form_of(&order.line).unwrap());
            }
        }
    }
    unused.into_iter().collect()
}

fn all_accepted(table: &dyn Table, seat: &Seat, lines: &[String]) {
    let checked = table.check(seat, lines);
    let refused: Vec<_> = checked.lines.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Refused(_))).collect();
    assert!(refused.is_empty(), "{}: {seat}: {refused:?}", table.step().title);
    assert_eq!(checked.lines.len(), lines.len(), "one verdict for each order");
    assert_eq!(table.read(lines).orders(), checked.accepted(), "a mail of these lines must read as these orders");
    assert_eq!(table.check(seat, &checked.accepted()), checked, "canonical orders must mean the same");
}

fn replays_from_a_save(rules: &Arc<dyn Ruleset>, moment: &Moment, after: &dyn Table) {
    let mut loaded = rules.clone().load(&moment.before.save().unwrap()).unwrap();
    for (seat, orders) in &moment.filing {
        all_accepted(&*loaded, seat, &Filed::lines(orders));
    }
    let mut dice = Dice::seeded(moment.seed);
    let events = loaded.resolve(&moment.filing, &mut dice).unwrap().events;
    assert_eq!(loaded.save(), after.save(), "{} differs when replayed", moment.before.step().title);
    for event in events {
        assert!(!event.story.text.is_empty() && !event.detail.is_null(), "untold: {event:?}");
    }
    let mut labels = BTreeSet::new();
    for roll in dice.into_rolls() {
        assert!(labels.insert(roll.label.clone()), "two dice are labelled {}", roll.label);
    }
}

fn examples_are_legal(table: &dyn Table) {
    for seat in table.wanted() {
        let briefing = table.outlook(&Viewer::of(&seat)).briefing;
        assert!(!briefing.wanted.is_empty() && !briefing.examples.is_empty(), "{seat} is not told what to do");
        all_accepted(table, &seat, &briefing.examples);
    }
}

fn ends_in_silence_with_a_seat_removed(mut table: Box<dyn Table>, rng: &mut BotRng) {
    let seat = table.seats().choose(rng).unwrap().clone();
    table.remove(&seat);
    for _ in 0..MOST_STEPS {
        if let Some(winners) = table.winners() {
            assert!(!winners.contains(&seat), "a removed seat cannot win");
            return;
        }
        table.advance(&Filing::new(), &mut Dice::seeded(Seed::draw(rng))).unwrap();
        assert!(!table.step().awaiting.contains(&seat), "a removed seat is not awaited");
    }
    panic!("a game of silent seats does not end");
}
