//! What rule cases cannot reach: joins, removal, deadlines, mailing, merging and audiences.

use std::sync::Arc;

use serde_json::{Value, json};

use super::GAME;
use super::city::District;
use crate::engine::facts::{self, Change};
use crate::engine::{
    Audience, Dice, Entrant, Event, Filed, Mailing, Resolution, Ruleset, Seat, Table, Verdict, Viewer, contract, trial,
};
use crate::games::under_house_rules;

const SEATS: [(&str, &str); 4] = [
    ("blue", "mob=knights home=manhattan"),
    ("green", "mob=irish home=bronx"),
    ("red", "mob=vipers home=queens"),
    ("yellow", "mob=sicilians home=brooklyn"),
];

fn rules_with(house: &str) -> Result<Arc<dyn Ruleset>, String> {
    under_house_rules(GAME.id, house)
}

fn entrants(seats: &[(&str, &str)]) -> Vec<Entrant> {
    trial::entrants(&*rules_with("").unwrap(), seats).unwrap()
}

fn ones() -> Dice {
    trial::dice(1)
}

fn lines(text: &str) -> Vec<String> {
    text.split("; ").map(String::from).collect()
}

struct Game(Box<dyn Table>);

impl Game {
    /// At blue's first Play, with every Ledger full.
    fn hustling() -> Self {
        let mut game = Self(rules_with("").unwrap().start(&entrants(&SEATS), &mut ones()).unwrap().0);
        game.run(&[]);
        game
    }

    fn run(&mut self, orders: &[(&str, &str)]) -> Resolution {
        let filing = orders.iter().map(|(seat, text)| (Seat::new(seat), Filed::in_order(lines(text)))).collect();
        self.0.resolve(&filing, &mut ones()).unwrap()
    }

    fn set(&mut self, path: &str, value: Value) -> Result<(), String> {
        self.0.set(&[Change { path: path.into(), value }])
    }

    fn fact(&self, path: &str) -> Value {
        facts::get(&self.0.facts(&Viewer::Gm), path).unwrap().clone()
    }

    fn answers(&self, seat: &str, text: &str) -> bool {
        self.0.check(&Seat::new(seat), &lines(text)).answers
    }

    fn waits(&self) -> (String, u64) {
        let step = self.0.step();
        (format!("{:?}", step.awaiting), step.limit.unwrap().as_secs() / 3600)
    }
}

fn told<'a>(events: &'a [Event], kind: &str) -> &'a Event {
    events.iter().find(|event| event.detail["kind"] == kind).unwrap()
}

#[test]
fn land_borders_run_both_ways_and_are_in_table_order() {
    for (row, district) in District::all().enumerate() {
        assert_eq!(district as usize, row);
        assert!(district.land().is_sorted() && district.land().iter().all(|next| next.land().contains(&district)));
    }
}

#[test]
fn an_unknown_or_taken_mob_or_home_is_refused_with_what_is_free() {
    let admit = |options| rules_with("").unwrap().admit(&entrants(&[SEATS[0], ("ann", options)]));
    assert_eq!(admit("mob=Irish home=The Bronx"), Ok(()));
    assert_eq!(admit("mob=knights").unwrap_err(), "mob=knights is taken. Choose sicilians, vipers or irish.");
    assert_eq!(admit("home=staten").unwrap_err(), "No home 'staten'. Choose bronx, queens or brooklyn.");
}

#[test]
fn a_setting_out_of_range_is_refused_by_name() {
    for house in ["heat_limit = 0", "bribe_prices = [1, 0]", "muscle_cap = 4000000000", "runner_limit = 7"] {
        let refusal = rules_with(house).err().unwrap();
        assert!(refusal.starts_with(house.split(' ').next().unwrap()), "{refusal}");
    }
}

