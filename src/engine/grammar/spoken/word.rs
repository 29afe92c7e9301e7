//! Cuts a line into words, each with its role and the punctuation before it.

use super::english::{self, Joint, Role};
use super::numbers;
use super::roles::{keep_names_whole, settle_roles, spread_days, with_cells, with_phrases};
use crate::engine::grammar::{Vocabulary, fold};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word<'t> {
    pub text: &'t str,
    /// The text, folded.
    pub key: String,
    pub role: Role,
    /// In digits, with any sign, decimals and percent sign.
    pub number: Option<String>,
    pub start: usize,
    /// The punctuation between it and the word before.
    pub gap: Option<Joint>,
    /// A hyphen joins it to the word before.
    pub hyphened: bool,
    /// The mark after it, if it ends a sentence.
    pub stop: Option<char>,
    /// Which of the line's brackets it stands in.
    pub bracket: Option<usize>,
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Its text without a final "'s".
    pub fn owner(&self) -> Option<&str> {
        self.text.strip_suffix(['s', 'S'])?.strip_suffix(['\'', '’'])
    }

    pub fn joint(&self) -> Option<Joint> {
        match self.role {
            Role::Joint(joint) => Some(joint),
            _ => None,
        }
    }

    pub fn pleads(&self) -> bool {
        english::is_in("please pls plz", &self.key)
    }

    /// Whether it makes a request of a bare noun: "a bribe, please", "a pass for me".
    pub fn asks_for(&self) -> bool {
        self.pleads() || english::is_in("ta forme forus fromme fromus", &self.key)
    }

    pub fn is_of_another_time(&self) -> bool {
        matches!(self.role, Role::Later | Role::Past | Role::Dated)
    }

    pub fn is_weekday(&self) -> bool {
        english::is_in("monday tuesday wednesday thursday friday saturday sunday", &self.key)
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    /// Whether no punctuation parts it from the word before.
    pub fn follows_on(&self) -> bool {
        self.gap.is_none()
    }

    /// Whether it is in the same clause as the word before.
    pub fn continues_clause(&self) -> bool {
        self.follows_on() && self.joint().is_none()
    }
}

pub fn split<'t>(line: &'t str, vocabulary: &Vocabulary) -> Vec<Word<'t>> {
    let mut cutter = Cutter { line, words: Vec::new(), gap: None, bracket: None, brackets: 0 };
    let mut at = 0;
    while at < line.len() {
        let rest = &line[at..];
        let length = word_length(rest, &line[..at]);
        if length > 0 {
            cutter.word(at, length, vocabulary);
            at += length;
        } else {
            at += cutter.mark(at);
        }
    }
    let mut words = with_cells(line, numbers::read(line, with_phrases(line, cutter.words)), vocabulary);
    spread_days(&mut words);
    settle_roles(&mut words);
    keep_names_whole(&mut words, vocabulary);
    words
}

/// How much of `text` is a word or a number, such as "Fay's", "red.2", "1,150", "-2.5%" or "$300".
fn word_length(text: &str, before: &str) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    let may_be_signed = !before.ends_with(is_letter);
    let unsigned = text.strip_prefix(['+', '-', '−', '$', '£', '€', '×', '.']).filter(|_| may_be_signed);
    let digits = unsigned.filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()) && !before.ends_with('.'));
    let mut rest = digits.unwrap_or(text);
    while rest.starts_with(is_letter) {
        let after = rest.trim_start_matches(is_letter);
        let ends_in_digit = rest[..rest.len() - after.len()].ends_with(|c: char| c.is_ascii_digit());
        rest = after;
        let mut further = after.chars();
        let mark = further.next();
        let digits = further.clone().take(4).take_while(char::is_ascii_digit).count();
        let goes_on = match mark {
            Some('\'' | '’') => further.as_str().starts_with(char::is_alphabetic),
            Some('.') => digits > 0,
            Some(',') => ends_in_digit && digits == 3,
            Some('-' | '/') => {
                ends_in_digit && digits > 0 && text.starts_with(|c: char| c.is_ascii_digit()) && {
                    let so_far = &text[..text.len() - after.len()];
                    so_far.len() < 8 && so_far.bytes().all(|byte| byte.is_ascii_digit())
                }
            }
            Some('%' | '×') => ends_in_digit,
            _ => false,
        };
        if goes_on {
            rest = further.as_str();
        }
    }
    text.len() - rest.len()
}

struct Cutter<'t> {
    line: &'t str,
    words: Vec<Word<'t>>,
    gap: Option<Joint>,
    bracket: Option<usize>,
    brackets: usize,
}

