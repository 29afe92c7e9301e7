//! Finds the conditions that have no "if", nor a set phrase for one: "funds permitting", "should Blue attack".

use super::Listener;
use super::english::{Joint, Role, is_in};
use super::word::Word;

/// A condition shows its shape within so many words.
const REACH: usize = 5;

/// Gives the role of "if" to the first word of each.
pub fn mark(listener: &Listener, words: &mut [Word]) {
    let is_asked = words.last().is_some_and(|last| last.stop == Some('?'));
    for at in 0..words.len() {
        let is_in_phrase = |next: &&Word| next.follows_on() && next.bracket == words[at].bracket;
        let length = 1 + words[at + 1..].iter().take(REACH).take_while(is_in_phrase).count();
        let phrase = words[at..at + length].split_inclusive(|word| word.stop.is_some()).next().unwrap_or_default();
        let before = words[..at].last().filter(|before| before.stop.is_none());
        let opens = !words[at].follows_on() || before.is_none_or(|before| before.bracket != words[at].bracket);
        let is_inverted = || !is_asked && is_inverted(listener, before, phrase);
        if is_permitted(phrase, opens) || opens && opens_condition(listener, phrase) || is_inverted() {
            words[at].role = Role::Joint(Joint::If);
        }
    }
}

/// "Funds permitting", "as my Exp allows".
fn is_permitted(phrase: &[Word], opens: bool) -> bool {
    match phrase {
        [link, .., verb] if is_in("as asfaras", &link.key) => {
            is_in("allow allows permit permits", &verb.key) && phrase.len() <= 4
        }
        [link, .., verb] if link.key == "while" => is_in("last lasts", &verb.key),
        [_, .., verb] if opens && phrase.len() <= 4 => {
            is_in("permitting allowing willing agreeing", &verb.key)
                && !phrase.iter().any(|word| matches!(word.role, Role::Be | Role::Not))
        }
        _ => false,
    }
}

/// "Failing a win", "suppose Blue passes", "on winning Riga".
fn opens_condition(listener: &Listener, phrase: &[Word]) -> bool {
    let [first, next, ..] = phrase else { return false };
    match &*first.key {
        "failing" | "absent" => next.role == Role::Article,
        "pending" => true,
        "with" => next.key == "any",
        "suppose" | "granted" | "say" => listener.is_seat(next),
        "on" | "upon" => is_in("winning success", &next.key),
        _ => false,
    }
}

/// "Should Blue attack", "were it cheaper", "had I the cash".
fn is_inverted(listener: &Listener, before: Option<&Word>, phrase: &[Word]) -> bool {
    let [verb, subject, rest @ ..] = phrase else { return false };
    if !is_in("should were had", &verb.key) || rest.is_empty() {
        return false;
    }
    let has_own_subject = before.is_some_and(|before| {
        verb.follows_on()
            && (before.role.is_of_a_sentence() && (before.role != Role::Pronoun || verb.key != "should")
                || before.role == Role::Followers
                || listener.is_seat(before))
    });
    let is_another = listener.is_rival(subject) || is_in("it he she they", &subject.key);
    let is_inverted = match &*verb.key {
        "should" => {
            is_another || before.is_some() && (matches!(subject.role, Role::Me | Role::Mine) || subject.key == "the")
        }
        "were" => {
            subject.key == "it"
                || (is_another || subject.role == Role::Me || before.is_none() && subject.role == Role::Plain)
                    && rest.iter().any(|it| it.key == "to")
        }
        _ => subject.role == Role::Me,
    };
    is_inverted && !has_own_subject
}
