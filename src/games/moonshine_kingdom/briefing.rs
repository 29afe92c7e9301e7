//! What is wanted of a viewer now, and what silence would do (5).

use super::choices::Chair;
use super::handshakes::{Charge, Claim};
use super::pieces::{dollars, markers};
use super::plays::{FightOrder, Play};
use super::standing::ranked;
use super::state::{Kingdom, Phase};
use super::view::View;
use crate::engine::{Briefing, Question, Viewer, words};

const FIRST_FORMS: [&str; 5] = ["move", "unload", "extort", "bribe", "laylow"];

pub fn briefing(view: &View) -> Briefing {
    match view.chair() {
        _ if view.known.phase == Phase::Over => Briefing::default(),
        Some(chair) if chair.me.resigned => {
            Briefing { wanted: "Nothing: you have left the game.".into(), ..Briefing::default() }
        }
        Some(chair) => {
            let (wanted, silence) = chair.question();
            let (position, warnings, examples) = (chair.position(), chair.warnings(), chair.examples());
            Briefing { wanted, silence, position, warnings, examples, ..Briefing::default() }.teaching(FIRST_FORMS)
        }
        None if view.viewer == Viewer::Gm && view.known.phase == Phase::Verdict => verdicts(&view.known),
        None => Briefing::default(),
    }
}

fn verdicts(kingdom: &Kingdom) -> Briefing {
    let charges = kingdom.charges(Claim::Denied);
    let answer = |verb: &str, charge: &Charge| format!("{verb} {} {}", charge.deal, charge.accused);
    let question = |charge: &Charge| Question {
        label: format!("Did {} break deal {}?", charge.accused, charge.deal),
        text: vec![
            format!(
                "{} says so, and {} denies it. The terms were: \"{}\"",
                charge.accuser, charge.accused, charge.terms
            ),
            "A promise that was not kept is broken, whatever the cause. If you uphold the claim, it costs the accused \
             Respect for good."
                .into(),
        ],
        answers: vec![answer("uphold", charge), answer("dismiss", charge)],
        silence: "If you do not answer, the claim is dismissed.".into(),
    };
    Briefing {
        wanted: format!("Play waits for your verdict on {}.", words::count(charges.len(), "claim")),
        examples: charges.iter().map(|charge| answer("dismiss", charge)).collect(),
        questions: charges.iter().map(question).collect(),
        ..Briefing::default()
    }
}

