//! What a script is given, and what becomes of what it returns.

use std::time::Duration;

use serde_json::json;

use super::*;
use crate::engine::facts::Change;
use crate::engine::{Audience, Close, JoinOption, Viewer};

const SECRETS: &str = r#"fn setup(game) {
    game.deck = [1, 2];
    game.plots = #{ Ann: #{ poison: true } };
    for seat in seats(game) { game.seats[seat] += #{ gold: 5, score: 0 }; }
    game
}"#;

fn seat(name: &str) -> Viewer {
    Viewer::Seat(Seat::new(name))
}

#[test]
fn all_is_secret_but_ones_own_seat_until_it_is_revealed() {
    let table = start("", SECRETS).unwrap();
    let out = json!({"out": false});
    assert_eq!(table.facts(&Viewer::Public), json!({"turn": 1, "seats": {"Ann": out, "bob": out}}));
    let own = json!({"out": false, "gold": 5, "score": 0});
    assert_eq!(table.facts(&seat("ann")), json!({"turn": 1, "seats": {"Ann": own, "bob": out}}));
    assert_eq!(table.standings(), []);

    let reveal =
        r#"fn reveal(game, seat) { if seat == "bob" { ["deck", "plots.*.cure"] } else { ["seats.*.score"] } }"#;
    let table = start("", &[SECRETS, reveal].concat()).unwrap();
    let (ann, bob) = (table.facts(&seat("Ann")), table.facts(&seat("bob")));
    assert_eq!((&bob["deck"], &bob["seats"]["Ann"]["score"]), (&json!([1, 2]), &json!(0)));
    assert_eq!((ann.get("deck"), bob.get("plots")), (None, None));
    assert_eq!(table.standings().len(), 2);
}

#[test]
fn an_order_reaches_the_script_with_its_slots_typed() {
    let manifest = r#"[[order]]
        pattern = "give <n:amount> <good>... to <seat> [quietly] [day <day:number>]"
        help = ""
        [names]
        good = ["Salt", "Silk"]"#;
    let mut table = start(manifest, "fn resolve(game, orders) { game.orders = orders; game }").unwrap();
    resolve(&mut *table, &[("BOB", "GIVE 3 salt silk to ann quietly"), ("ann", "give all silk to bob day 2")]).unwrap();
    let expected = json!([
        {"id": "give", "by": "Ann", "label": "ann.1", "line": "give all Silk to bob day 2",
         "n": "all", "good": ["Silk"], "seat": "bob", "quietly": false, "day": 2},
        {"id": "give", "by": "bob", "label": "BOB.1", "line": "give 3 Salt Silk to Ann quietly",
         "n": 3, "good": ["Salt", "Silk"], "seat": "Ann", "quietly": true, "day": null},
    ]);
    assert_eq!(table.facts(&Viewer::Gm)["orders"], expected);
}

#[test]
fn check_notes_warns_and_refuses() {
    let script = r#"fn check(view, order, earlier) {
        try { if earlier.len() > 0 { refuse("Once is enough."); } } catch {}
        warn("Dull.");
        `costs ${settings.rate}`
    }"#;
    let checked = start("", script).unwrap().check(&Seat::new("bob"), &["wait".into(), "wait".into()]);
    assert_eq!(checked.lines[0].1, Verdict::Accepted { note: "costs 0.5".into(), warning: Some("Dull.".into()) });
    assert_eq!(checked.lines[1].1, Verdict::Refused("Once is enough.".into()));
}

#[test]
fn events_go_to_their_audiences_and_dice_are_secret_unless_rolled_openly() {
    let script = r#"fn setup(game) {
        tell("bob", "Psst."); tell("gm", "Note."); announce("Hear ye.");
        game.rolled = [roll("a", 6), roll_openly("b", 6), pick("c", ["x"]), shuffle("d", [1, 2, 3])];
        game
    }"#;
    let mut dice = Dice::listed([("*".into(), 2)].into());
    let (table, events) = rulebook("", script).unwrap().open().unwrap().start(&entrants(), &mut dice).unwrap();
    let audiences: Vec<Audience> = events.into_iter().map(|event| event.audience).collect();
    assert_eq!(audiences, [Audience::Seats(vec![Seat::new("bob")]), Audience::Gm, Audience::Public]);
    assert_eq!(table.facts(&Viewer::Gm)["rolled"], json!([2, 2, "x", [2, 3, 1]]));
    let public: Vec<String> = dice.into_rolls().into_iter().filter(|roll| roll.public).map(|roll| roll.label).collect();
    assert_eq!(public, ["b"]);
}

#[test]
fn a_step_can_wait_for_one_seat_or_for_the_gm() {
    let manifest = "[[order]]\npattern = \"rule <verdict:yes|no>\"\nhelp = \"\"\ngm = true";
    let script = r#"fn next_step(game) {
        #{ title: `Move ${game.turn}`, awaiting: [["gm", game.seats.keys()[0]][game.turn % 2]], hours: 1.5, early: true }
    }"#;
    let mut table = start(manifest, script).unwrap();
    let step = table.step();
    assert_eq!((&*step.title, step.awaiting), ("Move 1", vec![Seat::new("ann")]));
    assert_eq!((step.close, step.limit), (Close::WhenAnswered, Some(Duration::from_secs(5400))));
    let accepted = |table: &dyn Table, seat, line| verdict(table, seat, line).is_accepted();
    assert!(accepted(&*table, "ann", "wait") && !accepted(&*table, "bob", "wait"));
    assert!(!accepted(&*table, "ann", "rule yes"));
    resolve(&mut *table, &[]).unwrap();
    assert!(accepted(&*table, "gm", "rule yes") && !accepted(&*table, "gm", "wait"));
    assert_eq!(table.outlook(&Viewer::Gm).briefing.questions[0].answers.len(), 2);
    contract::holds(&rulebook(manifest, script).unwrap().open().unwrap());
}

