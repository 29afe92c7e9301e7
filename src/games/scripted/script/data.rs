//! Between a script's values and JSON, in which a game is saved.

use rhai::Dynamic;
use serde_json::{Number, Value};

use super::limits::{ITEMS, NESTING, TEXT};
use crate::engine::require;

/// Fractions are kept to six places and fifteen digits, which survive saving and loading exactly.
const PLACES: f64 = 1e6;
const LARGEST_FRACTION: f64 = 1e9;

pub fn to_script(value: &Value) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Dynamic::from),
        Value::String(text) => text.into(),
        Value::Array(items) => Dynamic::from_array(items.iter().map(to_script).collect()),
        Value::Object(map) => {
            Dynamic::from_map(map.iter().map(|(key, value)| (key.into(), to_script(value))).collect())
        }
    }
}

/// The error continues a sentence that starts with the function's name.
pub fn from_script(value: &Dynamic) -> Result<Value, String> {
    Size::default().convert(value, 0)
}

#[derive(Default)]
struct Size {
    items: usize,
    text: usize,
}

impl Size {
    fn convert(&mut self, value: &Dynamic, depth: usize) -> Result<Value, String> {
        self.items += 1;
        require!(self.items <= ITEMS, "returned more than {ITEMS} values.");
        require!(depth <= NESTING, "returned lists or maps nested more than {NESTING} deep.");
        if let Ok(map) = value.as_map_ref() {
            return map.iter().map(|(key, value)| Ok((self.text(key)?, self.convert(value, depth + 1)?))).collect();
        }
        if let Ok(items) = value.as_array_ref() {
            return items.iter().map(|item| self.convert(item, depth + 1)).collect();
        }
        if value.is_string() || value.is_char() {
            return self.text(&value.to_string()).map(Value::String);
        }
        if let Ok(fraction) = value.as_float() {
            let kept = Number::from_f64((fraction * PLACES).round() / PLACES);
            let kept = kept.filter(|_| fraction.abs() < LARGEST_FRACTION).map(Value::Number);
            return kept.ok_or_else(|| format!("returned the number {fraction}, which cannot be saved."));
        }
        let plain = value.as_int().map(Value::from).or(value.as_bool().map(Value::from));
        plain.or(value.as_unit().map(|()| Value::Null)).map_err(|_| {
            "returned a function or a range. Keep to numbers, text, true and false, lists and maps.".to_owned()
        })
    }

    fn text(&mut self, text: &str) -> Result<String, String> {
        self.text += text.len();
        require!(self.text <= TEXT, "returned more than {} MiB of text.", TEXT >> 20);
        Ok(text.into())
    }
}
