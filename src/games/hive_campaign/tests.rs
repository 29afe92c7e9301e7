//! What the rule cases cannot reach.

use std::time::Duration;

use super::*;
use crate::engine::trial::{Trial, heard, viewer};
use crate::engine::{Filing, Seed, play};
use crate::games::under_house_rules;

fn rules(house: &str) -> Result<Arc<dyn Ruleset>, String> {
    under_house_rules(GAME.id, house)
}

/// At the first challenge step. Left to themselves, ash meets bolt and cole meets dirk.
fn four_gangs() -> Trial {
    let joins = ["ash home=1A1 rating=1300", "bolt home=1E5 rating=1200", "cole home=2A3 rating=1100", "dirk home=2E3"];
    Trial::start(rules("extra_territories = 0").unwrap(), &joins).unwrap()
}

fn at_the_battles() -> Trial {
    let mut trial = four_gangs();
    trial.run(&[], 2);
    trial
}

fn with_two_disputes() -> Trial {
    let mut trial = at_the_battles();
    trial.run(&["ash", "bolt", "cole", "dirk"].map(|seat| (seat, "result won capture")), 3);
    trial
}

fn outlasting(trial: &Trial, earlier: &[&str], later: &str) -> Vec<String> {
    trial.table.outlasting(&earlier.iter().map(ToString::to_string).collect::<Vec<_>>(), &[later.into()])
}

#[test]
fn a_join_is_refused_with_its_reason() {
    for (join, reason) in [
        ("bolt home=1a1", "already the home of ash"),
        ("bolt home=1C1", "part of the settlement Dustgate"),
        ("bolt home=5A1", "no hex 5A1"),
        ("bolt home=attic", "not a hex"),
        ("bolt home=3A1", "on level 1 or 2"),
        ("bolt home=1A2 outlaw=yes", "on level 3 or 4"),
        ("bolt outlaw=maybe", "yes or no"),
        ("bolt members=25", "from 1 to 24"),
        ("bolt members=3 gangers=4", "4 gangers in a gang of 3"),
        ("bolt rating=-1", "whole number"),
    ] {
        let refusal = Trial::start(rules("").unwrap(), &["ash home=1A1", join]).err().unwrap();
        assert!(refusal.contains(reason), "{join}: {refusal}");
    }
}

#[test]
fn a_gang_cannot_join_once_the_homes_that_suit_it_are_spoken_for() {
    let house = r#"levels = [{ type = "underhive" }, { type = "underhive" }, { type = "sump", hexes = ["A1"] }]"#;
    let refusal = Trial::start(rules(house).unwrap(), &["ash outlaw=yes", "bolt outlaw=yes home=3A1"]).err();
    assert_eq!(refusal.unwrap(), "No home is left for an outlaw gang.");
}

#[test]
fn faulty_house_rules_name_their_setting() {
    for (house, reason) in [
        ("levels = [{ type = 'underhive' }]", "Lowmarket needs 2D4"),
        ("settlements = [{ name = 'Row', hexes = ['1A1', '1A2', '1A3'] }]", "must touch"),
        ("settlements = []", "at least one"),
        ("tables.sump = []", "tables.sump is missing or empty"),
        ("tables.contact = ['dok']", "Did you mean doc?"),
        ("income_chart = [{ from = 0, cells = ['X3'] }]", "neither a profit"),
        ("events = [{ from = 11, to = 21, name = 'A' }, { from = 21, to = 26, name = 'B' }]", "a roll of 21"),
        ("days.battle = 0", "each step lasts"),
    ] {
        let refusal = rules(house).err().unwrap();
        assert!(refusal.contains(reason), "{house}: {refusal}");
    }
}

#[test]
fn bots_can_play_the_manuals_own_campaign() {
    let manual = rules("").unwrap().manual();
    let house = manual.split("```toml").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert!(play::game(&rules(house).unwrap(), 7, 1).unwrap().winners.is_some());
}

#[test]
fn each_step_has_its_own_length() {
    let limits = [four_gangs(), at_the_battles(), with_two_disputes()].map(|trial| trial.table.step().limit);
    assert_eq!(limits, [3, 14, 3].map(|days| Some(Duration::from_hours(24 * days))));
}

#[test]
fn a_later_line_replaces_only_the_same_verb_or_the_same_battles_verdict() {
    assert_eq!(outlasting(&at_the_battles(), &["result won", "downed 2"], "result draw"), ["downed 2"]);
    let earlier = ["verdict ash won", "verdict cole draw"];
    assert_eq!(outlasting(&with_two_disputes(), &earlier, "verdict bolt won"), ["verdict cole draw"]);
}

#[test]
fn a_step_waits_for_the_order_that_it_asks_for() {
    let (battles, disputes) = (at_the_battles(), with_two_disputes());
    assert!(!battles.check("ash", "roster rating=5\ndowned 1").answers);
    assert!(battles.check("ash", "result draw").answers && battles.check("ash", "pass").answers);
    assert!(!disputes.check("gm", "verdict ash won").answers);
    assert!(disputes.check("gm", "verdict ash won\nverdict dirk draw").answers);
}

