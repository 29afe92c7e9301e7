//! Tells an order from a faulty one, and a faulty one from talk that happens to hold a verb.

use super::english::{self, Ending, Joint, Role};
use super::fit::{Fit, fit};
use super::lead::{self, Lead, Verb};
use super::lexicon::{Head, Trust};
use super::mend::{Doubt, Mender};
use super::outline::Part;
use super::word::{self, Word};
use super::{Listener, values};
use crate::engine::grammar::fold;
use crate::engine::grammar::reading::Sequence;

/// A clause that was meant as an order.
#[derive(Clone)]
pub struct Heard<'a> {
    pub head: Head<'a>,
    pub words: Vec<Word<'a>>,
    pub fit: Fit,
    /// The canonical order or, with doubts, the likeliest one.
    pub order: Option<String>,
    pub times: u32,
    pub doubts: Vec<Doubt>,
    /// What joins it to the clause before.
    pub joint: Option<Joint>,
    pub sequence: Sequence,
}

/// What a clause stands among.
#[derive(Clone, Copy)]
pub struct Setting<'s, 'a> {
    /// It had a bullet or a number.
    pub listed: bool,
    /// The last character of its sentence.
    pub ending: Option<char>,
    /// The order before it, in this sentence or the one before.
    pub previous: Option<&'s Heard<'a>>,
    /// The free text that follows its colon.
    pub text: Option<&'s str>,
}

impl Heard<'_> {
    pub fn is_sure(&self) -> bool {
        self.doubts.is_empty()
    }

    pub fn lacks(&self, test: impl Fn(&Part) -> bool) -> bool {
        self.fit.lacks(&self.head.outline.parts, test)
    }

    pub fn lead_has(&self, role: Role) -> bool {
        self.fit.lead.iter().any(|at| self.words[*at].role == role)
    }

    fn runs_on_in_third_person(&self) -> bool {
        let has_ending = |word: &Word| word.role == Role::Light && word.key.ends_with('s');
        self.is_sure()
            && self.words.iter().all(|word| word.stop.is_none())
            && (self.head.ending == Ending::S || self.words.iter().any(has_ending))
    }

    /// Of two readings, the one with less is the likelier.
    pub fn strain(&self) -> (bool, usize, bool, Trust) {
        let left =
            self.fit.strays.len() + self.fit.lead.iter().filter(|at| self.words[**at].role == Role::Plain).count();
        let left = left + usize::from(self.fit.has_colour);
        (!self.is_sure(), self.doubts.len() + left, self.order.is_none(), self.head.trust)
    }
}

/// `None` if the words are talk.
pub fn hear<'a>(
    listener: &Listener<'a>,
    head: &Head<'a>,
    words: &[Word<'a>],
    setting: Setting<'_, 'a>,
) -> Option<Heard<'a>> {
    if is_an_idiom(head, words) || only_describes(listener, head, words) {
        return None;
    }
    let fit = fit(listener, head, words);
    let before: Vec<&Word> = fit.lead.iter().map(|at| &words[*at]).collect();
    let after_verb = head.places.last().and_then(|last| words.get(last + 1));
    let before_value = fit.first_value.map(|first| &words[first - 1]);
    let has_text = setting.text.is_some_and(|text| !speaks_of_it(text));
    let announces = has_text
        || head.trust == Trust::Synonym && fit.first_value.is_some_and(|first| words[first].gap == Some(Joint::Colon))
        || before_value.is_some_and(|word| word.role == Role::Be)
        || after_verb.is_some_and(|next| next.role == Role::Be || next.gap == Some(Joint::Colon));
    let last = (0..head.at()).rfind(|at| words[*at].joint().is_none());
    let follows_part = last.is_some_and(|last| !fit.lead.contains(&last));
    let lead = lead::judge(
        &before,
        &Verb {
            ending: head.ending,
            reports: head.outline.reports,
            is_own: head.trust == Trust::Own,
            announces,
            has_text,
            is_exclaimed: setting.ending == Some('!')
                && fit.args.iter().all(|(part, _)| head.outline.parts[*part].kind.is_none()),
            follows_part,
            is_asked_for: words.iter().any(Word::asks_for),
            shares_subject: setting.previous.is_some_and(|previous| previous.runs_on_in_third_person()),
        },
    );
    // "To claim Riga" is no order, unless it goes on from "I want to launder and".
    let is_infinitive = matches!(&before[..], [only] if only.key == "to" && only.start == words[0].start)
        && setting.previous.is_none()
        && fit.fronted.is_empty();
    // "Yes to Eve's alliance".
    let is_owned = lead == Lead::Sure && last.is_some_and(|last| listener.is_seats_own(&words[last]));
    let lead = if is_infinitive || is_owned { Lead::Noun } else { lead };
    let is_anothers = matches!(lead, Lead::Strange(_)) && before.iter().skip(1).any(|word| listener.is_seat(word));
    // "Blue's gang is going to", "the task force will probably".
    let is_foretold = match &before[..] {
        [owner, side, ..] if side.role == Role::Followers && owner.owner().is_some() => {
            listener.is_anothers_seat(owner)
        }
        [the, ..] => the.key == "the" && matches!(lead, Lead::Hedged(_)) && !lead::has(&before, Role::Me),
        [] => false,
    };
    let is_anothers = is_anothers || is_foretold && lead::has(&before, Role::Will);
    let bare = fit.bare.map(|at| &words[at]);
    if lead == Lead::Talk || is_anothers || bare.is_some_and(|bare| is_subject(listener, head, bare, words)) {
        return None;
    }
    let clause = Clause { listener, head, words, setting, before: &before, lead };
    // "Still painting my gangers" reports no figure.
    let is_idle_noun = head.outline.reports
        && head.is_part()
        && fit.args.is_empty()
        && before.iter().all(|it| it.role != Role::Light)
        && head.at() > 1
        && !announces;
    // "Raid Port, we need the loot".
    let is_the_gain = head.trust == Trust::Synonym
        && fit.args.is_empty()
        && last.is_some_and(|last| words[last].key == "the")
        && setting.previous.is_some_and(|previous| previous.head.outline.entry == head.outline.entry);
    if clause.is_statement(&fit) || is_idle_noun || is_the_gain {
        return None;
    }
    let bare = bare.filter(|_| !is_done_to_me(head, words) && !is_a_setting(listener, head, &fit, words));
    let mut mender = Mender::new(listener, head, words, fit);
    mender.mend_verb();
    mender.mend_lead(lead, bare);
    mender.mend_parts(setting.previous);
    let heard = mender.finish(setting.text);
    (heard.is_sure() || clause.is_attempt(&heard)).then_some(heard)
}