impl Cutter<'_> {
    fn word(&mut self, start: usize, length: usize, vocabulary: &Vocabulary) {
        let text = &self.line[start..start + length];
        let key = fold(text);
        if let Some((_, word)) = english::SHORTHAND.iter().find(|(short, _)| *short == key && !vocabulary.knows(short))
        {
            return self.push(start, length, (*word).into());
        }
        if let [b'd', b'1'..=b'9'] = key.as_bytes()
            && length == 2
            && !vocabulary.knows(&key)
            && self.words.last().is_none_or(|last| last.key != "a")
        {
            self.push(start, 1, "day".into());
            return self.push(start + 1, 1, key[1..].into());
        }
        let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_count = unit.len() < length && !unit.is_empty() && unit.bytes().all(|byte| byte.is_ascii_alphabetic());
        if is_count && numbers::ordinal(&key).is_none() && !vocabulary.knows(&key) {
            let digits = length - unit.len();
            self.push(start, digits, text[..digits].into());
            return self.push(start + digits, unit.len(), fold(unit));
        }
        match contraction(text, &key).filter(|_| !vocabulary.knows(&key)) {
            Some(keys) => keys.into_iter().for_each(|key| self.push(start, length, key)),
            None => self.push(start, length, key),
        }
    }

    fn push(&mut self, start: usize, length: usize, key: String) {
        let hyphened = self.words.last().is_some_and(|last| self.line.get(last.end()..start) == Some("-"));
        self.words.push(Word {
            text: &self.line[start..start + length],
            role: english::role(&key),
            key,
            number: None,
            start,
            gap: self.gap.take(),
            hyphened,
            stop: None,
            bracket: self.bracket,
        });
    }

    /// Takes what is no word, and gives its length.
    fn mark(&mut self, at: usize) -> usize {
        let (before, rest) = self.line.split_at(at);
        if let Some(length) = self.angle(rest) {
            return length;
        }
        if let Some((length, key)) = self.sign(before, rest) {
            self.push(at, length, key.into());
            return length;
        }
        let Some(mark) = rest.chars().next() else { return 1 };
        let after = &rest[mark.len_utf8()..];
        let is_hyphen = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let gap = match mark {
            ',' | '、' => Some(Joint::Comma),
            ':' => Some(Joint::Colon),
            '/' if self.words.last().is_some_and(|last| last.key == "w") => None,
            '/' | '|' => Some(Joint::Slash),
            '-' if is_hyphen => None,
            '-' | '–' | '—' | '…' => Some(Joint::Dash),
            '.' if after.starts_with('.') || before.ends_with('.') => Some(Joint::Dash),
            _ => None,
        };
        let is_face =
            |face: &&str| rest.strip_prefix(face).is_some_and(|after| !after.starts_with(char::is_alphanumeric));
        let face = [":D", ":P", ":p", ":)", ":(", ":-)", ":-("].into_iter().find(is_face);
        if let Some(ornament) = face.or_else(|| ["[b]", "[i]", "[u]"].into_iter().find(|tag| rest.starts_with(tag))) {
            return ornament.len();
        }
        match mark {
            '[' if after.starts_with('/') && after.bytes().take(12).any(|byte| byte == b']') => {
                return rest.find(']').map_or(1, |close| close + 1);
            }
            '(' | '[' | '{' => {
                self.brackets += 1;
                self.bracket = Some(self.brackets);
            }
            ')' | ']' | '}' => self.bracket = None,
            // "deal no. 2".
            '.' if after.trim_start().starts_with(|c: char| c.is_ascii_digit())
                && let [.., noun, last] = &mut self.words[..]
                && noun.role == Role::Plain
                && noun.stop.is_none()
                && last.key == "no"
                && last.follows_on() =>
            {
                (last.key, last.role) = ("number".into(), Role::Plain)
            }
            '.' | '!' | '?' | '。' if gap.is_none() => self.stop(mark),
            _ => {}
        }
        self.gap = self.gap.max(gap);
        mark.len_utf8()
    }

    /// The length of a sign that stands for a word, and that word.
    fn sign(&self, before: &str, rest: &str) -> Option<(usize, &'static str)> {
        const SIGNS: [(&str, &str); 8] = [
            ("(?)", "maybe"),
            ("->", "to"),
            ("=>", "to"),
            ("→", "to"),
            (">", "to"),
            ("&", "and"),
            ("+", "and"),
            ("×", "x"),
        ];
        let is_digit = |c: char| c.is_ascii_digit();
        let follows_link = || self.words.last().is_some_and(|last| matches!(last.role, Role::Link(_)));
        match rest.as_bytes() {
            // "~5", "5+ thugs", "by ?? levels".
            [b'~', b'0'..=b'9', ..] => Some((1, "roughly")),
            [b'+', b' ', b'a'..=b'z', ..] if before.ends_with(is_digit) => Some((1, "roughly")),
            [b'?', ..] if before.ends_with(' ') && follows_link() => {
                Some((rest.len() - rest.trim_start_matches('?').len(), "something"))
            }
            _ => SIGNS.into_iter().find(|(sign, _)| rest.starts_with(sign)).map(|(sign, key)| (sign.len(), key)),
        }
    }

    /// Takes the marks of a tag such as "<secret>" or "</b>".
    fn angle(&mut self, rest: &str) -> Option<usize> {
        const LONGEST: usize = 16;
        let tag = rest.strip_prefix('<')?;
        let close = tag.bytes().take(LONGEST).position(|byte| byte == b'>')?;
        let name = fold(&tag[..close]);
        english::is_in("b i u em strong secret private orders important urgent", &name).then_some(close + 2)
    }

    fn stop(&mut self, mark: char) {
        let last = self.words.last_mut().filter(|last| last.stop != Some('?') && last.key != "vs");
        if let Some(last) = last.filter(|_| self.bracket.is_none()) {
            last.stop = Some(mark);
        }
    }
}

