//! Tests that drive the real binary, a module a topic. They are one program because linking is slow.
//!
//! Those under `lab::` need Dovecot and Exim, so they are marked `#[ignore]` and `scripts/test` runs them.

#[path = "../support/mod.rs"]
mod support;

mod daemon;
mod lab;
mod servers;
mod setup;
mod usage;
