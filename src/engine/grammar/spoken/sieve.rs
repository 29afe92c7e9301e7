//! The last look at words that no rule has taken for an attempt. They are left as talk only if they show a sign of talk,
//! or are mostly words that the game does not know.

use super::account::Account;
use super::clause::Setting;
use super::english::{self, Joint, Role, is_in};
use super::inkling::{MOST_WORDS, is_rival, opens_description, stands_alone};
use super::lexicon::Trust;
use super::sentence::Sentence;
use super::word::Word;
use super::{Listener, stance, values};

/// They leave it open how many, which or when.
const LOOSE: &str = "any several couple few most best somehow sometime asap near same thereabouts";
/// A game may use these, and so does any mail.
const EVERYDAY: &str = "day days game action actions";
/// They announce the orders that are elsewhere in the message.
const POINTING: &str = "below above attached following follow follows orders";

pub fn account<'a>(listener: &Listener<'a>, sentence: &Sentence<'_, 'a>, setting: Setting) -> Option<Account<'a>> {
    if sentence.words.len() > MOST_WORDS || is_for_another_time(sentence.words) {
        return None;
    }
    let main = || (0..sentence.clauses.len()).filter(|clause| sentence.clauses[*clause].joint < Some(Joint::Because));
    let words: Vec<Word> = main().flat_map(|clause| through_target(sentence.body(clause))).cloned().collect();
    let whole = Sieve::new(listener, &words);
    // What follows a colon may be an order's free text, which can say anything.
    let heads_text = || {
        listener.grammar.has_free_text()
            && sentence.is_heading(0)
            && Sieve::new(listener, sentence.body(0)).has_target()
    };
    // Less is enough after a bullet, or for a figure after an order.
    let is_expected = setting.listed || setting.previous.is_some() && whole.has_number();
    let is_found = sentence.words.len() > 1 && whole.holds_attempt()
        || is_expected && whole.is_of_the_game() && !whole.has_talk(0)
        || heads_text()
        || main().any(|clause| is_attempt(listener, sentence, clause));
    is_found.then(|| stance::unclear(listener, sentence))
}

/// Whether a clause that made no order is the writer's attempt at one, whatever else its sentence has.
pub fn is_attempt(listener: &Listener, sentence: &Sentence, clause: usize) -> bool {
    let words = sentence.body(clause);
    let is_main = sentence.clauses[clause].joint.is_none_or(|joint| joint != Joint::Subject && joint < Joint::Because);
    let is_the_writers =
        is_main && words.first().is_some_and(|first| first.role == Role::Me || is_in("have get", &first.key));
    if !is_the_writers || sentence.words.len() > MOST_WORDS || is_for_another_time(words) {
        return false;
    }
    let sieve = Sieve::new(listener, through_target(words));
    sieve.grains.contains(&Grain::Verb) && sieve.holds_attempt() && stands_alone(listener, sentence, clause)
}

/// Whether the words are about an order, and do not just announce those below.
pub fn has_games_word(listener: &Listener, words: &[Word]) -> bool {
    let has = |keys: &str| words.iter().any(|word| is_in(keys, &word.key));
    !has(POINTING) && (has("action ap") || Sieve::new(listener, words).is_of_the_game())
}

/// "Sometime" may be in this turn, and "as last month, but Hollow this time" is.
fn is_for_another_time(words: &[Word]) -> bool {
    words.iter().any(|word| word.is_of_another_time() && !is_in(LOOSE, &word.key))
        && !words.iter().any(|word| word.role == Role::Now)
}

/// A clause as far as its target, such as "whichever" or "everything", without what describes that.
fn through_target<'w, 't>(words: &'w [Word<'t>]) -> &'w [Word<'t>] {
    let describes = |pair: &[Word]| match pair[0].role {
        Role::Me => false,
        Role::All => pair[1].role == Role::Me,
        _ => opens_description(&pair[1]) && !pair[1].key.ends_with("thing"),
    };
    let end = |last: usize| last + 1 + usize::from(words[last + 1].role == Role::Vague);
    &words[..words.windows(2).position(describes).map_or(words.len(), end)]
}

/// What a word is to the game.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Grain {
    Verb,
    /// Any other word of the game's, or a name that is no seat's.
    Noun,
    Stranger,
    Small,
}

impl Grain {
    fn is_known(self) -> bool {
        matches!(self, Self::Verb | Self::Noun)
    }
}

struct Sieve<'s, 'a> {
    listener: &'s Listener<'a>,
    words: &'s [Word<'s>],
    /// One for each word. A name counts once.
    grains: Vec<Grain>,
}

