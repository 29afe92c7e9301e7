//! What the talk so far in a sentence makes of an order after it.

use super::clause::Heard;
use super::colour::ALTERING;
use super::english::{Joint, Role, is_in};
use super::sentence::{Sentence, leads_in};
use super::word::{self, Word};
use super::{Listener, remark, roles};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Talk {
    #[default]
    None,
    /// "Hi Sam", "Sorry I'm late".
    Greeting,
    Chat,
    /// It denies, or is about others: a bare verb goes on with it.
    Aside,
    /// It is about another time, or reports somebody's words: everything goes on with it.
    Elsewhere,
}

#[derive(Default)]
pub struct Scope {
    talk: Talk,
    /// Whether the talk has had a verb of the game's, another person or a doubt in it.
    is_pointed: bool,
    /// Whether a later verb could go on with it, as with "blue will".
    is_open: bool,
    /// Whether it has a verb that a command could go on with, as in "I won't raid Port, bomb Riga or ...".
    may_go_on: bool,
    /// Whether its last clause may say when, or on what terms: "from April", "with enough cash".
    sets_terms: bool,
    /// Whether it interrupts a row of orders, and may have ended.
    may_be_over: bool,
    /// Whether its last clause is a reason that no verb could go on with: "because it is cheap".
    is_a_state: bool,
}

pub enum Standing {
    Order,
    Unclear,
    Talk,
}

impl Scope {
    /// Whether there has been no talk to speak of.
    pub fn is_clear(&self) -> bool {
        self.talk <= Talk::Greeting || self.may_be_over
    }

    pub fn is_elsewhere(&self) -> bool {
        self.talk == Talk::Elsewhere
    }

    /// Takes up a row of orders again at an "and" or a "then": "launder, I'm short, and claim Riga".
    pub fn resume(&mut self, has_comma: bool) {
        match (has_comma || self.is_a_state, self.is_open) {
            _ if self.talk == Talk::Elsewhere => {}
            (true, false) => *self = Self::default(),
            (false, true) => {}
            _ => self.may_be_over = true,
        }
    }

    /// Takes in a clause that is no order.
    pub fn add(&mut self, listener: &Listener, sentence: &Sentence, clause: usize, follows_order: bool) {
        let words = sentence.body(clause);
        let joint = sentence.clauses[clause].joint;
        let next = sentence.clauses.get(clause + 1).and_then(|next| next.joint);
        let talk = match joint {
            // "Draw Ashgate, which Green suggested, and".
            Some(Joint::Because)
                if follows_order && !words.iter().any(Word::is_of_another_time) && next == Some(Joint::And) =>
            {
                Talk::Aside
            }
            _ if is_elsewhere(words, next) && sentence.whole(clause)[0].key != "sameas" => Talk::Elsewhere,
            Some(Joint::If) => Talk::Chat,
            Some(Joint::Because) if follows_order => Talk::Aside,
            Some(Joint::Because) => Talk::Greeting,
            _ => kind(listener, words, next == Some(Joint::Colon)),
        };
        // "Sorry I'm late" is one greeting.
        let goes_on_greeting = self.talk == Talk::Greeting && talk == Talk::Chat && joint == Some(Joint::Subject);
        if !goes_on_greeting {
            self.talk = self.talk.max(talk);
        }
        let is_pointed = |word: &Word| {
            let is_other = listener.is_seat(word) || word.owner().is_some();
            is_other
                || matches!(
                    word.role,
                    Role::Other | Role::Vague | Role::Reports | Role::Hedge | Role::Asks | Role::Might
                )
        };
        self.may_be_over = false;
        self.sets_terms = words.first().is_some_and(|first| is_in("from with under over above below", &first.key))
            || qualifies_all(words)
            || remark::disowns(words) && !word::has(words, "nah hang hold scrap disregard undo")
            || is_some_time_now(words);
        self.may_go_on |= sentence.clauses[clause].has_verb() && (has(words, Role::Not) || !has(words, Role::Did))
            || matches!(words, [only] if only.role == Role::Not)
            || words.iter().any(|word| matches!(word.role, Role::Will | Role::Would | Role::Might) || word.key == "to");
        // "Wait a while" and "they retaliate" are steps of their own, where "it suits me" is only a remark.
        let is_remark = joint == Some(Joint::Because)
            || words.first().is_some_and(|first| first.role == Role::Me || is_in("it that", &first.key));
        let has_verb = sentence.clauses[clause].has_verb();
        let looks_ahead =
            words.iter().any(|word| matches!(word.role, Role::Will | Role::Would | Role::Might) && word.key != "gets");
        self.is_open |= match joint == Some(Joint::Because) && follows_order {
            // "Launder so I can afford it, then claim Riga", but not "... because Blue will raid Port and bomb Riga".
            true => has_verb && (has(words, Role::Not) || looks_ahead && !has(words, Role::Me)),
            false => !is_remark || has_verb || looks_ahead,
        };
        self.is_a_state = joint == Some(Joint::Because)
            && matches!(words, [it, is, _, ..] if it.key == "it" && is.role == Role::Be)
            && !words.iter().any(|word| word.key == "to");
        self.is_pointed |= sentence.clauses[clause].has_verb() || words.len() == 1 || words.iter().any(is_pointed);
    }

