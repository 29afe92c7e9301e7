//! The signs that words change an order, in its own sentence, in a bracket or in the next one.

use crate::engine::grammar::pattern::Kind;
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::{self, Joint, Role, is_in};
use crate::engine::grammar::spoken::mend::Doubt;
use crate::engine::grammar::spoken::outline::Part;
use crate::engine::grammar::spoken::sentence::leads_in;
use crate::engine::grammar::spoken::word::{Word, has, has_pair};
use crate::engine::grammar::spoken::{Listener, heading, numbers, values};

/// "not yet", "next turn" and "he said" are short, and a remark that only holds such a word is not.
pub const SHORT: usize = 3;

pub fn retraction(words: &[Word]) -> Option<Doubt> {
    let word = words.iter().find(|word| word.role == Role::Retracts)?;
    Some(Doubt::new(format!("'{}' seems to take it back.", word.text)))
}

/// Whether the words put an order off, or in doubt.
pub fn qualifies(words: &[Word]) -> bool {
    let is_small = |word: &Word| {
        leads_in(word)
            || word.role.marks_talk() && word.role != Role::Did
            || word.role == Role::Dated
            || word.key == "yet"
    };
    let is_caveat = |word: &Word| {
        matches!(word.role, Role::Not | Role::Later | Role::Past | Role::Hedge | Role::Dated | Role::Reports)
            && word.key != "knows"
    };
    let is_left_open = matches!(words, [who, choice]
        if is_in("gms your you", &who.key) && is_in("pick choice call choose decide", &choice.key));
    is_left_open || disowns(words) || words.len() <= SHORT && words.iter().all(is_small) && words.iter().any(is_caveat)
}

/// Whether the words say nothing but that the writer wavers, or gives no order.
pub fn disowns(words: &[Word]) -> bool {
    const SAID: &str = "iamnotsure hangon holdon letmethink betternot nah undo scrapthat disregard doesnotdecide \
        idoesnotdecide doesnotholdmetoit isthatwise isthatlegal isthatallowed wouldthatwork doesthatwork notanorder \
        thisisnotanorder intheory hypothetically forinstance thinkingaloud thinkingoutloud notetoself";
    let said = words.iter().filter(|word| !is_in("hmm actually oh um just", &word.key));
    words.len() <= 2 * SHORT && is_in(SAID, &said.map(|word| &*word.key).collect::<String>())
}

/// Whether they have a number beside one of these units, as in "I'm bringing 10 men".
pub fn counts(words: &[Word], is_unit: impl Fn(&str) -> bool) -> bool {
    let is_count = |number: &Word, unit: &Word| number.role == Role::Number && is_unit(&unit.key);
    words.windows(2).any(|pair| is_count(&pair[0], &pair[1]) || is_count(&pair[1], &pair[0]))
}

/// "leaving 12 at home" and "boss stays", about an order that says how many go.
pub fn holds_back(words: &[Word], order: &Heard) -> bool {
    let is_counted = |(part, value): &(usize, String)| {
        let part = &order.head.outline.parts[*part];
        part.is_number() && !is_in("day power", &part.name) && value != "all"
    };
    let leaves = match words {
        [_, verb] if is_in("stay stays", &verb.key) => true,
        [verb, ..] => is_in("leaving keeping", &verb.key),
        [] => false,
    };
    leaves && order.fit.args.iter().any(is_counted)
}

/// "Leave a few at home" and "don't send everyone", about an order that does not say how many go.
pub fn limits(words: &[Word], order: &Heard) -> bool {
    let counts_people = |part: &Part| part.labels.iter().any(|label| english::role(label) == Role::Followers);
    let is_a_limit = words.first().is_some_and(|first| is_in("leave keep", &first.key))
        && has(words, "home behind back")
        || has(words, "not") && has(words, "everyone everybody")
        || has_pair(words, "small", "force party group");
    is_a_limit && order.lacks(counts_people)
}

