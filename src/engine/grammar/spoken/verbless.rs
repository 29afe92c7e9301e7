//! Notices an attempt that has none of the game's verbs: "2A2 2A3 2B2", "I'll nuke Port".

use super::account::Account;
use super::clause::{Heard, Setting};
use super::english::{self, Link, Role};
use super::fit::fit;
use super::lexicon::Head;
use super::mend::{Doubt, Mender};
use super::outline::Outline;
use super::sentence::{Sentence, leads_in};
use super::word::Word;
use super::{Listener, values, wish};
use crate::engine::grammar::fold;
use crate::engine::words;

const MOST_WORDS: usize = 24;

/// What a word could be to some order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Name,
    Seat,
    Number,
    Label,
    Small,
    Stranger,
}

pub fn account<'a>(listener: &Listener<'a>, sentence: &Sentence<'_, 'a>, setting: Setting) -> Option<Account<'a>> {
    let words = sentence.words;
    let talks_beyond = |allowed: &[Role]| words.iter().any(|word| is_talk(word) && !allowed.contains(&word.role));
    if let Some(order) = (!talks_beyond(&[Role::Have])).then(|| wished_for(listener, words)).flatten() {
        return Some(Account { orders: vec![order], ..Account::default() });
    }
    let allowed: &[Role] = if wish::has_it_done(words) { &[Role::Have, Role::Did] } else { &[] };
    if words.len() > MOST_WORDS || talks_beyond(allowed) || matches!(setting.ending, Some(',' | ':')) {
        return None;
    }
    // "Military +2, trading +1".
    let clauses = || {
        let orders: Option<Vec<Heard>> =
            (0..sentence.clauses.len()).map(|at| without_verb(listener, sentence.body(at))).collect();
        orders.filter(|orders| orders.iter().all(|order| !values::has_name(listener.vocabulary, &order.words)))
    };
    if let Some(orders) = without_verb(listener, words).map(|order| vec![order]).or_else(clauses) {
        return Some(Account { orders, ..Account::default() });
    }
    let survey = Survey { listener, words, uses: uses(listener, words) };
    let stranger = survey.uses.iter().find(|(_, found)| *found == Use::Stranger).map(|(at, _)| *at);
    let why = match stranger {
        None => survey.lacks_only_a_verb().then(|| "This does not say what to do.".to_owned())?,
        Some(at) if !survey.has_strange_verb(at, setting) => return None,
        Some(at) if listener.lexicon.is_verb(&words[at].key) || words[at].owner().is_some() => {
            format!("It is unclear what is meant by '{}'.", words[at].text)
        }
        Some(at) => format!("No order '{}'.", words[at].text),
    };
    Some(with_likeliest(listener, words, stranger, why))
}

fn is_talk(word: &Word) -> bool {
    word.role.marks_talk() || matches!(word.role, Role::Chat | Role::Greeting | Role::Have | Role::Dated)
}

/// A sentence, with what each of its words could be.
struct Survey<'s, 'a> {
    listener: &'s Listener<'a>,
    words: &'s [Word<'a>],
    uses: Vec<(usize, Use)>,
}

impl Survey<'_, '_> {
    fn count(&self, wanted: Use) -> usize {
        self.uses.iter().filter(|(_, found)| *found == wanted).count()
    }

    fn has(&self, role: Role) -> bool {
        self.words.iter().any(|word| word.role == role)
    }

    fn lacks_only_a_verb(&self) -> bool {
        let is_small = |word: &Word| word.role != Role::Number || word.text.len() <= 2;
        let lists_numbers =
            self.count(Use::Number) > 1 && self.words.iter().all(is_small) && self.listener.lexicon.lists_numbers();
        let pays = self.words.iter().any(|word| word.text.starts_with('$')) && self.count(Use::Seat) > 0;
        let has_parts = pays
            || self.count(Use::Name) > 0
            || self.count(Use::Number) > 0 && self.count(Use::Label) > 0
            || lists_numbers;
        let has_own_verb = self.has(Role::Be) && !self.has(Role::Will)
            || self.has(Role::Like) && !self.has(Role::Would)
            || self.has(Role::Will) && self.words[0].role == Role::Plain;
        has_parts && !has_own_verb
    }

