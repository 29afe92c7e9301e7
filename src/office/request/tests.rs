use super::*;
use crate::engine::{Dice, Seat, Seed, play};
use crate::games::Rulebook;
use crate::letter::Topic;
use crate::office::record::{Period, Reader};

fn lines(text: &str) -> Vec<String> {
    text.lines().map(String::from).collect()
}

/// In a game between red, blue and green.
fn parse_as(rules: &str, voice: Voice, answering: Answering, text: &str) -> Request {
    let rules = Rulebook::built_in(rules).unwrap().open().unwrap();
    let seats: Vec<Seat> = ["red", "blue", "green"].map(Seat::new).into();
    let mut entrants = play::entrants(&*rules, 3, &mut rand::SeedableRng::seed_from_u64(1)).unwrap();
    entrants.iter_mut().zip(&seats).for_each(|(entrant, seat)| entrant.seat = seat.clone());
    let (table, _) = rules.clone().start(&entrants, &mut Dice::seeded(Seed::draw(&mut rand::rng()))).unwrap();
    let context = Context {
        writer: None,
        rules: &*rules,
        table: Some(&*table),
        seats,
        period: Some(Period::of(&table.step().title, 1)),
        voice,
        answering,
        is_game: &|it| it == "gal",
    };
    Request::parse(&lines(text), &context)
}

fn parse(text: &str) -> Request {
    parse_as("neo-city", Voice::Player, Answering::Anything, text)
}

/// Each letter as "blue+green: text", with a question mark after the readers of one that is in doubt.
fn letters(request: &Request) -> Vec<String> {
    let letter = |written: &Written<Command>| {
        let Command::Write(letter, doubt) = &written.meaning else { return None };
        let reader = |reader: &Reader| match reader {
            Reader::Seat(seat) => seat.to_string(),
            other => format!("{other:?}"),
        };
        let readers: Vec<String> = letter.to.iter().map(reader).collect();
        let mark = if doubt.is_some() { "?" } else { "" };
        Some(format!("{}{mark}: {}", readers.join("+"), letter.text.trim().replace('\n', " / ")))
    };
    request.commands.iter().filter_map(letter).collect()
}

#[test]
fn the_text_below_a_command_is_neither_orders_nor_commands() {
    let request = parse("one\npress blue\ntwo\nresign\nsay:\nthree\nend\nfour\nEnd.\nfive\nlaunder");
    assert_eq!(request.orders.draft.lines, ["one", "four"]);
    assert_eq!(letters(&request), ["blue: two / resign", "Digest: three"]);
    assert_eq!((request.postscript, request.unread), (lines("five"), vec![Unread::BelowEnd("launder".into())]));
}

#[test]
fn a_form_that_opens_a_letter_on_its_own_opens_one_anywhere() {
    let forms = [
        ("press green let's attack blue", "green: let's attack blue"),
        ("Press green let's attack blue", "green: let's attack blue"),
        ("press green, let's attack", "green: let's attack"),
        ("press green: attack at 9:30", "green: attack at 9:30"),
        ("gm I think blue is cheating", "gm: I think blue is cheating"),
        ("GM: a question", "gm: a question"),
        ("press green (private)\nShh.", "green: Shh."),
        ("Press to green and gm\nShh.", "green+gm: Shh."),
        ("press green, red\nShh.", "green+red: Shh."),
        ("press green & red: Shh.", "green+red: Shh."),
        ("press green and red let's ally", "green+red: let's ally"),
        ("**press all**\nPeace.", "All: Peace."),
        ("press grene let's attack blue today", "Unknown(\"grene\"): let's attack blue today"),
        ("press purple let's attack blue today", "Unknown(\"purple\"): let's attack blue today"),
        ("press green and rde\nShh.", "green+Unknown(\"rde\"): Shh."),
        ("say hear me, all of you", "Digest: hear me, all of you"),
    ];
    for (form, letter) in forms {
        assert_eq!(letters(&parse(form)), [letter], "{form}");
        for (above, first) in
            [("press blue let's be friends", "blue: let's be friends"), ("say\nHello.", "Digest: Hello.")]
        {
            assert_eq!(letters(&parse(&format!("{above}\n\n{form}"))), [first, letter], "{form}");
        }
    }
}

