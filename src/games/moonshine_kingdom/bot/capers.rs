//! How a bot judges a Job, and its next Play towards one.

use std::collections::BTreeSet;

use super::super::choices::Chair;
use super::super::city::{Borough, District, Venue};
use super::super::jobs::{Job, Kind, Test};
use super::super::pieces::{Barrels, Crew};
use super::super::plays::{Amount, Play, Way};

/// The sizes that a Job's tests ask for.
#[derive(Clone, Copy, Default)]
struct Needs {
    barrels: u32,
    rum: u32,
    runners: u32,
}

impl Needs {
    fn of(job: Job) -> Self {
        job.tests().iter().fold(Self::default(), |needs, test| match *test {
            Test::Barrels(barrels) => Self { barrels, ..needs },
            Test::Rum(rum) => Self { barrels: rum, rum, ..needs },
            Test::Runners(runners) => Self { runners, ..needs },
            _ => needs,
        })
    }

    /// The barrels of a stock that count.
    fn count(self, job: Job, stock: Barrels) -> u32 {
        match job.kind() {
            Kind::Trade => stock.moonshine,
            _ if self.rum > 0 => stock.rum,
            _ => stock.total(),
        }
    }
}

impl Chair<'_> {
    /// Where a Job could be done as things stand.
    fn sites(self, job: Job) -> Vec<District> {
        let Self { kingdom, seat, me, .. } = self;
        let open = |site: &District| match job.kind() {
            Kind::Seize | Kind::Kill => kingdom.is_hostile(seat, *site) && self.suits(job, *site),
            Kind::Takeover | Kind::Raze => kingdom.rivals(seat).any(|(_, rival)| rival.safehouse == Some(*site)),
            Kind::Enter | Kind::Rise => kingdom.is_empty(*site),
            Kind::Sell => kingdom.is_safe(seat, *site) && matches!(site.venue(), Venue::Speakeasy | Venue::Society),
            Kind::Trade => kingdom.is_safe(seat, *site) && site.venue() == Venue::Dock,
            Kind::Secure => kingdom.is_safe(seat, *site) && me.safehouse != Some(*site),
            _ => kingdom.is_safe(seat, *site),
        };
        District::all().filter(|site| kingdom.is_among(seat, *site, job.sites())).filter(open).collect()
    }

    fn suits(self, job: Job, site: District) -> bool {
        let garrison = self.kingdom.garrison(site);
        job.tests().iter().all(|test| match *test {
            Test::NoSafehouse => self.kingdom.holder(site).is_some_and(|(_, holder)| holder.safehouse != Some(site)),
            Test::Boss => garrison.boss,
            Test::Kills(least) | Test::Defenders(least) => garrison.size() >= least,
            Test::Unseized => garrison.size() > 2,
            Test::Rum(_) => false,
            _ => true,
        })
    }

    /// Respect for the trouble: 0 if it sees no way to do the Job.
    pub fn promise(self, job: Job) -> u32 {
        let Needs { barrels, rum, runners } = Needs::of(job);
        let trouble = match job.kind() {
            _ if self.sites(job).is_empty() => return 0,
            Kind::Rise if self.me.boss.is_some() => return 0,
            Kind::Recruit if self.kingdom.spare_runners(self.settings, self.seat) < runners => return 0,
            Kind::Rat => return 0,
            Kind::Seize | Kind::Kill | Kind::Takeover | Kind::Raze => {
                5 + 3 * self.sites(job).into_iter().map(|site| self.kingdom.garrison(site).size()).min().unwrap_or(0)
            }
            Kind::Extort => 6,
            _ => 2 + barrels + rum + runners / 2,
        };
        10 * job.respect() / trouble
    }

    /// Whether it should keep its barrels for a Job.
    pub fn is_hoarding(self) -> bool {
        self.me.jobs.iter().any(|job| Needs::of(*job).barrels > 0 && self.promise(*job) > 0)
    }

    pub fn work_on(self, job: Job) -> Option<Play> {
        let (sites, needs) = (self.sites(job), Needs::of(job));
        let enough = |site: &&District| needs.count(job, self.stock(**site)) >= needs.barrels;
        let ready = sites.iter().find(enough).copied();
        let play = match (job.kind(), ready) {
            (Kind::Seize | Kind::Kill | Kind::Takeover | Kind::Raze, _) => {
                self.campaign(&sites, job.kind() == Kind::Takeover)
            }
            (Kind::Extort, _) => self.spread(),
            (Kind::Enter, _) => self.scout(&sites),
            (Kind::Rise, _) => sites.first().copied().map(Play::Rise),
            (Kind::Rat, _) => None,
            (Kind::Recruit, _) if self.me.safehouse.is_some_and(|house| sites.contains(&house)) => {
                Some(Play::Recruit(needs.runners))
            }
            (Kind::Recruit | Kind::Secure, Some(site)) => Some(Play::Secure(site)),
            (Kind::Sell, Some(site)) => self.sale(site),
            (Kind::Trade, Some(site)) => Some(Play::Trade(site, Amount::All)),
            (Kind::Haul, _) => self.haul(job, &sites),
            _ => self.stock_up(job, &sites),
        };
        play.filter(|play| self.may(play))
    }

    /// Gathers a Job's barrels at one of these Districts, once it has enough in all.
    fn stock_up(self, job: Job, sites: &[District]) -> Option<Play> {
        let needs = Needs::of(job);
        match self.all_stock() {
            all if needs.count(job, all) >= needs.barrels => self.gather(sites, |stock| needs.count(job, stock)),
            all if needs.rum > 0 && all.moonshine > 0 => {
                let docks: Vec<District> = self.me.turf().filter(|district| district.venue() == Venue::Dock).collect();
                let trade = docks.iter().find_map(|dock| self.sale(*dock));
                trade.or_else(|| self.gather(&docks, |stock| stock.moonshine))
            }
            _ => None,
        }
    }

    fn haul(self, job: Job, sites: &[District]) -> Option<Play> {
        let Self { kingdom, seat, me, .. } = self;
        let needs = Needs::of(job);
        let allowed = |from: District| {
            job.tests().iter().all(|test| !matches!(test, Test::From(starts) if !kingdom.is_among(seat, from, starts)))
        };
        let goal = |from: District| sites.iter().copied().find(|to| from.connects(*to));
        let starts: Vec<District> = District::all()
            .filter(|from| allowed(*from) && goal(*from).is_some() && kingdom.is_safe(seat, *from))
            .collect();
        let Some(&from) = starts.iter().find(|from| needs.count(job, self.stock(**from)) >= needs.barrels) else {
            return self.stock_up(job, &starts);
        };
        let escort = if me.controls(goal(from)?) { Crew::default() } else { me.crew(from).losses(1) };
        self.trip(Way::Move, from, goal(from)?, escort, self.stock(from))
    }

    /// A District in every Borough, then `extort`.
    fn spread(self) -> Option<Play> {
        let held: BTreeSet<Borough> = self.me.turf().map(District::borough).collect();
        if held.len() == Borough::ALL.len() {
            return Some(Play::Extort);
        }
        let new = |to: &District| !held.contains(&to.borough()) && self.kingdom.is_empty(*to);
        let goals: Vec<District> = District::all().filter(new).collect();
        let distances = self.distances(&goals);
        let spares = |from: &District| {
            self.me.runners[*from] > 0
                && from.borough().districts().map(|near| self.me.crew(near).size()).sum::<u32>() > 1
        };
        let from = self.me.turf().filter(spares).min_by_key(|from| distances.from(*from))?;
        self.march(from, super::routes::RUNNER, &goals)
    }
}