impl<'s, 'a> Sieve<'s, 'a> {
    fn new(listener: &'s Listener<'a>, words: &'s [Word<'s>]) -> Self {
        let mut sieve = Self { listener, words, grains: Vec::new() };
        while let Some(word) = words.get(sieve.grains.len()) {
            let name = values::name_length(listener.vocabulary, words, sieve.grains.len());
            sieve.grains.push(match name {
                _ if is_rival(listener, word) => Grain::Small,
                _ if is_in(EVERYDAY, &word.key) => Grain::Stranger,
                Some(_) => Grain::Noun,
                None => sieve.grain(sieve.grains.len()),
            });
            sieve.grains.extend(vec![Grain::Small; name.map_or(0, |length| length - 1)]);
        }
        sieve
    }

    fn grain(&self, at: usize) -> Grain {
        let (word, lexicon) = (&self.words[at], self.listener.lexicon);
        let is_known = || english::stems(&word.key).iter().any(|(stem, _)| lexicon.has_word(stem));
        match word.role {
            _ if is_in(LOOSE, &word.key) => Grain::Small,
            Role::Plain | Role::Did if self.is_verb(at) => Grain::Verb,
            Role::Light if self.listener.grammar.has_verb(&word.key) => Grain::Verb,
            Role::Plain if lexicon.is_part(&word.key) => Grain::Noun,
            Role::Plain if is_known() && !lexicon.is_verb(&word.key) => Grain::Noun,
            Role::Followers => Grain::Noun,
            _ if lexicon.is_term(&word.key) => Grain::Noun,
            Role::Plain => Grain::Stranger,
            _ => Grain::Small,
        }
    }

    /// Whether a word is one of the game's verbs, in any form or nearly.
    fn is_verb(&self, at: usize) -> bool {
        let lexicon = self.listener.lexicon;
        lexicon.heads(self.words, at).iter().any(|head| head.trust <= Trust::Synonym)
            || english::presents(&self.words[at].key).iter().any(|stem| lexicon.is_verb(stem))
            || self.is_slip(at)
    }

    fn is_slip(&self, at: usize) -> bool {
        self.listener.is_slip_of_verb(&self.words[at])
    }

    fn has(&self, role: Role) -> bool {
        self.words.iter().any(|word| word.role == role)
    }

    fn has_number(&self) -> bool {
        self.has(Role::Number)
    }

    fn known(&self, from: usize) -> usize {
        self.grains[from..].iter().filter(|grain| grain.is_known()).count()
    }

    /// One word is not enough if it is only a short synonym or a filler: "bring it on", "a good round".
    fn is_of_the_game(&self) -> bool {
        let Listener { lexicon, grammar, vocabulary, .. } = self.listener;
        let is_own = |at: usize| {
            let key = &self.words[at].key;
            let mut forms = english::stems(key).into_iter().map(|(stem, _)| stem).chain(english::presents(key));
            forms.any(|form| grammar.has_verb(&form) || lexicon.is_term(&form) || lexicon.is_part(&form))
                || self.grains[at] == Grain::Verb && (key.len() > 5 || self.is_slip(at))
                || values::name_length(vocabulary, self.words, at).is_some()
        };
        let mut known = (0..self.words.len()).filter(|at| self.grains[*at].is_known());
        known.next().is_some_and(is_own) || known.next().is_some()
    }

    fn strangers(&self, from: usize) -> usize {
        self.grains[from..].iter().filter(|grain| **grain == Grain::Stranger).count()
    }

    fn holds_attempt(&self) -> bool {
        let is_filler = |word: &Word| {
            matches!(word.role, Role::Courtesy | Role::Opener | Role::Now | Role::Link(_) | Role::Be)
                || word.key == "it"
        };
        let Some(first) = self.words.iter().position(|word| !is_filler(word)) else { return false };
        self.is_enough(first) && !self.has_talk(first)
    }

    /// A verb, and a name for it.
    fn has_target(&self) -> bool {
        let is_name = |at: usize| values::name_length(self.listener.vocabulary, self.words, at).is_some();
        self.grains.contains(&Grain::Verb) && (0..self.words.len()).any(is_name) && !self.has_talk(0)
    }

    fn has_talk(&self, first: usize) -> bool {
        // "The raid is a disgrace", but not "my die is the 6" or "any job is fine".
        let judges = |at: usize| {
            self.words[at].role == Role::Be
                && !self.goes_on(at)
                && self.strangers(at) >= self.known(at).max(1)
                && self.words[first].key != "any"
        };
        (0..self.words.len()).any(|at| self.marks_talk(at) || judges(at))
    }

    /// Whether enough of the words are the game's. The less that the opening is like an order's, the more it takes.
    fn is_enough(&self, first: usize) -> bool {
        let (known, strangers, opening) = (self.known(0), self.strangers(0), &self.words[first]);
        let next = self.words.get(first + 1);
        let pleads = self.words[first..].iter().any(Word::pleads);
        let is_resolved = self.has(Role::Will) || self.has(Role::Now);
        match (self.grains[first], opening.role) {
            _ if is_rival(self.listener, opening) => false,
            _ if self.wishes() && known > 0 => true,
            _ if !self.is_of_the_game() => false,
            _ if pleads || opening.key == "any" => true,
            // "Rats, another six", "Chinatown will have to wait", "a one on the draw".
            (Grain::Verb | Grain::Noun, _)
                if known == 1
                    && next.is_some_and(|next| {
                        next.gap == Some(Joint::Comma) && next.role != Role::Hedge || next.role == Role::Will
                    }) =>
            {
                false
            }
            (_, Role::Article) if next.is_some_and(|next| next.role == Role::Number) => false,
            // "Deal me in", "expand your horizons".
            (Grain::Verb, _) if known == 1 => {
                strangers <= 1 && (self.is_slip(first) || self.words.iter().any(|word| self.points(word)))
            }
            (Grain::Verb | Grain::Noun, _) => known >= strangers,
            (Grain::Stranger, _) if strangers == 1 && self.has_number() => true,
            (Grain::Stranger, _) => known >= strangers && self.words.iter().any(Word::asks_for),
            (_, Role::Me) if is_resolved => known >= strangers,
            (_, Role::Me | Role::Number) => known > strangers,
            _ if opening.key == "the" => known > strangers,
            (_, Role::Mine | Role::Article | Role::Light | Role::Will | Role::Plain | Role::All | Role::Hedge) => {
                known + 1 >= strangers
            }
            _ => false,
        }
    }

    /// Whether a word stands where an order's target would, however loosely.
    fn points(&self, word: &Word) -> bool {
        word.role == Role::Vague || self.listener.is_seat(word) || is_in(LOOSE, &word.key) || word.key == "there"
    }

    /// "I want", "I wish to", "I'd like", "have somebody killed".
    fn wishes(&self) -> bool {
        let [me, will, next, ..] = self.words else { return false };
        let likes = will.role == Role::Would && next.role == Role::Like;
        let has_it_done = is_in("have get", &me.key)
            && will.role != Role::Other
            && self.words.last().is_some_and(|last| last.role == Role::Did);
        has_it_done || me.role == Role::Me && (will.key == "want" || will.key == "wish" && next.key == "to" || likes)
    }

    /// "are" in "my thugs are paying a visit".
    fn goes_on(&self, at: usize) -> bool {
        (self.words[0].role == Role::Mine || at > 0 && self.words[at - 1].role == Role::Me)
            && self.words.get(at + 1).is_some_and(|next| next.key.ends_with("ing") || next.role == Role::Will)
    }

    fn marks_talk(&self, at: usize) -> bool {
        let (word, before) = (&self.words[at], at.checked_sub(1).map(|before| &self.words[before]));
        let acts = |next: &Word| {
            next.follows_on() && matches!(next.role, Role::Plain | Role::Did | Role::Be | Role::Will)
                || next.key == "to"
        };
        match word.role {
            _ if is_in(POINTING, &word.key) || at == 0 && word.key == "here" => true,
            _ if self.listener.is_seat(word) => self.words.get(at + 1).is_some_and(acts),
            // "I will win" reports nothing.
            _ if self.has(Role::Will)
                && self.listener.lexicon.heads(self.words, at).iter().any(|head| head.outline.reports) =>
            {
                true
            }
            // "Sent from my phone".
            _ if at == 0 && !english::presents(&word.key).is_empty() => true,
            Role::Did | Role::Have | Role::Chat if self.wishes() => false,
            Role::Did => self.is_past(at),
            Role::Be => before.is_some_and(|before| before.role == Role::Me) && !self.goes_on(at),
            // "My roster should say".
            Role::Might if word.key == "should" => self.words[0].role != Role::Mine,
            Role::Reports => before.is_none_or(|before| before.key != "should"),
            Role::Might => !is_in("goes gets", &word.key),
            Role::Other => is_in("he she they", &word.key),
            Role::Like | Role::Would => self.has(Role::Like) != self.has(Role::Would),
            Role::Have | Role::Chat | Role::Greeting => true,
            Role::Later | Role::Past => false,
            Role::Vague => at == 0,
            role => role.marks_talk(),
        }
    }

    /// "The guerillas raided my route" is, but "the Hitman is to be killed" and a report's "some gangers went down" are not.
    fn is_past(&self, at: usize) -> bool {
        let key = &self.words[at].key;
        let mut reports = self.listener.lexicon.outlines.iter().filter(|outline| outline.reports);
        let is_report = key == "went" && reports.any(|outline| outline.fillers.contains(key));
        let is_passive = self.grains[at] == Grain::Verb && (self.has(Role::Be) || at + 1 == self.words.len());
        self.has(Role::Me) || !is_report && !is_passive
    }
}