#[test]
fn a_letter_whose_reader_is_unsure_is_in_doubt() {
    let cases = [
        ("press blue, green is lying to you", "blue?: green is lying to you"),
        ("press blue green\nHello.", "blue?: green / Hello."),
        ("press blue\nA plan.\nPress green hard on the left.", "green?: hard on the left."),
        ("press blue\nGood game.\nsay hi to your wife", "blue?: say hi to your wife"),
        ("press blue\nFriends?\n\nTo green:\nAttack him.", "green?: To green: / Attack him."),
        ("say\nHello.\n\nDear green,\nAttack him.", "green?: Dear green, / Attack him."),
    ];
    for (text, letter) in cases {
        assert_eq!(letters(&parse(text)).last().unwrap(), letter, "{text}");
    }
}

#[test]
fn bare_orders_in_an_open_letter_are_in_doubt_and_talk_of_orders_is_not() {
    for below in [
        "claim Riga\nlaunder",
        "\nclaim Riga\nlaunder\n\nCheers",
        "\nI claim Riga\nI launder",
        "claim Riga\nlaunder\nsay\nHi.",
    ] {
        let request = parse(&format!("press blue\nfancy a deal\n{below}"));
        let Command::Write(letter, Some(Doubt::Orders { orders, .. })) = &request.commands[0].meaning else {
            panic!("{below}: {request:?}")
        };
        assert!(*orders == ["claim Riga", "launder"] && !letter.text.contains("Riga"), "{below}: {request:?}");
        assert!(!request.orders.any());
    }
    let talk = [
        "I will claim Riga, and you should launder.",
        "Let us both\ninfluence Ashby",
        "I suggest this for you:\nclaim Riga\nlaunder",
        "Claim Riga?",
        "Here is the idea.\nclaim Riga\nThen we split it between us.",
        "A deal?\nclaim Riga\nend",
    ];
    for text in talk {
        assert!(letters(&parse(&format!("press blue\n{text}")))[0].starts_with("blue: "), "{text}");
    }
}

#[test]
fn a_reply_to_a_letter_is_a_letter_unless_its_writer_says_otherwise() {
    let topic = Topic::Letter { with: vec![Seat::new("blue")], thread: MessageId::plain("example.org"), source: None };
    let reply = |voice, text| parse_as("neo-city", voice, Answering::Topic(topic.clone()), text);
    assert_eq!(letters(&reply(Voice::Player, "Yes\nI will launder first.")), ["blue: Yes / I will launder first."]);
    assert_eq!(letters(&reply(Voice::Player, "Deal.\nlaunder")), ["blue?: Deal."]);
    assert_eq!(letters(&reply(Voice::Player, "press green\nHe bit.")), ["green: He bit."]);
    for text in ["Orders:\nlaunder", "My orders: launder", "end\nlaunder"] {
        let request = reply(Voice::Player, text);
        assert_eq!((letters(&request), request.orders.reading.orders()), (vec![], lines("launder")), "{text}");
    }
    assert_eq!(reply(Voice::Player, "status").commands[0].meaning, Command::Status);
    let granted = reply(Voice::Gm, "Of course.\ndeadline 1 +9d\nGet well.");
    assert_eq!((letters(&granted), granted.instructions.len()), (lines("blue: Of course. / Get well."), 1));
}

#[test]
fn a_gms_text_for_all_ends_where_a_letter_begins() {
    let request = parse_as("neo-city", Voice::Gm, Answering::Anything, "announce\nPause\n\npress blue\nYou spy.");
    assert_eq!(request.instructions[0].directive, Directive::Announce("\nPause\n".into()));
    assert_eq!(letters(&request), ["blue: You spy."]);
    let story =
        parse_as("freeform", Voice::Gm, Answering::Anything, "To all:\nPress Blue for news.\n\npress blue\nYou spy.");
    assert_eq!(story.orders.reading.orders(), ["To all:\nPress Blue for news."]);
    assert_eq!(letters(&story), ["blue: You spy."]);
}

#[test]
fn a_sentence_that_starts_with_a_command_is_none() {
    let prose = "Help me out here\nSay hello to the others\nReport back soon\nJoin us on Friday, all\nReady or not\n\
                 Cancel that thought\nPress on regardless, my friends\nAway we go\nCheck the map\njoin us\nGame on\n\
                 I want to join the fight";
    let request = parse(prose);
    assert_eq!((request.commands, request.orders.draft.lines), (vec![], lines(prose)));
}

