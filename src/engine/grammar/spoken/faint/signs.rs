//! The signs that words are talk: a denial, a statement, another time or somebody else's doing.

use crate::engine::grammar::spoken::Listener;
use crate::engine::grammar::spoken::english::{Joint, Role, is_in};
use crate::engine::grammar::spoken::sentence::Sentence;
use crate::engine::grammar::spoken::word::Word;

/// They leave it open how many, which or when.
pub const LOOSE: &str = "any several couple few most best somehow sometime asap near same thereabouts";
/// They announce the orders that are elsewhere in the message.
pub const POINTING: &str = "below above attached following follow follows orders";

/// Whether a clause is neither a condition, nor goes on with a denial or with what somebody else does or says.
pub fn stands_alone(listener: &Listener, sentence: &Sentence, clause: usize) -> bool {
    let joint = sentence.clauses[clause].joint;
    let is_fresh = matches!(joint, Some(Joint::Comma | Joint::Dash | Joint::So | Joint::But | Joint::Because))
        && sentence
            .body(clause)
            .first()
            .is_some_and(|first| first.role == Role::Me || first.key == "the" || first.pleads());
    let is_gloss = matches!(sentence.body(clause), [lead @ .., last]
        if sums_up(last) && lead.iter().all(|word| matches!(word.role, Role::Courtesy | Role::Article)));
    joint != Some(Joint::If)
        && (is_gloss || is_fresh || !follows_talk(listener, sentence, clause) && joint != Some(Joint::Because))
}

/// "bomb Goldman" in "I won't raid Port, bomb Goldman or claim Riga".
pub fn follows_talk(listener: &Listener, sentence: &Sentence, clause: usize) -> bool {
    let earlier = (0..clause).filter(|earlier| sentence.clauses[*earlier].joint != Some(Joint::If));
    earlier.flat_map(|earlier| sentence.body(earlier)).any(|word| denies(word) || listener.is_rival(word))
}

/// The last word of "go back where I came from (fallback)", and of "no need to wait for me, pass".
pub fn sums_up(verb: &Word) -> bool {
    verb.bracket.is_some() || verb.key == "pass"
}

/// "Sometime" may be in this turn, and "as last month, but Hollow this time" is.
pub fn is_for_another_time(words: &[Word]) -> bool {
    words.iter().any(|word| word.is_of_another_time() && !is_in(LOOSE, &word.key))
        && !words.iter().any(|word| word.role == Role::Now)
}

/// A side's own "its" and "their" do not, nor does "the caravan goes".
pub fn denies(word: &Word) -> bool {
    word.role.marks_talk() && !is_in("its their his goes", &word.key) || word.role == Role::Chat
}

/// "that" in "the gang that insulted us".
pub fn opens_description(word: &Word) -> bool {
    word.key == "that" || matches!(word.role, Role::Asks | Role::Vague)
}

/// "was" in "the raid on Port was cruel".
pub fn makes_a_statement(word: &Word) -> bool {
    matches!(word.role, Role::Be | Role::Did | Role::Have | Role::Might | Role::Would | Role::Not) && word.key != "goes"
}

/// The words without what only describes an order's target: "whichever world is weakest".
pub fn undescribed<'w, 't>(words: &'w [Word<'t>]) -> &'w [Word<'t>] {
    words.split(opens_description).next().unwrap_or_default()
}

pub fn is_talk(words: &[Word]) -> bool {
    undescribed(words).iter().any(|word| denies(word) || makes_a_statement(word))
}

/// A clause as far as its target, such as "whichever" or "everything", without what describes that.
pub fn through_target<'w, 't>(words: &'w [Word<'t>]) -> &'w [Word<'t>] {
    let describes = |pair: &[Word]| match pair[0].role {
        Role::Me => false,
        Role::All => pair[1].role == Role::Me,
        _ => opens_description(&pair[1]) && !pair[1].key.ends_with("thing"),
    };
    let end = |last: usize| last + 1 + usize::from(words[last + 1].role == Role::Vague);
    &words[..words.windows(2).position(describes).map_or(words.len(), end)]
}