/// The two words that "I'll" or "won't" stands for.
fn contraction(text: &str, key: &str) -> Option<[String; 2]> {
    let written = text.split_once(['\'', '’']).map(|(first, _)| fold(first));
    let first = match key {
        "whats" => "what",
        "ill" | "im" | "ive" | "id" => "i",
        "dont" | "wont" | "cant" | "didnt" | "isnt" | "wasnt" | "doesnt" => key.trim_end_matches('t'),
        _ => written.as_deref()?,
    };
    let second = match key.strip_prefix(first)? {
        "t" => return Some(["does".into(), "not".into()]),
        "ll" => "will",
        "d" => "would",
        "m" | "re" => "am",
        "ve" => "have",
        "s" if english::is_in("it that he she there here what who whoever", first) => "is",
        _ => return None,
    };
    Some([first.into(), second.into()])
}

/// Makes one word of the first `length` of `words`.
pub fn merged<'t>(line: &'t str, words: &[Word<'t>], length: usize, role: Role) -> Option<Word<'t>> {
    let words = words.get(..length)?;
    let (first, last) = (words.first()?, words.last()?);
    let key = words.iter().map(|word| word.key.as_str()).collect();
    Some(Word { text: &line[first.start..last.end()], key, role, stop: last.stop, ..first.clone() })
}

/// Puts one word in place of several, wherever `phrase` finds some at the start of the rest, and gives their number.
pub fn with_merged<'t>(
    words: Vec<Word<'t>>,
    phrase: impl Fn(&[Word<'t>]) -> Option<(usize, Word<'t>)>,
) -> Vec<Word<'t>> {
    let mut all = Vec::with_capacity(words.len());
    let mut words = words.into_iter();
    while let rest @ [_, ..] = words.as_slice() {
        match phrase(rest) {
            Some((length, word)) => {
                all.push(word);
                words.nth(length - 1);
            }
            None => all.extend(words.next()),
        }
    }
    all
}

/// Whether nothing parts the first `length` of `words`.
pub fn run_together(words: &[Word], length: usize) -> bool {
    let joined = |pair: &[Word]| pair[0].stop.is_none() && pair[1].follows_on() && pair[0].bracket == pair[1].bracket;
    words.get(..length).is_some_and(|words| words.windows(2).all(joined))
}

pub fn has(words: &[Word], keys: &str) -> bool {
    words.iter().any(|word| english::is_in(keys, &word.key))
}

pub fn has_pair(words: &[Word], first: &str, second: &str) -> bool {
    words.windows(2).any(|pair| english::is_in(first, &pair[0].key) && english::is_in(second, &pair[1].key))
}

pub fn first_sentence<'w, 't>(words: &'w [Word<'t>]) -> &'w [Word<'t>] {
    words.split_inclusive(|word| word.stop.is_some()).next().unwrap_or_default()
}

pub fn last_sentence<'w, 't>(words: &'w [Word<'t>]) -> Option<&'w [Word<'t>]> {
    words.split_inclusive(|word| word.stop.is_some()).next_back()
}

pub fn is_one_clause(words: &[Word]) -> bool {
    words.iter().skip(1).all(Word::continues_clause)
}

/// The words as far as the first pause.
pub fn phrase<'w, 't>(words: &'w [Word<'t>]) -> &'w [Word<'t>] {
    words.chunk_by(|_, next| next.follows_on()).next().unwrap_or_default()
}
