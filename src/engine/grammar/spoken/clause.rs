//! Hears a clause as one order, with any doubts about it.

use super::attempt::Clause;
use super::english::{self, Ending, Joint, Role};
use super::fit::{Fit, fit};
use super::lead::{self, Lead, Verb};
use super::lexicon::{Head, Trust};
use super::mend::{Doubt, Mender};
use super::outline::Part;
use super::word::Word;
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

impl Setting<'_, '_> {
    fn has_text(&self) -> bool {
        self.text.is_some_and(|text| !speaks_of_it(text))
    }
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
    let lead = lead_of(listener, head, &fit, words, &before, setting);
    let bare = fit.bare.map(|at| &words[at]);
    let clause = Clause { listener, head, words, setting, before: &before, lead };
    if lead == Lead::Talk
        || has_another_subject(listener, lead, &before)
        || bare.is_some_and(|bare| is_subject(listener, head, bare, words))
        || clause.is_statement(&fit)
        || is_an_idle_noun(head, &fit, words, setting)
    {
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

fn lead_of<'w>(
    listener: &Listener,
    head: &Head,
    fit: &Fit,
    words: &[Word],
    before: &[&'w Word<'w>],
    setting: Setting,
) -> Lead<'w> {
    let last = (0..head.at()).rfind(|at| words[*at].joint().is_none());
    let before_pleas =
        (0..head.at()).rfind(|at| words[*at].joint().is_none() && !english::is_in("please kindly", &words[*at].key));
    let verb = Verb {
        ending: head.ending,
        reports: head.outline.reports,
        is_own: head.trust == Trust::Own,
        announces: announces(head, fit, words, setting),
        has_text: setting.has_text(),
        is_exclaimed: setting.ending == Some('!')
            && fit.args.iter().all(|(part, _)| head.outline.parts[*part].kind.is_none()),
        follows_part: before_pleas.is_some_and(|last| !fit.lead.contains(&last)),
        is_asked_for: words.iter().any(Word::asks_for),
        shares_subject: setting.previous.is_some_and(Heard::runs_on_in_third_person),
    };
    let lead = lead::judge(before, &verb);
    // "To claim Riga" is no order, unless it goes on from "I want to launder and".
    let is_infinitive = matches!(before, [only] if only.key == "to" && only.start == words[0].start)
        && setting.previous.is_none()
        && fit.fronted.is_empty();
    // "Yes to Eve's alliance".
    let is_owned = lead == Lead::Sure && last.is_some_and(|last| listener.is_seats_own(&words[last]));
    if is_infinitive || is_owned { Lead::Noun } else { lead }
}

fn announces(head: &Head, fit: &Fit, words: &[Word], setting: Setting) -> bool {
    let after_verb = head.places.last().and_then(|last| words.get(last + 1));
    let is_announced = |first: usize| {
        head.trust == Trust::Synonym && words[first].gap == Some(Joint::Colon) || words[first - 1].role == Role::Be
    };
    setting.has_text()
        || fit.first_value.is_some_and(is_announced)
        || after_verb.is_some_and(|next| next.role == Role::Be || next.gap == Some(Joint::Colon))
}

/// "I want Blue to", "Blue's gang is going to", "the task force will probably".
fn has_another_subject(listener: &Listener, lead: Lead, before: &[&Word]) -> bool {
    let is_foretold = match before {
        [owner, side, ..] if side.role == Role::Followers && owner.owner().is_some() => {
            listener.is_anothers_seat(owner)
        }
        [the, ..] => the.key == "the" && matches!(lead, Lead::Hedged(_)) && !lead::has(before, Role::Me),
        [] => false,
    };
    is_foretold && lead::has(before, Role::Will)
        || matches!(lead, Lead::Strange(_)) && before.iter().skip(1).any(|word| listener.is_seat(word))
}

/// "Still painting my gangers" reports no figure, and "raid Port, we need the loot" is one raid.
fn is_an_idle_noun(head: &Head, fit: &Fit, words: &[Word], setting: Setting) -> bool {
    let is_no_figure = head.outline.reports
        && head.is_part()
        && fit.lead.iter().all(|at| words[*at].role != Role::Light)
        && head.at() > 1
        && !announces(head, fit, words, setting);
    let is_the_gain = head.trust == Trust::Synonym
        && words[..head.at()].last().is_some_and(|last| last.key == "the")
        && setting.previous.is_some_and(|previous| previous.head.outline.entry == head.outline.entry);
    fit.args.is_empty() && (is_no_figure || is_the_gain)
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
