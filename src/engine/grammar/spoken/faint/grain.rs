//! What each word of a sentence is to the game.

use super::signs::LOOSE;
use crate::engine::grammar::spoken::english::{self, Role, is_in};
use crate::engine::grammar::spoken::lexicon::Trust;
use crate::engine::grammar::spoken::word::Word;
use crate::engine::grammar::spoken::{Listener, values};

/// A game may use these, and so does any mail.
const EVERYDAY: &str = "day days game action actions";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    Verb,
    /// Any other word of the game's, or a name that is no seat's.
    Noun,
    Stranger,
    Small,
}

impl Grain {
    pub fn is_known(self) -> bool {
        matches!(self, Self::Verb | Self::Noun)
    }
}

/// One for each word. A name counts once.
pub fn of(listener: &Listener, words: &[Word]) -> Vec<Grain> {
    let mut grains = Vec::with_capacity(words.len());
    while let Some(word) = words.get(grains.len()) {
        let name = values::name_length(listener.vocabulary, words, grains.len());
        grains.push(match name {
            _ if listener.is_rival(word) => Grain::Small,
            _ if is_in(EVERYDAY, &word.key) => Grain::Stranger,
            Some(_) => Grain::Noun,
            None => of_word(listener, words, grains.len()),
        });
        grains.extend(vec![Grain::Small; name.map_or(0, |length| length - 1)]);
    }
    grains
}

fn of_word(listener: &Listener, words: &[Word], at: usize) -> Grain {
    let (word, lexicon) = (&words[at], listener.lexicon);
    let is_known = || english::stems(&word.key).iter().any(|(stem, _)| lexicon.has_word(stem));
    match word.role {
        _ if is_in(LOOSE, &word.key) || is_in(english::WAYS, &word.key) && !lexicon.has_word(&word.key) => Grain::Small,
        Role::Plain | Role::Did if is_verb(listener, words, at) => Grain::Verb,
        Role::Light if listener.grammar.has_verb(&word.key) => Grain::Verb,
        Role::Plain | Role::Did if lexicon.is_part(&word.key) => Grain::Noun,
        Role::Plain if is_known() && !lexicon.is_verb(&word.key) => Grain::Noun,
        Role::Followers => Grain::Noun,
        _ if lexicon.is_term(&word.key) => Grain::Noun,
        Role::Plain if listener.is_slip_of_noun(word) => Grain::Noun,
        Role::Plain => Grain::Stranger,
        _ => Grain::Small,
    }
}

/// Whether a word is one of the game's verbs, in any form or nearly.
fn is_verb(listener: &Listener, words: &[Word], at: usize) -> bool {
    let lexicon = listener.lexicon;
    lexicon.heads(words, at).iter().any(|head| head.trust <= Trust::Synonym)
        || english::presents(&words[at].key).iter().any(|stem| lexicon.is_verb(stem))
        || listener.is_slip_of_verb(&words[at])
}

/// One word is not enough if it is only a short synonym or a filler: "bring it on", "a good round".
pub fn is_of_the_game(listener: &Listener, words: &[Word], grains: &[Grain]) -> bool {
    let Listener { lexicon, grammar, vocabulary, .. } = listener;
    let is_own = |at: usize| {
        let key = &words[at].key;
        let mut forms = english::stems(key).into_iter().map(|(stem, _)| stem).chain(english::presents(key));
        forms.any(|form| grammar.has_verb(&form) || lexicon.is_term(&form) || lexicon.is_part(&form))
            || grains[at] == Grain::Verb && (key.len() > 5 || listener.is_slip_of_verb(&words[at]))
            || values::is_name(vocabulary, words, at)
            || listener.is_slip_of_noun(&words[at])
    };
    let mut known = (0..words.len()).filter(|at| grains[*at].is_known());
    known.next().is_some_and(is_own) || known.next().is_some()
}

/// Whether they have any word of the game's, or a seat's name.
pub fn touches_the_game(listener: &Listener, words: &[Word]) -> bool {
    let is_known = |(word, grain): (&Word, Grain)| match word.role {
        _ if listener.is_rival(word) => true,
        Role::Followers => false,
        _ => grain.is_known() || listener.lexicon.has_word(&word.key) && word.role == Role::Plain,
    };
    words.iter().zip(of(listener, words)).any(is_known)
}
