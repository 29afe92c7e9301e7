//! The first and last lines of every mail, which no template can change. By them the reader knows a sheet or a
//! receipt that was pasted or mailed back with no quote marks, and does not take its examples for orders.

const MASTHEAD: &str = "Turnpost \u{b7} ";
pub const COLOPHON: &str = "Sent by Turnpost, the play-by-mail turn processor.";

pub fn masthead(game: Option<&str>) -> String {
    format!("{MASTHEAD}{}", game.unwrap_or("play by mail"))
}

pub fn is_masthead(line: &str) -> bool {
    // A gateway that knows only ASCII, or takes UTF-8 for Latin-1, spoils the dot.
    let mark = line.trim_start().strip_prefix("Turnpost").and_then(|rest| rest.split_whitespace().next());
    mark.is_some_and(|mark| mark.chars().count() <= 2 && mark.chars().all(|c| "\u{b7}?\u{fffd}Â・•*".contains(c)))
}
