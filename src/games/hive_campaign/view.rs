//! All that one viewer may know, arranged for templates.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::income::Source;
use super::map::Hex;
use super::news::territories;
use super::roster::Roster;
use super::settings::{Kind, Settings};
use super::sites::Site;
use super::state::{Battle, Campaign, Contact, Gang, Phase};
use crate::engine::{Seat, Standing, Viewer, words};

#[derive(Serialize)]
pub struct View {
    /// With the secrets wiped.
    #[serde(skip)]
    pub known: Campaign,
    #[serde(skip)]
    pub viewer: Viewer,
    pub round: u32,
    pub rounds: u32,
    pub step: Phase,
    /// The event that governs this round, if it changes anything.
    pub event: Option<EventView>,
    /// The scenarios that can be played anywhere.
    pub scenarios: Vec<String>,
    /// What happens in each scenario, where the settings say.
    pub outlines: BTreeMap<String, String>,
    /// Best first.
    pub gangs: Vec<GangView>,
    pub battles: Vec<BattleView>,
    pub me: Option<Me>,
}

#[derive(Serialize)]
pub struct EventView {
    pub name: String,
    pub rule: String,
}

#[derive(Serialize)]
pub struct GangView {
    pub seat: Seat,
    #[serde(flatten)]
    pub roster: Roster,
    pub outlaw: bool,
    pub resigned: bool,
    pub home: Option<Hex>,
    pub territories: Vec<Hex>,
    pub contacts: Vec<Contact>,
    pub score: usize,
}

#[derive(Serialize)]
pub struct BattleView {
    pub seat: Seat,
    #[serde(flatten)]
    pub battle: Battle,
    pub picks_scenario: bool,
    /// The site, with its kind and its holder.
    pub ground: Option<String>,
}

#[derive(Serialize)]
pub struct Me {
    pub seat: Seat,
    #[serde(flatten)]
    pub gang: Gang,
    pub awaited: bool,
    pub workers: usize,
    /// Best first.
    pub holdings: Vec<Holding>,
    /// The unowned territories that touch the gang's own.
    pub frontier: Vec<Hex>,
    /// From the pairing until the round is over.
    pub opponent: Option<Seat>,
    pub battle: Option<BattleView>,
    /// For a chooser: the sites that a win would gain and could keep without a roll, best first.
    pub prospects: Vec<Prospect>,
}

#[derive(Serialize)]
pub struct Holding {
    pub source: Source,
    pub kind: Option<String>,
    pub yields: Option<String>,
    pub home: bool,
    pub cut_off: bool,
}

#[derive(Serialize)]
pub struct Prospect {
    pub site: Site,
    pub kind: Option<String>,
    pub yields: Option<String>,
    pub special: Option<String>,
    /// Whether a capture there would be at the opponent's cost.
    pub theirs: bool,
}

impl View {
    pub fn new(settings: &Settings, campaign: &Campaign, viewer: &Viewer) -> Self {
        let (known, winners) = (campaign.as_known_to(viewer), campaign.winners());
        let mut gangs: Vec<GangView> =
            known.seats.iter().map(|(seat, gang)| GangView::new(&known, seat, gang)).collect();
        gangs.sort_by_key(|gang| {
            (!winners.contains(&gang.seat), gang.resigned, Reverse((gang.score, gang.roster.rating)))
        });
        let event = settings.event_row(known.event).filter(|_| known.phase != Phase::Over);
        let me = viewer.seat().and_then(|seat| known.seats.get_key_value(seat));
        Self {
            viewer: viewer.clone(),
            round: known.round,
            rounds: settings.rounds,
            step: known.phase,
            event: event.and_then(|row| Some(EventView { name: row.name.clone(), rule: row.rule()? })),
            scenarios: settings.scenarios.clone(),
            outlines: settings.outlines.clone(),
            gangs,
            battles: known
                .battles
                .iter()
                .map(|(name, battle)| BattleView::new(settings, &known, name, battle))
                .collect(),
            me: me.map(|(seat, gang)| Me::new(settings, &known, seat, gang)),
            known,
        }
    }

