//! Yes or no, as people say them.

use super::text::{is_in, words_of};

const YES: &str = "yes y yep yeah yea yup aye ok okay sure confirm confirmed confirming correct agreed agree \
    absolutely definitely certainly indeed affirmative";
const YES_PHRASES: [&str; 14] = [
    "go ahead",
    "do it",
    "please do",
    "that was me",
    "thats me",
    "it was me",
    "its me",
    "its mine",
    "it is mine",
    "thats right",
    "sounds good",
    "count me in",
    "im in",
    "sign me up",
];
const NO: &str = "no n nope nah decline refuse stop dont not wasnt didnt isnt nevermind never ignore";
/// Words that say neither.
const FILLERS: &str = "i id im it its is was that thats this those these them me mine my do does did can to hereby \
    would like want just please pls plz thanks thank you thx ta cheers very much of course and all the a so oh \
    sorry hi hello hey there go ahead right good great fine orders order sign up in file send sent write mind";
/// After a yes, these make it something less.
const HEDGES: &str = "but except unless if not no dont instead actually wait though however only";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply {
    Yes,
    No,
}

/// The answer that a line opens with, and what follows that on the line.
pub fn read(line: &str) -> Option<(Reply, &str)> {
    if !line.contains(char::is_alphanumeric) {
        return line.contains(['👍', '✅', '👌']).then_some((Reply::Yes, ""));
    }
    if line.trim_end().ends_with('?') && !line.contains(['.', '!']) {
        return None;
    }
    let mut reply = None;
    let mut rest = line;
    while !rest.is_empty() {
        let (clause, after) = rest.split_once([',', '.', '!', ';', ':', '–', '—']).unwrap_or((rest, ""));
        match (said_in(clause), reply) {
            (Said::Other, _) => break,
            // "Yes, no problem."
            (Said::Answer(Reply::No), Some(Reply::Yes)) => return None,
            (Said::Answer(answer), None) => reply = Some(answer),
            _ => {}
        }
        rest = after;
    }
    let (reply, rest) = reply.map(|reply| (reply, rest)).or_else(|| unpunctuated(rest))?;
    let is_hedged = reply == Reply::Yes && words_of(rest).iter().any(|word| is_in(HEDGES, word));
    (!is_hedged).then(|| (reply, rest.trim()))
}

/// "yes thats me looking forward to it", as it comes from a phone.
fn unpunctuated(line: &str) -> Option<(Reply, &str)> {
    let (first, rest) = line.trim().split_once(' ')?;
    matches!(&words_of(first)[..], [word] if is_in("yes yep yeah confirm confirmed", word))
        .then_some((Reply::Yes, rest))
}

enum Said {
    Answer(Reply),
    Courtesy,
    Other,
}

fn said_in(clause: &str) -> Said {
    let words = words_of(clause);
    let phrase = words.join(" ");
    if ["no problem", "no worries"].contains(&phrase.as_str()) {
        return Said::Courtesy;
    }
    if !words.iter().all(|word| [YES, NO, FILLERS, "sounds count"].iter().any(|list| is_in(list, word))) {
        return Said::Other;
    }
    let has = |list: &str| words.iter().any(|word| is_in(list, word));
    match () {
        _ if has(NO) && has("sure") => Said::Other,
        _ if has(NO) => Said::Answer(Reply::No),
        _ if has(YES) || YES_PHRASES.iter().any(|known| phrase.contains(known)) => Said::Answer(Reply::Yes),
        _ => Said::Courtesy,
    }
}
