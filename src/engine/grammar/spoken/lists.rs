//! Says a row of orders again with a verb and parts for each: "raids on Riga and Port", "one level each".

use super::english::{self, Ending, Joint, Role, is_in};
use super::recast::Recast;
use super::sentence::leads_in;
use super::word::Word;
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

/// "Upgrade military and trading, one level each", "spy on both Quarry and Eelpool on day 2".
pub fn each<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let mark = words.iter().position(|word| is_in("each both", &word.key))?;
    let mut words = words.to_vec();
    let is_each = words.remove(mark).key == "each";
    let length = |at: usize| {
        let choice = listener.lexicon.is_choice(&words.get(at)?.key).then_some(1);
        let own =
            matches!(&words[at..], [my, noun, ..] if my.role == Role::Mine && listener.lexicon.is_part(&noun.key));
        values::name_length(listener.vocabulary, &words, at).or(choice).or(own.then_some(2))
    };
    let and = words.iter().position(|word| word.key == "and")?;
    let end = and + 1 + length(and + 1)?;
    let shared = words[end..].iter().cloned().map(|word| Word { gap: None, stop: None, ..word });
    let shared: Vec<Word> = shared.collect();
    let is_a_pair = words[..and].iter().all(|word| word.follows_on() && word.joint().is_none())
        && (0..and).any(|at| length(at) == Some(and - at));
    let is_one_part =
        shared.iter().any(|word| word.role == Role::Number) && shared.iter().all(|it| it.joint().is_none());
    // "Both ... with my 12 men" may have them in all.
    let is_for_each = is_each || shared.first().is_some_and(|link| is_in("by on", &link.key));
    let is_price = shared.iter().any(|word| is_in(english::COSTS, &word.key) && !word.key.starts_with("point"));
    (is_a_pair && is_one_part && is_for_each && !is_price)
        .then(|| Recast { words: [&words[..and], &shared, &words[and..end], &shared].concat(), doubt: None })
}

/// "First a bribe, then hire four Runners". The order with a verb shows that the row is no news.
pub fn noun_in_a_row<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let mut recast = words.to_vec();
    let (mut has_noun, mut has_command) = (false, false);
    let mut start = 0;
    for step in words.split(|word| word.joint() == Some(Joint::Then) || is_in("lastly finally", &word.key)) {
        let verb = step.iter().position(|word| !leads_in(word))?;
        let heads = listener.lexicon.heads(step, verb);
        heads.iter().find(|head| head.ending == Ending::None && !head.outline.reports)?;
        match &step[..verb] {
            [lead @ .., article] if is_in("a an", &article.key) && lead.iter().all(|it| it.role == Role::Courtesy) => {
                recast[start + verb - 1].role = Role::Courtesy;
                has_noun = true;
            }
            _ => has_command = true,
        }
        start += step.len() + 1;
    }
    let is_talk = words.iter().any(|word| word.role.marks_talk());
    (has_noun && has_command && !is_talk).then_some(Recast { words: recast, doubt: None })
}

/// "Raid and then bomb Wancoast", "declare war on and attack Bob".
pub fn shared_target<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let and = words.iter().position(|word| word.key == "and")?;
    let verb = and + 1 + usize::from(words.get(and + 1)?.key == "then");
    let start = verb + 1 + words.get(verb + 1..)?.iter().take_while(|word| matches!(word.role, Role::Link(_))).count();
    let name = words.get(start..).filter(|name| !name.is_empty())?;
    let is_bare = values::name_length(listener.vocabulary, words, start) == Some(name.len());
    let first = words.iter().position(|word| !leads_in(word)).filter(|first| *first < and)?;
    let are_verbs = [first, verb].iter().all(|at| listener.grammar.has_verb(&words[*at].key));
    let is_open = words[1..=and].iter().all(Word::follows_on)
        && !values::has_value(listener.vocabulary, &words[..and])
        && words[..and].iter().all(|word| word.owner().is_none());
    (is_bare && are_verbs && is_open)
        .then(|| Recast { words: [&words[..and], name, &words[and..]].concat(), doubt: None })
}
