//! Tells a remark on an order from words that change it.

use super::clause::Heard;
use super::english::{self, Ending, Joint, Role};
use super::mend::{Doubt, quoted};
use super::sentence::leads_in;
use super::word::Word;
use super::{Listener, faint, heading, numbers, values};
use crate::engine::grammar::pattern::Kind;
use crate::engine::words::nearest;

/// "not yet", "next turn" and "he said" are short, and a remark that only holds such a word is not.
const SHORT: usize = 3;

pub fn retraction(words: &[Word]) -> Option<Doubt> {
    let word = words.iter().find(|word| word.role == Role::Retracts)?;
    Some(Doubt::new(format!("'{}' seems to take it back.", word.text)))
}

/// Whether the words put an order off, or in doubt.
fn qualifies(words: &[Word]) -> bool {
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
    let is_left_open = matches!(words, [who, choice] if english::is_in("gms your you", &who.key) && english::is_in("pick choice call choose decide", &choice.key));
    is_left_open || words.len() <= SHORT && words.iter().all(is_small) && words.iter().any(is_caveat)
}

/// Whether they have a number beside one of these units, as in "I'm bringing 10 men".
fn counts(words: &[Word], is_unit: impl Fn(&str) -> bool) -> bool {
    let is_count = |number: &Word, unit: &Word| number.role == Role::Number && is_unit(&unit.key);
    words.windows(2).any(|pair| is_count(&pair[0], &pair[1]) || is_count(&pair[1], &pair[0]))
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
                has(&|word| word.role == Role::Number || numbers::ordinal(&word.key).is_some())
                    && has(&|word| is_label(&word.key))
            }
            Some(_) => counts(words, is_label),
            None => {
                (0..words.len()).any(|at| values::spelt(part.labels.iter(), words, at, english::is_same_noun).is_some())
            }
        }
    })
}

/// Whether they could go on with the order's list, as "my second choice is the 2" does.
fn lengthens(listener: &Listener, words: &[Word], order: &Heard) -> bool {
    let lists = order.head.outline.parts.iter().filter(|part| part.repeats);
    let is_value = |part, at: usize| {
        words[at].role != Role::Article && values::of(listener, &order.head, part, words, at).is_some()
    };
    !words.iter().any(|word| word.role.marks_talk())
        && lists.into_iter().any(|part| (0..words.len()).any(|at| is_value(part, at)))
}

