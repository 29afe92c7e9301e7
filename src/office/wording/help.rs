//! The answers to `help`.

use crate::engine::grammar::Manner;
use crate::office::record::Draws;
use crate::office::{Sitting, floor, periods};
use crate::render::{Block, Notice};

const FOR_PLAYERS: &[(&str, &str)] = &[
    ("status", "Where you stand, and what is on file."),
    ("rules", "The full rules."),
    ("report [N]", "Your last sheet and digest again, or those of step N."),
    ("map", "The map as you know it, large, and in words."),
    ("dice [all]", "The latest rolls, or all of them, and how to check them."),
    ("web", "A link with which to sign in to the game's web page."),
    ("check", "Tries the orders below it without filing them."),
    ("add", "Adds the orders below it to those on file."),
    ("cancel", "Takes all your orders off the file."),
    ("pass", "Says that you mean to do nothing this time."),
    ("ready", "Lets the step run early if everyone is ready. 'not ready' takes it back."),
    ("every turn: ORDER", "Sets an order that runs whenever you send nothing. 'cancel standing orders' ends it."),
    ("turn N: ORDER", "Sends an order ahead, for a later turn. 'cancel turn N' takes it back."),
    ("press SEAT", "Sends the text below it to a player, to several ('press blue and green') or to 'all'."),
    ("say", "Puts the text below it in the next digest."),
    ("gm", "Sends the text below it to the GM."),
    ("away 5 days", "Keeps deadlines out of an absence. Or 'away from 3 January until 10 January'."),
    ("back", "Ends your absence."),
    ("name my side NAME", "Sets what reports call your side."),
    ("timezone ZONE", "Gives your own mail's times in a zone such as America/New_York."),
    ("less mail", "Puts the digest below your sheet, in one mail. 'all mail' undoes it."),
    ("no mail when out", "Stops all mail once you are out of the game."),
    ("draw", "Proposes a draw, on which all vote in secret."),
    ("password WORD", "Sets a password. With that line in it, a fresh mail counts as well as a reply."),
    ("address add ADDRESS", "Lets you write from another address too. 'address remove' undoes it."),
    ("game NAME", "Says which game a fresh mail is for, if you are in several."),
    ("resign", "Gives up your seat. You will be asked to confirm."),
    ("end", "Ends the text below 'press', 'say' or 'gm'. Elsewhere, nothing after it is read."),
];

const FOR_GMS: &[(&str, &str)] = &[
    ("status", "Who has sent orders."),
    ("web", "A link with which to sign in to the web page, if there is one."),
    ("start", "Starts a game that is forming."),
    ("pause N", "Stops the clock. 'resume N' starts it again."),
    ("deadline N WHEN", "Moves the deadline: '2027-01-08 18:00', '+2d' from now, or 'none'."),
    ("extend N LENGTH", "Adds to the present deadline: '2d' or '12h'."),
    ("nudge [SEAT]", "Reminds, now, those who have yet to answer."),
    ("log [SEAT]", "The latest messages, with their receipts."),
    ("sheet SEAT [N]", "A seat's last sheet, or that of step N."),
    ("facts [NAME]", "The facts about a seat or a place, or all of them."),
    ("preview", "Shows what the step would do."),
    ("resolve N", "Runs the step now. 'approve N' sends one that waits for review."),
    ("undo N REASON", "Takes back the last step, to be corrected and resolved again with the same dice."),
    ("reopen N", "Gives an undone step back to the players, with new dice."),
    ("orders N SEAT", "Files the orders below it for a seat, which is told."),
    ("set N FACT VALUE", "Sets a fact. '+2' adds to a number, and '-= 2' takes from it."),
    ("announce", "Sends the text below it to every player. 'end' ends the text."),
    ("story", "Puts the text below it in the next digest."),
    ("press SEAT", "Sends the text below it to one player."),
    ("seat SEAT ADDRESS [OPTION=VALUE...]", "Seats a player, before the start or where the rules take newcomers."),
    ("accept ADDRESS", "Approves someone who asks to join. 'decline ADDRESS' turns them down."),
    ("replace N SEAT ADDRESS", "Gives a seat to a new player."),
    ("remove N SEAT", "Takes a seat out of the game."),
    ("attach FILE", "On a line of its own in a text, says that this attached file goes with it."),
    ("rename game NAME", "Gives the game a new name."),
    ("delete game NAME", "Deletes the game and all that is kept for it, for good."),
    ("share SEAT ADDRESS", "Gives a seat a further player. 'unshare SEAT ADDRESS' undoes it."),
    ("end game N WINNERS: REASON", "Ends the game now, with a last digest. The winners may be 'nobody'."),
    ("cogm add ADDRESS", "Names a co-GM. 'cogm remove ADDRESS' undoes it."),
    ("policy KEY VALUE", "Changes how the game is run."),
];

