//! Says a sentence again as a command, where it may hold an order in another shape: "Fenwick is claimed".

use std::ops::Range;

use super::english::{self, Joint, Role, is_in};
use super::mend::{Doubt, quoted};
use super::sentence::leads_in;
use super::word::Word;
use super::{LONGEST_SENTENCE, Listener, lists, ranking, values, wish};

/// With an order's noun to say which it is, these only choose: "for the split I'll have Flushing".
const CHOOSING: &str = "take pick choose name preferred wish";

pub struct Recast<'t> {
    pub words: Vec<Word<'t>>,
    /// Why what they make is only suggested.
    pub doubt: Option<Doubt>,
}

type Shape = for<'t> fn(&Listener, &[Word<'t>]) -> Option<Recast<'t>>;

pub fn all<'s, 't>(listener: &'s Listener, words: &'s [Word<'t>]) -> impl Iterator<Item = Recast<'t>> + 's {
    let shapes: [Shape; 19] = [
        ranking::listed,
        writer_by_name,
        passive,
        named_by_noun,
        named_after_and,
        named_last,
        addressed,
        with_thousands,
        lists::plural,
        lists::each,
        lists::for_both,
        lists::with_total,
        lists::named_as_them,
        lists::between,
        lists::spelt_out,
        lists::at_once,
        lists::shared_target,
        lists::with_opening_last,
        named_before,
    ];
    let stop = words.last().and_then(|last| last.stop);
    let shapes = shapes.into_iter().filter(move |_| words.len() <= LONGEST_SENTENCE && stop != Some('?'));
    shapes.filter_map(|shape| shape(listener, words)).map(move |mut recast| {
        recast.words.iter_mut().for_each(|word| word.stop = None);
        if let Some(first) = recast.words.first_mut() {
            first.gap = None;
        }
        if let Some(last) = recast.words.last_mut() {
            last.stop = stop;
        }
        recast
    })
}

/// "Ann passes" and "Ann's gang passes", from Ann.
fn writer_by_name<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let start = words.iter().take(2).position(|word| word.key != "the")?;
    let owner = words[start].owner();
    let (name, rest) =
        words[start..].split_at(owner.map(|_| 1).or(values::name_length(listener.vocabulary, words, start))?);
    let is_writer = listener.vocabulary.find("seat", owner.unwrap_or(&quoted(name))) == Some(listener.writer?);
    let (role, key) = if owner.is_some() { (Role::Mine, "my") } else { (Role::Me, "i") };
    (is_writer && rest.first()?.follows_on()).then(|| Recast {
        words: [Word { role, key: key.into(), ..name[0].clone() }].into_iter().chain(rest.iter().cloned()).collect(),
        doubt: Some(Doubt::new("It speaks of you by name, so it may only tell a story.")),
    })
}

/// "Have Green's Judge killed" is a command, but "Green's Judge is killed" may be news.
fn passive<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let wish = wish::of(words).map_or(0, |wish| wish.length);
    let is_hereby = |clause: &[Word]| clause.iter().any(|word| word.key == "hereby");
    let is_meant = wish > 0 || is_hereby(words);
    let mut recast: Vec<Word> = Vec::new();
    let mut turned = None;
    let mut is_wished = wish > 0;
    for clause in words[wish..].chunk_by(|_, next| next.continues_clause()) {
        // A wish covers "Riga claimed and Port bombed", and not "Port is taken" beside them.
        is_wished &= recast.is_empty() || turned.is_some() && clause[0].joint() == Some(Joint::And);
        let may_turn = is_wished || !is_meant || is_hereby(clause);
        let active = may_turn.then(|| in_active_voice(listener, clause, is_wished)).flatten();
        turned = turned.or_else(|| active.as_ref().and(clause.iter().rfind(|word| is_participle(word))));
        recast.extend(active.unwrap_or_else(|| clause.to_vec()));
    }
    let why = format!("'{}' may only tell what has happened.", turned?.text);
    Some(Recast { words: recast, doubt: (!is_meant).then(|| Doubt::new(why)) })
}

fn is_participle(word: &Word) -> bool {
    matches!(word.role, Role::Did | Role::Plain | Role::Chat) && !english::presents(&word.key).is_empty()
}