#[test]
fn join_options_become_a_seats_facts_and_admit_can_refuse_them() {
    let manifest = "[[option]]\nkey = \"side\"\nhelp = \"\"\nchoices = [\"North\", \"South\", \"East\"]";
    let script = r#"fn admit(game) {
        let sides = game.seats.values().map(|seat| seat.side).order();
        sides.dedup();
        if sides.len() < game.seats.len() { refuse("That side is taken."); }
    }"#;
    let rules = rulebook(manifest, script).unwrap().open().unwrap();
    let with = |options: &str| {
        let mut entrants = entrants();
        entrants[1].options = JoinOption::parse(&rules.about().join_options, options).unwrap();
        rules.clone().start(&entrants, &mut dice()).map(|(table, _)| table.facts(&Viewer::Gm))
    };
    assert_eq!(with("side=south").unwrap()["seats"]["bob"]["side"], "South");
    assert_eq!(with("").unwrap_err(), "That side is taken.");
    assert_eq!(with("side=suoth").unwrap_err(), "No side 'suoth'. Did you mean South?");
    contract::holds(&rules);
}

#[test]
fn squares_and_hexagons_know_their_neighbours_and_are_drawn_from_a_view() {
    let board = |shape| {
        let places = "A = { at = [0, 0] }\nB = { at = [1, 0] }\nC = { at = [0, 1], owner = \"bob\", ore = 2 }";
        format!("[board]\nshape = \"{shape}\"\n[board.places]\n{places}")
    };
    let script = r#"fn setup(game) { game.near = neighbours("B"); game }
        fn reveal(game, seat) { if seat == "bob" { ["places"] } else { [] } }"#;
    assert_eq!(start(&board("grid"), script).unwrap().facts(&Viewer::Gm)["near"], json!(["A"]));
    let table = start(&board("hex"), script).unwrap();
    assert_eq!(table.facts(&Viewer::Gm)["near"], json!(["A", "C"]));
    let drawn = |viewer| table.outlook(&viewer).board.unwrap().places.remove(2);
    assert_eq!((drawn(seat("bob")).owner, drawn(seat("bob")).lines), (Some(Seat::new("bob")), vec!["ore 2".into()]));
    assert_eq!((drawn(seat("Ann")).owner, drawn(seat("Ann")).lines), (None, vec![]));
}

#[test]
fn house_rules_reach_the_script_and_the_help_and_must_be_known() {
    let amended = |house: &str| {
        let mut rulebook = rulebook("", "fn setup(game) { game.rate = settings.rate / 4; game }").unwrap();
        rulebook.amend(house.parse().unwrap())?;
        rulebook.open()
    };
    let rules = amended("turns = 7\nrate = 1").unwrap();
    assert!(rules.manual().contains("Wait for up to 7 turns."));
    assert_eq!(rules.start(&entrants(), &mut dice()).unwrap().0.facts(&Viewer::Gm)["rate"], 0.25);
    assert_eq!(amended("truns = 7").err().unwrap(), "No setting 'truns'. Did you mean turns?");
    assert!(amended("turns = \"many\"").err().unwrap().contains("same type as 3"));
}

#[test]
fn setting_a_fact_asks_the_script_again() {
    let mut table = start("", "").unwrap();
    table.remove(&Seat::new("ANN"));
    assert_eq!(table.step().awaiting, [Seat::new("bob")]);
    table.set(&[Change { path: "turn".into(), value: json!(4) }]).unwrap();
    assert_eq!(table.winners(), Some(vec![Seat::new("bob")]));
}

#[test]
fn a_seat_that_the_script_put_out_can_win_but_not_one_that_left() {
    let script = r#"fn resolve(game, orders) { game.seats.bob.out = true; tell(["Ann", "bob"], "Alas."); game }
        fn winners(game) { if game.turn > 1 { return game.seats.keys(); } }"#;
    let mut table = start("", script).unwrap();
    table.remove(&Seat::new("Ann"));
    assert_eq!(resolve(&mut *table, &[]).unwrap().len(), 2);
    assert_eq!(table.winners(), Some(vec![Seat::new("bob")]));
}

#[test]
fn sorting_is_stable() {
    let script =
        r#"fn setup(game) { game.words = ["bb", "c", "aa", "d"]; game.words.sort(|a, b| a.len - b.len); game }"#;
    assert_eq!(start("", script).unwrap().facts(&Viewer::Gm)["words"], json!(["c", "d", "bb", "aa"]));
}

#[test]
fn a_slot_may_hold_a_range_of_numbers_or_a_living_seat() {
    let manifest = "[[order]]\npattern = \"check <target:living> <rate:-10%..10%> <price:0.0..2000000>\"\nhelp = \"\"";
    let script = "fn setup(game) { game.seats.Ann.out = true; game }
        fn check(view, order, earlier) { `${order.rate + 1} ${order.price + 0.25}` }";
    let table = start(manifest, script).unwrap();
    assert_eq!(verdict(&*table, "bob", "check bob -5% 1,500.5"), Verdict::accepted("-4 1500.75"));
    assert_eq!(verdict(&*table, "bob", "check ann 1 1"), Verdict::Refused("Ann is out of the game.".into()));
}
