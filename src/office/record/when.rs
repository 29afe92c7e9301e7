//! Times and lengths of time, as people type and read them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Weekday};
use chrono_tz::{TZ_VARIANTS, Tz};
use serde::{Deserialize, Serialize};

use super::Schedule;
use crate::engine::grammar::spelt_number;
use crate::engine::words;
use crate::store::Time;

const LONGEST_DAYS: i64 = 3660;

/// A length of time in whole seconds, up to ten years.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Span(pub TimeDelta);

impl Span {
    /// Whole days are calendar days in the zone, and end at the same time of day even if the clocks change.
    pub fn after(self, start: Time, zone: Tz) -> Time {
        if self.0.num_seconds() % 86_400 == 0 { days_later(start, self.0.num_days(), zone) } else { start + self.0 }
    }
}

fn days_later(start: Time, days: i64, zone: Tz) -> Time {
    let length = TimeDelta::days(days);
    place(start.with_timezone(&zone).naive_local() + length, zone).filter(|_| days > 0).unwrap_or(start + length)
}

/// The end of a length of time as it was typed: `2d` is two calendar days, and `48h` is 48 hours.
fn end_of(typed: &str, start: Time, zone: Tz) -> Result<Time, String> {
    let Span(length) = typed.parse()?;
    let folded = typed.to_lowercase();
    let mut units = folded.split(|c: char| !c.is_alphabetic());
    let has_days = units.any(|unit| unit.starts_with(['d', 'w', 'y']) || unit.starts_with("mo"));
    let days = if has_days { length.num_days() } else { 0 };
    Ok(days_later(start, days, zone) + (length - TimeDelta::days(days)))
}

/// How far a wall clock in the zone moves between two times.
pub fn on_the_wall(from: Time, to: Time, zone: Tz) -> TimeDelta {
    to.with_timezone(&zone).naive_local() - from.with_timezone(&zone).naive_local()
}

impl From<Duration> for Span {
    fn from(duration: Duration) -> Self {
        let seconds = i64::try_from(duration.as_secs()).unwrap_or(i64::MAX);
        Self(TimeDelta::seconds(seconds.min(LONGEST_DAYS * 86_400)))
    }
}

impl FromStr for Span {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let folded = typed.trim().to_lowercase();
        let duration = match folded.as_str() {
            "0" | "none" | "off" => Some(Duration::ZERO),
            _ => humantime::parse_duration(&folded).ok(),
        };
        let span = duration.map(Self::from).filter(|span| span.0.num_days() < LONGEST_DAYS);
        span.ok_or_else(|| format!("'{typed}' is not a length of time. Write it as 30m, 12h or 3d, up to ten years."))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.num_seconds();
        let units = [(86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")];
        let (length, unit) = units.into_iter().find(|(length, _)| seconds % length == 0).unwrap_or((1, "second"));
        f.write_str(&if seconds == 0 { "none".into() } else { words::count(seconds / length, unit) })
    }
}

impl From<Span> for String {
    fn from(span: Span) -> Self {
        span.to_string()
    }
}

impl TryFrom<String> for Span {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}

pub fn zone(typed: &str) -> Result<Tz, String> {
    let names = || TZ_VARIANTS.iter().map(|zone| zone.name());
    let typed = typed.trim().replace(' ', "_");
    let found = TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(&typed));
    found.ok_or_else(|| {
        let by_city = names().find(|name| name.rsplit('/').next().is_some_and(|end| end.eq_ignore_ascii_case(&typed)));
        match by_city.or_else(|| words::nearest(&typed, names())) {
            Some(meant) => format!("No time zone '{typed}'. Did you mean {meant}?"),
            None => format!("No time zone '{typed}'. Name one as in Europe/London or America/New_York."),
        }
    })
}

/// "Friday 8 January 2027, 18:00 (Europe/London)".
pub fn tell(time: Time, zone: Tz) -> String {
    format!("{} ({zone})", time.with_timezone(&zone).format("%A %-d %B %Y, %H:%M"))
}

/// "3 days", "5 hours".
pub fn roughly(length: TimeDelta) -> String {
    match length.num_minutes() {
        minutes @ ..120 => words::count(minutes.max(1), "minute"),
        minutes @ 120..2880 => words::count((minutes + 30) / 60, "hour"),
        minutes => words::count((minutes + 720) / 1440, "day"),
    }
}

/// A wall-clock time in a zone. One that the clocks skip moves forward; one that they repeat is the first.
pub fn place(wall: NaiveDateTime, zone: Tz) -> Option<Time> {
    let first = |wall| zone.from_local_datetime(&wall).earliest().map(|time| time.to_utc());
    let day = TimeDelta::days(1);
    first(wall).or_else(|| Some(first(wall - day)? + day))
}

/// "18:00", "6pm" or "6:30pm".
pub fn time_of_day(typed: &str) -> Option<NaiveTime> {
    let whole_hour = typed.replace("am", ":00am").replace("pm", ":00pm");
    let forms = [(typed, "%H:%M"), (typed, "%H:%M:%S"), (typed, "%I:%M%P"), (&whole_hour, "%I:%M%P")];
    forms.into_iter().find_map(|(typed, form)| NaiveTime::parse_from_str(typed, form).ok())
}

fn date(typed: &str) -> Option<NaiveDate> {
    let forms = ["%Y-%m-%d", "%d %B %Y", "%B %d %Y", "%A %d %B %Y"];
    let date = forms.into_iter().find_map(|form| NaiveDate::parse_from_str(typed, form).ok());
    date.filter(|date| (1970..10_000).contains(&date.year()))
}

