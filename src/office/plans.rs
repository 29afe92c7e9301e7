//! Standing orders, and orders sent ahead. Both are judged when they come due.

use super::orders::{self, Draft, Orders, Weighed};
use super::outcome::Planned;
use super::record::{Answer, Player};
use super::request::{Plan, When};
use super::{Refusal, Sitting, demand, floor, periods};
use crate::engine::{Filing, Seat, words};

const MOST_ORDERS: usize = 50;
const MOST_PERIODS_AHEAD: u32 = 30;
/// In characters, for a game of free text.
const LONGEST: usize = 20_000;

/// Keeps a plan in place of the one for the same time, or with `add` beside it.
pub fn keep(sitting: &mut Sitting, seat: &Seat, plan: &Plan, add: bool) -> Result<Planned, Refusal> {
    sitting.live_table()?;
    demand!(!sitting.rules.is_all_or_nothing(), Refusal::NoPlans);
    let is_open = |line: &String| floor::table(sitting).is_some_and(|table| table.is_open_order(line));
    demand!(!plan.reading.orders().iter().any(is_open), Refusal::OpenPlan);
    // The step that is running has already taken the standing orders.
    demand!(
        sitting.game.turn.frozen.is_none() || !matches!(plan.when, When::Always),
        Refusal::Running(sitting.title())
    );
    let open = periods::open(sitting);
    let plans = &mut sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?.plans;
    let orders = plan.reading.orders();
    let faults: Vec<_> = plan.reading.attempts.iter().filter(|attempt| attempt.order.is_err()).cloned().collect();
    demand!(plan.cancels || !plan.reading.attempts.is_empty(), Refusal::EmptyPlan);
    let kept = match plan.when {
        When::Always => &mut plans.standing,
        When::AllAhead => {
            plans.ahead.clear();
            return Ok(Planned { faults });
        }
        When::At(number) => {
            demand!(number <= open.number + MOST_PERIODS_AHEAD, Refusal::TooFarAhead(MOST_PERIODS_AHEAD));
            plans.ahead.entry(number).or_default()
        }
    };
    // As with a step's own orders, a faulty line displaces nothing.
    if plan.cancels || !add && !orders.is_empty() {
        kept.clear();
    }
    kept.extend(orders);
    demand!(kept.len() <= MOST_ORDERS, Refusal::TooManyPlanned(MOST_ORDERS));
    demand!(kept.iter().map(|order| order.chars().count()).sum::<usize>() <= LONGEST, Refusal::TextTooLong(LONGEST));
    plans.ahead.retain(|_, orders| !orders.is_empty());
    Ok(Planned { faults })
}

/// A seat's plans, each with the words that head it.
pub fn listed(sitting: &Sitting, player: &Player) -> Vec<(String, Vec<String>)> {
    let open = periods::open(sitting);
    let plans = &player.plans;
    let standing = (!plans.standing.is_empty())
        .then(|| ("Your standing orders, which run if you send nothing".to_owned(), plans.standing.clone()));
    let ahead = plans.ahead.iter();
    let ahead = ahead.map(|(number, orders)| (format!("Sent ahead for {}", open.with_number(*number)), orders.clone()));
    standing.into_iter().chain(ahead).collect()
}

/// For a sheet.
pub fn notes(sitting: &Sitting, seat: &Seat) -> Vec<String> {
    let listed = sitting.game.player(seat).filter(|_| sitting.is_live()).map(|player| listed(sitting, player));
    listed.into_iter().flatten().map(|(heading, orders)| format!("{heading}: {}", orders.join("; "))).collect()
}

/// Files what was sent ahead for the step that has just opened.
pub fn file_due(sitting: &mut Sitting) {
    let open = periods::open(sitting);
    // Where a period has several steps, orders that do not fit this one may fit the next.
    let may_fit_later = sitting.title().contains(':');
    for seat in sitting.wanted() {
        let Some(player) = sitting.game.player_mut(&seat) else { continue };
        for (number, orders) in player.plans.ahead.extract_if(..open.number, |_, _| true) {
            let period = open.with_number(number);
            player.notes.push(format!("No step of {period} could take what you sent ahead: {}", orders.join("; ")));
        }
        let Some(lines) = player.plans.ahead.get(&open.number).cloned() else { continue };
        let Some(weighed) = file(sitting, &seat, lines, may_fit_later) else { continue };
        let lead = format!("What you sent ahead for {open} is now on file, and a reply can change it");
        if let Some(player) = sitting.game.player_mut(&seat) {
            player.plans.ahead.remove(&open.number);
            player.notes.extend(told(&weighed, &lead, "Sent ahead, but not accepted"));
        }
    }
}

/// The orders that the open step would run with, if it closed now.
pub fn with_standing(sitting: &Sitting) -> Filing {
    if sitting.game.players.iter().all(|player| player.plans.standing.is_empty()) {
        return sitting.game.turn.filing();
    }
    let mut closing = sitting.clone();
    file_standing(&mut closing);
    closing.game.turn.filing()
}

/// Files the standing orders of each seat that has sent nothing for the step that is closing.
pub fn file_standing(sitting: &mut Sitting) {
    let title = sitting.title();
    for seat in sitting.wanted() {
        let is_silent = sitting.game.turn.slip(&seat).answer() == Answer::Silent;
        let standing = sitting.game.player(&seat).map(|player| player.plans.standing.clone()).unwrap_or_default();
        if !is_silent || standing.is_empty() || sitting.game.turn.dice_seen() {
            continue;
        }
        let Some(weighed) = file(sitting, &seat, standing, false) else { continue };
        let lead = format!("You sent nothing for {title}, so your standing orders ran");
        if let Some(player) = sitting.game.player_mut(&seat) {
            player.notes.extend(told(&weighed, &lead, "This standing order could not run"));
        }
    }
}

/// With `only_if_any`, it does nothing unless some order is accepted.
fn file(sitting: &mut Sitting, seat: &Seat, lines: Vec<String>, only_if_any: bool) -> Option<Weighed> {
    // Blank lines keep one order's free text from running on into the next.
    let lines = lines.iter().flat_map(|line| line.lines().chain([""])).map(String::from).collect();
    let orders = Orders::read(&**sitting.table().ok()?, seat, Draft { lines, add: true, ..Draft::default() });
    let written = sitting.game.turn.slip(seat).written;
    let mut weighed = orders::weigh(sitting, seat, &orders, sitting.now()).ok()?;
    if weighed.accepted() > 0 {
        // No message was written now, so none that is on its way has been overtaken.
        weighed.slip.written = written;
        sitting.game.turn.slips.insert(seat.clone(), weighed.slip.clone());
    }
    (weighed.accepted() > 0 || !only_if_any).then_some(weighed)
}

fn told(weighed: &Weighed, filed: &str, refused: &str) -> Vec<String> {
    let good = weighed.good();
    let faults = weighed.judged.iter().filter_map(|judged| Some((&judged.attempt.text, judged.order.as_ref().err()?)));
    let faults = faults.map(|(line, why)| format!("{refused}: {line}. {why}"));
    (!good.is_empty()).then(|| format!("{filed}: {}", words::list(good))).into_iter().chain(faults).collect()
}
