//! The ways that messages come and go. They know no game.

pub mod forum;
pub mod mail;
