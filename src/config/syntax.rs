//! Values as people write them, and errors that say where.

use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use crate::engine::words;
use crate::letter::Address;

/// Longer than anyone means, and short enough to add to any date.
const LONGEST_DURATION: Duration = Duration::from_hours(100 * 366 * 24);

/// The line's number and what is wrong there. The line itself is never shown, since it may hold a password.
pub(super) fn explain(error: &toml::de::Error, text: &str) -> String {
    let number = text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count();
    let line = text.lines().nth(number).unwrap_or_default();
    let message = error.message();
    let mut quoted = message.split('`').skip(1).step_by(2);
    let why = match quoted.next() {
        Some(key) if message.starts_with("unknown field") => unknown_key(key, quoted.collect()),
        Some(value) if message.starts_with("unknown variant") => words::unknown("choice", value, quoted),
        Some(key) if message.starts_with("missing field") => format!("This table needs {key}."),
        _ if line.contains(['“', '”', '‘', '’']) => {
            "This has curly quotes. Use straight ones: \"like this\".".into()
        }
        _ if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) => {
            "This has a no-break space, as text copied from a web page may. Type its spaces again.".into()
        }
        _ if line.starts_with("```") => "This line of backticks is not part of the settings. Remove it.".into(),
        _ if message.starts_with("invalid type: string")
            && ["u16", "u32", "boolean"].iter().any(|it| message.ends_with(it)) =>
        {
            "Write this as a number, or as true or false, without quotes.".into()
        }
        _ if message.contains("escape") => "A backslash is special in \"double quotes\". Use 'single quotes'.".into(),
        _ => message
            .replace("a nonzero u32", "a number above 0")
            .replace("u16", "a port number")
            .replace("u32", "a number"),
    };
    format!("line {}: {why}", number + 1)
}

fn unknown_key(key: &str, known: Vec<&str>) -> String {
    const TOP_LEVEL: [&str; 7] = ["address", "gm", "state", "templates", "site", "plus_addressing", "trusted_server"];
    if TOP_LEVEL.contains(&key) {
        return format!("'{key}' does not belong in this table. Move it above the first [table].");
    }
    words::unknown("setting", key, known)
}

/// A list of addresses, or just one.
pub(super) fn addresses<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Address>, D::Error> {
    let addresses = match toml::Value::deserialize(deserializer)? {
        toml::Value::Array(several) => several,
        one => vec![one],
    };
    let address = |value: &toml::Value| value.as_str().ok_or("Put each address in quotes.".to_owned())?.parse();
    addresses.iter().map(address).collect::<Result<_, _>>().map_err(de::Error::custom)
}

pub(super) fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    let typed = String::deserialize(deserializer).ok();
    let duration = typed.and_then(|typed| humantime::parse_duration(&typed).ok());
    duration.filter(|duration| *duration <= LONGEST_DURATION).ok_or_else(|| {
        de::Error::custom(
            "Write a length of time, up to 100 years, with its unit and in quotes: \"30m\", \"12h\", \"90d\".",
        )
    })
}
