//! Payments, handshakes and claims.

use serde::Serialize;

use super::super::handshakes::{Charge, Claim};
use super::super::pieces::dollars;
use crate::engine::{Seat, Story};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Dealing {
    Paid { seat: Seat, to: Seat, sum: u64 },
    Offered { seat: Seat, to: Seat, terms: String },
    Shook { seat: Seat, with: Seat, deal: u32, terms: String },
    Claim { charge: Charge, claim: Claim, by_gm: bool },
}

impl Dealing {
    pub(super) fn story(&self) -> Story {
        match self {
            Self::Paid { seat, to, sum } => {
                Story::new(format!("{seat} pays {to} {}.", dollars(*sum))).by(seat).against([to]).weight(10)
            }
            Self::Offered { seat, to, terms } => {
                Story::new(format!("{seat} privately offers {to} a deal: \"{terms}\".")).by(seat).against([to])
            }
            Self::Shook { seat, with, deal, terms } => {
                let story = Story::new(format!("{seat} and {with} shake on deal {deal}: \"{terms}\"."));
                story.by(seat).against([with]).weight(32).headline(format!("{seat} and {with} shake hands"))
            }
            Self::Claim { charge, claim, by_gm } => claimed(charge, *claim, *by_gm),
        }
    }
}

fn claimed(Charge { deal, terms, accuser, accused }: &Charge, claim: Claim, by_gm: bool) -> Story {
    match claim {
        Claim::Open => {
            let story = Story::new(format!("{accuser} accuses {accused} of breaking deal {deal}: \"{terms}\"."));
            story.by(accuser).against([accused]).weight(33)
        }
        Claim::Denied => Story::new(format!("{accused} denies breaking deal {deal}. The GM will rule.")).by(accused),
        Claim::Upheld => {
            let story = match by_gm {
                true => Story::new(format!("The GM finds that {accused} broke deal {deal}, and gives a Welsher card."))
                    .against([accused]),
                false => {
                    Story::new(format!("{accused} admits breaking deal {deal}, and takes a Welsher card.")).by(accused)
                }
            };
            story.against([accuser]).weight(62).headline(format!("{accused} is branded a Welsher"))
        }
        Claim::Dismissed => {
            let story = Story::new(format!("The GM dismisses {accuser}'s claim against {accused} on deal {deal}."));
            story.against([accuser, accused]).weight(20)
        }
    }
}