    /// Whether the first word that the game does not know, at `at`, was meant as an order's verb.
    fn has_strange_verb(&self, at: usize, setting: Setting) -> bool {
        let words = self.words;
        let wills = words[..at].iter().any(|word| word.role == Role::Will || word.key == "please");
        let acts = english::alike(&words[at].key).is_some();
        let named = self.count(Use::Name) + self.count(Use::Seat) + usize::from(acts) * self.count(Use::Label);
        let is_terse = self.count(Use::Stranger) == 1
            && !words[at].is_capitalised()
            && at == 0
            && self.count(Use::Name) > 0
            && words.len() <= 3;
        let stands_first =
            self.uses.iter().find(|(_, found)| *found != Use::Small).is_some_and(|(first, _)| *first == at);
        let is_verb = stands_first && self.count(Use::Stranger) <= 3 && (acts || wills || setting.listed || is_terse);
        let is_order = is_verb || wish::has_it_done(words) || has_shape_of_order(words, &self.uses);
        is_order && named > 0 && (wills || !self.has(Role::Be))
    }
}

/// Whether it opens as a command or with "we" does, and has enough in it of what orders are made of.
fn has_shape_of_order(words: &[Word], uses: &[(usize, Use)]) -> bool {
    let count = |wanted: Use| uses.iter().filter(|(_, found)| *found == wanted).count();
    let values = count(Use::Name) + count(Use::Seat) + count(Use::Number) + count(Use::Label);
    let commands = match uses {
        [(_, Use::Stranger), (_, next), ..] => *next != Use::Stranger,
        _ => words[0].role == Role::Light,
    };
    let is_mine = matches!(words[0].role, Role::Me | Role::Mine) && !words.iter().any(|word| word.role == Role::Like);
    let is_anothers = |(at, found): &(usize, Use)| {
        *found == Use::Seat && (*at == 0 || words.get(at + 1).is_some_and(|next| next.key == "to"))
    };
    if uses.iter().any(is_anothers) {
        return false;
    }
    let has_enough = values >= 2 && (commands || is_mine || count(Use::Name) > 1) && values > count(Use::Seat);
    count(Use::Stranger) <= 3 && (has_enough || commands && count(Use::Name) > 0 && words.len() > 3)
}

fn uses(listener: &Listener, words: &[Word]) -> Vec<(usize, Use)> {
    let mut uses = Vec::new();
    let mut at = 0;
    while let Some(word) = words.get(at) {
        let name = values::name_length(listener.vocabulary, words, at);
        let found = match name {
            _ if listener.is_seat(word) => Use::Seat,
            Some(length)
                if listener.vocabulary.find("seat", &super::mend::quoted(&words[at..at + length])).is_some() =>
            {
                Use::Seat
            }
            Some(_) => Use::Name,
            None if word.owner().is_some_and(|name| listener.vocabulary.knows(&fold(name))) => Use::Seat,
            None if word.role == Role::Number => Use::Number,
            None if is_part_of_a_cell(listener, word) => Use::Name,
            None if listener.lexicon.is_choice(&word.key) => Use::Label,
            None if listener.lexicon.is_label(&word.key) => Use::Label,
            None if leads_in(word) || matches!(word.role, Role::All | Role::Times(_)) => Use::Small,
            None if at > 0 && listener.lexicon.has_word(&word.key) && !listener.lexicon.is_verb(&word.key) => {
                Use::Small
            }
            None => Use::Stranger,
        };
        uses.push((at, found));
        at += name.unwrap_or(1);
    }
    uses
}

/// "B4", on a map that has 1B4.
fn is_part_of_a_cell(listener: &Listener, word: &Word) -> bool {
    let mut names = listener.vocabulary.kinds().flat_map(|known| known.keys());
    matches!(word.key.as_bytes(), [b'a'..=b'z', b'0'..=b'9'])
        && listener.may_search()
        && names.any(|name| name.len() == 3 && name.ends_with(&word.key))
}

/// Suggests the order that the words would make, if only one has room for them all.
pub fn with_likeliest<'a>(
    listener: &Listener<'a>,
    words: &[Word<'a>],
    verb: Option<usize>,
    why: String,
) -> Account<'a> {
    let after_verb = &words[verb.map_or(0, |verb| verb + 1)..];
    let mut fits = filled(listener, listener.lexicon.outlines.iter(), after_verb);
    if fits.iter().any(|heard| listener.is_wanted(heard.head.outline)) {
        fits.retain(|heard| listener.is_wanted(heard.head.outline));
    }
    let orders = || words::either(fits.iter().filter_map(|heard| heard.order.as_deref()));
    let doubt = match fits.len() {
        0 => Doubt { why: format!("{why} Reply 'help' for the list of orders."), advises: true },
        1 => Doubt::new(why),
        2..=6 => Doubt { why: format!("{why} You could write: {}", orders()), advises: true },
        _ => Doubt { why: format!("{why} Start with the order's verb. Reply 'help' for the list."), advises: true },
    };
    let is_partial = fits.len() != 1;
    Account {
        orders: if is_partial { Vec::new() } else { fits },
        doubts: vec![doubt],
        is_partial,
        ..Account::default()
    }
}

