//! The folders that `rules new` writes for an outside engine. A text that starts with `#!` is a program.

use crate::games::manifest::MANIFEST;

/// A tiny engine, to start an adapter from.
pub const STARTER: [(&str, &str); 3] = [
    (MANIFEST, include_str!("starter/game.toml")),
    ("adapter", include_str!("starter/adapter")),
    ("manual.md", include_str!("starter/manual.md")),
];

/// The adapters that come with Turnpost.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Shipped {
    Atlantis,
    Diplomacy,
}

macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../../adapters/", $folder, "/", $name)))),+]
    };
}

impl Shipped {
    /// Each has a README.md for the GM.
    pub fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Atlantis => files!("atlantis": "game.toml", "adapter.py", "manual.md", "README.md"),
            Self::Diplomacy => files!("diplomacy": "game.toml", "adapter.py", "notation.py", "manual.md", "README.md"),
        }
    }
}
