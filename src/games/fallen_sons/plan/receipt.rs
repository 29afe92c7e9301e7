//! A receipt's verdicts: each line's day, cost and odds, and a warning if it looks set to fail or to do harm.

use super::{Forecast, Plan};
use crate::engine::{Review, Seat, Verdict};
use crate::games::fallen_sons::orders::{Deed, Order, Task, Timing};
use crate::games::fallen_sons::settings::Settings;
use crate::games::fallen_sons::state::City;
use crate::games::fallen_sons::terms::henchmen;

pub fn review(settings: &Settings, known: &City, seat: &Seat, orders: &[Order]) -> Review {
    let mut plan = match Plan::new(settings, known, seat) {
        Ok(plan) => plan,
        Err(why) => return Review { verdicts: vec![Verdict::Refused(why); orders.len()], summary: Vec::new() },
    };
    let mut judge = |order: &Order| match order {
        Order::Action(action) => plan.judge(action).map(|task| plan.tasks.push(task)),
        Order::Answer(_) => Err("Only the GM can allow or deny.".into()),
    };
    let judged: Vec<Result<(), String>> = orders.iter().map(&mut judge).collect();
    let mut accepted = foresee(&plan).into_iter();
    let verdict =
        |judged: Result<(), String>| judged.map_or_else(|why| Some(Verdict::Refused(why)), |()| accepted.next());
    Review { verdicts: judged.into_iter().filter_map(verdict).collect(), summary: summary(&plan) }
}

/// A verdict for each task as written, from playing them through in the week's order.
fn foresee(plan: &Plan) -> Vec<Verdict> {
    let mut forecast = Forecast::new(plan.settings, plan.known, plan.seat);
    let mut in_turn: Vec<(usize, &Task)> = plan.tasks.iter().enumerate().collect();
    in_turn.sort_by_key(|(_, task)| (task.timing, task.rank()));
    let mut outcome = forecast.clone();
    for (_, task) in &in_turn {
        // One that fails is warned of below.
        let _ = outcome.advance(task);
    }
    let verdict = |(index, task): (usize, &Task)| {
        let when = match task.timing {
            Timing::Start => "Before day 1".into(),
            Timing::Standing => "All week".into(),
            Timing::Day(day) => format!("Day {day}"),
        };
        let before = forecast.city.clone();
        let (more, warning) = match (forecast.advance(task), task.timing) {
            (Ok(more), _) => (more, ruin(plan, task, [&before, &forecast.city, &outcome.city])),
            (Err(why), Timing::Day(_)) => (String::new(), Some(format!("As things stand, this will fail. {why}"))),
            (Err(why), _) => (String::new(), Some(why)),
        };
        (index, Verdict::Accepted { note: format!("{when}, {} AP. {more}", task.cost).trim_end().into(), warning })
    };
    let mut verdicts: Vec<(usize, Verdict)> = in_turn.into_iter().map(verdict).collect();
    verdicts.sort_by_key(|(index, _)| *index);
    verdicts.into_iter().map(|(_, verdict)| verdict).collect()
}

/// The harm that an order does to its own side, if the rest of the week does not undo it.
fn ruin(plan: &Plan, task: &Task, [before, after, at_the_end]: [&City; 3]) -> Option<String> {
    let Plan { settings, seat, .. } = *plan;
    let empties_hq = before.unguarded_hq(seat).is_none() && after.unguarded_hq(seat).is_some();
    let draws = plan.tasks.iter().any(|task| matches!(task.action.deed, Deed::Draw { .. }));
    let starves = !draws && after.unfed(settings, seat) > before.unfed(settings, seat);
    match (&task.action.deed, at_the_end.unguarded_hq(seat), at_the_end.unfed(settings, seat)) {
        (deed, Some(hq), _) if empties_hq => {
            let remedy = if matches!(deed, Deed::Send { .. }) { "Send fewer" } else { "Add 'with' and a number" };
            Some(format!(
                "This takes EVERY henchman out of {hq}, where your HQ is. A rival can cross several territories in a \
                 week. {remedy} to leave a guard."
            ))
        }
        (Deed::Trade { .. }, _, unfed) if starves && unfed > 0 => {
            Some(format!("You would be short of supplies: after upkeep, {} would desert.", henchmen(unfed)))
        }
        (Deed::Flee { .. }, ..) if plan.gang.hq.as_ref().is_some_and(|hq| before.owns(seat, hq)) => Some(
            "You still hold the ground under your HQ. Without an HQ you cannot send, draw, trade or attack.".into(),
        ),
        _ => None,
    }
}

fn summary(plan: &Plan) -> Vec<String> {
    let (left, gang) = (plan.points_left(), plan.gang);
    let mut summary = vec![match left {
        0 => format!("That uses all {} of your AP.", gang.actions),
        _ => format!("That leaves {left} of your {} AP unused, and they do not carry over to next turn.", gang.actions),
    }];
    let staked: u64 = plan.tasks.iter().map(|task| task.action.power).sum();
    if staked > gang.power {
        summary.push(format!("You stake {staked} power and have {}: an order pays only what is left.", gang.power));
    }
    summary
}
