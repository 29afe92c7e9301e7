use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::reading::Attempt;
use super::*;

fn read(text: &str) -> Reading {
    let patterns = [
        "claim <district>",
        "launder",
        "bribe",
        "fire",
        "hire <specialist>",
        "take <specialist>",
        "war <district> <n:number>",
        "deal <seat>",
        "tip-off <seat>",
        "place <district>...",
        "shake <seat> <terms:line>",
        "scheme <district> [power <power:number>]: <plan:text>",
    ];
    let grammar = Grammar::new(patterns.iter().map(|pattern| Form::new(pattern, pattern, "")).collect()).unwrap();
    let mut vocabulary = Vocabulary::default();
    vocabulary.add("district", ["Riga", "Port", "Goldman", "1", "2", "12"]);
    vocabulary.add("specialist", ["Judge", "Corrupt Policeman"]);
    vocabulary.add("seat", ["red", "blue"]);
    grammar.read(&text.lines().map(String::from).collect::<Vec<_>>(), &vocabulary, super::Occasion::default())
}

#[track_caller]
fn reads_as(text: &str, orders: &[&str]) {
    let reading = read(text);
    assert_eq!(reading.orders(), orders, "{text}");
    assert_eq!(reading.attempts.len(), orders.len(), "{reading:?}");
}

#[track_caller]
fn error(text: &str) -> String {
    match &read(text).attempts[..] {
        [Attempt { order: Err(why), .. }] => why.clone(),
        other => panic!("{text}: {other:?}"),
    }
}

const DRESSED: [&str; 23] = [
    "Action one: claim Riga",
    "1st action: claim Riga",
    "1/ claim Riga",
    "My orders for turn 6: claim Riga",
    "CLAIM RÍGA",
    "1. claim Riga",
    "2) Claim riga.",
    "(3) claim: Riga",
    "- claim Riga!",
    "• **claim** _Riga_",
    "*Action 1:* Claim *Riga*",
    "#1 claim Riga",
    "b) claim “Riga”",
    "iv. claim Riga",
    "[x] claim Riga",
    "Orders: claim Riga",
    "P.S. claim Riga",
    "\u{200b}claim\u{a0}Ri\u{ad}ga",
    "ｃｌａｉｍ　Ｒｉｇａ。",
    "claim Riga # or Port; launder",
    "claim Riga // see https://example.org",
    "claim ~~Port~~ Riga",
    "; claim Riga;",
];

#[test]
fn dress_makes_no_difference() {
    DRESSED.iter().for_each(|line| reads_as(line, &["claim Riga"]));
}

#[test]
fn a_line_may_hold_several_orders() {
    for line in ["claim Riga; launder", "1. claim Riga; 2. launder", "Claim Riga. Launder.", "claim Riga and launder"] {
        reads_as(line, &["claim Riga", "launder"]);
    }
    reads_as("I ruled out: claim Riga; launder", &[]);
}

#[test]
fn end_stops_the_reading() {
    reads_as("launder\nEnd.\n\nclaim Riga", &["launder"]);
    reads_as("launder; end; bribe\nclaim Riga", &["launder"]);
    reads_as("End of the road for me\nclaim Riga", &["claim Riga"]);
}

#[test]
fn without_seats_a_possessive_is_a_word_but_no_seat() {
    let forms = ["guess <answer:word>", "deal <seat>"].map(|pattern| Form::new(pattern, pattern, ""));
    let (grammar, vocabulary) = (Grammar::new(forms.into()).unwrap(), Vocabulary::default());
    assert_eq!(grammar.matching("guess Bob's", &vocabulary).unwrap().canonical(), "guess Bob's");
    assert!(grammar.matching("deal Bob's", &vocabulary).is_none());
}

#[test]
fn nothing_cuts_into_free_text() {
    for text in ["peace; then #2 goes // to you.", "#1 is *mine*", "end", "is it a deal?"] {
        reads_as(&format!("1. launder; Shake RED {text}"), &["launder", &format!("shake red {text}")]);
        reads_as(&format!("- scheme riga: {text}"), &[&format!("scheme Riga: {text}")]);
    }
    reads_as("**scheme Riga:** a plan\n* *scheme Port: another*", &["scheme Riga: a plan", "scheme Port: another"]);
    assert_eq!(read("shake red; launder").orders(), ["launder"]);
}

