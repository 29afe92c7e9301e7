//! Retells a game's stories for one reader: each side by its name, and the reader as "you".
//!
//! A game writes each story once, in the third person, and the journal keeps it so. Words in quotation marks are a
//! player's own or an order, and are left alone.

use crate::engine::{Seat, words};

/// After one of these, or at the start of a sentence, a name is the subject of its clause.
const JOINTS: [&str; 8] = [",", ":", ";", "and", "but", "so", "that", "while"];
/// What may stand between a subject and its verb.
const ADVERBS: [&str; 6] = ["now", "already", "also", "privately", "still", "then"];
const IRREGULAR: [(&str, &str); 5] = [("is", "are"), ("was", "were"), ("has", "have"), ("does", "do"), ("goes", "go")];

#[derive(Default)]
pub struct Voice {
    /// Each way that a story may write a side, longest first.
    spellings: Vec<(String, Side)>,
}

#[derive(Clone)]
enum Side {
    Reader,
    Other(String),
}

enum Token<'a> {
    Side(&'a Side),
    Word(&'a str),
    /// A space, a mark, or a whole quotation.
    Other(&'a str),
}

/// How far a sentence has got with the reader as its subject.
#[derive(Clone, Copy, PartialEq)]
enum Clause {
    AnothersOrNone,
    AwaitingVerb,
    /// Between the commas of "you, out of markers, Lay Low".
    InAside,
    /// In the present tense, further verbs must agree too.
    PastVerb {
        is_present: bool,
    },
}

impl Voice {
    /// The stories write this side so, and the reader knows it as `name`.
    pub fn introduce(&mut self, written: &str, name: &str, seat: &Seat, reader: Option<&Seat>) {
        let side = if reader == Some(seat) { Side::Reader } else { Side::Other(name.into()) };
        let place = self.spellings.partition_point(|(known, _)| known.len() >= written.len());
        self.spellings.insert(place, (written.into(), side));
    }

    pub fn retell(&self, story: &str) -> String {
        if self.spellings.is_empty() {
            return story.into();
        }
        let mut telling = Telling { text: String::new(), last: "", clause: Clause::AnothersOrNone };
        let mut rest = story;
        while !rest.is_empty() {
            let (token, length) =
                self.next_token(rest, story.len() == rest.len() || telling.text.ends_with([' ', '(']));
            rest = &rest[length..];
            match token {
                Token::Side(Side::Reader) if rest.starts_with("'s") => {
                    rest = &rest[2..];
                    telling.possessive();
                }
                Token::Side(side @ Side::Other(name)) if name.ends_with('s') && rest.starts_with("'s") => {
                    rest = &rest[2..];
                    telling.side(side);
                    telling.text.push('\'');
                }
                Token::Side(side) => telling.side(side),
                Token::Word(word) => telling.word(word),
                Token::Other(other) => telling.other(other),
            }
        }
        telling.text
    }

    /// With its length in the text.
    fn next_token<'a>(&'a self, text: &'a str, follows_space: bool) -> (Token<'a>, usize) {
        if let Some(quotation) = quotation(text).filter(|_| follows_space) {
            return (Token::Other(quotation), quotation.len());
        }
        let is_whole = |written: &str| text.strip_prefix(written).is_some_and(|rest| word_length(rest) == 0);
        if let Some((written, side)) = self.spellings.iter().find(|(written, _)| follows_space && is_whole(written)) {
            return (Token::Side(side), written.len().max(1));
        }
        match word_length(text) {
            0 => {
                let mark = text.chars().next().map_or(0, char::len_utf8);
                (Token::Other(&text[..mark]), mark)
            }
            length => (Token::Word(&text[..length]), length),
        }
    }
}

/// A label such as `red.3`, and a contact such as `Dustgate/doc`, are one word.
fn word_length(text: &str) -> usize {
    let continues = |(at, c): &(usize, char)| {
        let is_inner_dot = *c == '.' && text[at + 1..].starts_with(char::is_alphanumeric);
        c.is_alphanumeric() || matches!(c, '-' | '_' | '/') || is_inner_dot
    };
    text.char_indices().find(|it| !continues(it)).map_or(text.len(), |(at, _)| at)
}

/// The quotation that the text opens with, marks included. An apostrophe does not close one.
fn quotation(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '"' | '\''))?;
    let mut closings = text.match_indices(mark).skip(1).map(|(at, _)| at + 1);
    closings.find(|end| !text[*end..].starts_with(char::is_alphanumeric)).map(|end| &text[..end])
}