fn in_active_voice<'t>(listener: &Listener, clause: &[Word<'t>], is_wish: bool) -> Option<Vec<Word<'t>>> {
    let (joint, body) = clause.split_at(usize::from(clause[0].joint().is_some()));
    let at = body.iter().rposition(is_participle)?;
    let is_helper = |word: &&Word| {
        is_in("is are be to being get gets", &word.key)
            || matches!(word.role, Role::Courtesy | Role::Opener | Role::Now)
    };
    let (subject, helpers) = body[..at].split_at(at - body[..at].iter().rev().take_while(is_helper).count());
    // "I wish I had folded".
    let has_own_verb = subject.iter().any(|word| {
        matches!(word.role, Role::Me | Role::Did | Role::Would | Role::Have) || is_in("you he she they", &word.key)
    });
    if subject.is_empty() || has_own_verb || is_wish == helpers.iter().any(|word| is_in("is are get gets", &word.key)) {
        return None;
    }
    let particle = body.get(at + 1).map_or("", |next| &next.key);
    let is_verb = |stem: &String| {
        listener.lexicon.is_verb(stem)
            || listener.lexicon.is_verb(&format!("{stem}{particle}"))
            || english::role(stem) == Role::Light
    };
    let key = english::presents(&body[at].key).into_iter().find(is_verb)?;
    let verb = Word { role: english::role(&key), key, gap: subject[0].gap, ..body[at].clone() };
    let is_of_verb = listener.lexicon.is_verb(&format!("{}{particle}", verb.key)) && !particle.is_empty();
    let (particle, rest) = body[at + 1..].split_at(usize::from(is_of_verb));
    // "Have 3 thugs attacked Riga" has an object already, and "I want Bob defeated" reports nothing.
    let has_object = rest.first().is_some_and(|next| matches!(next.role, Role::Plain | Role::Article | Role::Mine));
    if has_object
        || is_wish && listener.lexicon.heads(std::slice::from_ref(&verb), 0).iter().any(|head| head.outline.reports)
    {
        return None;
    }
    let mut object = subject.to_vec();
    object.retain(|word| !is_in("who works", &word.key));
    object.first_mut()?.gap = None;
    Some([joint, &[verb], particle, &object, rest].concat())
}

/// "Site is 2B2", "2 for the mash", "for my starting hexes I'd like 2B3 and 2B2".
fn named_by_noun<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let (noun, is_heading) = (0..words.len()).find_map(|at| noun_at(listener, words, at))?;
    let is_describing = |word: &&Word| {
        matches!(word.role, Role::Article | Role::Mine | Role::Courtesy)
            || word.key == "starting"
            || is_in(CHOOSING, &word.key)
    };
    let start = noun.start - words[..noun.start].iter().rev().take_while(is_describing).count();
    let after = &words[noun.end..];
    let is = after
        .iter()
        .position(|word| word.role != Role::Now && !is_in("best first i want", &word.key))
        .filter(|at| is_in("is are", &after[*at].key));
    // "for the raid on Port" speaks of one that there is.
    let is_open = start < noun.start && !after.first().is_some_and(|next| matches!(next.role, Role::Link(_)));
    let rest = match (&words[..start], is) {
        ([before @ .., link], _) if is_open && is_in("for as", &link.key) => [before, after].concat(),
        ([], Some(is)) if is_heading => after[is + 1..].to_vec(),
        _ => return None,
    };
    // "The dice are 2, 3 and 5" may only say what is there.
    let is_meant = |word: &Word| {
        matches!(word.role, Role::Now | Role::Courtesy) || is_in(CHOOSING, &word.key) || word.key == "want"
    };
    let doubt = (start == 0 && !words.iter().any(is_meant)).then(|| Doubt::new("This may only say how things stand."));
    Some(Recast { words: [&words[noun], &chosen(listener, rest)?].concat(), doubt })
}

/// "Draft the five, and for the split I choose Fordham".
fn named_after_and<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let and = words.windows(2).position(|pair| pair[0].key == "and" && pair[1].key == "for")?;
    let last = named_by_noun(listener, &words[and + 1..])?;
    Some(Recast { words: [&words[..=and], &last.words].concat(), ..last })
}

/// "Scavengers in 3B2 is my choice".
fn named_last<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let end = words.iter().rposition(|word| !matches!(word.role, Role::Courtesy | Role::Now))?;
    let [named @ .., is, mine, noun] = &words[..=end] else { return None };
    let named = named.split_last().filter(|(last, _)| last.key == "that").map_or(named, |(_, named)| named);
    let start = named.iter().take_while(|word| matches!(word.role, Role::Opener | Role::Joint(Joint::Then))).count();
    (is.key == "is"
        && named.iter().all(|word| word.key != "and")
        && mine.role == Role::Mine
        && is_in("choice pick", &noun.key))
    .then_some(())?;
    Some(Recast { words: [vec![noun.clone()], chosen(listener, named[start..].to_vec())?].concat(), doubt: None })
}

