//! Says a row of orders again with a verb and parts for each: "raids on Riga and Port", "one level each".

use super::english::{self, Ending, Joint, Link, Role, is_in};
use super::recast::Recast;
use super::sentence::leads_in;
use super::word::{Word, is_one_clause, phrase};
use super::{Listener, values};

/// "Raids on Riga, Port and Alma".
pub fn plural<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let [noun, link, names @ ..] = words else { return None };
    let head = listener.lexicon.heads(&words[..1], 0).into_iter().find(|head| head.ending == Ending::S)?;
    let mut at = 0;
    let mut count = 0;
    while let Some(word) = names.get(at) {
        let name = values::name_length(listener.vocabulary, names, at);
        (name.is_some()
            || word.key == "and"
            || word.role == Role::Article
            || word.pleads()
            || word.key == "inthatorder")
            .then_some(())?;
        count += usize::from(name.is_some());
        at += name.unwrap_or(1);
    }
    let verb = Word { key: head.verb.into(), ..noun.clone() };
    (count > 1 && link.key == "on").then(|| Recast { words: [&[verb], &words[1..]].concat(), doubt: None })
}

/// "Upgrade military and trading, one level each", "spy on Quarry, Oldwall and Eelpool, all on day 2".
pub fn each<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let marks = |word: &Word| is_in("each apiece both", &word.key) || word.key == "all" && !word.follows_on();
    let mark = words.iter().position(marks)?;
    let mut words = words.to_vec();
    let is_each = is_in("each apiece", &words.remove(mark).key);
    let length = |at: usize| {
        let choice = listener.lexicon.is_choice(&words.get(at)?.key).then_some(1);
        let own =
            matches!(&words[at..], [my, noun, ..] if my.role == Role::Mine && listener.lexicon.is_part(&noun.key));
        values::name_length(listener.vocabulary, &words, at).or(choice).or(own.then_some(2))
    };
    let and = words.iter().position(|word| word.key == "and")?;
    let last = and + 1 + usize::from(words.get(and + 1)?.key == "the");
    let end = last + words.get(last).and_then(|_| length(last))?;
    let shared = words[end..].iter().cloned().map(|word| Word { gap: None, stop: None, ..word });
    let shared: Vec<Word> = shared.collect();
    let items = || words[..end].chunk_by(|_, next| next.continues_clause());
    let ends_in_a_name = |item: &[Word]| {
        let end = words.iter().rposition(|word| word.start == item[item.len() - 1].start).map_or(0, |last| last + 1);
        (end.saturating_sub(item.len())..end).any(|at| length(at) == Some(end - at))
    };
    let has_verb = |item: &[Word]| item.iter().any(|word| listener.grammar.has_verb(&word.key) && word.key != "hq");
    let is_a_list = items().all(ends_in_a_name) && !items().skip(1).any(has_verb);
    let is_one_part =
        shared.iter().any(|word| word.role == Role::Number) && shared.iter().all(|it| it.joint().is_none());
    // "Both ... with my 12 men" may have them in all.
    let is_for_each = is_each || shared.first().is_some_and(|link| is_in("by on", &link.key));
    let is_price = shared.iter().any(|word| is_in(english::COSTS, &word.key) && !word.key.starts_with("point"));
    let recast = || items().flat_map(|item| [item, &shared]).flatten().cloned().collect();
    (is_a_list && is_one_part && is_for_each && !is_price).then(|| Recast { words: recast(), doubt: None })
}

/// "Recruit 4 and buy a caravan, both on Aster".
pub fn for_both<'t>(_: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let both = words.iter().position(|word| word.key == "both" && word.gap == Some(Joint::Comma))?;
    let (pair, shared) = (&words[..both], &words[both + 1..]);
    let and = pair.iter().position(|word| word.key == "and")?;
    let is_a_part = matches!(shared.first()?.role, Role::Link(_) | Role::Times(_)) || shared[0].key == "as";
    (is_a_part && [&pair[..and], &pair[and..], shared].into_iter().all(is_one_clause))
        .then(|| Recast { words: [&pair[..and], shared, &pair[and..], shared].concat(), doubt: None })
}

