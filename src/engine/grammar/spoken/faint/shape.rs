//! Notices an attempt by its shape alone, where no order can be made of it: "Ashby or Riga", "sort out an alliance".
//! It needs only one of the game's words, so it asks for a shape that talk seldom has.

use super::signs::{POINTING, denies, follows_talk, is_talk, undescribed};
use super::{grain, slips};
use crate::engine::grammar::spoken::english::{self, Ending, Joint, Role, is_in};
use crate::engine::grammar::spoken::lexicon::{Head, Trust};
use crate::engine::grammar::spoken::mend::Doubt;
use crate::engine::grammar::spoken::sentence::{Sentence, leads_in};
use crate::engine::grammar::spoken::word::{self, Word};
use crate::engine::grammar::spoken::{Listener, remark, request, values, wish};

/// Verbs that open a command, beside the light ones and the game's own.
const COMMANDS: &str = "sort go get scrap roll let consider pick find fix book add drop cancel repeat";

/// Words that open a remark, and look like the verb of a command.
const EXCLAIMING: &str = "nice good great lovely poor bad shame pity tough wow such quite typical beware watch mind \
    enjoy love hate respect credit kudos hat back death long down up message note question word comment lucky rotten \
    top";

/// What is wrong with it, where the shape itself says so.
pub fn fault(listener: &Listener, sentence: &Sentence) -> Option<Doubt> {
    let shape = Shape { listener, sentence };
    match shape.joint_after_bare_part() {
        Some(Joint::Or) => Some(Doubt::choice()),
        Some(Joint::If) => Some(Doubt::condition()),
        _ if remark::corrects_a_figure(listener, sentence.words) => Some(Doubt::correction()),
        _ if shape.wavers() => Some(Doubt::undecided()),
        _ if shape.corrects_a_name() => Some(Doubt::correction()),
        _ => shape.repeats_a_part().then(Doubt::partial_repeat),
    }
}

pub fn is_attempt(listener: &Listener, sentence: &Sentence) -> bool {
    let shape = Shape { listener, sentence };
    shape.reports()
        || shape.keeps_on()
        || shape.wishes_for_any()
        || slips::is_attempt(listener, sentence.words)
        || !sentence.clauses.is_empty() && is_a_strange_command(listener, sentence.body(0), sentence.words)
        || matches!(sentence.words, [same, seat, ..] if same.key == "sameas" && listener.is_seats_own(seat))
        || shape.pleads_on_condition()
        || (0..sentence.clauses.len()).any(|clause| shape.is_of_now(clause) && shape.is_meant(clause))
}

/// A short command whose verb the game lacks: "chase Blue out", "burgle their munitions".
pub fn is_a_strange_command(listener: &Listener, command: &[Word], sentence: &[Word]) -> bool {
    const LONGEST: usize = 9;
    let [verb, next, ..] = command else { return false };
    let rest = &command[1..];
    let is_bare = verb.role == Role::Plain
        && has_no_ending(verb)
        && !is_in(EXCLAIMING, &verb.key)
        && !values::is_name(listener.vocabulary, command, 0);
    let has_own_object = matches!(next.role, Role::Article | Role::Mine | Role::Vague)
        || is_in("their his her", &next.key)
        || listener.is_rival(next) && rest.len() > 1;
    // "Follow up MIME" has only a filler of the game's.
    let is_of_the_game = || {
        rest.iter().any(|word| listener.is_rival(word))
            || grain::is_of_the_game(listener, rest, &grain::of(listener, rest))
    };
    let has_object = has_own_object
        || matches!(next.role, Role::Link(_))
        || is_in("up out off", &next.key)
        || listener.lexicon.is_part(&next.key) && !listener.lexicon.is_verb(&next.key);
    let is_remark = |word: &Word| {
        word.role.is_of_a_sentence() && !matches!(word.role, Role::Vague | Role::Other) || word.is_of_another_time()
    };
    sentence.len() <= LONGEST
        && is_bare
        && has_object
        && !sentence.iter().any(is_remark)
        && !sentence.iter().all(Word::is_capitalised)
        && (has_own_object && grain::touches_the_game(listener, rest) || is_of_the_game())
}