/// Why a clause that is no order cannot be passed over, after an order in its sentence.
pub fn harm(listener: &Listener, words: &[Word], joint: Option<Joint>, order: &Heard) -> Option<Doubt> {
    // "Claim Riga, Port as backup".
    if joint == Some(Joint::Because)
        && words.len() <= SHORT
        && words.iter().any(|it| english::is_in("backup spare", &it.key))
    {
        return Some(Doubt::new("This order has no second choice."));
    }
    if joint >= Some(Joint::Because)
        || words.iter().all(|word| {
            leads_in(word)
                && word.role != Role::Hedge
                && word.role != Role::Again
                && !english::is_in("place afew", &word.key)
        })
    {
        return None;
    }
    if joint == Some(Joint::Or) {
        return Some(Doubt::choice());
    }
    let goes_on = matches!(joint, Some(Joint::And | Joint::Then | Joint::Slash));
    let first = words.iter().find(|word| !leads_in(word));
    let is_verb = |at: usize| {
        english::alike(&words[at].key).is_some()
            || listener.lexicon.heads(words, at).iter().any(|head| head.ending == Ending::None)
    };
    let acts = words.iter().position(|word| !leads_in(word)).is_some_and(is_verb);
    let is_sentence = words
        .iter()
        .any(|word| word.role.is_of_a_sentence() && word.role != Role::Pronoun || word.role == Role::Greeting);
    let is_for_now = order.words.iter().any(|word| word.role == Role::Now);
    let is_put_off = words.iter().any(|word| word.role == Role::Later);
    let is_signed = joint == Some(Joint::Dash) || words.first().is_some_and(|first| first.role == Role::Courtesy);
    let has_value = (0..words.len()).any(|at| {
        matches!(words[at].role, Role::Number | Role::Times(_))
            || values::is_name(listener.vocabulary, words, at) && !(is_signed && listener.is_seat(&words[at]))
    });
    let has_verb = words.iter().any(|word| listener.lexicon.is_verb(&word.key));
    let is_cost = words.iter().any(|word| english::is_in(english::COSTS, &word.key));
    let has_subject = words.iter().any(|word| matches!(word.role, Role::Me | Role::Other | Role::Pronoun));
    let is_unfinished = match is_sentence {
        true if joint == Some(Joint::But) => {
            !is_put_off && !has_verb && words.iter().any(|word| word.role == Role::Not)
        }
        true => {
            goes_on && acts && !is_put_off
                || acts && has_value && !has_subject && !words.iter().any(|word| word.role.marks_talk())
                || joint == Some(Joint::Then) && !is_put_off && !has_subject
                // "and the one offered by Bob".
                || goes_on && has_value && matches!(words, [the, one, ..] if the.key == "the" && one.key == "one")
                || goes_on && lengthens(listener, words, order)
                || joint == Some(Joint::And)
                    && is_put_off
                    && !is_for_now
                    && !words.iter().any(|word| word.role == Role::Me)
        }
        false => goes_on || matches!(joint, Some(Joint::Colon | Joint::But)) || acts || has_value && !is_cost,
    };
    // "Bob beat me and took 2 gangers out".
    let reports_more = order.head.outline.reports
        && goes_on
        && has_value
        && words.iter().any(|word| listener.lexicon.is_label(&word.key));
    (qualifies(words)
        || words[0].bracket.is_some()
            && (matches!(words[0].role, Role::Hedge | Role::Vague) || words.len() == 1 && words[0].key == "ithink")
        || reports_more
        || words[0].bracket.is_some() && unsettles(words)
        || joint == Some(Joint::And) && !is_put_off && may_hide_an_order(listener, words)
        || says_the_same(words)
        || (goes_on || order.head.outline.reports && words.iter().any(|word| word.role == Role::Did))
            && !is_put_off
            && is_a_fragment(listener, words)
        || is_slip_of_name(listener, words, order)
        || goes_on && !is_put_off && is_a_vague_step(words)
        || is_bound_up(listener, words)
        || corrects_a_figure(listener, words)
        || adds_to(listener, words, order)
        || is_unfinished
        || first.is_some_and(|first| listener.is_slip_of_verb(first)))
    .then(|| Doubt::unclear(words))
}

/// After "and", what is said of a rival is seldom a mere remark: "and Green can walk free", "and let Fay have it".
fn may_hide_an_order(listener: &Listener, words: &[Word]) -> bool {
    let is_remark = |word: &Word| {
        matches!(word.role, Role::Not | Role::Chat | Role::Reports | Role::Greeting) && word.key != "tell"
    };
    words.iter().take(2).any(|word| listener.is_rival(word)) && !words.iter().any(is_remark)
}

/// It has the game's words and no subject of its own: "and his Captain", "territory seized".
fn is_a_fragment(listener: &Listener, words: &[Word]) -> bool {
    let is_of_a_clause = |word: &Word| {
        use Role::*;
        matches!(word.role, Me | Be | Have | Will | Would | Might | Not | Reports | Chat | Greeting | Asks)
            || english::is_in("he she they you it that was were had", &word.key)
    };
    let is_rivals = words.first().is_some_and(|first| listener.is_rival(first));
    !words.iter().any(is_of_a_clause) && !is_rivals && faint::touches_the_game(listener, words)
}