/// "Send two caravans to Bob and Cat", where the number only counts the names.
pub fn with_total<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let at = words.iter().position(|word| word.role == Role::Number)?;
    let (number, noun, rest) = (&words[at], words.get(at + 1)?, words.get(at + 2..)?);
    let singular = noun.key.strip_suffix('s').filter(|_| !listener.lexicon.is_label(&noun.key))?;
    let names = (0..rest.len()).filter(|at| values::is_name(listener.vocabulary, rest, *at)).count();
    let is_total =
        names > 1 && number.number == Some(names.to_string()) && rest.iter().all(|it| it.role != Role::Number);
    let is_verb = words[..at].iter().all(|word| leads_in(word) && word.role != Role::Light);
    let one = Word { role: if is_verb { Role::Light } else { Role::Article }, key: "the".into(), ..number.clone() };
    let noun = Word { key: singular.into(), ..noun.clone() };
    is_total.then(|| Recast { words: [&words[..at], &[one, noun], rest].concat(), doubt: None })
}

/// "Influence Riga and Port, then claim them".
pub fn named_as_them<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let them = words.iter().position(|word| word.key == "them")?;
    let before = &words[..them];
    let start = (0..them).find(|at| values::is_name(listener.vocabulary, before, *at))?;
    let (mut end, mut count) = (start, 0);
    loop {
        let next = end + usize::from(before.get(end)?.key == "and");
        let Some(length) = values::name_length(listener.vocabulary, before, next) else { break };
        (end, count) = (next + length, count + 1);
    }
    let rest = &words[them + 1..];
    let is_clear = count > 1
        && rest.iter().all(|word| word.role == Role::Courtesy)
        && !values::has_value(listener.vocabulary, &words[end..them]);
    is_clear.then(|| Recast { words: [&words[..them], &words[start..end]].concat(), doubt: None })
}

/// "Open a route between Aster and Bob".
pub fn between<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    // A load goes one way, and "between" does not say which.
    words.iter().all(|word| word.role != Role::Number && !listener.lexicon.is_label(&word.key)).then_some(())?;
    let between = words.iter().position(|word| word.role == Role::Link(Link::Between))?;
    let and = between + words[between..].iter().position(|word| word.key == "and")?;
    let mut words = words.to_vec();
    (words[between].role, words[and].role) = (Role::Link(Link::From), Role::Link(Link::To));
    Some(Recast { words, doubt: None })
}

/// "Sabotage twice, once on day 2 and once on day 5".
pub fn spelt_out<'t>(_: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let first = words.windows(2).position(|pair| pair[0].key == "twice" && pair[1].key == "once")?;
    let second = first + words[first..].windows(2).position(|pair| pair[0].key == "and" && pair[1].key == "once")? + 1;
    let again = Word { role: Role::Again, ..words[second].clone() };
    let recast = [&words[..first], &words[first + 2..second], &[again], &words[second + 1..]].concat();
    Some(Recast { words: recast, doubt: None })
}

/// "As a trading planet, claim Cinder".
pub fn with_opening_last<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let (opening, rest) = words.split_at(phrase(words).len());
    let is_a_part = opening.first()?.key == "as" && opening.iter().any(|word| listener.lexicon.is_choice(&word.key));
    let is_one_order = rest.iter().all(|word| word.joint().is_none());
    (is_a_part && is_one_order).then(|| Recast { words: [rest, opening].concat(), doubt: None })
}

/// "My men defend Quarry while I spy on Eelpool".
pub fn at_once<'t>(_: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let is_own = |word: &Word| matches!(word.role, Role::Me | Role::Mine) || word.key == "the";
    let at = words.windows(2).position(|pair| is_in("while whilst", &pair[0].key) && is_own(&pair[1]))?;
    let mut words = words.to_vec();
    (words[at].role, words[at].key) = (Role::Joint(Joint::And), "and".into());
    (at > 0).then_some(Recast { words, doubt: None })
}

/// "Raid and then bomb Wancoast", "declare war on and attack Bob".
pub fn shared_target<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let and = words.iter().position(|word| word.key == "and")?;
    let verb = and + 1 + usize::from(words.get(and + 1)?.key == "then");
    let start = verb + 1 + words.get(verb + 1..)?.iter().take_while(|word| matches!(word.role, Role::Link(_))).count();
    let name = words.get(start..).filter(|name| !name.is_empty())?;
    let is_bare = values::is_one_name(listener.vocabulary, name);
    let first = words.iter().position(|word| !leads_in(word)).filter(|first| *first < and)?;
    let are_verbs = [first, verb].iter().all(|at| listener.grammar.has_verb(&words[*at].key));
    let is_open = words[1..=and].iter().all(Word::follows_on)
        && !values::has_value(listener.vocabulary, &words[..and])
        && words[..and].iter().all(|word| word.owner().is_none());
    (is_bare && are_verbs && is_open)
        .then(|| Recast { words: [&words[..and], name, &words[and..]].concat(), doubt: None })
}
