//! Words what a command or a directive did.

use anyhow::Result;

use super::{help, later, status};
use crate::engine::{Entrant, Options, words};
use crate::office::clock::deadline;
use crate::office::floor::count;
use crate::office::forum::is_pasted;
use crate::office::orders::Struck;
use crate::office::outcome::{Altered, Closed, Done, Placed, Start};
use crate::office::record::{Phase, when};
use crate::office::{Actor, Sitting, sides};
use crate::render::{Block, Notice};

/// A notice of one paragraph.
pub(super) fn said(subject: &str, text: impl Into<String>) -> Notice {
    Notice { subject: subject.into(), blocks: vec![Block::Text(text.into())] }
}

/// `None` for what needs no words, or is a document in itself.
pub fn notice(sitting: &Sitting, actor: &Actor, done: &Done) -> Result<Option<Notice>> {
    let name = &sitting.game.name;
    let password = |how| {
        said("Your password", format!("Your password is {how}. A fresh mail with that line in it now counts as yours."))
    };
    Ok(Some(match done {
        Done::Noted | Done::Manual(_) | Done::Lookup(_) | Done::Reports { .. } | Done::Shown(_) | Done::FiledFor(_) => {
            return Ok(None);
        }
        Done::SignInLink => return Ok(None),
        Done::PlayerHelp => help::for_player(sitting),
        Done::PlayerStatus(seat) => status::of_seat(sitting, seat),
        Done::Count => return Ok(count::notice(sitting, &[], actor.seat().as_ref())),
        Done::PasswordSet => password("set"),
        Done::PasswordChanged => password("changed to the one in your message"),
        Done::Declined => said("Nothing was done", "You said no, so that has been dropped. All else stands as it was."),
        Done::Away { seat, from, until } => later::absence(sitting, seat, *from, *until),
        Done::Back => later::back(sitting, actor.seat().as_ref()),
        Done::Planned(_, planned) => later::planned(planned),
        Done::SideNamed(side) => said("Your side is named", format!("From now on, reports call your side {side}.")),
        Done::ZoneSet(seat) => later::zone(sitting, seat),
        Done::MailSet(wishes) => said("Your mail", later::mail(wishes)),
        Done::Voted(vote) => said("Your vote is counted", later::vote(vote)),
        Done::AddressAdded(address) => said(
            "Address added",
            format!("You can now write from {address} too. Your sheets still go to your first address."),
        ),
        Done::AddressRemoved { address, first } => {
            said("Address removed", format!("{address} no longer counts as yours. Your sheets go to {first}."))
        }
        Done::Joined { placed, unknown, start } => joined(sitting, placed, unknown, start),
        Done::InAlready(seat) => said("You are in already", format!("You are {} in {name}.", seat.in_sentence())),
        Done::TookOver(seat) => said("The seat is yours", format!("You now play {seat}. Your welcome follows.")),
        Done::Subscribed => {
            said("You are subscribed", format!("You will get each digest. To stop, write 'unsubscribe {name}'."))
        }
        Done::Unsubscribed => said("You are unsubscribed", "You will get no more mail from this game."),
        Done::Resigned => said("You have resigned", "Thank you for playing. You will get no more mail from this game."),
        Done::GmHelp => help::for_gm(sitting),
        Done::GmStatus => {
            Notice { subject: "Status".into(), blocks: status::overview(sitting, &actor.as_gm(sitting)?)? }
        }
        directed => Notice { subject: "Done".into(), blocks: of_directive(sitting, directed) },
    }))
}

