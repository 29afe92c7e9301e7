//! The ways that messages come and go. They know no game.

mod beat;
pub mod forum;
pub mod mail;
pub mod webhook;

pub use beat::next_beat;
