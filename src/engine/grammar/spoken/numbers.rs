//! Numbers as people write them: "1,150", "$300", "twenty-five", "3rd", "x3".

use super::english::{self, Joint, Role, is_in};
use super::word::{Word, merged, run_together};

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
const STEPS: &str = "turn round week step";
/// As in "two thousand five hundred and twenty five".
const MOST_WORDS: usize = 8;

fn place(list: &[&str], key: &str) -> Option<u32> {
    (0..).zip(list).find(|(_, word)| **word == key).map(|(place, _)| place)
}

/// 3 for "three", and 1 for "a".
pub fn spelt_number(word: &str) -> Option<u32> {
    place(&SMALL, word).or((word == "a").then_some(1))
}

/// 3 for "third" and "3rd".
pub fn ordinal(key: &str) -> Option<u32> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| key.strip_suffix(ending)?.parse().ok());
    digits.or_else(|| Some(place(&ORDINALS, key)? + 1))
}

/// Makes one word of each number, with whatever makes a repeat or a date of it.
pub fn read<'t>(line: &'t str, words: Vec<Word<'t>>) -> Vec<Word<'t>> {
    let mut all: Vec<Word> = Vec::with_capacity(words.len());
    let mut words = words.into_iter();
    while let rest @ [first, ..] = words.as_slice() {
        let Some((number, length)) = in_digits(first).map(|number| (number, 1)).or_else(|| in_words(rest)) else {
            let role = lone_role(first);
            all.extend(words.next().map(|word| Word { role, ..word }));
            continue;
        };
        let is_a_day = all.last().is_some_and(|before| before.key == "day")
            && rest.get(length).is_some_and(|next| next.key == "action");
        let (role, extra) = if is_a_day { (Role::Number, 0) } else { with_unit(&number, rest, length) };
        // "A few hundred" is no hundred.
        let is_rough = is_in("hundred thousand dozen", &first.key)
            && all.last().is_some_and(|it| is_in("afew few several couple some of", &it.key));
        let role = if is_rough { Role::Hedge } else { role };
        let Some(word) = merged(line, rest, length + extra, role) else { break };
        words.nth(length + extra - 1);
        let before = all.last().filter(|before| before.stop.is_none() && word.follows_on() && role == Role::Number);
        let compound = before.and_then(|before| {
            let heads_line =
                word.bracket.is_some() || words.as_slice().first().is_some_and(|next| next.gap == Some(Joint::Colon));
            let numbers_order = heads_line && is_in("play ap order priority", &before.key);
            let role = after_word(&before.key, &number).or(numbers_order.then_some(Role::Opener))?;
            merged(line, &[before.clone(), word.clone()], 2, role)
        });
        if compound.is_some() {
            all.pop();
        }
        all.push(Word { number: Some(number), ..compound.unwrap_or(word) });
    }
    all
}

fn lone_role(word: &Word) -> Role {
    if !word.key.contains(|c: char| c.is_ascii_digit()) {
        return word.role;
    }
    let times = word.key.strip_prefix('x').or_else(|| word.key.strip_suffix('x'));
    let times = times.or_else(|| word.text.contains('×').then_some(&*word.key));
    match times.and_then(|times| times.parse().ok()) {
        Some(times) => Role::Times(times),
        None if ordinal(&word.key).is_some() => Role::Courtesy,
        None if is_in("ap play action", word.key.trim_end_matches(|c: char| c.is_ascii_digit())) => Role::Opener,
        None => word.role,
    }
}

/// The role of a number with the words after it, and how many of those it takes.
fn with_unit(number: &str, words: &[Word], length: usize) -> (Role, usize) {
    let key = |extra: usize| {
        words.get(length + extra - 1).filter(|_| run_together(words, length + extra)).map(|word| &*word.key)
    };
    match (number.parse(), key(1), key(2)) {
        (Ok(times), Some("times"), Some("over")) if key(3).is_none_or(|it| english::role(it) == Role::Courtesy) => {
            (Role::Times(times), 2)
        }
        (Ok(times), Some("times"), Some("in")) if (key(3), key(4)) == (Some("a"), Some("row")) => {
            (Role::Times(times), 4)
        }
        (Ok(times), Some("separate"), Some("times")) | (Ok(times), Some("times"), Some("running")) => {
            (Role::Times(times), 2)
        }
        (Ok(times), Some("times" | "time" | "x"), _) => (Role::Times(times), 1),
        (Ok(times), Some("more"), Some("times")) => (Role::Times(times), 2),
        (Ok(times), Some("lots" | "helpings"), Some("of")) if key(3).is_some_and(|it| it.parse::<u32>().is_err()) => {
            (Role::Times(times), 2)
        }
        (_, Some("ap" | "aps"), _) => (Role::Courtesy, 1),
        (_, Some("action"), Some("point" | "points")) => (Role::Courtesy, 2),
        (Ok(1), Some("action"), _) => (Role::Opener, 1),
        _ => (Role::Number, 0),
    }
}

/// The role of "x 3", "turn 5" or "action two".
fn after_word(key: &str, number: &str) -> Option<Role> {
    match key {
        "x" | "times" => number.parse().ok().map(Role::Times),
        "action" => Some(Role::Opener),
        _ => is_in(STEPS, key).then_some(Role::Dated),
    }
}

fn in_digits(word: &Word) -> Option<String> {
    let text = word.text.trim_start_matches(['$', '£', '€', '+']);
    let is_numeral = |c: char| c.is_ascii_digit() || matches!(c, ',' | '.' | '-' | '−' | '%' | '/');
    let is_number = text.chars().all(is_numeral) && text.contains(|c: char| c.is_ascii_digit());
    is_number.then(|| text.replace(',', "").replace('−', "-"))
}

/// The number that the first words spell, and how many do.
fn in_words(words: &[Word]) -> Option<(String, usize)> {
    let mut thousands = 0;
    let mut value = 0;
    let mut read = None;
    // The next word must be worth less than this, so that "two five" is two numbers.
    let mut room = 100;
    for (length, word) in (1..=MOST_WORDS).zip(words) {
        if !run_together(words, length) {
            break;
        }
        let small = || place(&SMALL, &word.key).or_else(|| Some(place(&TENS, &word.key)? * 10 + 20));
        match &*word.key {
            "a" if length == 1 => continue,
            "half" if matches!(words, [_, a, dozen, ..] if length == 1 && a.key == "a" && dozen.key == "dozen") => {
                return Some(("6".into(), 3));
            }
            "pair" if length == 2 && read.is_none() => return Some(("2".into(), 2)),
            "single" if length == 2 && read.is_none() => return Some(("1".into(), 2)),
            "and" if room == 100 && read.is_some() => continue,
            "dozen" if value < 10 => (value, room) = (value.max(1) * 12, 0),
            "hundred" if value < 100 => (value, room) = (value.max(1) * 100, 100),
            "thousand" if thousands == 0 => (thousands, value, room) = (value.max(1) * 1000, 0, 100),
            _ => match small().filter(|small| *small < room && (length == 1 || read.is_some())) {
                Some(small) => (value, room) = (value + small, if small >= 20 { 10 } else { 0 }),
                None => break,
            },
        }
        read = Some(((thousands + value).to_string(), length));
    }
    read
}
