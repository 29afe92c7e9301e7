//! One seat's orders for the day, judged line by line on receipt (3.2, 3.3).

use super::names::WorldName;
use super::orders::{Deed, Order, Purchase, Stat};
use super::settings::Settings;
use super::state::{Galaxy, Player};
use crate::engine::{Review, Seat, Verdict, require};

#[derive(Clone)]
pub struct Plan<'a> {
    pub settings: &'a Settings,
    pub seat: &'a Seat,
    /// As if the accepted lines had been paid for, and their purchases, answers, declarations and routes made.
    pub galaxy: Galaxy,
    /// The accepted lines, each with its acting world.
    pub deeds: Vec<(WorldName, Deed)>,
}

pub fn review(settings: &Settings, galaxy: &Galaxy, seat: &Seat, orders: &[Order]) -> Review {
    let mut plan = match Plan::new(settings, galaxy, seat) {
        Ok(plan) => plan,
        Err(why) => return Review { verdicts: vec![Verdict::Refused(why); orders.len()], summary: Vec::new() },
    };
    let judged: Vec<Result<String, String>> =
        orders.iter().map(|order| plan.add(&order.by_own_names(galaxy))).collect();
    // A later line can make an attack lawful or close a route, so the warnings come from the finished plan.
    let mut warnings = plan.deeds.iter().map(|(world, deed)| plan.warning(galaxy, world, deed));
    let verdict = |judged| match judged {
        Ok(note) => Verdict::Accepted { note, warning: warnings.next().flatten() },
        Err(why) => Verdict::Refused(why),
    };
    Review { verdicts: judged.into_iter().map(verdict).collect(), summary: plan.summary() }
}

impl Deed {
    pub fn is_answer(&self) -> bool {
        matches!(self, Self::Accept(_) | Self::Decline(_))
    }

    /// Where it sends a caravan, and whether under escort.
    pub fn caravan(&self) -> Option<(&WorldName, bool)> {
        match self {
            Self::Trade { with, escorted } => Some((with, *escorted)),
            Self::Colonise(planet) => Some((planet, true)),
            _ => None,
        }
    }

    fn is_action(&self) -> bool {
        self.caravan().is_some()
            || matches!(self, Self::Attack(_) | Self::Raid(_) | Self::Protect(_) | Self::Visit(_) | Self::Claim(..))
    }
}

impl<'a> Plan<'a> {
    pub fn new(settings: &'a Settings, galaxy: &Galaxy, seat: &'a Seat) -> Result<Self, String> {
        require!(!seat.is_gm(), "This game asks nothing of the game master.");
        let player = galaxy.player(seat)?;
        require!(!player.out && !player.resigned, "You are out of the game.");
        require!(!player.jailed, "You are in jail today, and can give no orders until tomorrow.");
        Ok(Self { settings, seat, galaxy: galaxy.clone(), deeds: Vec::new() })
    }

    pub fn me(&self) -> Result<&Player, String> {
        self.galaxy.player(self.seat)
    }

    pub fn exp(&self) -> u32 {
        self.me().map_or(0, |me| me.exp)
    }

    pub fn has(&self, deed: &Deed) -> bool {
        self.deeds.iter().any(|(_, planned)| planned == deed)
    }

    /// Takes a line and gives its note, or refuses it and changes nothing.
    pub fn add(&mut self, order: &Order) -> Result<String, String> {
        let (world, deed) = (order.acting_world(&self.galaxy, self.seat)?, &order.deed);
        self.check_pass(deed)?;
        self.check_action(&world, deed)?;
        let note = match deed {
            Deed::Pass => Ok(format!("you earn {} Exp instead of {}", self.settings.pass_income, self.settings.income)),
            Deed::Buy(purchase) => self.buy(&world, *purchase),
            Deed::Ally(other) => self.offer(other),
            Deed::Accept(other) => self.accept(other),
            Deed::Decline(other) => self.decline(other),
            Deed::Declare(planet) => self.declare(planet),
            Deed::OpenRoute(to) => self.open_route(&world, to),
            Deed::Trade { with, escorted } => self.trade(&world, with, *escorted),
            Deed::Colonise(planet) => self.colonise(&world, planet),
            Deed::Claim(planet, kind) => self.claim(&world, planet, *kind),
            Deed::Attack(planet) => self.attack(&world, planet),
            Deed::Raid(route) | Deed::Protect(route) if route.ends()[0] == route.ends()[1] => {
                Err(format!("Both of those are names for {}. Name the two ends of a route.", route.ends()[0]))
            }
            Deed::Raid(route) => Ok(format!("free; your camp ambushes the caravans between {route}")),
            Deed::Protect(route) => Ok(format!("free; your fleet fights any raiders between {route}")),
            Deed::Visit(planet) => self.visit(&world, planet),
        }?;
        self.deeds.push((world, deed.clone()));
        Ok(note)
    }

