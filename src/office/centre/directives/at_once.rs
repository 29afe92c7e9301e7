//! The GM's orders that do not wait for the step, such as a modkill.

use super::amend;
use crate::engine::{Audience, Event, Seat};
use crate::letter::Kind;
use crate::office::floor::news;
use crate::office::outcome::Done;
use crate::office::record::Alteration;
use crate::office::{Actor, Decided, Refusal, Sitting, demand, mailing};
use crate::render::Block;

const SUBJECT: &str = "A ruling from the GM";

/// Runs each order in the lines, or none of them.
pub fn run(sitting: &mut Sitting, gm: &Actor, lines: &[String]) -> Decided<Done> {
    let reading = sitting.live_table()?.read(lines);
    let unread = reading.ignored.first().map(|line| Refusal::Misread(format!("'{line}' is not an order.")));
    let mut done = Err(unread.clone().unwrap_or(Refusal::OnlyOrders));
    for attempt in reading.attempts.into_iter().filter(|_| unread.is_none()) {
        let order = attempt.order.map_err(Refusal::Rules)?;
        done = Ok(match (done, run_one(sitting, gm, order)?) {
            (Ok(Done::Altered(earlier)), Done::Altered(later)) => Done::Altered(earlier.and(later)),
            (_, later) => later,
        });
    }
    Ok(done?)
}

fn run_one(sitting: &mut Sitting, gm: &Actor, order: String) -> Decided<Done> {
    demand!(!sitting.game.turn.dice_seen(), Refusal::Closed(sitting.title()));
    let mut table = sitting.live_table()?.fork();
    let events = table.intervene(&order).map_err(Refusal::Rules)?;
    let public = events.iter().filter(|event| event.audience == Audience::Public);
    let public: Vec<&str> = public.map(|event| event.story.text.as_str()).collect();
    let what = format!("Ran '{order}'. {}", public.join(" ")).trim_end().to_owned();
    // The last digest and sheets of a game that this ends will tell it.
    if table.winners().is_none() {
        tell(sitting, &public, &events)?;
    }
    sitting.game.turn.prologue.extend(events);
    Ok(amend::alter(sitting, gm, table, Alteration::Order(order), what)?)
}

fn tell(sitting: &mut Sitting, public: &[&str], events: &[Event]) -> anyhow::Result<()> {
    if !public.is_empty() {
        news::proclaim(sitting, SUBJECT, public.iter().map(|text| Block::Text((*text).into())).collect())?;
    }
    let is_for =
        |event: &&Event, seat: &Seat| matches!(&event.audience, Audience::Seats(seats) if seats.contains(seat));
    for seat in sitting.game.seats() {
        let own = events.iter().filter(|event| is_for(event, &seat));
        let own: Vec<Block> = own.map(|event| Block::Text(event.story.text.clone())).collect();
        if !own.is_empty() {
            mailing::tell(sitting, &seat, Kind::Notice, &format!("{SUBJECT}, for you alone"), own)?;
        }
    }
    Ok(())
}
