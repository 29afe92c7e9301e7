//! What the rule cases cannot reach: who hears what, wording, joining, resigning and the GM's desk.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::engine::facts::Change;
use crate::engine::{Dice, Event, Filed, Mailing, Seat, Table, Verdict, Viewer, trial};
use crate::games::under_house_rules;

const SEATS: [(&str, &str); 3] = [("red", "home=Ashgate"), ("blue", "home=Millrace"), ("green", "home=Cinderside")];

fn start(house: &str, seats: &[(&str, &str)]) -> Result<Box<dyn Table>, String> {
    trial::seated(under_house_rules(super::GAME.id, house)?, seats, 1)
}

fn given(facts: Value) -> Box<dyn Table> {
    let mut table = start("refinements.home_fort = 0", &SEATS).unwrap();
    let changes =
        facts.as_object().unwrap().iter().map(|(path, value)| Change { path: path.clone(), value: value.clone() });
    table.set(&changes.collect::<Vec<_>>()).unwrap();
    table
}

fn lines(orders: &str) -> Vec<String> {
    orders.split("; ").map(String::from).collect()
}

/// Unlisted dice show 5.
fn play(table: &mut dyn Table, orders: &[(&str, &str)], dice: &[(&str, u32)]) -> Vec<Event> {
    let file = |(seat, orders): &(&str, &str)| {
        let checked = table.check(&Seat::new(seat), &lines(orders));
        assert_eq!(checked.accepted().len(), checked.lines.len(), "{checked:?}");
        (Seat::new(seat), Filed::in_order(checked.accepted()))
    };
    let filing = orders.iter().map(file).collect();
    let mut dice = Dice::listed(dice.iter().chain([&("*", 5)]).map(|(label, face)| ((*label).into(), *face)).collect());
    let events = table.resolve(&filing, &mut dice).unwrap().events;
    assert!(dice.into_rolls().iter().all(|roll| !roll.public), "a die's label would say who did what");
    events
}

fn heard(events: &[Event], viewer: &str) -> String {
    let viewer = if viewer.is_empty() { Viewer::Public } else { Viewer::of(&Seat::new(viewer)) };
    let audible = events.iter().filter(|event| event.audience.includes(&viewer));
    audible.map(|event| format!("{} {}\n", event.detail, event.story.text)).collect()
}

fn verdicts(table: &dyn Table, seat: &str, orders: &str) -> Vec<Verdict> {
    table.check(&Seat::new(seat), &lines(orders)).lines.into_iter().map(|(_, verdict)| verdict).collect()
}

fn red_in_millrace() -> Box<dyn Table> {
    given(json!({"seats.red.at": "Millrace", "seats.red.infiltrating": true}))
}

#[test]
fn only_the_change_of_owner_is_public_and_only_the_gm_hears_initiative() {
    let orders = [("red", "attack Glassworks from Ashgate"), ("blue", "recruit")];
    let events = play(&mut *given(json!({})), &orders, &[]);
    assert_eq!(heard(&events, "").lines().count(), 1);
    assert!(heard(&events, "").contains("red took Glassworks from the locals"));
    assert!(heard(&events, "gm").contains("Initiative on day 1"));
    assert!(!heard(&events, "red").contains("nitiative"));
}

#[test]
fn a_traveller_is_not_told_of_being_seen() {
    let journey = |lookout| {
        let mut table = given(json!({"territories.Glassworks.owner": "blue"}));
        play(&mut *table, &[("red", "move Highcourt via Glassworks")], &[("red.1.via.Glassworks.foe", lookout)])
    };
    let (unseen, seen) = (journey(4), journey(5));
    assert_eq!(heard(&seen, "red"), heard(&unseen, "red"));
    assert!(heard(&seen, "blue").contains("saw red come through Glassworks"));
    assert!(!heard(&unseen, "blue").contains("red"));
}

#[test]
fn a_sweep_tells_the_infiltrator_nothing_and_one_that_misses_reads_like_one_that_finds_nobody() {
    let sweep = |mut table: Box<dyn Table>, die| {
        play(&mut *table, &[("blue", "counterspy Millrace")], &[("blue.1.find.red", die)])
    };
    let (missed, found, empty) = (sweep(red_in_millrace(), 5), sweep(red_in_millrace(), 6), sweep(given(json!({})), 5));
    assert_eq!(heard(&missed, "blue"), heard(&empty, "blue"));
    assert_eq!(heard(&found, "red"), heard(&missed, "red"));
    assert!(heard(&found, "blue").contains("red was exposed to you in Millrace"));
}

