//! What is wanted of a gang, or of the GM, at each step.

use std::fmt::Display;

use super::news::territories;
use super::results::Report;
use super::settings::Settings;
use super::state::{Battle, Campaign, Phase};
use super::view::{Me, View};
use crate::engine::{Briefing, Question, Seat, Viewer, words};

pub fn briefing(settings: &Settings, view: &View) -> Briefing {
    let Some(me) = &view.me else {
        let asked = view.viewer == Viewer::Gm && view.step == Phase::Verdict;
        return if asked { verdicts(&view.known) } else { Briefing::default() };
    };
    if me.gang.resigned {
        return Briefing { wanted: "Nothing: you have left the campaign.".into(), ..Briefing::default() };
    }
    let request = match view.step {
        Phase::Over => return Briefing { position: position(view, me), ..Briefing::default() },
        Phase::Place if me.awaited => place(view, me),
        Phase::Challenge => challenge(view, me),
        Phase::Choose if me.awaited => choose(settings, view, me),
        Phase::Battle if me.awaited => battle(me),
        Phase::Income if me.awaited => collect(settings, view, me),
        _ => None,
    };
    let request = request.unwrap_or_else(|| Briefing { wanted: waiting(view, me), ..Briefing::default() });
    Briefing { position: position(view, me), warnings: warnings(settings, view, me), ..request }
        .teaching(view.step.verbs().iter().copied())
}

/// An order with a list after its verb, or `pass` if the list is empty.
pub fn listing(verb: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "pass".into() } else { format!("{verb} {}", items.join(" ")) }
}

fn request(wanted: String, silence: &str, examples: Vec<String>) -> Option<Briefing> {
    Some(Briefing { wanted, silence: silence.into(), examples, ..Briefing::default() })
}

fn place(view: &View, me: &Me) -> Option<Briefing> {
    request(
        format!(
            "You have {} to place. List the hexes that you would like, best first, with some to spare. Each must touch \
             your home, or a hex that you take before it.",
            territories(me.gang.to_place)
        ),
        "If you send nothing, you get the first free hexes next to your own, in map order.",
        vec![listing("place", view.known.unopposed_placements(&me.seat, &me.frontier))],
    )
}

fn challenge(view: &View, me: &Me) -> Option<Briefing> {
    let others = view.known.active().filter(|(seat, _)| **seat != me.seat);
    let nearest = others.min_by_key(|(seat, gang)| {
        (me.gang.last_opponent.as_ref() == Some(seat), gang.roster.rating.abs_diff(me.gang.roster.rating))
    });
    request(
        "Challenge the gang that you want to fight this round, or send 'pass' to be paired by rating.".into(),
        "If you send nothing, you are paired with a challenger or by rating.",
        vec![listing("challenge", nearest.map(|(seat, _)| seat))],
    )
}

fn choose(settings: &Settings, view: &View, me: &Me) -> Option<Briefing> {
    let (opponent, battle, site) = (me.opponent.as_ref()?, me.battle.as_ref()?, &me.prospects.first()?.site);
    let scenario = settings.available(&view.known, site).pop().filter(|_| battle.picks_scenario);
    let choice = if battle.picks_scenario { "the site and the scenario" } else { "the site" };
    request(
        format!(
            "Choose {choice} for your battle with {opponent}. You can name any settlement, or any territory that is \
             neither a home nor a third gang's."
        ),
        "If you send nothing, the dice choose.",
        vec![listing("choose", [site.to_string().as_str()].into_iter().chain(scenario))],
    )
}

fn battle(me: &Me) -> Option<Briefing> {
    let (opponent, battle) = (me.opponent.as_ref()?, me.battle.as_ref()?);
    let scenario = battle.battle.scenario.as_deref().unwrap_or("your battle");
    let ground = battle.ground.as_ref().map(|ground| format!(" at {ground}")).unwrap_or_default();
    request(
        format!(
            "Play {scenario} against {opponent}{ground}. Then send your result, and how many of your gangers went out \
             of action, in one message."
        ),
        &format!(
            "If only {opponent} sends a result, it stands. If neither of you does, the battle counts as unplayed."
        ),
        vec![format!("result {}", Report::WonGround), "downed 1".into()],
    )
}

