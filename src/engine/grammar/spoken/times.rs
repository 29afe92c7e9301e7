//! Finds the other times that no list of set phrases could hold: "in a few months", "two turns from now", "by March".

use super::Listener;
use super::english::{Role, is_in};
use super::word::{self, Word};

const UNITS: &str = "turn turns month months round rounds week weeks year years season seasons go goes";
const SEASONS: &str = "spring summer autumn winter endgame";
const MONTHS: &str = "january february march april may june july august september october november december";

/// Makes one word of each.
pub fn marked<'t>(listener: &Listener, line: &'t str, words: Vec<Word<'t>>) -> Vec<Word<'t>> {
    word::with_merged(words, |rest| {
        let length = length(listener, rest).filter(|length| word::run_together(rest, *length))?;
        let role = if rest[length - 1].key == "ago" { Role::Past } else { Role::Later };
        Some((length, word::merged(line, rest, length, role)?))
    })
}

fn length(listener: &Listener, words: &[Word]) -> Option<usize> {
    let is_unit =
        |word: &Word| is_in(UNITS, &word.key) || is_in("day days", &word.key) && !listener.lexicon.is_label("day");
    let counts =
        |word: &Word| word.role == Role::Number || is_in("a afew couple of several or the coming next few", &word.key);
    let is_month = |word: &Word| listener.month.is_some() && is_in(MONTHS, &word.key) && !listener.is_open_month(word);
    match words {
        [link, month, ..] if is_in("in by come", &link.key) && is_month(month) => Some(2),
        [link, season, ..] if is_in("in by come", &link.key) && is_in(SEASONS, &season.key) => Some(2),
        [link, the, season, ..]
            if is_in("in by come", &link.key) && the.key == "the" && is_in(SEASONS, &season.key) =>
        {
            Some(3)
        }
        [count, unit, from, now, ..] if counts(count) && is_unit(unit) && from.key == "from" && now.key == "now" => {
            Some(4)
        }
        [count, unit, ago, ..] if counts(count) && is_unit(unit) && ago.key == "ago" => Some(3),
        [other, unit, ..] if is_in("following subsequent future nxt", &other.key) && is_unit(unit) => Some(2),
        [link, rest @ ..] if is_in("in over", &link.key) => {
            let count = rest.iter().take(4).take_while(|word| counts(word)).count();
            let is_ahead = rest[..count].iter().any(|word| word.key != "the");
            rest.get(count).filter(|unit| is_ahead && is_unit(unit) && unit.key != "go").map(|_| count + 2)
        }
        _ => None,
    }
}
