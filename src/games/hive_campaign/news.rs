//! What can happen in a round, and how it is told (9). Public news never tells what a gang ordered or earned.

use serde::Serialize;

use super::income::Accounts;
use super::map::Hex;
use super::roster::Roster;
use super::sites::Site;
use super::state::Contact;
use crate::engine::{Seat, Story, words};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum News {
    Arrived { seat: Seat, home: Hex, outlaw: bool, to_place: u32, contacts: Vec<Contact> },
    Placed { seat: Seat, hexes: Vec<Hex> },
    Roster { seat: Seat, roster: Roster },
    Resigned { seat: Seat },
    Vacated { seat: Seat, hexes: Vec<Hex> },
    ChallengeFailed { seat: Seat, other: Seat },
    Bye { seat: Seat },
    Paired { gangs: [Seat; 2], roll: u32, row: Option<String>, chooser: Option<Seat>, picks_scenario: bool },
    ChoiceFailed { seat: Seat, site: Site },
    Staged { gangs: [Seat; 2], site: Site, ground: String, scenario: String, grudge: bool },
    Downed { seat: Seat, gangers: u32 },
    Disputed { gangs: [Seat; 2] },
    Judged { gangs: [Seat; 2], ruled: bool, barren: bool },
    Won { winner: Seat, loser: Seat, site: Option<Site> },
    Drawn { gangs: [Seat; 2] },
    Unplayed { gangs: [Seat; 2] },
    Captured { seat: Seat, hex: Hex, ground: Option<String>, from: Option<Seat> },
    Defended { seat: Seat, hex: Hex },
    ContactWon { seat: Seat, contact: Contact, from: Option<Seat> },
    Income { seat: Seat, accounts: Accounts },
    Starving { seat: Seat, members: u32 },
    Held { seat: Seat, hex: Hex, roll: u32, needed: i64, kept: bool },
    Event { roll: u32, name: String, rule: Option<String> },
    Windfall { seat: Seat, credits: i64 },
    Ended { winners: Vec<Seat>, score: usize },
}

pub fn territories(number: impl std::fmt::Display) -> String {
    words::count_of(number, "territory", "territories")
}

/// A story of both gangs in a battle, which begins with their names.
fn of_both(gangs: &[Seat; 2], rest: &str) -> Story {
    Story::new(format!("{} {rest}", words::list(gangs))).against(gangs)
}

impl News {
    pub fn story(&self) -> Story {
        match self {
            Self::Arrived { seat, home, outlaw, to_place, contacts } => {
                arrived(seat, *home, *outlaw, *to_place, contacts)
            }
            Self::Placed { seat, hexes } if hexes.is_empty() => {
                Story::new(format!("{seat} is hemmed in, and could place nothing.")).weight(25).by(seat)
            }
            Self::Placed { seat, hexes } => Story::new(format!("{seat} moved into {}.", words::list(hexes)))
                .weight(20)
                .headline("The gangs move in")
                .by(seat),
            Self::Roster { seat, roster } => Story::new(format!("{seat} now has {roster}.")).by(seat),
            Self::Resigned { seat } => Story::new(format!("{seat} has left the campaign."))
                .weight(75)
                .headline(format!("{seat} leaves the hive")),
            Self::Vacated { seat, hexes } => {
                Story::new(format!("With {seat} gone, nobody owns {}.", words::either(hexes))).weight(30)
            }
            Self::ChallengeFailed { seat, other } => {
                Story::new(format!("Your challenge to {other} failed: one of you was paired first.")).by(seat)
            }
            Self::Bye { seat } => {
                Story::new(format!("{seat} has a bye: no battle this round, but income as usual.")).weight(15).by(seat)
            }
            Self::Paired { gangs, roll, row, chooser, picks_scenario } => {
                paired(gangs, *roll, row.as_deref(), chooser.as_ref(), *picks_scenario)
            }
            Self::ChoiceFailed { seat, site } => {
                let text = format!("Another battle took {site} first, so the dice chose your site and scenario.");
                Story::new(text).by(seat)
            }
            Self::Staged { gangs, site, ground, scenario, grudge } => staged(gangs, site, ground, scenario, *grudge),
            Self::Downed { seat, gangers } => {
                Story::new(format!("{seat} had {} out of action.", words::count(gangers, "ganger"))).by(seat)
            }
            Self::Disputed { gangs } => {
                of_both(gangs, "sent reports that disagree, so the battle goes to the GM.").weight(10)
            }
            Self::Judged { gangs, barren: true, .. } => {
                of_both(gangs, "disagreed, and the GM settled it as a win that captures nothing.")
            }
            Self::Judged { gangs, ruled: true, .. } => of_both(gangs, "disagreed, and the GM settled it."),
            Self::Judged { gangs, ruled: false, .. } => {
                of_both(gangs, "disagreed, and with no verdict from the GM it is a draw.")
            }
            Self::Won { winner, loser, site } => won(winner, loser, site.as_ref()),
            Self::Drawn { gangs } => of_both(gangs, "fought to a draw.").weight(30),
            Self::Unplayed { gangs } => of_both(gangs, "did not play.").weight(12),
            Self::Captured { seat, hex, ground, from } => captured(seat, *hex, ground.as_deref(), from.as_ref()),
            Self::Defended { seat, hex } => {
                Story::new(format!("{seat} already owned {hex}, so its win gains no ground.")).weight(16).by(seat)
            }
            Self::ContactWon { seat, contact, from } => contact_won(seat, contact, from.as_ref()),
            Self::Income { seat, accounts: Accounts { gross, profit, credits, .. } } => {
                let text =
                    format!("You grossed {gross}, for a profit of {profit}. That makes {credits} credits so far.");
                Story::new(text).by(seat)
            }
            Self::Starving { seat, members } => {
                let text =
                    format!("{seat} could not feed everyone, and has {} starving.", words::count(members, "member"));
                Story::new(text).weight(45).headline(format!("{seat} goes hungry")).by(seat)
            }
            Self::Held { seat, hex, roll, needed, kept } => held(seat, *hex, *roll, *needed, *kept),
            Self::Event { roll, name, rule } => event(*roll, name, rule.as_deref()),
            Self::Windfall { seat, credits } => {
                Story::new(format!("{seat} gets {credits} credits, for having the lowest score.")).weight(18).by(seat)
            }
            Self::Ended { winners, score } => ended(winners, *score),
        }
    }
}