fn collect(settings: &Settings, view: &View, me: &Me) -> Option<Briefing> {
    request(
        format!(
            "You have {} fit to work, and {} territories and contacts. Name the ones to collect from, or send 'pass' \
             for the best.",
            words::count(me.workers, "ganger"),
            me.holdings.len()
        ),
        "If you send nothing, your gangers work those with the best average yield.",
        vec![listing("collect", view.known.best_sources(settings, &me.seat))],
    )
}

fn waiting(view: &View, me: &Me) -> String {
    let why = match (view.step, &me.opponent) {
        (Phase::Place, _) => {
            "You have no territories to place. Round 1 opens once the others have placed theirs.".into()
        }
        (Phase::Choose | Phase::Battle, None) => {
            "You have no battle this round, and will collect income as usual.".into()
        }
        (Phase::Choose, Some(opponent)) => {
            format!("You will fight {opponent}, so fix a date together. The site and scenario will follow.")
        }
        (Phase::Verdict, _) => "Captures and income follow once the GM has settled every dispute.".into(),
        _ => "Your income needs no choice, and comes at the end of the round.".to_owned(),
    };
    format!("Nothing is wanted of you just now. {why}")
}

fn position(view: &View, me: &Me) -> Vec<String> {
    let gang = if me.gang.outlaw { "Your outlaw gang" } else { "Your gang" };
    let mut lines = vec![format!("{gang} has {}.", me.gang.roster)];
    let own = view.gangs.iter().filter(|gang| gang.seat == me.seat);
    lines.extend(own.map(|own| format!("You hold {}, for a score of {}.", own.holds(), own.score)));
    lines.push(format!("You have earned {} credits so far.", me.gang.credits));
    lines.extend(view.event.iter().map(|event| format!("This round's event is {}: {}.", event.name, event.rule)));
    lines
}

fn warnings(settings: &Settings, view: &View, me: &Me) -> Vec<String> {
    let mut warnings = Vec::new();
    if me.gang.starving > 0 && view.step == Phase::Challenge {
        let members = words::count(me.gang.starving, "member");
        warnings
            .push(format!("You have {members} starving. Apply that to your gang yourself, before its next battle."));
    }
    let (cut_off, needed) = (view.known.cut_off(&me.seat), settings.needed_to_hold(view.known.event));
    if !cut_off.is_empty() {
        warnings.push(format!(
            "No ground of yours links your home to {}. At the end of the round you keep such a territory only on a \
             D6 of {needed} or more.",
            words::list(cut_off)
        ));
    }
    warnings
}

fn verdicts(known: &Campaign) -> Briefing {
    let questions: Vec<Question> = known.disputes().map(|(name, battle)| dispute(known, name, battle)).collect();
    Briefing {
        wanted: "Give a verdict on each battle whose reports disagree. No ground changes hands until all are settled."
            .into(),
        examples: questions.iter().filter_map(|question| question.answers.first()).cloned().collect(),
        questions,
        ..Briefing::default()
    }
}

fn dispute(known: &Campaign, name: &Seat, battle: &Battle) -> Question {
    let (rival, scenario) = (&battle.rival, battle.scenario.as_deref().unwrap_or("a battle"));
    let mut text: Vec<String> =
        battle.site.iter().map(|site| format!("They were to play {scenario} at {}.", known.describe(site))).collect();
    let mut answers = Vec::new();
    for (seat, opponent) in [(name, rival), (rival, name)] {
        let Some(report) = known.gang(seat).ok().and_then(|gang| gang.result) else { continue };
        text.push(format!("{seat} sent 'result {report}': {}.", report.meaning(seat, opponent)));
        if report != Report::Draw {
            answers.push(format!("verdict {seat} {report}"));
        }
    }
    answers.push(format!("verdict {name} {}", Report::Draw));
    let silence = "Without a verdict, it is a draw.".into();
    Question { label: format!("{name} against {rival}"), text, answers, silence }
}
