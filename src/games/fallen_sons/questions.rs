//! The questions that the GM is asked, with what a ruling needs to know (10).

use super::orders::{Deed, Task, Timing};
use super::rulings::Ruling;
use super::settings::Settings;
use super::state::City;
use super::terms::{Place, Prize, Skill, henchmen};
use crate::engine::words::Worded;
use crate::engine::{Briefing, Question, Seat, words};

/// The public's city holds no orders, so this is empty for all but the GM.
pub fn briefing(settings: &Settings, city: &City) -> Briefing {
    let questions: Vec<Question> = city.questions().filter_map(|task| question(settings, city, task).ok()).collect();
    if questions.is_empty() {
        return Briefing::default();
    }
    Briefing {
        wanted: format!(
            "Turn {} waits for your ruling on {}. Reply with one line for each: copy one of those offered, and change \
             its figures as you see fit.",
            city.turn,
            words::count(questions.len(), "question")
        ),
        silence: "The week runs as soon as every question has an answer. At the deadline, the defaults apply.".into(),
        examples: questions.iter().filter_map(|question| question.answers.first().cloned()).collect(),
        questions,
        ..Briefing::default()
    }
}

fn question(settings: &Settings, city: &City, task: &Task) -> Result<Question, String> {
    let Task { seat, label, line, action, .. } = task;
    let (Settings { standard, hard, default_reward, .. }, day) = (settings, day(task));
    let (about, context, offers) = match &action.deed {
        Deed::Scheme { within, skill, .. } => (
            format!("proposes a scheme in {within}"),
            [test(settings, city, task, *skill)?, ground(city, within)?],
            vec![
                format!("difficulty {hard} reward {default_reward}"),
                format!("difficulty {standard} reward {default_reward}"),
            ],
        ),
        Deed::Sway { boss, .. } => {
            let held = settings.map.neighbours(boss).filter(|it| city.rival_in(seat, it).is_some());
            let mut offers = vec![format!("difficulty {standard} reward {default_reward}")];
            offers.extend(held.map(|target| format!("difficulty {hard} attack {target}")));
            let watched = city.territories.keys().find(|it| city.rival_in(seat, it).is_some()).unwrap_or(boss);
            offers.push(format!("difficulty {standard} spy {watched}"));
            let context = [test(settings, city, task, Skill::Social)?, ground(city, boss)?];
            (format!("asks the boss of {boss} for a favour, to be done next week"), context, offers)
        }
        deed => {
            let rival = deed.rival().unwrap_or(seat);
            let amount = default_reward.amount;
            let offers = vec![format!("reward {amount} supplies"), format!("reward {amount} power")];
            (format!("presses {rival} for a bargain"), [contest(city, task, rival)?, stores(city, rival)?], offers)
        }
    };
    let [check, setting] = context;
    let allowed = offers.iter().map(|offer| format!("allow {label} {offer}"));
    Ok(Question {
        label: label.clone(),
        text: vec![
            format!("On day {day}, {seat} {about}:"),
            line.clone(),
            check,
            format!("{setting} {}", stores(city, seat)?),
        ],
        answers: allowed.chain([format!("deny {label} refund"), format!("deny {label}")]).collect(),
        silence: format!("If you do not answer, it is {}.", Ruling::on(settings, &action.deed, None).in_words()),
    })
}

fn day(task: &Task) -> u64 {
    if let Timing::Day(day) = task.timing { day } else { 1 }
}

/// What an order adds to the die, as far as its seat can now afford: the sum, and the sum in words.
fn added(city: &City, task: &Task, skill: Skill) -> Result<(u64, String), String> {
    let (gang, action) = (city.gang(&task.seat)?, &task.action);
    let parts = [
        (skill.word(), gang.skill(skill)),
        ("crew", action.with.unwrap_or(0).min(city.henchmen(&task.seat))),
        ("power", action.power.min(gang.power)),
        ("supplies", action.supplies.min(gang.supplies)),
    ];
    let given = parts.iter().filter(|(part, amount)| *amount > 0 || *part == skill.word());
    let sum = parts.iter().map(|(_, amount)| amount).sum();
    Ok((sum, format!("{sum} ({})", words::list(given.map(|(part, amount)| format!("{part} {amount}"))))))
}

fn test(settings: &Settings, city: &City, task: &Task, skill: Skill) -> Result<String, String> {
    let (sum, parts) = added(city, task, skill)?;
    let odds = [settings.standard, settings.hard, settings.hard + settings.degree];
    let odds = odds.map(|difficulty| format!("difficulty {difficulty} ({})", settings.odds(sum, difficulty)));
    Ok(format!("The check is a d{} plus {parts}. It would pass {}.", settings.check_die, words::list(odds)))
}

fn contest(city: &City, task: &Task, rival: &Seat) -> Result<String, String> {
    let resist = city.held.iter().find(|held| held.seat == *rival && held.action.deed == Deed::Resist);
    let theirs = match resist {
        Some(resist) => added(city, resist, Skill::Social)?.1,
        None => format!("{0} (social {0})", city.gang(rival)?.skill(Skill::Social)),
    };
    let (seat, (_, ours)) = (&task.seat, added(city, task, Skill::Social)?);
    Ok(format!(
        "It is a contest: {seat} adds {ours} to the die, and {rival} adds {theirs}. If {seat} wins, {rival} hands over \
         the reward. {rival} is shown the text even if you deny it."
    ))
}

fn ground(city: &City, name: &Place) -> Result<String, String> {
    let territory = city.territory(name)?;
    let owner = territory.garrison.owner.as_ref().map_or("neutral".into(), |owner| format!("{owner}'s"));
    let (heads, stock) =
        (henchmen(territory.garrison.henchmen), Prize::from(territory.commodity).count(territory.stock));
    Ok(format!("{name} is {owner}, with a garrison of {heads} and a stock of {stock}."))
}

fn stores(city: &City, seat: &Seat) -> Result<String, String> {
    let gang = city.gang(seat)?;
    let (supplies, heads) = (Prize::Supplies.count(gang.supplies), henchmen(city.henchmen(seat)));
    Ok(format!("{seat} has {supplies}, {} power and {heads}.", gang.power))
}
