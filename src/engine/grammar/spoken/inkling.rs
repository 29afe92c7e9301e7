//! The last look at a sentence that was taken for talk. If it has the makings of an order, speaks for its writer and has
//! no sign of being talk, it gets an error however many of its words are strange: "I'll throw a caravan on the bill".

use super::account::Account;
use super::clause::Heard;
use super::english::{Ending, Joint, Role, is_in};
use super::fit::{Fit, fit};
use super::lead::Lead;
use super::lexicon::{Head, Trust};
use super::mend::Mender;
use super::sentence::{Sentence, leads_in};
use super::word::Word;
use super::{Listener, values, verbless};

const MOST_WORDS: usize = 32;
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
    let is_of_another_time = |word: &Word| matches!(word.role, Role::Later | Role::Past | Role::Dated);
    if sentence.words.len() > MOST_WORDS || sentence.words.iter().any(is_of_another_time) {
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

/// Whether a clause is neither a condition, nor goes on with a denial or with what somebody else does or says.
fn stands_alone(listener: &Listener, sentence: &Sentence, clause: usize) -> bool {
    let joint = sentence.clauses[clause].joint;
    let earlier = (0..clause).filter(|earlier| sentence.clauses[*earlier].joint != Some(Joint::If));
    let follows_talk =
        earlier.flat_map(|earlier| sentence.body(earlier)).any(|word| denies(word) || is_rival(listener, word));
    let is_fresh = matches!(joint, Some(Joint::Comma | Joint::Dash | Joint::So | Joint::But | Joint::Because))
        && sentence
            .body(clause)
            .first()
            .is_some_and(|first| first.role == Role::Me || first.key == "the" || first.pleads());
    // "Go back where I came from (fallback)".
    let is_gloss = matches!(sentence.body(clause), [only] if only.bracket.is_some());
    joint != Some(Joint::If) && (is_gloss || is_fresh || !follows_talk && joint != Some(Joint::Because))
}

fn by_its_verb<'a>(listener: &Listener<'a>, sentence: &Sentence<'_, 'a>, clause: usize) -> Option<Heard<'a>> {
    let (words, start) = (sentence.body(clause), sentence.clauses[clause].body);
    let heads = sentence.clauses[clause].heads.iter().filter(|head| head.trust <= Trust::Synonym && listener.may_fit());
    let readings = heads.filter_map(|head| {
        let head = Head { places: head.places.iter().map(|place| place - start).collect(), ..head.clone() };
        let fit = Some(fit(listener, &head, words)).filter(|fit| is_meant(listener, &head, words, fit))?;
        let mut mender = Mender::new(listener, &head, words, fit);
        mender.mend_lead(Lead::Noun, None);
        mender.mend_parts(None);
        Some(mender.finish(None))
    });
    readings.min_by_key(Heard::strain)
}

fn is_meant(listener: &Listener, head: &Head, words: &[Word], fit: &Fit) -> bool {
    let (lead, rest) = words.split_at(head.at());
    let lead = match lead {
        [you, can, lead @ ..] if you.key == "you" && is_in("can may", &can.key) && lead.is_empty() => lead,
        _ => lead,
    };
    let has = |role: Role| lead.iter().any(|word| word.role == role);
    let mut predicate = rest.iter().skip(1).take_while(|word| !opens_description(word));
    if lead.iter().any(denies) || predicate.any(makes_a_statement) {
        return false;
    }
    let looks_ahead = has(Role::Will) || lead.iter().any(|word| word.key == "to");
    let is_state = !looks_ahead && (has(Role::Be) && head.ending != Ending::Ing || has(Role::Have));
    let is_noun = lead.last().is_some_and(|last| {
        matches!(last.role, Role::Article | Role::Mine | Role::Link(_)) && last.key != "to" || last.owner().is_some()
    });
    let has_target = fit.args.len() > fit.fronted.len() + usize::from(head.is_part());
    let is_own = head.trust == Trust::Own;
    let needs_nothing = is_own && head.outline.parts.iter().all(|part| !part.is_required());
    let is_titled = lead.windows(2).any(|pair| pair[0].key == "the" && pair[1].is_capitalised() && pair[1].key != "gm");
    let takes_link =
        rest.get(1).is_some_and(|next| matches!(next.role, Role::Link(link) if head.outline.links.contains(&link)));
    let has_substance = fit.fitting > 0 || needs_nothing;
    match subject(listener, lead) {
        _ if head.outline.reports && lead.iter().any(|word| word.key == "report") => has_substance,
        Subject::Another => false,
        _ if is_state => false,
        Subject::Writer if head.outline.reports => has_substance && !wills(lead) && !is_noun,
        Subject::Nobody if head.outline.reports && has(Role::Light) => has_substance,
        Subject::Writer | Subject::Nobody if wills(lead) => has_substance,
        _ if words.iter().any(Word::pleads) && is_own => true,
        _ if is_noun && has(Role::Mine) && is_own && has_target && lead.iter().all(leads_in) => true,
        _ if is_noun => needs_nothing && lead.iter().all(leads_in) && !has(Role::Mine) && fit.strays.is_empty(),
        Subject::Writer => has_substance && !has(Role::Like),
        Subject::Nobody => {
            let is_whole_clause = match rest {
                [verb] => verb.bracket.is_some(),
                [_, whom] if whom.key == "it" => true,
                [_, whom, ..] if is_in("him her them", &whom.key) => true,
                _ if rest.iter().any(|word| word.role == Role::Vague) => true,
                _ => rest.len() > 3 && (fit.fitting > 0 || takes_link),
            };
            has_target && head.ending != Ending::S || head.ending == Ending::None && is_own && is_whole_clause
        }
        Subject::Unknown => has_target || is_titled && (has_substance || is_own),
    }
}

