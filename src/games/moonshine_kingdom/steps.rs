//! The open step (5): its title, whom it awaits, and for how long.

use std::time::Duration;

use super::settings::Settings;
use super::state::{Kingdom, Phase};
use crate::engine::{Close, Seat, Step};

impl Kingdom {
    pub fn step(&self, settings: &Settings) -> Step {
        let hours = match self.phase {
            Phase::Shadows | Phase::Over => settings.morning_hours,
            Phase::Play => settings.play_hours,
            Phase::Standoff | Phase::Pinned => settings.fight_hours,
            Phase::Claim => settings.claim_hours,
            Phase::Verdict => settings.verdict_hours,
        };
        let awaited = self.seats.keys().filter(|seat| self.awaits(seat)).cloned();
        Step {
            title: format!("Day {}: {}", self.day, self.question()),
            awaiting: awaited.chain((self.phase == Phase::Verdict).then(Seat::gm)).collect(),
            close: Close::WhenAnswered,
            limit: Some(Duration::from_hours(hours.into())),
        }
    }

    pub fn awaits(&self, seat: &Seat) -> bool {
        !self[seat].resigned
            && match self.phase {
                Phase::Shadows => true,
                Phase::Claim => !self.charges_against(seat).is_empty(),
                _ => self.chooser() == Some(seat),
            }
    }

    fn question(&self) -> String {
        match (self.phase, &self.turn, &self.fight) {
            (Phase::Shadows, ..) => "morning".into(),
            (Phase::Standoff, _, Some(fight)) => format!("Standoff in {}", fight.district),
            (Phase::Pinned, _, Some(fight)) => format!("fight in {}", fight.district),
            (Phase::Claim, ..) => "claims".into(),
            (Phase::Verdict, ..) => "the GM's verdict".into(),
            (_, Some(seat), _) => format!("{seat}'s Play {}", self[seat].plays + 1),
            (_, None, _) => "the end".into(),
        }
    }
}
