//! The names of worlds, and the pairs that alliances and routes join.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::Seat;

/// A world may be named after a seat, so its name matches and sorts as a seat's does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WorldName(Seat);

impl WorldName {
    pub fn new(name: &str) -> Self {
        Self(Seat::new(name))
    }

    pub fn after(seat: &Seat) -> Self {
        Self(seat.clone())
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl fmt::Display for WorldName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub type Alliance = Pair<Seat>;
pub type Route = Pair<WorldName>;

/// Two names in name order. As a fact it is `"a/b"`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair<T>([T; 2]);

impl<T: Ord + Clone> Pair<T> {
    pub fn of(one: &T, other: &T) -> Self {
        Self([one.min(other).clone(), one.max(other).clone()])
    }

    pub fn ends(&self) -> &[T; 2] {
        &self.0
    }

    pub fn has(&self, end: &T) -> bool {
        self.0.contains(end)
    }

    /// The other end, if `end` is one.
    pub fn beyond(&self, end: &T) -> Option<&T> {
        self.0.iter().find(|other| *other != end).filter(|_| self.has(end))
    }
}

/// "ceres and dione".
impl<T: fmt::Display> fmt::Display for Pair<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", self.0[0], self.0[1])
    }
}

impl<T: fmt::Display> Serialize for Pair<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}/{}", self.0[0], self.0[1]))
    }
}

impl<'de, T: Ord + Clone + Deserialize<'de>> Deserialize<'de> for Pair<T> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        use serde::de::{Error, IntoDeserializer};
        let text = String::deserialize(from)?;
        let ends = text.split('/').map(|end| T::deserialize(end.trim().into_deserializer()));
        match ends.collect::<Result<Vec<T>, D::Error>>()?.as_slice() {
            [one, other] if one != other => Ok(Self::of(one, other)),
            _ => Err(D::Error::custom(format!("'{text}' is not two different names, written as a/b"))),
        }
    }
}
