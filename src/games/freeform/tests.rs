use super::draft::{self, Attached, Cast, Page};
use crate::engine::{
    Dice, Enclosure, Entrant, Event, Filed, Mailing, Resolution, Seat, Table, Verdict, Viewer, enclosure,
};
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

fn attached<'f>(name: &str, bytes: &'f [u8]) -> Attached<'f> {
    Attached { file: Enclosure::new(name, bytes), bytes, shown_at: None }
}

fn with_cast<T>(make: impl Fn(&Cast) -> T) -> T {
    let seats = [Seat::new("blue"), Seat::new("Red")];
    make(&Cast { seats: &seats, playing: &seats })
}

/// What all, blue alone and red alone are told.
fn told(answer: &str) -> [String; 3] {
    let events = send(&mut *answering(), "gm", answer, &mut dice()).events;
    let told = |readers: &str| {
        let parts = events.iter().filter(|event| event.detail["readers"].as_str().unwrap_or("all") == readers);
        parts.map(|event| enclosure::spelt_out(&event.story.text).replace(enclosure::LITERAL, "^")).collect()
    };
    ["all", "blue", "Red"].map(told)
}

#[test]
fn a_tables_rows_are_no_headings() {
    let tables = "Seat\tGold\nred\t5\n\n| seat |\n|-|\n| blue |";
    assert_eq!(told(&format!("To all:\n{tables}\nTo blue:\nTo red:"))[0], tables);
    assert!(
        refusal(&*answering(), "gm", "To all:\nTo red:\nTo blue:\na\tb\nRed:\tA key.").contains("looks like a heading")
    );
}

#[test]
fn each_file_goes_to_the_part_that_asks_for_it() {
    let text = "To all: ![The map](Map%20(1).png) is new.\nTo blue:\nSee accounts.xlsx.\nMore.\n\nTo red:\nAttach: \"a b.pdf\"";
    let mut files =
        ["map (1).png", "accounts.xlsx", "a b.pdf", "red.txt", "image.png"].map(|name| attached(name, b"x"));
    files[4].shown_at = Some(3);
    let [all, blue, red] = told(&with_cast(|cast| draft::from_text(text, &files, cast)).unwrap());
    assert_eq!(all, "[File: map (1).png (1 byte)] is new.");
    assert!(blue.starts_with("See accounts.xlsx.\n[File: image.png (1 byte)]\nMore."), "{blue}");
    assert!(blue.ends_with("[File: accounts.xlsx (1 byte)]"));
    assert_eq!(red, "[File: a b.pdf (1 byte)]\n\n[File: red.txt (1 byte)]");
}

#[test]
fn a_picture_stays_below_words_that_stand_beside_a_heading() {
    let text = "To all:\nTo blue: Your coast.\nGuard it.\nTo red:";
    let files = [Attached { shown_at: Some(2), ..attached("image.png", b"x") }];
    let [_, blue, _] = told(&with_cast(|cast| draft::from_text(text, &files, cast)).unwrap());
    assert!(blue.ends_with("Your coast.\n[File: image.png (1 byte)]\nGuard it."), "{blue}");
}

#[test]
fn nothing_goes_when_it_is_unclear_whom_a_file_is_for() {
    for (text, name, why) in [
        ("To all:\nTo blue:\nTo red:\nHere.", "map.png", "Whom is map.png for?"),
        ("To all:\nNo map.png yet.\nTo blue:\nTo red:\nSee map.png.", "map.png", "Whom is"),
        ("To all:\nOnly he gets red-plans.pdf.\nTo blue:\nTo red:", "red-plans.pdf", "Whom is"),
        ("To all:\nTo blue:\nNot red.pdf for you.\nTo red:", "red.pdf", "Whom is"),
        ("To all:\nattach mpa.png\nTo blue:\nTo red:", "all.png", "asks for mpa.png, but no such file"),
    ] {
        let at_the_end = Attached { shown_at: Some(text.lines().count()), ..attached(name, b"x") };
        let refusal = with_cast(|cast| draft::from_text(text, std::slice::from_ref(&at_the_end), cast)).unwrap_err();
        assert!(refusal.contains(why), "{text}: {refusal}");
    }
}

#[test]
fn no_line_of_a_readers_own_page_is_a_heading() {
    let text = "To blue:\nRed: [[d6]]\nThe game is won by red.";
    let pages = [Page { reader: "red".into(), text: text.into(), files: vec![attached("a.pdf", b"x")] }];
    let red = "To blue:\nRed: 4 (d6: rolled 4)\nThe game is won by red.\n\n[File: a.pdf (1 byte)]";
    assert_eq!(told(&with_cast(|cast| draft::from_pages(&pages, cast)).unwrap()), ["", "", red]);
}

fn merged(text: &str, sheet: &[u8]) -> Result<[String; 3], String> {
    let files = [attached("turn.csv", sheet), attached("b.pdf", b"x")];
    let text = format!("To all:\nattach b.pdf\nTo each:\n{text}");
    with_cast(|cast| draft::from_text(&text, &files, cast)).map(|answer| told(&answer))
}

#[test]
fn a_sheet_merges_alike_however_it_was_saved() {
    let utf16: Vec<u8> =
        "\u{feff}Seat\tGold (t)\r\nred\t1,5\r\nblue\té\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sheets = [
        "seat,gold (t)\nred,\"1,5\"\nblue,é",
        "\u{feff}Seat;Gold (t);;\r\n RED ;1,5;;\r\n;;;\r\nBlue;é;;\r\nTotal;9;;\r\n",
        "sep=|\r\nNation|Gold (t)\r\nred|1,5\r\nblue|é\r\n",
        "Turn 3,,\r,,\rally,seat,Gold (t)\rblue,red,\"1,5\"\rred,blue,é\r",
        ",Gold (t)\nred,\"1,5\"\nblue,é",
    ];
    for sheet in sheets.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        let [_, blue, red] = merged("You have {Gold (t)}, or {{ gold t }}.", sheet).unwrap();
        assert_eq!([blue, red], ["You have é, or é.", "You have 1,5, or 1,5."]);
    }
}

#[test]
fn a_cell_stays_text_and_only_the_gms_text_asks_for_a_file() {
    let sheet = b"seat,said,file\nred,\"To blue:\n[[d6]] *\nattach b.pdf\",\nblue,b.pdf,b.pdf";
    let [_, blue, red] = merged("{said}\nattach {file}", sheet).unwrap();
    assert_eq!([blue, red], ["b.pdf\n[File: b.pdf (1 byte)]", "To blue:\n^[^[d6]] ^*\nattach b.pdf"]);
}

#[test]
fn a_sheet_that_does_not_fit_is_refused_with_the_cause() {
    let cases: [(&[u8], _); 7] = [
        (b"seat,gold\nred,1\nbleu,2", "has no row for blue"),
        (b"seat,gold\nred,1\nblue,2\nred,3", "more than one row for Red"),
        (b"seat,iron\nred,1\nblue,2", "no column for {gold}. Its columns are seat and iron."),
        (b"seat,gold\nred,1,5\nblue,2", "more cells than there are headings"),
        (b"seat,gold\nred,\"1\nblue,2", "has no row for blue"),
        (b"seat,gold\nred,\xe9\nblue,2", "save it as CSV UTF-8"),
        (b"gold,who,ally\n1,red,blue\n2,blue,red", "Give it one headed 'seat'"),
    ];
    for (sheet, why) in cases {
        let refusal = merged("{gold}", sheet).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
}
