use super::*;
use crate::engine::{Dice, Entrant};
use crate::games::Rulebook;

const SEATS: [&str; 8] = ["Quin", "Bob", "Samuel", "Samantha", "Theodora", "DarkWolf_99", "Zoë", "Herbert"];

fn table() -> Box<dyn Table> {
    let entrants = SEATS.map(|name| Entrant { seat: Seat::new(name), options: Default::default() });
    let rules = Rulebook::built_in("mafia").unwrap().open().unwrap();
    rules.start(&entrants, &mut Dice::seeded("07".repeat(32).parse().unwrap())).unwrap().0
}

fn hear(table: &dyn Table, post: &str) -> Heard {
    let lines: Vec<String> = post.split('⏎').map(String::from).collect();
    read(table, &lines, &[("Old Red Baron".into(), Seat::new("Bob"))])
}

/// In the notation of `labelled.txt`.
fn label(heard: &Heard) -> String {
    let label = |attempt: &Attempt| match &attempt.order {
        Ok(order) => order.clone(),
        Err(_) => format!("? {}", attempt.suggestions.join("")).trim_end().into(),
    };
    let labels: Vec<String> =
        heard.attempts.iter().map(label).chain(heard.asks_for_count.then(|| "count".into())).collect();
    if labels.is_empty() { "-".into() } else { labels.join("; ") }
}

#[test]
fn posts_are_read_as_they_are_labelled() {
    let table = table();
    let cases = include_str!("labelled.txt").lines().filter_map(|line| line.split_once(" => "));
    let wrong = cases.filter_map(|(post, wanted)| {
        let found = label(&hear(&*table, post));
        (found != wanted).then(|| format!("{post} => {found}, not {wanted}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_post_that_is_only_a_vote_has_no_talk() {
    let table = table();
    let has_talk = |post| hear(&*table, post).has_talk;
    assert_eq!(["VOTE: Quin", "unvote⏎vote for Bob", "count"].map(has_talk), [false; 3]);
    assert_eq!(["He lied. VOTE: Quin", "Hello"].map(has_talk), [true; 2]);
}

#[test]
fn a_flood_of_votes_keeps_only_the_last() {
    let heard = hear(&*table(), &("vote Quin. ".repeat(2000) + "vote Bob"));
    assert_eq!(heard.attempts.len(), MOST_ATTEMPTS);
    assert_eq!(heard.attempts[MOST_ATTEMPTS - 1].order.as_deref(), Ok("vote Bob"));
}