/// Whether a sentence or a bracket puts the order before it on terms or in doubt, at whatever length.
pub fn unsettles(words: &[Word]) -> bool {
    let [first, rest @ ..] = words else { return false };
    let has_condition =
        rest.iter().any(|word| word.joint() == Some(Joint::If) || word.key == "justincase" || word.key == "should");
    let is_next = |keys: &str| rest.first().is_some_and(|next| english::is_in(keys, &next.key));
    let has_pair = |one: &str, other: &str| {
        words.windows(2).any(|it| english::is_in(one, &it[0].key) && english::is_in(other, &it[1].key))
    };
    let is_on_terms = match &*first.key {
        "unless" => !words.iter().any(|word| english::is_in(heading::MANNERS, &word.key)),
        "depends" | "pending" | "tentative" | "provisional" | "tbc" | "tbd" => true,
        "might" | "may" | "could" => is_next("be") && rest.get(1).is_some_and(|it| it.role == Role::Number),
        "not" => is_next("if unless until"),
        "that" => {
            is_next("is") && rest.iter().take(3).any(|it| it.joint() == Some(Joint::If) || it.key == "justincase")
        }
        "does" => has_pair("not", "bother") && has_condition,
        key => english::is_in("makeit makethat scrap swap skip cancel drop change", key) && has_condition,
    };
    let is_unsure = words
        .windows(4)
        .any(|it| it[0].key == "not" && it[1].key == "sure" && english::is_in("that this it", &it[3].key));
    is_on_terms
        || is_unsure
        || has_pair("hold file", "that this") && words.iter().any(|it| english::is_in("yet till until", &it.key))
}

/// "Same for Cat", "do the same with my last action", "likewise Bob".
fn says_the_same(words: &[Word]) -> bool {
    let start = words.iter().take_while(|word| english::is_in("do the and then", &word.key)).count();
    matches!(&words[start..], [same, next, ..] if same.key == "likewise" || same.key == "same" && matches!(next.role, Role::Link(_) | Role::Courtesy))
        && !words.iter().any(|word| word.role == Role::Other)
}

/// "Goldmna" in "influence Glitch, Goldmna".
fn is_slip_of_name(listener: &Listener, words: &[Word], order: &Heard) -> bool {
    let kinds = order.head.outline.parts.iter().filter_map(|part| part.name_kind());
    let names = kinds.flat_map(|kind| listener.vocabulary.names(kind));
    let typed = quoted(&words[words.iter().take_while(|word| word.role == Role::Article).count()..]);
    words.len() <= SHORT
        && typed.len() > 4
        && !values::has_name(listener.vocabulary, words)
        && listener.may_search()
        && nearest(&typed, names).is_some()
}

/// Whether a clause is only a further name, as "and Port" is after a word that was not understood.
pub fn is_a_bare_name(listener: &Listener, words: &[Word]) -> bool {
    let start = words.iter().take_while(|word| word.role == Role::Article).count();
    start < words.len() && values::name_length(listener.vocabulary, words, start) == Some(words.len() - start)
}

/// "and on whoever she allies with", "and one somewhere safe", "and do whatever makes sense".
fn is_a_vague_step(words: &[Word]) -> bool {
    let opens = |first: &Word| {
        matches!(first.role, Role::Link(_) | Role::Number | Role::Light | Role::Article) || first.role == Role::Vague
    };
    words.first().is_some_and(opens) && words.iter().any(|word| word.role == Role::Vague)
}

/// "having first declared war" is a further order, and "..., launder is dull" or "that's all Green does" makes talk of one.
fn is_bound_up(listener: &Listener, words: &[Word]) -> bool {
    let is_verb = |word: &Word| english::presents(&word.key).iter().any(|verb| listener.grammar.has_verb(verb));
    match words {
        [having, rest @ ..] if having.key == "having" => rest.iter().take(2).any(is_verb),
        [verb, is, ..] if is.key == "is" && !verb.is_capitalised() && listener.grammar.has_verb(&verb.key) => {
            verb.gap == Some(Joint::Slash)
        }
        [that, _, all, seat, ..] => {
            that.key == "that" && english::is_in("all what", &all.key) && listener.is_seat(seat)
        }
        _ => false,
    }
}

