//! Judges the words before a verb: "I'd like to" leads in to an order, and "Blue is going to" does not.

use super::english::{Ending, Link, Role, is_in};
use super::word::Word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead<'w> {
    Sure,
    /// The writer has not made up their mind.
    Hedged(&'w Word<'w>),
    /// It asks the GM to.
    Polite,
    /// These may be the writer's words for themselves, or an order's odd start.
    Strange(&'w Word<'w>),
    /// The verb is a noun here, as in "the raid on Port".
    Noun,
    Talk,
}

pub struct Verb {
    pub ending: Ending,
    /// Its order tells what has happened.
    pub reports: bool,
    /// It is spelt as in a pattern.
    pub is_own: bool,
    /// A colon or "is" follows it, as in "my bid is 5".
    pub announces: bool,
    /// Its sentence ends in "!", as "Stealing supplies!" does.
    pub is_exclaimed: bool,
    /// Its free text follows.
    pub has_text: bool,
    /// Some of the order stands just before it, as in "my Boss moves".
    pub follows_part: bool,
    /// Its clause has a "please" or a "for me".
    pub is_asked_for: bool,
    /// It has the subject of the order before, as in "my crew raids Port and launders".
    pub shares_subject: bool,
}

pub fn has(words: &[&Word], role: Role) -> bool {
    words.iter().any(|word| word.role == role)
}

pub fn judge<'w>(words: &[&'w Word<'w>], verb: &Verb) -> Lead<'w> {
    if verb.ending == Ending::Ing && tells_of_it(words) {
        return Lead::Talk;
    }
    let words: Vec<&Word> = words.iter().copied().filter(|word| !is_idle(word)).collect();
    if is_polite(&words) {
        return Lead::Polite;
    }
    if words.iter().any(|word| word.role.marks_talk()) || is_question(&words) || !suits_verb(&words, verb) {
        return Lead::Talk;
    }
    let stranger = (0..words.len()).find(|at| is_stranger(&words, *at)).map(|at| words[at]);
    if let Some(stranger) = stranger {
        return if is_about_another(&words, verb) { Lead::Talk } else { Lead::Strange(stranger) };
    }
    let wishes = has(&words, Role::Like);
    if let Some(hedge) = words.iter().find(|word| word.role == Role::Hedge || word.role == Role::Would && !wishes) {
        return Lead::Hedged(hedge);
    }
    let is_noun = match words.last() {
        // "I want to keep my protection", but "make a payment".
        _ if verb.ending == Ending::Noun => !(has(&words, Role::Light) || verb.announces || verb.is_asked_for),
        _ if verb.reports || verb.follows_part || wishes || has(&words, Role::Light) || has(&words, Role::Will) => {
            false
        }
        Some(last) if last.role == Role::Mine => !verb.announces,
        Some(last) if last.role == Role::Article => {
            !is_in("another onemore more", &last.key) && !orders_by_noun(&words, verb)
        }
        Some(_) => false,
        None => {
            verb.ending == Ending::S && !verb.is_asked_for && !verb.shares_subject
                || verb.ending == Ending::Ing && verb.is_exclaimed
        }
    };
    if is_noun { Lead::Noun } else { Lead::Sure }
}

/// "Sorry for bombing Riga", "still building up my army".
fn tells_of_it(words: &[&Word]) -> bool {
    match words {
        [.., sorry, link] if matches!(link.role, Role::Link(Link::For | Link::About)) => sorry.role == Role::Greeting,
        [still] => still.key == "still",
        _ => false,
    }
}

/// "A bribe, please", "my last action is a raid".
fn orders_by_noun(words: &[&Word], verb: &Verb) -> bool {
    match words {
        // "As a standing order".
        [link, _] if link.key == "as" => true,
        [article] if verb.has_text => article.key != "the",
        [article] => verb.is_asked_for && !is_in("the this", &article.key),
        [.., action, is, _] => has(words, Role::Mine) && is_in("action order move play", &action.key) && is.key == "is",
        _ => false,
    }
}

