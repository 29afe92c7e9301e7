//! Whether a clause that makes no sure order was an attempt at one, or is talk that happens to hold a verb.

use super::clause::{Heard, Setting};
use super::english::{self, Ending, Joint, Link, Role};
use super::fit::Fit;
use super::lead::{self, Lead};
use super::lexicon::{Head, Trust};
use super::outline::Part;
use super::word::{self, Word};
use super::{Listener, values};
use crate::engine::grammar::fold;

pub struct Clause<'c, 'a> {
    pub listener: &'c Listener<'a>,
    pub head: &'c Head<'a>,
    pub words: &'c [Word<'a>],
    pub setting: Setting<'c, 'a>,
    pub before: &'c [&'c Word<'c>],
    pub lead: Lead<'c>,
}

impl Clause<'_, '_> {
    fn is_mine(&self) -> bool {
        lead::has(self.before, Role::Me)
    }

    /// "Kindly pay Bob the amount discussed".
    fn is_pleaded(&self) -> bool {
        self.head.trust == Trust::Own && matches!(self.before, [only] if only.pleads() || only.key == "kindly")
    }

    /// "I will", "please" and a bullet all say that an order is coming.
    fn is_announced(&self) -> bool {
        let wills = lead::has(self.before, Role::Will) || lead::has(self.before, Role::Like);
        self.setting.listed || wills || self.before.iter().any(|word| english::is_in("please kindly", &word.key))
    }

    /// Whether what follows the verb shows that it is no order: "War is coming", "I'll claim Riga next turn".
    pub fn is_statement(&self, fit: &Fit) -> bool {
        let roles: Vec<Role> = fit.strays.iter().map(|at| self.words[*at].role).collect();
        let is_for_now = self.words.iter().any(|word| word.role == Role::Now);
        let dates_it = |at: &usize| {
            let is_mentioned = self.before.is_empty() && english::is_in("for from like", &self.words[at - 1].key);
            matches!(self.words[*at].role, Role::Later | Role::Past)
                && !(is_mentioned && self.head.ending == Ending::None)
        };
        let is_for_then = fit.strays.iter().any(dates_it) && !is_for_now;
        let first = roles.iter().find(|role| role.is_of_a_sentence() || **role == Role::Will);
        // "escroted".
        let is_slip = || matches!(fit.strays[..], [only] if self.listener.is_slip_of_noun(&self.words[only]));
        // "With 6 more thugs than Green has".
        let measures = word::has(self.words, "than") && !roles.contains(&Role::Did) || self.describes_by_a_clause();
        let has_own_verb =
            matches!(first, Some(Role::Be | Role::Did | Role::Have | Role::Will | Role::Might | Role::Would))
                && !is_slip()
                && !(self.head.ending == Ending::None && self.head.at() == 0 && measures);
        let has_text = self.head.outline.text.is_some() && fit.first_value.is_some();
        let has = |key: &str| fit.strays.iter().any(|at| self.words[*at].key == key);
        let compares = self.head.ending == Ending::S && has("than");
        let is_not_yet = self.head.outline.reports && has("yet");
        !has_text && (is_for_then || compares || is_not_yet || has_own_verb && !self.is_mine() && !self.is_pleaded())
    }

    /// "Spy on the place Blue just took".
    fn describes_by_a_clause(&self) -> bool {
        let is_subject = |word: &Word| word.role == Role::Me || self.listener.is_seat(word);
        self.words
            .windows(3)
            .take(3)
            .any(|three| three[0].key == "the" && is_subject(&three[2]) && three[2].follows_on())
    }

    pub fn is_attempt(&self, heard: &Heard) -> bool {
        let fit = &heard.fit;
        let strays: Vec<&Word> = fit.strays.iter().map(|at| &self.words[*at]).collect();
        let is_known = |at: &&usize| values::is_value(self.listener.vocabulary, self.words, **at);
        let known = fit.strays.iter().filter(is_known).count();
        let fitting = fit.fitting + known;
        let strangers = strays.iter().filter(|word| !matches!(word.role, Role::Link(_))).count().saturating_sub(known);
        let is_sentence = strays.iter().any(|word| word.role.is_of_a_sentence());
        let is_a_pointer = |word: &&Word| matches!(word.role, Role::Pronoun | Role::All);
        match (self.head.trust, self.lead) {
            (Trust::Slip, _) => strays.is_empty() && self.is_slip(heard),
            (_, Lead::Strange(_)) if strangers > 1 => false,
            (_, Lead::Strange(_))
                if self.is_mine()
                    || self.setting.listed
                    || lead::has(self.before, Role::Mine) && self.head.outline.reports =>
            {
                fitting > 0 || strays.is_empty() && self.is_announced()
            }
            (_, Lead::Strange(_)) => {
                (fitting > 0 || self.follows_colon() || lead::has(self.before, Role::Light))
                    && strays.is_empty()
                    && heard.order.is_some()
            }
            (_, Lead::Noun) => fitting > 0 && strangers == 0,
            (Trust::Synonym, _)
                if fitting == 0
                    && self.head.outline.parts.iter().any(|part| part.kind.is_none() && part.is_required()) =>
            {
                false
            }
            (Trust::Guess, _) => fitting > 0 && strangers <= 1 && !is_sentence,
            _ if self.head.outline.text.is_some() && fit.first_value.is_some() => true,
            _ if self.describes_target(heard) => true,
            _ if fitting > 0 => strangers <= fitting + 2 || self.is_announced(),
            _ if strays.iter().all(|word| word.role == Role::Pronoun) && self.is_announced() => true,
            // "Ally with him".
            _ if self.head.at() == 0 && self.head.trust == Trust::Own && only_points_at_someone(&strays) => true,
            // "Sell it all there".
            _ if self.head.at() == 0 && strays.len() > 1 && strays.iter().all(is_a_pointer) => true,
            _ => !is_sentence && self.is_terse(&strays),
        }
    }