/// The order that the words make by a pattern that has no verb, or with a plus sign for one: "military +2".
fn without_verb<'a>(listener: &Listener<'a>, words: &[Word<'a>]) -> Option<Heard<'a>> {
    let adds = words.iter().any(|word| word.role == Role::Number && word.text.starts_with('+'))
        || words.windows(2).any(|pair| pair[0].key == "up" && pair[1].key == "by");
    let can_add = |outline: &Outline| outline.parts.iter().any(|part| part.is_number() && part.takes(Link::By));
    let outlines = listener.lexicon.outlines.iter().filter(|outline| !outline.has_verb || adds && can_add(outline));
    let mut fits = filled(listener, outlines, words);
    fits.pop().filter(|only| {
        fits.is_empty()
            && (!only.head.outline.has_verb
                || words
                    .iter()
                    .any(|word| listener.lexicon.is_label(&word.key) || listener.lexicon.is_choice(&word.key)))
    })
}

/// The order that a wish can only be for. It has a word that the order needs, as "another caravan, please" does, or is a
/// list for an order that the game lets one `like`.
fn wished_for<'a>(listener: &Listener<'a>, words: &[Word<'a>]) -> Option<Heard<'a>> {
    let words = match words {
        [listed @ .., link, rank] if link.key == "as" && rank.key == "secondchoice" => listed,
        _ => words,
    };
    let is_wish = (wish::is_stated(words) || words.iter().any(Word::asks_for)) && words.len() <= MOST_WORDS;
    let mut fits = is_wish.then(|| filled(listener, listener.lexicon.outlines.iter(), words))?;
    let is_liked = |heard: &Heard| heard.fit.args.len() > 1 && heard.head.outline.is_liked();
    let is_named = |heard: &Heard| {
        let outline = heard.head.outline;
        outline.parts.iter().any(|part| part.is_required() && part.kind.is_none()) || counts_goods(listener, heard)
    };
    let verbless = listener.lexicon.outlines.iter().filter(|outline| !outline.has_verb);
    if let Some(order) = filled(listener, verbless, words).pop() {
        return Some(order);
    }
    match fits.iter().position(is_liked) {
        Some(liked) => Some(fits.swap_remove(liked)),
        None => fits.pop().filter(|only| fits.is_empty() && is_named(only)),
    }
}

/// "Ten more people on Cinder, please", but not "500 dollars, Bob, please".
fn counts_goods(listener: &Listener, heard: &Heard) -> bool {
    let has = |test: &dyn Fn(&Word) -> bool| heard.words.iter().any(test);
    has(&|word| word.role == Role::Number)
        && has(&|word| listener.lexicon.is_label(&word.key))
        && heard.words.iter().any(Word::asks_for)
        && !has(&|word| listener.is_rival(word) || word.key == "and")
        && !heard.head.outline.reports
}

/// Each order that has room for all the words, but for those that lead in.
fn filled<'a>(
    listener: &Listener<'a>,
    outlines: impl Iterator<Item = &'a Outline>,
    words: &[Word<'a>],
) -> Vec<Heard<'a>> {
    let is_lead = |(at, word): &(usize, &Word)| {
        let is_known = values::is_name(listener.vocabulary, words, *at)
            || word.role == Role::Followers && listener.lexicon.is_label(&word.key);
        leads_in(word) && !matches!(word.role, Role::Link(_) | Role::Hedge) && !is_known
    };
    // The first word stands in for the verb.
    let words: Vec<Word> = words
        .iter()
        .take(1)
        .chain(words.iter().enumerate().skip_while(is_lead).map(|(_, word)| word))
        .cloned()
        .collect();
    let fits = outlines.filter(|_| listener.may_fit()).filter_map(|outline| {
        let head = Head::standing_in(outline);
        let fit = Some(fit(listener, &head, &words)).filter(|fit| fit.strays.is_empty() && !fit.args.is_empty())?;
        let mut mender = Mender::new(listener, &head, &words, fit);
        mender.mend_parts(None);
        Some(mender.finish(None)).filter(Heard::is_sure)
    });
    let mut fits: Vec<Heard> = fits.collect();
    fits.dedup_by(|one, other| one.order == other.order);
    fits
}
