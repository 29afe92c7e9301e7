//! Tests that drive the real binary, a module a topic. They are one program because linking is slow.
//!
//! Those under `lab::` need Dovecot and Exim, so they are marked `#[ignore]` and `scripts/test` runs them.

#[path = "../support/mod.rs"]
mod support;

mod campaign;
mod commands;
mod costs;
mod daemon;
mod demo;
mod desk;
mod erasing;
mod faults;
mod fetching;
mod files;
mod forum;
mod freeform;
mod games_on_lab;
mod hearing;
mod hosting;
mod lab;
mod letters;
mod lookups;
mod mafia;
mod moonshine_kingdom;
mod open_orders;
mod operating;
mod package;
mod paste;
mod plans;
mod reading;
mod receipts;
mod release;
mod rulings;
mod runaway;
mod scripted;
mod sending;
mod servers;
mod setup;
mod site;
mod terminal;
mod trust;
mod tutorial;
mod usage;
mod web;