impl Chair<'_> {
    /// What is wanted, and the default.
    fn question(self) -> (String, String) {
        let Self { settings, kingdom, seat, me } = self;
        let (wanted, default) = match (kingdom.phase, &kingdom.fight) {
            _ if !kingdom.awaits(seat) => return (self.meanwhile().into(), String::new()),
            (Phase::Shadows, _) => (
                format!(
                    "Choose your die for this morning's brew{}. You may add Plays, which wait in your queue for \
                     your turns.",
                    if kingdom.has_offers() { ", and a Job if you want one" } else { "" }
                ),
                "you draft the die that fires the most of your Muscle, and take no Job".into(),
            ),
            (Phase::Standoff, Some(fight)) => (
                format!(
                    "{} has invaded {} with {}, against your {}. How do you answer?",
                    fight.invader,
                    fight.district,
                    fight.crew.with(fight.held),
                    words::count(me.crew(fight.district).size(), "Mobster")
                ),
                "you Hold Fire".into(),
            ),
            (Phase::Pinned, Some(fight)) => (
                format!(
                    "You are Pinned in {} with {}, and {} has {} there. Send a fight order, or several to run in \
                     a row. Your Ledger holds {}.",
                    fight.district,
                    fight.crew.with(fight.held),
                    fight.occupier,
                    kingdom.garrison(fight.district),
                    markers(me.ledger)
                ),
                match kingdom.standing_fight_order() {
                    Some(FightOrder::Fire) => "you Open Fire, by your standing order".into(),
                    _ => format!("you Fall Back to {}, leaving any barrels", fight.origin),
                },
            ),
            (Phase::Claim, _) => {
                let claim = |charge: &Charge| {
                    format!("{} says that you broke deal {}: \"{}\". ", charge.accuser, charge.deal, charge.terms)
                };
                let claims: String = kingdom.charges_against(seat).iter().map(claim).collect();
                (claims + "Concede or deny.", "you deny it, and the GM rules".into())
            }
            _ => (
                format!(
                    "It is your turn, with {} and {}. Send one Play or, to save mail, the rest of your Day: one runs \
                     each time that your turn comes.",
                    markers(me.ledger),
                    dollars(me.cash)
                ),
                format!(
                    "you Lay Low for the Day, and collect {}",
                    dollars(u64::from(me.ledger) * settings.collect_rate)
                ),
            ),
        };
        (wanted, format!("If you send nothing, {default}."))
    }

    fn meanwhile(self) -> &'static str {
        match self.kingdom.has_laid_low(self.seat) {
            true => "You have Laid Low, so nothing is wanted of you. You may still send standing orders and deals.",
            false => "Nothing is wanted of you now. You may queue Plays or send standing orders at any time.",
        }
    }

    fn examples(self) -> Vec<String> {
        let Self { settings, kingdom, seat, .. } = self;
        match kingdom.phase {
            _ if !kingdom.awaits(seat) => Vec::new(),
            Phase::Shadows if kingdom.pool.is_empty() => vec!["unqueue".into()],
            Phase::Shadows => vec![ranked("draft", kingdom.best_faces(settings, seat))],
            Phase::Play => {
                let harmless = |play: &Play| !matches!(play, Play::Go(_) | Play::Loan | Play::Rat | Play::Secure(_));
                self.plays().into_iter().find(harmless).iter().map(Play::to_string).collect()
            }
            Phase::Claim => {
                kingdom.charges_against(seat).iter().map(|charge| format!("deny {}", charge.deal)).collect()
            }
            _ => self.choices().into_iter().take(1).map(|choice| choice.line).collect(),
        }
    }

    fn position(self) -> Vec<String> {
        let Self { settings, kingdom, seat, me } = self;
        let holding = |district| {
            let house = (me.safehouse == Some(district)).then(|| "the Safehouse".to_owned());
            let pieces = Some(me.crew(district).with(kingdom.districts[district])).filter(|pieces| !pieces.is_empty());
            let all: Vec<String> = house.into_iter().chain(pieces).collect();
            format!("{district} ({}, Still {}): {}.", district.venue(), district.still(), all.join("; "))
        };
        let funds = match kingdom.phase {
            Phase::Shadows => format!("Your Reserves hold {}, for a stake and today's Ledger", markers(me.reserves)),
            _ => format!("Your Ledger holds {} and your Reserves {}", markers(me.ledger), me.reserves),
        };
        let mut lines = vec![format!("You lead the {}, with {}. {funds}.", me.mob, dollars(me.cash))];
        lines.extend(me.turf().map(holding));
        lines.extend(me.jobs.iter().map(|job| format!("Your Job {job} ({} Respect): {}", job.respect(), job.task())));
        lines.push(match kingdom.lacks(settings, seat).as_slice() {
            [] => "You can take the Crown.".into(),
            lacks => format!("For the Crown you need {}.", words::list(lacks)),
        });
        let queue = me.queue.iter().map(|queued| queued.line.clone()).collect();
        let offers = me.offers.iter().map(|(to, terms)| format!("to {to}, \"{terms}\"")).collect();
        let lists: [(&str, Vec<String>); 3] =
            [("queue", queue), ("standing orders", me.standing.lines()), ("offers", offers)];
        let filled = lists.into_iter().filter(|(_, list)| !list.is_empty());
        lines.extend(filled.map(|(name, list)| format!("Your {name}: {}.", list.join("; "))));
        lines
    }

    fn warnings(self) -> Vec<String> {
        let Self { settings, kingdom, seat, .. } = self;
        let mut warnings = Vec::new();
        for (rival, player) in kingdom.rivals(seat) {
            if let Some(terms) = player.offers.get(seat) {
                warnings.push(format!("{rival} offers you a deal. To accept, send: shake {rival} {terms}"));
            }
            if !player.resigned && kingdom.lacks(settings, rival).is_empty() {
                warnings.push(format!("{rival} can take the Crown with one Play."));
            }
        }
        if kingdom.heat.len() + 1 >= settings.heat_limit as usize {
            let hunted = kingdom.squads.keys().filter_map(|borough| kingdom.quarry(*borough));
            let exposed = words::list(hunted.filter(|(quarry, _)| *quarry == seat).map(|(_, district)| district));
            warnings.extend(
                (!exposed.is_empty())
                    .then(|| format!("A Raid is near. As things stand, it would hit you in {exposed}.")),
            );
        }
        warnings.extend(
            (kingdom.day >= settings.last_day).then(|| "This is the last Day. At Sunset the most Respect wins.".into()),
        );
        warnings
    }
}
