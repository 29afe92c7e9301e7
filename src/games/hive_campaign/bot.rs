//! A bot that picks on weaker gangs and fights for rich ground that it can hold. It also stands in for the table.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::briefing::listing;
use super::map::Hex;
use super::results::Report;
use super::roster::Roster;
use super::settings::Settings;
use super::setup;
use super::state::{Battle, Campaign, Phase};
use super::view::{Me, View};
use crate::engine::{BotRng, Entrant, Options, Seat};

/// How often a bot reports a win that it did not have, and so gives the GM something to settle.
const BOASTS: f64 = 0.06;
/// Credits that a gang earns for each member that it hires.
const CREDITS_A_RECRUIT: i64 = 80;

pub fn options(settings: &Settings, seated: &[Entrant], rng: &mut BotRng) -> Options {
    let rating = ("rating".to_owned(), settings.rating.saturating_sub(10 * rng.random_range(0..5)).to_string());
    let lawful = Options::from([rating.clone()]);
    let outlaw = Options::from([rating, ("outlaw".into(), "yes".into())]);
    let [first, second] = if rng.random_bool(0.15) { [outlaw, lawful] } else { [lawful, outlaw] };
    // A GM's map may have no room for one sort of gang.
    let newcomer = Entrant { seat: Seat::gm(), options: first.clone() };
    if setup::gangs(settings, &[seated, &[newcomer]].concat()).is_ok() { first } else { second }
}

pub fn orders(settings: &Settings, view: &View, rng: &mut BotRng) -> Vec<String> {
    let known = &view.known;
    let Some(me) = &view.me else {
        let verdict = |(name, battle)| format!("verdict {name} {}", on_the_table(known, name, battle));
        return known.disputes().map(verdict).collect();
    };
    match view.step {
        Phase::Place => vec![place(known, me, rng)],
        Phase::Challenge => vec![challenge(known, me, rng)],
        Phase::Choose => vec![choose(settings, known, me, rng)],
        Phase::Battle => fight(settings, known, me, rng).unwrap_or_default(),
        Phase::Income => vec![listing("collect", known.best_sources(settings, &me.seat))],
        Phase::Verdict | Phase::Over => Vec::new(),
    }
}

/// Ground that touches the home can never be cut off. The hexes with the most room beyond them come first.
fn place(known: &Campaign, me: &Me, rng: &mut BotRng) -> String {
    let mut wishes = me.frontier.clone();
    wishes.shuffle(rng);
    wishes.sort_by_key(|hex: &Hex| hex.neighbours().filter(|next| !known.is_unowned(*next)).count());
    listing("place", wishes)
}

/// One of the two weakest gangs. A bot that is itself the weakest leaves the pairing alone.
fn challenge(known: &Campaign, me: &Me, rng: &mut BotRng) -> String {
    let others = known.active().map(|(seat, _)| seat).filter(|seat| me.gang.last_opponent.as_ref() != Some(seat));
    let mut weaker: Vec<&Seat> = others.filter(|seat| known.rating(seat) < me.gang.roster.rating).collect();
    weaker.sort_by_key(|seat| known.rating(seat));
    weaker.truncate(2);
    listing("challenge", weaker.choose(rng))
}

fn choose(settings: &Settings, known: &Campaign, me: &Me, rng: &mut BotRng) -> String {
    let Some(best) = me.prospects.first() else { return "pass".into() };
    let picks = me.battle.as_ref().is_some_and(|battle| battle.picks_scenario);
    let scenario = settings.available(known, &best.site).choose(rng).copied().filter(|_| picks);
    listing("choose", [best.site.to_string().as_str()].into_iter().chain(scenario))
}

/// How the battle went for its first gang. It follows from public facts alone, so both gangs and the GM agree on it.
fn on_the_table(known: &Campaign, name: &Seat, battle: &Battle) -> Report {
    let Battle { rival, roll, site, scenario, .. } = battle;
    let (own, theirs) = (f64::from(known.rating(name)) + 1.0, f64::from(known.rating(rival)) + 1.0);
    let site = site.as_ref().map(ToString::to_string);
    let setting = format!("{} {name} {rival} {roll} {site:?} {scenario:?}", known.round);
    let seed = setting.bytes().fold(0u64, |seed, byte| seed.wrapping_mul(131).wrapping_add(byte.into()));
    let table = &mut BotRng::seed_from_u64(seed);
    let win = match table.random_range(0..20) {
        0 => return Report::Unplayed,
        1..=2 => return Report::Draw,
        3..=6 => Report::Won,
        _ => Report::WonGround,
    };
    if table.random_bool(own.powi(3) / (own.powi(3) + theirs.powi(3))) { win } else { win.reversed() }
}

fn fight(settings: &Settings, known: &Campaign, me: &Me, rng: &mut BotRng) -> Option<Vec<String>> {
    let engagement = known.engagement(&me.seat)?;
    let report = on_the_table(known, engagement.name, engagement.battle);
    let report = if *engagement.name == me.seat { report } else { report.reversed() };
    let claimed = if rng.random_bool(BOASTS) { Report::WonGround } else { report };
    let mut orders = vec![format!("result {claimed}")];
    if report != Report::Unplayed {
        let won = matches!(report, Report::Won | Report::WonGround);
        orders.push(format!("downed {}", rng.random_range(0..=if won { 1 } else { 3 }).min(me.gang.roster.gangers)));
        let experience = rng.random_range(10..40) * (1 + u32::from(won)) * (1 + u32::from(engagement.battle.grudge));
        let roster = after_battle(settings, me, experience).checked(settings).ok();
        orders.extend(roster.map(|Roster { rating, members, gangers }| {
            format!("roster rating={rating} members={members} gangers={gangers}")
        }));
    }
    Some(orders)
}

/// A gang hires one more ganger when it has ground that nobody works, and the credits to pay.
fn after_battle(settings: &Settings, me: &Me, experience: u32) -> Roster {
    let Roster { rating, members, gangers } = me.gang.roster;
    let hired = i64::from(members.saturating_sub(settings.members));
    let affordable = me.gang.credits >= CREDITS_A_RECRUIT * (hired + 1) && members < settings.max_members;
    let recruits = u32::from(affordable && me.holdings.len() > gangers as usize);
    Roster {
        rating: rating.saturating_add(experience + recruits * CREDITS_A_RECRUIT as u32),
        members: members + recruits,
        gangers: gangers.saturating_add(recruits),
    }
}
