//! What is wanted of a seat this turn, and where it stands.

use super::draft::Draft;
use super::orders::{Action, Deed};
use super::questions;
use super::settings::Settings;
use super::state::Phase;
use super::terms::{Commodity, Post, Prize, henchmen};
use super::view::{GangView, View};
use crate::engine::{Briefing, words};

const FIRST_FORMS: [&str; 7] = ["draw", "trade", "recruit", "attack", "defend", "spy", "scheme"];

pub fn briefing(settings: &Settings, view: &View) -> Briefing {
    let Some(me) = view.mine() else { return questions::briefing(settings, &view.known) };
    if view.known.phase == Phase::Over {
        return Briefing::default();
    }
    let standing = Briefing { position: position(settings, view, me), ..Briefing::default() };
    let draft = match Draft::new(settings, &view.known, &me.seat) {
        Ok(draft) => draft,
        Err(why) => return Briefing { wanted: why, ..standing },
    };
    Briefing {
        wanted: format!(
            "Send your orders for turn {} of {}. You have {} (AP), and most orders cost 1.",
            view.turn,
            view.turns,
            words::count(me.gang.actions, "action point")
        ),
        silence: "If you send nothing, your henchmen stay put and still defend, and you pay upkeep.".into(),
        warnings: warnings(settings, view, me),
        examples: examples(draft, view),
        ..standing
    }
    .teaching(FIRST_FORMS)
}

fn position(settings: &Settings, view: &View, me: &GangView) -> Vec<String> {
    let (known, GangView { seat, gang, score, .. }) = (&view.known, me);
    let whereabouts = match &gang.at {
        Some(at) if gang.infiltrating => format!("You are infiltrating {at}."),
        Some(at) => format!("You are in {at}."),
        None => "You are locked away, and do not know where.".into(),
    };
    let hq = gang.hq.as_ref().map_or("You have no HQ.".into(), |hq| format!("Your HQ is in {hq}."));
    let (supplies, drama) = (Prize::Supplies.count(gang.supplies), Prize::Drama.count(gang.drama));
    let reserve = if gang.reserve > 0 { format!(", {} of them in reserve", gang.reserve) } else { String::new() };
    let mut lines = vec![
        format!("{whereabouts} {hq}"),
        format!(
            "Stores: {supplies}, {} power and {drama}. Upkeep is {} a week.",
            gang.power,
            known.upkeep(settings, seat)
        ),
        format!("Henchmen: {}{reserve}. Your supplies support {}.", known.henchmen(seat), gang.cap(settings)),
        format!("Skills: {}.", words::list(gang.skills.iter().map(|(skill, level)| format!("{skill} {level}")))),
        format!("Score: {score}, counting {} renown that others cannot see.", gang.renown),
    ];
    lines.extend(
        gang.base.at.iter().map(|at| format!("Your forward base in {at} has {}.", henchmen(gang.base.henchmen))),
    );
    if gang.haul.supplies + gang.haul.power > 0 {
        let supplies = Prize::Supplies.count(gang.haul.supplies);
        lines.push(format!("An ambush could take your haul: {supplies} and {} power.", gang.haul.power));
    }
    let owed = known.territories.iter().filter_map(|(name, territory)| Some((name, territory.favour.deed.as_ref()?)));
    lines.extend(owed.map(|(boss, deed)| format!("Before day 1, the boss of {boss} will {}.", deed.in_words())));
    lines
}

fn warnings(settings: &Settings, view: &View, GangView { seat, gang, .. }: &GangView) -> Vec<String> {
    let known = &view.known;
    let mut warnings = Vec::new();
    if !gang.has_command() {
        warnings.push("With no HQ or base you cannot send, draw, trade or attack. Set one up with 'hq'.".into());
    }
    if let Some((hq, owner)) = gang.hq.as_ref().and_then(|hq| Some((hq, known.rival_in(seat, hq)?))) {
        warnings.push(format!("{owner} holds {hq}, and can assault your HQ there. Consider 'flee' or 'defend hq'."));
    }
    if let Some(hq) = known.unguarded_hq(seat) {
        warnings.push(format!(
            "No henchmen guard {hq}, where your HQ is. 'send' moves some there, and new ones join where you stand."
        ));
    }
    let excess = known.unfed(settings, seat);
    if excess > 0 {
        warnings
            .push(format!("Unless you gain supplies, {} will desert at the end of the coming week.", henchmen(excess)));
    }
    if view.turn >= view.turns {
        warnings.push("This is the last turn.".into());
    }
    warnings
}

/// An ordinary week that picks no quarrel with another player, and leaves half of a garrison at home.
fn examples(mut draft: Draft, view: &View) -> Vec<String> {
    let (settings, gang) = (draft.plan.settings, draft.plan.gang);
    if let Some(at) = &gang.at {
        if gang.hq.is_none() {
            draft.add(Deed::Hq(at.clone()));
        }
        draft.first(settings.map.neighbours(at).map(|to| Deed::Extract { to: to.clone(), loud: false }));
    }
    let mut own: Vec<_> = view.territories.iter().filter(|it| it.held.yours).collect();
    own.sort_by_key(|territory| std::cmp::Reverse(territory.held.garrison));
    let mut stocked: Vec<_> = own.iter().filter(|territory| territory.stock > 0).collect();
    stocked.sort_by_key(|territory| territory.commodity != Commodity::Supplies);
    draft.first(stocked.iter().map(|it| Deed::Draw { from: it.held.name.clone(), by_henchmen: false }));
    if view.known.unfed(settings, draft.plan.seat) == 0 {
        draft.add(Deed::Recruit);
    }
    if let Some(source) = own.first() {
        let from = Post::Garrison(source.held.name.clone());
        let force = draft.city().heads(draft.plan.seat, &from).div_ceil(2);
        let weak = view.territories.iter().filter(|it| it.locals.is_some_and(|locals| locals < force));
        let mut targets: Vec<_> = weak.filter(|it| source.neighbours.contains(&it.held.name)).collect();
        targets.sort_by_key(|target| target.locals);
        let attacks = targets.iter().map(|it| Deed::Attack { target: it.held.name.clone(), from: from.clone() });
        draft.first(attacks.map(|attack| Action {
            with: Some(force),
            day: Some(settings.days.min(2)),
            ..attack.into()
        }));
    }
    draft.finish()
}
