//! Orders as people write them: the sets in `tests/phrases`, and every bot's orders in everyday dress.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::{Rulebook, ids, scripted};
use crate::engine::grammar::{Attempt, Reading};
use crate::engine::trial::Trial;
use crate::engine::{BotRng, Ruleset, Table, contract};

fn rules(id: &str) -> Arc<dyn Ruleset> {
    let starter = || scripted::STARTER.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
    let bazaar = || {
        let manifest = include_str!("../../tests/phrases/bazaar.toml");
        let script = "fn setup(game) { game } fn resolve(game, orders) { game } fn winners(game) { }";
        [("game.toml".into(), manifest.into()), ("game.rhai".into(), script.into())].into()
    };
    let rulebook = match id {
        "pearl-divers" => Rulebook::of_folder(starter()),
        "bazaar" => Rulebook::of_folder(bazaar()),
        _ => Rulebook::built_in(id),
    };
    rulebook.unwrap().open().unwrap()
}

fn table(id: &str) -> Box<dyn Table> {
    let seats: &[&str] = match id {
        "neo-city" => &["red name=Followers of Otso", "blue", "green"],
        "fallen-sons" => &["red", "blue", "green"],
        "galactic-stronghold" => &["ann", "bob", "cat", "dan", "eve", "fay"],
        _ => &["ann", "bob", "cat"],
    };
    Trial::start(rules(id), seats).unwrap().table
}

/// The writer is red or ann.
fn read(table: &dyn Table, text: &str) -> Reading {
    let writer = table.seat_named("red").or_else(|| table.seat_named("ann")).unwrap_or_else(|| table.seats().remove(0));
    table.read_from(&writer, &text.split('⏎').map(|line| line.trim().into()).collect::<Vec<_>>())
}

/// What is wrong with the reading of a phrase, if anything.
fn fault(table: &dyn Table, text: &str, label: &str) -> Option<String> {
    let reading = read(table, text);
    let canonical = |orders: &str| read(table, orders).orders();
    let suggested: Vec<String> = reading.attempts.iter().flat_map(|attempt| attempt.suggestions.clone()).collect();
    let has_error = reading.attempts.iter().any(|attempt| attempt.order.is_err());
    let kind = match label.strip_prefix('?').map(str::trim) {
        _ if label == "-" && !reading.orders().is_empty() => "misread",
        _ if label == "-" && has_error => "needless error",
        _ if label == "-" => return None,
        Some(_) if reading.attempts.is_empty() => "silent",
        Some(_) if !has_error => "misread",
        Some(likeliest) if !likeliest.is_empty() && suggested != canonical(likeliest) => "wrong suggestion",
        Some(_) => return None,
        None if reading.attempts.is_empty() => "silent",
        None if has_error => "not filed",
        None if reading.orders() != canonical(label) => "misread",
        None => return None,
    };
    let orders: Vec<_> = reading.attempts.iter().map(|attempt| &attempt.order).collect();
    Some(format!("{kind}: {text} => {label}\n    {orders:?}"))
}

/// `!` marks a line that gets an error and should not, `!!` an attempt that is taken for talk, and `!!!` one
/// that is misread.
fn is_known(mark: &str, fault: &str) -> bool {
    match fault.split(':').next() {
        Some("misread") => mark == "!!!",
        Some("silent") => mark == "!!",
        _ => mark == "!",
    }
}