#[test]
fn only_the_gm_is_shown_both_reports() {
    let trial = with_two_disputes();
    let questions = trial.table.outlook(&Viewer::Gm).briefing.questions;
    assert_eq!(questions.len(), 2);
    assert!(questions[0].text.concat().contains("bolt sent 'result won capture'"));
    assert_eq!(questions[0].answers, ["verdict ash won capture", "verdict bolt won capture", "verdict ash draw"]);
    assert_eq!(trial.table.outlook(&viewer("ash")).briefing.questions, []);
}

#[test]
fn a_challenge_is_known_only_to_its_sender() {
    let events = four_gangs().run(&[("dirk", "challenge ash"), ("cole", "challenge ash")], 2);
    assert!(heard(&events, &viewer("cole")).contains("Your challenge to ash failed"));
    assert!(!heard(&events, &viewer("ash")).contains("challenge"));
    assert!(heard(&events, &Viewer::Public).contains("ash and dirk meet at"));
}

#[test]
fn income_and_its_dice_are_private() {
    let mut trial = at_the_battles();
    trial.set("hexes.1A1.kind", "relic-dump").unwrap();
    let mut dice = Dice::seeded("07".repeat(32).parse::<Seed>().unwrap());
    let events = trial.table.resolve(&Filing::new(), &mut dice).unwrap().events;
    assert_eq!(heard(&events, &viewer("ash")).matches("You grossed").count(), 1);
    assert!(!heard(&events, &Viewer::Public).contains("grossed"));
    let secret: Vec<String> =
        dice.into_rolls().into_iter().filter(|roll| !roll.public).map(|roll| roll.label).collect();
    assert_eq!(secret, ["income.1A1"]);
}

#[test]
fn a_gang_that_resigns_in_mid_round_is_silent_and_can_still_lose_ground() {
    let mut trial = four_gangs();
    trial.set("hexes.2E5.owner", "bolt").unwrap_err();
    trial.set("hexes.1E4.owner", "bolt").unwrap();
    trial.run(&[], 1);
    trial.run(&[("ash", "choose 1E4")], 1);
    assert_eq!(heard(&trial.table.remove(&Seat::new("bolt")), &Viewer::Public), "bolt has left the campaign.");
    assert_eq!(trial.table.step().awaiting, ["ash", "cole", "dirk"].map(Seat::new));
    trial.run(&[("ash", "result won capture"), ("bolt", "result won")], 5);
    assert_eq!(trial.fact("hexes.1E4.owner"), "ash");
    assert_eq!((trial.fact("hexes.1E5.owner"), trial.fact("seats.bolt.credits")), ("bolt".into(), 0.into()));
}

#[test]
fn a_receipt_warns_of_a_site_that_gains_nothing_or_is_hard_to_keep() {
    let mut trial = four_gangs();
    trial.set("hexes.1A2.owner", "ash").unwrap();
    trial.run(&[], 1);
    assert!(trial.warnings("ash", "choose 1A2").contains("already yours"));
    assert!(trial.warnings("ash", "choose 4C3").contains("roll to hold"));
    assert_eq!(trial.warnings("ash", "choose 1A3"), "");
}

#[test]
fn the_gm_cannot_set_what_the_rules_could_not_play() {
    let mut trial = at_the_battles();
    for (path, value) in [
        ("hexes.1A2.owner", "nobody"),
        ("hexes.1A2.kind", "palace"),
        ("seats.ash.home", "1C1"),
        ("battles.ash.rival", "dirk"),
        ("battles.ash.winner", "cole"),
        ("battles.ash.site", "Atlantis"),
        ("step", "income"),
    ] {
        assert!(trial.set(path, value).is_err(), "{path}");
    }
    trial.set("battles.ash.site", "Lowmarket").unwrap();
}

#[test]
fn a_report_that_gives_away_ground_gets_a_warning() {
    let mut trial = at_the_battles();
    let change = |path: &str, value: &str| crate::engine::facts::Change { path: path.into(), value: value.into() };
    trial.table.set(&[change("hexes.1A2.owner", "ash"), change("battles.ash.site", "1A2")]).unwrap();
    let warning = |seat: &str, line: &str| match trial.table.check(&Seat::new(seat), &[line.into()]).lines.remove(0).1 {
        crate::engine::Verdict::Accepted { warning, .. } => warning,
        refused => panic!("{refused:?}"),
    };
    assert_eq!(warning("ash", "result lost capture").unwrap(), "This gives your territory 1A2 to bolt.");
    assert!(warning("ash", "pass").unwrap().contains("could give your territory 1A2"));
    assert_eq!([warning("ash", "result lost"), warning("bolt", "result lost capture")], [None, None]);
}