struct Shape<'s, 'a> {
    listener: &'s Listener<'a>,
    sentence: &'s Sentence<'s, 'a>,
}

impl Shape<'_, '_> {
    fn is_name(&self, words: &[Word], at: usize) -> bool {
        values::is_name(self.listener.vocabulary, words, at)
    }

    fn names_the_game(&self, words: &[Word]) -> bool {
        grain::touches_the_game(self.listener, words)
    }

    /// Whether the sentence is about an order, and does not just announce those below.
    fn is_about_an_order(&self) -> bool {
        let words = self.sentence.words;
        let has = |keys: &str| words.iter().any(|word| is_in(keys, &word.key));
        !has(POINTING)
            && (has("action actions ap")
                || grain::is_of_the_game(self.listener, words, &grain::of(self.listener, words)))
    }

    /// Whether no punctuation parts a clause from the next.
    fn runs_on(&self, clause: usize) -> bool {
        clause + 1 < self.sentence.clauses.len() && self.sentence.whole(clause + 1)[0].follows_on()
    }

    /// Another time covers its whole sentence, but for a plea: "We played last night, please record the result".
    fn is_of_now(&self, clause: usize) -> bool {
        let words = self.sentence.body(clause);
        let reach = if words.iter().any(Word::pleads) { words } else { self.sentence.words };
        // "Visit whoever was attacked yesterday".
        let reach = reach
            .split(|word| word.role == Role::Vague || word.gap.is_some() && word.joint() == Some(Joint::If))
            .next()
            .unwrap_or_default();
        !reach.iter().any(Word::is_of_another_time)
    }

    /// "Same hexes as last time", "carry on as before", and "same as yesterday", which need not be the last turn.
    fn repeats_a_part(&self) -> bool {
        let lead =
            self.sentence.words.iter().take_while(|word| word.role == Role::Courtesy && word.key != "last").count();
        let [first, rest @ ..] = &self.sentence.words[lead..] else { return false };
        let has = |keys: &str| rest.iter().take(3).any(|word| is_in(keys, &word.key));
        let looks_back = rest.iter().take(4).any(|word| word.role == Role::Past);
        match &*first.key {
            "same" if looks_back && (self.names_the_game(&rest[..1]) || rest[0].role == Role::Number) => true,
            "same" | "sameas" | "repeat" => has("yesterday yesterdays") || looks_back && has("but except"),
            "last" => rest.first().is_some_and(|time| time.owner().is_some()) && has("again"),
            "give" | "use" | "i" | "we" if first.role != Role::Me || wish::is_stated(self.sentence.words) => {
                rest.iter().take(5).any(|word| word.key == "same")
                    && rest.iter().any(|word| word.role == Role::Past)
                    && self.names_the_game(rest)
            }
            "do" | "carry" => looks_back || has("same sameas asbefore"),
            _ => false,
        }
    }

    /// "I can't decide between a raid and a bribe".
    fn wavers(&self) -> bool {
        const WAVERING: &str = "notdecide notchoosebetween notsurewhether notsureyetwhether intwominds onthefence \
            weighingup mayormaynot tornbetween halfofme halftempted";
        let words = self.sentence.words;
        (0..words.len()).any(|at| values::runs(words, at).any(|(key, _)| is_in(WAVERING, &key)))
            && words.iter().any(|word| self.listener.grammar.has_verb(&word.key))
            && !words.iter().any(|word| word.is_of_another_time() || word.role == Role::Did && word.key != "tempted")
    }

    /// "Actually, make that Port".
    fn corrects_a_name(&self) -> bool {
        let words = self.sentence.words;
        let name = words.iter().position(|word| is_in("makethat meant", &word.key)).map(|at| at + 1);
        name.filter(|at| *at <= 3).is_some_and(|at| values::is_one_name(self.listener.vocabulary, &words[at..]))
    }