#[test]
fn free_text_runs_to_a_blank_line_or_an_order() {
    reads_as("scheme Riga: one\ntwo; three\n\nfour", &["scheme Riga: one two; three"]);
    reads_as("scheme Riga power 2:\none\ntwo\nlaunder", &["scheme Riga power 2: one two", "launder"]);
    reads_as("scheme Riga: one\nend\nlaunder", &["scheme Riga: one"]);
    reads_as("shake red peace\nThanks", &["shake red peace"]);
    assert!(read("scheme Riga: one\nclaim Rigga").attempts[1].order.is_err());
}

#[test]
fn what_a_client_wrapped_arrives_whole() {
    for text in [
        "shake red I keep out of the docks for three days and in return you will not\nclaim Riga",
        "scheme Riga: we dig under the wall by night and hold the tunnel to the bitter\nend.",
        "scheme Riga: my agents go among the dockers and spread word that we would\nhire Judge and jury alike, whatever the price",
        "place Riga Port Goldman Riga Port Goldman Riga Port Goldman Riga Port Goldman\nRiga Port",
    ] {
        reads_as(text, &[&text.replace('\n', " ")]);
    }
}

#[test]
fn wrapped_prose_makes_no_order() {
    reads_as("I went back and forth on this all week and in the end I decided I will not\nclaim Riga", &[]);
    reads_as("launder # I went back and forth on this all week, and it is too soon to\nclaim Riga", &["launder"]);
    reads_as("Sorry that these are so late, it has been a long week at work and at home\nclaim Riga", &["claim Riga"]);
}

#[test]
fn a_slip_gets_a_suggestion_and_is_never_guessed() {
    assert_eq!(error("cliam Riga"), "No order 'cliam'. Did you mean claim Riga?");
    assert_eq!(error("Laundry"), "No order 'Laundry'. Did you mean launder?");
    assert_eq!(error("tip of red"), "No order 'tip of'. Did you mean tip-off red?");
    assert_eq!(error("claimRiga"), "No order 'claimRiga'. Did you mean claim Riga?");
    assert_eq!(error("clam Goldmen"), "No order 'clam'. Did you mean claim Goldman?");
    assert_eq!(error("Claim Goldmen."), "No district 'Goldmen'. Did you mean Goldman?");
}

#[test]
fn a_faulty_order_is_an_error() {
    for line in [
        "claim",
        "war Riga",
        "war Riga -5",
        "war Riga 99999999999999999999",
        "Hire Plumber",
        "Hire a corupt policman.",
        "claim Riga if I can afford it",
        "scheme Riga I poison the wells",
        "scheme Atlantis: I poison the wells",
        "shceme Riga: I poison the wells",
    ] {
        assert!(!error(line).is_empty());
    }
}

#[test]
fn chat_is_neither_an_order_nor_an_error() {
    for line in [
        "War is coming, I can feel it.",
        "War ein guter Zug.",
        "Was Riga bombed",
        "Here are my orders:",
        "Dear Red",
        "Deal with it.",
        "Claim Riga? Not yet.",
        "Claim Riga was a mistake",
        "Bribe money gets tight around the end of every month",
        "Take care,",
        "Fine",
        "Deal!",
        "Ward 7",
        "Last turn: claim Riga",
        "Turn 7: claim Riga",
        "Brice",
        "ready",
        "> claim Riga",
    ] {
        assert_eq!(read(line), Reading { attempts: Vec::new(), ignored: vec![line.into()] });
    }
}

#[test]
fn numbers_do_not_run_into_one_name() {
    reads_as("place 1 2 12", &["place 1 2 12"]);
}

fn jumble() -> impl Strategy<Value = String> {
    let words =
        "claim Riga launder shake red scheme place war 5 end cliam tip off ; # // : * ** _ ~~ 1. P.S. ? , é ß 😀";
    let word = prop::sample::select(words.split(' ').map(String::from).collect::<Vec<_>>());
    let piece = (prop_oneof![9 => word, 1 => ".{0,3}", 1 => "[a-z ]{60}"], "[ \n]?| ");
    prop::collection::vec(piece, 0..24)
        .prop_map(|pieces| pieces.into_iter().map(|(word, gap)| word + gap.as_str()).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_read_as_an_order_reads_as_itself(text in jumble()) {
        for order in read(&text).orders() {
            prop_assert_eq!(read(&order).orders(), [order]);
        }
    }

    #[test]
    fn no_paragraph_disturbs_an_order_above_it(line in prop::sample::select(&DRESSED[..]), text in jumble()) {
        prop_assert_eq!(&read(&format!("{line}\n\n{text}")).orders()[0], "claim Riga");
    }
}
