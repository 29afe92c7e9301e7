//! Orders on receipt: what is refused (6.2 to 6.4), and what the receipt says of the rest.

use super::forecast::{self, Forecast, costs, odds};
use super::handshakes::{Charge, Claim};
use super::orders::{Free, Order, Wish};
use super::pieces::{dollars, markers};
use super::plays::{Action, Play};
use super::settings::Settings;
use super::standing::Stance;
use super::standoff::Stand;
use super::state::{Kingdom, Phase};
use crate::engine::{Review, Seat, Verdict, require, words};

type Judged = Result<Verdict, String>;

/// One seat's message, read from the top.
struct Reader<'a> {
    settings: &'a Settings,
    kingdom: &'a Kingdom,
    seat: &'a Seat,
    /// The queue so far.
    queued: Vec<&'a Action>,
    /// While the next Play's outcome can be foreseen.
    forecast: Option<Forecast<'a>>,
}

pub fn review(settings: &Settings, kingdom: &Kingdom, seat: &Seat, orders: &[Order]) -> Review {
    let mut reader = Reader { settings, kingdom, seat, queued: Vec::new(), forecast: None };
    let verdicts = orders.iter().map(|order| reader.judge(order).unwrap_or_else(Verdict::Refused)).collect();
    Review { verdicts, summary: reader.summary().into_iter().collect() }
}

/// Whether these orders answer what the open step asks of this seat (5).
pub fn answers(kingdom: &Kingdom, seat: &Seat, orders: &[Order]) -> bool {
    let mut queued = orders.iter().filter_map(Order::action);
    let all_answered = |charges: Vec<Charge>, answer: fn(&Charge, &Order) -> Option<bool>| {
        charges.iter().all(|charge| orders.iter().any(|order| answer(charge, order).is_some()))
    };
    match kingdom.phase {
        Phase::Shadows => !orders.is_empty(),
        Phase::Play => queued.any(|action| !action.is_fight_order()),
        Phase::Standoff => orders.iter().any(|order| matches!(order, Order::Stand(_))),
        // One written after a Play is for that Play's fight, not for this one.
        Phase::Pinned => queued.next().is_some_and(Action::is_fight_order),
        Phase::Claim => all_answered(kingdom.charges_against(seat), Charge::plea),
        Phase::Verdict => all_answered(kingdom.charges(Claim::Denied), Charge::ruling),
        Phase::Over => false,
    }
}

fn noted(note: impl Into<String>) -> Judged {
    Ok(Verdict::accepted(note))
}

fn warned(note: impl Into<String>, warning: Option<String>) -> Judged {
    Ok(Verdict::Accepted { note: note.into(), warning })
}

fn would_fail(why: String) -> String {
    format!("As things stand, this would fail. {why}")
}

impl<'a> Reader<'a> {
    fn judge(&mut self, order: &'a Order) -> Judged {
        let Self { kingdom, seat, .. } = *self;
        if !seat.is_gm() {
            let playing = kingdom.seats.get(seat).is_some_and(|player| !player.resigned);
            require!(playing, "You are no longer in the game.");
        }
        match order {
            Order::Ruling { deal, accused, upholds } => {
                require!(seat.is_gm(), "Only the GM rules on claims.");
                let denied = kingdom.phase == Phase::Verdict && kingdom.claim(*deal, accused) == Some(Claim::Denied);
                require!(denied, "No claim against {accused} on deal {deal} awaits a verdict.");
                noted(format!("{accused} takes {} Welsher card.", if *upholds { "a" } else { "no" }))
            }
            _ if seat.is_gm() => Err("The GM's only orders are 'uphold' and 'dismiss'.".into()),
            Order::Queue(action) => self.queue(action),
            Order::Wish(wish) => self.wish(wish),
            Order::Stand(stand) => self.stand(*stand),
            Order::Plea { deal, concedes } => {
                let open = kingdom.phase == Phase::Claim && kingdom.claim(*deal, seat) == Some(Claim::Open);
                require!(open, "No claim against you on deal {deal} is being heard now.");
                noted(if *concedes { "You take a Welsher card." } else { "The GM will rule on it." })
            }
            Order::Free(free) => self.free(free),
        }
    }

