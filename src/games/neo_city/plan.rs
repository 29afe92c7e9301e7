//! Checks a seat's lines in the order written, and refuses those that cannot be done (5.15).

use super::map::District;
use super::orders::Order;
use super::position::Position;
use super::purse::Purse;
use super::roster::{Roster, Specialist};
use super::state::Gang;
use super::terms::Terms;
use crate::engine::{Seat, require, words};

/// A seat's accepted orders so far, and what they leave.
pub struct Plan<'a> {
    pub position: &'a Position<'a>,
    pub orders: Vec<Order>,
    pub purse: Purse,
    pub actions: i64,
    /// Supposing that its hires and own assassinations so far all succeed.
    pub roster: Roster,
    /// Its Notoriety at the end of the turn, if its own orders go as badly as they can.
    pub worst_notoriety: i64,
}

impl<'a> Plan<'a> {
    pub fn new(position: &'a Position<'a>) -> Self {
        let gang = position.gang;
        Self {
            position,
            orders: Vec::new(),
            purse: gang.purse(),
            actions: gang.actions,
            roster: gang.specialists.clone(),
            worst_notoriety: gang.notoriety,
        }
    }

    /// Adds an order, or says why not and how to mend it.
    pub fn add(&mut self, order: &Order) -> Result<Terms, String> {
        self.allows(order)?;
        require!(
            self.actions > 0 || !order.is_action(),
            "You have {} a turn, and the lines above leave none for this. Drop one of them.",
            words::count(self.position.gang.actions, "action")
        );
        let terms = self.position.terms(order);
        self.afford(order, terms.cost)?;
        self.purse = self.purse - terms.cost + terms.payout;
        self.actions -= i64::from(order.is_action());
        self.worst_notoriety += terms.notoriety.max(terms.failure_notoriety);
        match order {
            Order::Hire(specialist) if !self.orders.contains(order) => self.roster.take_on(*specialist),
            Order::Assassinate(seat, specialist) if seat == self.position.seat => self.roster.lose(*specialist),
            _ => {}
        }
        self.orders.push(order.clone());
        Ok(terms)
    }

    /// Every condition but actions and cost.
    pub fn allows(&self, order: &Order) -> Result<(), String> {
        let Position { seat, gang, .. } = *self.position;
        if let Some(district) = order.district() {
            require!(
                self.position.reaches(district),
                "{district} is out of your reach. You can reach {}.",
                words::list(self.position.targets().map(|(district, _)| district))
            );
        }
        match order {
            Order::Launder | Order::HireThugs | Order::Bribe => {}
            Order::Influence(district) => {
                self.unowned(district)?;
                let fresh = !self.position.city.turf(district).influence.contains(seat);
                require!(fresh, "You already influence {district}. To take it, write: claim {district}");
            }
            Order::Claim(district) => {
                self.unowned(district)?;
                require!(!self.orders.contains(order), "An earlier line already claims {district}.");
            }
            Order::Hire(specialist) => self.room_for(*specialist)?,
            Order::Assassinate(victim, specialist) => self.assassination(order, victim, *specialist)?,
            Order::TipOff(victim) => {
                require!(victim != seat, "You cannot tip off the police about yourself. Name a rival.");
                self.living(victim)?;
            }
            Order::Expand => self.expansion()?,
            Order::Raid(district) => self.unprotected(district)?,
            Order::Bomb(district) => self.rivals(district)?,
            Order::War(district, _) => {
                self.rivals(district)?;
                let fought = self.orders.iter().any(|earlier| matches!(earlier, Order::War(on, _) if on == district));
                require!(!fought, "An earlier line already makes war for {district}. Put all your Thugs in one line.");
            }
            Order::Deal(partner) => self.deal(partner)?,
            Order::BreakDeal => {
                require!(gang.deal.is_some(), "You have no deal to break.");
                require!(!self.orders.contains(order), "An earlier line already breaks your deal.");
            }
        }
        Ok(())
    }

    fn afford(&self, order: &Order, cost: Purse) -> Result<(), String> {
        let short = self.purse.shortfall(cost);
        if short == Purse::EMPTY {
            return Ok(());
        }
        let when = if self.orders.is_empty() { "" } else { " after the lines above" };
        let remedy = match order {
            Order::War(..) => "Send fewer Thugs.".into(),
            Order::Claim(district) if !self.position.city.turf(district).influence.contains(self.position.seat) => {
                format!("It is cheaper once you have influence there, from an earlier turn: influence {district}")
            }
            _ if short.thugs == 0 => "A 'launder' line above it would bring more.".into(),
            _ if short.funds == 0 => "A 'hire thugs' line above it would bring more.".into(),
            _ => "Lines of 'launder' and 'hire thugs' above it would bring more.".to_owned(),
        };
        Err(format!("It costs {cost}, and{when} you are {short} short. {remedy}"))
    }

