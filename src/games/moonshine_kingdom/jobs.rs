//! The table of Jobs (9).

use std::fmt;

use serde::{Deserialize, Serialize};

use super::city::{Borough, District, Venue};
use crate::engine::words;

/// A row of the table. Jobs sort in its order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Job(usize);

/// The kind of deed that a Job asks for (9.2).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Haul,
    Enter,
    Sell,
    Trade,
    Recruit,
    Secure,
    Rise,
    Extort,
    Seize,
    Takeover,
    Raze,
    Kill,
    Rat,
}

/// Where it may be done (9.3).
#[derive(Clone, Copy)]
pub enum Site {
    Any,
    At(District),
    Type(Venue),
    In(Borough),
    River,
    Pressure(u32, u32),
    OwnWard,
    RivalWard,
    RivalHome,
    BesideRival,
}

/// What else must hold (9.4). Numbers are minimums.
#[derive(Clone, Copy)]
pub enum Test {
    Barrels(u32),
    Rum(u32),
    From(&'static [Site]),
    Runners(u32),
    Kills(u32),
    Boss,
    Unseized,
    Boroughs(u32),
    Empty,
    NoSafehouse,
    Defenders(u32),
}

/// Its name, Respect, kind, sites and tests, and those in words.
struct Card(&'static str, u32, Kind, &'static [Site], &'static [Test], &'static str);

#[rustfmt::skip]
static TABLE: [Card; 32] = {
    use {Borough::*, District::*, Kind::*, Site::*, Test::*, Venue::*};
    const BRIDGE: &[Site] = &[At(FivePoints), At(Williamsburg)];
    [
        Card("bridge-haul", 1, Haul, BRIDGE, &[Barrels(4), From(BRIDGE)],
            "Move 4 barrels at once between Five Points and Williamsburg."),
        Card("next-door", 1, Secure, &[BesideRival], &[], "Secure a land neighbour of a rival's Safehouse."),
        Card("staten-hire", 1, Recruit, &[At(Stapleton)], &[Runners(4)], "Recruit 4 Runners at once in Stapleton."),
        Card("coney-sale", 1, Sell, &[At(ConeyIsland)], &[Barrels(4)], "Unload 4 barrels at once in Coney Island."),
        Card("new-boss", 1, Rise, &[Type(Ward)], &[Empty], "Have your Boss rise in an Empty Ward."),
        Card("staten-base", 1, Secure, &[In(Staten)], &[Barrels(4)],
            "Secure a Staten Island District where 4 barrels lie."),
        Card("dock-grab", 1, Seize, &[Type(Dock)], &[NoSafehouse], "Seize a Dock that had no Safehouse."),
        Card("westside-trade", 1, Trade, &[At(WestSide)], &[Barrels(3)], "Trade 3 barrels at once in West Side."),
        Card("harlem-sale", 1, Sell, &[At(EastHarlem)], &[Barrels(3)], "Unload 3 barrels at once in East Harlem."),
        Card("bay-haul", 1, Haul, &[At(Jamaica), At(Canarsie)], &[Barrels(4), From(&[Type(Dock)])],
            "Move 4 barrels at once from a Dock to Jamaica or Canarsie."),
        Card("move-in", 1, Enter, &[RivalHome], &[Empty],
            "Move Mobsters into an Empty District of a rival's home Borough."),
        Card("river-sale", 1, Sell, &[River], &[Barrels(4)],
            "Unload 4 barrels at once in East Harlem, Astoria, Williamsburg or Red Hook."),
        Card("redhook-rum", 3, Haul, &[At(RedHook)], &[Rum(3)], "Move 3 Rum at once into Red Hook."),
        Card("staten-trade", 3, Trade, &[In(Staten)], &[Barrels(4)],
            "Trade 4 barrels at once in Westerleigh or Tottenville."),
        Card("house-grab", 3, Takeover, &[Any], &[], "Take over a rival's Safehouse."),
        Card("still-grab", 3, Seize, &[Pressure(5, 6)], &[NoSafehouse],
            "Seize a District whose Still is 6, 7 or 8, and that had no Safehouse."),
        Card("own-raid", 3, Rat, &[Pressure(1, 2)], &[],
            "Rat, so that a Squad enters a District of yours whose Still is 2, 3, 11 or 12."),
        Card("tenderloin-sale", 3, Sell, &[At(Tenderloin)], &[Barrels(6)], "Unload 6 barrels at once in Tenderloin."),
        Card("fordham-haul", 3, Haul, &[At(Fordham)], &[Barrels(6)], "Move 6 barrels at once into Fordham."),
        Card("flushing-sale", 3, Sell, &[At(Flushing)], &[Barrels(6)], "Unload 6 barrels at once in Flushing."),
        Card("home-haul", 3, Haul, &[OwnWard], &[Barrels(6)], "Move 6 barrels at once into your home Borough's Ward."),
        Card("astoria-base", 3, Secure, &[At(Astoria)], &[], "Secure Astoria."),
        Card("river-kills", 3, Kill, &[River], &[Kills(2), Unseized],
            "Invade East Harlem, Astoria, Williamsburg or Red Hook and kill 2 Mobsters, without Seizing it."),
        Card("rum-landing", 3, Seize, &[Type(Dock)], &[Rum(4), From(&[In(Staten)])],
            "Seize a Dock, coming from Staten Island with 4 Rum."),
        Card("society-sale", 5, Sell, &[Type(Society)], &[Rum(8)], "Unload 8 Rum at once in High Society."),
        Card("queens-boss", 5, Kill, &[In(Queens)], &[Boss], "Invade a District of Queens and kill a Boss there."),
        Card("bronx-storm", 5, Seize, &[In(Bronx)], &[Defenders(5)],
            "Seize a District of the Bronx that 5 Mobsters defended."),
        Card("five-boroughs", 5, Extort, &[Any], &[Boroughs(5)],
            "Extort while you Control a District in all 5 Boroughs."),
        Card("manhattan-raze", 5, Raze, &[In(Manhattan)], &[], "Raze or Torch a rival's Safehouse in Manhattan."),
        Card("brooklyn-kills", 5, Kill, &[In(Brooklyn)], &[Kills(5)],
            "Invade a District of Brooklyn and kill 5 Mobsters in the one fight."),
        Card("society-base", 5, Secure, &[Type(Society)], &[Rum(4)], "Secure a High Society District where 4 Rum lie."),
        Card("ward-hire", 5, Recruit, &[RivalWard], &[Runners(4)],
            "Recruit 4 Runners at once in the Ward of a rival's home Borough."),
    ]
};

impl Job {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len()).map(Self)
    }

    fn card(self) -> &'static Card {
        &TABLE[self.0]
    }

    pub fn name(self) -> &'static str {
        self.card().0
    }

    pub fn respect(self) -> u32 {
        self.card().1
    }

    /// The markers that its holder puts up (9.1).
    pub fn stake(self) -> u32 {
        self.respect().div_ceil(2)
    }

    pub fn kind(self) -> Kind {
        self.card().2
    }

    pub fn sites(self) -> &'static [Site] {
        self.card().3
    }

    pub fn tests(self) -> &'static [Test] {
        self.card().4
    }

    pub fn task(self) -> &'static str {
        self.card().5
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl From<Job> for String {
    fn from(job: Job) -> Self {
        job.name().into()
    }
}

impl TryFrom<String> for Job {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let found = Self::all().find(|job| job.name().eq_ignore_ascii_case(&name));
        found.ok_or_else(|| words::unknown("Job", &name, Self::all().map(Self::name)))
    }
}