#[test]
fn an_owner_hears_of_mischief_but_of_the_doer_only_if_exposed() {
    for (exposed, doer) in [(false, "someone"), (true, "red")] {
        let mut table = red_in_millrace();
        table.set(&[Change { path: "seats.red.exposed".into(), value: exposed.into() }]).unwrap();
        let events = play(&mut *table, &[("red", "steal")], &[("red.1", 9)]);
        assert!(heard(&events, "blue").contains(&format!("In Millrace, {doer} stole 5 supplies")));
        assert_eq!(heard(&events, "blue").contains("red"), exposed);
        assert!(!heard(&events, "green").contains("Millrace"));
    }
}

#[test]
fn an_extraction_does_not_say_whether_it_was_hard() {
    let extraction = |exposed: bool| {
        let mut table = red_in_millrace();
        table.set(&[Change { path: "seats.red.exposed".into(), value: exposed.into() }]).unwrap();
        heard(&play(&mut *table, &[("red", "extract to Glassworks")], &[]), "red")
    };
    assert_eq!(extraction(true), extraction(false));
}

#[test]
fn a_spy_hears_of_later_orders_but_not_of_bases_or_who_infiltrates() {
    let orders = [
        ("green", "spy Millrace via Brinewharf Highcourt Nettlefold day 2"),
        ("blue", "draw Millrace; recruit day 3"),
        ("red", "base day 4; spoil"),
    ];
    let spied = heard(&play(&mut *red_in_millrace(), &orders, &[]), "green");
    assert!(spied.contains("In Millrace, blue recruited 2 henchmen."), "{spied}");
    assert!(spied.contains("In Millrace, an infiltrator tried to get at the supplies, and failed."), "{spied}");
    assert!(!["drew", "base", "red "].iter().any(|secret| spied.contains(secret)), "{spied}");
}

#[test]
fn both_sides_and_the_sidekick_get_a_fights_totals_and_losses() {
    let mut table = given(json!({"territories.Brinewharf.owner": "blue"}));
    let orders = [("red", "attack Brinewharf from Ashgate"), ("green", "assist red at Brinewharf")];
    let events = play(&mut *table, &orders, &[("red.1.winner", 2), ("red.1.loser", 3)]);
    assert!(heard(&events, "red").contains("21 (die 5, combat 2, sidekicks 2, henchmen 12), and theirs 5."));
    assert!(heard(&events, "blue").contains("and theirs 21. You lost 3 henchmen, and they lost 2."));
    assert!(heard(&events, "green").contains("with 21 against 5. It lost 2 henchmen, and the defence lost 3."));
}

#[test]
fn while_the_gm_rules_no_player_can_tell_who_asked_or_change_orders() {
    let held = |asker| {
        let mut table = given(json!({}));
        let filing = [(Seat::new(asker), Filed::in_order(lines("bargain with green: Pay up")))].into();
        let resolution = table.resolve(&filing, &mut Dice::listed(BTreeMap::new())).unwrap();
        assert!(resolution.events.is_empty() && resolution.mailing == Mailing::Quiet);
        assert!(!verdicts(&*table, "red", "recruit")[0].is_accepted());
        let green = Viewer::Seat(Seat::new("green"));
        (table.step(), table.facts(&green), table.outlook(&green), table.outlook(&Viewer::Public))
    };
    assert_eq!(held("red"), held("blue"));
}

#[test]
fn the_gm_is_offered_legal_answers_and_may_give_them_one_message_at_a_time() {
    let mut table = given(json!({"territories.Highcourt.owner": "blue"}));
    let orders = "scheme Ashgate: Dig: deep; persuade Glassworks: Rise up; coerce blue: Pay, or else";
    play(&mut *table, &[("red", orders)], &[]);
    let questions = table.outlook(&Viewer::Gm).briefing.questions;
    assert_eq!(questions.iter().map(|question| &*question.label).collect::<Vec<_>>(), ["red.1", "red.2", "red.3"]);
    assert!(questions[0].text.contains(&"scheme Ashgate: Dig: deep".into()));
    for answer in questions.iter().flat_map(|question| &question.answers) {
        assert!(verdicts(&*table, "gm", answer)[0].is_accepted(), "{answer}");
    }
    assert!(!table.check(&Seat::gm(), &lines("deny red.1; deny red.2")).answers);
    assert!(table.check(&Seat::gm(), &lines("deny red.1; deny red.2; deny RED.3")).answers);
    assert_eq!(table.outlasting(&lines("deny red.1; deny red.2"), &lines("allow red.2")), ["deny red.1"]);
    let events = play(&mut *table, &[("gm", "deny red.3")], &[]);
    assert!(heard(&events, "blue").contains("red put a bargain to you: \"Pay, or else\""));
    assert!(!heard(&events, "blue").contains("Dig"));
}