fn of_directive(sitting: &Sitting, done: &Done) -> Vec<Block> {
    let name = &sitting.game.name;
    let text = |text: String| vec![Block::Text(text)];
    let and_deadline = |text: String| vec![Block::Text(text), deadline::block(sitting)];
    match done {
        Done::Started => {
            let mut blocks =
                and_deadline(mailed(sitting, format!("{name} has started, and the welcomes are written.")));
            blocks.extend(crate::office::turn::table_warning(sitting));
            blocks
        }
        Done::Paused => vec![deadline::block(sitting)],
        Done::Resumed => and_deadline(format!("{name} is running.")),
        Done::DeadlineSet { title, deadline, earlier_by } => {
            let sooner = earlier_by.map(|by| format!(" That is {} sooner than it was.", when::roughly(by)));
            let sooner = sooner.unwrap_or_default();
            let paused = if sitting.game.phase == Phase::Paused { " It holds once you resume." } else { "" };
            text(match deadline {
                Some(deadline) => {
                    format!("The deadline for {title} is now {}.{sooner}{paused}", sitting.game.tell_time(*deadline))
                }
                None => format!("{title} now has no deadline.{paused}"),
            })
        }
        Done::Closed { title, next: Closed::InReview } => {
            text(format!("{title} is closed, and waits for review. See it with 'preview'; send it with 'approve'."))
        }
        Done::Closed { title, next: Closed::Running } => text(format!(
            "{title} is closed, and its engine is about to run. You will get the result, or word of a fault."
        )),
        Done::Closed { title, next: Closed::AsksGm } => {
            and_deadline(format!("{title} has closed, and the game has questions for the GM."))
        }
        Done::Closed { title, next: Closed::Ran } => {
            and_deadline(mailed(sitting, format!("{title} has run, and its mail is written.")))
        }
        Done::Undone(title) => text(format!(
            "{title} is back as it was before it ran, and the game is paused. Facts set since are undone too, and a seat \
             removed since is back without its player: use 'replace'. Change its orders or facts, then 'resolve' it \
             with the same dice, or 'reopen' it to the players."
        )),
        Done::Reopened => and_deadline("The players have been told.".into()),
        Done::Altered(altered) => of_alteration(altered),
        Done::FiledBlind(seat) => text(format!("The game is blind, so the receipt goes to {seat} alone.")),
        Done::NudgedBlind => text("Anyone who has yet to act is reminded. Who they are is secret.".into()),
        Done::Nudged(seats) if seats.is_empty() => text("Nobody was reminded, since nobody is late.".into()),
        Done::Nudged(seats) => text(format!("A reminder goes to {}.", words::list(seats))),
        Done::Ended(winners) if winners.is_empty() => text(mailed(sitting, format!("{name} is over, with no winner."))),
        Done::Ended(winners) => text(mailed(sitting, format!("{name} is over, and won by {}.", words::list(winners)))),
        Done::Shared { address, seat } => text(format!("{address} now shares {seat}, and gets all its mail.")),
        Done::Unshared { address, seat } => text(format!("{address} no longer shares {seat}.")),
        Done::Announced => text("Your announcement goes to every player.".into()),
        Done::StoryAdded => text("It will be in the next digest.".into()),
        Done::PolicySet { values, from_next_step } => {
            let set = values.iter().map(|(key, value)| Block::Text(format!("{key} is now {value}.")));
            let later =
                if *from_next_step { and_deadline("It applies from the next step on.".into()) } else { Vec::new() };
            set.chain(later).collect()
        }
        Done::Seated { address, seat, start } => text(format!("{address} plays {seat} in {name}.{}", of_start(start))),
        Done::Replaced { address, seat } => {
            text(format!("{address} now plays {seat}. The old player's keys, addresses and password no longer work."))
        }
        Done::Accepted { address, placed: Placed::Seated(Entrant { seat, .. }), start } => {
            text(format!("{address} plays {seat}.{}", of_start(start)))
        }
        Done::Accepted { address, .. } => text(format!("{address} waits for a seat.")),
        Done::TurnedDown(address) => text(format!("{address} has been told.")),
        Done::GmAdded(address) => text(format!("{address} is a co-GM.")),
        Done::Renamed(old) => text(format!("{old} is now called {name}.")),
        Done::Deleted => text(format!(
            "{name} is deleted, with its mail, its files and its pages in the archive. Its players were not told."
        )),
        Done::GmRemoved(address) => text(format!("{address} is no longer a co-GM.")),
        _ => Vec::new(),
    }
}