#[test]
fn each_choice_has_its_own_limit_and_only_its_own_answer_ends_it() {
    let mut game = Game::hustling();
    assert_eq!(game.waits(), ("[blue]".into(), 24));
    assert!(game.answers("blue", "collect") && !game.answers("blue", "defend hold; fire"));
    game.run(&[("blue", "move Bowery RedHook runners=3")]);
    assert_eq!(game.waits(), ("[yellow]".into(), 12));
    assert!(game.answers("yellow", "hold") && !game.answers("yellow", "collect; defend hold"));
    game.run(&[]);
    assert_eq!(game.waits(), ("[blue]".into(), 12));
    assert!(game.answers("blue", "fire; collect") && !game.answers("blue", "move Tenderloin WestSide runners=1; fire"));
}

#[test]
fn only_sunset_mails_everyone() {
    let mut game = Game::hustling();
    let mailings = [(); 4].map(|()| game.run(&[]).mailing);
    assert_eq!(mailings, [Mailing::Sparing, Mailing::Sparing, Mailing::Sparing, Mailing::Full]);
}

#[test]
fn a_later_message_replaces_only_what_it_speaks_of() {
    let earlier = lines("collect; extort; defend hold; pay red 5; pay blue 5");
    let kept = |later| Game::hustling().0.outlasting(&earlier, &lines(later)).join("; ");
    assert_eq!(kept("laylow; pay red 9"), "defend hold; pay blue 5");
    assert_eq!(kept("defend fold Fordham; attack 1"), earlier.join("; "));
    assert_eq!(kept("unqueue; defend ask"), "pay red 5; pay blue 5");
}

#[test]
fn failures_and_offers_are_private_and_an_invasion_is_aimed_at_the_occupier() {
    let (mut game, seat) = (Game::hustling(), Seat::new);
    let events = game.run(&[("blue", "crown; collect"), ("red", "shake green a truce")]).events;
    assert_eq!(told(&events, "failed").audience, Audience::Seats(vec![seat("blue")]));
    assert_eq!(told(&events, "offered").audience, Audience::Seats(vec![seat("red"), seat("green")]));
    assert_eq!(events.len(), 2);
    let events = game.run(&[("blue", "move Bowery RedHook runners=3")]).events;
    assert_eq!(told(&events, "invaded").audience, Audience::Public);
    assert_eq!(told(&events, "invaded").story.against, [seat("yellow")]);
}

#[test]
fn only_the_decks_dice_are_secret() {
    let mut dice = ones();
    rules_with("").unwrap().start(&entrants(&SEATS), &mut dice).unwrap();
    assert!(dice.into_rolls().iter().all(|roll| roll.public != roll.label.starts_with("deck.")));
}

