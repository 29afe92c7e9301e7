//! Finds the formulas around an order that no list of words could hold, since they have a name or a verb in them.

use super::english::{self, Joint, Role};
use super::word::{self, Word};
use super::{Listener, roles};

/// "after much thought", "no offence, Cat".
pub fn mark(listener: &Listener, words: &mut [Word]) {
    let apologies = "nothingpersonal forgiveme nooffence nooffense withallduerespect withapologies apologies sorry";
    // The seat may be the only name for a "you" or a "her".
    let is_needed = words.iter().any(|word| english::is_in("you your him her his", &word.key));
    for at in 0..words.len() {
        let is_apology = !is_needed && english::is_in(apologies, &words[at].key);
        let end = at
            + match &words[at..] {
                [after, much, _, ..] if after.key == "after" && english::is_in("much careful due long", &much.key) => 3,
                [like, past, rest @ ..] if past.role == Role::Past && is_a_likeness(words, at, like, rest) => 2,
                // "Ally with Bob, thanks Cat", "..., cheers, Ann".
                [formula, name, rest @ ..] if at > 1 && is_addressed(listener, formula, name, rest) => 2,
                [_, to, seat, ..] if is_apology && to.key == "to" && listener.is_seat(seat) => 3,
                [_, seat, ..]
                    if is_apology
                        && listener.is_seat(seat)
                        && (at == 0 || words[at].bracket.is_some() || words[at].key != "sorry") =>
                {
                    2
                }
                _ => continue,
            };
        if words.get(end).is_none_or(|next| !next.follows_on() || next.role == Role::Me)
            || words[end - 1].stop.is_some()
        {
            for word in &mut words[at..end] {
                word.role = Role::Courtesy;
                // "Attack Bob (sorry, Cat)" may still prove to be a correction.
                if word.bracket.is_none() {
                    word.key = "anyway".into();
                }
            }
        }
    }
}

/// "A pass for my gang" is one "for me", unless the game counts such followers.
pub fn mark_own_side<'t>(listener: &Listener, line: &'t str, words: &mut Vec<Word<'t>>) {
    const SIDES: &str = "gang mob crew organisation organization side faction team family syndicate empire outfit lot";
    let is_over = |next: &Word| !next.continues_clause() || matches!(next.role, Role::Courtesy | Role::Now);
    let is_own_side = |at: &usize| {
        matches!(&words[*at..], [link, my, side, rest @ ..]
            if english::is_in("for from", &link.key)
                && my.role == Role::Mine
                && english::is_in(SIDES, &side.key)
                && !listener.lexicon.is_label(&side.key)
                && rest.first().is_none_or(is_over))
    };
    let Some(at) = (1..words.len()).find(is_own_side) else { return };
    let side = word::merged(line, &words[at..], 3, Role::Courtesy);
    words.splice(at..at + 3, side.map(|side| Word { key: "forme".into(), ..side }));
}

fn is_addressed(listener: &Listener, formula: &Word, name: &Word, rest: &[Word]) -> bool {
    let is_last = rest.is_empty() || name.stop.is_some();
    let is_title = name.key == "boss";
    is_last && (roles::thanks(&formula.key) && (is_title || listener.is_seat(name)) || formula.pleads() && is_title)
}

/// "I meant claim Riga" and "that should be claim Riga" give the order, where "I meant to claim Riga" regrets.
pub fn mark_amends(listener: &Listener, words: &mut [Word]) {
    let openings = ["meant", "meant to say", "meant to write", "that should be", "that should read", "it should be"];
    for at in 0..words.len().min(4) {
        // "I guess pass".
        if words[at].key == "iguess" && words.get(at + 1).is_some_and(|verb| listener.grammar.has_verb(&verb.key)) {
            words[at].role = Role::Hedge;
        }
        let opens = |opening: &&str| {
            let mut keys = words[at..].iter().map(|word| &*word.key);
            opening.split(' ').all(|key| keys.next() == Some(key))
                && keys.next().is_some_and(|verb| listener.grammar.has_verb(verb))
        };
        if let Some(opening) = openings.into_iter().find(opens) {
            words[at..at + opening.split(' ').count()].iter_mut().for_each(|word| word.role = Role::Opener);
        }
    }
}

/// "Like last turn, launder", "launder again like yesterday", "same as last turn: launder".
fn is_a_likeness(words: &[Word], at: usize, like: &Word, rest: &[Word]) -> bool {
    let is_plain = rest.iter().take(16).all(|word| word.joint() < Some(Joint::But) && !word.role.marks_talk());
    match (&*like.key, rest.first()) {
        ("like" | "as" | "justlike", None) => at > 0 && words[at - 1].role == Role::Again,
        ("like" | "as" | "justlike", Some(_)) => at == 0 && is_plain,
        ("sameas", Some(next)) => at == 0 && next.gap == Some(Joint::Colon) && is_plain,
        _ => false,
    }
}
