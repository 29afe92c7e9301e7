//! The line that opens a letter, and whom it names. A form that opens one on its own opens one anywhere.

use super::text::{is_in, split_verb, words_of};
use crate::engine::grammar::{fold, tidy};
use crate::engine::{Seat, words};
use crate::office::record::Reader;

/// After "press", these make an idiom and name nobody.
const IDIOMS: &str = "on onward onwards ahead forward home hard it the a an your our my his her their this that \
    these those him them me us you for in into through back down any every release conference is was has and or";
/// After "press blue", these make a sentence about blue as likely as a letter to blue.
const ABOUT: &str = "hard harder for into on from until to with back and at in while before";
/// After "say", in a private letter, these are likely the letter's own words.
const PLEASANTRIES: &str = "hi hello thanks sorry nothing yes no so that what when it you we i the something if";
const EVERYONE: &str = "all everyone everybody";
const MOST_NAME_WORDS: usize = 4;

/// What a line can be read against.
pub struct Names<'a> {
    pub seats: &'a [Seat],
    pub channels: &'a [String],
    /// Finds a seat by any name that the rules know it by.
    pub find: &'a dyn Fn(&str) -> Option<Seat>,
}

impl Names<'_> {
    /// By its folded name, with or without "the".
    fn channel(&self, key: &str) -> Option<&String> {
        self.channels.iter().find(|name| [Some(key), key.strip_prefix("the")].contains(&Some(&fold(name))))
    }
}

#[derive(Debug, PartialEq)]
pub struct Opening {
    pub to: Vec<Reader>,
    pub anonymous: bool,
    /// What follows on the same line.
    pub text: String,
    pub form: Form,
    /// It can also be read as naming other readers.
    pub is_ambiguous: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// The word and its readers, alone or before a colon.
    Plain,
    /// `press blue` with text after it.
    Inline,
    /// `say` or `gm` with text after it. A sentence might start so, and its letter ends with its paragraph.
    Loose,
}

/// Whether the lines from here on may be someone's free text, whatever the game.
pub fn may_open_text(line: &str) -> bool {
    is_in("press say gm announce story", &split_verb(&tidy(line)).0)
}

pub fn read(line: &str, names: &Names) -> Option<Opening> {
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '>' && c != '#');
    let (head, after_colon) = line.split_once(':').map_or((line, None), |(head, text)| (head, Some(text)));
    let head = tidy(head);
    let mut words: Vec<&str> = head.split_whitespace().collect();
    // "GM," greets, and opens nothing.
    let verb = fold(words.first().filter(|word| !word.ends_with(','))?);
    let count = words.len();
    words.retain(|word| !is_in("anonymous anonymously", &fold(word)));
    let plain = |to| Opening {
        to,
        anonymous: words.len() < count,
        text: after_colon.unwrap_or_default().trim_start_matches('*').trim().into(),
        form: Form::Plain,
        is_ambiguous: false,
    };
    let loose = |to| Opening { text: split_verb(line).1.trim().into(), form: Form::Loose, ..plain(vec![to]) };
    match (verb.as_str(), words.get(1..)?) {
        ("say", []) => Some(plain(vec![Reader::Digest])),
        ("gm", []) => Some(plain(vec![Reader::Seat(Seat::gm())])),
        // With a capital it may be the start of any sentence, which must not be published.
        ("say", _) if !line.contains("Say") => Some(loose(Reader::Digest)),
        ("gm", _) => Some(loose(Reader::Seat(Seat::gm()))),
        ("press", [first, rest @ ..]) if fold(first) == "to" && !rest.is_empty() => press(line, rest, names, plain),
        ("press", rest @ [_, ..]) => press(line, rest, names, plain),
        _ => None,
    }
}

