use crate::engine::{Dice, Entrant, Event, Filed, Mailing, Resolution, Seat, Table, Verdict, Viewer};
use crate::games::Rulebook;

fn entrants(names: &[&str]) -> Vec<Entrant> {
    names.iter().map(|name| Entrant { seat: Seat::new(name), options: Default::default() }).collect()
}

fn dice() -> Dice {
    Dice::listed([("*".into(), 4)].into())
}

fn start() -> Box<dyn Table> {
    let rules = Rulebook::built_in("freeform").unwrap().open().unwrap();
    rules.start(&entrants(&["blue", "Red"]), &mut dice()).unwrap().0
}

fn send(table: &mut dyn Table, seat: &str, text: &str, dice: &mut Dice) -> Resolution {
    let lines: Vec<String> = text.lines().map(Into::into).collect();
    let filed = Filed::in_order(table.read(&lines).orders());
    table.resolve(&[(Seat::new(seat), filed)].into(), dice).unwrap()
}

fn answering() -> Box<dyn Table> {
    let mut table = start();
    send(&mut *table, "red", "I dig.", &mut dice());
    table
}

fn refusal(table: &dyn Table, seat: &str, text: &str) -> String {
    match table.check(&Seat::new(seat), &[text.into()]).lines.remove(0).1 {
        Verdict::Refused(why) => why,
        Verdict::Accepted { .. } => panic!("accepted: {text}"),
    }
}

fn heard<'e>(events: &'e [Event], viewer: &Viewer) -> Vec<&'e str> {
    events.iter().filter(|event| event.audience.includes(viewer)).map(|event| &*event.story.text).collect()
}

#[test]
fn a_players_text_reaches_the_gm_as_written_and_nobody_else() {
    let text = "# My plan; *mine*\n\n  1. dig // deep\nend\n\n\n🙂 [[d6]]";
    let mut table = start();
    let resolution = send(&mut *table, "red", &format!("\n{text}\n\n"), &mut dice());
    assert_eq!((resolution.mailing, resolution.events), (Mailing::Quiet, vec![]));
    assert_eq!(table.outlook(&Viewer::Gm).view["bundle"][1]["texts"][0], text);
    let blue = Viewer::Seat(Seat::new("blue"));
    assert!(!format!("{:?}{}", table.outlook(&blue), table.facts(&blue)).contains("plan"));
}

#[test]
fn a_later_message_adds_to_the_earlier_one() {
    assert_eq!(start().outlasting(&["I dig.".into()], &["Thanks!".into()]), ["I dig."]);
}

#[test]
fn each_part_goes_to_its_readers_with_its_dice_rolled() {
    let answer = "**To all:**\nRain for [[2d6 + 1]] days.\n\n- Red: 5 gold\nTo his surprise: it stops.\n\n\
        ## TO RED\nYou find [[d20-d%]].\nTo blue:\nTo red & blue: You meet.\n\nto Red:\nAlso, a key.";
    let (mut table, mut dice) = (answering(), dice());
    let events = send(&mut *table, "gm", answer, &mut dice).events;
    let public = "Rain for 9 (2d6+1: rolled 4, 4) days.\n\n- Red: 5 gold\nTo his surprise: it stops.";
    assert_eq!(heard(&events, &Viewer::Public), [public]);
    assert_eq!(heard(&events, &Viewer::Seat(Seat::new("blue"))), [public, "You meet."]);
    let private = "You find 0 (d20-d%: rolled 4, 4).\n\nAlso, a key.";
    assert_eq!(heard(&events, &Viewer::Seat(Seat::new("red"))), [public, private, "You meet."]);
    let rolls = dice.into_rolls();
    assert_eq!(rolls.iter().map(|roll| roll.public).collect::<Vec<_>>(), [true, true, false, false]);
    assert!(events[1].detail["dice"].as_str().unwrap().starts_with(&rolls[2].label));
    assert_eq!((table.step().title, table.step().awaiting.len()), ("Turn 2".into(), 2));
}

#[test]
fn a_mistyped_heading_is_refused_even_when_that_seat_has_another() {
    let table = answering();
    let slips = [
        "To rde:",
        "To green:",
        "Red:",
        "Red: you find a key.",
        "[red]",
        "@red",
        "For red",
        "Ot red:",
        "Tored and blue:",
        "To red - a key.",
        "To red; a key.",
        "To red.",
        "To red and bleu:",
        "To red alone:",
        "- To red:",
        "Public:",
        "and he said\nto red:",
        "To: red",
        "Tored:",
        "To all but red:",
    ];
    for slip in slips {
        let answer = format!("To all:\nRain.\n\nTo red:\n\nTo blue:\nA map.\n\n{slip}\nA secret.");
        assert!(refusal(&*table, "gm", &answer).contains("looks like a heading"), "{slip}");
    }
}

#[test]
fn an_answer_must_be_whole() {
    let table = answering();
    for (answer, why) in [
        ("Will do tomorrow.", "Start with a heading"),
        ("To all:\nRain.\n\nTo blue:\nA map.\n\nAnd now the other one\nA key.", "It lacks 'To Red:'"),
        ("To all: [[2x6]]\nTo blue:\nTo red:", "is not dice"),
        ("To all: [[2d6\nTo blue:\nTo red:", "never closed"),
        ("To all: [[999999d6]]\nTo blue:\nTo red:", "at most 500 dice"),
        ("To all:\nTo blue:\nTo red:\nThe game is won by rde.", "Did you mean Red?"),
    ] {
        assert!(refusal(&*table, "gm", answer).contains(why), "{answer}");
    }
}

#[test]
fn the_game_waits_for_the_gm_who_alone_ends_it() {
    assert!(refusal(&*start(), "gm", "To all:").contains("still writing"));
    let mut table = answering();
    assert!(refusal(&*table, "blue", "To all:\nTo blue:\nTo red:").contains("now answering turn 1"));
    assert_eq!(send(&mut *table, "gm", "", &mut dice()).mailing, Mailing::Quiet);
    assert_eq!(table.step().awaiting, [Seat::gm()]);
    assert_eq!(table.facts(&Viewer::Gm)["seats"]["Red"]["texts"][0], "I dig.");
    send(&mut *table, "gm", "To all:\nTo blue:\nTo red:\n\nThe game is won by red.", &mut dice());
    assert_eq!(table.winners(), Some(vec![Seat::new("red")]));
}

#[test]
fn a_seat_cannot_take_a_word_of_the_headings() {
    let rules = Rulebook::built_in("freeform").unwrap().open().unwrap();
    assert!(rules.admit(&entrants(&["All"])).is_err() && rules.admit(&entrants(&["jo-ann", "Joann"])).is_err());
}