    /// "challenge whoever is weakest", "attack the one who robbed me".
    fn describes_target(&self, heard: &Heard) -> bool {
        let next = self.head.places.last().and_then(|last| self.words.get(last + 1));
        let describes =
            next.is_some_and(|next| next.role == Role::Vague || next.key == "the" && self.head.trust == Trust::Own);
        let describes = describes
            || self.head.at() == 0
                && (describes_a_place(&self.words[self.head.places.len()..]) || self.describes_by_a_clause());
        let is_chat = self.words.iter().any(|word| word.role == Role::Chat);
        describes
            && !is_chat
            && (heard.order.is_none() || next.is_some_and(|next| next.key == "to"))
            && (self.head.ending == Ending::None || self.lead == Lead::Sure && lead::has(self.before, Role::Followers))
    }

    fn follows_colon(&self) -> bool {
        self.words.iter().take(self.head.at() + 1).any(|word| matches!(word.gap, Some(Joint::Colon | Joint::Dash)))
    }

    /// With no name or number to go by, only a short line in an order's style is one.
    fn is_terse(&self, strays: &[&Word]) -> bool {
        let verb = &self.words[self.head.at()];
        let is_idiom = strays.last().is_some_and(|last| matches!(last.role, Role::Link(_)) && strays.len() == 1);
        let is_action = self.head.trust == Trust::Own || english::alike(self.head.verb).is_some() && verb.key != "get";
        if self.head.ending != Ending::None && !self.is_mine() || !is_action && !strays.is_empty() {
            return false;
        }
        let most = match self.setting.ending {
            _ if self.is_announced() => 4,
            // "trade with" has lost its end.
            _ if is_idiom => {
                return !verb.is_capitalised()
                    && self.setting.ending.is_some_and(char::is_alphabetic)
                    && self.lacks_its_name(strays[0]);
            }
            _ if !verb.is_capitalised() => 3,
            Some(',' | ':') => return false,
            Some('!') if strays.is_empty() && !self.is_a_cry() => return false,
            _ if strays.iter().all(|word| word.is_capitalised()) => 3,
            Some('.' | '!') => 1,
            _ => 2,
        };
        strays.len() <= most
    }

    fn lacks_its_name(&self, word: &Word) -> bool {
        let Role::Link(link) = word.role else { return false };
        let is_plain = |part: &Part| part.links.is_empty() && part.name_kind().is_some();
        let takes =
            |part: &Part| part.is_required() && (part.links.contains(&link) || link == Link::At && is_plain(part));
        self.head.trust == Trust::Own && self.head.at() == 0 && self.head.outline.parts.iter().any(takes)
    }

    /// "Flee!" and "Extract!" want something done, where "Deal!" only agrees.
    fn is_a_cry(&self) -> bool {
        self.head.trust == Trust::Own && (self.head.verb.len() > 4 || english::alike(self.head.verb).is_some())
    }

    fn is_slip(&self, heard: &Heard) -> bool {
        let typed = &self.words[self.head.at()];
        let fits = heard.fit.fitting > 0;
        // "Ward 7" is a line of an address.
        let has_name = self.words.iter().skip(self.head.at() + 1).any(|word| word.role == Role::Plain);
        let is_set_off = matches!(self.setting.ending, Some(',' | ':'));
        let is_led_in = matches!(self.lead, Lead::Sure | Lead::Hedged(_));
        let is_likely = match heard.order {
            Some(_) => fits || self.setting.listed || could_be_nothing_else(typed, self.head.verb),
            None => fits && has_name,
        };
        is_led_in && !is_set_off && is_likely
    }
}

/// With no arguments to go by, a word near a short verb is more likely a word, or somebody's name.
fn could_be_nothing_else(typed: &Word, verb: &str) -> bool {
    let sorted = |word: &str| {
        let mut letters: Vec<char> = fold(word).chars().collect();
        letters.sort_unstable();
        letters
    };
    let long = verb.len() > 5 && typed.key.len() > 4 && typed.key.chars().next() == verb.chars().next();
    long || verb.len() == 5 && typed.key.len() > 3 && !typed.is_capitalised() || sorted(&typed.key) == sorted(verb)
}

fn only_points_at_someone(strays: &[&Word]) -> bool {
    let is_link = |word: &&Word| matches!(word.role, Role::Link(_));
    strays
        .split_last()
        .is_some_and(|(last, rest)| english::is_in("him her them us", &last.key) && rest.iter().all(is_link))
}

/// "to where we came from".
fn describes_a_place(words: &[Word]) -> bool {
    matches!(words, [link, asks, ..] if matches!(link.role, Role::Link(_)) && asks.role == Role::Asks)
}
