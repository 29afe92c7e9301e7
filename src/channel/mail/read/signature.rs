//! Cuts out signatures: after `--`, after a sign-off and a name, or from a phone.

use super::page::{Line, Voice};
use super::shape;
use crate::engine::grammar::fold;
use crate::letter::Address;

/// Words that close a letter and never open one, as they are folded.
const FAREWELLS: &str = "regards rgds sincerely cheers best wishes yours faithfully gruße gruß grusse gruss mfg lg vg \
    cordialement amicalement salutations saludos saludo atentamente abrazo saluti cumprimentos atenciosamente abraco \
    groeten groet halsningar hilsen mvh terveisin pozdrawiam pozdravem udvozlettel saygılarımla уважением";
const DEVICES: &str =
    "iphone ipad android galaxy blackberry outlook smartphone huawei samsung xperia windows proton yahoo";
const MOST_WORDS: usize = 4;
/// How far below a name its signature's contact details may be, in lines.
const REACH: usize = 16;

/// The words of the sender's name.
#[derive(Default)]
pub struct Sender(Vec<String>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Signed {
    No,
    Familiarly,
    InFull,
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| c.is_whitespace() || ".,_-/".contains(c)).map(fold).filter(|word| !word.is_empty())
}

impl Sender {
    pub fn new(name: &str, address: Option<&Address>) -> Self {
        let local = address.and_then(|address| address.as_str().split(['@', '+']).next()).unwrap_or_default();
        Self(words(name).take(2 * MOST_WORDS).chain(words(local).take(MOST_WORDS)).collect())
    }

    /// Whether the line is the sender's name, perhaps with a title after a bar or a comma.
    fn signed(&self, line: &str) -> Signed {
        let name = line.split(['|', ',', '(', '·']).next().unwrap_or_default();
        let written: Vec<String> = words(name).take(MOST_WORDS + 1).collect();
        let known = written.iter().filter(|word| self.0.contains(word)).count();
        match (written.as_slice(), known) {
            ([only], _) if self.0.iter().any(|word| word.starts_with(only)) => Signed::Familiarly,
            ([_, initial], 1) if initial.len() == 1 => Signed::Familiarly,
            (_, 2..) if written.len() <= (known + 1).min(MOST_WORDS) => Signed::InFull,
            _ => Signed::No,
        }
    }
}

pub fn cut(lines: &mut [Line], sender: &Sender) {
    let mut written_above = 0;
    // A quote ends a signature: what follows it is an answer.
    for mut rest in lines.split_mut(|line| line.voice != Voice::Own) {
        let mut opens_paragraph = true;
        while let Some(first) = rest.first() {
            let written = first.is_written();
            let length = if written { signature(rest, sender, written_above, opens_paragraph) } else { None };
            rest.iter_mut().take(length.unwrap_or(0)).for_each(|line| line.text.clear());
            written_above += usize::from(written);
            opens_paragraph = rest.first().is_some_and(|line| !line.is_written() || shape::is_rule(&line.text));
            rest = rest.get_mut(length.unwrap_or(1)..).unwrap_or_default();
        }
    }
}

/// The length of the signature that `lines` starts with, if any.
fn signature(lines: &[Line], sender: &Sender, written_above: usize, opens_paragraph: bool) -> Option<usize> {
    let first = lines.first()?.text.trim();
    if matches!(first, "--" | "—") {
        return Some(lines.len());
    }
    if opens_paragraph && lines.get(1).is_none_or(Line::is_blank) && is_from_device(first) {
        return Some(1);
    }
    if written_above == 0 {
        return None;
    }
    after_sign_off(lines, sender).or_else(|| {
        // A name alone may as well head the orders, so it takes more to be sure.
        let signed = if opens_paragraph { sender.signed(first) } else { Signed::No };
        let length = (signed != Signed::No).then(|| block(lines, signed))?;
        let has_contact = lines.iter().take(length).any(|line| shape::has_contact(&line.text));
        let is_last = lines.iter().skip(length).all(Line::is_blank);
        (written_above > 1 && (has_contact || is_last) || has_contact && signed == Signed::InFull && is_last)
            .then_some(length)
    })
}

/// "Sent from my iPhone", in any language.
fn is_from_device(line: &str) -> bool {
    let words: Vec<String> = words(line).take(3 * MOST_WORDS).collect();
    let names_device = |word: &String| DEVICES.split(' ').any(|device| word == device);
    (3..2 * MOST_WORDS).contains(&words.len())
        && !line.contains([':', ';', '#'])
        && words.iter().skip(2).any(names_device)
        && words
            .iter()
            .any(|word| matches!(&**word, "sent" | "get" | "gesendet" | "envoye" | "enviado" | "inviato" | "verstuurd"))
}

/// A short line that takes leave, then a name.
fn after_sign_off(lines: &[Line], sender: &Sender) -> Option<usize> {
    let sign_off = lines.first()?.text.trim();
    let said: Vec<String> = words(sign_off).take(MOST_WORDS + 1).collect();
    if said.len() > MOST_WORDS || said.is_empty() || sign_off.contains(|c: char| c.is_numeric() || c == ':') {
        return None;
    }
    let start = 1 + lines.iter().skip(1).take_while(|line| line.is_blank()).count();
    let name = lines.get(start)?.text.trim();
    let is_farewell = |word: &String| FAREWELLS.split(' ').any(|farewell| farewell == word);
    let farewell = said.first().is_some_and(is_farewell) && said.len() == 1 || said.last().is_some_and(is_farewell);
    let thanks = said.iter().any(|word| word.starts_with("thank"));
    let greets = matches!(said.first().map(String::as_str), Some("hi" | "hello" | "hey" | "dear"));
    let signed = match sender.signed(name) {
        Signed::No if farewell && looks_like_name(name) => Signed::InFull,
        _ if greets || !(farewell || thanks || sign_off.ends_with(',')) => Signed::No,
        signed => signed,
    };
    (signed != Signed::No).then(|| start + block(lines.get(start..).unwrap_or_default(), signed))
}

fn looks_like_name(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.clone().count() < MOST_WORDS && !is_postscript(line) && words.all(|word| word.starts_with(char::is_uppercase))
}

fn is_postscript(line: &str) -> bool {
    let opening: String = line.split_whitespace().next().map(fold).unwrap_or_default();
    matches!(&*opening, "ps" | "pps" | "pd" | "p" | "nb" | "edit" | "oh" | "also" | "oops" | "btw" | "зы")
}

/// The length of the block that a name heads: its paragraph and, under a full name, any contact details further down.
fn block(lines: &[Line], signed: Signed) -> usize {
    let near =
        || lines.iter().take(REACH).enumerate().take_while(|(index, line)| *index == 0 || !is_postscript(&line.text));
    let contacts = near().filter(|(_, line)| signed == Signed::InFull && shape::has_contact(&line.text));
    let last = contacts.last().map_or(0, |(index, _)| index);
    last + near().skip(last).take_while(|(_, line)| line.is_written()).count()
}
