//! Whatever a message is made of, each part has one fate, its sender is told, and OK means OK.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::engine::{BotRng, Seat};
use crate::office::outcome::Outcome;
use crate::office::request::{Answering, Origin, Request, Trust, Unread, Voice, Writer, talk};
use crate::office::{Sitting, centre, wording};

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Order,
    /// It looks like an attempt, and cannot succeed.
    Doomed,
    /// For these readers alone.
    Letter(&'static [&'static str]),
    Talk,
}

/// Each `@` becomes a word that stands nowhere else in the message.
const PIECES: [(&str, Piece); 17] = [
    ("launder", Piece::Order),
    ("influence Ashby", Piece::Order),
    ("claim @", Piece::Doomed),
    ("address add @@", Piece::Doomed),
    ("away until @", Piece::Doomed),
    ("press bleu @ is the word", Piece::Doomed),
    ("press blue anonymously\n@\nend", Piece::Doomed),
    ("press blue @", Piece::Letter(&["blue"])),
    ("press blue\nThe word is @.", Piece::Letter(&["blue"])),
    ("Press to blue and gm\n@\nend", Piece::Letter(&["blue", "gm"])),
    ("press blue (private)\n@", Piece::Letter(&["blue"])),
    ("gm I think @ is cheating", Piece::Letter(&["gm"])),
    ("gm\n@", Piece::Letter(&["gm"])),
    ("say\n@", Piece::Letter(&[])),
    ("say: @\nend", Piece::Letter(&[])),
    ("What does @ mean?", Piece::Talk),
    ("Lovely weather at @ today.", Piece::Talk),
];

struct Sent {
    /// Each piece as written, with its own word.
    pieces: Vec<(String, String, Piece)>,
    has_file: bool,
    outcome: Outcome,
    subject: String,
    answer: String,
    /// To whom, and what.
    mails: Vec<(String, String)>,
    published: String,
}

fn send(club: &Club, rng: &mut BotRng) -> Sent {
    let count = rng.random_range(1..=5);
    let piece = |(number, (text, piece)): (u8, &(&str, Piece))| {
        let word = format!("zq{}xv", char::from(b'a' + number));
        (text.replacen('@', &word, 1), word, *piece)
    };
    let pieces: Vec<_> = (0..).zip(PIECES.sample(rng, count)).map(piece).collect();
    let text = pieces.iter().map(|(text, ..)| text.as_str()).collect::<Vec<_>>().join("\n\n");
    let lines: Vec<String> = text.lines().map(String::from).collect();

    let mut sitting = Sitting::open(&club.office, club.game, club.now).unwrap();
    let actor = Actor::Player { seat: Seat::new("red"), address: "red@example.org".parse().unwrap() };
    let mut request =
        Request::parse_for(&sitting, &lines, &Writer { seat: None, voice: Voice::Player }, Answering::Anything);
    request.origin = Origin { written: club.now, trust: Trust::Proven, talk: talk::Route::ToGm, ..Origin::default() };
    let has_file = rng.random_bool(0.2);
    request.unread.extend(has_file.then(|| Unread::File("budget.xlsx".into())));
    let outcome = centre::decide(&mut sitting, &actor, &request).unwrap();
    let paper = wording::answer(&mut sitting, &actor, &outcome, &[]).unwrap().unwrap();
    let mails = sitting.tray.batch.letters.iter().map(|mail| (mail.envelope.to.to_string(), mail.markdown.clone()));
    Sent {
        mails: mails.collect(),
        published: sitting.game.bulletin.press.iter().map(|press| press.text.clone()).collect(),
        subject: paper.subject,
        answer: paper.markdown.replace('\\', ""),
        pieces,
        has_file,
        outcome,
    }
}

#[test]
fn each_part_of_a_message_has_one_fate_and_its_sender_is_told() {
    let club = Club::new("");
    let mut rng = BotRng::seed_from_u64(14);
    let (mut fine, mut amiss) = (0, 0);
    for _ in 0..250 {
        let sent = send(&club, &mut rng);
        let context =
            format!("{:#?}\n{}\n{}", sent.pieces.iter().map(|it| &it.0).collect::<Vec<_>>(), sent.subject, sent.answer);
        let has_open_letter_above = |at: usize| {
            let last = sent.pieces[..at].iter().rfind(|(text, ..)| text.starts_with(['p', 'P', 'g', 's']));
            last.is_some_and(|(text, ..)| !text.ends_with("end") && !text.starts_with("gm I"))
        };
        for (at, (text, word, piece)) in sent.pieces.iter().enumerate() {
            let mark = if *piece == Piece::Order { text } else { word };
            let fates = sent.outcome.entries.iter().filter(|entry| entry.text.contains(mark)).count();
            assert_eq!(fates, 1, "{mark} in {context}");
            assert!(sent.answer.contains(mark), "{mark} is not told of in {context}");
            let reached = sent.mails.iter().filter(|(_, text)| text.contains(mark));
            let reached: Vec<&str> = reached.map(|(to, _)| to.trim_end_matches("@example.org")).collect();
            match piece {
                Piece::Letter(readers) => {
                    assert!(reached.iter().all(|it| readers.contains(it)), "{mark} reached {reached:?}: {context}");
                    assert!(readers.is_empty() || !sent.published.contains(mark), "{mark} is published: {context}");
                }
                // Below an `end`, orders in a letter are its writer's own choice. These pieces put none there.
                Piece::Order => {
                    assert!(reached.is_empty() && !sent.published.contains(mark), "{mark} leaks: {context}")
                }
                Piece::Doomed if !has_open_letter_above(at) => assert!(sent.outcome.is_amiss(), "{context}"),
                Piece::Doomed | Piece::Talk => {}
            }
        }
        assert_eq!(sent.answer.contains("budget.xlsx"), sent.has_file, "{context}");
        let warns = ["Problem", "Warning"].iter().any(|word| sent.subject.starts_with(&format!("[club] {word}")));
        assert!(!sent.outcome.is_amiss() || warns || sent.subject.contains(", but "), "{context}");
        assert!(!sent.subject.contains("OK") || !sent.outcome.is_amiss() && !sent.has_file, "{context}");
        *if sent.subject.contains("OK") { &mut fine } else { &mut amiss } += 1;
    }
    assert!(fine > 10 && amiss > 10, "{fine} were OK, and {amiss} were not");
}

#[test]
fn trying_orders_raises_no_revision() {
    let mut club = Club::new("");
    let before = club.office.store().revisions().unwrap();
    assert!(club.reply("red", "check\nlaunder").contains("Checked but not filed"));
    assert_eq!(club.office.store().revisions().unwrap(), before);
    club.reply("red", "launder");
    assert!(club.office.store().revisions().unwrap() > before);
}

#[test]
fn orders_that_a_cap_kept_unasked_are_asked_about_within_the_hour() {
    let mut club = Club::new("reminders=none");
    for _ in 0..10 {
        club.write("red", "influence Ashby", None);
    }
    assert_eq!(club.write("red", "launder", None), "");
    club.wait_until("01-04 13:01");
    assert_eq!(club.subjects("red", Kind::Reminder).len(), 1);
    assert!(club.reply("red", "yes").contains("OK: 1 order"));
    assert_eq!(club.office.summary(club.game, &Actor::Shell).unwrap().orders[&Seat::new("red")], ["launder"]);
}
