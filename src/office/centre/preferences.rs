//! What a player chooses for their own seat: its name, its time zone, and how much mail it gets.

use crate::engine::Seat;
use crate::office::outcome::Done;
use crate::office::record::when;
use crate::office::request::Preference;
use crate::office::{Actor, Decided, Refusal, Sitting, floor, mailing, sides};

pub fn set(sitting: &mut Sitting, actor: &Actor, seat: &Seat, preference: &Preference) -> Decided<Done> {
    let is_out = mailing::is_out(sitting, seat);
    if matches!(preference, Preference::Side(_)) {
        // Reports would print it.
        floor::speech::permit_say(sitting, seat)?;
    }
    let player = sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?;
    match preference {
        Preference::Side(typed) => return sides::rename(sitting, actor, seat, typed).map(Done::SideNamed),
        Preference::Zone(typed) => {
            player.zone = Some(when::zone(typed).map_err(Refusal::Misread)?);
            return Ok(Done::ZoneSet(seat.clone()));
        }
        Preference::OneMail => player.mail.as_one = true,
        Preference::QuietWhenOut => {
            player.mail.stops_when_out = true;
            player.mail.is_stopped = is_out;
        }
        Preference::AllMail => player.mail = Default::default(),
    }
    Ok(Done::MailSet(player.mail))
}
