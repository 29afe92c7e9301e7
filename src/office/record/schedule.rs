//! When deadlines fall. The cron crate is not crontab, and mishandles clock changes, so it is kept behind this type.

use std::collections::BTreeSet;
use std::str::FromStr;

use chrono::{TimeDelta, Timelike, Weekday};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::when;
use crate::engine::words;
use crate::store::Time;

const MANUAL: &str = "manual";
/// By name, since the crate counts Sunday as 1.
const DAYS: [&str; 7] = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];

/// A crontab line, `friday 18:00`, `daily 17:00` or `manual`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schedule(String);

impl FromStr for Schedule {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let schedule = Self(words::single_spaced(typed).to_lowercase());
        if !schedule.is_manual() {
            let times = schedule.times()?;
            times
                .after(&Time::UNIX_EPOCH)
                .next()
                .ok_or_else(|| format!("The schedule '{typed}' never comes round."))?;
        }
        Ok(schedule)
    }
}

impl Schedule {
    pub fn is_manual(&self) -> bool {
        self.0 == MANUAL
    }

    /// The first scheduled time that is later than this one.
    pub fn after(&self, time: Time, zone: Tz) -> Option<Time> {
        self.all_after(time, zone, 1).pop()
    }

    pub fn all_after(&self, time: Time, zone: Tz, count: usize) -> Vec<Time> {
        let Ok(times) = self.times() else { return Vec::new() };
        // A time that the clocks skipped may have been moved past the present.
        let wall = time.with_timezone(&zone).naive_local() - TimeDelta::hours(2);
        let mut latest = time;
        let placed = times.after(&wall.and_utc()).filter_map(|wall| when::place(wall.naive_utc(), zone));
        placed
            .filter(|time| {
                *time > latest && {
                    latest = *time;
                    true
                }
            })
            .take(count)
            .collect()
    }

    /// The shortest time between two of the coming deadlines.
    pub fn period(&self, now: Time, zone: Tz) -> Option<TimeDelta> {
        let times = self.all_after(now, zone, 8);
        times.iter().zip(times.iter().skip(1)).map(|(one, next)| *next - *one).min()
    }

    fn times(&self) -> Result<cron::Schedule, String> {
        let unclear = || {
            format!(
                "'{}' is not a schedule. Write \"friday 18:00\", \"mon,thu 20:30\", \"daily 17:00\", \"manual\" \
                 or a crontab line of five fields.",
                self.0
            )
        };
        let typed = self.0.replace(", ", ",").replace(" and ", ",").replace(" pm", "pm").replace(" am", "am");
        let words: Vec<&str> = typed.split(' ').filter(|word| !["every", "at", "on"].contains(word)).collect();
        let line = match words[..] {
            [days, time] => {
                let time = when::time_of_day(time).ok_or_else(unclear)?;
                let days = weekdays(if ["daily", "day"].contains(&days) { "*" } else { days }).ok_or_else(unclear)?;
                format!("0 {} {} * * {days}", time.minute(), time.hour())
            }
            [_, _, day, _, weekday] if day != "*" && weekday != "*" => {
                return Err("A schedule may name days of the month or days of the week, but not both.".into());
            }
            [minute, hour, day, month, weekday] => {
                format!("0 {minute} {hour} {day} {month} {}", weekdays(weekday).ok_or_else(unclear)?)
            }
            _ => return Err(unclear()),
        };
        line.parse().map_err(|_| unclear())
    }
}

impl std::fmt::Display for Schedule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// Crontab's last field, as a list of names.
fn weekdays(field: &str) -> Option<String> {
    let day = |word: &str| {
        let named = word.parse::<Weekday>().or_else(|_| word.trim_end_matches('s').parse());
        named.map(|day| day.num_days_from_sunday()).ok().or_else(|| word.parse().ok().filter(|number| *number <= 7))
    };
    let mut days = BTreeSet::new();
    for part in field.split(',') {
        let (range, stride) = part.split_once('/').unwrap_or((part, "1"));
        let (first, last) = if range == "*" { ("0", "6") } else { range.split_once('-').unwrap_or((range, range)) };
        let (first, last) = (day(first)?, day(last)?);
        let range = first..=if last < first { last + 7 } else { last };
        days.extend(range.step_by(stride.parse().ok().filter(|stride| *stride > 0)?).map(|day| DAYS[day as usize % 7]));
    }
    Some(Vec::from_iter(days).join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next(schedule: &str, after: &str, count: usize) -> Vec<String> {
        let times =
            schedule.parse::<Schedule>().unwrap().all_after(after.parse().unwrap(), Tz::America__New_York, count);
        times.iter().map(|time| time.format("%a %d %H:%M").to_string()).collect()
    }

    #[test]
    fn weekdays_are_counted_as_crontab_counts_them() {
        for typed in ["0 18 * * 5", "friday 18:00", "Every Friday at 6 pm", "Fridays 18:00", "0 18 * * FRI"] {
            assert_eq!(next(typed, "2027-01-04T00:00:00Z", 1), ["Fri 08 23:00"], "{typed}");
        }
        assert_eq!(next("0 9 * * 6-7", "2027-01-04T00:00:00Z", 2), ["Sat 09 14:00", "Sun 10 14:00"]);
        assert_eq!(next("0 9 * * 0", "2027-01-04T00:00:00Z", 1), ["Sun 10 14:00"]);
    }

    #[test]
    fn a_skipped_time_moves_forward_and_a_repeated_one_counts_once() {
        assert_eq!(next("daily 02:30", "2027-03-13T12:00:00Z", 2), ["Sun 14 07:30", "Mon 15 06:30"]);
        assert_eq!(next("daily 02:30", "2027-03-14T07:10:00Z", 1), ["Sun 14 07:30"]);
        assert_eq!(next("daily 01:30", "2027-11-06T12:00:00Z", 2), ["Sun 07 05:30", "Mon 08 06:30"]);
        assert_eq!(next("daily 01:30", "2027-11-07T05:30:00Z", 1), ["Mon 08 06:30"]);
    }

    #[test]
    fn what_would_not_run_as_meant_is_refused() {
        for typed in ["0 9 30 2 *", "0 9 1 * 5", "friday", "friday 25:00", "0 0 9 * * *", "0 9 * * */0", ""] {
            assert!(typed.parse::<Schedule>().is_err(), "{typed}");
        }
    }
}