fn press(line: &str, words: &[&str], names: &Names, plain: impl Fn(Vec<Reader>) -> Opening) -> Option<Opening> {
    let spaced = words.join(" ").replace(',', " , ").replace(['&', '+', '/'], " and ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let List { mut readers, taken, has_comma } = list(&words, names);
    let rest = &words[taken..];
    if readers.is_empty() {
        return mistyped(line, &words, names, plain);
    }
    if rest.iter().all(|word| fold(word).is_empty()) {
        return Some(plain(readers));
    }
    let joined = rest.first().is_some_and(|word| is_joint(word));
    let further = rest.get(usize::from(joined)..).unwrap_or_default();
    // "press blue and grene"
    if let [name, more @ ..] = further
        && joined
        && (more.is_empty() && rest[0] != "," || is_slip(name, names))
    {
        readers.push(Reader::Unknown((*name).into()));
        let form = if more.is_empty() { Form::Plain } else { Form::Inline };
        return Some(if form == Form::Plain { plain(readers) } else { inline(line, name, plain(readers)) });
    }
    // "press blue, green is lying" may be to both, or about one of them. "press blue green" may be to both.
    let lists_more = further.iter().all(|word| (names.find)(word).is_some());
    let is_ambiguous = has_comma || lists_more || readers.contains(&Reader::All) || is_in(ABOUT, &fold(rest[0]));
    let last_name = if has_comma { words.iter().take_while(|word| !is_joint(word)).last()? } else { &words[taken - 1] };
    readers.truncate(if has_comma { 1 } else { usize::MAX });
    if readers == [Reader::All] && is_in(IDIOMS, &fold(rest[0])) && !is_in("the my our this", &fold(rest[0])) {
        return None;
    }
    Some(Opening { is_ambiguous, ..inline(line, last_name, plain(readers)) })
}

/// A letter whose text starts after a name on its first line. A remark in brackets there is no part of it.
fn inline(line: &str, last_name: &str, opening: Opening) -> Opening {
    let after_verb = line.find(' ').unwrap_or(0);
    let is_whole = |at: &usize| !line[..*at].ends_with(char::is_alphanumeric);
    let name_at = line.match_indices(last_name).map(|(at, _)| at).filter(|at| *at > after_verb).find(is_whole);
    let text = &line[name_at.map_or(after_verb, |at| at + last_name.len())..];
    let text = text.trim_start_matches([',', ' ', '-', '–', '—', '*', '.']).trim();
    let remark = text.strip_prefix('(').and_then(|text| text.split_once(')'));
    match remark.filter(|(remark, _)| words_of(remark).len() <= 3) {
        Some((_, rest)) => {
            let text = rest.trim_start_matches([':', ' ']);
            Opening { text: text.into(), form: if text.is_empty() { Form::Plain } else { Form::Inline }, ..opening }
        }
        None => Opening { text: text.into(), form: Form::Inline, ..opening },
    }
}

struct List {
    readers: Vec<Reader>,
    /// How many words they take.
    taken: usize,
    has_comma: bool,
}

fn is_joint(word: &str) -> bool {
    word == "," || word.eq_ignore_ascii_case("and")
}

/// The readers that the words open with.
fn list(words: &[&str], names: &Names) -> List {
    let mut list = List { readers: Vec::new(), taken: 0, has_comma: false };
    loop {
        let joints = words[list.taken..].iter().take_while(|word| is_joint(word)).count();
        let start = list.taken + joints;
        let Some((reader, length)) = reader(&words[start..], names).filter(|_| (joints > 0) == (list.taken > 0)) else {
            return list;
        };
        list.has_comma |= words[list.taken..start].contains(&",");
        list.readers.push(reader);
        list.taken = start + length;
    }
}

/// The longest name that the words open with, and its length.
fn reader(words: &[&str], names: &Names) -> Option<(Reader, usize)> {
    (1..=words.len().min(MOST_NAME_WORDS)).rev().find_map(|length| {
        let name = words[..length].join(" ");
        let is_whole = words[..length].iter().all(|word| !fold(word).is_empty());
        let reader = match fold(&name).as_str() {
            _ if !is_whole => return None,
            _ if let Some(seat) = (names.find)(&name) => Reader::Seat(seat),
            word if let Some(name) = names.channel(word) => Reader::Channel(name.clone()),
            "gm" | "thegm" => Reader::Seat(Seat::gm()),
            word if is_in(EVERYONE, word) => Reader::All,
            _ => return None,
        };
        Some((reader, length))
    })
}

fn is_slip(name: &str, names: &Names) -> bool {
    !is_in(IDIOMS, &fold(name)) && words::nearest(name, names.seats.iter().map(Seat::as_str)).is_some()
}

/// "press bleu", whose text must not run on into the letter above it, nor be read as orders.
fn mistyped(line: &str, words: &[&str], names: &Names, plain: impl Fn(Vec<Reader>) -> Opening) -> Option<Opening> {
    let first = *words.first()?;
    let is_sentence = words.contains(&",") || line.trim_end().ends_with(['.', '!', '?']);
    if is_in(IDIOMS, &fold(first)) {
        return None;
    }
    if words.len() == 1 || words.len() < MOST_NAME_WORDS && !is_sentence && !is_slip(first, names) {
        return Some(plain(vec![Reader::Unknown(words.join(" "))]));
    }
    let is_meant = is_slip(first, names) || line.starts_with("press");
    is_meant.then(|| inline(line, first, plain(vec![Reader::Unknown(first.into())])))
}

impl Opening {
    /// Whether, inside a private letter, it may be no more than one of that letter's sentences.
    pub fn may_be_prose(&self, line: &str, starts_paragraph: bool) -> bool {
        let first = words_of(&self.text).into_iter().next().unwrap_or_default();
        match self.form {
            Form::Plain => false,
            Form::Inline => !starts_paragraph && !line.trim_start().starts_with("press"),
            Form::Loose => self.to == [Reader::Digest] && (!starts_paragraph || is_in(PLEASANTRIES, &first)),
        }
    }
}

/// The seat that a line such as "To green:" or "Dear green," turns to. It opens no letter, but may be meant to.
pub fn addressee(line: &str, names: &Names) -> Option<Reader> {
    const ADDRESSES: &str = "to for and now dear hi hey hello tell message letter note pm dm mail write send a also";
    let line = tidy(line);
    let (head, _) = line.split_once(':').or_else(|| Some((line.strip_suffix(',')?, "")))?;
    let words: Vec<&str> = head.split_whitespace().skip_while(|word| is_in(ADDRESSES, &fold(word))).collect();
    reader(&words, names).filter(|(_, length)| *length == words.len()).map(|(reader, _)| reader)
}