    fn queue(&mut self, action: &'a Action) -> Judged {
        let Self { settings, kingdom, seat, .. } = *self;
        let mob = kingdom[seat].mob;
        let owners = action.signature().unwrap_or(mob);
        require!(owners == mob, "Only the {owners} can do that, and you lead the {mob}.");
        require!(
            !kingdom.has_laid_low(seat),
            "You have Laid Low, and make no more Plays today. Send it in the morning."
        );
        let fight = kingdom.fight.as_ref().filter(|fight| fight.invader == *seat);
        let first = self.queued.is_empty();
        if first && fight.is_none() && kingdom.phase != Phase::Shadows {
            self.forecast = Some(Forecast::new(settings, kingdom, seat));
        }
        let cost = format!("{}.", costs(action.cost()));
        let idle = self.idle(action, fight.is_some());
        self.queued.push(action);
        let foreseen = match (action, fight) {
            _ if idle.is_some() => return warned(cost, idle.map(String::from)),
            (Action::Fight(order), Some(fight)) if first => {
                Some(forecast::fight_order(settings, kingdom, fight, *order).map(|note| (note, None)))
            }
            (Action::Fight(_), _) => None,
            (Action::Play(play), _) => self.foresee(play),
        };
        match foreseen {
            Some(Ok((note, ruin))) => warned(note, ruin),
            Some(Err(why)) => warned(cost, Some(would_fail(why))),
            None => noted(cost),
        }
    }

