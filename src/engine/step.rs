//! The open step, and what each viewer is told about it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Seat;

/// The step that is open. All of it is public.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// As it reads in a subject: "Turn 4", "Round 2: battles", "Day 3: red's play".
    pub title: String,
    /// Whom it waits for. The GM is [`Seat::gm`].
    pub awaiting: Vec<Seat>,
    pub close: Close,
    /// How long it lasts, where the rules say. Otherwise it ends at the game's next scheduled time.
    pub limit: Option<Duration>,
}

impl Step {
    /// The part of a title before its colon: "Day 3" of "Day 3: red's play".
    pub fn period(title: &str) -> &str {
        title.split_once(':').map_or(title, |(period, _)| period)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Close {
    AtDeadline,
    /// As soon as all who are awaited have answered, or else at the deadline.
    WhenAnswered,
}

/// Who is written to when a step has run. A report covers everything since the reader's last one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mailing {
    /// The digest, and a sheet for every seat.
    Full,
    /// No digest. Sheets only for the seats now awaited and those that something was done to.
    Quiet,
    /// As `Quiet`, but public news of what was done to a seat waits for that seat's next sheet.
    Sparing,
}

/// What is wanted of a viewer now. Welcomes, sheets, reminders and `status` all show it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Briefing {
    /// A sentence or two: "Send up to 3 actions."
    pub wanted: String,
    /// What happens if they stay silent.
    pub silence: String,
    /// Their position, a short line for each point.
    pub position: Vec<String>,
    pub warnings: Vec<String>,
    /// Orders that are legal for them now when sent together, ready to copy.
    pub examples: Vec<String>,
    /// The ids of the order forms that a welcome teaches them. With none, it lists the whole table.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forms: Vec<String>,
    /// For the GM only.
    pub questions: Vec<Question>,
}

impl Briefing {
    pub fn teaching(self, forms: impl IntoIterator<Item = &'static str>) -> Self {
        Self { forms: forms.into_iter().map(String::from).collect(), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    pub label: String,
    /// The question with its context, a paragraph an entry.
    pub text: Vec<String>,
    /// Alternative answers, ready to copy.
    pub answers: Vec<String>,
    pub silence: String,
}

/// One row of the public standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub seat: Seat,
    /// What the seat is called in reports.
    pub name: String,
    pub score: f64,
    /// A few words: "3 districts", "out".
    #[serde(default)]
    pub note: String,
}
