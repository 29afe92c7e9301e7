//! The table of orders (4.2).

use super::income::Source;
use super::map::Hex;
use super::results::Report;
use super::roster::Figures;
use super::settings::Settings;
use super::sites::Site;
use super::state::{Campaign, Contact, Phase};
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::{Seat, require};

pub enum Order {
    Place(Vec<Hex>),
    Challenge(Seat),
    Roster(Figures),
    Choose(Site, Option<String>),
    Result(Report),
    Downed(u32),
    Verdict(Seat, Report),
    Collect(Vec<Source>),
    Pass,
}

#[rustfmt::skip]
pub fn forms() -> Vec<Form> {
    vec![
        Form::new("place", "place <hex>...",
            "At the start: the hexes that you would like for your first territories, best first."),
        Form::new("challenge", "challenge <gang>", "Before the pairing: ask to fight that gang this round."),
        Form::new("roster", "roster [rating=<rating:number>] [members=<members:number>] [gangers=<gangers:number>]",
            "With a challenge or a result: bring your gang's figures up to date. Gangers are the members who can \
             collect income."),
        Form::new("choose", "choose <site> [<scenario>]",
            "When the choice is yours: the hex or settlement to fight over, and the scenario if you may pick it."),
        Form::new("result", "result <outcome:won|lost> [capture]",
            "After your battle: how it went for you. Both sides add 'capture' if the scenario lets the winner take \
             ground."),
        Form::new("no-winner", "result <outcome:draw|unplayed>", "Your battle had no winner, or was never fought."),
        Form::new("downed", "downed <gangers:number>",
            "With your result: how many of your gangers went out of action. They collect no income this round."),
        Form::new("collect", "collect <source>...",
            "When you have more territories and contacts than gangers: the ones to work."),
        Form::new("pass", "pass", "You have nothing to send, so the campaign need not wait for you."),
        Form::new("verdict", "verdict <gang> <outcome:won|lost> [capture]",
            "For the GM: settle a disputed battle, as that gang would report it."),
        Form::new("no-winner-verdict", "verdict <gang> <outcome:draw|unplayed>",
            "For the GM: a disputed battle had no winner, or was never fought."),
    ]
}

/// The settlements' hexes are among the names, so that a refusal can say what they are.
pub fn vocabulary(settings: &Settings, campaign: Option<&Campaign>) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    for kind in ["hex", "site", "source"] {
        vocabulary.add(kind, settings.hexes().map(|(hex, _)| hex.to_string()));
    }
    for name in settings.settlements.iter().map(|settlement| &settlement.name) {
        let contact = |kind: &String| Contact { settlement: name.clone(), kind: kind.clone() }.to_string();
        vocabulary.add("site", [name]);
        vocabulary.add("source", settings.kinds.keys().map(contact));
        for kind in settings.kinds.keys() {
            vocabulary.alias("source", &format!("{name}'s {kind}"), &contact(kind));
            for joint in ["in", "at", "contact in", "contact at"] {
                vocabulary.alias("source", &format!("{kind} {joint} {name}"), &contact(kind));
            }
        }
    }
    vocabulary.add("scenario", settings.every_scenario());
    if let Some(campaign) = campaign {
        for kind in ["gang", "seat"] {
            vocabulary.add(kind, campaign.seats.keys().map(Seat::as_str));
        }
    }
    vocabulary
}

impl Order {
    pub fn read(settings: &Settings, parsed: &Parsed) -> Result<Self, String> {
        let gang = || parsed.need("gang").map(Seat::new);
        let report = || Ok::<_, String>(Report::new(parsed.need("outcome")?, parsed.has("capture")));
        let territory = |name: &str| settings.territory(name.parse()?);
        let source = |name: &str| match Contact::try_from(name.to_owned()) {
            Ok(contact) => Ok(Source::Contact(contact)),
            Err(_) => territory(name).map(Source::Territory),
        };
        Ok(match parsed.form() {
            "place" => Self::Place(parsed.all("hex").map(territory).collect::<Result<_, _>>()?),
            "challenge" => Self::Challenge(gang()?),
            "roster" => Self::Roster(Figures::read(parsed)?),
            "choose" => Self::Choose(settings.site(parsed.need("site")?)?, parsed.get("scenario").map(String::from)),
            "result" | "no-winner" => Self::Result(report()?),
            "downed" => {
                let (downed, most) = (parsed.number("gangers").unwrap_or(0), settings.max_members);
                require!(downed <= most, "Give a number from 0 to {most}: no gang has more members.");
                Self::Downed(downed)
            }
            "verdict" | "no-winner-verdict" => Self::Verdict(gang()?, report()?),
            "collect" => Self::Collect(parsed.all("source").map(source).collect::<Result<_, _>>()?),
            _ => Self::Pass,
        })
    }

    pub fn verb(&self) -> &'static str {
        match self {
            Self::Place(_) => "place",
            Self::Challenge(_) => "challenge",
            Self::Roster(_) => "roster",
            Self::Choose(..) => "choose",
            Self::Result(_) => "result",
            Self::Downed(_) => "downed",
            Self::Verdict(..) => "verdict",
            Self::Collect(_) => "collect",
            Self::Pass => "pass",
        }
    }
}

impl Phase {
    /// The verbs that belong to the step. The first is the one that answers it.
    pub fn verbs(self) -> &'static [&'static str] {
        match self {
            Self::Place => &["place", "pass"],
            Self::Challenge => &["challenge", "roster", "pass"],
            Self::Choose => &["choose", "pass"],
            Self::Battle => &["result", "downed", "roster", "pass"],
            Self::Verdict => &["verdict", "pass"],
            Self::Income => &["collect", "pass"],
            Self::Over => &[],
        }
    }
}