#[test]
fn the_last_word_of_a_wrapped_sentence_is_no_command() {
    for word in ["say.", "check.", "ready.", "end.", "pass.", "resign."] {
        let text = format!("The guards are to be bribed, and afterwards they do whatever the bosses\n{word}\nnext");
        let request = parse(&text);
        assert_eq!((request.commands, request.orders.draft.lines), (vec![], lines(&text)));
        let press = parse(&format!("press blue\n{text}"));
        assert_eq!((press.commands.len(), press.orders.draft.lines), (1, vec![]));
    }
}

#[test]
fn a_greeting_swallows_no_orders() {
    for greeting in ["GM,", "Press on!", "say hi to the others for me\n"] {
        assert_eq!(parse(&format!("{greeting}\nlaunder")).orders.reading.orders(), ["launder"], "{greeting}");
    }
}

#[test]
fn yes_and_no_are_taken_as_people_say_them() {
    let reply = |text| parse_as("neo-city", Voice::Player, Answering::Question, text).reply;
    let yes = "Yes|I confirm|confirm please|Yes, confirm. Thanks!|Hi,\n\nyep that's me|OK|Go ahead.|👍|CONFIRMED|\
               Yes, looking forward to it|yes please sign me up|Sure, no problem";
    for text in yes.split('|') {
        assert_eq!(reply(text), Some(Reply::Yes), "{text}");
    }
    for text in "No|no thanks|That wasn't me.|Nope, not mine|cancel|I do not confirm|Please don't".split('|') {
        assert_eq!(reply(text), Some(Reply::No), "{text}");
    }
    for text in "What is this?|Confirm?|Yes, but not Riga|I'm not sure|Thanks|Yesterday was fun|No idea what".split('|')
    {
        assert_eq!(reply(text), None, "{text}");
    }
}

#[test]
fn a_request_to_join_is_found_in_a_sentence() {
    for text in
        ["I'd like to join gal please", "Hi, can I join the gal game?", "Please sign me up for gal.", "JOIN: gal"]
    {
        assert_eq!(Command::read(text).as_ref().and_then(Command::game), Some("gal"), "{text}");
    }
    for text in ["I don't want to join gal", "Bob may join gal", "Join our newsletter"] {
        assert_eq!(Command::read(text), None, "{text}");
    }
}

#[test]
fn a_sign_up_chooses_by_value_and_names_what_it_could_not() {
    let rules = Rulebook::built_in("galactic-stronghold").unwrap().open().unwrap();
    let read = |rest, below| {
        let choices = sign_up::choices(&*rules, "gal", rest, &lines(below)).unwrap();
        (choices.wish.seat.map(|seat| seat.to_string()), choices.wish.options.get("role").cloned(), choices.unknown)
    };
    let some = |text: &str| Some(text.to_owned());
    assert_eq!(read("gal as a guerilla", ""), (None, some("guerilla"), vec![]));
    assert_eq!(read("gal as ann, a trader please", ""), (some("ann"), some("trading"), vec![]));
    assert_eq!(read("gal please", "I'd like to be a trader"), (None, some("trading"), vec![]));
    assert_eq!(read("gal as a pirate", "Roll: trade"), (None, None, lines("as a pirate\nRoll: trade")));
}

#[test]
fn a_password_is_taken_out_wherever_it_stands() {
    let cases = [
        ("- Password: Tr0ub4dor.", "", "Tr0ub4dor."),
        ("one; password two words ;three", "one;three", "two words"),
        ("password=x", "", "x"),
        ("launder, password sesame", "launder", "sesame"),
        ("launder and my password is sesame", "launder", "sesame"),
        ("launder password tulips99", "launder", "tulips99"),
        ("password tulips99 end", "end", "tulips99"),
        ("password sesame, launder", "launder", "sesame"),
    ];
    for (line, kept, password) in cases {
        let (left, found) = take_passwords(&[line.into()]);
        assert_eq!((left, found.iter().map(Password::expose).collect()), (lines(kept), vec![password]), "{line}");
    }
}

#[test]
fn a_sentence_about_passwords_sets_none() {
    let text = lines(
        "Password is not working, help\nPassword reset please\nThe password is swordfish\nI lost my password again",
    );
    assert_eq!(take_passwords(&text), (text, Vec::new()));
}
