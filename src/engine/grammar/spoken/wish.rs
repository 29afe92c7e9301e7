//! The words that open a wish, which may then have a noun or a participle in place of the order's verb.

use super::english::{Role, is_in};
use super::word::Word;

#[derive(Clone, Copy)]
pub struct Wish {
    /// How many words open it.
    pub length: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// "I want", "I'd like", "we'll have".
    Stated,
    /// "Have it done", "let's get it done". So does "have a nice weekend" open.
    Bidden,
}

pub fn of(words: &[Word]) -> Option<Wish> {
    let opens = |word: &&Word| matches!(word.role, Role::Me | Role::Will | Role::Would | Role::Courtesy | Role::Be);
    let lead = words.iter().take_while(|word| opens(word) && !is_in("want wish", &word.key)).count();
    let has = |role: Role| words[..lead].iter().any(|word| word.role == role);
    let wishes = match &*words.get(lead)?.key {
        // "I wish I had folded".
        "wish" => !has(Role::Would) && words.get(lead + 1).is_some_and(|next| next.role != Role::Me),
        "want" => !has(Role::Would),
        "like" => has(Role::Would),
        "having" => has(Role::Be),
        // "I have two gangers downed".
        "have" => !has(Role::Would) && (has(Role::Will) || !has(Role::Me)),
        // "I'll get my safehouse torched".
        "get" => !has(Role::Would) && !has(Role::Me),
        _ => false,
    };
    let has_it_done =
        matches!(words.get(lead + 1..lead + 3), Some([to, have]) if to.key == "to" && is_in("have get", &have.key));
    let kind = if has(Role::Me) && !has(Role::Be) { Kind::Stated } else { Kind::Bidden };
    wishes.then_some(Wish { length: lead + 1 + 2 * usize::from(has_it_done), kind })
}

pub fn is_stated(words: &[Word]) -> bool {
    of(words).is_some_and(|wish| wish.kind == Kind::Stated)
}

/// "Have Green's Judge killed".
pub fn has_it_done(words: &[Word]) -> bool {
    let object = of(words).filter(|wish| wish.kind == Kind::Bidden).map_or(&[][..], |wish| &words[wish.length..]);
    match object {
        [] => false,
        [first, ..] if first.owner().is_some() || first.role == Role::Mine || first.key == "the" => true,
        [first, .., last] => first.role != Role::Other && last.role == Role::Did,
        [_] => false,
    }
}
