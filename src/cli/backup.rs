//! `turnpost backup`.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::Context;
use super::output::say;
use crate::store::Store;

/// The copy holds every secret, so only its owner may read it. It takes an older one's place only once it is whole.
pub fn run(context: &Context, file: &Path) -> Result<()> {
    let (config, file) = (context.config()?, std::path::absolute(file)?);
    let database = config
        .database()
        .canonicalize()
        .with_context(|| format!("Cannot read the database {}", config.database().display()))?;
    ensure!(file.canonicalize().ok() != Some(database), "That is the database itself. Name another file.");
    let write = || {
        let draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
        Store::open(&config.state)?.back_up(draft.path())?;
        draft.as_file().sync_all()?;
        anyhow::Ok(draft.persist(&file)?)
    };
    write().with_context(|| format!("Cannot write {}", file.display()))?;
    say!("Wrote {0}. To go back to it, run: turnpost restore {0}", file.display());
    Ok(())
}
