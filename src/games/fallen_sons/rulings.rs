//! The GM's answers to schemes and bargains, and the defaults for a silent GM (10).

use super::orders::{Deed, Order, Task};
use super::settings::Settings;
use super::state::City;
use super::terms::{Place, Prize, Reward, Service};
use crate::engine::grammar::{Parsed, fold};
use crate::engine::words::Worded;
use crate::engine::{Review, Verdict, require, words};

pub struct Answer {
    pub label: String,
    pub ruling: Ruling,
}

#[derive(Clone)]
pub enum Ruling {
    Allow(Terms),
    Deny { refund: bool },
}

#[derive(Clone, Default)]
pub struct Terms {
    pub difficulty: Option<u64>,
    pub service: Option<Service>,
}

impl Answer {
    pub fn read(parsed: &Parsed) -> Result<Self, String> {
        let label = parsed.need("label")?.into();
        if parsed.form() == "deny" {
            return Ok(Self { label, ruling: Ruling::Deny { refund: parsed.has("refund") } });
        }
        let prize = parsed.get("kind").map(Prize::read).transpose()?;
        let reward = parsed.number("amount").zip(prize).map(|(amount, prize)| Reward { amount: amount.into(), prize });
        let place = |slot| parsed.get(slot).map(Place::new);
        let services =
            [reward.map(Service::Give), place("target").map(Service::Attack), place("watched").map(Service::Spy)];
        let mut services = services.into_iter().flatten();
        let service = services.next();
        require!(services.next().is_none(), "Choose one of reward, attack and spy.");
        let difficulty = parsed.number("difficulty").map(u64::from);
        Ok(Self { label, ruling: Ruling::Allow(Terms { difficulty, service }) })
    }

    pub fn is_for(&self, label: &str) -> bool {
        let parts = |label: &str| label.split('.').map(fold).collect::<Vec<_>>();
        parts(&self.label) == parts(label)
    }
}

impl Terms {
    pub fn reward(&self) -> Option<Reward> {
        match self.service {
            Some(Service::Give(reward)) => Some(reward),
            _ => None,
        }
    }
}

impl Ruling {
    /// The ruling on a question, with the defaults for all that the GM left unsaid.
    pub fn on(settings: &Settings, deed: &Deed, answer: Option<&Answer>) -> Self {
        let usual = match deed {
            Deed::Scheme { .. } => settings.hard,
            Deed::Sway { .. } => settings.standard,
            _ => return answer.map_or(Self::Deny { refund: false }, |answer| answer.ruling.clone()),
        };
        match answer.map_or(Self::Allow(Terms::default()), |answer| answer.ruling.clone()) {
            Self::Allow(Terms { difficulty, service }) => Self::Allow(Terms {
                difficulty: difficulty.or(Some(usual)),
                service: service.or(Some(Service::Give(settings.default_reward))),
            }),
            denied => denied,
        }
    }

    /// To follow "it is": "allowed at difficulty 12, for 2 power".
    pub fn in_words(&self) -> String {
        let Self::Allow(Terms { difficulty, service }) = self else {
            let refund = matches!(self, Self::Deny { refund: true });
            return if refund { "denied, and its AP come back next turn" } else { "denied" }.into();
        };
        let difficulty = difficulty.map(|difficulty| format!(" at difficulty {difficulty}")).unwrap_or_default();
        let stake = match service {
            Some(Service::Give(reward)) => reward.in_words(),
            Some(Service::Attack(target)) => format!("an attack on {target}"),
            Some(Service::Spy(target)) => format!("spying on {target}"),
            None => "no reward".into(),
        };
        format!("allowed{difficulty}, for {stake}")
    }
}

pub fn answers(orders: &[Order]) -> impl Iterator<Item = &Answer> {
    orders.iter().filter_map(Order::answer)
}

pub fn unanswered<'c>(city: &'c City, answers: &[&Answer]) -> Vec<&'c str> {
    let labels = city.questions().map(|task| task.label.as_str());
    labels.filter(|label| !answers.iter().any(|answer| answer.is_for(label))).collect()
}

pub fn review(settings: &Settings, city: &City, orders: &[Order]) -> Review {
    let mut given = Vec::new();
    let mut verdicts = Vec::new();
    for order in orders {
        let answer = order.answer().ok_or("That is a player's order. The GM answers with allow or deny.".into());
        let judged = answer.and_then(|answer| judge(settings, city, &given, answer).inspect(|_| given.push(answer)));
        verdicts.push(Verdict::from(judged));
    }
    let open = unanswered(city, &given);
    let summary = match open.is_empty() {
        true => city.questions().next().map(|_| "That answers every question.".into()),
        false => Some(format!("Still to answer: {}. At the deadline, the defaults apply.", words::list(open))),
    };
    Review { verdicts, summary: summary.into_iter().collect() }
}

fn judge(settings: &Settings, city: &City, given: &[&Answer], answer: &Answer) -> Result<String, String> {
    require!(city.questions().next().is_some(), "No question is open now.");
    let labels = words::list(city.questions().map(|task| &task.label));
    let task = city.questions().find(|task| answer.is_for(&task.label));
    let task = task.ok_or_else(|| format!("No question '{}'. You were asked about {labels}.", answer.label))?;
    require!(!given.iter().any(|earlier| earlier.is_for(&task.label)), "An earlier line answers {}.", task.label);
    if let Ruling::Allow(terms) = &answer.ruling {
        check_terms(settings, task, terms)?;
    }
    let ruling = Ruling::on(settings, &task.action.deed, Some(answer));
    Ok(format!("{}'s '{}' is {}.", task.seat, task.action.deed, ruling.in_words()))
}

fn check_terms(settings: &Settings, task: &Task, terms: &Terms) -> Result<(), String> {
    match (&task.action.deed, &terms.service) {
        (Deed::Sway { boss, .. }, Some(Service::Attack(target))) => settings.map.check_border(target, boss)?,
        (Deed::Sway { .. }, _) => {}
        (_, Some(Service::Attack(_) | Service::Spy(_))) => {
            return Err("Only a bargain with a territory's boss can win an attack or a spy. Give a reward.".into());
        }
        (Deed::Bargain { .. }, _) => {
            require!(terms.difficulty.is_none(), "A bargain between players is a contest. Leave out the difficulty.");
            let is_in_store = terms.reward().is_none_or(|it| matches!(it.prize, Prize::Supplies | Prize::Power));
            require!(is_in_store, "A player can be made to hand over only supplies or power.");
        }
        _ => {}
    }
    Ok(())
}
