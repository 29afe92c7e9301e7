//! `turnpost worker`, which only Turnpost itself starts.

use anyhow::{Result, bail};

use crate::games::ScriptSource;
use crate::render::{Easel, TemplateSources};
use crate::runner::{self, Code};

pub fn run(kind: &str) -> Result<()> {
    match kind {
        ScriptSource::KIND => Ok(runner::serve::<ScriptSource>()?),
        TemplateSources::KIND => Ok(runner::serve::<TemplateSources>()?),
        Easel::KIND => Ok(runner::serve::<Easel>()?),
        _ => bail!("There is no worker for '{kind}'."),
    }
}