/// "Fenwick is free, so I'll claim it".
fn named_before<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let it = words.iter().rposition(|word| is_in("it them", &word.key))?;
    let start = (1..it).rfind(|at| !words[*at].follows_on() || words[*at].joint().is_some())?;
    let (about, order) = words.split_at(start);
    let is_command = listener.grammar.has_verb(&words[it - 1].key) && words[start..it - 1].iter().all(leads_in);
    let is_other = |word: &Word| {
        word.role.marks_talk() && !is_in("looks seems sounds", &word.key)
            || word.joint() >= Some(Joint::But)
            || word.role == Role::Hedge
            || listener.is_rival(word)
            || listener.lexicon.is_verb(&word.key)
    };
    // The name opens the sentence, unlike that in "the one next to Riga".
    let first = about.iter().position(|word| !leads_in(word))?;
    let mut end = first + values::name_length(listener.vocabulary, about, first)?;
    if words[it].key == "them" {
        about.get(end).filter(|and| and.key == "and")?;
        end += 1 + about.get(end + 1).and_then(|_| values::name_length(listener.vocabulary, about, end + 1))?;
    }
    // "Riga is yours, claim it" and "bomb it and you'll be sorry" are said to a rival.
    let is_mine = words.iter().any(|word| matches!(word.role, Role::Me | Role::Mine));
    let has_more = values::has_value(listener.vocabulary, &about[end..])
        || words[it + 1..].iter().any(|it| it.role != Role::Courtesy);
    let mut heads = listener.lexicon.heads(words, it - 1).into_iter();
    let needs_name =
        heads.all(|head| head.outline.parts.iter().any(|part| part.is_required() && part.name_kind().is_some()));
    let is_clear = is_mine
        && !has_more
        && needs_name
        && !about.iter().any(is_other)
        && !about[..first].iter().any(|word| matches!(word.role, Role::Link(_)))
        && order[0].joint() < Some(Joint::But);
    let mut recast =
        [&words[start + usize::from(order[0].joint().is_some())..it], &about[first..end], &words[it + 1..]].concat();
    let name = recast.iter_mut().find(|word| word.start == about[first].start)?;
    name.gap = None;
    (is_command && is_clear).then_some(Recast { words: recast, doubt: None })
}

/// "1 240", as much of the world writes it.
fn with_thousands<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let digits = |word: &Word| Some(word.text.len()).filter(|_| word.text.bytes().all(|byte| byte.is_ascii_digit()));
    let is_one =
        |pair: &[Word]| matches!((digits(&pair[0]), digits(&pair[1])), (Some(1..=2), Some(3))) && pair[1].follows_on();
    let at = words.windows(2).position(is_one)?;
    // Elsewhere it may be a count and its price.
    (0..at).any(|verb| listener.lexicon.heads(words, verb).iter().any(|head| head.outline.reports)).then_some(())?;
    let number = Word { number: Some([words[at].text, words[at + 1].text].concat()), ..words[at].clone() };
    Some(Recast { words: [&words[..at], &[number], &words[at + 2..]].concat(), doubt: None })
}

/// Where an order's noun stands, if one starts at a word, and whether the game lists it as a heading.
fn noun_at(listener: &Listener, words: &[Word], at: usize) -> Option<(Range<usize>, bool)> {
    if words[at].role != Role::Plain || is_in(CHOOSING, &words[at].key) {
        return None;
    }
    let headings = listener.lexicon.headings(words, at).into_iter().map(|head| (head, true));
    let verbs = listener.lexicon.heads(words, at).into_iter().map(|head| (head, false));
    let (head, is_heading) = headings.chain(verbs).find(|(head, _)| !head.outline.reports)?;
    Some((at..head.places.last()? + 1, is_heading))
}

/// The words as they would follow a colon, if they do no more than choose some names or numbers.
fn chosen<'t>(listener: &Listener, mut words: Vec<Word<'t>>) -> Option<Vec<Word<'t>>> {
    let has = |role: Role| words.iter().any(|word| word.role == role);
    let is_unreal = has(Role::Would) != has(Role::Like) && !words.iter().any(|word| word.key == "prefer");
    let wills = has(Role::Will);
    words.retain(|word| {
        let is_lead = matches!(word.role, Role::Me | Role::Will | Role::Would | Role::Like);
        !(is_lead || is_in(CHOOSING, &word.key) || word.key == "have" && (wills || word.role == Role::Light))
    });
    words.first_mut()?.gap = Some(Joint::Colon);
    let is_talk =
        is_unreal || words.iter().any(|word| word.role.marks_talk() || matches!(word.role, Role::Be | Role::Chat));
    // "Pay Bob 500 for the bribe" has an order of its own.
    let acts = (0..words.len())
        .any(|at| listener.grammar.has_verb(&words[at].key) && !values::is_name(listener.vocabulary, &words, at));
    (!is_talk && !acts && values::has_value(listener.vocabulary, &words)).then_some(words)
}

/// "Bob, I challenge you" does it, but "Sorry Bob, I'll attack your planet" may only be a threat.
fn addressed<'t>(listener: &Listener, words: &[Word<'t>]) -> Option<Recast<'t>> {
    let me = words.iter().position(|word| matches!(word.role, Role::Me | Role::Mine))?;
    let (opening, rest) = words.split_at(me);
    let is_formula = |word: &&Word| matches!(word.role, Role::Greeting | Role::Opener | Role::Joint(_));
    let [seat] = opening.iter().filter(|word| !is_formula(word)).collect::<Vec<_>>()[..] else { return None };
    let you = rest.iter().position(|word| is_in("you your", &word.key)).filter(|_| listener.is_seat(seat))?;
    let does_it = rest.get(1)?.key == "hereby" || you == 2 && listener.grammar.has_verb(&rest[1].key);
    Some(Recast {
        words: [&rest[..you], &[Word { gap: None, ..seat.clone() }], &rest[you + 1..]].concat(),
        doubt: (!does_it).then(|| Doubt::new(format!("This may only be said to {}.", seat.text))),
    })
}