    /// "or" in "Riga or Port", and "if" in "2B3 if it is free". Before a comma, the name may be a greeting.
    fn joint_after_bare_part(&self) -> Option<Joint> {
        let joint = self.sentence.clauses.get(1)?.joint?;
        let goes_on = match joint {
            Joint::Or => self.sentence.words[0].key == "either" || self.is_bare_part(1),
            _ => self.runs_on(0),
        };
        (goes_on && self.is_bare_part(0) && self.is_of_now(0)).then_some(joint)
    }

    /// Whether a clause is nothing but a name or a choice.
    fn is_bare_part(&self, clause: usize) -> bool {
        let Listener { lexicon, vocabulary, .. } = self.listener;
        let words = self.sentence.body(clause);
        let start = words.iter().take_while(|word| leads_in(word) && !word.role.is_of_a_sentence()).count();
        match &words[start..] {
            [] => false,
            [only] if lexicon.is_choice(&only.key) || lexicon.is_label(&only.key) => true,
            rest => values::is_one_name(vocabulary, rest),
        }
    }

    fn is_meant(&self, clause: usize) -> bool {
        let body = self.sentence.body(clause);
        let words = request::asked_for(body).unwrap_or(body);
        match self.sentence.clauses[clause].joint {
            Some(Joint::If) => self.ends_in_an_order(clause),
            Some(Joint::Because) => false,
            Some(Joint::Dash) if matches!(words, [verb] if self.listener.lexicon.is_verb(&verb.key)) => true,
            _ if self.is_a_keyword() || self.states_a_part(words) || self.declares(clause) => true,
            _ if self.goes_on_with_talk(clause) => false,
            _ if self.is_the_writers(words) => true,
            _ if self.leaves_it_to_gm(clause, words) => true,
            _ => !is_talk(words) && (self.commands(clause, words) || self.is_titled(words)),
        }
    }

    fn goes_on_with_talk(&self, clause: usize) -> bool {
        let is_fresh = matches!(self.sentence.clauses[clause].joint, Some(Joint::So | Joint::But))
            || self.sentence.body(clause).iter().any(|word| word.pleads() || word.key == "instead")
            || wish::is_stated(self.sentence.body(clause));
        !is_fresh && follows_talk(self.listener, self.sentence, clause)
    }

    /// "Sort out an alliance", "get my boss somewhere safe".
    fn commands(&self, clause: usize, words: &[Word]) -> bool {
        let mut words = words.iter();
        let Some(verb) = words.find(|word| !matches!(word.role, Role::Courtesy | Role::Now)) else { return false };
        let is_light = verb.role == Role::Light && !verb.key.ends_with("ing") && verb.key != "have";
        let is_verb = is_light || is_in(COMMANDS, &verb.key) || self.listener.lexicon.is_verb(&verb.key);
        // The object of "go after Bob" and of "mark it as a win" is in the next clause.
        let next = self.sentence.clauses.get(clause + 1).and_then(|next| next.joint);
        let goes_on =
            words.clone().all(|word| word.key == "it") && next >= Some(Joint::Because) && self.runs_on(clause);
        let object = if goes_on { self.sentence.body(clause + 1) } else { words.as_slice() };
        let is_own = self.listener.grammar.has_verb(&verb.key);
        // "Extract me as soon as it is safe", "put me down as the winner, as long as Bob agrees".
        let has_condition = self.sentence.has_condition() && (is_own || is_in("putmedown putusdown mark", &verb.key));
        let has = |role: Role| object.iter().take(4).any(|word| word.role == role);
        let is_vague = has(Role::Vague) && is_own
            || is_in("use spend", &verb.key) && object.iter().any(|it| it.role == Role::Vague)
            || has(Role::All) && self.sentence.has_condition();
        is_verb
            && (self.names_the_game(object) || has_condition || is_vague || verb.key == "send" && has(Role::Followers))
    }