#[test]
fn phrases_read_as_labelled() {
    let shows_known = std::env::var_os("PHRASES_ALL").is_some();
    let mut faults = Vec::new();
    let mut count = 0;
    let own = || Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/phrases");
    let files = fs::read_dir(std::env::var_os("PHRASES_IN").map_or_else(own, PathBuf::from)).unwrap();
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "txt")) {
        let text = fs::read_to_string(&path).unwrap();
        let mut game = None;
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
            match line.rsplit_once(" => ") {
                Some((text, label)) => {
                    count += 1;
                    let (mark, text) = text.split_once(' ').filter(|_| text.starts_with('!')).unwrap_or(("", text));
                    let found = fault(game.as_deref().unwrap(), text, label.trim());
                    faults.extend(found.filter(|fault| shows_known || !is_known(mark, fault)));
                }
                None => game = Some(table(line.trim_matches(['[', ']']))),
            }
        }
    }
    assert!(count > 100 && faults.is_empty(), "{} of {count}:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_target_that_is_only_described_is_not_called_a_wrong_name() {
    for (game, text, cause) in [
        ("neo-city", "claim whichever district is cheapest", "It does not name the district."),
        ("neo-city", "Claim the suburb next to my home", "It does not name the district."),
        ("neo-city", "I want to bomb blue", "'blue' is a player, and this order needs the district's name."),
        ("neo-city", "I want to claim atlantis", "No district 'atlantis'."),
        ("neo-city", "I claim the Atlantis district", "No district 'Atlantis'."),
        ("hive-campaign", "Challenge the leader", "It does not name the gang. Choose ann, bob or cat."),
        ("fallen-sons", "Attack Glassworks with most of my guys", "The place after 'from' is missing."),
    ] {
        assert_eq!(read(&*table(game), text).attempts[0].order, Err(cause.into()), "{text}");
    }
}

#[test]
fn without_a_game_only_a_word_that_means_nothing_else_names_a_seat() {
    for (game, text, orders) in [
        ("neo-city", "Let's bomb blue's Poitou district", &["bomb Poitou"][..]),
        ("neo-city", "We publicly announce a deal with Green", &["deal Green"]),
        ("neo-city", "tip off the cops", &[]),
        ("neo-city", "deal with the highest bidder", &[]),
        ("galactic-stronghold", "On Boreal, recruit twelve people", &["recruit 12 on Boreal"]),
        ("galactic-stronghold", "Day 1: raid the Dan-Fay route", &["raid Dan Fay"]),
        ("galactic-stronghold", "raid Bob's route", &[]),
        ("galactic-stronghold", "upgrade military a fair bit", &[]),
        ("hive-campaign", "Round 1: I choose 2B3 and 1B4", &["place 2B3 1B4"]),
        ("moonshine-kingdom", "shake down my districts", &["extort"]),
    ] {
        let reading = rules(game).read(&[text.into()]);
        assert!(reading.orders() == orders && reading.attempts.len() == 1, "{text}: {reading:?}");
    }
}

#[test]
fn a_long_letter_does_not_cost_the_order_below_it_its_suggestion() {
    let letter = "Wonderful weather around Manchester lately, although rather chilly outside. ⏎ ".repeat(200);
    let reading = read(&*table("neo-city"), &format!("{letter} I would like to claim Rigga"));
    assert_eq!(reading.attempts.last().unwrap().suggestions, ["claim Riga"]);
}

const BEFORE: [&str; 14] = [
    "",
    "I ",
    "I'll ",
    "We will ",
    "Please ",
    "I'd like to ",
    "I'm going to ",
    "First, ",
    "Then ",
    "OK, let's ",
    "[Turn 1][X] ",
    "This turn I want to ",
    "Oh and also: ",
    "2. And finally I ",
];
const AFTER: [&str; 9] = [
    "",
    " please",
    ", thanks",
    " this turn",
    ".",
    " (1AP)",
    " (should be cheap)",
    " because it suits me",
    ". Good luck!",
];
const BETWEEN: [&str; 7] =
    [", then ", " and then ", " / ", ". Next I ", " ⏎ also ", ", it suits me, and ", " because it suits me, then "];
const NUMBERS: [&str; 7] = ["zero", "one", "two", "three", "four", "five", "six"];

/// The order with a word in place of each small number.
fn spelt_out(order: &str) -> String {
    let spelt = |word| NUMBERS.get(str::parse(word).unwrap_or(usize::MAX)).copied().unwrap_or(word);
    order.split(' ').map(spelt).collect::<Vec<_>>().join(" ")
}