    /// Why an action will never be reached from its place in the queue.
    fn idle(&self, action: &Action, invading: bool) -> Option<&'static str> {
        let mut plays = self.queued.iter().filter_map(|queued| match queued {
            Action::Play(play) => Some(play),
            Action::Fight(_) => None,
        });
        if plays.clone().any(|play| *play == Play::LayLow) {
            return Some("It comes after 'laylow', so it will be dropped.");
        }
        let may_fight = plays.next_back().map_or(invading, |play| matches!(play, Play::Go(_)));
        (action.is_fight_order() && !may_fight)
            .then_some("No fight will be under way, so it will be dropped. Write it after the move that starts one.")
    }

    /// A Play's note, with the harm that it would do.
    fn foresee(&mut self, play: &Play) -> Option<Result<(String, Option<String>), String>> {
        let mut forecast = self.forecast.take()?;
        let foreseen = forecast.play(play).map(|note| (note, forecast.ruin.take()));
        self.forecast = (foreseen.is_ok() && !forecast.is_fighting()).then_some(forecast);
        Some(foreseen)
    }

    fn summary(&self) -> Option<String> {
        let player = self.kingdom.seats.get(self.seat).filter(|_| !self.queued.is_empty())?;
        let cost = markers(self.queued.iter().map(|action| action.cost()).sum());
        let ledger = match self.kingdom.phase {
            Phase::Shadows => {
                format!("will hold at most {}", self.settings.ledger_size.min(player.ledger + player.reserves))
            }
            _ => format!("holds {}", player.ledger),
        };
        Some(format!(
            "Your queue runs one Play each time your turn comes. This costs {cost}, and your Ledger {ledger}."
        ))
    }

    fn wish(&self, wish: &Wish) -> Judged {
        let Self { kingdom, seat, .. } = *self;
        require!(kingdom.phase == Phase::Shadows, "That is a choice for the morning. Send it when the next Day opens.");
        let (player, market) = (&kingdom[seat], &kingdom.jobs.market);
        match wish {
            Wish::Take(_) | Wish::Drop(_) if !kingdom.has_offers() => Err("Jobs can be taken from Day 2.".into()),
            Wish::Draft(faces) => warned(
                "You take the first of these that is left when your turn comes.",
                (!faces.iter().any(|face| kingdom.pool.contains(face)))
                    .then(|| format!("None is in the pool, which shows {}.", words::list(&kingdom.pool))),
            ),
            Wish::Split(_) => noted("If your Boss's District brews, so does the first of these that can."),
            Wish::Mash(_) => warned(
                "It counts if you hold the most Docks after Blowback.",
                (kingdom.harbormaster() != Some(seat)).then(|| "You do not hold the most Docks now.".into()),
            ),
            Wish::Take(jobs) => match jobs.iter().find(|job| !market.contains(job)) {
                Some(job) => Err(format!("{job} is not in the Market. Choose from {}.", words::list(market))),
                None => warned(
                    "You take the first of these that is left and that your Reserves can stake.",
                    jobs.iter()
                        .all(|job| job.stake() > player.reserves)
                        .then(|| format!("Your Reserves hold only {}.", markers(player.reserves))),
                ),
            },
            Wish::Drop(job) => {
                require!(player.jobs.contains(job), "You do not hold the Job {job}.");
                noted(format!("You get back its stake of {}.", markers(job.stake())))
            }
        }
    }

    fn stand(&self, stand: Stand) -> Judged {
        let Self { settings, kingdom, seat, .. } = *self;
        let fight = kingdom.fight.as_ref().filter(|fight| kingdom.phase == Phase::Standoff && fight.occupier == *seat);
        let fight = fight.ok_or("No Standoff awaits your answer. To answer in advance, write, say: defend hold")?;
        kingdom.vet_stand(fight, stand)?;
        noted(match stand {
            Stand::Ambush => {
                let guns = kingdom.defending_guns(settings, fight).ambushing();
                format!("Costs 1 marker. You roll {}, with no return fire. Draws Heat.", odds(guns))
            }
            Stand::Hold => format!("Free. {} then fires, moves on or falls back.", fight.invader),
            Stand::Fold(named) => {
                let refuge = named.or_else(|| kingdom.refuge(seat, fight.district, fight.origin));
                format!(
                    "Free. You run to {}, and lose {} with all that is left there.",
                    words::list(refuge),
                    fight.district
                )
            }
        })
    }

    fn free(&self, free: &Free) -> Judged {
        let Self { settings, kingdom, seat, .. } = *self;
        match free {
            Free::Defend(stance, district) => {
                let place = district.map_or("anywhere".into(), |district| format!("in {district}"));
                noted(match stance {
                    Stance::Ask => format!("You will be asked when invaded {place}."),
                    _ => format!("This will be your answer when invaded {place}."),
                })
            }
            Free::Attack { volleys: 0, .. } => noted("You will be asked whenever you are Pinned."),
            Free::Attack { volleys, min } => noted(format!(
                "When Pinned, you will fire up to {} while you have at least {}, then Fall Back.",
                words::count(volleys, "volley"),
                words::count(min, "Mobster")
            )),
            Free::Flee(districts) if districts.is_empty() => noted("Your crews will run to your own Districts first."),
            Free::Flee(_) => noted("Your crews will run to the first of these that is a refuge."),
            Free::Unqueue => noted("Empties your queue. Plays sent with it start a new one."),
            Free::Pay(other, _) | Free::Shake(other, _) if other == seat => {
                Err("That is you. Name another player.".into())
            }
            Free::Pay(to, sum) => {
                warned(format!("Gives {to} {}.", dollars(*sum)), kingdom.vet_payment(seat, *sum).err().map(would_fail))
            }
            Free::Shake(with, terms) => warned(
                match kingdom.matching_offer(seat, with, terms) {
                    Some(_) => format!("Accepts {with}'s offer, and makes the deal public."),
                    None => format!("An offer that only {with} sees. It lapses at Sunset."),
                },
                kingdom.vet_shake(settings, seat, with).err().map(would_fail),
            ),
            Free::Accuse(deal) => {
                noted(format!("{} must concede or deny before the next turn.", kingdom.vet_accusation(seat, *deal)?))
            }
        }
    }
}
