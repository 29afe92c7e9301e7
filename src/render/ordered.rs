//! JSON that keeps the order of its keys, in which a template's loop meets them.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Ordered {
    Map(Entries),
    List(Vec<Ordered>),
    Plain(serde_json::Value),
}

#[derive(Default)]
pub struct Entries(Vec<(String, Ordered)>);

impl Serialize for Entries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_stay_in_their_order_at_every_depth() {
        let json = r#"{"z":[{"b":1.5,"a":null}],"y":{"x":"text","w":[-1,true]}}"#;
        assert_eq!(serde_json::to_string(&serde_json::from_str::<Ordered>(json).unwrap()).unwrap(), json);
    }
}
