//! All that one viewer may know, and its arrangement for templates.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::choices::{Chair, Choice};
use super::city::District;
use super::jobs::Job;
use super::pieces::{Mob, dollars};
use super::settings::Settings;
use super::state::{Kingdom, Phase};
use crate::engine::{Seat, Standing, Viewer, words};

pub struct View {
    pub settings: Arc<Settings>,
    /// With the secrets wiped. All else is made from it.
    pub known: Kingdom,
    pub viewer: Viewer,
}

/// What templates see of a [`View`]. Bots do not need it, so it is made only when it is serialised.
#[derive(Serialize)]
struct Page<'a> {
    day: u32,
    phase: Phase,
    settings: &'a Settings,
    ceiling: u32,
    awaited: bool,
    mash: u32,
    pool: &'a [u32],
    heat: &'a [Seat],
    /// In the order of play.
    seats: Vec<SeatRow<'a>>,
    /// Those with anything in them.
    districts: Vec<DistrictRow<'a>>,
    squads: Vec<District>,
    /// The same, as they are shown.
    squad_titles: Vec<String>,
    market: Vec<JobRow<'a>>,
    held: Vec<JobRow<'a>>,
    /// Whispers.
    top: Option<JobRow<'a>>,
    /// Those that can still be claimed on.
    deals: Vec<DealRow<'a>>,
    gifts: Option<&'static str>,
    dice: Vec<DieRow>,
    choices: Vec<Choice>,
}

#[derive(Serialize)]
struct SeatRow<'a> {
    seat: &'a Seat,
    mob: Mob,
    cash: String,
    ledger: u32,
    influence: u32,
    respect: i64,
    /// Such as "Laid Low" and "1 Mark".
    notes: Vec<String>,
}

#[derive(Serialize)]
struct DistrictRow<'a> {
    name: District,
    /// Its name as it is shown.
    title: String,
    borough: String,
    venue: String,
    still: u32,
    owner: Option<&'a Seat>,
    runners: u32,
    boss: bool,
    safehouse: bool,
    moonshine: u32,
    rum: u32,
}

#[derive(Serialize)]
struct JobRow<'a> {
    name: Job,
    respect: u32,
    stake: u32,
    task: &'static str,
    holder: Option<&'a Seat>,
}

#[derive(Serialize)]
struct DealRow<'a> {
    number: u32,
    seats: &'a [Seat],
    terms: &'a str,
}

/// What one face of the pool would brew for the viewer.
#[derive(Serialize)]
struct DieRow {
    face: u32,
    count: usize,
    still: u32,
    brews: String,
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.page().serialize(serializer)
    }
}

impl View {
    pub fn chair(&self) -> Option<Chair<'_>> {
        let (seat, me) = self.known.seats.get_key_value(self.viewer.seat()?)?;
        Some(Chair { settings: &self.settings, kingdom: &self.known, seat, me })
    }

    pub fn standings(&self) -> Vec<Standing> {
        let Self { settings, known, .. } = self;
        let standing = |seat: &Seat| Standing {
            seat: seat.clone(),
            name: seat.to_string(),
            score: known.respect(settings, seat) as f64,
            note: match known[seat].resigned {
                true => "resigned".into(),
                false => format!("{}, {} Influence", known[seat].mob, known.influence(seat)),
            },
        };
        known.ranking(settings).into_iter().map(standing).collect()
    }

    fn page(&self) -> Page<'_> {
        let (known, chair) = (&self.known, self.chair());
        let held =
            known.seats.iter().flat_map(|(seat, player)| player.jobs.iter().map(|job| job_row(*job, Some(seat))));
        let deals = known.deals.iter().filter(|(_, deal)| deal.day == known.claims_day());
        Page {
            day: known.day,
            phase: known.phase,
            settings: &self.settings,
            ceiling: self.settings.ceiling(),
            awaited: chair.is_some_and(|chair| known.awaits(chair.seat)),
            mash: known.mash,
            pool: &known.pool,
            heat: &known.heat,
            seats: known.order.iter().map(|seat| self.seat_row(seat)).collect(),
            districts: District::all().filter_map(|district| self.district_row(district)).collect(),
            squads: known.squads.values().filter_map(|squad| squad.0).collect(),
            squad_titles: known.squads.values().filter_map(|squad| Some(squad.0?.to_string())).collect(),
            market: known.jobs.market.iter().map(|job| job_row(*job, None)).collect(),
            held: held.collect(),
            top: known.jobs.deck.first().map(|job| job_row(*job, None)),
            deals: deals
                .map(|(number, deal)| DealRow { number: *number, seats: &deal.seats, terms: &deal.terms })
                .collect(),
            gifts: chair.map(|chair| chair.me.mob.gifts()),
            dice: chair.map(die_rows).unwrap_or_default(),
            choices: chair.map(Chair::choices).unwrap_or_default(),
        }
    }

    fn seat_row<'a>(&self, seat: &'a Seat) -> SeatRow<'a> {
        let (known, player) = (&self.known, &self.known[seat]);
        let notes = [
            player.resigned.then(|| "resigned".into()),
            known.has_laid_low(seat).then(|| "Laid Low".into()),
            known.has_nod(&self.settings, seat).then(|| "the Nod".into()),
            (player.marks > 0).then(|| words::count(player.marks, "Mark")),
            (known.rat.as_ref() == Some(seat)).then(|| "the Rat Card".into()),
            (player.welshers > 0).then(|| words::count(player.welshers, "Welsher card")),
        ];
        SeatRow {
            seat,
            mob: player.mob,
            cash: dollars(player.cash),
            ledger: player.ledger,
            influence: known.influence(seat),
            respect: known.respect(&self.settings, seat),
            notes: notes.into_iter().flatten().collect(),
        }
    }

    fn district_row(&self, name: District) -> Option<DistrictRow<'_>> {
        let (holder, crew, stock) = (self.known.holder(name), self.known.garrison(name), self.known.districts[name]);
        (holder.is_some() || !stock.is_empty()).then(|| DistrictRow {
            name,
            title: name.to_string(),
            borough: words::capitalised(&name.borough().to_string()),
            venue: name.venue().to_string(),
            still: name.still(),
            owner: holder.map(|(seat, _)| seat),
            runners: crew.runners,
            boss: crew.boss,
            safehouse: holder.is_some_and(|(_, player)| player.safehouse == Some(name)),
            moonshine: stock.moonshine,
            rum: stock.rum,
        })
    }
}

fn job_row(job: Job, holder: Option<&Seat>) -> JobRow<'_> {
    JobRow { name: job, respect: job.respect(), stake: job.stake(), task: job.task(), holder }
}

fn die_rows(Chair { settings, kingdom, me, .. }: Chair) -> Vec<DieRow> {
    let mut pool = kingdom.pool.clone();
    pool.sort_unstable();
    let row = |alike: &[u32]| {
        let still = kingdom.mash + alike.first()?;
        let fired = me.stills(still).chain(me.split(settings, still, &[]));
        let brews = words::list(fired.map(|district| format!("{} in {district}", me.crew(district).muscle(settings))));
        Some(DieRow { face: *alike.first()?, count: alike.len(), still, brews })
    };
    pool.chunk_by(u32::eq).filter_map(row).collect()
}
