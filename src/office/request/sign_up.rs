//! Requests to join a game, and what they choose.

use super::talk;
use super::text::{is_in, words_of};
use crate::engine::grammar::{fold, tidy};
use crate::engine::{Entrant, JoinOption, Ruleset, Seat};
use crate::office::record::{Wish, is_name_part};
use crate::office::sides;

/// What may stand before "join", in the same clause.
const LEAD_INS: &str = "hi hello hey there i id im we wed would like love want wanna wish hope hoping to please pls \
    can could may let me also just really very much still keen happy am is it possible ok okay so and yes";
/// What may stand around the game's name, and says nothing.
const FILLERS: &str = "the a an your this that new next game games of called named in for up please pls now too \
    thanks thank you cheers if i may can possible";
/// After "join", these invite others.
const INVITATIONS: &str = "us me them him her forces with our my";
const OTHER_VERBS: [&str; 4] = ["sign me up", "sign up", "count me in", "signup"];

/// What follows the word "join", from the game's name on, if the line asks to join.
pub fn read(line: &str) -> Option<String> {
    let (lead, rest) = around_verb(line)?;
    let clause = lead.rsplit([',', '.', '!', '?', ':', '–', '—']).next().unwrap_or_default();
    let mut words = rest.trim_start_matches([':', ' ', '*']).split_whitespace().peekable();
    let invites = words.peek().is_some_and(|word| is_in(INVITATIONS, &fold(word)));
    if invites || !words_of(clause).iter().all(|word| is_in(LEAD_INS, word)) {
        return None;
    }
    let is_filler = |word: &&str| !word.contains('=') && (fold(word).is_empty() || is_in(FILLERS, &fold(word)));
    Some(words.skip_while(is_filler).collect::<Vec<_>>().join(" "))
}

fn around_verb(line: &str) -> Option<(&str, &str)> {
    let lower = line.to_ascii_lowercase();
    let is_whole = |at: usize, verb: &str| {
        !lower[..at].ends_with(char::is_alphanumeric) && !lower[at + verb.len()..].starts_with(char::is_alphanumeric)
    };
    let found = |verb: &str| lower.match_indices(verb).map(|(at, _)| at).find(|at| is_whole(*at, verb));
    let mut verbs = ["join"].into_iter().chain(OTHER_VERBS);
    verbs.find_map(|verb| found(verb).map(|at| (&line[..at], &line[at + verb.len()..])))
}

/// Whether a newcomer's line is meant as such a request, even if the game that it names is not here.
pub fn is_meant(line: &str, rest: &str, is_game: &dyn Fn(&str) -> bool) -> bool {
    const LONGEST_UNKNOWN: usize = 3;
    let words = words_of(rest);
    let has_its_shape =
        words.len() <= LONGEST_UNKNOWN || rest.contains('=') || words.iter().take(2).any(|it| it == "as");
    game(rest).is_some_and(is_game) || has_its_shape && words_of(line).iter().any(|word| word == "join")
}

/// The game that such a request names.
pub fn game(rest: &str) -> Option<&str> {
    let word = rest.split([' ', ',', ':']).next().filter(|word| !word.contains('='))?;
    Some(word.trim_matches(|c| !is_name_part(c))).filter(|word| !word.is_empty() && fold(word) != "as")
}

/// What a sign-up chose, and what in it was not understood.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub wish: Wish,
    pub unknown: Vec<String>,
    /// The lines below it that were read as part of it.
    pub sheet: Vec<String>,
}

/// Reads `GAME [as SEAT] [OPTION=VALUE...]`, "as a trader", and a creation sheet's `Label: value` lines.
pub fn choices(rules: &dyn Ruleset, game: &str, rest: &str, below: &[String]) -> Result<Choices, String> {
    let rest = rest.replace(" =", "=");
    let words: Vec<&str> = rest.split_whitespace().collect();
    let (phrase, pairs) = words.split_at(words.iter().position(|word| word.contains('=')).unwrap_or(words.len()));
    let known = sides::join_options(rules);
    let mut chooser = Chooser { rules, known: &known, choices: Choices::default() };
    let phrase: Vec<&str> = phrase.iter().copied().filter(|word| fold(word) != fold(game)).collect();
    for clause in phrase.join(" ").split([',', '.', '!', '?', ';']) {
        chooser.clause(clause)?;
    }
    chooser.choices.wish.options.extend(JoinOption::parse(&known, &pairs.join(" "))?);
    for line in below {
        if chooser.sheet_line(&tidy(line))? {
            chooser.choices.sheet.push(line.clone());
        }
    }
    Ok(chooser.choices)
}

struct Chooser<'a> {
    rules: &'a dyn Ruleset,
    known: &'a [JoinOption],
    choices: Choices,
}

