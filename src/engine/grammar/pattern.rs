//! Compiles the patterns in a table of orders, and writes them out again.

use std::iter::Peekable;

use super::fold;
use super::range::Range;

const LARGEST_NUMBER: u32 = 1_000_000;

pub struct Pattern {
    pub pieces: Vec<Piece>,
}

pub enum Piece {
    Word(Word),
    Slot(Slot),
    /// Free text must follow a colon here.
    Colon,
    /// Adjacent options, in canonical order.
    Options(Vec<Vec<Piece>>),
}

pub struct Word {
    pub spellings: Vec<Spelling>,
    /// Joined to the next piece by `=`.
    pub assigns: bool,
}

#[derive(Clone)]
pub struct Spelling {
    pub text: String,
    pub key: String,
}

#[derive(Clone)]
pub struct Slot {
    pub name: String,
    pub kind: Kind,
    pub repeats: bool,
}

#[derive(Clone)]
pub enum Kind {
    Name(String),
    Choice(Vec<Spelling>),
    Number,
    Amount,
    Range(Range),
    Line,
    Text,
}

/// How far an order's free text runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FreeText {
    Line,
    /// To a blank line or the next order.
    Paragraph,
}

impl Kind {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number | Self::Amount | Self::Range(_))
    }

    /// Whether it would not match just any word.
    pub fn is_closed(&self) -> bool {
        self.free_text().is_none() && !matches!(self, Self::Name(kind) if kind == "word")
    }

    /// The canonical form of a number that a slot of this kind can hold.
    pub fn number(&self, typed: &str) -> Option<String> {
        match self {
            Self::Amount if fold(typed) == "all" => Some("all".into()),
            Self::Number | Self::Amount => {
                let number = typed.trim_start_matches('$').parse::<u32>().ok();
                number.filter(|number| *number <= LARGEST_NUMBER).map(|number| number.to_string())
            }
            Self::Range(range) => range.read(typed),
            _ => None,
        }
    }

    pub fn number_wanted(&self) -> String {
        match self {
            Self::Range(range) => range.wanted(),
            _ => "a whole number up to a million".into(),
        }
    }

    pub fn free_text(&self) -> Option<FreeText> {
        match self {
            Self::Line => Some(FreeText::Line),
            Self::Text => Some(FreeText::Paragraph),
            _ => None,
        }
    }
}

impl Word {
    pub fn canonical(&self) -> &str {
        self.spellings.first().map_or("", |spelling| &spelling.text)
    }
}

/// The name under which an option with no slot is recorded.
pub fn flag(option: &[Piece]) -> Option<&str> {
    match option.first() {
        Some(Piece::Word(word)) if option.iter().all(|piece| matches!(piece, Piece::Word(_))) => Some(word.canonical()),
        _ => None,
    }
}

impl Pattern {
    pub fn compile(text: &str) -> Result<Self, String> {
        let spaced = text.replace('[', " [ ").replace(']', " ] ").replace('=', "= ").replace(">:", "> :");
        let mut parts = spaced.split_whitespace().peekable();
        let pieces = sequence(&mut parts)?;
        match (parts.next(), pieces.first()) {
            (Some(_), _) => Err("has a ] too many".into()),
            (None, Some(Piece::Word(_))) => Ok(Self { pieces }),
            (None, Some(Piece::Slot(slot))) if slot.kind.is_closed() => Ok(Self { pieces }),
            (None, _) => Err("must start with its verb, or with a slot for a name, a choice or a number".into()),
        }
    }

    pub fn verbs(&self) -> &[Spelling] {
        match self.pieces.first() {
            Some(Piece::Word(verb)) => &verb.spellings,
            _ => &[],
        }
    }

    /// Whether it has an option with no slot that is recorded under this name.
    pub fn has_flag(&self, name: &str) -> bool {
        has_flag(&self.pieces, name)
    }

    /// Whether its verb is always followed by a name or a choice, which no command of that name is.
    pub fn names_a_target(&self) -> bool {
        matches!(self.pieces.get(1), Some(Piece::Slot(slot)) if slot.kind.is_closed() && !slot.kind.is_number())
    }

    pub fn has_free_text(&self) -> bool {
        any_piece(&self.pieces, &|piece| matches!(piece, Piece::Slot(slot) if slot.kind.free_text().is_some()))
    }

    pub fn usage(&self) -> String {
        usage(&self.pieces)
    }