/// Adds how what has been written gets to the players.
fn mailed(sitting: &Sitting, done: String) -> String {
    let mut addresses = sitting.game.players.iter().flat_map(|player| &player.addresses);
    match addresses.any(|address| is_pasted(sitting, address)) {
        true => format!("{done} Get the text to paste with `turnpost forum export {} FOLDER`.", sitting.game.name),
        false => format!("{done} The mail is queued, for `turnpost run` to send."),
    }
}

fn of_alteration(Altered { what, ended_game, struck }: &Altered) -> Vec<Block> {
    let mut blocks = vec![Block::Text(what.clone())];
    blocks.extend(ended_game.then(|| Block::Text("That ended the game. The last digest is in the outbox.".into())));
    for (seat, orders) in struck {
        blocks.push(Block::Text(format!("No longer on file for {seat}:")));
        blocks.push(Block::List(orders.iter().map(Struck::to_string).collect()));
    }
    blocks
}

fn of_start(start: &Start) -> String {
    match start {
        Start::NotYet => String::new(),
        Start::Started => " The game is full, and has started.".into(),
        Start::Failed(why) => format!(" The game is full, but could not start. {why} The GM has been told."),
    }
}

/// Tells a newcomer where they stand, with all that they chose.
pub fn placed(sitting: &Sitting, placed: &Placed) -> Notice {
    let name = &sitting.game.name;
    let (mut notice, options) = match placed {
        Placed::Seated(Entrant { seat, options }) => {
            (said("You have a seat", format!("You have the seat {seat} in {name}.")), options)
        }
        Placed::Changed(Entrant { seat, options }) => {
            (said("Your sign-up is changed", format!("You have the seat {seat} in {name}.")), options)
        }
        Placed::WithGm(wish) => {
            let text = format!("The GM must approve you for {name}. You will be told.");
            (said("Your request is with the GM", text), &wish.options)
        }
        Placed::Waiting => {
            let text = format!("{name} has no seat for a new player. If one comes free, it will be offered to you.");
            return said("You are on the waiting list", text);
        }
    };
    let mut chosen = options.clone();
    if let Placed::Seated(Entrant { seat, .. }) | Placed::Changed(Entrant { seat, .. }) = placed {
        chosen.extend(sitting.game.sides().remove(seat).map(|side| ("name".into(), side)));
    }
    notice.blocks.extend(choices(sitting, &chosen));
    notice
}

fn choices(sitting: &Sitting, chosen: &Options) -> Vec<Block> {
    let mut blocks = Vec::new();
    if !chosen.is_empty() {
        let chosen = chosen.iter().map(|(key, value)| format!("{key}: {value}"));
        blocks.extend([Block::Text("You chose:".into()), Block::List(chosen.collect())]);
    }
    if sitting.game.phase != Phase::Forming {
        return blocks;
    }
    let known = sides::join_options(&*sitting.rules);
    let left = known.iter().filter(|option| !chosen.contains_key(&option.key));
    let left: Vec<String> = left.map(|option| format!("{}: {}", option.key, option.help)).collect();
    if !left.is_empty() {
        blocks.extend([Block::Text("You left these to the game:".into()), Block::List(left)]);
    }
    let name = &sitting.game.name;
    blocks.push(Block::Text(format!(
        "You will be sent a welcome when the game starts. Until then you can change any of this: reply 'join {name}', \
         with a line such as 'name: The Red Hand' below it for each choice."
    )));
    blocks
}

fn joined(sitting: &Sitting, place: &Placed, unknown: &[String], start: &Start) -> Notice {
    let mut notice = placed(sitting, place);
    if !unknown.is_empty() {
        let lead = Block::Text("This part of your sign-up was not understood, and has no effect:".into());
        notice.blocks.splice(1..1, [lead, Block::Quote(unknown.join("\n"))]);
    }
    if *start != Start::NotYet {
        notice.blocks.insert(1, Block::Text(of_start(start).trim().into()));
    }
    notice
}
