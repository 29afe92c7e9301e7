//! The GM changes orders, facts, the policy or the rules.

use anyhow::Result;

use crate::engine::facts::{self, Change};
use crate::engine::{Seat, Table, Viewer, words};
use crate::games::Rulebook;
use crate::letter::Kind;
use crate::office::centre::filing;
use crate::office::clock::deadline;
use crate::office::mailing::{self, Ties};
use crate::office::orders::{self, Struck};
use crate::office::outcome::{Altered, Done, Fate, Outcome, Part};
use crate::office::record::{Alteration, Intervention, Phase};
use crate::office::request::{Answering, Request, Writer, runs_at_once};
use crate::office::turn::{self, reports};
use crate::office::{Actor, Decided, Refusal, Sitting, demand, floor, hosting, wording};
use crate::render::Block;
use crate::store::EntryKind;

/// Files orders for a seat, which is told.
pub fn file_for(sitting: &mut Sitting, gm: &Actor, seat: &str, lines: &[String]) -> Decided<Done> {
    let seat = sitting.seat_named(seat)?;
    let request = Request::parse_for(sitting, lines, &Writer::player(&seat), Answering::Anything);
    let draft = &request.orders.draft;
    if seat.is_gm()
        && !draft.check
        && lines.iter().any(|line| sitting.table().is_ok_and(|it| runs_at_once(&**it, line)))
    {
        return super::at_once::run(sitting, gm, lines);
    }
    let may_see = gm.may_see(&seat, sitting);
    demand!(!draft.check || may_see, Refusal::Blind("a check of another seat's orders"));
    let written = sitting.now().max(sitting.game.turn.slip(&seat).written.unwrap_or_default());
    let on_file = filing::try_out(sitting, &seat, &request.orders, written)?;
    if !draft.check && (on_file.weighed.accepted() > 0 || draft.has_command()) {
        let slip = on_file.weighed.slip.clone();
        let what = format!("Filed for {seat}: {}", slip.lines().join("; "));
        orders::file(sitting, &seat, slip, draft, None);
        let entry = Intervention { by: gm.address().cloned(), secret: true, ..Intervention::plain(what) };
        sitting.journal(EntryKind::Intervention, &entry, None)?;
        if !seat.is_gm() {
            let whom = if floor::is_secret(sitting) { "a player" } else { seat.as_str() };
            sitting.game.bulletin.note(format!("The GM filed orders for {whom}."));
            let lead = "The GM has filed orders for you. If that is a surprise, reply 'gm' and ask.";
            let paper = wording::filed_by_another(sitting, &on_file, lead)?;
            mailing::send_to_seat(sitting, &seat, Kind::Receipt, &paper, &Ties::default());
        }
    }
    if let Some(fault) = &on_file.weighed.checked.fault {
        hosting::gm::report_checker(sitting, &seat, fault)?;
    }
    let mut outcome = Outcome::default();
    filing::account_for(on_file, &mut outcome);
    for command in &request.commands {
        outcome.add(Part::Command, &command.text, Fate::Refused(Refusal::OnlyOrders));
    }
    for line in request.talk() {
        outcome.add(Part::Prose, line, Fate::Talk);
    }
    demand!(may_see || !outcome.is_amiss(), Refusal::FaultyForBlind(seat));
    Ok(if may_see { Done::FiledFor(Box::new(outcome)) } else { Done::FiledBlind(seat) })
}

pub fn set_fact(sitting: &mut Sitting, gm: &Actor, fact: &str, value: &str) -> Decided<Done> {
    let before = sitting.live_table()?.clone();
    let known = before.model()?.facts(&gm.viewer(&sitting.game));
    let change = Change::typed(&known, fact, value).map_err(Refusal::Misread)?;
    let was = facts::get(&known, &change.path).cloned().unwrap_or_default();
    let mut table = before.fork();
    table.model_mut()?.set(std::slice::from_ref(&change)).map_err(Refusal::Rules)?;
    let what = format!("Set {} to {} (it was {}).", change.path, facts::plain(&change.value), facts::plain(&was));
    let called = facts::called(&change.path);
    let news = format!("The GM changed {called} from {} to {}.", facts::spoken(&was), facts::spoken(&change.value));
    let models = [before.model()?, table.model()?];
    let sees = |viewer: Viewer| models.iter().all(|it| facts::get(&it.facts(&viewer), &change.path).is_some());
    if sees(Viewer::Public) {
        sitting.game.bulletin.note(news.clone());
    } else {
        sitting.game.bulletin.note("The GM changed something that is not public.");
        for player in sitting.game.players.iter_mut().filter(|player| sees(Viewer::of(&player.seat))) {
            player.notes.push(news.clone());
        }
    }
    Ok(alter(sitting, gm, table, Alteration::Set(change), what)?)
}

