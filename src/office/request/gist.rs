//! Commands in a player's own words: "what did I send?" is `status`.

use super::talk;
use super::text::{is_in, words_of};
use crate::engine::grammar::tidy;

pub const SAME_AGAIN: &str = "same as last turn";

/// What may stand before a command and add nothing.
const LEAD_INS: &str = "hi hello hey oh ok okay well so and also sorry please pls just i im ill id ive we am will would \
    like want to be going gonna can could you have think guess";
/// And after it.
const COURTESIES: &str = "please pls thanks thank you cheers again now then too for me us from this today tonight turn \
    round week month day time one so far";

/// Each command, and what is left of its other wordings without the words above.
const WORDINGS: [(&str, &str); 10] = [
    (
        "status",
        "status, my status, what did i send, what have i sent, what did i order, what have i ordered, \
        what are my orders, what orders do i have, what orders are on file, what is on file, whats on file, \
        what do i have on file, what is my status, whats my status, where do i stand, show my orders, show me my orders, \
        send me my status, did you get my orders, do you have my orders, when is the deadline, whens the deadline",
    ),
    (
        "help",
        "help, need help, what can i do, what can i write, what are the commands, how do i play, how do i send orders",
    ),
    (
        "rules",
        "rules, the rules, what are the rules, send the rules, send me the rules, resend the rules, see the rules",
    ),
    (
        "report",
        "resend my sheet, resend my report, resend the report, resend my last sheet, resend my last report, \
        resend the last report, send my sheet, send me my sheet, send me my report, send me the report, \
        send me my last sheet, send me my last report, send me the last report",
    ),
    ("resign", "resign, resign from the game, quit the game, leave the game, drop out, drop out of the game"),
    (
        "pass",
        "pass, passing, do nothing, doing nothing, no orders, no action, no actions, skip my, skip, sit out, \
        sit this one out, sit this turn out, sit this round out, nothing, nothing to send, nothing to order",
    ),
    (
        "cancel",
        "cancel my orders, cancel all my orders, cancel all orders, cancel orders, cancel everything, \
        withdraw my orders, clear my orders, scrap my orders, delete my orders",
    ),
    ("ready", "ready, all ready, ready to go, mark me ready, mark me as ready"),
    ("not ready", "not ready, not ready yet"),
    (
        SAME_AGAIN,
        "same, the same, same orders, the same orders, do the same, same as last, the same as last, \
        do the same as last, same orders as last, the same orders as last, same as before, the same as before, \
        repeat, repeat last, repeat my orders, repeat my last orders, repeat last turns orders, repeat my last",
    ),
];
/// These are talk unless the line also names the turn, or says "again": "nothing this turn", "same again".
const VAGUE: [&str; 6] = ["nothing", "skip", "same", "the same", "repeat", "no action"];

/// The command that a line starts with, as it would be typed, and the rest of the line.
pub fn read(line: &str) -> Option<(String, &str)> {
    const LONGEST: usize = 400;
    let line = Some(line).filter(|line| line.len() <= LONGEST)?;
    let greeting = line.split_once(',').filter(|(greeting, _)| is_greeting(greeting));
    let line = greeting.map_or(line, |(_, rest)| rest);
    let (sentence, rest) = first_part(line);
    let command = wording(sentence).map(String::from).or_else(|| absence(sentence)).or_else(|| addition(sentence))?;
    let is_qualified = words_of(rest).iter().take(2).any(|word| is_in("but except if unless or not no only", word));
    (!is_qualified).then_some((command, rest))
}

fn is_greeting(text: &str) -> bool {
    let opens = |word: &String| is_in("hi hello hey dear sorry thanks ok okay", word);
    words_of(text).first().is_some_and(opens) && (talk::is_courtesy(text) || words_of(text).len() <= 2)
}

/// The line as far as its first stop or pause, and what follows.
fn first_part(line: &str) -> (&str, &str) {
    let is_in_date =
        |at: usize| line[at..].starts_with(',') && line[at + 1..].trim_start().starts_with(char::is_numeric);
    let pauses = [". ", "! ", "? ", ", ", " - ", " so ", " plus "]
        .into_iter()
        .filter_map(|pause| line.match_indices(pause).find(|(at, _)| *at > 2 && !is_in_date(*at)));
    pauses.min().map_or((line, ""), |(at, pause)| (&line[..at + 1], line[at + pause.len()..].trim()))
}

