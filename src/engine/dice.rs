//! Labelled dice. A face depends on the step's seed and the die's label alone; `docs/dice.md` gives the method.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The secret behind one step's dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Seed([u8; 32]);

impl Seed {
    pub fn draw(rng: &mut impl rand::Rng) -> Self {
        let mut bytes = [0; 32];
        rng.fill_bytes(&mut bytes);
        Self(bytes)
    }

    /// What is published before the step, so that the seed cannot be changed unseen.
    pub fn hash(&self) -> String {
        hex::encode(Sha256::digest(self.0))
    }

    pub fn face(&self, label: &str, faces: u32) -> u32 {
        let faces = u64::from(faces.max(1));
        // Numbers past the last whole multiple of `faces` would favour the low faces.
        let fair_below = (1 << 32) / faces * faces;
        let mut draws = (0u32..).map(|attempt| self.number(label, attempt));
        let number = draws.find(|number| *number < fair_below).unwrap_or(0);
        (number % faces) as u32 + 1
    }

    fn number(&self, label: &str, attempt: u32) -> u64 {
        // HMAC pads a short key with zeros to the block's length.
        let mut key = [0; 64];
        key[..32].copy_from_slice(&self.0);
        let mut mac = <Hmac<Sha256> as Mac>::new(&key.into());
        mac.update(format!("{label}#{attempt}").as_bytes());
        let bytes = mac.finalize().into_bytes();
        u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Seed {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

impl From<Seed> for String {
    fn from(seed: Seed) -> Self {
        seed.to_string()
    }
}

impl TryFrom<String> for Seed {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    pub label: String,
    pub faces: u32,
    pub face: u32,
    /// Whether a digest may list it while the game goes on.
    pub public: bool,
}

#[derive(Serialize, Deserialize)]
enum Source {
    Seeded(Seed),
    /// A rule case's faces by label, with `*` for the rest.
    Listed(BTreeMap<String, u32>),
}

/// One step's dice, and the record of what they showed.
#[derive(Serialize, Deserialize)]
pub struct Dice {
    source: Source,
    rolls: Vec<Roll>,
    faults: Vec<String>,
}

impl Dice {
    pub fn seeded(seed: Seed) -> Self {
        Self::from(Source::Seeded(seed))
    }

    pub fn listed(faces: BTreeMap<String, u32>) -> Self {
        Self::from(Source::Listed(faces))
    }

    /// For an outside engine, which rolls its own.
    pub fn seed(&self) -> Option<Seed> {
        if let Source::Seeded(seed) = self.source { Some(seed) } else { None }
    }

    fn from(source: Source) -> Self {
        Self { source, rolls: Vec::new(), faults: Vec::new() }
    }

    /// Rolls a die that everyone may see: 1 to `faces`. The label must be unique within the step.
    pub fn roll(&mut self, label: impl Into<String>, faces: u32) -> u32 {
        self.throw(label.into(), faces, true)
    }

    /// Rolls a die whose face, or whose very label, would betray a secret.
    pub fn roll_secretly(&mut self, label: impl Into<String>, faces: u32) -> u32 {
        self.throw(label.into(), faces, false)
    }

    /// Rolls a public die with a face for each item, even if there is only one.
    pub fn draw<'a, T>(&mut self, label: impl Into<String>, items: &'a [T]) -> Option<&'a T> {
        let faces = u32::try_from(items.len()).ok().filter(|faces| *faces > 0)?;
        items.get(self.roll(label, faces) as usize - 1)
    }

    fn throw(&mut self, label: String, faces: u32, public: bool) -> u32 {
        let faces = faces.max(1);
        let face = match &self.source {
            Source::Seeded(seed) => seed.face(&label, faces),
            Source::Listed(listed) => listed_face(listed, &label, faces).unwrap_or_else(|fault| {
                self.faults.push(fault);
                1
            }),
        };
        self.rolls.push(Roll { label, faces, face, public });
        face
    }

    /// What was wrong with a rule case's list of dice.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    pub fn into_rolls(self) -> Vec<Roll> {
        self.rolls
    }
}

fn listed_face(listed: &BTreeMap<String, u32>, label: &str, faces: u32) -> Result<u32, String> {
    match (listed.get(label), listed.get("*")) {
        (Some(face), _) if (1..=faces).contains(face) => Ok(*face),
        (Some(face), _) => Err(format!("the die {label} has {faces} faces, so it cannot show {face}")),
        (None, Some(face)) => Ok((*face).clamp(1, faces)),
        (None, None) => Err(format!("the die {label} was rolled, but is not listed")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected faces come from Python's `hmac`, by the method in `docs/dice.md`.
    #[test]
    fn faces_never_change_between_releases() {
        let seed = Seed([7; 32]);
        let faces = [("red.1", 6), ("red.2", 6), ("blue.1.defence", 6), ("deck.1", 28), ("big", 3_000_000_000)]
            .map(|(label, faces)| seed.face(label, faces));
        assert_eq!(faces, [5, 2, 6, 6, 167184000]);
    }

    #[test]
    fn a_case_must_list_each_die_with_a_face_that_it_has() {
        let mut dice = Dice::listed(BTreeMap::from([("a".into(), 7)]));
        dice.roll("a", 6);
        dice.roll("b", 6);
        assert_eq!(dice.faults().len(), 2);
    }
}
