//! What the rule cases cannot reach.

use super::*;
use crate::engine::Filing;
use crate::engine::trial::{Trial, heard, viewer};

fn start(joins: &[&str]) -> Result<Trial, String> {
    Trial::start(open(GAME.settings)?, joins)
}

fn galaxy() -> Trial {
    let joins = ["ares role=warring", "brax role=warring", "ceres role=trading", "echo role=guerilla"];
    let mut trial = start(&joins).unwrap();
    trial.set("seats.ares.exp", 200).unwrap();
    trial
}

#[test]
fn a_join_is_refused_with_its_reason() {
    for (joins, reason) in [
        (["ares role=taskforce", "brax role=Task Force"], "No taskforce seat is free"),
        (["ares", "ASTER"], "the name of an empty planet"),
        (["ares", "brax role=pirate"], "No role 'pirate'"),
        (["ares", "brax role=guerrilla"], "At least two players must get a planet"),
    ] {
        let refusal = start(&joins).err().unwrap();
        assert!(refusal.contains(reason), "{joins:?}: {refusal}");
    }
}

#[test]
fn a_receipt_warns_before_a_fine_jail_or_expulsion() {
    let trial = galaxy();
    let warnings = |message| trial.warnings("ares", message);
    assert!(warnings("attack brax").starts_with("You will be FINED 25 Exp and JAILED"));
    assert!(warnings("declare war on ceres\nattack ceres").starts_with("You will be EXPELLED"));
    assert!(warnings("buy licence\nattack ceres").starts_with("You will be FINED"));
    assert_eq!(warnings("attack ceres\nbuy licence\ndeclare war on ceres"), "");
}

#[test]
fn offers_purchases_and_failures_reach_only_those_concerned() {
    let events = galaxy().run(&[("ares", "ally ceres\nupgrade military\nbuy licence"), ("echo", "raid ares brax")], 1);
    assert_eq!(heard(&events, &Viewer::Public), "ares bought a licence to attack trading planets.");
    for (text, hearers) in [
        ("offered ceres", &["ares", "ceres"][..]),
        ("military 6", &["ares"]),
        ("met nobody", &["echo"]),
        ("You spent 115", &["ares"]),
    ] {
        let seats = ["ares", "brax", "ceres", "echo"].into_iter();
        let told: Vec<&str> = seats.filter(|seat| heard(&events, &viewer(seat)).contains(text)).collect();
        assert_eq!(told, hearers, "{text}");
    }
}

#[test]
fn a_battle_is_public_with_its_deaths_but_no_stats() {
    let events = galaxy().run(&[("ares", "upgrade military by 2\nattack brax")], 1);
    let news = heard(&events, &Viewer::Public);
    assert!(news.contains("killing 10 people") && news.contains("jailed") && !news.contains("military"), "{news}");
}

#[test]
fn a_seat_that_resigns_has_its_orders_dropped_and_its_planet_abandoned() {
    let mut trial = galaxy();
    trial.table.remove(&Seat::new("ares"));
    assert!(!trial.table.step().awaiting.contains(&Seat::new("ares")));
    trial.run(&[("ares", "upgrade military\nattack brax")], 1);
    assert_eq!((trial.fact("worlds.ares.status"), trial.fact("worlds.ares.military")), ("abandoned".into(), 5.into()));
    assert_eq!(trial.fact("worlds.brax.population"), 65);
}

#[test]
fn a_jailed_seat_is_told_so() {
    let mut trial = galaxy();
    trial.run(&[("ares", "attack brax")], 1);
    assert!(trial.table.outlook(&viewer("ares")).briefing.wanted.contains("in jail"));
    trial.table.advance(&Filing::new(), &mut Dice::listed(Default::default())).unwrap();
    assert!(trial.table.outlook(&viewer("ares")).briefing.wanted.contains("Send your orders"));
}

#[test]
fn a_world_has_its_own_name_and_its_seats_serves_in_orders_and_facts() {
    for target in ["Rigel", "brax"] {
        let mut trial = galaxy();
        trial.set("worlds.brax.population", 9).unwrap();
        let events = trial.run(&[("ares", &format!("upgrade military by 2\ndeclare war on brax\nattack {target}"))], 1);
        assert!(events.iter().any(|event| event.story.headline.as_deref() == Some("Rigel is destroyed")));
        assert_eq!(trial.fact("worlds.brax.status"), "destroyed");
        assert_eq!(trial.fact("worlds.brax.name"), "Rigel");
        assert_eq!(trial.fact("seats.ares.declarations"), serde_json::json!(["brax"]));
        assert_eq!(trial.table.plight(&Seat::new("brax")), Some(Plight::Out));
    }
    assert_eq!(start(&["vega", "zed"]).unwrap().fact("worlds.vega.name"), "Rigel");
}

#[test]
fn a_trader_is_warned_before_it_arms_and_is_never_shown_that_as_an_example() {
    let mut trial = galaxy();
    trial.set("seats.ceres.exp", 50).unwrap();
    assert!(trial.warnings("ceres", "upgrade military").starts_with("This ENDS THE PROTECTION of Deneb"));
    assert_eq!(trial.warnings("ares", "upgrade military"), "");
    assert_eq!(trial.table.outlook(&viewer("ceres")).briefing.examples, ["pass"]);
}

#[test]
fn a_traders_bot_arms_once_an_enemy_has_a_licence() {
    let mut trial = galaxy();
    let orders =
        |trial: &Trial| trial.table.bot(&Seat::new("ceres"), &mut rand::SeedableRng::seed_from_u64(1)).join("; ");
    trial.set("seats.ceres.exp", 70).unwrap();
    assert!(!orders(&trial).contains("military"));
    trial.run(&[("ares", "buy licence\ndeclare war on ceres")], 1);
    assert!(orders(&trial).contains("upgrade military by"));
}
