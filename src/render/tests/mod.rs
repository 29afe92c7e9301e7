//! Documents as their readers get them.

mod formats;
mod games;
mod overrides;
mod reports;
mod secrets;
mod spies;

use super::documents::Document;
use super::rehearsal::{self, Rehearsal};
use super::*;
use crate::engine::{Seat, Viewer};

const FORMATS: [Format; 4] = [Format::Text, Format::Html, Format::Markdown, Format::BbCode];
const AWKWARD: &str = "<i>x</i> [b]y[/b] {{7*7}} @all `a|b` _c_ &amp; &#42; \\";

fn text(document: &Document) -> String {
    convert(&document.markdown, Format::Text, &|_| None)
}

fn seat(name: &str) -> Viewer {
    Viewer::Seat(Seat::new(name))
}