    pub fn canonical(&self, args: &[(&str, String)]) -> String {
        let mut line = String::new();
        write(&self.pieces, args, &mut line);
        line
    }
}

fn has_flag(pieces: &[Piece], name: &str) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Options(options) => options.iter().any(|option| flag(option) == Some(name) || has_flag(option, name)),
        _ => false,
    })
}

fn any_piece(pieces: &[Piece], test: &impl Fn(&Piece) -> bool) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Options(options) => options.iter().any(|option| any_piece(option, test)),
        _ => test(piece),
    })
}

fn sequence<'a>(parts: &mut Peekable<impl Iterator<Item = &'a str>>) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    while let Some(part) = parts.next_if(|part| *part != "]") {
        if part != "[" {
            pieces.push(piece(part)?);
            continue;
        }
        let option = sequence(parts)?;
        if parts.next().is_none() || !matches!(option.first(), Some(Piece::Word(_) | Piece::Slot(_))) {
            return Err("has a [ that is empty or never closed".into());
        }
        match pieces.last_mut() {
            Some(Piece::Options(options)) => options.push(option),
            _ => pieces.push(Piece::Options(vec![option])),
        }
    }
    Ok(pieces)
}

fn spellings(text: &str) -> Vec<Spelling> {
    text.split('|').map(|text| Spelling { text: text.into(), key: fold(text) }).collect()
}

fn piece(part: &str) -> Result<Piece, String> {
    if part == ":" {
        return Ok(Piece::Colon);
    }
    let Some(slot) = part.strip_prefix('<') else {
        return Ok(Piece::Word(Word {
            spellings: spellings(part.trim_end_matches('=')),
            assigns: part.ends_with('='),
        }));
    };
    let inside = slot.trim_end_matches("...").strip_suffix('>').ok_or("has a < that is never closed")?;
    let (name, kind) = inside.split_once(':').unwrap_or((inside, inside));
    let kind = match kind {
        "number" => Kind::Number,
        "amount" => Kind::Amount,
        "line" => Kind::Line,
        "text" => Kind::Text,
        choice if choice.contains('|') => Kind::Choice(spellings(choice)),
        kind => match kind.split_once("..") {
            Some((least, most)) => Kind::Range(Range::compile(least, most)?),
            None => Kind::Name(kind.into()),
        },
    };
    Ok(Piece::Slot(Slot { name: name.into(), kind, repeats: slot.ends_with("...") }))
}

fn append(line: &mut String, word: &str) {
    if !line.is_empty() && !line.ends_with('=') {
        line.push(' ');
    }
    line.push_str(word);
}

fn append_word(line: &mut String, word: &Word) {
    append(line, word.canonical());
    line.extend(word.assigns.then_some('='));
}

fn usage(pieces: &[Piece]) -> String {
    let mut line = String::new();
    for piece in pieces {
        match piece {
            Piece::Word(word) => append_word(&mut line, word),
            Piece::Colon => line.push(':'),
            Piece::Options(options) => {
                options.iter().for_each(|option| append(&mut line, &format!("[{}]", usage(option))))
            }
            Piece::Slot(slot) => {
                let shown = match &slot.kind {
                    Kind::Number | Kind::Amount | Kind::Range(_) => "N".into(),
                    Kind::Choice(choices) => choices.iter().map(|choice| &*choice.text).collect::<Vec<_>>().join("/"),
                    Kind::Name(_) | Kind::Line | Kind::Text => slot.name.to_uppercase(),
                };
                append(&mut line, &shown);
                line.extend(slot.repeats.then_some("..."));
            }
        }
    }
    line
}

fn given(option: &[Piece], args: &[(&str, String)]) -> bool {
    let has = |wanted: &str| args.iter().any(|(name, _)| *name == wanted);
    flag(option).is_some_and(has) || option.iter().any(|piece| matches!(piece, Piece::Slot(slot) if has(&slot.name)))
}

fn write(pieces: &[Piece], args: &[(&str, String)], line: &mut String) {
    for piece in pieces {
        match piece {
            Piece::Word(word) => append_word(line, word),
            Piece::Colon => line.push(':'),
            Piece::Slot(slot) => {
                args.iter().filter(|(name, _)| *name == slot.name).for_each(|(_, value)| append(line, value));
            }
            Piece::Options(options) => {
                options.iter().filter(|option| given(option, args)).for_each(|option| write(option, args, line));
            }
        }
    }
}
