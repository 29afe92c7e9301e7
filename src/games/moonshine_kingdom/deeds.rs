//! What a Play did, and the Jobs that this completes (9).

use super::city::{District, Note, Venue};
use super::events::Hustle;
use super::jobs::{Job, Kind, Site, Test};
use super::pieces::{Barrels, Crew};
use super::run::Run;
use super::state::Kingdom;
use crate::engine::Seat;

/// What the tests of 9.4 ask about a deed.
#[derive(Clone, Copy, Default)]
pub struct Deed {
    /// `None` only for `extort`.
    pub at: Option<District>,
    pub from: Option<District>,
    pub barrels: Barrels,
    pub hired: u32,
    pub kills: u32,
    pub boss_killed: bool,
    pub seized: bool,
    pub boroughs: u32,
    pub was_empty: bool,
    pub had_safehouse: bool,
    pub defenders: u32,
}

impl Deed {
    pub fn at(district: District) -> Self {
        Self { at: Some(district), ..Self::default() }
    }
}

impl Kingdom {
    pub fn is_among(&self, seat: &Seat, district: District, sites: &[Site]) -> bool {
        let is_ward = district.venue() == Venue::Ward;
        let rival_home = || self.rivals(seat).any(|(_, rival)| rival.home == district.borough());
        sites.iter().any(|site| match *site {
            Site::Any => true,
            Site::At(place) => district == place,
            Site::Type(venue) => district.venue() == venue,
            Site::In(borough) => district.borough() == borough,
            Site::River => district.is(Note::River),
            Site::Pressure(lowest, highest) => (lowest..=highest).contains(&district.pressure()),
            Site::OwnWard => is_ward && district.borough() == self[seat].home,
            Site::RivalWard => is_ward && rival_home(),
            Site::RivalHome => rival_home(),
            Site::BesideRival => {
                self.rivals(seat).filter_map(|(_, rival)| rival.safehouse).any(|house| house.land().contains(&district))
            }
        })
    }

    fn fulfils(&self, seat: &Seat, deed: &Deed, job: Job) -> bool {
        let passes = |test: &Test| match *test {
            Test::Barrels(least) => deed.barrels.total() >= least,
            Test::Rum(least) => deed.barrels.rum >= least,
            Test::From(sites) => deed.from.is_some_and(|from| self.is_among(seat, from, sites)),
            Test::Runners(least) => deed.hired >= least,
            Test::Kills(least) => deed.kills >= least,
            Test::Boss => deed.boss_killed,
            Test::Unseized => !deed.seized,
            Test::Boroughs(least) => deed.boroughs >= least,
            Test::Empty => deed.was_empty,
            Test::NoSafehouse => !deed.had_safehouse,
            Test::Defenders(least) => deed.defenders >= least,
        };
        deed.at.is_none_or(|at| self.is_among(seat, at, job.sites())) && job.tests().iter().all(passes)
    }
}

impl Run<'_> {
    /// Judges a deed as it happens, since it counts even if it is undone before the Play ends.
    pub fn did(&mut self, seat: &Seat, kind: Kind, deed: Deed) {
        let met = Job::all().filter(|job| job.kind() == kind && self.kingdom.fulfils(seat, &deed, *job));
        let met: Vec<Job> = met.collect();
        self.kingdom.deeds.extend(met);
    }

    /// A leg (9.2), just before it arrives.
    pub fn leg(&mut self, seat: &Seat, from: Option<District>, to: District, crew: Crew, barrels: Barrels) {
        let deed = Deed { from, barrels, was_empty: self.kingdom.is_empty(to), ..Deed::at(to) };
        if !barrels.is_empty() {
            self.did(seat, Kind::Haul, deed);
        }
        if !crew.is_empty() {
            self.did(seat, Kind::Enter, deed);
        }
    }

    pub fn complete_jobs(&mut self, seat: &Seat) {
        let deeds = std::mem::take(&mut self.kingdom.deeds);
        let completed: Vec<Job> = self.kingdom[seat].jobs.extract_if(.., |job| deeds.contains(job)).collect();
        for job in completed {
            self.kingdom[seat].reserves += job.stake();
            self.kingdom[seat].done.push(job);
            let respect = self.kingdom.respect(self.settings, seat);
            self.tell(Hustle::Completed { seat: seat.clone(), job, respect });
        }
    }
}
