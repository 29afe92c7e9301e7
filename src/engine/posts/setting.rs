//! How a verb stands in its sentence, which tells an order from talk about one.

use super::words::{Word, is_in};

/// These may stand before an order without changing it.
const OPENERS: &str = "so ok okay and then also anyway anyways well fine now but hence therefore thus for final \
    alright right yeah yes ugh hmm oh hereby just";
/// These start a new clause, comma or not.
const JOINTS: &str = "so but and therefore hence thus";
const HEDGES: &str = "not dont never wont wouldnt didnt cant cannot shouldnt would could should might may maybe \
    perhaps probably why id";
const CONDITIONS: &str = "if unless";
/// Before the verb, these make it a noun or someone else's deed.
const OTHERS: &str = "your his her their the that this a an no any one you he she they we who to said says wrote";
const OWN: &str = "i ill im my";

/// What comes before the verb in its clause.
#[derive(Clone, Copy, PartialEq)]
pub enum Lead {
    /// Nothing, or only "I".
    Opens,
    /// Such as "I'll" or "my".
    Intent,
    Talk,
}

pub struct Setting {
    pub lead: Lead,
    /// By bold type, capitals, a colon, or a sign such as `##`.
    pub is_marked: bool,
    /// It is asked, denied, made to depend on something, or said to someone.
    pub is_doubtful: bool,
    /// It is in quotation marks within a sentence.
    pub is_reported: bool,
}

impl Setting {
    /// Of the verb at `at`. The words before `start` belong to another order.
    pub fn of(line: &[Word], start: usize, at: usize, is_name: &dyn Fn(&Word) -> bool) -> Self {
        // So that a line of many verbs and no stops is not read again for each.
        const REACH: usize = 200;
        let start = start.max(at.saturating_sub(REACH));
        let line = &line[..line.len().min(at + REACH)];
        let verb = &line[at];
        let before = since(&line[start..at], Word::ends_sentence);
        let clause = since(before, |word| word.ends_clause() || word.trail.contains(':'));
        let nearest = since(clause, |word| is_in(JOINTS, &word.key));
        let length = line[at..].iter().position(Word::ends_sentence).map_or(line.len() - at, |last| last + 1);
        let after = &line[at..at + length];
        let has = |words: &[Word], list| words.iter().any(|word| is_in(list, &word.key));

        let is_asked = after.last().is_some_and(|word| word.trail.contains('?'));
        let own_clause = after.iter().position(Word::ends_clause).map_or(after, |last| &after[..=last]);
        let is_marked = is_marked(line, at, clause.last());
        // A marked order stands by itself, whatever the clauses after it go on to say.
        let is_doubted_after = match is_marked {
            true => has(own_clause, CONDITIONS) || is_asked && own_clause.len() == after.len(),
            false => has(after, CONDITIONS) || is_asked,
        };
        let is_addressed = !is_marked && clause.is_empty() && before.last().is_some_and(is_name) && before.len() <= 2;
        Self {
            lead: lead(clause, nearest),
            is_marked,
            is_doubtful: is_doubted_after
                || has(before, CONDITIONS)
                || has(nearest, HEDGES)
                || is_addressed
                || verb.is_quoted,
            is_reported: verb.is_quoted && at > 0,
        }
    }
}

/// The words after the last one that is a boundary.
fn since(words: &[Word], is_boundary: impl Fn(&Word) -> bool) -> &[Word] {
    words.iter().rposition(is_boundary).map_or(words, |last| &words[last + 1..])
}

/// `nearest` is the part of the clause after its last joint.
fn lead(clause: &[Word], nearest: &[Word]) -> Lead {
    fn telling(words: &[Word]) -> Vec<&str> {
        words.iter().map(|word| word.key.as_str()).filter(|key| !is_in(OPENERS, key)).collect()
    }
    match telling(nearest)[..] {
        _ if telling(clause).is_empty() => Lead::Opens,
        ["i"] => Lead::Opens,
        // "He lied so vote Quin" may be its writer's vote, or advice to the rest.
        [] if clause.last().is_some_and(|word| word.key == "so") => Lead::Intent,
        [.., "my"] => Lead::Intent,
        [first, ref rest @ ..]
            if is_in(OWN, first) && rest.iter().all(|key| is_in("will am going gonna to be", key)) =>
        {
            Lead::Intent
        }
        _ => Lead::Talk,
    }
}

/// `previous` is the word before it in its clause.
fn is_marked(line: &[Word], at: usize, previous: Option<&Word>) -> bool {
    let verb = &line[at];
    let is_capitals = |word: &Word| !word.text.contains(char::is_lowercase);
    let opens_bold = verb.is_bold && previous.is_none_or(|word| !word.is_bold);
    let is_signed = verb.lead.ends_with(['#', '[']) || previous.is_none() && verb.lead.ends_with(['/', '!']);
    let is_shouted = is_capitals(verb) && previous.is_none_or(|word| !is_capitals(word) || word.key == "i");
    let is_anothers = previous.is_some_and(|word| is_in(OTHERS, &word.key) || word.text.contains(['\'', '’']));
    opens_bold || is_signed || (verb.trail.contains(':') || is_shouted) && !is_anothers
}