pub fn adds_to(listener: &Listener, words: &[Word], order: &Heard) -> bool {
    let parts = order.head.outline.parts.iter().enumerate().filter(|(index, _)| !order.fit.has(*index));
    parts.into_iter().any(|(_, part)| {
        let is_label = |key: &str| part.labels.iter().any(|label| english::is_same_noun(label, key));
        let has = |test: &dyn Fn(&Word) -> bool| words.iter().any(test);
        match &part.kind {
            Some(Kind::Choice(_)) => has(&|word| part.aliases.iter().any(|(key, _)| *key == word.key)),
            // "choose 1B3, and the scenario is a Shoot-Out", or is "something special".
            Some(kind) if !kind.is_number() => {
                let is_named = has(&|word| word.key == part.name) && !has(&|word| word.role.is_of_a_sentence());
                let is_given = (0..words.len()).any(|at| values::of(listener, &order.head, part, words, at).is_some());
                !part.marked
                    && !order.head.outline.reports
                    && (is_named || is_given)
                    && !has(&|word| word.role.marks_talk())
            }
            // "of whom six are gangers".
            Some(_) if !has(&|word| word.role.marks_talk()) => {
                has(&|word| {
                    word.role == Role::Number
                        || numbers::ordinal(&word.key).is_some()
                        || is_in("each apiece all half afew few enough", &word.key)
                }) && has(&|word| is_label(&word.key))
            }
            Some(_) => counts(words, is_label),
            None => {
                (0..words.len()).any(|at| values::spelt(part.labels.iter(), words, at, english::is_same_noun).is_some())
            }
        }
    })
}

/// Whether a sentence or a bracket puts the order before it on terms or in doubt, at whatever length.
pub fn unsettles(words: &[Word]) -> bool {
    let [first, rest @ ..] = words else { return false };
    let has_condition =
        rest.iter().any(|word| word.joint() == Some(Joint::If) || word.key == "justincase" || word.key == "should");
    let is_next = |keys: &str| rest.first().is_some_and(|next| is_in(keys, &next.key));
    let limits_it = |word: &Word| is_in("only onlyif stands applies depends depend assumes inthecasethat", &word.key);
    let is_on_terms = match &*first.key {
        "unless" => !has(words, heading::MANNERS),
        "depends" | "pending" | "tentative" | "undecided" | "provisional" | "tbc" | "tbd" => true,
        "might" | "may" | "could" => is_next("be") && rest.get(1).is_some_and(|it| it.role == Role::Number),
        "not" => is_next("if unless until"),
        "that" | "this" | "it" | "these" | "those" | "only" if rest.iter().take(3).any(limits_it) => {
            !has(words, "you your") && (has_condition || has(words, "depends depend assumes"))
        }
        "that" => {
            let is_put_off = matches!(rest, [_, link, time, ..] if link.key == "for" && time.role == Role::Later);
            is_next("is")
                && (is_put_off || rest.iter().take(3).any(|it| it.joint() == Some(Joint::If) || it.key == "justincase"))
        }
        "does" => has_pair(words, "not", "bother if") && has_condition,
        // "If he has upgraded, don't".
        "if" => matches!(rest, [_, .., does, not] if does.key == "does" && not.key == "not" && !does.follows_on()),
        key => {
            (is_in("makeit scrap swap skip cancel drop change", key) || first.role == Role::Retracts) && has_condition
        }
    };
    let is_unsure =
        words.windows(4).any(|it| it[0].key == "not" && it[1].key == "sure" && is_in("that this it", &it[3].key));
    is_on_terms || is_unsure || has_pair(words, "hold file", "that this") && has(words, "yet till until")
}

/// "Same for Cat", "do the same with my last action", "likewise Bob".
pub fn says_the_same(words: &[Word]) -> bool {
    let start = words.iter().take_while(|word| is_in("do the and then", &word.key)).count();
    let [same, next, ..] = &words[start..] else { return false };
    let is_said = is_in("likewise ditto", &same.key) && next.role != Role::Courtesy
        || same.key == "same" && matches!(next.role, Role::Link(_) | Role::Courtesy);
    is_said && !words.iter().any(|word| word.role == Role::Other)
}

/// "No, 600", "oops, I meant 6 thugs", "make it three times".
pub fn corrects_a_figure(listener: &Listener, words: &[Word]) -> bool {
    let corrects = |word: &Word| is_in("no nope sorry oops actually meant imean makeit makethat correction", &word.key);
    let (lead, figure) =
        words.split_at(words.iter().take_while(|word| corrects(word) || word.role == Role::Me).count());
    let is_unit = |word: &Word| word.role == Role::Courtesy || listener.lexicon.is_label(&word.key);
    lead.iter().any(corrects)
        && matches!(figure, [number, rest @ ..]
            if matches!(number.role, Role::Number | Role::Times(_)) && rest.iter().all(is_unit))
}