    /// `is_conditional` says that the sentence has had an "if".
    pub fn standing(&self, heard: &Heard, joint: Option<Joint>, is_conditional: bool) -> Standing {
        let is_mine = heard.lead_has(Role::Me);
        let is_for_now = has(&heard.words, Role::Now);
        let turns = matches!(joint, Some(Joint::So | Joint::But));
        let goes_on = matches!(joint, Some(Joint::And | Joint::Then | Joint::Or | Joint::Subject));
        // "No money left, launder twice", but not "Nice try, rat" or "I won't raid Port, bomb Riga or ...".
        let has_substance =
            heard.fit.fitting > 0 || heard.times > 1 || heard.head.places.len() > 1 || heard.head.verb == "pass";
        let is_fresh = matches!(joint, Some(Joint::Comma | Joint::Dash)) && has_substance && !self.is_pointed;
        match self.talk {
            Talk::None | Talk::Greeting => Standing::Order,
            _ if heard.fit.fitting == 0 && !heard.is_sure() && !self.may_be_over && !heard.lead_has(Role::Will) => {
                Standing::Talk
            }
            Talk::Elsewhere if is_for_now && !goes_on => Standing::Order,
            // "I'll need cash next turn, so launder".
            Talk::Elsewhere if joint == Some(Joint::So) && !heard.lead_has(Role::Will) => Standing::Unclear,
            Talk::Elsewhere => Standing::Talk,
            // "I'm away for round 3, so I'll pass then".
            _ if self.sets_terms || heard.words.last().is_some_and(|last| last.key == "then") => Standing::Unclear,
            _ if is_conditional || turns || is_fresh => Standing::Order,
            Talk::Aside if is_mine && !goes_on => Standing::Order,
            // "No wars from me, just launder".
            Talk::Aside
                if self.may_be_over
                    || joint == Some(Joint::Comma) && is_in("just only simply", &heard.words[0].key) =>
            {
                Standing::Unclear
            }
            // "They picked the wrong street, spring the ambush".
            Talk::Aside if !self.may_go_on && joint == Some(Joint::Comma) && heard.is_sure() => Standing::Unclear,
            Talk::Aside if !is_mine && (goes_on || joint == Some(Joint::Colon) || self.is_pointed) => Standing::Talk,
            Talk::Chat if is_mine && joint != Some(Joint::Subject) => Standing::Order,
            Talk::Aside | Talk::Chat => Standing::Unclear,
        }
    }
}

fn has(words: &[Word], role: Role) -> bool {
    words.iter().any(|word| word.role == role)
}

/// "Next turn,", "Turn 7:", "Blue thinks".
fn is_elsewhere(words: &[Word], next: Option<Joint>) -> bool {
    let is_heading = next == Some(Joint::Colon);
    if is_heading && proclaims(words) {
        return false;
    }
    let is_only_a_time = words.iter().all(|word| word.role == Role::Past || leads_in(word))
        || words.first().is_some_and(|first| first.role == Role::Past && first.key == "back");
    let is_later = has(words, Role::Later) && !has(words, Role::Other) && !is_some_time_now(words)
        || has(words, Role::Dated) && is_heading;
    let runs_on =
        next == Some(Joint::Subject) || is_heading || words.last().is_some_and(|last| last.role == Role::Reports);
    let foretells = has(words, Role::Will) && !has(words, Role::Mine) && !has(words, Role::Me);
    let reports = has(words, Role::Reports) || has(words, Role::Asks) || foretells;
    let is_only_a_time =
        is_only_a_time || next == Some(Joint::Subject) && words.last().is_some_and(|last| last.key.ends_with("ago"));
    is_later || has(words, Role::Past) && is_only_a_time || runs_on && reports
}

