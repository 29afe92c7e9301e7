//! One sender's orders, judged on receipt (4.2).

use super::orders::Order;
use super::results::Report;
use super::settings::Settings;
use super::state::{Campaign, Engagement, Gang, Phase};
use crate::engine::{Review, Seat, Verdict, require, words};

/// A gang, or the GM.
pub struct Sender<'a> {
    pub settings: &'a Settings,
    pub campaign: &'a Campaign,
    pub seat: &'a Seat,
}

impl Sender<'_> {
    pub fn review(&self, orders: &[Order]) -> Review {
        let mut review = Review::default();
        let mut accepted = Vec::new();
        for order in orders {
            review.verdicts.push(match self.judge(order, &accepted) {
                Ok(note) => {
                    accepted.push(order);
                    Verdict::Accepted { note, warning: self.warning(order) }
                }
                Err(why) => Verdict::Refused(why),
            });
        }
        if self.check_awaited().is_ok() {
            review.summary = self.summary(&accepted);
        }
        review
    }

    pub fn gang(&self) -> Result<&Gang, String> {
        self.campaign.gang(self.seat)
    }

    pub fn engagement(&self) -> Result<Engagement<'_>, String> {
        self.campaign.engagement(self.seat).ok_or_else(|| "You have no battle this round.".into())
    }

    fn judge(&self, order: &Order, accepted: &[&Order]) -> Result<String, String> {
        self.check_awaited()?;
        let (phase, verb) = (self.campaign.phase, order.verb());
        require!(
            phase.verbs().contains(&verb),
            "It is not the time for '{verb}'. The campaign is at {}, which takes {}.",
            self.campaign.title(),
            words::either(phase.verbs().iter().map(|verb| format!("'{verb}'")))
        );
        require!(
            !accepted.iter().any(|earlier| self.campaign.repeats(order, earlier)),
            "You have already sent a '{verb}' line for this. To change it, send the new one in a message of its own."
        );
        match order {
            Order::Place(wishes) => self.place(wishes),
            Order::Challenge(other) => self.challenge(other),
            Order::Roster(figures) => self.roster(figures),
            Order::Choose(site, scenario) => self.choose(site, scenario.as_deref()),
            Order::Result(report) => self.result(*report),
            Order::Downed(0) => Ok("all your gangers can collect income".into()),
            Order::Downed(downed) => Ok(format!("{} will collect no income", words::count(downed, "ganger"))),
            Order::Verdict(gang, report) => self.verdict(gang, *report),
            Order::Collect(sources) => self.collect(sources),
            Order::Pass if phase == Phase::Battle => Ok("with no result from you, your opponent's stands".into()),
            Order::Pass => Ok("the campaign need not wait for you".into()),
        }
    }

    fn check_awaited(&self) -> Result<(), String> {
        require!(!self.gang().is_ok_and(|gang| gang.resigned), "You have left the campaign.");
        require!(
            self.campaign.awaiting().contains(self.seat),
            "Nothing is wanted of you just now: the campaign is at {}. A sheet will tell you when something is.",
            self.campaign.title()
        );
        Ok(())
    }

    fn warning(&self, order: &Order) -> Option<String> {
        match order {
            Order::Place(wishes) => self.place_warning(wishes),
            Order::Choose(site, _) => self.site_warning(site),
            Order::Result(Report::LostGround) => self.loss_warning("This gives"),
            Order::Pass if self.campaign.phase == Phase::Battle => self.loss_warning("Their report alone could give"),
            Order::Collect(sources) => self.collect_warning(sources),
            _ => None,
        }
    }

    /// What the step still lacks from this sender.
    fn summary(&self, accepted: &[&Order]) -> Vec<String> {
        let (campaign, mut summary) = (self.campaign, Vec::new());
        let sent = |verb| accepted.iter().any(|order| order.verb() == verb);
        if !campaign.is_answered_by(accepted) {
            summary.extend(campaign.phase.verbs().first().map(|verb| match campaign.phase {
                Phase::Verdict => "The campaign still waits for a verdict on every dispute, or for 'pass'.".into(),
                _ => format!("The campaign still waits for your '{verb}' line, or for 'pass'."),
            }));
        }
        if sent("result") && !sent("downed") {
            summary.push("You have reported no gangers out of action. If any were, send 'downed' at once.".into());
        }
        summary
    }
}

impl Campaign {
    /// Whether two orders have the same verb or, if they are verdicts, the same battle.
    pub fn repeats(&self, one: &Order, other: &Order) -> bool {
        let battle = |gang| self.engagement(gang).map(|engagement| engagement.name);
        match (one, other) {
            (Order::Verdict(one, _), Order::Verdict(other, _)) => battle(one) == battle(other),
            _ => one.verb() == other.verb(),
        }
    }

    /// A roster alone is no answer, or it could end the step before the battle was fought.
    pub fn is_answered_by(&self, accepted: &[&Order]) -> bool {
        let wanted = if self.phase == Phase::Verdict { self.disputes().count() } else { 1 };
        let answers = accepted.iter().filter(|order| self.phase.verbs().first() == Some(&order.verb()));
        answers.count() >= wanted || accepted.iter().any(|order| matches!(order, Order::Pass))
    }
}
