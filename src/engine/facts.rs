//! Facts: dotted paths into a game's state, which a GM and the rule cases read and set.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::words;

/// Far above any game's figures, and far enough below `i32::MAX` that the rules' sums cannot overflow.
pub const LARGEST_NUMBER: f64 = 1_000_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
pub struct Change {
    pub path: String,
    pub value: Value,
}

impl Change {
    /// Reads a value as a GM types it, by the type of the fact that it replaces.
    pub fn typed(known: &Value, path: &str, text: &str) -> Result<Self, String> {
        let (path, now) = locate(known, path)?;
        let text = text.trim();
        let scalar = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
        let value = match (now, scalar(text)) {
            (Value::String(_), quoted @ Value::String(_)) | (Value::Array(_), quoted @ Value::Array(_)) => quoted,
            (Value::String(_), _) => text.into(),
            (Value::Number(now), _) if let Some(sum) = adjusted(now, text) => sum,
            (Value::Array(_), _) => {
                let items = text.trim_matches(['[', ']']).split(',').map(|item| scalar(item.trim()));
                items.filter(|item| item != "").collect()
            }
            (_, value) => value,
        };
        Ok(Self { path, value })
    }

    /// This change with its path spelt as the facts spell it, if it names a fact and has that fact's type.
    pub fn against(&self, known: &Value) -> Result<Self, String> {
        let (path, now) = locate(known, &self.path)?;
        let wanted = match now {
            Value::Bool(_) => "true or false",
            Value::Number(_) => "a number",
            Value::Array(_) => "a list",
            Value::Object(_) => return Err(format!("{path} is a group of facts. Set them one at a time.")),
            Value::String(_) | Value::Null => "text",
        };
        if std::mem::discriminant(now) != std::mem::discriminant(&self.value) {
            return Err(format!("{path} must be {wanted}, not {}.", self.value));
        }
        if self.value.as_f64().is_some_and(|number| number.abs() > LARGEST_NUMBER) {
            return Err(format!("{path} can be at most {LARGEST_NUMBER}."));
        }
        Ok(Self { path, value: self.value.clone() })
    }
}

/// A number after `+2`, `+= 2` or `-= 2`. A plain `-2` is a number of its own.
fn adjusted(now: &serde_json::Number, text: &str) -> Option<Value> {
    let typed = text.replace(' ', "").replace("+=", "+").replace("-=", "+-");
    let change = typed.strip_prefix('+')?;
    match (now.as_i64(), change.parse::<i64>()) {
        (Some(now), Ok(change)) => now.checked_add(change).map(Value::from),
        _ => serde_json::Number::from_f64(now.as_f64()? + change.parse::<f64>().ok()?).map(Value::Number),
    }
}

/// Games' types hold only plain data under string keys, which JSON can always carry.
pub fn json(data: &impl Serialize) -> Value {
    serde_json::to_value(data).unwrap_or_default()
}

/// A fact's value as it reads in a sentence.
pub fn plain(value: &Value) -> String {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    };
    if text.is_empty() { "none".into() } else { text }
}

/// A fact as players would call it: "red's funds", "the owner of Riga".
pub fn called(path: &str) -> String {
    let parts: Vec<String> = path.split('.').map(|part| part.replace('_', " ")).collect();
    match &parts[..] {
        [group, seat, rest @ ..] if group == "seats" && !rest.is_empty() => format!("{seat}'s {}", rest.join(" ")),
        [_, name, rest @ ..] if !rest.is_empty() => format!("the {} of {name}", rest.join(" ")),
        _ => format!("the {}", parts.join(" ")),
    }
}

/// As [`plain`], for players.
pub fn spoken(value: &Value) -> String {
    match value {
        Value::Bool(true) => "yes".into(),
        Value::Bool(false) => "no".into(),
        Value::Null => "none".into(),
        other => plain(other),
    }
}

pub fn get<'a>(facts: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(facts, |facts, part| facts.get(part))
}

fn get_mut<'a>(facts: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    path.split('.').try_fold(facts, |facts, part| facts.get_mut(part))
}

