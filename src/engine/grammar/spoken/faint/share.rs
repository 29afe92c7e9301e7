//! Notices an attempt by how many of its words are the game's. It is left as talk only if it shows a sign of talk, or is
//! mostly words that the game does not know.

use super::grain::{self, Grain};
use super::signs::{LOOSE, POINTING, is_for_another_time, stands_alone, through_target};
use crate::engine::grammar::spoken::clause::Setting;
use crate::engine::grammar::spoken::english::{self, Joint, Role, is_in};
use crate::engine::grammar::spoken::sentence::Sentence;
use crate::engine::grammar::spoken::word::Word;
use crate::engine::grammar::spoken::{Listener, values, wish};

pub fn is_attempt(listener: &Listener, sentence: &Sentence, setting: Setting) -> bool {
    if is_for_another_time(sentence.words) {
        return false;
    }
    // "..., whichever is best" only describes.
    let is_main = |clause: &usize| {
        let describes = *clause > 0 && sentence.body(*clause).first().is_some_and(|first| first.role == Role::Vague);
        sentence.clauses[*clause].joint < Some(Joint::Because) && !describes
    };
    let main = || (0..sentence.clauses.len()).filter(is_main);
    let words: Vec<Word> = main().flat_map(|clause| through_target(sentence.body(clause))).cloned().collect();
    let whole = Sieve::new(listener, &words);
    // What follows a colon may be an order's free text, which can say anything.
    let heads_text = || {
        listener.grammar.has_free_text()
            && sentence.is_heading(0)
            && Sieve::new(listener, sentence.body(0)).has_target()
    };
    // Less is enough after a bullet, or for a figure after an order.
    let is_expected = setting.listed || setting.previous.is_some() && whole.has(Role::Number);
    sentence.words.len() > 1 && whole.holds_attempt()
        || is_expected && whole.is_of_the_game() && !whole.has_talk(0)
        || opens_with_an_attempt(listener, sentence)
        || heads_text()
        || main().any(|clause| is_the_writers(listener, sentence, clause))
}

/// "All three actions on laundering, boring I know".
fn opens_with_an_attempt(listener: &Listener, sentence: &Sentence) -> bool {
    let [first, remark, ..] = &sentence.clauses[..] else { return false };
    if (first.joint, remark.joint) != (None, Some(Joint::Comma)) {
        return false;
    }
    let sieve = Sieve::new(listener, sentence.body(0));
    matches!(sieve.words, [opening, _, _, ..] if opening.role != Role::Courtesy)
        && sieve.grains.contains(&Grain::Verb)
        && sieve.strangers(0) <= sieve.words.iter().filter(|word| word.key == "actions").count()
        && sieve.holds_attempt()
}

/// Whether a clause that made no order is the writer's attempt at one, whatever else its sentence has.
pub fn is_the_writers(listener: &Listener, sentence: &Sentence, clause: usize) -> bool {
    let words = sentence.body(clause);
    let is_main = sentence.clauses[clause].joint.is_none_or(|joint| joint != Joint::Subject && joint < Joint::Because);
    let opens_as_own =
        is_main && words.first().is_some_and(|first| first.role == Role::Me || is_in("have get", &first.key));
    if !opens_as_own || is_for_another_time(words) {
        return false;
    }
    let sieve = Sieve::new(listener, through_target(words));
    (sieve.grains.contains(&Grain::Verb) || wish::is_stated(words))
        && sieve.holds_attempt()
        && stands_alone(listener, sentence, clause)
}

struct Sieve<'s, 'a> {
    listener: &'s Listener<'a>,
    words: &'s [Word<'s>],
    grains: Vec<Grain>,
}

impl<'s, 'a> Sieve<'s, 'a> {
    fn new(listener: &'s Listener<'a>, words: &'s [Word<'s>]) -> Self {
        Self { listener, words, grains: grain::of(listener, words) }
    }

    fn has(&self, role: Role) -> bool {
        self.words.iter().any(|word| word.role == role)
    }

    fn known(&self, from: usize) -> usize {
        self.grains[from..].iter().filter(|grain| grain.is_known()).count()
    }

    fn is_of_the_game(&self) -> bool {
        grain::is_of_the_game(self.listener, self.words, &self.grains)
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
        self.grains.contains(&Grain::Verb)
            && values::has_name(self.listener.vocabulary, self.words)
            && !self.has_talk(0)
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
            _ if self.listener.is_rival(opening) => false,
            _ if self.wishes() && (known > 0 || strangers == 0 && self.has(Role::Number)) => true,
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
                strangers <= 1
                    && (self.listener.is_slip_of_verb(opening) || self.words.iter().any(|word| self.points(word)))
            }
            (Grain::Verb | Grain::Noun, _) => known >= strangers,
            (Grain::Stranger, _) if strangers == 1 && self.has(Role::Number) => true,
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

    fn wishes(&self) -> bool {
        wish::is_stated(self.words) || wish::has_it_done(self.words)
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
            // "My roster should say", "the fleet should visit".
            Role::Might if word.key == "should" => {
                let is_ours =
                    |before: &Word| before.role == Role::Followers || self.listener.lexicon.is_label(&before.key);
                self.words[0].role != Role::Mine && !before.is_some_and(is_ours)
            }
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
