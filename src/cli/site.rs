//! `turnpost site`.

use std::path::PathBuf;

use anyhow::Result;

use super::output::say;
use super::{Context, progress};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write to. It is made if need be, and files of your own in it are left alone
    dir: PathBuf,
}

pub fn run(context: &Context, Args { dir }: Args) -> Result<()> {
    context.office()?.publish(&dir, &progress::meter("Drawing"))?;
    say!("The archive is up to date. Open {}", dir.join("index.html").display());
    Ok(())
}
