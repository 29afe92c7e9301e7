//! Whole games.

use rand::SeedableRng;

use super::*;
use crate::engine::{BotRng, Seed, contract, play};

#[test]
fn every_ledger_leads_from_the_opening_facts_to_the_closing_ones() {
    for moment in contract::record(&rules(), 7, 3).0 {
        let mut table = moment.before.fork();
        let events = table.resolve(&moment.filing, &mut Dice::seeded(moment.seed)).unwrap().events;
        let ledgers: Vec<_> = events.iter().filter(|event| event.detail["kind"] == "ledger").collect();
        assert_eq!(ledgers.len(), moment.before.step().awaiting.len());
        for event in ledgers {
            let (seat, ledger) = (event.story.by.as_ref().unwrap(), &event.detail["ledger"]);
            for column in ["funds", "thugs", "notoriety"] {
                let (path, figure) = (format!("seats.{seat}.{column}"), |row: &Value| row[column].as_i64().unwrap());
                let changes: i64 = ledger["entries"].as_array().unwrap().iter().map(figure).sum();
                assert_eq!(fact(&*moment.before, &path), figure(&ledger["opening"]));
                assert_eq!(fact(&*table, &path), figure(&ledger["opening"]) + changes);
                assert_eq!(fact(&*table, &path), figure(&ledger["closing"]));
            }
        }
    }
}

#[test]
fn a_bot_beats_a_seat_that_only_earns() {
    let rules = rules();
    for number in 0..10 {
        let rng = &mut BotRng::seed_from_u64(number);
        let mut table = seated(rules.clone(), &[("red", ""), ("blue", "type=syndicate")]).unwrap();
        while table.winners().is_none() {
            let mut filing = play::orders(&*table, rng).unwrap();
            filing.insert(Seat::new("blue"), Filed::in_order(lines("launder; hire thugs; hire thugs")));
            table.advance(&filing, &mut Dice::seeded(Seed::draw(rng))).unwrap();
        }
        assert_eq!(table.winners(), Some(vec![Seat::new("red")]), "game {number}");
    }
}

#[test]
fn the_largest_and_smallest_figures_still_make_a_game() {
    let huge = "start_funds = 100000\nstart_thugs = 100000\nstart_actions = 100000\nwar.funds_per_thug = 0\n\
        yields.apartments = { funds = 100000, thugs = 100000 }\nraid.loot = 100000\nscore.funds = 100000\nturns = 4";
    let tiny = "start_funds = 0\nstart_thugs = 0\nlaunder.gain = 0\nhire_thugs.gain = 0\nspecialists.slots = 0\ndie = 2\nturns = 4";
    for settings in [huge, tiny] {
        let (moments, last) = contract::record(&house_rules(settings).unwrap(), 3, 1);
        assert!(!last.winners().unwrap().is_empty());
        assert!(!moments[0].before.outlook(&seat("red")).briefing.examples.is_empty());
    }
}

#[test]
fn late_in_the_game_the_bots_do_more_than_earn() {
    let games = (1..=3).map(|number| contract::record(&rules(), 7, number).0);
    let late: Vec<_> = games.flat_map(|moments| moments.into_iter().skip(8)).collect();
    let lines: Vec<&str> = late.iter().flat_map(|it| it.filing.values().flatten()).map(|it| it.line.as_str()).collect();
    let earning = lines.iter().filter(|line| ["launder", "hire thugs"].contains(line)).count();
    assert!(2 * earning < lines.len(), "{earning} of {} orders only earn", lines.len());
}