fn arrived(seat: &Seat, home: Hex, outlaw: bool, to_place: u32, contacts: &[Contact]) -> Story {
    let mut parts = vec![format!("its home at {home}")];
    parts.extend((to_place > 0).then(|| format!("{} to place", territories(to_place))));
    parts.extend(contacts.iter().map(|contact| format!("the contact {contact}")));
    let gang = if outlaw { format!("{seat}, an outlaw gang,") } else { seat.to_string() };
    Story::new(format!("{gang} has {}.", words::list(parts))).by(seat)
}

fn paired(gangs: &[Seat; 2], roll: u32, row: Option<&str>, chooser: Option<&Seat>, picks_scenario: bool) -> Story {
    let row = row.map(|name| format!(" ({name})")).unwrap_or_default();
    let choice = match (chooser, picks_scenario) {
        (Some(chooser), true) => format!("{chooser} chooses the site and the scenario"),
        (Some(chooser), false) => format!("{chooser} chooses the site"),
        (None, _) => "the dice choose the site and the scenario".into(),
    };
    of_both(gangs, &format!("are paired. On a roll of {roll}{row}, {choice}."))
}

fn staged(gangs: &[Seat; 2], site: &Site, ground: &str, scenario: &str, grudge: bool) -> Story {
    let story = |more: &str| of_both(gangs, &format!("meet at {ground}, to play {scenario}.{more}"));
    let names = words::list(gangs);
    match grudge {
        true => story(" It is a grudge match: every model that takes part earns double experience.")
            .weight(38)
            .headline(format!("A grudge match for {names}")),
        false => story("").weight(35).headline(format!("{names} meet at {site}")),
    }
}

fn won(winner: &Seat, loser: &Seat, site: Option<&Site>) -> Story {
    let at = site.map(|site| format!(" at {site}")).unwrap_or_default();
    let story = Story::new(format!("{winner} beat {loser}{at}.")).weight(40);
    story.headline(format!("{winner} beats {loser}")).by(winner).against([loser])
}

fn captured(seat: &Seat, hex: Hex, ground: Option<&str>, from: Option<&Seat>) -> Story {
    let prize = ground.map_or_else(|| hex.to_string(), |kind| format!("the {kind} at {hex}"));
    let story = match from {
        Some(loser) => Story::new(format!("{seat} took {prize} from {loser}."))
            .weight(70)
            .headline(format!("{seat} takes {hex} from {loser}")),
        None => Story::new(format!("{seat} took {prize}, which nobody owned."))
            .weight(55)
            .headline(format!("{seat} takes {hex}")),
    };
    story.by(seat).against(from)
}

fn contact_won(seat: &Seat, Contact { settlement, kind }: &Contact, from: Option<&Seat>) -> Story {
    let story = match from {
        Some(loser) => Story::new(format!("The {kind} in {settlement} has left {loser}, and now works for {seat}."))
            .weight(65)
            .headline(format!("{seat} wins a contact from {loser}")),
        None => Story::new(format!("{seat} made a new contact: the {kind} in {settlement}."))
            .weight(50)
            .headline(format!("{seat} gains a contact in {settlement}")),
    };
    story.by(seat).against(from)
}

fn held(seat: &Seat, hex: Hex, roll: u32, needed: i64, kept: bool) -> Story {
    let (verb, weight) = if kept { ("kept", 14) } else { ("lost", 34) };
    let text =
        format!("{seat} {verb} {hex}, which is cut off from home: the die showed {roll}, and {needed} was needed.");
    Story::new(text).weight(weight).by(seat)
}

fn event(roll: u32, name: &str, rule: Option<&str>) -> Story {
    let news = format!("The event roll is {roll}: {name}.");
    match rule {
        Some(rule) => Story::new(format!("{news} For the next round, {rule}.")).weight(28).headline(name),
        None => Story::new(news).weight(19),
    }
}

fn ended(winners: &[Seat], score: usize) -> Story {
    let headline = match winners {
        [] => return Story::new("No gang is left in the hive.").weight(100).headline("The hive falls silent"),
        [winner] => format!("{winner} rules the hive"),
        _ => format!("{} share the hive", words::list(winners)),
    };
    Story::new(format!("{headline}, with a score of {score}.")).weight(100).headline(headline)
}