/// Puts a changed table in play, on the record, and checks the orders on file against it.
pub fn alter(
    sitting: &mut Sitting,
    gm: &Actor,
    table: Box<dyn Table>,
    change: Alteration,
    what: String,
) -> Result<Done> {
    let ended_game = table.winners().is_some();
    let state = sitting.replace_table(table)?;
    let secret = matches!(change, Alteration::Set(_) | Alteration::Order(_));
    let entry = Intervention { by: gm.address().cloned(), what: what.clone(), secret, change: Some(change) };
    sitting.journal(EntryKind::Intervention, &entry, Some(state))?;
    if ended_game {
        turn::conclude(sitting)?;
        return Ok(Done::Altered(Altered { ended_game, ..Altered::quietly(what) }));
    }
    let mut struck = orders::check_again(sitting);
    floor::news::count_changed(sitting);
    if sitting.game.turn.is_open() {
        let out = turn::seats_out(sitting);
        for (seat, orders) in struck.iter().filter(|(seat, _)| !out.contains(seat)) {
            tell_of_struck(sitting, seat, orders)?;
        }
    }
    deadline::reconsider_early(sitting);
    struck.retain(|seat, _| gm.may_see(seat, sitting));
    Ok(Done::Altered(Altered { what, ended_game, struck }))
}

fn tell_of_struck(sitting: &mut Sitting, seat: &Seat, struck: &[Struck]) -> Result<()> {
    let blocks = vec![
        Block::Text("The GM has changed the game, and these orders of yours can no longer be accepted:".into()),
        Block::List(struck.iter().map(Struck::to_string).collect()),
        Block::Text("Any others still stand. To replace these, reply 'add' with new orders below it.".into()),
        deadline::block(sitting),
    ];
    mailing::tell(
        sitting,
        seat,
        Kind::Notice,
        &format!("Problem: {} dropped", words::count(struck.len(), "order")),
        blocks,
    )
}

pub fn set_policy(sitting: &mut Sitting, gm: &Actor, wishes: &[(String, String)]) -> Decided<Done> {
    const OF_NO_CONCERN_TO_PLAYERS: [&str; 5] = ["lists", "listed", "join", "seats", "autostart"];
    let before = sitting.game.policy.clone();
    let keys = wishes.iter().map(|(key, value)| sitting.game.policy.set(key, value));
    let keys: Vec<String> = keys.collect::<Result<_, _>>().map_err(Refusal::Misread)?;
    let described = sitting.game.policy.describe().into_iter().map(|(key, value, _)| (key, value));
    let values: Vec<_> = described.filter(|(key, _)| keys.iter().any(|it| it == key)).collect();
    for (key, value) in &values {
        sitting.record(gm, format!("Set the policy {key} to {value}."))?;
        if sitting.game.phase != Phase::Forming && !OF_NO_CONCERN_TO_PLAYERS.contains(key) {
            sitting.game.bulletin.note(format!("The GM set the policy '{key}' to {value}."));
        }
    }
    if sitting.is_live() {
        sitting.game.turn.reminded = sitting.now();
        reports::schedule_digest(sitting);
        deadline::reconsider_early(sitting);
    }
    let policy = &sitting.game.policy;
    let is_rescheduled = before.schedule != policy.schedule || before.timezone != policy.timezone;
    Ok(Done::PolicySet { values, from_next_step: is_rescheduled && sitting.is_live() })
}

pub fn update_rules(sitting: &mut Sitting, gm: &Actor, rulebook: &Rulebook) -> Decided<Done> {
    let game = &sitting.game;
    game.not_over()?;
    let present = sitting.office().store.rulebook(&game.rulebook)?;
    let rulebook = &rulebook.clone().in_place_of(&present).map_err(Refusal::UnfitRules)?;
    let other = Refusal::OtherRules { game: game.name.clone(), plays: game.rules.clone(), given: rulebook.id.clone() };
    demand!(rulebook.id == game.rules, other);
    demand!(rulebook.hash() != game.rulebook, Refusal::SameRules(game.name.clone()));
    let rules = rulebook.open_at(&sitting.office().host.depot).map_err(Refusal::Rules)?;
    rules.admit(&game.entrants()).map_err(Refusal::UnfitRules)?;
    let reload = |old: &dyn Table| {
        let mut table = rules.clone().load(&old.save()?)?;
        table.validate().map(|()| table)
    };
    let table = sitting.table().ok().map(|old| reload(&**old)).transpose().map_err(Refusal::UnfitRules)?;
    sitting.rules = rules;
    sitting.game.rulebook = rulebook.hash();
    sitting.tray.batch.files.extend(hosting::files_of(rulebook, sitting.game.turn.number));
    sitting.tray.batch.rulebooks.push(rulebook.clone());
    let what = "Updated the rules.".to_owned();
    let Some(table) = table else {
        sitting.record(gm, &what)?;
        return Ok(Done::Altered(Altered::quietly(what)));
    };
    sitting.game.bulletin.note("The GM updated the rules. Write 'rules' for the new ones.");
    Ok(alter(sitting, gm, table, Alteration::Rules(rulebook.hash()), what)?)
}