/// Two orders, unless they are pieces of one list of names.
fn together(table: &dyn Table, order: &str, other: &str) -> String {
    let is_new = |name: &str| name.parse::<u32>().is_err() && order.split(' ').all(|listed| listed != name);
    let names = other.split_once(' ').filter(|(verb, names)| order.starts_with(verb) && names.split(' ').all(is_new));
    let list = names.map(|(_, names)| format!("{order} {names}"));
    list.filter(|list| read(table, list).orders() == [&**list]).unwrap_or(format!("{order} ⏎ {other}"))
}

#[test]
fn dress_never_changes_a_bots_order() {
    let seed = std::env::var("PHRASES_SEED").map_or(1, |seed| seed.parse().unwrap());
    let rng = &mut BotRng::seed_from_u64(seed);
    let mut faults = Vec::new();
    for rules in ids().chain(["pearl-divers"]).map(rules).filter(|rules| !rules.is_verbatim()) {
        let (moments, _) = contract::record(&rules, rules.about().usual_seats, seed);
        let table = &*moments[0].before;
        let filed = moments.iter().flat_map(|moment| moment.filing.values().flatten());
        // Free text is kept as written, with whatever follows it.
        let takes_text = |order: &&str| read(table, &format!("{order} please")).orders() == [format!("{order} please")];
        let orders: Vec<&str> = filed.map(|order| &*order.line).collect();
        for _ in 0..300 {
            let [order, other] = [(); 2].map(|()| *orders.choose(rng).unwrap());
            if takes_text(&order) || takes_text(&other) {
                continue;
            }
            let [before, after, between] = [&BEFORE[..], &AFTER, &BETWEEN].map(|list| *list.choose(rng).unwrap());
            let dressed = [
                (format!("{before}{order}{after}"), order.to_owned()),
                (format!("{before}{}{after}", spelt_out(order)), order.to_owned()),
                (format!("{before}{order} twice{after}"), format!("{order} ⏎ {order}")),
                (format!("{before}{order}{between}{other}{after}"), together(table, order, other)),
                (format!("I will not {order}{after}"), "-".into()),
                (format!("Should I {order}?"), "-".into()),
                (
                    format!("Next turn I'll {order}{between}{other}").replace(". Next I", ",").replace('⏎', ","),
                    "-".into(),
                ),
                (format!("{before}{order} if that works"), format!("? {order}")),
            ];
            let (text, label) = dressed.choose(rng).unwrap();
            faults.extend(fault(table, text, label));
        }
    }
    assert!(faults.is_empty(), "{}:\n{}", faults.len(), faults[..faults.len().min(40)].join("\n"));
}

#[test]
fn a_verb_far_into_a_sentence_is_read_without_a_panic() {
    for words in [63, 64, 127, 128, 130, 1000] {
        let reading = read(&*table("neo-city"), &format!("{}, claim Port", "Riga ".repeat(words)));
        assert!(!reading.attempts.is_empty() && !reading.orders().contains(&"claim Riga".into()), "{words}");
    }
}

#[test]
fn a_name_that_holds_a_small_word_is_read_without_a_panic() {
    let table = Trial::start(rules("neo-city"), &["red", "blue name=Fear Them", "green"]).unwrap().table;
    assert!(read(&*table, "I hate Fear Them").orders().is_empty());
    assert_eq!(read(&*table, "Please tip off Fear Them").orders(), ["tip-off blue"]);
}

#[test]
fn a_long_line_is_not_quoted_in_the_error_of_each_line_below_it() {
    let text = format!("Tomorrow I raid Riga {}{}", "z".repeat(3000), " ⏎ then launder".repeat(50));
    let reading = read(&*table("neo-city"), &text);
    assert_eq!(reading.attempts.len(), 50);
    assert!(reading.attempts.iter().all(|attempt| attempt.order.as_ref().is_err_and(|why| why.len() < 200)));
}

