//! `turnpost status`: one line and an exit code, for a monitor. It contacts no server.

use anyhow::{Result, ensure};

use super::context::Context;
use super::output::say;
use crate::daemon;
use crate::store::Store;

pub fn run(context: &Context) -> Result<()> {
    let config = context.config()?;
    let survey = Store::open(&config.state).and_then(|store| {
        store.check_soundness()?;
        daemon::survey(&config, &store)
    });
    let (summary, troubles) =
        survey.unwrap_or_else(|error| ("the database cannot be used".into(), vec![format!("{error:#}")]));
    say!("{}: {summary}", if troubles.is_empty() { "OK" } else { "TROUBLE" });
    ensure!(troubles.is_empty(), troubles.join("\n"));
    Ok(())
}