/// Whether a clause that is no order may be a part of the next one, as "From our camp on Boreal," may, or an order that
/// is given by its noun: "A bribe, and then ...".
pub fn is_loose_part(listener: &Listener, words: &[Word], order: &Heard) -> bool {
    let has_value = values::has_value(listener.vocabulary, words);
    let is_placed = words.first().is_some_and(|first| matches!(first.role, Role::Link(_))) && has_value;
    let is_noun = matches!(words, [article, noun] if article.role == Role::Article && (listener.grammar.has_verb(&noun.key) || listener.lexicon.is_part(&noun.key)));
    // "On day four I slip away, extracting".
    let is_of_now = !words.iter().any(|word| word.role.is_of_a_sentence() && word.role != Role::Me);
    // "One last bribe, and then".
    let is_noun =
        is_noun || matches!(words, [one, .., noun] if one.key == "one" && listener.grammar.has_verb(&noun.key));
    let is_a_rise = words.iter().any(|word| word.role == Role::Number && word.text.starts_with('+'));
    (is_placed || is_noun || is_a_rise) && !words.iter().any(|word| word.role.is_of_a_sentence())
        || is_of_now && adds_to(listener, words, order)
}

/// Why a sentence of talk cannot be passed over, after one that gave this order.
pub fn amendment(listener: &Listener, words: &[Word], order: &Heard) -> Option<Doubt> {
    const LONGEST_CONDITION: usize = 8;
    let opens = |word: &&Word| word.joint().is_some();
    let is_condition = words.iter().take_while(opens).any(|word| word.joint() == Some(Joint::If))
        && words.len() <= LONGEST_CONDITION
        && words.iter().skip(1).all(Word::follows_on);
    // "Do that twice", "send them out today", but not "do it".
    let start = words.iter().take_while(|word| matches!(word.role, Role::Opener | Role::Courtesy)).count();
    let refers = matches!(&words[start..], [verb, it, more, ..] if verb.role == Role::Light && it.role == Role::Pronoun && !english::is_in("me us", &it.key) && more.follows_on() && more.role != Role::Courtesy);
    let repeats = words.iter().any(|word| matches!(word.role, Role::Times(_)))
        && words.iter().all(|word| leads_in(word) || matches!(word.role, Role::Times(_)));
    let changes = refers
        || unsettles(words)
        || says_the_same(words)
        || repeats
        || corrects_a_figure(listener, words)
        || names_another(listener, words, order)
        || qualifies(words)
        || is_condition
        || adds_to(listener, words, order);
    retraction(words).or_else(|| changes.then(|| Doubt::new(format!("'{}' seems to change it.", quoted(words)))))
}

/// "No, 600", "oops, I meant 6 thugs", "make it three times".
pub fn corrects_a_figure(listener: &Listener, words: &[Word]) -> bool {
    let corrects =
        |word: &Word| english::is_in("no nope sorry oops actually meant imean makeit makethat correction", &word.key);
    let (lead, figure) =
        words.split_at(words.iter().take_while(|word| corrects(word) || word.role == Role::Me).count());
    let is_unit = |word: &Word| word.role == Role::Courtesy || listener.lexicon.is_label(&word.key);
    lead.iter().any(corrects)
        && matches!(figure, [number, rest @ ..] if matches!(number.role, Role::Number | Role::Times(_)) && rest.iter().all(is_unit))
}

/// "Maybe 6", "no, Port", "Cat too", "1B3 as a backup": a few words with another value for one of the order's parts.
fn names_another(listener: &Listener, words: &[Word], order: &Heard) -> bool {
    const LONGEST: usize = 5;
    let marks = |word: &Word| {
        english::is_in("no nope or actually rather instead too also aswell backup spare", &word.key)
            || word.role == Role::Hedge
    };
    let is_value = |at: usize| {
        let mut parts = order.head.outline.parts.iter();
        !matches!(words[at].role, Role::Article | Role::Not)
            && parts.any(|part| values::of(listener, &order.head, part, words, at).is_some())
    };
    let is_chat = words.iter().any(|word| word.role.is_of_a_sentence() && word.role != Role::Not);
    words.len() <= LONGEST && !is_chat && words.iter().any(marks) && (0..words.len()).any(is_value)
}

