//! Joins, house rules, and a GM's changes.

use serde_json::json;

use super::*;

#[test]
fn a_join_is_refused_with_what_to_choose_instead() {
    for (seat, options, why) in [
        ("bob", "home=Alma", "Alma is taken. Choose Terrace, Poitou, Sabine"),
        ("bob", "home=Port", "Port is not an apartment district. Choose Terrace"),
        ("bob", "home=Rigga District", "No home 'Rigga'. Did you mean Riga?"),
        ("bob", "type=sindicate", "Did you mean syndicate?"),
        ("bob", "color=red", "Red is taken. Choose White, Silver"),
        ("bob", "color=Pink", "No colour 'Pink'. Choose White"),
        ("bob", "name=the OUTFIT", "already means ann"),
        ("bob", "name=Ann", "already means ann"),
        ("bob", "name=Red", "already means ann"),
        ("red", "", "already means ann"),
        ("bob", "name=GM", "belongs to the game master"),
        ("bob", "name=!!!", "needs a letter or a digit"),
        ("bob", &format!("name={}", "x".repeat(61)), "at most 60 characters"),
    ] {
        let seats = [("ann", "name=The Outfit home=Alma color=Red"), (seat, options)];
        let refusal = seated(rules(), &seats).err().unwrap_or_default();
        assert!(refusal.contains(why), "{seat} {options}: {refusal}");
    }
}

#[test]
fn a_free_colour_is_never_one_that_means_another_seat() {
    let table = seated(rules(), &[("ann", ""), ("white", "color=Blue"), ("bob", "name=Silver")]).unwrap();
    assert_eq!(fact(&*table, "seats.ann.color"), "Yellow");
    assert_eq!(table.seat_named("white"), Some(Seat::new("white")));
}

#[test]
fn there_is_room_for_two_to_seven() {
    let seats = ["a", "b", "c", "d", "e", "f", "g", "h"].map(|seat| (seat, ""));
    assert!(seated(rules(), &seats[..7]).is_ok());
    assert!(seated(rules(), &seats).err().unwrap().contains("room for 7"));
    assert!(seated(rules(), &seats[..1]).err().unwrap().contains("at least 2"));
}

#[test]
fn faulty_house_rules_are_refused_by_name() {
    for (settings, why) in [
        ("turns = 0", "turns must be at least 1"),
        ("start_fund = 9", "Did you mean start_funds?"),
        ("claim.cost = -1", "claim.cost must be from 0 to 100000"),
        ("war.loss_divisor = 0", "war.loss_divisor must be at least 1"),
        ("raid.roll.Hakcer = 1", "Did you mean Hacker?"),
        ("raid.roll.hacker = 1", "Write 'hacker' as 'Hacker'"),
        ("map.rows = [['A']]", "at least two apartment districts"),
        ("map.rows = [['A', 'a']]", "used twice"),
        ("map = { rows = [['A', 'B', 'C']], specials = ['C'] }", "give C its funds and thugs"),
        ("map = { rows = [['Mill', 'Weir']], suburbs = ['Mil'] }", "Did you mean Mill?"),
        ("map = { rows = [['A', 'B']], avenues = [{ name = 'X', after.row = 4 }] }", "X runs after row 4"),
    ] {
        let refusal = house_rules(settings).err().unwrap_or_default();
        assert!(refusal.contains(why), "{settings}: {refusal}");
    }
}

#[test]
fn a_gms_own_map_is_drawn_and_limits_the_seats() {
    let map = "map = { rows = [['A', '', 'B'], ['C']], suburbs = ['C'], avenues = [{ name = 'X', after.row = 1 }] }";
    let rules = house_rules(map).unwrap();
    assert_eq!(rules.about().seats, 2..=2);
    let board = seated(rules, &[("red", ""), ("blue", "")]).unwrap().outlook(&Viewer::Public).board.unwrap();
    let places: Vec<_> = board.places.iter().map(|place| (&*place.name, place.at, place.owner.clone())).collect();
    let (red, blue) = (Some(Seat::new("red")), Some(Seat::new("blue")));
    assert_eq!(places, [("A", [0.0, 0.0], red), ("B", [2.0, 0.0], blue), ("C", [0.0, 1.0], None)]);
    assert_eq!((board.lanes[0].from, board.lanes[0].to), ([-0.5, 0.5], [2.5, 0.5]));
}

#[test]
fn facts_that_the_rules_could_not_play_are_refused() {
    for (path, value, why) in [
        ("seats.red.score", "9", "cannot be set"),
        ("seats.red.funds", "-1", "cannot be less than 0"),
        ("seats.red.specialists", "Lawyer, Judge", "only one of them"),
        ("seats.red.specialists", "Plumber", "No specialist 'Plumber'"),
        ("seats.red.deal", "red", "with itself"),
        ("seats.red.name", "Velvet Hand", "would mean both"),
        ("seats.red.home", "Atlantis", "No district"),
        ("districts.Port.owner", "bleu", "Did you mean blue?"),
        ("districts.Administration.owner", "red", "Nobody can own"),
    ] {
        let refusal = set(&mut *table(&[]), path, value).unwrap_err();
        assert!(refusal.contains(why), "{path}: {refusal}");
    }
}

#[test]
fn what_must_follow_from_a_fact_follows() {
    let mut table = table(&[("seats.red.deal", "blue"), ("seats.green.deal", "blue")]);
    assert_eq!(["red", "blue"].map(|seat| fact(&*table, &format!("seats.{seat}.deal"))), ["", "green"]);
    set(&mut *table, "seats.green.alive", "false").unwrap();
    assert_eq!([fact(&*table, "districts.Terrace.owner"), fact(&*table, "seats.blue.deal")], ["", ""]);
    set(&mut *table, "seats.red.funds", "6").unwrap();
    set(&mut *table, "over", "true").unwrap();
    assert_eq!(fact(&*table, "winners"), json!(["red"]));
}

#[test]
fn a_removed_seat_is_out_at_once_and_its_deal_is_not_broken() {
    let mut table = table(&[("seats.red.deal", "blue"), ("districts.Port.influence", "blue")]);
    let news = heard(&table.remove(&Seat::new("blue")), &Viewer::Public);
    assert!(news.contains("leaves Riga unowned") && news.contains("deal with red is over"), "{news}");
    assert_eq!(fact(&*table, "districts.Port.influence"), json!([]));
    assert_eq!(fact(&*table, "seats.red.broken_deals"), json!([]));
    assert_eq!(table.step().awaiting, ["green", "red"].map(Seat::new));
    assert_eq!(table.remove(&Seat::new("blue")), []);

    table.remove(&Seat::new("green"));
    turn(&mut *table, &[("green", "launder")], 1);
    assert_eq!(table.winners(), Some(vec![Seat::new("red")]));
    assert_eq!(fact(&*table, "seats.green.funds"), 5);
}
