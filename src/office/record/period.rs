//! Steps as the mails call them: "Turn 2", which may be more than one step and need not be step 2.

use std::fmt;
use std::str::FromStr;

use crate::engine::words;

/// The words that count a game's time.
pub const UNITS: [&str; 5] = ["turn", "day", "round", "week", "step"];

#[derive(Clone, Debug, PartialEq)]
pub struct Period {
    /// In lower case.
    pub unit: String,
    pub number: u32,
}

impl Period {
    /// The period that a step's title names, or else the step by its own number.
    pub fn of(title: &str, step: u32) -> Self {
        let head = title.split(':').next().unwrap_or_default();
        head.parse().unwrap_or_else(|_| Self { unit: "step".into(), number: step })
    }

    pub fn with_number(&self, number: u32) -> Self {
        Self { number, ..self.clone() }
    }
}

impl FromStr for Period {
    type Err = String;

    /// A number alone is a step's.
    fn from_str(typed: &str) -> Result<Self, String> {
        let typed = typed.trim();
        let (unit, number) = typed.rsplit_once(' ').unwrap_or(("step", typed));
        let number = number.parse().map_err(|_| "write a step's number, or its title, such as 'Turn 2'")?;
        Ok(Self { unit: unit.trim().to_lowercase(), number })
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", words::capitalised(&self.unit), self.number)
    }
}
