//! Events as the city's newspaper tells them.
//!
//! An organisation's name may be singular or plural, so no verb has to agree with one.

use super::events::{Act, Event, Exit, Outcome, Spoils};
use super::map::District;
use super::notoriety::Penalty;
use super::orders::Order;
use super::purse::Purse;
use super::results;
use super::settings::Settings;
use super::state::City;
use crate::engine::{Seat, Story, words};

pub fn tell(settings: &Settings, city: &City, event: &Event) -> Story {
    match event {
        Event::Act(act) => {
            let victim = act.terms.victim.as_ref();
            let item = Item { city, act, who: city.name(&act.seat), whom: victim.map_or("", |seat| city.name(seat)) };
            item.story().by(&act.seat).against(victim)
        }
        Event::Result(act) => Story::new(results::account(settings, city, act)).by(&act.seat),
        Event::Ledger { seat, ledger } => {
            let (purse, notoriety) = (ledger.closing.purse.in_full(), ledger.closing.notoriety);
            Story::new(format!("The turn leaves you {purse}, with {notoriety} Notoriety.")).by(seat)
        }
        Event::Out { seat, why, freed, partner } => {
            let mut story = exit(city, city.name(seat), why);
            if !freed.is_empty() {
                story.text += &format!(" That leaves {} unowned.", words::list(freed));
            }
            story.text.extend(partner.iter().map(|partner| format!(" The deal with {} is over.", city.name(partner))));
            story.against([seat]).against(partner)
        }
        Event::Watched { seat, notoriety, penalty } => watched(city.name(seat), *notoriety, *penalty).against([seat]),
        Event::Crackdown { seat, face, lost } => crackdown(city.name(seat), *face, lost.as_deref()).against([seat]),
        Event::Leads { seat, score, overtaken } => {
            let (who, whom) = (city.name(seat), city.name(overtaken));
            let text = format!("{who} overtook {whom} at the top of the standings, with {score} points.");
            Story::new(text).weight(42).headline(format!("The lead passes to {who}"))
        }
        Event::Ended { winners, score, survivors } => ending(city, winners, *score, *survivors),
    }
}

fn exit(city: &City, who: &str, why: &Exit) -> Story {
    match why {
        Exit::HomeLost { home, to } => {
            let to = to.as_ref().map_or(String::new(), |seat| format!(" to {}", city.name(seat)));
            Story::new(format!("{who} lost {home}{to}. With no home left, the organisation fell apart."))
                .weight(95)
                .headline(format!("The end of {who}"))
        }
        Exit::Arrested => Story::new(format!("The police lost patience with {who}, and arrested every last member."))
            .weight(95)
            .headline(format!("Police smash {who}")),
        Exit::Removed => Story::new(format!("{who} left the city for good: the GM removed the seat."))
            .weight(60)
            .headline(format!("No more {who}")),
    }
}

fn watched(who: &str, notoriety: i64, penalty: Penalty) -> Story {
    let told = |text: String| Story::new(format!("{text}, at {notoriety} Notoriety."));
    match penalty {
        Penalty::Rumours => told(format!("Bad rumours now scare specialists away from {who}")).weight(12),
        Penalty::Alert => told(format!("The police are now on the alert for {who}")).weight(24),
        Penalty::Investigation => told(format!("An anti-corruption investigation is closing in on {who}"))
            .weight(41)
            .headline(format!("Investigators turn to {who}")),
        Penalty::Crackdowns => told(format!("Crackdowns now threaten all {who}'s districts but the home"))
            .weight(56)
            .headline(format!("Police declare war on {who}")),
    }
}

fn crackdown(who: &str, face: u32, lost: Option<&str>) -> Story {
    match lost {
        Some(district) => Story::new(format!("The police swept {district} and drove out {who}. Nobody owns it now."))
            .weight(68)
            .headline(format!("Crackdown in {district}")),
        None => Story::new(format!("{who} lost nothing to a crackdown this time (die {face}).")).weight(8),
    }
}

