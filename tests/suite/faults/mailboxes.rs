//! All that has reached the players and the GM.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mail_parser::MessageParser;

use super::club::PEOPLE;
use crate::support::{Lab, Mail};

#[derive(Default)]
pub struct Mailboxes(BTreeMap<PathBuf, Received>);

pub struct Received {
    pub owner: &'static str,
    pub id: String,
    pub kind: String,
    pub game: String,
    pub in_reply_to: String,
    /// The step that a sheet or a digest reports; 0 for a welcome.
    pub page: Option<u32>,
    /// The words that follow "Entered".
    pub entries: Vec<String>,
    /// Each private word in its subject, its text or its HTML.
    pub secrets: Vec<String>,
    pub mail: Mail,
}

impl Mailboxes {
    pub fn collect(&mut self, lab: &Lab) {
        for owner in PEOPLE.into_iter().chain(["gm"]) {
            for file in lab.maildir(owner).join("new").read_dir().into_iter().flatten().flatten() {
                self.0.entry(file.path()).or_insert_with(|| Received::read(owner, Mail::read(file.path())));
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Received> {
        self.0.values()
    }

    /// A seat's sheet for a step, or its welcome.
    pub fn report(&self, seat: &str, game: &str, step: u32) -> &Received {
        self.only(seat, game, if step == 0 { "welcome" } else { "sheet" }, step)
    }

    /// It must have come, and any copies of it must be the same mail.
    pub fn only(&self, owner: &str, game: &str, kind: &str, step: u32) -> &Received {
        let what = format!("{owner}'s {kind} for step {step} of {game}");
        let copies = self.all().filter(|it| it.page == Some(step) && it.owner == owner && it.game == game);
        the_same(copies.filter(|it| it.kind == kind), &what).unwrap_or_else(|| panic!("report lost: {what}"))
    }
}

/// The one mail that these are copies of, if there are any.
pub fn the_same<'a>(mut copies: impl Iterator<Item = &'a Received>, what: &str) -> Option<&'a Received> {
    let first = copies.next()?;
    for copy in copies {
        assert_eq!(copy.id, first.id, "repeat under a new Message-ID: {what}");
        assert_eq!(copy.mail.text, first.mail.text, "repeat with another text: {what}");
    }
    Some(first)
}

impl Received {
    fn read(owner: &'static str, mail: Mail) -> Self {
        let html = MessageParser::new().parse(&mail.raw).unwrap().body_html(0).unwrap_or_default().into_owned();
        let (kind, text) = (mail.kind(), words(&mail.text));
        let page = match kind.as_str() {
            "welcome" => Some(0),
            "sheet" | "digest" => text.iter().find_map(|word| word.strip_prefix("page")?.parse().ok()),
            _ => None,
        };
        let everything = [words(&mail.subject), words(&html), text.clone()].concat();
        let is_secret = |word: &&str| word.split_once("secret").is_some_and(|(seat, _)| PEOPLE.contains(&seat));
        Self {
            owner,
            id: mail.header("Message-ID"),
            kind,
            game: mail.header("X-Turnpost-Game"),
            in_reply_to: mail.header("In-Reply-To").trim_matches(['<', '>']).into(),
            page,
            entries: text.windows(2).filter(|pair| pair[0] == "Entered").map(|pair| pair[1].into()).collect(),
            secrets: everything.into_iter().filter(is_secret).map(String::from).collect(),
            mail,
        }
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}