/// Finds a fact whatever the case of its path, and gives the path's own spelling.
pub fn locate<'a>(facts: &'a Value, path: &str) -> Result<(String, &'a Value), String> {
    let mut spelt: Vec<&str> = Vec::new();
    let mut here = facts;
    for part in path.split('.') {
        let entries = || here.as_object().into_iter().flatten();
        let found = entries().find(|(key, _)| key.eq_ignore_ascii_case(part));
        let (key, value) = found.ok_or_else(|| {
            format!("{path}: {}", words::unknown("fact", part, entries().map(|(key, _)| key.as_str())))
        })?;
        spelt.push(key);
        here = value;
    }
    Ok((spelt.join("."), here))
}

/// Adds or replaces a fact, making the groups on its path.
pub fn put(facts: &mut Value, path: &str, value: impl Serialize) {
    let mut here = facts;
    for part in path.split('.') {
        if !here.is_object() {
            *here = Value::Object(Default::default());
        }
        here = &mut here[part];
    }
    *here = json(&value);
}

/// Copies the named facts of a group into those that a viewer may know. A fact that no game names stays secret.
pub fn show(known: &mut Value, all: &Value, group: &str, names: &[&str]) {
    for name in names {
        let path = if group.is_empty() { (*name).to_owned() } else { format!("{group}.{name}") };
        if let Some(fact) = get(all, &path) {
            put(known, &path, fact);
        }
    }
}

/// Takes a fact, or a group of them, out.
pub fn hide(facts: &mut Value, path: &str) {
    let (group, name) = match path.rsplit_once('.') {
        Some((group, name)) => (get_mut(facts, group), name),
        None => (Some(facts), path),
    };
    group.and_then(Value::as_object_mut).map(|group| group.remove(name));
}

/// Applies changes to a state that serialises in the shape of its facts. A fact that it lacks is a derived one.
pub fn patch<S: Serialize + DeserializeOwned>(state: &S, changes: &[Change]) -> Result<S, String> {
    let mut saved = json(state);
    for Change { path, value } in changes {
        let fact = get_mut(&mut saved, path);
        *fact.ok_or_else(|| format!("{path} follows from other facts, and cannot be set."))? = value.clone();
    }
    let paths = || words::list(changes.iter().map(|change| &change.path));
    serde_json::from_value(saved).map_err(|error| format!("{} cannot be set so: {error}.", paths()))
}

/// Every single fact, with its path.
pub fn leaves(facts: &Value) -> Vec<(String, &Value)> {
    let Some(group) = facts.as_object() else {
        return vec![(String::new(), facts)];
    };
    let below = group.iter().flat_map(|(key, value)| {
        let path = move |rest: String| if rest.is_empty() { key.clone() } else { format!("{key}.{rest}") };
        leaves(value).into_iter().map(move |(rest, leaf)| (path(rest), leaf))
    });
    below.collect()
}

/// For `#[serde(with = "facts::blank")]`: an `Option` whose "none" is written `""`.
pub mod blank {
    use serde::de::{DeserializeOwned, Error, IntoDeserializer};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use serde_json::Value;

    pub fn serialize<T: Serialize, S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
        match value {
            Some(value) => value.serialize(serializer),
            None => serializer.serialize_str(""),
        }
    }

    pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
        let value = Value::deserialize(from)?;
        (value != "").then(|| T::deserialize(value.into_deserializer()).map_err(D::Error::custom)).transpose()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_typed_value_takes_the_type_of_its_fact() {
        let known = json!({"seats": {"red": {"funds": 1, "name": "x", "staff": []}}});
        let typed = |path, text| Change::typed(&known, path, text).and_then(|change| change.against(&known));
        assert_eq!(
            typed("Seats.RED.funds", "12").unwrap(),
            Change { path: "seats.red.funds".into(), value: json!(12) }
        );
        assert_eq!(typed("seats.red.name", "12").unwrap().value, "12");
        assert_eq!(typed("seats.red.name", "\"\"").unwrap().value, "");
        assert_eq!(typed("seats.red.staff", "Hacker, Judge").unwrap().value, json!(["Hacker", "Judge"]));
        assert!(typed("seats.red.funds", "lots").unwrap_err().contains("must be a number"));
        assert!(typed("seats.red.fnuds", "1").unwrap_err().contains("Did you mean funds?"));
    }
}