    /// Sets the cost aside, so it must be a line's last check. Gives the start of the line's note.
    pub fn pay(&mut self, cost: u32) -> Result<String, String> {
        let left = self.exp();
        require!(
            cost <= left,
            "That costs {cost} Exp, and you have {left} left. Today's earnings come too late for it."
        );
        self.galaxy.player_mut(self.seat)?.exp = left - cost;
        Ok(format!("costs {cost} Exp"))
    }

    fn check_pass(&self, deed: &Deed) -> Result<(), String> {
        if deed.is_answer() {
            return Ok(());
        }
        require!(!self.has(&Deed::Pass), "You have passed. To do this instead, send your orders again without 'pass'.");
        let idle = || self.deeds.iter().all(|(_, earlier)| earlier.is_answer());
        require!(
            *deed != Deed::Pass || idle(),
            "To pass is to do nothing else. Only accept and decline can go with it."
        );
        Ok(())
    }

    pub fn actions(&self, world: &WorldName) -> impl Iterator<Item = &Deed> {
        self.deeds.iter().filter(move |(actor, deed)| actor == world && deed.is_action()).map(|(_, deed)| deed)
    }

    fn check_action(&self, world: &WorldName, deed: &Deed) -> Result<(), String> {
        let Some(earlier) = self.actions(world).next().filter(|_| deed.is_action()) else {
            return Ok(());
        };
        require!(
            earlier.caravan().is_some() && deed.caravan().is_some(),
            "Each world takes one action a day, and {world} already has one: {}.",
            Order { deed: earlier.clone(), world: None }
        );
        Ok(())
    }

    fn warning(&self, at_dawn: &Galaxy, world: &WorldName, deed: &Deed) -> Option<String> {
        match deed {
            Deed::Buy(Purchase::Upgrade(Stat::Military, _)) if at_dawn.world(world).ok()?.is_protected() => {
                Some(format!(
                    "This ENDS THE PROTECTION of {world}, for good. Until it arms, nobody can attack it without a \
                     licence, which costs {} Exp. Afterwards anyone can.",
                    self.settings.licence_cost
                ))
            }
            Deed::Declare(planet) if at_dawn.is_allys(self.seat, at_dawn.world(planet).ok()?) => {
                Some("This ends your alliance with its owner, and closes every route between you.".into())
            }
            Deed::Attack(planet) => self.attack_warning(planet),
            Deed::Trade { with: to, .. } | Deed::OpenRoute(to) if !self.has_route(world, to) => {
                Some("This will fail: your declaration of war comes first, and closes the route.".into())
            }
            Deed::Raid(route) | Deed::Protect(route) if !self.galaxy.routes.contains(route) => {
                Some(format!("No route joins {route} yet. No caravan will come unless one is opened today."))
            }
            _ => None,
        }
    }

    fn summary(&self) -> Vec<String> {
        let mut summary = vec![format!("You have {} Exp left to spend today.", self.exp())];
        let idle = self.galaxy.worlds_of(self.seat).filter(|(name, _)| self.actions(name).next().is_none());
        if !self.has(&Deed::Pass) {
            summary.extend(idle.map(|(name, _)| format!("Your world {name} takes no action.")));
        }
        let offers = self.me().into_iter().flat_map(|me| &me.offers);
        summary.extend(offers.map(|other| format!("The offer from {other} lapses unless you send: accept {other}")));
        summary
    }
}