/// Whether what follows a colon is about an order that there is: "My scheme: did it work?", "my bargain: cancel it".
fn speaks_of_it(text: &str) -> bool {
    text.ends_with('?')
        || text.starts_with("maybe")
        || text.split_once(' ').is_some_and(|(_, object)| english::is_in("it that", &fold(object)))
}

/// "Beats me" and "Bob beat me to it" report nothing.
fn is_an_idiom(head: &Head, words: &[Word]) -> bool {
    let is_next = |at: usize, keys: &str| words.get(at + 1).is_some_and(|next| english::is_in(keys, &next.key));
    head.outline.reports && is_next(head.at(), "me us") && (head.ending == Ending::S || is_next(head.at() + 1, "to"))
}

/// "trading" in "a trading planet".
fn only_describes(listener: &Listener, head: &Head, words: &[Word]) -> bool {
    matches!(&words[head.at().saturating_sub(1)..], [article, verb, noun, ..]
        if head.ending == Ending::Ing
            && article.role == Role::Article
            && listener.lexicon.is_choice(&verb.key)
            && noun.role == Role::Followers)
}

/// "Bob beat me".
fn is_done_to_me(head: &Head, words: &[Word]) -> bool {
    head.outline.reports && head.places.last().is_some_and(|last| english::is_in("me us", &words[*last].key))
}

/// "Aster" in "Aster: upgrade trading", and "Fordham" in "Fordham: sell 2 rum", which only say where.
fn is_a_setting(listener: &Listener, head: &Head, fit: &Fit, words: &[Word]) -> bool {
    let is_optional = |part: &usize| !head.outline.parts[*part].is_required();
    let is_loose =
        |at: usize| values::is_name(listener.vocabulary, words, at) && !matches!(words[at - 1].role, Role::Link(_));
    let leaves_no_doubt = || fit.first_value.is_some() && !(head.at() + 1..words.len()).any(is_loose);
    fit.bare == Some(0)
        && !listener.is_seat(&words[0])
        && words.iter().take(head.at() + 1).any(|word| word.gap == Some(Joint::Colon))
        && (fit.fronted.iter().all(is_optional) || leaves_no_doubt())
}

/// "Blue" in "Blue attacks Fay".
fn is_subject(listener: &Listener, head: &Head, bare: &Word, words: &[Word]) -> bool {
    let is_set_off = words.get(head.at()).is_some_and(|verb| !verb.follows_on());
    let is_seat = listener.vocabulary.find("seat", bare.text).is_some() || !listener.vocabulary.knows(&bare.key);
    !is_set_off && !is_done_to_me(head, words) && bare.role != Role::Number && (is_seat || head.ending == Ending::S)
}

struct Clause<'c, 'a> {
    listener: &'c Listener<'a>,
    head: &'c Head<'a>,
    words: &'c [Word<'a>],
    setting: Setting<'c, 'a>,
    before: &'c [&'c Word<'c>],
    lead: Lead<'c>,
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
        self.setting.listed || wills || self.before.iter().any(|word| word.key == "please")
    }

    /// Whether what follows the verb shows that it is no order: "War is coming", "I'll claim Riga next turn".
    fn is_statement(&self, fit: &Fit) -> bool {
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
        let measures = word::has(self.words, "than") && !roles.contains(&Role::Did);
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

    fn is_attempt(&self, heard: &Heard) -> bool {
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
        let describes = describes || self.head.at() == 0 && describes_a_place(&self.words[self.head.places.len()..]);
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

    fn lacks_its_name(&self, link: &Word) -> bool {
        let takes =
            |part: &Part| part.is_required() && matches!(link.role, Role::Link(link) if part.links.contains(&link));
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
        .is_some_and(|(last, rest)| english::is_in("him her them", &last.key) && rest.iter().all(is_link))
}

/// "to where we came from".
fn describes_a_place(words: &[Word]) -> bool {
    matches!(words, [link, asks, ..] if matches!(link.role, Role::Link(_)) && asks.role == Role::Asks)
}