/// The words without the brackets that only remark: "(1AP)", "[Turn 1]", "(should be cheap)".
pub fn unbracketed<'t>(listener: &Listener, words: Vec<Word<'t>>) -> Vec<Word<'t>> {
    if words.iter().all(|word| word.bracket.is_none()) {
        return words;
    }
    let mut kept: Vec<Word> = Vec::new();
    for group in words.chunk_by(|one, other| one.bracket == other.bracket) {
        let start = kept.len();
        if group[0].bracket.is_none() || !is_remark(listener, group, kept.is_empty()) {
            kept.extend(group.iter().cloned());
        }
        let stop = group.last().and_then(|last| last.stop);
        if let Some(last) = kept.last_mut() {
            last.stop = stop.or(last.stop);
        }
        if let Some(first) = kept.get_mut(start).filter(|first| first.bracket.is_some() && start > 0) {
            first.gap = first.gap.max(Some(Joint::Comma));
        }
    }
    kept
}

fn is_remark(listener: &Listener, words: &[Word], is_tag: bool) -> bool {
    let is_caveat =
        |word: &Word| matches!(word.role, Role::Joint(Joint::If | Joint::Or) | Role::Retracts | Role::Times(_));
    let is_date = words.iter().all(|word| word.role == Role::Dated && word.key.ends_with(|c: char| c.is_ascii_digit()));
    let is_price = |word: &Word| english::is_in(english::COSTS, &word.key) || word.text.starts_with('$');
    // Odds and the numbers of rules, "33%" and "8.4", are no part in most games.
    let is_count = |number: &String| {
        let mut parts = listener.lexicon.outlines.iter().flat_map(|outline| &outline.parts);
        !number.contains(['%', '.', '/'])
            || parts.any(|part| part.kind.as_ref().is_some_and(|kind| kind.number(number).is_some()))
    };
    let is_games = |at: usize| match &words[at].number {
        Some(number) => words[at].role == Role::Number && (is_count(number) || words[at].text.len() > 4),
        None => listener.lexicon.has_word(&words[at].key) || values::is_name(listener.vocabulary, words, at),
    };
    // "(maybe 6)", "(whichever day he goes in)".
    let leaves_open = matches!(words, [first, next, ..]
        if first.role == Role::Hedge && next.role == Role::Number || first.role == Role::Vague && listener.lexicon.is_label(&next.key));
    let is_unsure = matches!(words, [think, rest @ ..] if think.key == "ithink" && rest.first().is_none_or(|next| !next.follows_on()));
    if unsettles(words)
        || leaves_open
        || is_unsure && words.len() > 1
        || words[0].text.contains('/') && listener.lexicon.lists_numbers()
    {
        return false;
    }
    if words.iter().any(is_caveat) || qualifies(words) && !is_date {
        return false;
    }
    let acts = words.iter().find(|word| !leads_in(word)).is_some_and(|first| listener.lexicon.is_verb(&first.key));
    let is_signature = is_tag && words.iter().all(|word| listener.is_seat(word) || word.role == Role::Now);
    let is_heading = is_tag
        && words.last().is_some_and(|last| last.role == Role::Opener || words.len() == 1 && last.role == Role::Did);
    if is_signature
        || is_heading
        || words.iter().any(is_price) && !acts && !counts(words, |key| listener.lexicon.is_label(key))
    {
        return true;
    }
    // "escorted" may be the game's own word, and no past tense.
    let is_sentence = words.iter().any(|word| {
        word.role.is_of_a_sentence()
            && word.key != "them"
            && !(word.role == Role::Did && word.key.ends_with("ed") && listener.lexicon.has_word(&word.key))
    });
    let has_part = counts(words, |key| listener.lexicon.is_label(key))
        || words.iter().any(|word| listener.lexicon.is_label(&word.key)) && !is_sentence;
    let is_parts = !is_sentence && (0..words.len()).find(|at| !leads_in(&words[*at])).is_some_and(is_games);
    !(acts || has_part || is_parts)
}