const FOR_STRANGERS: [(&str, &str); 4] = [
    ("join GAME [as SEAT] [OPTION=VALUE...]", "Asks for a seat, or a place on the waiting list."),
    ("subscribe GAME", "Sends you the game's public digest. 'unsubscribe GAME' stops it."),
    ("rules GAME", "The game's rules."),
    ("help", "This message."),
];

fn usage(table: &[(&str, &str)]) -> Block {
    Block::Usage(table.iter().map(|(line, help)| ((*line).into(), (*help).into())).collect())
}

pub fn for_gm(sitting: &Sitting) -> Notice {
    let step = sitting.game.turn.number;
    let period = periods::open(sitting);
    let lead = format!(
        "Write each command on a line of its own. N is the step, now {step} or '{period}', so that a delayed mail \
         cannot hit another. If you also play, put 'gm' before each."
    );
    let grammar = sitting.rules.grammar();
    let at_once = grammar.forms().zip(grammar.usage()).filter(|(form, _)| form.manner == Manner::AtOnce);
    let at_once: Vec<(String, &str)> = at_once.map(|(_, usage)| usage).collect();
    let all: Vec<_> =
        FOR_GMS.iter().copied().chain(at_once.iter().map(|(line, help)| (line.as_str(), *help))).collect();
    Notice { subject: "What you can write".into(), blocks: vec![Block::Text(lead), usage(&all)] }
}

pub fn for_player(sitting: &Sitting) -> Notice {
    let policy = &sitting.game.policy;
    let moves_singly = sitting.rules.is_all_or_nothing();
    let off = [
        (!policy.press, "press SEAT"),
        (!policy.say, "say"),
        (sitting.office().config.web.is_none(), "web"),
        (policy.absence.0.is_zero(), "away 5 days"),
        (policy.absence.0.is_zero(), "back"),
        (policy.draws == Draws::Off, "draw"),
        (sitting.is_hosted(), "map"),
        (sitting.is_hosted(), "dice [all]"),
        (moves_singly, "every turn: ORDER"),
        (moves_singly, "turn N: ORDER"),
    ];
    let mut commands = FOR_PLAYERS.to_vec();
    commands.retain(|(line, _)| !off.contains(&(true, line)));
    if floor::table(sitting).is_some() {
        commands.insert(1, ("count", "How the open orders, such as votes, stand."));
        let say = commands.iter_mut().filter(|(line, _)| *line == "say");
        say.for_each(|(_, help)| *help = "Sends the text below it to everyone, with the next batch of talk.");
    }
    if sitting.table().is_ok_and(|table| !table.channels().is_empty()) {
        commands.push(("press GROUP", "Sends the text below it to a group that you are in."));
    }
    if policy.anonymous {
        commands.push(("press SEAT anonymously", "Leaves your name off. So does 'say anonymously'."));
    }
    let orders = match sitting.rules.is_verbatim() {
        _ if sitting.is_hosted() => Block::Text(
            "Write all your orders as the game's rules say, in the message or in an attached file. Put commands above them."
                .into(),
        ),
        true => Block::Text("Write what you do in your own words. A command counts only above them.".into()),
        false => Block::Usage(sitting.rules.grammar().usage().map(|(order, help)| (order, help.into())).collect()),
    };
    let lead = "Reply to any private mail from the game, with each order or command on a line of its own. Words in \
                capitals are yours to fill in; parts in square brackets may be left out.";
    let blocks = vec![
        Block::Text(lead.into()),
        Block::Heading("Orders".into()),
        orders,
        Block::Heading("Commands".into()),
        usage(&commands),
    ];
    Notice { subject: "What you can write".into(), blocks }
}

/// `open` describes the games that take sign-ups.
pub fn for_stranger(lead: &str, open: Vec<String>) -> Vec<Block> {
    let games = match open.is_empty() {
        true => vec![Block::Text("No game is looking for players just now.".into())],
        false => vec![Block::Heading("Looking for players".into()), Block::List(open)],
    };
    [vec![Block::Text(lead.into()), usage(&FOR_STRANGERS)], games].concat()
}
