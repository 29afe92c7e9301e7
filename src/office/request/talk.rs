//! Sorts the lines that are neither orders nor commands by how much they matter to the GM.

use super::text::{is_in, words_of};

/// Words about a player's life or the running of the game, and not about its moves.
const AFFAIRS: &str = "deadline extension extend postpone delay reschedule hospital ill sick unwell surgery funeral \
    holiday holidays vacation travelling traveling abroad emergency urgent quit quitting bug broken";
const COURTESIES: &str = "hi hello hey dear all everyone there gm thanks thank you many thx ta cheers regards best \
    kind wishes good luck morning evening here are is my the orders order for this turn please ok okay";

/// When a message's talk reaches the GM.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Route {
    /// The GM can read it where it was posted, or nothing shows who wrote it.
    #[default]
    Nowhere,
    /// At once if it is pressing, or else with the GM's next mail.
    ToGm,
    /// It answers the GM's announcement.
    AtOnce,
}

/// Whether it asks something, or is news that the GM may have to act on.
pub fn is_pressing(line: &str) -> bool {
    let words = words_of(line);
    let mut opening = words.iter().skip_while(|word| is_in(COURTESIES, word));
    let asks = match (opening.next(), opening.next()) {
        (Some(first), Some(second)) => {
            is_in("can could may should how what when why where which do does am will would", first)
                && is_in("i we you do does is are can many much long happens happened did", second)
        }
        _ => false,
    };
    line.contains('?') && !line.contains("://") || asks || is_about_affairs(line)
}

pub fn is_about_affairs(line: &str) -> bool {
    words_of(line).iter().any(|word| is_in(AFFAIRS, word))
}

/// A greeting, thanks or a name: nothing that the GM need read.
pub fn is_courtesy(line: &str) -> bool {
    let words = words_of(line);
    let others = words.iter().filter(|word| !is_in(COURTESIES, word) && word.parse::<u32>().is_err());
    !line.contains('?') && others.count() <= 1 && !is_about_affairs(line)
}

/// As [`is_courtesy`], with no other word at all.
pub fn is_only_courtesy(line: &str) -> bool {
    let words = words_of(line);
    words.iter().all(|word| is_in(COURTESIES, word)) && (!words.is_empty() || line.trim().is_empty())
}
