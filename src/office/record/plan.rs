//! Orders for steps that are not open yet.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plans {
    /// They run whenever the seat sends nothing.
    pub standing: Vec<String>,
    /// By the number in their step's title, which is how players count.
    pub ahead: BTreeMap<u32, Vec<String>>,
}

impl Plans {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