#[test]
fn a_scheme_that_a_mail_client_wrapped_arrives_whole() {
    let mail = ["scheme Ashgate with 3: Clear the old tram depot, then", "draw off its diesel and sell it", "recruit"];
    let orders = given(json!({})).read(&mail.map(String::from)).orders();
    assert_eq!(
        orders,
        ["scheme Ashgate with 3: Clear the old tram depot, then draw off its diesel and sell it", "recruit"]
    );
}

#[test]
fn a_receipt_warns_of_what_looks_set_to_fail_in_the_order_of_the_days() {
    let warnings = |orders| {
        let warning = |verdict| match verdict {
            Verdict::Accepted { warning, .. } => warning.unwrap_or_default(),
            Verdict::Refused(why) => panic!("{why}"),
        };
        verdicts(&*given(json!({})), "red", orders).into_iter().map(warning).collect::<Vec<_>>()
    };
    assert!(warnings("spy Millrace")[0].contains("One way there is 'via Glassworks'."));
    assert_eq!(warnings("draw Glassworks day 3; attack Glassworks from Ashgate with 8 day 2"), ["", ""]);
    assert!(warnings("draw Glassworks day 1; attack Glassworks from Ashgate day 2")[0].contains("is not yours"));
}

#[test]
fn faulty_joins_are_refused_with_the_remedy() {
    for (seat, options, remedy) in [
        ("blue", "home=ashgate", "Another player has chosen Ashgate"),
        ("blue", "home=Rokery", "Did you mean Rookery?"),
        ("blue", "home=Inkwell", "No home 'Inkwell'"),
        ("blue", "combat=6", "from 0 to 5"),
        ("blue", "combat=5 speed=3", "total 16"),
        ("Reserve", "", "cannot name a seat"),
        ("gantry", "", "already called"),
    ] {
        let why = start("", &[SEATS[0], (seat, options)]).err().unwrap();
        assert!(why.contains(remedy), "{why}");
    }
}

#[test]
fn faulty_house_rules_are_refused_by_name() {
    let site = "commodity = 'power', stock = 1, locals = 1";
    for (house, cause) in [
        ("degree = 0".into(), "degree must be at least 1"),
        ("recruits = 2000000".into(), "recruits can be at most"),
        ("power_for_supplies = [0, 2]".into(), "power_for_supplies"),
        ("costs.atack = 2".into(), "Did you mean attack?"),
        ("default_reward = 'lots'".into(), "not a reward"),
        ("homes = ['Ashgate', 'Rookery', 'Milrace']".into(), "Did you mean Millrace?"),
        (format!("map.Alma = {{ {site}, neighbours = ['Bray'] }}"), "No territory 'Bray'"),
        (format!("map.Base = {{ {site} }}"), "cannot be a name"),
        (format!("map.Alma = {{ {site} }}"), "at least two territories"),
    ] {
        let why = start(&house, &SEATS[..2]).err().unwrap();
        assert!(why.contains(cause), "{why}");
    }
}

#[test]
fn a_seat_that_resigns_loses_its_held_orders_and_cannot_win() {
    let mut table = given(json!({"turn": 12, "seats.red.renown": 9, "seats.blue.renown": 1}));
    play(&mut *table, &[("red", "recruit; scheme Ashgate: Dig")], &[]);
    table.remove(&Seat::new("red"));
    assert_eq!(table.step().awaiting, []);
    play(&mut *table, &[], &[]);
    assert_eq!(table.winners().unwrap(), [Seat::new("blue")]);
    assert_eq!(table.facts(&Viewer::Public)["seats"]["red"]["henchmen"], 12);
    assert_eq!(table.standings()[0].seat, Seat::new("blue"));
}

#[test]
fn the_standings_leave_out_renown_until_the_end() {
    let mut table = given(json!({"turn": 12, "seats.red.renown": 2}));
    assert!(table.standings().iter().all(|row| row.score == 3.0));
    play(&mut *table, &[], &[]);
    assert_eq!(table.standings()[0].score, 5.0);
}

#[test]
fn a_receipt_warns_of_ruin_and_the_first_example_risks_none() {
    let table = start("", &SEATS).unwrap();
    let warnings = |orders: &str| -> String {
        let warning = |verdict| match verdict {
            Verdict::Accepted { warning, .. } => warning,
            Verdict::Refused(why) => panic!("{why}"),
        };
        verdicts(&*table, "red", orders).into_iter().filter_map(warning).collect()
    };
    assert!(warnings("recruit; attack Glassworks from Ashgate").contains("EVERY henchman out of Ashgate"));
    assert!(warnings("trade 7 supplies for henchmen").contains("4 henchmen would desert"));
    assert!(warnings("flee to Glassworks").contains("You still hold"));
    let examples = table.outlook(&Viewer::of(&Seat::new("red"))).briefing.examples.join("; ");
    assert_eq!(examples, "draw Ashgate; recruit; attack Glassworks from Ashgate with 7 day 2");
    assert_eq!(warnings(&examples), "");
}
