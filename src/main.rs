//! Turnpost, a play-by-mail turn processor. `docs/architecture.md` explains the layers.

mod channel;
mod cli;
mod config;
mod daemon;
mod engine;
mod games;
mod letter;
mod office;
mod render;
mod runner;
mod store;
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