fn subject(listener: &Listener, lead: &[Word]) -> Subject {
    let opens = |word: &&Word| !leads_in(word) || matches!(word.role, Role::Me | Role::Will | Role::Light);
    match lead.iter().find(opens).map(|first| first.role) {
        _ if lead.iter().any(|word| listener.is_seat(word) || word.role == Role::Pronoun) => Subject::Another,
        Some(Role::Me) => Subject::Writer,
        None | Some(Role::Will | Role::Light) => Subject::Nobody,
        _ if lead.iter().any(|word| is_rival(listener, word)) => Subject::Another,
        Some(_) => Subject::Unknown,
    }
}

/// With no verb to go by, the words must fill every part that some order needs: "a caravan from Aster to Dan".
fn has_all_parts(listener: &Listener, sentence: &Sentence) -> bool {
    let is_talk = |clause: &usize| sentence.body(*clause).iter().any(|word| denies(word) || word.key == "has");
    let end = (0..sentence.clauses.len()).find(is_talk).map(|clause| sentence.clauses[clause].span.start);
    let words = &sentence.words[..end.unwrap_or(sentence.words.len())];
    let is_of_the_game = |at: &usize| {
        let word = &words[*at];
        let is_value = word.role == Role::Number || values::name_length(listener.vocabulary, words, *at).is_some();
        is_value
            || matches!(word.role, Role::Plain | Role::Followers)
                && listener.lexicon.has_word(word.key.trim_end_matches('s'))
    };
    let Some(first) = (0..words.len()).find(is_of_the_game) else { return false };
    let is_asked_for = wills(&words[..first]) || words.iter().any(Word::pleads);
    let is_anothers = words[..=first].iter().any(|word| is_rival(listener, word)) && !words.iter().any(Word::pleads);
    if is_anothers || !is_asked_for && (0..words.len()).filter(is_of_the_game).count() < 2 {
        return false;
    }
    // The first word is there twice, to stand in for the verb.
    let words: Vec<Word> = words.iter().take(1).chain(words).cloned().collect();
    listener.lexicon.outlines.iter().filter(|_| listener.may_fit()).any(|outline| {
        let fit = fit(listener, &Head::standing_in(outline), &words);
        let is_whole = outline.parts.iter().enumerate().all(|(index, part)| !part.is_required() || fit.has(index));
        let is_seat = |(_, value): &&(usize, String)| listener.vocabulary.find("seat", value).is_some();
        let has_target = fit.args.iter().filter(|arg| !is_seat(arg)).any(|(part, _)| !outline.parts[*part].is_number());
        let is_full = fit.fitting >= FEWEST_PARTS && fit.args.len() > 1 || fit.fitting > 1 && fit.strays.is_empty();
        is_whole && (is_full || is_asked_for && has_target && !outline.reports)
    })
}

fn wills(lead: &[Word]) -> bool {
    let has = |role: Role| lead.iter().any(|word| word.role == role);
    has(Role::Will) || has(Role::Would) && has(Role::Like) || lead.iter().any(Word::pleads)
}

fn is_rival(listener: &Listener, word: &Word) -> bool {
    listener.is_seat(word) || listener.is_rivals(word)
}

/// A side's own "its" and "their" do not, nor does "the caravan goes".
fn denies(word: &Word) -> bool {
    word.role.marks_talk() && !is_in("its their his goes", &word.key) || word.role == Role::Chat
}

/// "that" in "the gang that insulted us".
fn opens_description(word: &Word) -> bool {
    word.key == "that" || matches!(word.role, Role::Asks | Role::Vague)
}

/// "was" in "the raid on Port was cruel".
fn makes_a_statement(word: &Word) -> bool {
    matches!(word.role, Role::Be | Role::Did | Role::Have | Role::Might | Role::Would | Role::Not) && word.key != "goes"
}
