//! Words what a player has arranged for later: absences, orders, their mail and their vote.

use super::done::said;
use super::status;
use crate::engine::grammar::Attempt;
use crate::engine::{Seat, words};
use crate::office::Sitting;
use crate::office::clock::deadline;
use crate::office::outcome::{Done, Fate, Outcome, Planned, Vote};
use crate::office::record::{MailWishes, when};
use crate::office::request::Reply;
use crate::render::{Block, Notice};
use crate::store::Time;

pub fn absence(sitting: &Sitting, seat: &Seat, from: Option<Time>, until: Time) -> Notice {
    let tell = |time| when::tell(time, sitting.game.zone_of(Some(seat)));
    let from = from.map_or_else(String::new, |from| format!(" from {}", tell(from)));
    let text = format!("You are away{from} until {}. No deadline of yours will fall in that time.", tell(until));
    said("Your absence", format!("{text} If your plans change, write 'back'."))
}

pub fn back(sitting: &Sitting, seat: Option<&Seat>) -> Notice {
    let mut notice = said("Welcome back", "Your absence is over. A deadline that has been announced stays as it is.");
    notice.blocks.push(deadline::block_for(sitting, seat));
    notice
}

pub fn zone(sitting: &Sitting, seat: &Seat) -> Notice {
    let mut notice =
        said("Your time zone", format!("Your own mail now gives times in {}.", sitting.game.zone_of(Some(seat))));
    notice.blocks.push(deadline::block_for(sitting, Some(seat)));
    notice
}

/// What was not kept. The plans as they now stand are told once for a whole message, by [`plans_after`].
pub fn planned(planned: &Planned) -> Notice {
    let fault = |attempt: &Attempt| Some(format!("'{}' was not kept. {}", attempt.text, attempt.order.as_ref().err()?));
    let blocks = planned.faults.iter().filter_map(fault).map(Block::Text).collect();
    Notice { subject: "Your orders for later turns".into(), blocks }
}

pub fn plans_after(sitting: &Sitting, outcome: &Outcome) -> Vec<Block> {
    let planner = outcome.entries.iter().find_map(|entry| match &entry.fate {
        Fate::Done(Done::Planned(seat, _)) => Some(seat),
        _ => None,
    });
    let Some(seat) = planner else { return Vec::new() };
    let mut blocks = status::plans(sitting, seat);
    if outcome.on_file.is_none() {
        let on_file = words::count(sitting.game.turn.slip(seat).orders.len(), "order");
        blocks.push(Block::Text(format!("For {} itself you have {on_file} on file.", sitting.title())));
    }
    blocks
}

pub fn mail(wishes: &MailWishes) -> String {
    let reports = match wishes.as_one {
        true => "The digest now comes below your sheet, in one mail.",
        false => "You get your sheet and the digest as two mails.",
    };
    let out = match (wishes.is_stopped, wishes.stops_when_out) {
        (true, _) => "You are out of the game, so you will be sent nothing more.",
        (false, true) => "Once you are out of the game, you will be sent nothing more.",
        (false, false) => "To get nothing more once you are out, write 'no mail when out'.",
    };
    format!("{reports} {out} 'all mail' brings back the usual mail.")
}

pub fn vote(vote: &Vote) -> &'static str {
    match vote {
        Vote::Counted { proposes: true, .. } => {
            "You have proposed a draw, and vote for it. The others are being asked, and are not told who proposed it. \
             To change your vote, write 'draw no'."
        }
        Vote::Counted { reply: Reply::Yes, .. } => {
            "You vote for the draw. No player is told. To change your vote, write 'draw no'."
        }
        Vote::Counted { reply: Reply::No, .. } => {
            "You vote against the draw. No player is told. To change your vote, write 'draw yes'."
        }
        Vote::Carried => "The draw is agreed, and the game is over.",
        Vote::Lost => "The vote is over. There is no draw, and the game goes on.",
    }
}