struct Telling<'a> {
    text: String,
    /// The last word or mark. It is empty at the start of a sentence.
    last: &'a str,
    clause: Clause,
}

impl<'a> Telling<'a> {
    fn pronoun(&mut self, pronoun: &'a str) {
        self.text += &if self.last.is_empty() { words::capitalised(pronoun) } else { pronoun.into() };
        self.last = pronoun;
    }

    fn possessive(&mut self) {
        self.pronoun(if self.last == "of" { "yours" } else { "your" });
    }

    fn side(&mut self, side: &'a Side) {
        let is_subject = self.last.is_empty() || JOINTS.contains(&self.last);
        match side {
            Side::Reader => self.pronoun("you"),
            Side::Other(name) => {
                self.text += name;
                self.last = name;
            }
        }
        match side {
            Side::Reader if is_subject => self.clause = Clause::AwaitingVerb,
            Side::Other(_) if is_subject => self.clause = Clause::AnothersOrNone,
            _ => {}
        }
    }

    fn word(&mut self, word: &'a str) {
        let is_further_verb = |is_present| {
            let is_irregular = IRREGULAR.iter().any(|(third, _)| *third == word);
            matches!(self.last, "and" | "but" | "now" | "then") && (is_present || is_irregular)
        };
        let agreed = match self.clause {
            Clause::AwaitingVerb if ADVERBS.contains(&word) => None,
            Clause::AwaitingVerb => {
                let agreed = second_person(word);
                self.clause = Clause::PastVerb { is_present: agreed.is_some() };
                agreed
            }
            Clause::PastVerb { .. } if word == "its" => Some("your".into()),
            Clause::PastVerb { is_present } if is_further_verb(is_present) => second_person(word),
            _ => None,
        };
        self.text += agreed.as_deref().unwrap_or(word);
        self.last = word;
    }

    fn other(&mut self, other: &'a str) {
        self.text += other;
        match (other, self.clause) {
            (" ", _) => return,
            ("." | "!" | "?", _) => self.clause = Clause::AnothersOrNone,
            (",", Clause::AwaitingVerb) => self.clause = Clause::InAside,
            (",", Clause::InAside) => self.clause = Clause::AwaitingVerb,
            _ => {}
        }
        self.last = if matches!(other, "." | "!" | "?") { "" } else { other };
    }
}

/// `None` for a word that is no verb in the third person.
fn second_person(verb: &str) -> Option<String> {
    if let Some((_, second)) = IRREGULAR.iter().find(|(third, _)| *third == verb) {
        return Some((*second).into());
    }
    let stem = verb.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with('s'))?;
    Some(match stem {
        _ if ["sse", "she", "che", "xe"].iter().any(|ending| stem.ends_with(ending)) => stem[..stem.len() - 1].into(),
        _ if stem.len() > 3 && stem.ends_with("ie") => format!("{}y", &stem[..stem.len() - 2]),
        _ => stem.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_story_is_retold_to_its_reader() {
        let mut voice = Voice::default();
        let [red, blue] = ["red", "blue"].map(Seat::new);
        voice.introduce("red", "The Reds", &red, Some(&blue));
        voice.introduce("blue", "Blue Note", &blue, Some(&blue));
        voice.introduce("Blue Note", "Blue Note", &blue, Some(&blue));
        for (story, retold) in [
            ("blue drafts a 1, and brews 3 Rum.", "You draft a 1, and brew 3 Rum."),
            ("On day 3, blue took Quarry from red.", "On day 3, you took Quarry from The Reds."),
            ("red Ambushes blue and kills 2. blue carries on.", "The Reds Ambushes you and kills 2. You carry on."),
            ("blue, out of markers, Lays Low.", "You, out of markers, Lay Low."),
            ("blue attacked red and was thrown back.", "You attacked The Reds and were thrown back."),
            ("Blue Note now has its home in Riga.", "You now have your home in Riga."),
            ("blue's Boss takes a marker of blue's off.", "Your Boss takes a marker of yours off."),
            ("blue bombed red's turf.", "You bombed The Reds' turf."),
            ("Your order 'ally red' failed.", "Your order 'ally red' failed."),
            ("red offers blue a deal: \"blue's fair\".", "The Reds offers you a deal: \"blue's fair\"."),
            ("blueprints for red.3, by Zoë, are red-hot", "blueprints for red.3, by Zoë, are red-hot"),
        ] {
            assert_eq!(voice.retell(story), retold);
        }
    }
}
