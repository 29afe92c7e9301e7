//! Mafia. All its rules are in `game.rhai`, so this folder would work as a GM's own.

#[cfg(test)]
mod tests;

use super::Rulebook;

pub const ID: &str = "mafia";

const FILES: [(&str, &str); 6] = [
    ("game.toml", include_str!("game.toml")),
    ("game.rhai", include_str!("game.rhai")),
    ("manual.md", include_str!("../../../docs/games/mafia.md")),
    ("welcome.md", include_str!("welcome.md")),
    ("sheet.md", include_str!("sheet.md")),
    ("digest.md", include_str!("digest.md")),
];

pub(super) fn rulebook() -> Rulebook {
    Rulebook {
        id: ID.into(),
        settings: include_str!("../../../config/rules/mafia.toml").into(),
        files: FILES.iter().map(|(name, text)| ((*name).into(), (*text).into())).collect(),
        engine: None,
    }
}
