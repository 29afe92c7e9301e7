//! The first and last lines of every mail, which no template can change. By them the reader knows a sheet or a
//! receipt that was pasted or mailed back with no quote marks, and does not take its examples for orders.

const MASTHEAD: &str = "Turnpost \u{b7} ";
pub const COLOPHON: &str = "Sent by Turnpost, the play-by-mail turn processor.";

pub fn masthead(game: Option<&str>) -> String {
    format!("{MASTHEAD}{}", game.unwrap_or("play by mail"))
}

pub fn is_masthead(line: &str) -> bool {
    line.trim_start().starts_with(MASTHEAD)
}
