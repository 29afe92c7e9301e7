//! The table of orders (5), and the names that they may use.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::map::{District, Map};
use super::roster::Specialist;
use super::settings::Settings;
use super::state::City;
use crate::engine::grammar::{Form, Parsed, Vocabulary};
use crate::engine::{Seat, require};

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Influence(Arc<District>),
    Claim(Arc<District>),
    Launder,
    HireThugs,
    Hire(Specialist),
    Assassinate(Seat, Specialist),
    Bribe,
    TipOff(Seat),
    Expand,
    Raid(Arc<District>),
    Bomb(Arc<District>),
    /// With so many Thugs.
    War(Arc<District>, i64),
    Deal(Seat),
    BreakDeal,
}

#[rustfmt::skip]
pub fn forms(settings: &Settings) -> Vec<Form> {
    let Settings { claim, launder, hire_thugs, hire, assassinate, bribe, tip_off, expand, bomb, .. } = settings;
    let on_district = |verb: &str, help: String| {
        Form::new(verb, &format!("{verb} <district>"), help).also(&format!("{verb} district <district>"))
    };
    vec![
        on_district("influence", "Roll to gain influence in an unowned district, which makes it cheaper to claim \
            from next turn. Free.".into()),
        on_district("claim", format!(
            "Take an unowned district, for {} times its yield, or {} times if you influence it.",
            claim.cost, claim.cost_with_influence)),
        Form::new("launder", "launder", format!("Gain {} in Funds, which later lines can spend.", launder.gain))
            .also("launder money|funds"),
        Form::new("thugs", "hire thugs|thug", format!("Gain {} in Thugs, which later lines can spend.", hire_thugs.gain)),
        Form::new("hire", "hire <specialist>", format!(
            "Roll to hire a specialist. The price in Funds is {}, plus {} for each level.", hire.cost, hire.cost_per_level))
            .also("hire [a|an] [spec|specialist] <specialist>"),
        Form::new("assassinate", "assassinate <seat> <specialist>", format!(
            "Roll to kill a specialist, for {} a level. Killing your own is free and certain.", assassinate.cost_per_level)),
        Form::new("bribe", "bribe", format!(
            "Roll to shed {} Notoriety. The more you have, the more Funds it costs.", bribe.relief))
            .also("bribe [the] cops|police"),
        Form::new("tip-off", "tip-off <seat>", format!(
            "Roll to give a rival {} Notoriety, for {}.", tip_off.victim_notoriety, tip_off.cost))
            .also("tip-off [the] cops|police [on|about|against] <seat>"),
        Form::new("expand", "expand", format!(
            "Roll for more actions a turn, up to {}, for {}. You must own {} districts.",
            expand.most_actions, expand.cost, expand.districts_needed))
            .also("expand organization|organisation"),
        on_district("raid", "Roll to steal a district's yield of Funds, paying in Thugs. Its owner, if it has one, \
            loses as much.".into()),
        on_district("bomb", format!("Roll to stop a rival district's next income and its special effect, for {}.", bomb.cost)),
        Form::new("war", "war <district> <thugs:number>",
            "Fight for a rival's district with N Thugs, paying for them in Funds too. The owner's unspent Thugs defend it.")
            .also("war|turf-war [on|for|in] [d-t|district] <district> [with] <thugs:number> [men|thugs|thug]"),
        Form::new("deal", "deal <seat>",
            "Make peace, and earn Funds together each turn. Both must send it in the same turn. It takes no action.")
            .also("deal with <seat>").free().single(),
        Form::new("break", "break deal", "End your deal after this turn, for good. It takes no action.")
            .also("break the|my|our deal").free(),
    ]
}

pub fn vocabulary(map: &Map, city: Option<&City>) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    vocabulary.add("district", map.names());
    for name in map.names() {
        vocabulary.alias("district", &format!("{name} District"), name);
        vocabulary.alias("district", &format!("{name} D-t"), name);
    }
    vocabulary.add("specialist", Specialist::ALL.map(Specialist::name));
    vocabulary.alias("specialist", "Policeman", Specialist::Policeman.name());
    vocabulary.alias("specialist", "Corrupt Cop", Specialist::Policeman.name());
    vocabulary.alias("specialist", "Police Chief", Specialist::PoliceChief.name());
    if let Some(city) = city {
        vocabulary.add("seat", city.seats.keys().map(Seat::as_str));
        let names = city
            .seats
            .iter()
            .flat_map(|(seat, gang)| [seat.as_str(), &gang.name, &gang.color].map(|name| (name, seat)));
        // An alias never displaces an earlier one, so the exact names go first.
        names.clone().for_each(|(name, seat)| vocabulary.alias("seat", name, seat.as_str()));
        for (name, seat) in names {
            vocabulary.alias("seat", name.strip_prefix("The ").unwrap_or(name), seat.as_str());
            vocabulary.alias("seat", &format!("{name}'s"), seat.as_str());
        }
    }
    vocabulary
}

impl Order {
    pub fn read(map: &Map, parsed: &Parsed) -> Result<Self, String> {
        let district = || {
            let district = map.district(parsed.need("district")?)?;
            require!(!district.is_closed(), "{district} can be the target of nothing. Choose another district.");
            Ok::<_, String>(district.clone())
        };
        let seat = || parsed.need("seat").map(Seat::new);
        let specialist = || Specialist::named(parsed.need("specialist")?);
        Ok(match parsed.form() {
            "influence" => Self::Influence(district()?),
            "claim" => Self::Claim(district()?),
            "launder" => Self::Launder,
            "thugs" => Self::HireThugs,
            "hire" => Self::Hire(specialist()?),
            "assassinate" => Self::Assassinate(seat()?, specialist()?),
            "bribe" => Self::Bribe,
            "tip-off" => Self::TipOff(seat()?),
            "expand" => Self::Expand,
            "raid" => Self::Raid(district()?),
            "bomb" => Self::Bomb(district()?),
            "war" => {
                let thugs = parsed.number("thugs").filter(|thugs| *thugs > 0);
                Self::War(district()?, thugs.ok_or("A war takes at least 1 Thug. Write: war DISTRICT N")?.into())
            }
            "deal" => Self::Deal(seat()?),
            "break" => Self::BreakDeal,
            other => return Err(format!("No order '{other}'.")),
        })
    }

    pub fn is_action(&self) -> bool {
        !matches!(self, Self::Deal(_) | Self::BreakDeal)
    }

    pub fn district(&self) -> Option<&Arc<District>> {
        match self {
            Self::Influence(district)
            | Self::Claim(district)
            | Self::Raid(district)
            | Self::Bomb(district)
            | Self::War(district, _) => Some(district),
            _ => None,
        }
    }
}

/// The canonical line.
impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Influence(district) => write!(f, "influence {district}"),
            Self::Claim(district) => write!(f, "claim {district}"),
            Self::Launder => f.write_str("launder"),
            Self::HireThugs => f.write_str("hire thugs"),
            Self::Hire(specialist) => write!(f, "hire {specialist}"),
            Self::Assassinate(seat, specialist) => write!(f, "assassinate {seat} {specialist}"),
            Self::Bribe => f.write_str("bribe"),
            Self::TipOff(seat) => write!(f, "tip-off {seat}"),
            Self::Expand => f.write_str("expand"),
            Self::Raid(district) => write!(f, "raid {district}"),
            Self::Bomb(district) => write!(f, "bomb {district}"),
            Self::War(district, thugs) => write!(f, "war {district} {thugs}"),
            Self::Deal(seat) => write!(f, "deal {seat}"),
            Self::BreakDeal => f.write_str("break deal"),
        }
    }
}
