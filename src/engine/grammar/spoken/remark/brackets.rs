//! Words in brackets, which mostly only remark.

use super::signs::{counts, qualifies, unsettles};
use crate::engine::grammar::spoken::english::{self, Joint, Role, is_in};
use crate::engine::grammar::spoken::sentence::leads_in;
use crate::engine::grammar::spoken::word::{Word, has_pair};
use crate::engine::grammar::spoken::{Listener, numbers, values};

/// The words without the brackets that look like remarks, such as "(1AP)" and "[Turn 1]". Beside them, the words of
/// each bracket, to be held against the order once that is known.
pub fn unbracketed<'t>(listener: &Listener, words: Vec<Word<'t>>) -> (Vec<Word<'t>>, Vec<Vec<Word<'t>>>) {
    let mut asides = Vec::new();
    if words.iter().all(|word| word.bracket.is_none()) {
        return (words, asides);
    }
    let mut kept: Vec<Word> = Vec::new();
    for group in words.chunk_by(|one, other| one.bracket == other.bracket) {
        let start = kept.len();
        if group[0].bracket.is_none() || !is_remark(listener, group, kept.is_empty()) {
            kept.extend(group.iter().cloned());
        }
        asides.extend(group[0].bracket.map(|_| group.to_vec()));
        let stop = group.last().and_then(|last| last.stop);
        if let Some(last) = kept.last_mut() {
            last.stop = stop.or(last.stop);
        }
        // "[only if he comes] ambush".
        let follows_condition = start > 0 && kept[start - 1].bracket == Some(1) && kept[0].joint() == Some(Joint::If);
        if let Some(first) =
            kept.get_mut(start).filter(|first| first.bracket.is_some() && start > 0 || follows_condition)
        {
            first.gap = first.gap.max(Some(Joint::Comma));
        }
    }
    (kept, asides)
}

fn is_remark(listener: &Listener, words: &[Word], is_tag: bool) -> bool {
    let is_price = |word: &Word| is_in(english::COSTS, &word.key) || word.text.starts_with('$');
    let is_a_step = words.iter().take(2).any(|word| word.joint() == Some(Joint::Then))
        && (0..words.len()).take(3).any(|at| !listener.lexicon.heads(words, at).is_empty());
    let acts =
        is_a_step || words.iter().find(|word| !leads_in(word)).is_some_and(|it| listener.lexicon.is_verb(&it.key));
    let ranks =
        !is_tag && matches!(words, [only] if numbers::ordinal(&only.key).is_some() || only.key == "dothisfirst");
    let has_count = counts(words, |key| listener.lexicon.is_label(key));
    // "(spending a drama point)".
    let is_an_option = words.windows(2).any(|pair| listener.lexicon.is_label(&pair[0].key) && pair[1].key == "point");
    match () {
        _ if is_a_caveat(listener, words) => false,
        _ if is_tag && only_heads(listener, words) => true,
        _ if !is_tag && !has_count && gives_a_reason(listener, words) => true,
        _ if acts || ranks || has_count => false,
        _ => words.iter().any(is_price) && !is_an_option || !has_parts(listener, words),
    }
}

/// "(need the cash)", "(for the attack)", "(to sell)", "(Hacker +1)", "(50/50)".
fn gives_a_reason(listener: &Listener, words: &[Word]) -> bool {
    let is_a_bonus = |word: &Word| word.role == Role::Number && word.text.starts_with('+');
    let is_verb = |word: &Word| listener.lexicon.is_verb(&word.key) && !listener.lexicon.is_part(&word.key);
    match words {
        [need, _, ..] if need.key == "need" => !has_pair(words, "need", "to"),
        [link, the, noun] if is_in("for before", &link.key) && the.key == "the" => {
            is_verb(noun) || is_in(english::MONEY, &noun.key) || noun.key == "income"
        }
        [to, verb, ..] if to.key == "to" => is_verb(verb),
        [ready, to, verb] if ready.key == "ready" && to.key == "to" => is_verb(verb),
        [my, noun] if my.role == Role::Mine => listener.grammar.has_verb(&noun.key),
        [one, other] if is_a_bonus(one) || is_a_bonus(other) => {
            !words.iter().any(|word| listener.lexicon.is_choice(&word.key) || word.role == Role::Followers)
        }
        [odds] => odds.text == "50/50",
        _ => false,
    }
}

/// "(if it is free)", "(twice)".
fn is_a_caveat(listener: &Listener, words: &[Word]) -> bool {
    let changes =
        |word: &Word| matches!(word.role, Role::Joint(Joint::If | Joint::Or) | Role::Retracts | Role::Times(_));
    let is_date = words.iter().all(|word| word.role == Role::Dated && word.key.ends_with(|c: char| c.is_ascii_digit()));
    let may_be_a_list = words[0].text.contains('/') && listener.lexicon.lists_numbers();
    leaves_open(listener, words)
        || may_be_a_list
        || unsettles(words)
        || words.iter().any(changes)
        || qualifies(words) && !is_date
}

/// "(maybe 6)", "(whichever day he goes in)", "[amount to follow]".
pub fn leaves_open(listener: &Listener, words: &[Word]) -> bool {
    match words {
        [first, next, ..] if first.role == Role::Hedge && next.role == Role::Number => true,
        [first, next, ..] if first.role == Role::Vague => {
            listener.lexicon.is_label(&next.key) || first.key == "whichever"
        }
        [.., to, follow] if to.key == "to" && follow.key == "follow" => true,
        [first, next, ..] if first.key == "ithink" => !next.follows_on(),
        _ => false,
    }
}

/// "[Red]", "[Turn 1 orders]", "[Pinned]".
fn only_heads(listener: &Listener, words: &[Word]) -> bool {
    words.iter().all(|word| {
        listener.is_seat(word)
            || word.role == Role::Followers && words.len() > 1
            || word.role == Role::Now
            || listener.is_open_month(word)
    }) || words.last().is_some_and(|last| last.role == Role::Opener || words.len() == 1 && last.role == Role::Did)
}

/// Whether they are no sentence, and could be parts of an order.
fn has_parts(listener: &Listener, words: &[Word]) -> bool {
    let lexicon = listener.lexicon;
    // "escorted" may be the game's own word, and no past tense.
    let is_own = |word: &Word| word.role == Role::Did && word.key.ends_with("ed") && lexicon.has_word(&word.key);
    let is_sentence = words.iter().any(|word| word.role.is_of_a_sentence() && word.key != "them" && !is_own(word));
    // Odds and the numbers of rules, "33%" and "8.4", are no part in most games.
    let is_count = |number: &String| {
        let mut kinds = lexicon.outlines.iter().flat_map(|outline| &outline.parts).flat_map(|part| &part.kind);
        !number.contains(['%', '.', '/']) || kinds.any(|kind| kind.number(number).is_some())
    };
    let is_games = |at: usize| match &words[at].number {
        // "(one to cook)".
        Some(_) if words[at].key == "one" && words.len() > 2 && !values::has_name(listener.vocabulary, words) => false,
        Some(number) => words[at].role == Role::Number && (is_count(number) || words[at].text.len() > 4),
        None => lexicon.has_word(&words[at].key) || values::is_name(listener.vocabulary, words, at),
    };
    let has_label = words.iter().any(|word| lexicon.is_label(&word.key));
    !is_sentence && (has_label || words.iter().position(|word| !leads_in(word)).is_some_and(is_games))
}