#[test]
fn pieces_of_real_phrases_are_read_without_a_panic() {
    let rng = &mut BotRng::seed_from_u64(1);
    let lines = include_str!("../../tests/phrases/players-39.txt").lines().filter_map(|line| line.rsplit_once(" => "));
    let phrases: Vec<Vec<&str>> = lines.map(|(text, _)| text.split(' ').collect()).collect();
    let pieces: Vec<&[&str]> = phrases.iter().flat_map(|words| (1..=3).flat_map(|size| words.windows(size))).collect();
    for id in ["neo-city", "galactic-stronghold", "hive-campaign", "fallen-sons", "moonshine-kingdom"] {
        let table = table(id);
        for count in (1..=4).cycle().take(400) {
            let text = (0..count).map(|_| pieces.choose(rng).unwrap().join(" ")).collect::<Vec<_>>().join(" ");
            for order in read(&*table, &text).orders() {
                assert_eq!(read(&*table, &order).orders(), [order], "{id}: {text}");
            }
        }
    }
}

#[test]
fn no_line_around_an_order_in_the_games_syntax_drops_it_without_an_error() {
    let rng = &mut BotRng::seed_from_u64(1);
    let sets = [include_str!("../../tests/phrases/layout.txt"), include_str!("../../tests/phrases/players-44.txt")];
    let messages = sets.iter().flat_map(|set| set.lines()).filter_map(|line| line.rsplit_once(" => "));
    let lines: Vec<&str> = messages.flat_map(|(text, _)| text.trim_start_matches(['!', ' ']).split('⏎')).collect();
    for (game, order) in
        [("neo-city", "war Riga 5"), ("galactic-stronghold", "recruit 4"), ("hive-campaign", "downed 2")]
    {
        let table = table(game);
        for _ in 0..600 {
            let [above, below, last] = [(); 3].map(|()| *lines.choose(rng).unwrap());
            let text = format!("{above} ⏎ - {order} ⏎ {below} ⏎ {last}");
            let is_told = |attempt: &Attempt| attempt.order.as_deref() == Ok(order) || attempt.text.contains(order);
            assert!(read(&*table, &text).attempts.iter().any(is_told), "{game}: {text}");
        }
    }
}

#[test]
fn a_correction_names_itself_and_offers_the_order_as_it_was_meant() {
    let reading = read(&*table("neo-city"), "claim Riga ⏎ war Port 3 ⏎ launder ⏎ Sorry, make that 4 thugs.");
    assert_eq!(reading.orders(), ["claim Riga", "launder"]);
    let why = "'Sorry, make that 4 thugs' seems to change it. Did you mean war Port 4?";
    assert_eq!(reading.attempts[1], Attempt::faulty("war Port 3", why, vec!["war Port 4".into()]));
    assert!(reading.ignored.is_empty());
}

#[test]
fn a_wish_for_some_hexes_is_the_order_that_the_step_wants() {
    let rules = rules("hive-campaign");
    let (moments, _) = contract::record(&rules, rules.about().usual_seats, 1);
    let wish = |step: &str| {
        let moment = moments.iter().find(|moment| moment.before.step().title.contains(step)).unwrap();
        read(&*moment.before, "First choice 2B3, second choice 1B4").orders()
    };
    assert_eq!(wish("placing"), ["place 2B3 1B4"]);
    assert_eq!(wish("income"), ["collect 2B3 1B4"]);
    assert!(wish("challenge").is_empty());
}

#[test]
fn only_the_open_turn_means_now() {
    for (game, open, other, order) in
        [("galactic-stronghold", "day 1", "day 2", "pass"), ("neo-city", "January", "May", "launder")]
    {
        let table = table(game);
        assert_eq!(read(&*table, &format!("For {open} I {order}")).orders(), [order]);
        assert!(read(&*table, &format!("For {other} I {order}")).orders().is_empty());
    }
}