    pub fn standings(&self) -> Vec<Standing> {
        let standing = |gang: &GangView| Standing {
            seat: gang.seat.clone(),
            name: gang.seat.to_string(),
            score: gang.score as f64,
            note: if gang.resigned { "resigned".into() } else { format!("rating {}", gang.roster.rating) },
        };
        self.gangs.iter().map(standing).collect()
    }
}

impl GangView {
    fn new(known: &Campaign, seat: &Seat, gang: &Gang) -> Self {
        Self {
            seat: seat.clone(),
            roster: gang.roster,
            outlaw: gang.outlaw,
            resigned: gang.resigned,
            home: gang.home,
            territories: known.territories(seat).collect(),
            contacts: gang.contacts.clone(),
            score: known.score(seat),
        }
    }

    /// "3 territories and 1 contact".
    pub fn holds(&self) -> String {
        let contacts = (!self.contacts.is_empty()).then(|| words::count(self.contacts.len(), "contact"));
        words::list([territories(self.territories.len())].into_iter().chain(contacts))
    }
}

impl BattleView {
    fn new(settings: &Settings, known: &Campaign, name: &Seat, battle: &Battle) -> Self {
        Self {
            seat: name.clone(),
            battle: battle.clone(),
            picks_scenario: settings.picks_scenario(battle.roll),
            ground: battle.site.as_ref().map(|site| known.describe(site)),
        }
    }
}

impl Me {
    fn new(settings: &Settings, known: &Campaign, seat: &Seat, gang: &Gang) -> Self {
        let awaited = known.awaiting().contains(seat);
        let engagement = known.engagement(seat).filter(|_| !matches!(known.phase, Phase::Challenge | Phase::Over));
        let choosing = engagement.filter(|_| awaited && known.phase == Phase::Choose);
        Self {
            seat: seat.clone(),
            gang: gang.clone(),
            awaited,
            workers: gang.workers(),
            holdings: holdings(settings, known, seat, gang),
            frontier: known.frontier(seat).into_iter().collect(),
            opponent: engagement.map(|its| its.opponent.clone()),
            battle: engagement.map(|its| BattleView::new(settings, known, its.name, its.battle)),
            prospects: choosing.map(|its| prospects(settings, known, seat, its.opponent)).unwrap_or_default(),
        }
    }
}

fn holdings(settings: &Settings, known: &Campaign, seat: &Seat, gang: &Gang) -> Vec<Holding> {
    let cut_off = known.cut_off(seat);
    let holding = |source: Source| Holding {
        kind: source.kind(known).map(String::from),
        yields: source.kind(known).and_then(|kind| settings.kinds.get(kind)).map(Kind::formula),
        home: matches!(source, Source::Territory(hex) if gang.home == Some(hex)),
        cut_off: matches!(source, Source::Territory(hex) if cut_off.contains(&hex)),
        source,
    };
    known.sources(settings, seat).into_iter().map(holding).collect()
}

fn prospects(settings: &Settings, known: &Campaign, seat: &Seat, opponent: &Seat) -> Vec<Prospect> {
    let joined = known.joined_to_home(seat);
    let gains = |hex: Hex| known.owner(hex) != Some(seat) && joined.iter().any(|own| own.touches(hex));
    let kind = |site: &Site| known.kind_at(site.hex()?);
    let rates = |site: &Site| settings.kinds.get(kind(site)?);
    let prospect = |site: Site| Prospect {
        kind: kind(&site).map(String::from),
        yields: rates(&site).map(Kind::formula),
        special: settings.special(known, &site).map(String::from),
        theirs: match &site {
            Site::Territory(hex) => known.owner(*hex) == Some(opponent),
            Site::Settlement(name) => known.gang(opponent).is_ok_and(|gang| !gang.contacts_in(name).is_empty()),
        },
        site,
    };
    let sites = known.sites_near(settings, [seat, opponent]).into_iter().filter(|site| site.hex().is_none_or(gains));
    let mut prospects: Vec<Prospect> = sites.map(prospect).collect();
    prospects.sort_by_key(|prospect| Reverse((prospect.theirs, rates(&prospect.site).map(Kind::twice_average))));
    prospects
}
