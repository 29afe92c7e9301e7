//! How a GM wants one game run. The rules' own numbers are its settings, and live in the rulebook.

use std::str::FromStr;

use chrono::TimeDelta;
use chrono_tz::Tz;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Schedule;
use super::when::{self, Span};
use crate::engine::{About, facts, words};
use crate::letter::Address;
use crate::store::Time;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Policy {
    pub schedule: Schedule,
    pub timezone: Tz,
    pub time_limits: bool,
    pub gap: Option<Span>,
    pub reminders: Vec<Span>,
    pub grace: Span,
    pub early: bool,
    pub cooling_off: Span,
    pub misses: u32,
    pub absence: Span,
    pub digest: Option<Schedule>,
    pub lists: Vec<Address>,
    pub press: bool,
    pub say: bool,
    pub anonymous: bool,
    pub join: Admission,
    pub seats: Option<usize>,
    pub autostart: bool,
    pub review: bool,
    pub blind: bool,
    #[serde(default = "on")]
    pub listed: bool,
    #[serde(default)]
    pub draws: Draws,
    #[serde(default = "usual_count_gap")]
    pub count_gap: Span,
    #[serde(default = "usual_batch_gap")]
    pub batch_gap: Span,
}

/// How many of those still in the game must vote for a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Draws {
    Off,
    #[default]
    Unanimous,
    Majority,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Admission {
    Open,
    Approval,
    Closed,
}

const KEYS: [(&str, &str); 24] = [
    ("schedule", "when deadlines fall: \"friday 18:00\", \"daily 17:00\", a crontab line, or manual"),
    ("timezone", "the zone of the schedule, and of every time that players read"),
    ("time-limits", "whether a step to which the rules give its own length keeps it, whatever the schedule"),
    ("gap", "the least time before a scheduled deadline; auto is half the schedule's period, at most a day"),
    ("reminders", "how long before the deadline those who need it are reminded"),
    ("grace", "how much longer a step waits, once, for missing orders"),
    ("early", "whether a step runs early once everyone has written 'ready'"),
    ("cooling-off", "the wait before a step that awaited several seats runs early"),
    ("misses", "missed steps in a row before the GM is told and the seat is offered on; 0 for never"),
    ("absence", "how long each seat may be away in the whole game"),
    ("digest", "a schedule for digests; auto sends one whenever the rules have one"),
    ("lists", "further addresses that get each digest, such as a mailing list's"),
    ("press", "whether players may write to each other"),
    ("say", "whether players may write in the digest"),
    ("anonymous", "whether they may do either without their name"),
    ("join", "who may join by mail: open, approval or closed"),
    ("seats", "how many may sit down; auto is as many as the rules allow"),
    ("autostart", "whether the game starts by itself when full"),
    ("review", "whether each step's mail waits for the GM's approval"),
    ("listed", "whether the game is in the public archive, and is offered to strangers who ask for help"),
    ("blind", "whether a GM who plays, and the command line, are shown no orders or secrets"),
    ("draws", "who must vote for a draw: unanimous or majority; off allows none"),
    ("count-gap", "in a game with open orders, the least time between counts in its thread, unless one is asked for"),
    ("batch-gap", "in a game with open orders, the least time between mails of its public talk and orders"),
];

impl Policy {
    pub fn usual(about: &About) -> Result<Self, String> {
        Ok(Self {
            schedule: about.schedule.parse()?,
            timezone: when::zone(&about.timezone)?,
            time_limits: true,
            gap: None,
            reminders: vec![Span(TimeDelta::hours(24)), Span(TimeDelta::hours(2))],
            grace: Span::default(),
            early: true,
            cooling_off: Span(TimeDelta::minutes(10)),
            misses: 2,
            absence: Span(TimeDelta::days(14)),
            digest: None,
            lists: Vec::new(),
            press: true,
            say: true,
            anonymous: false,
            join: Admission::Open,
            seats: None,
            autostart: false,
            review: false,
            blind: false,
            listed: true,
            draws: Draws::default(),
            count_gap: usual_count_gap(),
            batch_gap: usual_batch_gap(),
        })
    }