impl Chooser<'_> {
    /// "as red", "as a trader", or "role trader".
    fn clause(&mut self, clause: &str) -> Result<(), String> {
        const LONGEST_SEAT: usize = 4;
        let all: Vec<&str> = clause.split_whitespace().collect();
        let describes = all.iter().any(|word| is_in("a an", &fold(word)));
        let is_filler = |word: &str| [FILLERS, "as and with playing play"].iter().any(|list| is_in(list, &fold(word)));
        let words: Vec<&str> = all.iter().copied().filter(|word| !fold(word).is_empty() && !is_filler(word)).collect();
        let is_label = |word: &str| JoinOption::find(&self.rules.about().join_options, word).is_some();
        let is_labelled = words.iter().any(|word| is_label(word));
        let values: Vec<&str> = words.into_iter().filter(|word| !is_label(word)).collect();
        let after_as = all.first().is_some_and(|word| fold(word) == "as");
        let may_be_name = !describes && !is_labelled && self.choices.wish.seat.is_none();
        let is_name = may_be_name && (values.len() == 1 && all.len() == 1 || after_as);
        if is_name && (1..=LONGEST_SEAT).contains(&values.len()) {
            self.choices.wish.seat = Some(Seat::parse(values.join("-").trim_end_matches(':'))?);
            // A seat called after a role is meant to have it. One called after a colour is given that if it is free.
            let chosen = self
                .option_for(&values.join(" "))
                .filter(|(key, value)| key != "color" && fold(value) == fold(&values.concat()));
            self.choices.wish.options.extend(chosen);
        } else if !self.take_values(&values) && !talk::is_courtesy(&format!("{clause} {clause}")) {
            self.choices.unknown.push(clause.trim().into());
        }
        Ok(())
    }

    /// Takes the words as one option's value, or as several. Says whether all were understood.
    fn take_values(&mut self, words: &[&str]) -> bool {
        const MOST_WORDS: usize = 6;
        if words.len() > MOST_WORDS {
            return false;
        }
        let whole = self.option_for(&words.join(" ")).map(|pair| vec![pair]);
        let pairs = whole.or_else(|| words.iter().map(|word| self.option_for(word)).collect());
        pairs.map(|pairs| self.choices.wish.options.extend(pairs)).is_some()
    }

    /// The one option that takes this value, of those that do not take just anything.
    fn option_for(&self, value: &str) -> Option<(String, String)> {
        const STEM: usize = 4;
        let admits = |key: &str, value: &str| {
            let options = [(key.to_owned(), value.to_owned())].into();
            self.rules.admit(&[Entrant { seat: Seat::new("newcomer"), options }]).is_ok()
        };
        if !value.contains(char::is_alphabetic) || is_in("yes no", &fold(value)) {
            return None;
        }
        let fit = |option: &JoinOption| {
            // "Trader" for "trading": the option's own help has its values.
            let stem = fold(value).chars().take(STEM).collect::<String>();
            let akin = words_of(&option.help).into_iter().filter(|word| stem.len() == STEM && word.starts_with(&stem));
            let value = [value.to_owned()].into_iter().chain(akin).find(|value| admits(&option.key, value))?;
            (!admits(&option.key, "Qzxv")).then(|| (option.key.clone(), value))
        };
        let mut fitting = self.rules.about().join_options.iter().filter_map(fit);
        fitting.next().filter(|_| fitting.next().is_none())
    }

    /// Says whether the line belongs to the sign-up.
    fn sheet_line(&mut self, line: &str) -> Result<bool, String> {
        const LONGEST_LABEL: usize = 3;
        let known = self.known;
        let Some((label, value)) = line.split_once([':', '=']).filter(|(_, value)| !value.trim().is_empty()) else {
            return Ok(self.wish_in_words(line));
        };
        if fold(label) == "seat" {
            self.choices.wish.seat = Some(Seat::parse(value.trim())?);
        } else if JoinOption::find(known, label).is_none() {
            let is_label = words_of(label).len() <= LONGEST_LABEL && !value.starts_with("//");
            self.choices.unknown.extend(is_label.then(|| line.to_owned()));
            return Ok(is_label);
        } else if value.contains('=') {
            self.choices.wish.options.extend(JoinOption::parse(known, line)?);
        } else {
            self.choices.wish.options.extend([JoinOption::pair(known, label, value)?]);
        }
        Ok(true)
    }

    /// A line such as "I'd like to be a trader".
    fn wish_in_words(&mut self, line: &str) -> bool {
        let is_label = |word: &str| JoinOption::find(&self.rules.about().join_options, word).is_some();
        let says_nothing = |word: &str| [LEAD_INS, FILLERS, "as be play"].iter().any(|list| is_in(list, &fold(word)));
        let words = line.split([' ', ',']).filter(|word| !word.is_empty());
        let values: Vec<&str> = words.filter(|word| !says_nothing(word) && !is_label(word)).collect();
        // A name alone is a signature.
        let is_a_wish = words_of(line).len() > values.len() || line.starts_with(char::is_lowercase);
        is_a_wish && !values.is_empty() && self.take_values(&values)
    }
}
