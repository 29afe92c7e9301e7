//! Ends a game before its rules do: on the GM's word, or by a draw that its players vote for in secret.

use std::collections::BTreeSet;

use anyhow::Result;
use chrono::TimeDelta;

use super::centre::directives::amend;
use super::mailing::{self, Ties};
use super::outcome::Vote;
use super::record::{Alteration, Ballot, Draws, Hold, Phase, Reason};
use super::request::Reply;
use super::{Actor, Decided, Refusal, Sitting, demand, holds};
use crate::engine::{Audience, Event, Seat, Story, words};
use crate::letter::{Kind, without_addresses};
use crate::render::Block;

const TIME_TO_VOTE: TimeDelta = TimeDelta::days(7);

/// Gives the winners as their seats are spelt.
pub fn by_gm(sitting: &mut Sitting, gm: &Actor, winners: &[String], reason: &str) -> Decided<Vec<Seat>> {
    sitting.game.not_over()?;
    let winners = winners.iter().map(|name| Ok(sitting.player_named(name)?.seat.clone()));
    let winners: BTreeSet<Seat> = winners.collect::<Result<_, Refusal>>()?;
    let winners = Vec::from_iter(winners);
    let story = format!("The GM has ended the game. {}", without_addresses(reason.trim())).trim_end().to_owned();
    if sitting.game.phase != Phase::Forming {
        end(sitting, gm, winners.clone(), story)?;
        return Ok(winners);
    }
    demand!(winners.is_empty(), Refusal::NotStarted(sitting.game.name.clone()));
    sitting.game.phase = Phase::Over;
    sitting.game.ended = Some(sitting.now());
    holds::lapse(sitting, "the game ended", |_| true);
    sitting.record(gm, &story)?;
    mailing::tell_players(sitting, "The game is called off", vec![Block::Text(story)])?;
    Ok(winners)
}

fn end(sitting: &mut Sitting, by: &Actor, winners: Vec<Seat>, story: String) -> Result<()> {
    let mut table = sitting.table()?.fork();
    table.end(winners.clone());
    let won =
        if winners.is_empty() { "Nobody won.".into() } else { format!("It was won by {}.", words::list(&winners)) };
    let event = Event {
        audience: Audience::Public,
        story: Story::new(&story).weight(100),
        detail: serde_json::json!({ "kind": "called_off" }),
    };
    sitting.game.turn.prologue.push(event);
    sitting.game.ballot = None;
    amend::alter(sitting, by, table, Alteration::End(winners), format!("{story} {won}")).map(drop)
}

/// The seats that have a player, and are still in the game.
fn voters(sitting: &Sitting) -> Vec<Seat> {
    sitting.game.seats().into_iter().filter(|seat| !mailing::is_out(sitting, seat)).collect()
}

/// Counts a seat's vote. A yes with no vote open proposes one.
pub fn vote(sitting: &mut Sitting, seat: &Seat, reply: Reply) -> Decided<Vote> {
    sitting.live_table()?;
    demand!(sitting.game.policy.draws != Draws::Off, Refusal::NoDraws);
    demand!(voters(sitting).contains(seat), Refusal::NoVote);
    let proposes = sitting.game.ballot.is_none();
    if proposes {
        demand!(reply == Reply::Yes, Refusal::NoBallot);
        let step = sitting.game.turn.number;
        demand!(sitting.game.draw_proposed.replace(step) != Some(step), Refusal::DrawTooSoon(sitting.title()));
    }
    let closes = sitting.now() + TIME_TO_VOTE;
    let ballot = sitting.game.ballot.get_or_insert_with(|| Ballot { closes, ..Ballot::default() });
    ballot.votes.insert(seat.clone(), reply == Reply::Yes);
    // The count waits for the last vote, or the time when it ended would show who was against.
    let votes = ballot.votes.clone();
    if voters(sitting).iter().all(|voter| votes.contains_key(voter)) {
        return Ok(if count(sitting)? { Vote::Carried } else { Vote::Lost });
    }
    if proposes {
        ask_voters(sitting, seat)?;
    }
    Ok(Vote::Counted { reply, proposes })
}

fn ask_voters(sitting: &mut Sitting, proposer: &Seat) -> Result<()> {
    for seat in voters(sitting).iter().filter(|seat| *seat != proposer) {
        for address in mailing::readers(sitting, seat) {
            let hold = holds::keep(sitting, Hold::new(Reason::Draw, &address, Some(seat.clone()), sitting.now()));
            holds::ask(sitting, &hold, Kind::Confirm)?;
        }
    }
    let text = "A player has proposed a draw, and the others are voting in secret. You need do nothing.";
    mailing::tell_gms(sitting, "A draw is proposed", vec![Block::Text(text.into())])
}

/// Closes a vote whose time is up.
pub fn close_vote_if_due(sitting: &mut Sitting) -> Result<()> {
    let is_due = sitting.game.ballot.as_ref().is_some_and(|ballot| ballot.closes <= sitting.now());
    if is_due { count(sitting).map(drop) } else { Ok(()) }
}

/// Says whether the draw is carried. Nobody is told how many voted which way.
fn count(sitting: &mut Sitting) -> Result<bool> {
    let votes = sitting.game.ballot.take().unwrap_or_default().votes;
    let voters = voters(sitting);
    let ayes = voters.iter().filter(|voter| votes.get(voter) == Some(&true)).count();
    holds::lapse(sitting, "the vote closed", |hold| hold.reason == Reason::Draw);
    let is_carried = match sitting.game.policy.draws {
        Draws::Off => false,
        Draws::Unanimous => ayes > 0 && ayes == voters.len(),
        Draws::Majority => 2 * ayes > voters.len(),
    };
    if is_carried {
        end(sitting, &Actor::Shell, Vec::new(), "The players have agreed a draw.".into())?;
        return Ok(true);
    }
    let text = "The draw that was proposed did not get the votes that it needed, so the game goes on.";
    sitting.record_event(text)?;
    let paper = mailing::notice(sitting, "No draw", vec![Block::Text(text.into())])?;
    for seat in &voters {
        mailing::send_to_seat(sitting, seat, Kind::Notice, &paper, &Ties::default());
    }
    mailing::tell_gms(sitting, "No draw", vec![Block::Text(text.into())])?;
    Ok(false)
}
