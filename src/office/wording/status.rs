//! The answers to `status`.

use anyhow::Result;

use crate::engine::{Seat, Viewer, words};
use crate::office::clock::deadline;
use crate::office::record::{Answer, Phase, Stage};
use crate::office::{Actor, Sitting, asides, floor, seating};
use crate::render::{Block, Notice};

pub fn of_seat(sitting: &Sitting, seat: &Seat) -> Notice {
    let mut blocks = vec![
        Block::Text(format!("You play {seat} in {}.", sitting.game.name)),
        deadline::block_for(sitting, Some(seat)),
    ];
    if let Ok(table) = sitting.table() {
        let briefing = table.outlook(&Viewer::of(seat)).briefing;
        if !briefing.position.is_empty() {
            blocks.extend([Block::Heading("Your position".into()), Block::List(briefing.position)]);
        }
        if sitting.is_live() {
            let orders = sitting.game.turn.slip(seat).lines();
            let on_file = if orders.is_empty() { Block::Text("Nothing.".into()) } else { Block::Copy(orders) };
            let heading = Block::Heading(format!("On file for {}", sitting.title()));
            blocks.extend([heading, on_file, Block::Text(briefing.wanted)]);
            blocks.extend(floor::count::section(sitting));
        }
    }
    if sitting.is_live() && sitting.game.player(seat).is_some_and(|player| !player.plans.is_empty()) {
        blocks.extend(plans(sitting, seat));
    }
    if waits_for_confirm(sitting, seat) {
        let text = "Other orders in your name are not filed, and wait for your 'confirm'. To file orders now, send them \
                    in a reply to this message.";
        blocks.push(Block::Text(text.into()));
    }
    Notice { subject: "Where you stand".into(), blocks }
}

/// A seat's orders for later turns, and how to take them back.
pub fn plans(sitting: &Sitting, seat: &Seat) -> Vec<Block> {
    let listed =
        sitting.game.player(seat).map(|player| crate::office::plans::listed(sitting, player)).unwrap_or_default();
    if listed.is_empty() {
        return vec![Block::Text("You have no standing orders, and none sent ahead.".into())];
    }
    let advice = "They are checked against the game when they come due. To take them back, write 'cancel standing \
                  orders', or a line such as 'cancel turn 5'.";
    let listed =
        listed.into_iter().flat_map(|(heading, orders)| [Block::Text(format!("{heading}:")), Block::Copy(orders)]);
    listed.chain([Block::Text(advice.into())]).collect()
}

/// For a GM: where the game stands, who has sent orders, and whatever waits for someone.
pub fn overview(sitting: &Sitting, gm: &Actor) -> Result<Vec<Block>> {
    let game = &sitting.game;
    let step = game.turn.number;
    let stage = match (game.phase, &game.turn.stage) {
        (Phase::Forming, _) => {
            format!("forming, with {} of {} seats taken", game.players.len(), seating::room(sitting))
        }
        (Phase::Over, _) => match sitting.table().ok().and_then(|table| table.winners()).unwrap_or_default().as_slice()
        {
            [] => "over, with no winner".into(),
            winners => format!("over, and won by {}", words::list(winners)),
        },
        _ if game.turn.frozen.is_some() => format!("at step {step}, which is being run"),
        (_, Stage::Pasting) => format!("at step {step}, which waits for the forum's posts"),
        (_, Stage::Review) => format!("at step {step}, which waits for your approval"),
        (_, Stage::Correction { .. }) => format!("at step {step}, which was undone"),
        (phase, Stage::Open) => format!("{}, at step {step}", phase.as_str()),
    };
    let mut blocks = vec![Block::Text(format!("{} ({}) is {stage}.", game.name, sitting.rules.about().title))];
    let is_hidden = gm.is_blind(game) && floor::is_secret(sitting);
    if let Ok(table) = sitting.live_table() {
        let awaiting = table.wanted();
        let seats = game.players.iter().filter(|player| player.removed.is_none()).map(|player| player.seat.clone());
        let seats = seats.chain(awaiting.iter().filter(|seat| seat.is_gm()).cloned());
        let lines = seats.map(|seat| progress(sitting, gm, &seat, awaiting.contains(&seat)));
        let secret = || Block::Text("Who acts in this step is secret, and the game is blind.".into());
        blocks.extend([deadline::block(sitting), if is_hidden { secret() } else { Block::List(lines.collect()) }]);
        blocks.extend(floor::count::section(sitting));
    }
    let stray = if is_hidden { Vec::new() } else { stray_mail(sitting)? };
    for (heading, lines) in [("Signed up", signed_up(sitting)), ("Held or dropped mail", stray)] {
        if !lines.is_empty() {
            blocks.extend([Block::Heading(heading.into()), Block::List(lines)]);
        }
    }
    // By mail they come at the head of this very answer.
    if *gm == Actor::Shell {
        blocks.extend(asides::unread(sitting, gm));
    }
    Ok(blocks)
}

fn progress(sitting: &Sitting, gm: &Actor, seat: &Seat, is_awaited: bool) -> String {
    let slip = sitting.game.turn.slip(seat);
    let is_blind = gm.is_blind(&sitting.game);
    let orders = if is_blind { "orders in".into() } else { slip.lines().join("; ") };
    let state = match slip.answer() {
        Answer::Silent if !sitting.game.is_manned(seat) => "no player".into(),
        Answer::Silent if is_awaited => "no orders yet".into(),
        Answer::Silent => "not awaited".into(),
        Answer::Faulty if slip.orders.is_empty() => "only faulty orders".into(),
        Answer::Faulty => format!("{orders} (and a faulty line)"),
        Answer::Passed if !is_blind => "passes".into(),
        Answer::Passed | Answer::Partial | Answer::Given => orders,
    };
    let ready = if slip.ready { " (ready)" } else { "" };
    let held = if waits_for_confirm(sitting, seat) { " (orders wait for 'confirm')" } else { "" };
    format!("{seat}: {state}{ready}{held}")
}

fn waits_for_confirm(sitting: &Sitting, seat: &Seat) -> bool {
    sitting.game.holds.iter().any(|hold| hold.seat.as_ref() == Some(seat) && sitting.game.is_pending(hold))
}

/// Those who have joined a game that has yet to start, and those who wait.
fn signed_up(sitting: &Sitting) -> Vec<String> {
    let game = &sitting.game;
    let seated = game.players.iter().filter(|_| game.phase == Phase::Forming);
    let seated = seated.map(|player| format!("{}: {}", player.seat, words::list(&player.addresses)));
    let waiting = game.applicants.iter().map(|applicant| match applicant.approved {
        true => format!("{} is on the waiting list", applicant.address),
        false => format!("{0} waits for your answer: 'accept {0}' or 'decline {0}'", applicant.address),
    });
    seated.chain(waiting).collect()
}

fn stray_mail(sitting: &Sitting) -> Result<Vec<String>> {
    let mut stray = sitting.office().store.stray_mail(sitting.id)?;
    stray.retain(|mail| mail.from.as_ref().is_some_and(|from| !sitting.game.is_onlooker(from)));
    let line = |mail: crate::store::Listed| {
        let seat = mail.from.as_ref().and_then(|from| sitting.game.seat_of(from));
        let who = [seat.map(Seat::to_string), mail.from.map(String::from)].into_iter().flatten().collect::<Vec<_>>();
        let when = sitting.game.tell_time(mail.received);
        format!("From {} on {when}: {} ({})", who.join(", "), mail.status.as_str(), mail.why)
    };
    Ok(stray.into_iter().map(line).collect())
}
