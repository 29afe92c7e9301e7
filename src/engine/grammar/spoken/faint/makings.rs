//! Notices a sentence that has the makings of one order, speaks for its writer and has no sign of being talk, however
//! many of its words are strange.

use super::signs::{denies, makes_a_statement, opens_description, stands_alone, sums_up};
use crate::engine::grammar::spoken::account::Account;
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::{Ending, Role, is_in};
use crate::engine::grammar::spoken::fit::{Fit, fit};
use crate::engine::grammar::spoken::lead::Lead;
use crate::engine::grammar::spoken::lexicon::{Head, Trust};
use crate::engine::grammar::spoken::mend::Mender;
use crate::engine::grammar::spoken::outline::Outline;
use crate::engine::grammar::spoken::sentence::{Sentence, leads_in};
use crate::engine::grammar::spoken::word::Word;
use crate::engine::grammar::spoken::{Listener, values, verbless};

/// So many of an order's names, numbers and words make an attempt with nothing else to show it.
const FEWEST_PARTS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Writer,
    /// It is put as a command.
    Nobody,
    /// One that the game does not know, which may be what the writer calls their side: "the Syndicate".
    Unknown,
    Another,
}

pub fn account<'a>(listener: &Listener<'a>, sentence: &Sentence<'_, 'a>) -> Option<Account<'a>> {
    if sentence.words.iter().any(Word::is_of_another_time) {
        return None;
    }
    let mut clauses = (0..sentence.clauses.len()).filter(|clause| stands_alone(listener, sentence, *clause));
    match clauses.find_map(|clause| by_its_verb(listener, sentence, clause)) {
        Some(heard) => Some(Account { orders: vec![heard], ..Account::default() }),
        None => has_all_parts(listener, sentence).then(|| {
            verbless::with_likeliest(listener, sentence.words, None, "This has none of the game's verbs.".into())
        }),
    }
}

fn by_its_verb<'a>(listener: &Listener<'a>, sentence: &Sentence<'_, 'a>, clause: usize) -> Option<Heard<'a>> {
    let (words, start) = (sentence.body(clause), sentence.clauses[clause].body);
    let heads = sentence.clauses[clause].heads.iter().filter(|head| head.trust <= Trust::Synonym && listener.may_fit());
    let readings = heads.filter_map(|head| {
        let head = Head { places: head.places.iter().map(|place| place - start).collect(), ..head.clone() };
        let fit = Some(fit(listener, &head, words)).filter(|fit| Cut::new(&head, words, fit).is_meant(listener))?;
        let mut mender = Mender::new(listener, &head, words, fit);
        mender.mend_lead(Lead::Noun, None);
        mender.mend_parts(None);
        Some(mender.finish(None))
    });
    readings.min_by_key(Heard::strain)
}

/// A clause, cut at one of its verbs.
struct Cut<'c> {
    head: &'c Head<'c>,
    fit: &'c Fit,
    lead: &'c [Word<'c>],
    /// From the verb on.
    rest: &'c [Word<'c>],
}

