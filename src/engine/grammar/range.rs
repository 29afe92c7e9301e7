//! A slot for numbers between two bounds, which also show how its numbers are written: `-10..10`, `0.00..9.99`, `0%..100%`.

use std::ops::RangeInclusive;

use crate::engine::require;

const MOST_DIGITS: usize = 15;

#[derive(Clone, Debug)]
pub struct Range {
    /// In units of the last decimal place.
    pub units: RangeInclusive<i64>,
    pub decimals: usize,
    percent: bool,
}

impl Range {
    pub fn compile(least: &str, most: &str) -> Result<Self, String> {
        let decimals_of = |bound: &str| bound.trim_end_matches('%').split_once('.').map_or(0, |(_, after)| after.len());
        let decimals = decimals_of(least).max(decimals_of(most));
        let percent = least.ends_with('%') || most.ends_with('%');
        let bound = |text: &str| {
            let units = units(text.trim_end_matches('%'), decimals);
            units.ok_or_else(|| format!("has a bound '{text}' that is no number of up to {MOST_DIGITS} digits"))
        };
        let units = bound(least)?..=bound(most)?;
        require!(!units.is_empty(), "has a range whose first bound is the greater");
        Ok(Self { units, decimals, percent })
    }

    /// The canonical form of a number, if it is in the range.
    pub fn read(&self, typed: &str) -> Option<String> {
        let number = typed.strip_suffix('%').filter(|_| self.percent).unwrap_or(typed);
        let units = units(&number.trim_start_matches(['$', '£', '€']).replace('−', "-"), self.decimals)?;
        self.units.contains(&units).then(|| self.show(units))
    }

    pub fn show(&self, units: i64) -> String {
        let digits = format!("{:0width$}", units.unsigned_abs(), width = self.decimals + 1);
        let (whole, fraction) = digits.split_at(digits.len() - self.decimals);
        let fraction = fraction.trim_end_matches('0');
        let sign = if units < 0 { "-" } else { "" };
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{sign}{whole}{point}{fraction}{}", if self.percent { "%" } else { "" })
    }

    pub fn wanted(&self) -> String {
        let bounds = format!("from {} to {}", self.show(*self.units.start()), self.show(*self.units.end()));
        match self.decimals {
            0 => format!("a whole number {bounds}"),
            decimals => format!("a number {bounds}, with at most {}", crate::engine::words::count(decimals, "decimal")),
        }
    }
}

/// `None` if it has more decimals, since rounding would change it.
fn units(number: &str, decimals: usize) -> Option<i64> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let fraction = fraction.trim_end_matches('0');
    let is_number = number.contains(|c: char| c.is_ascii_digit()) && fraction.bytes().all(|byte| byte.is_ascii_digit());
    let fits = fraction.len() <= decimals && whole.trim_start_matches(['-', '+']).len() + decimals <= MOST_DIGITS;
    (is_number && fits).then(|| format!("{whole}{fraction:0<decimals$}"))?.parse().ok()
}
