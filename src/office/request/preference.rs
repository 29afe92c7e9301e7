//! What a player can choose for themselves, and their vote on a draw.

use super::text::{is_in, split_verb, words_of};
use super::{Command, Reply};

#[derive(Clone, Debug, PartialEq)]
pub enum Preference {
    /// What reports call their side.
    Side(String),
    Zone(String),
    /// The sheet and the digest in one mail.
    OneMail,
    QuietWhenOut,
    AllMail,
}

/// `line` has been tidied.
pub fn read(line: &str) -> Option<Command> {
    let words = words_of(line);
    let said: Vec<&str> =
        words.iter().map(String::as_str).filter(|word| !is_in("i im am a the please me", word)).collect();
    let preference = match said.join(" ").as_str() {
        _ if line.ends_with('?') => return None,
        "draw" | "propose draw" | "offer draw" | "draw yes" | "vote draw" | "vote for draw" | "accept draw" => {
            return Some(Command::Draw(Reply::Yes));
        }
        "draw no" | "no draw" | "vote no draw" | "vote against draw" | "refuse draw" => {
            return Some(Command::Draw(Reply::No));
        }
        "back" | "away off" | "not away" | "cancel absence" | "cancel my absence" | "end absence" => {
            return Some(Command::Back);
        }
        "less mail" | "send less mail" | "one mail" | "fewer mails" | "less email" => Preference::OneMail,
        "no mail when out" | "no mail once out" | "quiet when out" | "no more mail" => Preference::QuietWhenOut,
        "all mail" | "more mail" | "usual mail" => Preference::AllMail,
        _ => after(line, &["timezone", "time zone", "my timezone is", "my time zone is"])
            .filter(|zone| words_of(zone).len() <= 3)
            .map(Preference::Zone)
            .or_else(|| side(line).map(Preference::Side))?,
    };
    Some(Command::Prefer(preference))
}

fn side(line: &str) -> Option<String> {
    let plain = ["side", "character", "gang"].into_iter().find_map(|noun| {
        let phrases = ["name my", "name our", "call my", "call our"].map(|verb| format!("{verb} {noun}"));
        after(line, &phrases.each_ref().map(String::as_str)).or_else(|| after(line, &[&format!("{noun} name")]))
    });
    // "Name your price" is a sentence.
    let (verb, rest) = split_verb(line);
    let is_terse = verb == "name"
        && (line.contains([':', '=']) || line.starts_with("name") && rest.starts_with(char::is_uppercase));
    plain.or_else(|| (is_terse && !rest.is_empty()).then(|| rest.into()))
}

/// What follows one of these phrases, if the line opens with it.
fn after(line: &str, phrases: &[&str]) -> Option<String> {
    let opens = |phrase: &&str| line.get(..phrase.len()).is_some_and(|head| head.eq_ignore_ascii_case(phrase));
    let rest = &line[phrases.iter().copied().find(opens)?.len()..];
    let value = rest.trim_start_matches([' ', ':', '=']);
    (value.len() < rest.len() && !value.is_empty()).then(|| value.into())
}