#[test]
fn a_receipt_foresees_each_queued_play_from_the_one_before() {
    let checked = Game::hustling().0.check(&Seat::new("green"), &lines("beg loan; bribe; bribe"));
    let warned = |(_, verdict): &(String, Verdict)| matches!(verdict, Verdict::Accepted { warning: Some(_), .. });
    assert_eq!(checked.lines.iter().map(warned).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(checked.lines[1].1, Verdict::accepted("Costs 2 markers and $2,000. Raises your Influence to 7."));
}

#[test]
fn a_seat_that_resigns_keeps_its_pieces_and_takes_every_default_at_once() {
    let mut game = Game::hustling();
    game.run(&[("yellow", "defend ambush; extort"), ("blue", "move Tenderloin WestSide runners=9")]);
    game.0.remove(&Seat::new("yellow"));
    assert!(game.0.check(&Seat::new("yellow"), &lines("collect")).accepted().is_empty());
    game.run(&[("blue", "move Bowery RedHook runners=3; fallback"), ("green", "laylow"), ("red", "laylow")]);
    assert_eq!(game.fact("heat"), json!([]));
    assert_eq!(game.fact("next_order"), json!(["green", "red", "yellow"]));
    assert_eq!(game.fact("districts.RedHook.owner"), "yellow");
}

#[test]
fn the_game_ends_with_no_winner_when_everyone_has_resigned() {
    let mut game = Game::hustling();
    SEATS.iter().for_each(|(seat, _)| drop(game.0.remove(&Seat::new(seat))));
    assert_eq!(game.0.winners(), Some(Vec::new()));
}

#[test]
fn a_gm_cannot_set_what_the_rules_could_not_play() {
    let mut game = Game::hustling();
    for (path, value) in [
        ("seats.blue.runners.RedHook", json!(1)),
        ("seats.blue.safehouse", json!("SugarHill")),
        ("seats.blue.runners.Bowery", json!(11)),
        ("districts.Bowery.rum", json!(21)),
        ("seats.blue.mob", json!("irish")),
        ("seats.blue.respect", json!(9)),
        ("order", json!(["blue", "blue", "red", "yellow"])),
        ("heat", json!(["mauve"])),
        ("jobs.discards", json!(["new-boss", "new-boss"])),
        ("phase", json!("pinned")),
        ("turn", json!("")),
        ("mash", json!(7)),
    ] {
        assert!(game.set(path, value).is_err(), "{path}");
    }
    game.run(&[("blue", "move Bowery RedHook runners=3")]);
    assert!(game.set("phase", json!("play")).is_err() && game.set("seats.yellow.runners.RedHook", json!(0)).is_err());
    assert_eq!(game.set("seats.blue.cash", json!(9)), Ok(()));
}

#[test]
fn every_listed_choice_is_accepted_and_would_work() {
    for moment in contract::record(&rules_with("last_day = 6").unwrap(), 4, 3).0 {
        let table = moment.before;
        for seat in table.step().awaiting.iter().filter(|seat| !seat.is_gm()) {
            let view = table.outlook(&Viewer::of(seat)).view;
            assert_ne!(view["choices"], json!([]));
            for choice in view["choices"].as_array().unwrap() {
                let checked = table.check(seat, &[choice["line"].as_str().unwrap().into()]);
                let Verdict::Accepted { warning, .. } = &checked.lines[0].1 else { panic!("{checked:?}") };
                assert!(warning.as_ref().is_none_or(|warning| !warning.contains("would fail")), "{checked:?}");
                assert!(checked.answers || view["phase"] == "claim", "{checked:?}");
            }
        }
    }
}

#[test]
fn counts_may_be_written_as_a_sheet_writes_them() {
    let written =
        lines("move from Bowery to Red Hook with 2 rum, 3 Runners and the Boss; unload Tenderloin all moonshine");
    let canonical = lines("move Bowery RedHook runners=3 boss rum=2; unload Tenderloin moonshine=all");
    assert_eq!(Game::hustling().0.read(&written).orders(), canonical);
}

#[test]
fn a_receipt_warns_of_giving_barrels_away() {
    let mut game = Game::hustling();
    game.set("districts.Bowery.rum", json!(2)).unwrap();
    let checked = game.0.check(&Seat::new("blue"), &lines("move Bowery Red Hook rum=2"));
    let Verdict::Accepted { warning: Some(warning), .. } = &checked.lines[0].1 else { panic!("{checked:?}") };
    assert!(warning.contains("GIVES 2 Rum to yellow"), "{warning}");
}

#[test]
fn a_seat_named_after_a_colour_leads_the_mob_of_that_colour_if_it_is_free() {
    let seats = entrants(&[("blue", ""), ("green", ""), ("red", "mob=irish"), ("yellow", "")]);
    let (table, _) = rules_with("").unwrap().start(&seats, &mut ones()).unwrap();
    let facts = table.facts(&Viewer::Gm);
    let mobs = ["blue", "green", "red", "yellow"].map(|seat| facts["seats"][seat]["mob"].clone());
    assert_eq!(mobs, ["knights", "vipers", "irish", "sicilians"].map(Value::from));
}