    /// "Pour all my Exp into it", "I have a scheme, make it work". Only a verb opens a clause and has an object.
    fn leaves_it_to_gm(&self, clause: usize, words: &[Word]) -> bool {
        let start = words.iter().take_while(|word| matches!(word.role, Role::Courtesy | Role::Now)).count();
        let is_command = match &words[start..] {
            [phrase, ..] if is_in("makeit putmedown putusdown", &phrase.key) => true,
            // "Silly me", "deal me in".
            [_, me] | [_, me, _] if is_in("me us", &me.key) => false,
            [verb, object, rest @ ..] => {
                let is_bare = has_no_ending(verb);
                let is_object =
                    matches!(object.role, Role::Article | Role::Mine | Role::All | Role::Pronoun | Role::Vague)
                        || is_in("their his", &object.key);
                // "consider it accepted".
                let is_done = matches!(rest, [last] if !english::presents(&last.key).is_empty()) && object.key == "it";
                matches!(verb.role, Role::Plain | Role::Light)
                    && !self.listener.is_rival(verb)
                    && !is_in("have shame", &verb.key)
                    && is_bare
                    && is_object
                    && (is_done
                        || object.role == Role::Vague
                        || verb.key == "let" && !rest.iter().any(|word| word.role == Role::Reports)
                        || !is_talk(rest))
            }
            _ => false,
        };
        let goes_on =
            clause > 0 && matches!(self.sentence.clauses[clause].joint, Some(Joint::And | Joint::Or | Joint::Then));
        is_command && !goes_on && self.is_about_an_order()
    }

    /// "We make some trouble in Poitou", "I'd like one of the easy Jobs", "a high die, please".
    fn is_the_writers(&self, words: &[Word]) -> bool {
        let (lead, rest) = words.split_at(words.iter().take_while(|word| leads_in(word)).count());
        let has = |role: Role| lead.iter().any(|word| word.role == role);
        let is_state = has(Role::Be) || has(Role::Have) || has(Role::Like) != has(Role::Would);
        // Any other verb may be in the past: "we held Ashgate".
        let acts = has(Role::Light) || lead.last().is_some_and(|last| last.key == "offering");
        let wishes = (has(Role::Will) || has(Role::Like)) && rest.len() > 1;
        let is_anothers = matches!(rest, [seat, to, ..] if self.listener.is_seat(seat) && to.key == "to");
        let is_asked = words.iter().any(Word::pleads) || has(Role::Me) && acts || wishes;
        is_asked && !is_state && !is_anothers && !is_talk(rest) && self.names_the_game(words)
    }

    /// "The Kings hire a Hitman" and "Black Orchid will launder", where the title may be the writer's own side.
    fn is_titled(&self, words: &[Word]) -> bool {
        let [first, title, next, ..] = words else { return false };
        let is_strange = |at: usize| words[at].is_capitalised() && !self.is_name(words, at);
        let opens = first.key == "the" || first.role == Role::Plain && is_strange(0) && next.role == Role::Will;
        opens && is_strange(1) && title.key != "gm" && self.names_the_game(undescribed(&words[2..]))
    }

    /// "Bob, I challenge you", "if Bob attacks me I attack him back".
    fn declares(&self, clause: usize) -> bool {
        let [me, verb, object, ..] = self.sentence.body(clause) else { return false };
        let is_reported = self.sentence.words[..self.sentence.clauses[clause].body]
            .iter()
            .any(|word| matches!(word.role, Role::Reports | Role::Asks));
        me.role == Role::Me
            && self.listener.grammar.has_verb(&verb.key)
            && is_in("you him her them", &object.key)
            && !is_reported
    }