fn is_idle(word: &Word) -> bool {
    matches!(word.role, Role::Courtesy | Role::Now | Role::Again | Role::Greeting | Role::Joint(_))
}

/// "Could you", "I'd like you to".
fn is_polite(words: &[&Word]) -> bool {
    match words {
        [asks, you] => is_in("can could would will", &asks.key) && you.key == "you",
        [me, .., you, to] => me.role == Role::Me && you.key == "you" && to.key == "to" && !has(words, Role::Not),
        _ => false,
    }
}

/// "Shall I", "do we".
fn is_question(words: &[&Word]) -> bool {
    let inverts = |pair: &[&Word]| is_in("will shall do am are would have", &pair[0].key) && pair[1].role == Role::Me;
    words.windows(2).any(|pair| inverts(pair) && pair[1].follows_on())
}

/// Whether the tense is that of an order: not "I will win", "I am lost", "I have a deal" or "I like raiding".
fn suits_verb(words: &[&Word], verb: &Verb) -> bool {
    let last = words.iter().rev().find(|word| !matches!(word.role, Role::Article | Role::Opener));
    let is_state = last.is_some_and(|last| last.role == Role::Be)
        && has(words, Role::Me)
        && verb.ending != Ending::Ing
        && !words.iter().any(|word| word.key.ends_with("toreport"));
    if verb.reports {
        // "I got beat" is the reverse of "I beat".
        let is_passive = !verb.follows_part && (is_state || last.is_some_and(|last| last.key == "got"));
        let looks_ahead = words.iter().any(|word| matches!(word.role, Role::Will | Role::Would | Role::Link(Link::To)));
        return verb.is_own || !looks_ahead && verb.ending != Ending::Ing && !is_passive;
    }
    let owns = last.is_some_and(|last| last.role == Role::Have);
    !is_state && !owns && (!has(words, Role::Like) || has(words, Role::Would))
}

fn is_stranger(words: &[&Word], at: usize) -> bool {
    match words[at].role {
        // "The guerillas" may be anyone's.
        Role::Followers
            if is_in("boys lads gang crew mob family syndicate", &words[at].key)
                && at > 0
                && words[at - 1].key == "the" =>
        {
            false
        }
        Role::Plain if is_in("boss leader", &words[at].key) => {
            at == 0 || words[at - 1].role != Role::Mine && words[at - 1].key != "the"
        }
        Role::Followers => !has(&words[..at], Role::Mine),
        // "through the tunnel".
        Role::Link(Link::Via) => !matches!(&words[at + 1..], [article] if article.role == Role::Article),
        Role::Link(link) => !matches!(link, Link::To | Link::For | Link::With | Link::By | Link::At),
        Role::Plain | Role::Number | Role::All | Role::Times(_) | Role::Dated | Role::Pronoun | Role::Chat => true,
        _ => false,
    }
}

/// "Blue is going to" and "Blue bombs" are, but "Followers of Otso will" may be the writer's own gang.
fn is_about_another(words: &[&Word], verb: &Verb) -> bool {
    if has(words, Role::Me) {
        return !has(words, Role::Will) && !has(words, Role::Would) && !has(words, Role::Light) && !verb.reports;
    }
    let is_finite = |word: &&&Word| matches!(word.role, Role::Will | Role::Be | Role::Have | Role::Would);
    let subject: Vec<&&Word> = words.iter().take_while(|word| !is_finite(word)).collect();
    let has_own_verb = subject.len() < words.len() || verb.ending == Ending::S || verb.reports;
    let is_title = subject.len() > 1 && subject.iter().skip(1).any(|word| word.is_capitalised());
    has(words, Role::Pronoun)
        || has(words, Role::Chat)
        || has_own_verb && !is_title && !has(words, Role::Mine) && !has(words, Role::Followers)
}
