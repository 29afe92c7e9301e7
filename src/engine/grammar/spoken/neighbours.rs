//! The role that a word has only beside certain others.

use super::english::{self, Ending, Joint, Link, Role, is_in};
use super::roles::thanks;
use super::word::Word;

const DEGREES: &str = "newly poorly lightly heavily";

pub fn role(words: &[Word], at: usize) -> Role {
    let word = &words[at];
    let place = Place {
        words,
        at,
        before: words[..at].last().filter(|before| before.stop.is_none()),
        close: words.get(at + 1).filter(|next| next.follows_on() && word.stop.is_none()),
    };
    let roles = [Place::as_aside, Place::as_should, Place::as_verb, Place::as_joint, Place::as_time, Place::by_ending];
    roles.iter().find_map(|role| role(&place, &word.key)).unwrap_or(word.role)
}

struct Place<'w> {
    words: &'w [Word<'w>],
    at: usize,
    /// The word before, in the same sentence.
    before: Option<&'w Word<'w>>,
    /// The word after, if no punctuation parts them.
    close: Option<&'w Word<'w>>,
}

impl Place<'_> {
    fn opens(&self) -> bool {
        self.before.is_none()
    }

    fn follows(&self, roles: &[Role]) -> bool {
        self.before.is_some_and(|before| roles.contains(&before.role))
    }

    fn precedes(&self, roles: &[Role]) -> bool {
        self.close.is_some_and(|next| roles.contains(&next.role))
    }

    fn precedes_key(&self, test: impl Fn(&str) -> bool) -> bool {
        self.close.is_some_and(|next| test(&next.key))
    }

    fn precedes_me(&self) -> bool {
        self.precedes(&[Role::Me]) || self.precedes_key(|next| next == "itistimeto")
    }

    /// Whether punctuation follows it, and then more words.
    fn is_set_off(&self) -> bool {
        self.at + 1 < self.words.len() && self.close.is_none()
    }

    /// Whether it is one of the line's last two words, which are these and follow a pause.
    fn ends_in(&self, first: &str, second: &str) -> bool {
        self.at + 2 >= self.words.len()
            && matches!(self.words, [_, .., one, other] if one.key == first && other.key == second && !one.follows_on())
    }

    /// Whether it follows "and" or a first step, and no main clause is left to follow it.
    fn is_next_step(&self) -> bool {
        let follows_first = self.words[0].key == "first" && self.words[self.at].gap == Some(Joint::Comma);
        (follows_first || self.follows(&[Role::Joint(Joint::And)]))
            && self.ahead(16).skip(1).all(|word| word.follows_on() && !matches!(word.role, Role::Have | Role::Might))
    }

    /// Whether its phrase names a time gone by.
    fn looks_back(&self) -> bool {
        self.ahead(12).skip(1).take_while(|word| word.follows_on()).any(|word| word.role == Role::Past)
    }

    fn has_gerund_next(&self) -> bool {
        self.ahead(3).nth(2).is_some_and(|word| word.key.ends_with("ing"))
    }

    fn follows_condition(&self) -> bool {
        self.words[..self.at].iter().rev().take(64).any(|word| word.joint() == Some(Joint::If))
    }

    /// Whether it follows "my" and one more word.
    fn follows_mine(&self) -> bool {
        self.at >= 2 && self.words[self.at - 2].role == Role::Mine
    }

    /// The word and those after it, to so many.
    fn ahead(&self, most: usize) -> impl Iterator<Item = &Word<'_>> {
        self.words[self.at..].iter().take(most)
    }

    /// Words that say how the writer takes the rest.
    fn as_aside(&self, key: &str) -> Option<Role> {
        let (word, is_last) = (&self.words[self.at], self.at + 1 == self.words.len());
        let leads_clause = self.precedes_me() || self.precedes(&[Role::Mine]);
        Some(match key {
            "ithink" | "iguess" | "isuppose" if self.precedes_me() => Role::Opener,
            "ithink" | "iguess" | "isuppose" if self.close.is_some() => Role::Reports,
            "guess" | "think" | "suppose" | "reckon" | "afraid" if self.opens() && self.precedes_me() => Role::Opener,
            "reckon" if self.at == 1 && self.follows(&[Role::Me]) && self.precedes_me() => Role::Opener,
            "apparently" if self.precedes_me() => Role::Hedge,
            // "Wish I had".
            "wish" if self.precedes_me() => Role::Reports,
            // "I report that I lost, and that two are down".
            "that"
                if self.follows(&[Role::Joint(Joint::And)])
                    && self.words.iter().take(6).any(|it| it.key.ends_with("report")) =>
            {
                Role::Opener
            }
            "that" if leads_clause && self.follows(&[Role::Opener, Role::Light]) => Role::Opener,
            // As it is dictated, or signed with a kiss.
            "period" | "x" | "xx" if is_last && self.before.is_some_and(|it| !is_in("next last", &it.key)) => {
                Role::Courtesy
            }
            // "As a standing order", "as third action".
            "as" if self.opens() && self.ahead(4).any(|word| is_in("order action", &word.key)) => Role::Opener,
            "as" if self.before.is_some_and(|before| is_in("putmedown putusdown", &before.key)) => Role::Courtesy,
            "as" if self.precedes(&[Role::Not]) && is_in("mark record log report put", &self.words[0].key) => {
                Role::Courtesy
            }
            "pm" if self.before.is_some_and(|it| it.key == "action") && is_in("action day", &self.words[0].key) => {
                Role::Opener
            }
            "why" | "not" if self.ends_in("why", "not") => Role::Courtesy,
            "dear" | "love" | "gm" | "arbitrator" | "umpire" | "ref"
                if self.is_set_off() && word.gap == Some(Joint::Comma) =>
            {
                Role::Courtesy
            }
            "boss" | "chief" if self.follows(&[Role::Greeting]) && word.follows_on() && self.is_set_off() => {
                Role::Courtesy
            }
            "see" | "capisce" | "dear" if is_last && word.gap == Some(Joint::Comma) && word.stop != Some('?') => {
                Role::Courtesy
            }
            // "The last one claims Riga".
            "one" if self.before.is_some_and(|it| is_in("last third", &it.key)) && self.precedes(&[Role::Plain]) => {
                Role::Opener
            }
            _ if self.opens() && word.role == Role::Dated && key.starts_with("step") && self.is_set_off() => {
                Role::Opener
            }
            // "as planned", "mark it as unplayed".
            "as" if self.precedes_key(is_past_tense) => Role::Courtesy,
            "gladly" | "happily" | "justlike" if self.follows(&[Role::Would]) => Role::Like,
            // "Extort (never mind the Heat)".
            "nevermind" if word.bracket.is_some() && self.precedes_key(|next| next == "the") => Role::Chat,
            "forgot" if self.is_set_off() => Role::Opener,
            "no" | "nope" if self.at == 0 && self.is_set_off() => Role::Opener,
            "wait" | "oops" if !self.opens() && word.gap.is_some() && self.close.is_none() => Role::Retracts,
            _ if thanks(key) && self.precedes_key(|next| next == "for") => Role::Chat,
            _ => return None,
        })
    }

    fn as_should(&self, key: &str) -> Option<Role> {
        let opens_condition = || {
            self.words.last().is_some_and(|last| last.stop != Some('?'))
                && self.words.iter().any(|word| word.gap == Some(Joint::Comma))
        };
        Some(match key {
            "should" if self.ahead(3).any(|next| next.role == Role::Like) => Role::Would,
            "should" if self.opens() && !self.precedes_me() && opens_condition() => Role::Joint(Joint::If),
            _ if self.opens() => return None,
            // "should anyone come", "and should that fail".
            "should" if self.precedes(&[Role::Vague]) || self.precedes_key(|next| next == "that") => {
                Role::Joint(Joint::If)
            }
            "should" if self.follows(&[Role::Followers]) && self.follows_mine() => Role::Will,
            // "I need a loan, please".
            "should" | "need" if !self.precedes_me() && sentence_pleads(self.words, self.at) => Role::Will,
            _ => return None,
        })
    }

    /// Verbs that only lead to the order's own.
    fn as_verb(&self, key: &str) -> Option<Role> {
        let opens_step = self.opens() || self.follows(&[Role::Joint(Joint::Then)]);
        Some(match key {
            "take" if self.ahead(6).any(|word| word.key == "action") => Role::Light,
            "have"
                if (opens_step
                    || self.follows(&[Role::Joint(Joint::And)]) && self.ahead(3).any(|it| it.key == "new"))
                    && self.precedes(&[Role::Mine, Role::Article, Role::Number]) =>
            {
                Role::Light
            }
            "have" if self.before.is_some_and(|before| is_in("lets letus", &before.key)) => Role::Light,
            "order" if (self.opens() || self.follows(&[Role::Me])) && self.precedes(&[Role::Article]) => Role::Light,
            "let" if self.precedes(&[Role::Mine]) => Role::Light,
            // "Tell the boys to".
            "tell" if self.opens() && self.ahead(3).nth(2).is_some_and(|it| it.role == Role::Followers) => Role::Light,
            "go" if self.close.is_none() && self.before.is_some_and(|before| before.key == "timeto") => Role::Chat,
            "let" if self.precedes(&[Role::Article]) && self.ahead(3).any(|it| it.key == "new") => Role::Light,
            "work" | "focus" | "concentrate" if self.precedes_key(|next| next == "on") && self.has_gerund_next() => {
                Role::Will
            }
            "better" if self.opens() && self.close.is_some() => Role::Will,
            _ => return None,
        })
    }

    /// Words that join clauses, or lead to an order's part.
    fn as_joint(&self, key: &str) -> Option<Role> {
        let word = &self.words[self.at];
        let has_clause =
            self.close.is_some_and(|next| !matches!(next.role, Role::Joint(_) | Role::Now | Role::Courtesy));
        Some(match key {
            "cause" if self.opens() && self.precedes(&[Role::Article]) => Role::Plain,
            "n" if word.text == "n" && !self.opens() && self.close.is_some() => Role::Joint(Joint::And),
            // "Result: W" is no "with".
            "w" if word.text == "W" && word.gap == Some(Joint::Colon) => Role::Plain,
            "plus" if word.gap.is_some() || self.opens() => Role::Joint(Joint::And),
            // "Ally with Bob, and otherwise pass".
            "otherwise"
                if self.follows(&[Role::Joint(Joint::And)])
                    && !self.follows_condition()
                    && self.ahead(4).any(|it| it.key == "pass") =>
            {
                Role::Courtesy
            }
            "else" if word.follows_on() && self.follows(&[Role::Vague, Role::Not, Role::Asks]) => Role::Courtesy,
            "once" | "after" if word.follows_on() && self.follows(&[Role::Not]) => Role::Plain,
            // "Flee to Fordham, else Belmont".
            "else"
                if word.gap == Some(Joint::Comma)
                    && self.close.is_some_and(Word::is_capitalised)
                    && !self.precedes_me() =>
            {
                Role::Joint(Joint::Or)
            }
            // "First I launder, after I claim Riga", "I launder and after I claim Riga".
            "after" if self.precedes_me() && self.is_next_step() => Role::Joint(Joint::Then),
            // "After losing Riga last turn, I launder".
            "after" if self.opens() && self.precedes_key(|next| next.ends_with("ing")) && self.looks_back() => {
                Role::Joint(Joint::Because)
            }
            // "Defend Quarry in case Blue attacks" is a precaution.
            "incase" if !self.opens() && !self.ahead(8).any(|it| is_in("of fail fails not", &it.key)) => {
                Role::Joint(Joint::Because)
            }
            "before" if self.opens() => Role::Joint(Joint::If),
            "so" if !self.opens() && self.precedes_me() && self.ahead(3).any(|it| is_in("can could", &it.key)) => {
                Role::Joint(Joint::Because)
            }
            // "Sorry this is so late".
            "so" if self.follows(&[Role::Be]) && word.follows_on() => Role::Courtesy,
            "once" if has_clause && !self.precedes_key(|next| next == "each") => Role::Joint(Joint::If),
            "to" if word.text != ">"
                && self.precedes_key(|next| is_in(english::PURPOSES, next))
                && ends_order(self.words, self.at) =>
            {
                Role::Joint(Joint::Because)
            }
            "put" | "putting" if !self.opens() && self.precedes(&[Role::Number]) && has_it(&self.words[self.at..]) => {
                Role::Link(Link::With)
            }
            // "Borrow 1500 off Shylock".
            "off" if self.close.is_some() && self.follows(&[Role::Number]) => Role::Link(Link::From),
            _ => return None,
        })
    }

    fn as_time(&self, key: &str) -> Option<Role> {
        let (earlier, later) = (&self.words[..self.at], &self.words[self.at + 1..]);
        Some(match key {
            // "Later, on day 4".
            "later" if later.windows(2).take(3).any(|it| it[0].key == "day" && it[1].role == Role::Number) => {
                Role::Courtesy
            }
            "straight" if later.first().is_some_and(|next| is_in("after afterwards afterthat", &next.key)) => {
                Role::Courtesy
            }
            // "Back in round two", "back in 1996".
            "back" if looks_back(later) && !self.follows(&[Role::Be]) => Role::Past,
            // "We play on Friday, and I'll write after".
            "after" if self.close.is_none() && earlier.iter().rev().take(12).any(Word::is_weekday) => Role::Later,
            "after" if self.close.is_none() && !self.opens() => Role::Courtesy,
            _ => return None,
        })
    }

    /// "raided", and "issues" in "my gang issues".
    fn by_ending(&self, key: &str) -> Option<Role> {
        let word = Some(&self.words[self.at]).filter(|word| word.role == Role::Plain)?;
        let follows_side =
            self.follows_mine() || self.at == 2 && self.words[0].key == "the" && self.follows(&[Role::Followers]);
        let helps = (follows_side && word.follows_on()).then(|| helping_role(key)).flatten();
        // "the lowest rated gang".
        let follows_degree =
            self.before.is_some_and(|before| is_in(english::MOST, &before.key) || is_in(DEGREES, &before.key))
                && self.close.is_some();
        let describes =
            follows_degree || word.hyphened && self.close.is_some() || self.follows(&[Role::Article, Role::Mine]);
        helps.or((is_past_tense(key) && !describes).then_some(Role::Did))
    }
}