/// `+2d` from now, a date and time, or the next `friday 18:00`.
pub fn moment(typed: &str, now: Time, zone: Tz) -> Result<Time, String> {
    let typed = typed.trim();
    if let Some(span) = typed.strip_prefix('+') {
        return end_of(span, now, zone);
    }
    let folded = typed.to_lowercase().replace(", ", " ").replace(" at ", " ");
    let dated = || {
        let (day, time) = folded.rsplit_once([' ', 't'])?;
        place(date(day.trim())?.and_time(time_of_day(time)?), zone)
    };
    let exact = DateTime::parse_from_rfc3339(typed).ok().and_then(|time| Time::from_timestamp(time.timestamp(), 0));
    let time = exact.or_else(dated).or_else(|| typed.parse::<Schedule>().ok()?.after(now, zone));
    time.ok_or_else(|| format!("'{typed}' is not a date and time. Write it as 2027-01-08 18:00, or as +2d from now."))
}

/// A day as people name it, such as "8th of January", "Jan 8" or "Friday". With no year it is the next such day.
pub fn day(typed: &str, today: NaiveDate) -> Option<NaiveDate> {
    let words = typed.split([' ', ',']).filter(|word| !["", "the", "of"].contains(word));
    let plain = |word: &'_ str| match word.starts_with(|c: char| c.is_ascii_digit()) {
        true => word.trim_end_matches(char::is_alphabetic).to_owned(),
        false => word.trim_end_matches('.').to_owned(),
    };
    let typed = words.map(plain).collect::<Vec<_>>().join(" ");
    let in_year = |year: i32| date(&format!("{typed} {year}")).filter(|day| *day >= today);
    let mut coming = today.iter_days().skip(1).take(62);
    match (typed.parse::<Weekday>(), typed.parse::<u32>()) {
        _ if typed == "tomorrow" => today.succ_opt(),
        (Ok(weekday), _) => coming.find(|day| day.weekday() == weekday),
        (_, Ok(number)) => coming.find(|day| day.day() == number),
        _ => date(&typed).or_else(|| in_year(today.year())).or_else(|| in_year(today.year() + 1)),
    }
}

/// The end of an absence: "5 days", "for a week", or "until 8 January", which takes in all of that day.
pub fn absence(typed: &str, now: Time, zone: Tz) -> Option<Time> {
    let folded = typed.trim().to_lowercase().replace(", ", " ");
    if let Some(end) = ["until ", "till ", "til ", "through "].iter().find_map(|word| folded.strip_prefix(word)) {
        return match day(end, now.with_timezone(&zone).date_naive()) {
            Some(day) => place(day.and_hms_opt(23, 59, 0)?, zone),
            None => moment(end, now, zone).ok(),
        };
    }
    let length = folded.trim_start_matches("for ").replace("a fortnight", "2 weeks");
    let in_digits = length.split_once(' ').and_then(|(count, unit)| Some(format!("{} {unit}", spelt_number(count)?)));
    end_of(&in_digits.unwrap_or(length), now, zone).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moment_is_read_in_the_games_zone() {
        let now: Time = "2027-07-01T12:00:00Z".parse().unwrap();
        let read = |typed| moment(typed, now, Tz::Europe__London).map(|time| time.to_rfc3339());
        for typed in ["2027-07-02 18:00", "2027-07-02T18:00:00", "2 July 2027, 6pm", "Friday 18:00", "+1d 5h"] {
            assert_eq!(read(typed).unwrap(), "2027-07-02T17:00:00+00:00", "{typed}");
        }
        assert_eq!(read("2027-07-02T18:00:00-04:00").unwrap(), "2027-07-02T22:00:00+00:00");
        for typed in ["2027-07-02", "02/07/2027 18:00", "+99999999999d", "soon", ""] {
            assert!(read(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn days_are_calendar_days_and_hours_are_hours_when_the_clocks_change() {
        let zone = Tz::Europe__London;
        for (day, two_days, hours) in [("2027-03-27", "29 18:00", "29 19:00"), ("2027-10-30", "01 18:00", "01 17:00")] {
            let now = moment(&format!("{day} 18:00"), Time::UNIX_EPOCH, zone).unwrap();
            let wall = |time: Time| time.with_timezone(&zone).format("%d %R").to_string();
            assert_eq!(wall(moment("+2d", now, zone).unwrap()), two_days);
            assert_eq!(wall(absence("for 2 days", now, zone).unwrap()), two_days);
            assert_eq!(wall("2d".parse::<Span>().unwrap().after(now, zone)), two_days);
            assert_eq!(wall(moment("+48h", now, zone).unwrap()), hours);
        }
    }

    #[test]
    fn an_absence_ends_on_the_next_day_of_that_name() {
        let now: Time = "2026-12-27T12:00:00Z".parse().unwrap();
        let end = |typed| absence(typed, now, Tz::UTC).map(|time| time.format("%F").to_string());
        for typed in [
            "until 8 January",
            "till the 8th of Jan",
            "until January 8, 2027",
            "until Friday 8 January",
            "until the 8th",
        ] {
            assert_eq!(end(typed).unwrap(), "2027-01-08", "{typed}");
        }
        assert_eq!(end("until Tuesday").unwrap(), "2026-12-29");
        assert_eq!(end("for a week").unwrap(), "2027-01-03");
        assert_eq!(end("for two days").unwrap(), "2026-12-29");
        assert_eq!(end("until 8/1"), None);
    }

    #[test]
    fn a_span_reads_back_as_it_is_written() {
        for typed in ["none", "1 second", "90 minutes", "36 hours", "14 days"] {
            assert_eq!(typed.parse::<Span>().unwrap().to_string(), typed);
        }
    }
}