    /// Gives the key's own spelling.
    pub fn set(&mut self, key: &str, value: &str) -> Result<String, String> {
        let (key, value) = (key.trim().to_lowercase().replace('_', "-"), value.trim());
        let number = || value.parse::<u16>().map_err(|_| format!("'{value}' is not a whole number."));
        let auto = value.eq_ignore_ascii_case("auto");
        match key.as_str() {
            "schedule" => self.schedule = value.parse()?,
            "timezone" => self.timezone = when::zone(value)?,
            "time-limits" => self.time_limits = switch(value)?,
            "gap" => self.gap = (!auto).then(|| value.parse()).transpose()?,
            "reminders" => self.reminders = several(value)?,
            "grace" => self.grace = value.parse()?,
            "early" => self.early = switch(value)?,
            "cooling-off" => self.cooling_off = value.parse()?,
            "misses" => self.misses = number()?.into(),
            "absence" => self.absence = value.parse()?,
            "digest" => {
                self.digest = (!auto).then(|| value.parse()).transpose()?.filter(|it: &Schedule| !it.is_manual())
            }
            "lists" => self.lists = several(value)?,
            "press" => self.press = switch(value)?,
            "say" => self.say = switch(value)?,
            "anonymous" => self.anonymous = switch(value)?,
            "join" => self.join = one_of(value, "way to join", ["open", "approval", "closed"])?,
            "seats" => self.seats = (!auto).then(number).transpose()?.map(usize::from),
            "autostart" => self.autostart = switch(value)?,
            "review" => self.review = switch(value)?,
            "listed" => self.listed = switch(value)?,
            "blind" => self.blind = switch(value)?,
            "draws" => self.draws = one_of(value, "rule for draws", ["unanimous", "majority", "off"])?,
            "count-gap" => self.count_gap = value.parse()?,
            "batch-gap" => self.batch_gap = value.parse()?,
            _ => return Err(words::unknown("policy", &key, KEYS.map(|(key, _)| key))),
        }
        Ok(key)
    }

    /// Each key with its value, as [`Self::set`] would take it, and what it means.
    pub fn describe(&self) -> Vec<(&'static str, String, &'static str)> {
        let values = facts::json(self);
        KEYS.iter().map(|(key, help)| (*key, values.get(key).map(typed).unwrap_or_default(), *help)).collect()
    }

    /// The next three times on the schedule, as players would read them.
    pub fn coming(&self, now: Time) -> Vec<String> {
        self.schedule.all_after(now, self.timezone, 3).into_iter().map(|time| when::tell(time, self.timezone)).collect()
    }

    /// The first scheduled time that leaves players the minimum gap, and is no sooner than `earliest`.
    pub fn scheduled(&self, now: Time, earliest: Time) -> Option<Time> {
        let usual = || Some((self.schedule.period(now, self.timezone)? / 2).min(TimeDelta::days(1)));
        let gap = self.gap.map(|gap| gap.0).or_else(usual)?;
        self.schedule.after((now + gap).max(earliest - TimeDelta::seconds(1)), self.timezone)
    }
}

fn usual_count_gap() -> Span {
    Span(TimeDelta::minutes(15))
}

fn usual_batch_gap() -> Span {
    Span(TimeDelta::hours(2))
}

fn on() -> bool {
    true
}

fn switch(value: &str) -> Result<bool, String> {
    match value.to_lowercase().as_str() {
        "on" | "yes" | "true" => Ok(true),
        "off" | "no" | "false" => Ok(false),
        _ => Err(format!("Write on or off, not '{value}'.")),
    }
}

fn one_of<T: DeserializeOwned>(value: &str, noun: &str, choices: [&str; 3]) -> Result<T, String> {
    serde_json::from_value(value.to_lowercase().into()).map_err(|_| words::unknown(noun, value, choices))
}

fn several<T: FromStr<Err = String>>(value: &str) -> Result<Vec<T>, String> {
    let items = value.split(',').map(str::trim).filter(|item| !["", "none", "off"].contains(item));
    items.map(str::parse).collect()
}

fn typed(value: &Value) -> String {
    match value {
        Value::Null => "auto".into(),
        Value::Bool(on) => if *on { "on" } else { "off" }.into(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(typed).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
