//! Cuts out signatures: after `--`, after a sign-off and a name, or from a phone.

use super::page::{Line, Voice};
use super::shape;
use crate::engine::grammar::fold;
use crate::letter::Address;

/// Words that close a letter and never open one, as they are folded.
const FAREWELLS: &str = "regards rgds sincerely cheers best wishes yours faithfully gruße grußen grussen gruß grusse gruss mfg lg vg \
    cordialement amicalement salutations saludos saludo atentamente abrazo saluti cumprimentos atenciosamente abraco \
    groeten groet halsningar hilsen mvh terveisin pozdrawiam pozdravem udvozlettel saygılarımla уважением";
const DEVICES: &str =
    "iphone ipad android galaxy blackberry outlook smartphone huawei samsung xperia windows proton yahoo";
const SENT: &str =
    "sent get gesendet envoye enviado inviato verstuurd verzonden sendt skickat wyslane wysłane отправлено";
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
        let (mut place, mut announced) = (0, false);
        while let Some(first) = rest.first() {
            let written = first.is_written();
            let may_be = written && !announced;
            announced = first.text.ends_with(':');
            let length = if may_be { signature(rest, sender, written_above, place) } else { None };
            rest.iter_mut().take(length.unwrap_or(0)).for_each(Line::sign_away);
            written_above += usize::from(written);
            let parts = rest.first().is_some_and(|line| !line.is_written() || shape::is_rule(&line.text));
            place = if parts { 0 } else { place + 1 };
            rest = rest.get_mut(length.unwrap_or(1)..).unwrap_or_default();
        }
    }
}

/// The length of the signature that `lines` starts with, if any. `place` counts lines from the start of a paragraph.
fn signature(lines: &[Line], sender: &Sender, written_above: usize, place: usize) -> Option<usize> {
    let first = lines.first()?.text.trim();
    if matches!(first, "--" | "—") {
        return Some(lines.len());
    }
    if place == 0 && lines.get(1).is_none_or(Line::is_blank) && is_from_device(first) {
        return Some(1);
    }
    let (start, signed) = sign_off(lines, sender, written_above)
        .or_else(|| Some((0, bare_name(lines, sender, written_above, place)?)))
        .or_else(|| (written_above > 1 && is_card(lines)).then_some((1, Signed::Familiarly)))?;
    Some(start + block(lines.get(start..)?, signed))
}

fn has_contact(lines: &[Line]) -> bool {
    lines.iter().any(|line| shape::has_contact(&line.text))
}

/// A name alone may as well head the orders, so it takes more to be sure.
fn bare_name(lines: &[Line], sender: &Sender, written_above: usize, place: usize) -> Option<Signed> {
    let signed = Some(sender.signed(&lines.first()?.text)).filter(|signed| *signed != Signed::No)?;
    let (block, below) = lines.split_at_checked(block(lines, signed))?;
    let (in_full, is_last) = (signed == Signed::InFull, below.iter().all(Line::is_blank));
    let sure = match written_above {
        0 => false,
        1 => in_full && is_last && block.last().is_some_and(|last| shape::has_contact(&last.text)),
        _ if place == 0 => has_contact(block) || in_full && is_last,
        // Under a sign-off in a language that the list lacks.
        3.. if place == 1 => in_full && is_last,
        _ => in_full && is_last && has_contact(block),
    };
    sure.then_some(signed)
}

/// A rule, and under it a last paragraph that ends in contact details.
fn is_card(lines: &[Line]) -> bool {
    let [rule, rest @ ..] = lines else { return false };
    if !shape::is_rule(&rule.text) {
        return false;
    }
    let length = rest.iter().take(REACH).take_while(|line| line.is_written() && !shape::is_rule(&line.text)).count();
    let (card, below) = rest.split_at(length);
    matches!(card, [first, .., last] if looks_like_name(&first.text) && shape::has_contact(&last.text))
        && below.iter().all(Line::is_blank)
}

/// "Sent from my iPhone", in any language.
fn is_from_device(line: &str) -> bool {
    const LONGEST: usize = 100;
    let line = line.split('<').next().unwrap_or(line);
    if line.len() > LONGEST || line.contains([':', ';', '#']) {
        return false;
    }
    let words: Vec<String> = words(line).collect();
    let any_of = |list: &str| words.iter().any(|word| list.split(' ').any(|known| word == known));
    (3..2 * MOST_WORDS).contains(&words.len()) && any_of(SENT) && any_of(DEVICES)
}

/// A short line that takes leave, then a name: where the name is, and how it is given.
fn sign_off(lines: &[Line], sender: &Sender, written_above: usize) -> Option<(usize, Signed)> {
    let text = lines.first()?.text.trim();
    let said: Vec<String> = words(text).take(MOST_WORDS + 1).collect();
    if said.len() > MOST_WORDS || said.is_empty() || text.contains(|c: char| c.is_numeric() || c == ':') {
        return None;
    }
    let is_farewell = |word: &str| FAREWELLS.split(' ').any(|farewell| farewell == word);
    if let Some((leave, name)) = text.split_once(',')
        && written_above > 0
        && words(leave).last().is_some_and(|word| is_farewell(&word))
        && sender.signed(name) != Signed::No
    {
        return Some((0, sender.signed(name)));
    }
    let start = 1 + lines.iter().skip(1).take_while(|line| line.is_blank()).count();
    let (name, signed) = lines.get(start).map(|line| (line.text.trim(), sender.signed(&line.text)))?;
    let farewell = said.last().is_some_and(|word| is_farewell(word))
        || text.ends_with(',') && said.first().is_some_and(|word| is_farewell(word));
    let closes = farewell || text.ends_with(',') || said.iter().any(|word| word.starts_with("thank"));
    let greets = matches!(said.first().map(String::as_str), Some("hi" | "hello" | "hey" | "dear"));
    let signed = match signed {
        _ if greets || written_above == 0 && !(farewell && signed == Signed::InFull) => Signed::No,
        // "Claim Riga" looks like a name too.
        Signed::No if farewell && looks_like_name(name) => {
            let formal = text.ends_with(',') || has_contact(lines.get(start..lines.len().min(start + REACH))?);
            if formal { Signed::InFull } else { Signed::No }
        }
        _ if closes => signed,
        _ => Signed::No,
    };
    (signed != Signed::No).then_some((start, signed))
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
