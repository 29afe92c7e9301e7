use super::*;
use crate::engine::trial::{self, Trial};
use crate::engine::{Seat, Viewer};
use crate::games::under_house_rules;

fn names(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("p{number:02}")).collect()
}

fn start(house: &str, seats: usize) -> Result<Trial, String> {
    let names = names(seats);
    Trial::start(under_house_rules(ID, house)?, &names.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn its_folder_works_as_a_gms_own_with_the_same_settings() {
    let own = Rulebook::of_folder(rulebook().files).unwrap();
    assert_eq!(own.settings.parse::<toml::Table>(), rulebook().settings.parse());
    assert_eq!([own.misspelt_functions(), own.slips_in_play(Some(5)).unwrap()].concat(), [""; 0]);
}

#[test]
fn about_a_quarter_of_any_table_is_mafia() {
    for seats in [5, 6, 7, 10, 11, 14, 15, 19, 20, 25] {
        let game = start("", seats).unwrap();
        let roles = names(seats).into_iter().map(|seat| game.fact(&format!("seats.{seat}.role")).to_string());
        let mafia = roles.filter(|role| role.contains("mafia") || role.contains("godfather")).count();
        assert!(3 * mafia < seats && seats <= 6 * mafia, "{mafia} of {seats}");
    }
}

#[test]
fn a_set_up_that_cannot_be_played_is_refused() {
    for (house, why) in [
        ("roles.jester = 1", "no role 'jester'"),
        ("roles.cop = 2", "needs mafia"),
        ("roles.mafia = 3", "won before it starts"),
        ("roles = { mafia = 1, cop = 5 }", "6 roles, but only 5"),
        ("ties = 'coin'", "not 'coin'"),
    ] {
        let refusal = start(house, 5).err().unwrap();
        assert!(refusal.contains(why), "{house}: {refusal}");
    }
}

#[test]
fn the_night_awaits_everyone_as_far_as_anyone_can_tell() {
    let mut game = start("", 7).unwrap();
    game.run(&[], 1);
    assert_eq!((game.table.step().awaiting.len(), game.table.wanted().len()), (7, 4));
}

#[test]
fn a_removed_seat_shows_its_role_and_can_end_the_game() {
    let mut game = start("", 5).unwrap();
    let goon = names(5).into_iter().find(|seat| game.fact(&format!("seats.{seat}.role")) == "mafia").unwrap();
    let events = game.table.remove(&Seat::new(&goon));
    assert!(trial::heard(&events, &Viewer::Public).contains("was a mafia goon"));
    assert_eq!((game.table.winners().unwrap().len(), game.table.team()), (4, Some("the town".into())));
}
