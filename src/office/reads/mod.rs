//! What can be looked at. Each read takes an actor, and shows only what that actor may see.

pub mod log;
mod show;
mod verify;
