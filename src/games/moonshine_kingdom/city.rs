//! The board (4): New York's Districts, and how they connect.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::Display;

/// In table order, which settles ties. It is shown as "Throggs Neck".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[strum(serialize_all = "title_case")]
#[rustfmt::skip]
pub enum District {
    FivePoints, SugarHill, EastHarlem, Tenderloin, WestSide, Bowery,
    HuntsPoint, MorrisPark, Belmont, Fordham, ThroggsNeck,
    Corona, RichmondHill, Astoria, Flushing, Whitestone, Jamaica,
    Brownsville, Williamsburg, ConeyIsland, RedHook, Canarsie,
    Stapleton, Westerleigh, Tottenville,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
pub enum Borough {
    Manhattan,
    #[strum(to_string = "the Bronx")]
    Bronx,
    Queens,
    Brooklyn,
    #[strum(to_string = "Staten Island")]
    Staten,
}

/// A District's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Venue {
    Ward,
    #[strum(to_string = "High Society")]
    Society,
    Speakeasy,
    Dock,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Note {
    Start,
    Inland,
    River,
}

/// The District, its Borough, type, Still, notes and land neighbours.
struct Row(District, Borough, Venue, u32, &'static [Note], &'static [District]);

const DISTRICTS: usize = 25;

#[rustfmt::skip]
static TABLE: [Row; DISTRICTS] = {
    use {Borough::*, District::*, Note::*, Venue::*};
    [
        Row(FivePoints, Manhattan, Ward, 10, &[], &[EastHarlem, Tenderloin, Bowery, Williamsburg]),
        Row(SugarHill, Manhattan, Society, 7, &[], &[EastHarlem, WestSide, Belmont]),
        Row(EastHarlem, Manhattan, Speakeasy, 12, &[River],
            &[FivePoints, SugarHill, Tenderloin, WestSide, HuntsPoint, Astoria]),
        Row(Tenderloin, Manhattan, Speakeasy, 8, &[Start], &[FivePoints, EastHarlem, WestSide]),
        Row(WestSide, Manhattan, Dock, 11, &[], &[SugarHill, EastHarlem, Tenderloin]),
        Row(Bowery, Manhattan, Dock, 9, &[Start], &[FivePoints, RedHook]),
        Row(HuntsPoint, Bronx, Ward, 9, &[], &[EastHarlem, Belmont, Fordham, ThroggsNeck, Astoria]),
        Row(MorrisPark, Bronx, Society, 7, &[], &[Fordham, ThroggsNeck]),
        Row(Belmont, Bronx, Speakeasy, 11, &[], &[SugarHill, HuntsPoint, Fordham]),
        Row(Fordham, Bronx, Speakeasy, 8, &[Start, Inland], &[HuntsPoint, MorrisPark, Belmont, ThroggsNeck]),
        Row(ThroggsNeck, Bronx, Dock, 10, &[Start], &[HuntsPoint, MorrisPark, Fordham]),
        Row(Corona, Queens, Ward, 4, &[Inland], &[RichmondHill, Astoria, Flushing, Brownsville, Williamsburg]),
        Row(RichmondHill, Queens, Society, 7, &[Inland], &[Corona, Flushing, Jamaica, Brownsville]),
        Row(Astoria, Queens, Speakeasy, 2, &[River],
            &[EastHarlem, HuntsPoint, Corona, Flushing, Whitestone, Williamsburg]),
        Row(Flushing, Queens, Speakeasy, 6, &[Start, Inland], &[Corona, RichmondHill, Astoria, Whitestone]),
        Row(Whitestone, Queens, Dock, 5, &[Start], &[Astoria, Flushing]),
        Row(Jamaica, Queens, Dock, 3, &[], &[RichmondHill, Brownsville]),
        Row(Brownsville, Brooklyn, Ward, 5, &[], &[Corona, RichmondHill, Jamaica, Williamsburg, RedHook, Canarsie]),
        Row(Williamsburg, Brooklyn, Society, 7, &[River], &[FivePoints, Corona, Astoria, Brownsville, RedHook]),
        Row(ConeyIsland, Brooklyn, Speakeasy, 3, &[], &[RedHook, Canarsie]),
        Row(RedHook, Brooklyn, Speakeasy, 6, &[Start, River],
            &[Bowery, Brownsville, Williamsburg, ConeyIsland, Canarsie]),
        Row(Canarsie, Brooklyn, Dock, 4, &[Start], &[Brownsville, ConeyIsland, RedHook]),
        Row(Stapleton, Staten, Ward, 6, &[], &[Westerleigh, Tottenville]),
        Row(Westerleigh, Staten, Dock, 2, &[], &[Stapleton]),
        Row(Tottenville, Staten, Dock, 4, &[], &[Stapleton]),
    ]
};

impl District {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        TABLE.iter().map(|row| row.0)
    }

    /// In one word, as facts and filed orders have it.
    pub fn key(self) -> String {
        format!("{self:?}")
    }

    fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }

    pub fn borough(self) -> Borough {
        self.row().1
    }

    pub fn venue(self) -> Venue {
        self.row().2
    }

    pub fn still(self) -> u32 {
        self.row().3
    }

    pub fn is(self, note: Note) -> bool {
        self.row().4.contains(&note)
    }

    /// In table order.
    pub fn land(self) -> &'static [Self] {
        self.row().5
    }

    pub fn pressure(self) -> u32 {
        6 - self.still().abs_diff(7)
    }

    pub fn connects(self, other: Self) -> bool {
        self.land().contains(&other) || self != other && self.venue() == Venue::Dock && other.venue() == Venue::Dock
    }

    /// In table order.
    pub fn connected(self) -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(move |other| self.connects(*other))
    }
}

impl Borough {
    pub const ALL: [Self; 5] = [Self::Manhattan, Self::Bronx, Self::Queens, Self::Brooklyn, Self::Staten];
    /// Those that can be a home. Each has a Squad.
    pub const HOMES: [Self; 4] = [Self::Manhattan, Self::Bronx, Self::Queens, Self::Brooklyn];

    pub fn districts(self) -> impl Iterator<Item = District> {
        District::all().filter(move |district| district.borough() == self)
    }

    pub fn find(self, venue: Venue) -> Option<District> {
        self.districts().find(|district| district.venue() == venue)
    }
}

/// A value for every District. As facts, it is a group with the Districts' names.
#[derive(Clone, Default)]
pub struct PerDistrict<T>([T; DISTRICTS]);

impl<T> PerDistrict<T> {
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }
}

impl<T> Index<District> for PerDistrict<T> {
    type Output = T;

    fn index(&self, district: District) -> &T {
        &self.0[district as usize]
    }
}

impl<T> IndexMut<District> for PerDistrict<T> {
    fn index_mut(&mut self, district: District) -> &mut T {
        &mut self.0[district as usize]
    }
}

impl<T: Serialize> Serialize for PerDistrict<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(District::all().zip(&self.0))
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for PerDistrict<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut all = Self::default();
        for (district, value) in BTreeMap::<District, T>::deserialize(from)? {
            all[district] = value;
        }
        Ok(all)
    }
}