fn ending(city: &City, winners: &[Seat], score: f64, survivors: usize) -> Story {
    let who = words::list(winners.iter().map(|seat| city.name(seat)));
    let text = match (winners, survivors) {
        ([], _) => "No organisation is left standing. The city belongs to its citizens again.".into(),
        (_, 1) => format!("Every rival is gone. Neo-City belongs to {who}, with {score} points."),
        ([_], _) => format!("The books are closed, and Neo-City belongs to {who}, with {score} points."),
        _ => format!("The books are closed, and {who} share Neo-City, with {score} points each."),
    };
    Story::new(text).weight(100).headline("The struggle for Neo-City is over")
}

/// One order as a news item.
struct Item<'a> {
    city: &'a City,
    act: &'a Act,
    who: &'a str,
    whom: &'a str,
}

impl Item<'_> {
    fn story(&self) -> Story {
        match (&self.act.outcome, &self.act.order) {
            (Outcome::Failed, _) => self.failure(),
            (Outcome::Contested { bids, winner }, Order::Claim(district)) => {
                self.contest(district, bids, winner.as_ref())
            }
            (Outcome::Fought { defence, losses, spoils }, Order::War(district, thugs)) => {
                let mut story = self.war(district, Purse::thugs(*thugs), defence.total, *spoils);
                if *losses > 0 {
                    story.text += &format!(" The defenders lost {}.", Purse::thugs(*losses));
                }
                story
            }
            (Outcome::Lapsed, _) => {
                let text = format!("{} offered a deal to {}. It was not returned, and lapses.", self.who, self.whom);
                Story::new(text).weight(14)
            }
            (Outcome::Moot | Outcome::Forestalled, _) => {
                Story::new(format!("{} ordered '{}', to no further effect.", self.who, self.act.line))
            }
            _ => self.success(),
        }
    }

    /// One of several wordings, so that the paper does not repeat itself.
    fn pick(&self, wordings: [String; 3]) -> String {
        let choice = self.act.index + self.act.order.district().map_or(0, |district| district.index);
        wordings.into_iter().cycle().nth(choice % 3).unwrap_or_default()
    }

    fn success(&self) -> Story {
        let Self { who, whom, act, .. } = *self;
        let news = |weight, text: String| Story::new(text).weight(weight);
        match &act.order {
            Order::Influence(district) => news(prize(district, 5), format!("{who} gained influence in {district}.")),
            Order::Claim(district) => {
                let text = format!("{who} claimed {district}, which yields {} a turn.", district.yields);
                news(prize(district, 26), text).headline(self.pick([
                    format!("{district} goes to {who}"),
                    format!("New masters in {district}"),
                    format!("{district} now pays {who}"),
                ]))
            }
            Order::Launder => news(0, format!("{who} laundered {}.", act.terms.payout)),
            Order::HireThugs => news(0, format!("{who} hired {}.", act.terms.payout)),
            Order::Hire(specialist) => news(16, format!("{who} hired {}.", specialist.with_article())),
            Order::Assassinate(_, specialist) if act.terms.victim.is_none() => {
                news(33, format!("{who} did away with its own {specialist}.")).headline(format!("Purge inside {who}"))
            }
            Order::Assassinate(_, specialist) => {
                let text = format!("Killers sent by {who} murdered the {specialist} who worked for {whom}.");
                news(60, text).headline(format!("{specialist} shot dead"))
            }
            Order::Bribe => news(13, format!("{who} paid off the police, and some files went missing.")),
            Order::TipOff(_) => {
                let gain = act.terms.victim_notoriety;
                news(23, format!("{who} tipped off the police about {whom}, to the tune of {gain} Notoriety."))
            }
            Order::Expand => news(30, format!("{who} expanded, and can now do more each turn."))
                .headline(format!("Boom times for {who}")),
            Order::Raid(district) => {
                let from = if whom.is_empty() { String::new() } else { format!(", at {whom}'s expense") };
                let text = format!("{who} raided {district} and made off with {}{from}.", act.terms.loot);
                news(if whom.is_empty() { 10 } else { 25 }, text).headline(format!("Raiders hit {district}"))
            }
            Order::Bomb(district) => {
                let text = format!("{who} bombed {district}, which is {whom}'s turf. It paid nothing this month.");
                news(prize(district, 52), text).headline(format!("Bomb rocks {district}"))
            }
            Order::War(..) => news(0, format!("{who} went to war.")),
            // Both partners sent it, and one story will do.
            Order::Deal(partner) if *partner < act.seat => news(0, format!("{who} shook hands with {whom}.")),
            Order::Deal(_) => news(36, format!("{who} and {whom} struck a deal: no attacks, and profits for both."))
                .headline(format!("{who} and {whom} shake hands")),
            Order::BreakDeal => news(58, format!("{who} broke the deal with {whom}. It can never be made again."))
                .headline(format!("{who} and {whom} fall out")),
        }
    }

    fn failure(&self) -> Story {
        let Self { who, whom, act, .. } = *self;
        let (weight, text) = match &act.order {
            Order::Influence(district) => (0, format!("{who} failed to gain influence in {district}.")),
            Order::Hire(specialist) => (0, format!("{who} failed to hire {}.", specialist.with_article())),
            Order::Assassinate(_, specialist) => {
                let text = format!("The {specialist} who works for {whom} escaped killers sent by {who}.");
                return Story::new(text).weight(38).headline(format!("{specialist} cheats death"));
            }
            Order::Bribe => (11, format!("{who} tried to bribe an honest officer.")),
            Order::TipOff(_) => (11, format!("The police ignored a tip-off from {who} about {whom}.")),
            Order::Expand => (0, format!("{who} tried to expand, and failed.")),
            Order::Raid(district) => {
                (if whom.is_empty() { 0 } else { 9 }, format!("{who} botched a raid on {district}."))
            }
            Order::Bomb(district) => (22, format!("A bomb that {who} planted in {district} failed to go off.")),
            Order::Deal(_) => (0, format!("The deal between {who} and {whom} came too late.")),
            _ => (0, format!("{who} failed to {}.", act.line)),
        };
        Story::new(text).weight(weight)
    }

    fn contest(&self, district: &District, bids: &[(Seat, i64)], winner: Option<&Seat>) -> Story {
        // The highest bidder's item tells the whole fight.
        if bids.first().is_some_and(|(seat, _)| *seat != self.act.seat) {
            return Story::new(format!("{} fought for {district} in vain.", self.who));
        }
        let claimants =
            words::list(bids.iter().map(|(seat, total)| format!("{} (total {total})", self.city.name(seat))));
        let (end, headline) = match winner {
            Some(_) => (format!("It went to {}.", self.who), format!("Street battle for {district}")),
            None => ("It ended in a draw, and nobody has it.".into(), format!("Stalemate in {district}")),
        };
        let text = self.pick([
            format!("Rival claims to {district} led to a fight between {claimants}. {end}"),
            format!("{claimants} came to blows in their rush to claim {district}. {end}"),
            format!("Shots rang out in {district}, claimed on one night by {claimants}. {end}"),
        ]);
        Story::new(text).weight(prize(district, 54)).headline(headline)
    }

    fn war(&self, district: &District, thugs: Purse, defence: i64, spoils: Spoils) -> Story {
        let Self { who, whom, act, .. } = *self;
        let attack = act.throw.as_ref().map_or(0, |throw| throw.total);
        let sent = format!("{who} sent {thugs} into {district}");
        let beat = format!("{sent} and beat {whom}, {attack} to {defence}");
        match spoils {
            Spoils::Taken => Story::new(format!("{sent} and took it from {whom}, {attack} to {defence}."))
                .weight(prize(district, 66))
                .headline(self.pick([
                    format!("{district} falls to {who}"),
                    format!("{whom} driven out of {district}"),
                    format!("{district} changes hands in a night"),
                ])),
            Spoils::Repelled => Story::new(format!("{sent}, but {whom} held it, {defence} to {attack}."))
                .weight(prize(district, 44))
                .headline(self.pick([
                    format!("Attack on {district} fails"),
                    format!("{who} thrown back from {district}"),
                    format!("The line holds in {district}"),
                ])),
            Spoils::Outdone => Story::new(format!("{beat}, but another attacker won by more.")).weight(40),
            Spoils::Disputed => Story::new(format!("{beat}. Another attacker did just as well, so nobody has it."))
                .weight(prize(district, 66))
                .headline(format!("Anarchy in {district}")),
        }
    }
}

/// A story weighs more the richer its district is.
fn prize(district: &District, weight: u8) -> u8 {
    weight + ((district.yields.funds + district.yields.thugs) * 2).min(20) as u8
}
