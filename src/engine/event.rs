//! What happened in a step, and who may hear of it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Seat, Viewer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    Public,
    Seats(Vec<Seat>),
    Gm,
}

impl Audience {
    pub fn includes(&self, viewer: &Viewer) -> bool {
        match (self, viewer) {
            (Self::Public, _) | (_, Viewer::Gm) => true,
            (Self::Seats(seats), Viewer::Seat(seat)) => seats.contains(seat),
            _ => false,
        }
    }
}

/// Collects a game's own typed events while it resolves.
pub struct Log<E>(Vec<(Audience, E)>);

impl<E> Default for Log<E> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<E> Log<E> {
    pub fn public(&mut self, event: E) {
        self.0.push((Audience::Public, event));
    }

    pub fn private(&mut self, seat: &Seat, event: E) {
        self.shared([seat.clone()], event);
    }

    pub fn shared(&mut self, seats: impl IntoIterator<Item = Seat>, event: E) {
        self.0.push((Audience::Seats(seats.into_iter().collect()), event));
    }

    pub fn gm(&mut self, event: E) {
        self.0.push((Audience::Gm, event));
    }

    pub fn into_entries(self) -> Vec<(Audience, E)> {
        self.0
    }
}

/// An event in words. It must say no more than the event's whole audience may know.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Story {
    /// One or more full sentences.
    pub text: String,
    /// News value, 0 to 100. A digest leads with the weightiest, and leaves 0 to the small print.
    pub weight: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headline: Option<String>,
    /// The seat whose own order or affairs this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Seat>,
    /// The seats that it was done to. They get a sheet even after a quiet step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub against: Vec<Seat>,
}

impl Story {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn weight(self, weight: u8) -> Self {
        Self { weight, ..self }
    }

    pub fn headline(self, headline: impl Into<String>) -> Self {
        Self { headline: Some(headline.into()), ..self }
    }

    pub fn by(self, seat: &Seat) -> Self {
        Self { by: Some(seat.clone()), ..self }
    }

    pub fn against<'a>(mut self, seats: impl IntoIterator<Item = &'a Seat>) -> Self {
        self.against.extend(seats.into_iter().cloned());
        self
    }
}

/// An event as the journal keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub audience: Audience,
    pub story: Story,
    /// The game's own event, for its templates.
    pub detail: Value,
}
