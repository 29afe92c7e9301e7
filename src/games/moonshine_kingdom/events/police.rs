//! Heat and Raids.

use serde::Serialize;

use super::super::city::District;
use super::super::pieces::{Barrels, Crew};
use super::clause;
use crate::engine::{Seat, Story};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Police {
    Heat { seat: Seat, markers: usize, limit: u32 },
    Cooled { seat: Seat, owner: Seat },
    Ratted { seat: Seat, from: Option<Seat> },
    Raid { markers: usize },
    Busted {
        seat: Seat, from: District, district: District, barrels: Barrels, safehouse: bool, crew: Crew,
        refuge: Option<District>,
    },
}

impl Police {
    pub(super) fn story(&self) -> Story {
        match self {
            Self::Heat { seat, markers, limit } => {
                Story::new(format!("{seat} draws Heat: the Track stands at {markers} of {limit}.")).by(seat)
            }
            Self::Cooled { seat, owner } => {
                let story = Story::new(format!("{seat}'s Consigliere takes a marker of {owner}'s off the Heat Track."));
                story.by(seat).against(Some(owner).filter(|owner| *owner != seat)).weight(5)
            }
            Self::Ratted { seat, from } => {
                let holder = from.as_ref().map(|from| format!(" from {from}")).unwrap_or_default();
                let story = Story::new(format!("{seat} Rats to the police, and takes the Rat Card{holder}."));
                story.by(seat).against(from).weight(55).headline(format!("{seat} sings to the police"))
            }
            Self::Raid { markers: 0 } => Story::new("The police Raid, but with no Heat they have nobody to hunt."),
            Self::Raid { .. } => Story::new("The police Raid, and the Heat Track is then cleared.").weight(22),
            Self::Busted { seat, from, district, barrels, safehouse, crew, refuge } => {
                let smashed = clause(!barrels.is_empty(), format!(" It smashes {barrels}."));
                let closed = clause(*safehouse, " It shuts the Safehouse.");
                let fate = match refuge {
                    _ if crew.is_empty() => String::new(),
                    Some(refuge) => format!(" {seat} flees to {refuge} with {crew}."),
                    None => format!(" With nowhere to run, {seat} loses {crew} to arrest."),
                };
                let text = format!("The Squad from {from} raids {seat} in {district}.{smashed}{closed}{fate}");
                let weight = 40 + barrels.total().min(10) as u8 * 2 + u8::from(*safehouse) * 10;
                Story::new(text).against([seat]).weight(weight).headline(format!("Police raid {district}"))
            }
        }
    }
}