    fn living(&self, seat: &Seat) -> Result<&Gang, String> {
        let gang = self.position.city.gang(seat)?;
        require!(gang.alive, "That seat, {}, is out of the game.", gang.name);
        Ok(gang)
    }

    fn unowned(&self, district: &District) -> Result<(), String> {
        match self.position.city.owner(district) {
            None => Ok(()),
            Some((owner, _)) if owner == self.position.seat => Err(format!("{district} is already yours.")),
            Some((_, gang)) => {
                Err(format!("{district} belongs to {}. Only a war can take it: war {district} N", gang.name))
            }
        }
    }

    fn not_partner(&self, seat: &Seat) -> Result<(), String> {
        require!(
            !self.position.is_partner(seat),
            "Your deal with {} forbids it. If you send 'break deal' now, you can attack next turn.",
            self.position.city.name(seat)
        );
        Ok(())
    }

    fn unprotected(&self, district: &District) -> Result<(), String> {
        let turf = self.position.city.turf(district);
        require!(!turf.is_owned_by(self.position.seat), "{district} is your own. Choose another district.");
        turf.owner.as_ref().map_or(Ok(()), |owner| self.not_partner(owner))
    }

    fn rivals(&self, district: &District) -> Result<(), String> {
        let owned = self.position.city.turf(district).owner.is_some();
        require!(owned, "Nobody owns {district}. To take it, write: claim {district}");
        self.unprotected(district)
    }

    fn room_for(&self, specialist: Specialist) -> Result<(), String> {
        let (settings, slots) = (self.position.settings, self.position.slots());
        if self.orders.contains(&Order::Hire(specialist)) {
            return Ok(());
        }
        match self.roster.peer(specialist) {
            Some(peer) if settings.level(peer) < settings.level(specialist) => Ok(()),
            Some(peer) if peer == specialist => Err(format!("You already have {}.", peer.with_article())),
            Some(peer) => Err(format!("Your {peer} takes the same slot, and is no worse. Hire another kind.")),
            None if self.roster.size() < slots => Ok(()),
            None => Err(format!(
                "All {slots} of your slots are spoken for, by {}. To free one, put this above it: \
                 assassinate {} SPECIALIST",
                words::list(self.roster.iter()),
                self.position.seat
            )),
        }
    }

    fn assassination(&self, order: &Order, victim: &Seat, specialist: Specialist) -> Result<(), String> {
        let Gang { name, specialists, .. } = self.living(victim)?;
        self.not_partner(victim)?;
        require!(specialists.size() > 0, "No specialist works for {name}.");
        require!(
            specialists.has(specialist),
            "No {specialist} works for {name}. Choose {}.",
            words::either(specialists.iter())
        );
        let repeated = victim == self.position.seat && self.orders.contains(order);
        require!(!repeated, "An earlier line already kills your {specialist}.");
        Ok(())
    }

    fn expansion(&self) -> Result<(), String> {
        let (expand, owned) = (&self.position.settings.expand, self.position.owned.len());
        let (needed, most) = (expand.districts_needed, expand.most_actions);
        require!(owned >= needed, "To expand you must own {needed} districts as the turn opens, and you own {owned}.");
        require!(self.position.gang.actions < most, "You cannot have more than {most} actions a turn.");
        Ok(())
    }

    fn deal(&self, partner: &Seat) -> Result<(), String> {
        let Position { city, seat, gang, .. } = *self.position;
        require!(partner != seat, "You cannot make a deal with yourself. Name a rival.");
        let other = self.living(partner)?;
        if let Some(own) = &gang.deal {
            return Err(format!("You already have a deal, with {}. It must end before you make one.", city.name(own)));
        }
        if let Some(theirs) = &other.deal {
            return Err(format!("There is already a deal between {} and {}.", other.name, city.name(theirs)));
        }
        let broken = gang.broken_deals.contains(partner) || other.broken_deals.contains(seat);
        require!(!broken, "Your deal with {} was broken once, and can never be made again.", other.name);
        let offered = self.orders.iter().any(|earlier| matches!(earlier, Order::Deal(_)));
        require!(!offered, "An earlier line already offers a deal. You can offer only one a turn.");
        Ok(())
    }
}