    /// "We finished in a draw", "the game ended as a tie". A report is the one order that is given in the past tense.
    fn reports(&self) -> bool {
        let words = self.sentence.words;
        let is_outcome = |at: usize| {
            let heads = self.listener.lexicon.heads(words, at);
            words[at - 1].key == "a" && heads.iter().any(|head| head.outline.reports && head.is_part())
        };
        let is_other_talk = |word: &Word| {
            denies(word) && word.role != Role::Did
                || matches!(word.role, Role::Will | Role::Would)
                || self.listener.is_rival(word)
        };
        // "Bob won our game".
        let is_of_ours = matches!(words, [seat, verb, our, ..]
            if self.listener.is_seat(seat) && our.key == "our" && self.listener.lexicon.is_choice(&verb.key));
        is_of_ours || (1..words.len()).any(is_outcome) && !words.iter().any(is_other_talk)
    }

    /// "atack" alone, and "caravan" where an order needs that word.
    fn is_a_keyword(&self) -> bool {
        let [only] = self.sentence.words else { return false };
        let mut parts = self.listener.lexicon.outlines.iter().flat_map(|outline| &outline.parts);
        let is_slip =
            |head: &Head| head.trust == Trust::Slip && head.verb.len() > 5 && only.key.len() + 1 >= head.verb.len();
        !only.is_capitalised() && self.listener.lexicon.guesses(self.sentence.words, 0).iter().any(is_slip)
            || only.role == Role::Plain
                && parts.any(|part| part.is_required() && part.kind.is_none() && part.name == only.key)
    }

    /// "Should the bribe fail, kindly try again", but not "please say if it fails".
    fn pleads_on_condition(&self) -> bool {
        let words = self.sentence.words;
        let opens_with_it = self.sentence.clauses.first().is_some_and(|first| first.joint == Some(Joint::If));
        let asks = words.iter().any(|word| word.pleads() || word.key == "kindly");
        opens_with_it && asks && !words.iter().any(|word| word.role == Role::Reports) && self.names_the_game(words)
    }

    /// "I'll have whichever hex is better".
    fn wishes_for_any(&self) -> bool {
        let words = self.sentence.words;
        let opening = &words[..words.len().min(5)];
        word::has_pair(opening, "want wants have like take", "whichever whatever")
            && matches!(opening[0].role, Role::Me | Role::Mine)
            && !opening.iter().any(|word| word.role == Role::Not || word.role == Role::Did)
            && self.is_of_now(0)
            && self.names_the_game(words)
    }

    /// "Keep attacking every day".
    fn keeps_on(&self) -> bool {
        let words = self.sentence.words;
        let is_ongoing = |head: &Head| head.ending == Ending::Ing && head.trust == Trust::Own;
        words.len() > 1 && words[0].key == "keep" && self.listener.lexicon.heads(words, 1).iter().any(is_ongoing)
    }

    /// "Site is 2B2".
    fn states_a_part(&self, words: &[Word]) -> bool {
        let [heading, is, _, ..] = words else { return false };
        is.key == "is"
            && heading.role == Role::Plain
            && !self.listener.lexicon.headings(&words[..1], 0).is_empty()
            && self.is_name(words, 2)
    }

    /// "If Green won't deal bomb Poitou", where the comma is missing.
    fn ends_in_an_order(&self, clause: usize) -> bool {
        let condition = &self.sentence.clauses[clause];
        let words = self.sentence.body(clause);
        condition.heads.iter().filter(|head| head.ending == Ending::None).any(|head| {
            let (before, order) = words.split_at(head.at() - condition.body);
            let ends_condition =
                matches!(before, [_, .., last] if last.role == Role::Plain && !self.listener.is_rival(last))
                || matches!(before, [only] if only.role == Role::Did);
            let has_fallback = self.sentence.words.iter().any(|word| word.key == "otherwise");
            let is_whole = has_fallback || self.sentence.clauses.len() == 1 && self.names_the_game(&order[1..]);
            // "If he ambushes fall back, if not open fire".
            let has_no_main = self.sentence.clauses.iter().all(|clause| clause.joint == Some(Joint::If));
            ends_condition && (is_whole || has_no_main && head.places.len() > 1)
        })
    }
}

/// As a verb has none in a command.
pub fn has_no_ending(word: &Word) -> bool {
    english::stems(&word.key).len() == 1 && english::presents(&word.key).is_empty()
}