impl<'c> Cut<'c> {
    fn new(head: &'c Head<'c>, words: &'c [Word<'c>], fit: &'c Fit) -> Self {
        let (lead, rest) = words.split_at(head.at());
        // "You can let Green go" is said to the GM.
        let permits = matches!(lead, [you, can] if you.key == "you" && is_in("can may", &can.key));
        Self { head, fit, lead: if permits { &[] } else { lead }, rest }
    }

    fn is_meant(&self, listener: &Listener) -> bool {
        let mut predicate = self.rest.iter().skip(1).take_while(|word| !opens_description(word));
        if self.lead.iter().any(denies) || predicate.any(makes_a_statement) {
            return false;
        }
        let (reports, wills) = (self.head.outline.reports, wills(self.lead));
        match self.subject(listener) {
            _ if reports && self.lead.iter().any(|word| word.key == "report") => self.has_substance(),
            Subject::Another => false,
            // "Dustgate is my choice".
            _ if self.is_state() => self.is_noun() && self.rest.len() == 1 && !self.fit.fronted.is_empty(),
            Subject::Writer if reports => self.has_substance() && !wills && !self.is_noun(),
            Subject::Nobody if reports && self.leads_with(Role::Light) => self.has_substance(),
            Subject::Writer | Subject::Nobody if wills => self.has_substance(),
            _ if self.lead.iter().chain(self.rest).any(Word::pleads) => true,
            _ if self.is_noun() => self.noun_is_meant(),
            Subject::Writer => self.has_substance() && !self.leads_with(Role::Like),
            Subject::Nobody => self.has_target() && self.head.ending != Ending::S || self.commands(),
            Subject::Unknown => self.has_target() || self.is_titled() && (self.has_substance() || self.is_own()),
        }
    }

    fn subject(&self, listener: &Listener) -> Subject {
        let opens = |word: &&Word| !leads_in(word) || matches!(word.role, Role::Me | Role::Will | Role::Light);
        match self.lead.iter().find(opens).map(|first| first.role) {
            _ if self.lead.iter().any(|word| listener.is_seat(word) || word.role == Role::Pronoun) => Subject::Another,
            Some(Role::Me) => Subject::Writer,
            None | Some(Role::Will | Role::Light) => Subject::Nobody,
            _ if self.lead.iter().any(|word| listener.is_seats_own(word)) => Subject::Another,
            Some(_) => Subject::Unknown,
        }
    }

    fn leads_with(&self, role: Role) -> bool {
        self.lead.iter().any(|word| word.role == role)
    }

    fn is_own(&self) -> bool {
        self.head.trust == Trust::Own
    }

    fn needs_nothing(&self) -> bool {
        self.is_own() && self.head.outline.parts.iter().all(|part| !part.is_required())
    }

    fn has_substance(&self) -> bool {
        self.fit.fitting > 0 || self.needs_nothing()
    }

    /// Whether a name or a number of the order follows the verb.
    fn has_target(&self) -> bool {
        self.fit.args.len() > self.fit.fronted.len() + usize::from(self.head.is_part())
    }

    /// "I am lost", "we have a deal".
    fn is_state(&self) -> bool {
        let looks_ahead = self.leads_with(Role::Will) || self.lead.iter().any(|word| word.key == "to");
        !looks_ahead && (self.leads_with(Role::Be) && self.head.ending != Ending::Ing || self.leads_with(Role::Have))
    }

    fn is_noun(&self) -> bool {
        let Some(last) = self.lead.last() else { return false };
        matches!(last.role, Role::Article | Role::Mine | Role::Link(_)) && last.key != "to" || last.owner().is_some()
    }

    /// "My challenge goes to Bob", "just a pass".
    fn noun_is_meant(&self) -> bool {
        let is_whole = match self.leads_with(Role::Mine) {
            true => self.is_own() && self.has_target(),
            false => self.needs_nothing() && self.fit.strays.is_empty(),
        };
        is_whole && self.lead.iter().all(leads_in)
    }

    /// "The Syndicate".
    fn is_titled(&self) -> bool {
        self.lead.windows(2).any(|pair| pair[0].key == "the" && pair[1].is_capitalised() && pair[1].key != "gm")
    }

    /// Whether it is a command with no clear target: "attack them", "collect from the best ones".
    fn commands(&self) -> bool {
        let is_its_link =
            |word: &Word| matches!(word.role, Role::Link(link) if self.head.outline.links.contains(&link));
        let has_object = match self.rest {
            [verb] => sums_up(verb),
            [_, object] if object.key == "it" => true,
            [_, object, ..] if is_in("him her them", &object.key) => true,
            [_, link, object] if link.key == "on" && is_in("him her them", &object.key) => true,
            rest if rest.iter().any(|word| word.role == Role::Vague) => true,
            [_, next, _, _, ..] => self.fit.fitting > 0 || is_its_link(next),
            _ => false,
        };
        self.head.ending == Ending::None && self.is_own() && has_object
    }
}

/// With no verb to go by, the words must fill every part that some order needs: "a caravan from Aster to Dan".
fn has_all_parts(listener: &Listener, sentence: &Sentence) -> bool {
    let is_talk = |clause: &usize| sentence.body(*clause).iter().any(|word| denies(word) || word.key == "has");
    let end = (0..sentence.clauses.len()).find(is_talk).map(|clause| sentence.clauses[clause].span.start);
    let words = &sentence.words[..end.unwrap_or(sentence.words.len())];
    let is_of_the_game = |at: &usize| {
        let word = &words[*at];
        values::is_value(listener.vocabulary, words, *at)
            || matches!(word.role, Role::Plain | Role::Followers)
                && listener.lexicon.has_word(word.key.trim_end_matches('s'))
    };
    let Some(first) = (0..words.len()).find(is_of_the_game) else { return false };
    let is_asked_for = words[0].role == Role::Light || wills(&words[..first]) || words.iter().any(Word::pleads);
    let is_anothers = words[..=first].iter().any(|word| listener.is_rival(word)) && !words.iter().any(Word::pleads);
    if is_anothers || !is_asked_for && (0..words.len()).filter(is_of_the_game).count() < 2 {
        return false;
    }
    // The first word is there twice, to stand in for the verb.
    let words: Vec<Word> = words.iter().take(1).chain(words).cloned().collect();
    let mut outlines = listener.lexicon.outlines.iter().filter(|_| listener.may_fit());
    outlines.any(|outline| fills(listener, outline, &words, is_asked_for))
}

fn fills(listener: &Listener, outline: &Outline, words: &[Word], is_asked_for: bool) -> bool {
    let fit = fit(listener, &Head::standing_in(outline), words);
    let is_target = |(part, value): &(usize, String)| {
        !outline.parts[*part].is_number() && listener.vocabulary.find("seat", value).is_none()
    };
    let is_full = fit.fitting >= FEWEST_PARTS && fit.args.len() > 1 || fit.fitting > 1 && fit.strays.is_empty();
    fit.is_whole(&outline.parts) && (is_full || is_asked_for && !outline.reports && fit.args.iter().any(is_target))
}

fn wills(lead: &[Word]) -> bool {
    let has = |role: Role| lead.iter().any(|word| word.role == role);
    has(Role::Will) || has(Role::Would) && has(Role::Like) || lead.iter().any(Word::pleads)
}
