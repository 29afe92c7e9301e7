//! The archive's pages. They run no script and load nothing from elsewhere.

use std::cmp::Reverse;

use super::feed::timestamp;
use super::{DICE, Listing, Volume, digest_file, picture_file};
use crate::engine::Standing;
use crate::letter::frame;
use crate::render::escape::markup;
use crate::render::format::fragment;
use crate::render::variables::{ranked, rounded};
use crate::store::{DocumentHead, StoredDocument};

pub fn front(listings: &[Listing]) -> String {
    let section = |heading: &str, over: bool| {
        let mut games: Vec<&Listing> = listings.iter().filter(|listing| listing.over == over).collect();
        games.sort_by_key(|listing| Reverse(listing.digests.last().map(|digest| digest.at)));
        entries(heading, games.into_iter().map(card))
    };
    let games = section("Being played", false) + section("Finished", true).as_str();
    let games = if games.is_empty() { "<p>No game has been set up yet.</p>\n" } else { &games };
    page(None, "Games", &format!("<h1>Games</h1>\n{games}"))
}

pub fn dice() -> String {
    page(None, "Checking the dice", &fragment(DICE, &|_| None))
}

pub fn game(listing: &Listing, volume: &Volume) -> String {
    let [name, title, status, summary] =
        [&listing.name, &listing.title, &listing.status, &listing.summary].map(|text| markup(text));
    let latest = listing.digests.last().map(|digest| format!("<p>Latest: {}</p>\n", link(listing, digest, "")));
    let digests = listing.digests.iter().rev().map(|digest| link(listing, digest, "") + date(digest).as_str());
    let body = format!(
        "<p class=\"dateline\">{title} \u{b7} {status}</p>\n<h1>{name}</h1>\n<p>{summary}</p>\n{}{}{}{}",
        latest.unwrap_or_default(),
        standings(if listing.over { "Final standings" } else { "Standings" }, &volume.standings),
        volume.digests.last().map(pictures).unwrap_or_default(),
        entries("Digests", digests)
    );
    page(Some(listing), &listing.title, &body)
}

pub fn manual(listing: &Listing, manual: &str) -> String {
    page(Some(listing), &format!("The rules of {}", listing.title), &fragment(manual, &|_| None))
}

pub fn digest(listing: &Listing, volume: &Volume, digest: &StoredDocument) -> String {
    let neighbour = |head: Option<&DocumentHead>, relation: &str, words: &str| {
        head.map(|head| format!("<a rel=\"{relation}\" href=\"{}\">{words}</a>", digest_file(head.step)))
    };
    let place = listing.digests.partition_point(|head| head.step < digest.step);
    let earlier = neighbour(listing.digests[..place].last(), "prev", "\u{2190} Earlier");
    let later = neighbour(listing.digests.get(place + 1), "next", "Later \u{2192}");
    let body = format!(
        "<article>\n{}</article>\n<nav>{}{}</nav>\n",
        super::digest_html(digest, "", |id| volume.picture_file(id)),
        earlier.unwrap_or_default(),
        later.unwrap_or_default()
    );
    page(Some(listing), listing.headline(&digest.subject), &body)
}

/// A page in a game's folder, or else at the top of the site.
fn page(game: Option<&Listing>, title: &str, body: &str) -> String {
    let top = if game.is_some() { "../" } else { "" };
    let name = game.map(|game| game.name.as_str());
    let title = markup(&format!("{title} \u{b7} {}", name.unwrap_or("Turnpost")));
    let menu = game.map_or("", |_| "<a href=\"../index.html\">All games</a> <a href=\"manual.html\">Rules</a> ");
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         <link rel=\"stylesheet\" href=\"{top}style.css\">\n\
         <link rel=\"alternate\" type=\"application/atom+xml\" href=\"feed.xml\">\n</head>\n<body>\n\
         <header><a href=\"index.html\">{}</a> <nav>{menu}<a href=\"feed.xml\">Feed</a></nav></header>\n\
         <main>\n{body}</main>\n\
         <footer>Every roll can be checked: <a href=\"{top}dice.html\">here is how</a>.</footer>\n</body>\n</html>\n",
        markup(&frame::masthead(name))
    )
}

/// Nothing, if there are none.
fn entries(heading: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{item}</li>\n")).collect();
    if items.is_empty() { items } else { format!("<h2>{heading}</h2>\n<ul class=\"entries\">\n{items}</ul>\n") }
}

fn card(listing: &Listing) -> String {
    let folder = listing.folder() + "/";
    let [name, title, status] = [&listing.name, &listing.title, &listing.status].map(|text| markup(text));
    let latest = listing.digests.last().map(|digest| link(listing, digest, &folder) + date(digest).as_str());
    format!(
        "<a class=\"game\" href=\"{folder}index.html\">{name}</a> <small>{title} \u{b7} {status}</small> {}",
        latest.unwrap_or_default()
    )
}

fn link(listing: &Listing, digest: &DocumentHead, folder: &str) -> String {
    format!("<a href=\"{folder}{}\">{}</a>", digest_file(digest.step), markup(listing.headline(&digest.subject)))
}

fn date(digest: &DocumentHead) -> String {
    format!(" <time datetime=\"{}\">{}</time>", timestamp(digest.at), digest.at.format("%-d %B %Y"))
}

fn standings(heading: &str, standings: &[Standing]) -> String {
    let row = |(rank, Standing { name, score, note, .. })| {
        let (name, score, note) = (markup(&name), rounded(score), markup(&note));
        format!("<tr><td>{rank}</td><td>{name}</td><td>{score}</td><td>{note}</td></tr>\n")
    };
    let rows: String = ranked(standings.to_vec()).into_iter().map(row).collect();
    let head = "<tr><td></td><th>Player</th><th>Score</th><td></td></tr>";
    if rows.is_empty() {
        rows
    } else {
        format!("<h2>{heading}</h2>\n<table class=\"standings\">\n{head}\n{rows}</table>\n")
    }
}

/// A digest's pictures, with none of its words.
fn pictures(digest: &StoredDocument) -> String {
    let lines = digest.markdown.lines().filter(|line| line.starts_with("![") && line.contains("](picture:"));
    fragment(&lines.collect::<Vec<_>>().join("\n\n"), &|id| Some(picture_file(id)))
}