/// "Not yet", "on turn 5", "another time", "anything" before "but".
fn qualifies_all(words: &[Word]) -> bool {
    match words {
        [anything] => anything.key == "anything",
        [not, when] if not.key == "not" => when.role == Role::Now || when.key == "yet",
        [link, dated] if matches!(link.role, Role::Link(_)) => dated.role == Role::Dated,
        [a, fallback] if a.key == "a" => is_in("fallback backup", &fallback.key),
        [another, time] => another.key == "another" && is_in("time day", &time.key),
        _ => false,
    }
}

/// "Sometime late in the week".
fn is_some_time_now(words: &[Word]) -> bool {
    let mut later = words.iter().filter(|word| word.role == Role::Later);
    later.next().is_some_and(|only| is_in("sometime atsomepoint", &only.key))
        && later.next().is_none()
        && (has(words, Role::Now) || word::has_pair(words, "the", "week turn day"))
}

/// "Let the galaxy hear it", "know this".
fn proclaims(words: &[Word]) -> bool {
    let is_hearing = |word: &Word| is_in("hear heard know known", &word.key);
    let belongs = |at: usize| {
        is_hearing(&words[at]) || is_in("let the it this all be me ye", &words[at].key) || words[at - 1].key == "the"
    };
    words.first().is_some_and(|first| is_in("let hear know", &first.key))
        && words.iter().any(is_hearing)
        && (1..words.len()).all(belongs)
}

/// "We played last night" leads up to a result.
fn has_played(listener: &Listener, words: &[Word]) -> bool {
    let is_lately = |word: &Word| {
        word.role == Role::Now
            || word.is_weekday()
            || listener.is_seat(word)
            || is_in("lastnight yesterday on our the game battle finally", &word.key)
    };
    let words = &words[usize::from(words.first().is_some_and(|first| first.key == "we"))..];
    matches!(words, [played, rest @ ..] if is_in("played fought", &played.key) && rest.iter().all(is_lately))
}

fn kind(listener: &Listener, words: &[Word], is_heading: bool) -> Talk {
    let greets = has(words, Role::Greeting) || words.first().is_some_and(|first| roles::thanks(&first.key));
    let names_orders = words
        .iter()
        .any(|word| is_in("order orders action actions picks play plays status batrep logistics", &word.key));
    // "Quick one from the train:".
    let is_brief = word::has_pair(words, "quick short brief quiet simple easy", "one start turn week month day round");
    let is_mine = !words.iter().any(|word| word.role.marks_talk() || word.owner().is_some());
    let tells = has(words, Role::Will) || has(words, Role::Did) || words.iter().any(|word| listener.is_seat(word));
    // "Having declared war on Bob", "a route to Dan".
    let has_no_subject = matches!(words, [first, ..] if first.key == "having")
        || matches!(words, [a, _, link, _] if is_in("a an", &a.key) && matches!(link.role, Role::Link(_)));
    let is_about_others = tells && !has(words, Role::Me) && !is_heading && !has_no_subject;
    // "With a heavy heart", "under cover of night".
    let alters = |word: &Word| matches!(word.role, Role::Hedge | Role::Now) || is_in(ALTERING, &word.key);
    let is_manner = matches!(words, [link, next, ..]
        if link.key == "with" || link.key == "under" && next.key == "cover")
        && is_mine
        && !tells
        && !words.iter().any(alters);
    if greets
        || has_played(listener, words)
        || is_manner
        || is_heading && proclaims(words)
        || is_heading && (names_orders || is_brief) && is_mine
    {
        Talk::Greeting
    } else if words.iter().all(leads_in) && !has(words, Role::Hedge) {
        Talk::None
    } else if is_about_others || words.iter().any(|word| word.role.marks_talk() && word.role != Role::Did) {
        Talk::Aside
    } else {
        Talk::Chat
    }
}