/// The role of "wishes" or "launches", which is that of "wish" or "launch".
fn helping_role(key: &str) -> Option<Role> {
    let stems = english::stems(key).into_iter().filter(|(_, ending)| *ending == Ending::S);
    stems.map(|(stem, _)| english::role(&stem)).find(|role| matches!(role, Role::Will | Role::Light))
}

fn looks_back(after_back: &[Word]) -> bool {
    let is_time = |word: &Word| {
        word.role == Role::Number && word.text.len() == 4
            || matches!(word.role, Role::Dated | Role::Past)
            || word.key == "round"
    };
    matches!(after_back, [link, time @ ..] if link.key == "in" && time.iter().take(2).any(is_time))
}

/// "put 4 power into it".
fn has_it(words: &[Word]) -> bool {
    words.iter().take(5).any(|word| english::is_in("it behindit", &word.key))
}

fn sentence_pleads(words: &[Word], at: usize) -> bool {
    const REACH: usize = 12;
    let sentence = words[at..words.len().min(at + REACH)].split_inclusive(|word| word.stop.is_some()).next();
    sentence.is_some_and(|rest| rest.iter().any(Word::pleads))
}

fn is_past_tense(key: &str) -> bool {
    key.len() > 4 && key.ends_with("ed") && !key.ends_with("eed")
}

/// Whether the word before this "to" could be an order's last, unlike that of "want to".
fn ends_order(words: &[Word], at: usize) -> bool {
    let before = at.checked_sub(1).map(|before| words[before].role);
    matches!(before, Some(Role::Plain | Role::Number | Role::Times(_) | Role::Followers | Role::Now | Role::Again))
}