fn wording(sentence: &str) -> Option<&'static str> {
    let words = words_of(&tidy(sentence));
    let lead = words.iter().take_while(|word| is_in(LEAD_INS, word)).count();
    let tail = words.iter().rev().take_while(|word| is_in(COURTESIES, word)).count();
    let has = |list: &str| words[..lead].iter().any(|word| is_in(list, word));
    let is_question = sentence.trim_end().ends_with('?')
        || has("can could")
        || words.first().is_some_and(|first| is_in("am will would", first));
    let is_dated = words.iter().any(|word| is_in("turn round week today time again", word));
    let cores = (0..=lead).flat_map(|start| (words.len() - tail..=words.len()).map(move |end| start..end));
    cores.filter_map(|core| words.get(core)).map(|core| core.join(" ")).find_map(|core| {
        let (command, _) = WORDINGS.iter().find(|(_, wordings)| wordings.split(", ").any(|wording| wording == core))?;
        let only_asks = is_in("status help rules report", command);
        let is_offer = *command == "help" && core == "help" && has("i ill id we you to");
        let is_sure = only_asks && !is_offer || !only_asks && !is_question && !has("you would");
        (is_sure && (is_dated || !VAGUE.contains(&&*core))).then_some(*command)
    })
}

/// What follows one of `keys`, if only words that lead in stand before it.
fn after<'s>(sentence: &'s str, keys: &[&str]) -> Option<&'s str> {
    let lower = sentence.to_ascii_lowercase();
    let (at, key) = keys.iter().find_map(|key| Some((lower.find(key)?, key)))?;
    let is_led_in =
        words_of(&sentence[..at]).iter().all(|word| is_in(LEAD_INS, word) && !is_in("you can could would", word));
    (is_led_in && !sentence.contains('?')).then(|| sentence[at + key.len()..].trim().trim_end_matches(['.', ',', '!']))
}

fn absence(sentence: &str) -> Option<String> {
    let when = after(sentence, &["away ", "absent ", "on holiday ", "on vacation "])?;
    let first = words_of(when).into_iter().next()?;
    let is_length =
        first == "for" && words_of(when).last().is_some_and(|unit| is_in("day days week weeks fortnight", unit));
    (is_length || is_in("until till til through", &first) || when.contains(char::is_numeric))
        .then(|| format!("away {when}"))
}

fn addition(sentence: &str) -> Option<String> {
    let order = after(sentence, &["add ", "add:"])?;
    (!sentence.trim_start().to_lowercase().starts_with("add")).then(|| format!("add {order}"))
}

/// Whether a line starts as an afterthought does: "Oh and also:".
pub fn opens_as_afterthought(line: &str) -> bool {
    let words = words_of(line);
    let opening = words.iter().take_while(|word| {
        is_in(LEAD_INS, word) || is_in("ps p s additionally in addition one more thing forgot almost plus", word)
    });
    let opening: Vec<&String> = opening.collect();
    let goes_on = opening.iter().find(|word| !is_in("oh ok okay", word)).is_some_and(|first| is_in("and plus", first));
    goes_on || opening.iter().any(|word| is_in("also additionally addition forgot thing", word))
}

/// Whether it ends as one does: "launder too".
pub fn ends_as_afterthought(line: &str) -> bool {
    let words = words_of(line);
    let mut ending = words.iter().rev().skip_while(|word| is_in("please thanks", word)).map(String::as_str);
    matches!((ending.next(), ending.next()), (Some("too" | "also"), _) | (Some("well"), Some("as")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_may_be_said_in_other_words() {
        for (line, command, rest) in [
            ("What did I send?", "status", ""),
            ("Hi Sam, could you send me the rules please?", "rules", ""),
            ("Nothing from me this turn. Good luck!", "pass", "Good luck!"),
            ("I'll pass this week", "pass", ""),
            ("Same again please", SAME_AGAIN, ""),
            ("Same as last month please", SAME_AGAIN, ""),
            ("Same as last turn, plus launder", SAME_AGAIN, "plus launder"),
            ("I'm not ready", "not ready", ""),
            ("I'll be away until January 8, 2027, so bear with me", "away until January 8, 2027", "so bear with me"),
            ("Please add launder", "add launder", ""),
        ] {
            assert_eq!(read(line), Some((command.into(), rest)), "{line}");
        }
        for line in [
            "Nothing",
            "Same to you",
            "Can I pass?",
            "Are you ready?",
            "I can help",
            "I won't pass",
            "Same as last turn, but no bribe",
            "Blue is away until Friday",
            "I'm away with the fairies",
        ] {
            assert_eq!(read(line), None, "{line}");
        }
    }
}
