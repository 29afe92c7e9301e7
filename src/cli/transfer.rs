//! `turnpost game export` and `import`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::os::fd::AsFd;
use std::path::Path;

use anyhow::{Context, Result};
use chrono::Utc;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::output::say;
use super::{input, progress};
use crate::office::Office;

pub fn export(office: &Office, name: &str) -> Result<()> {
    let mut out = BufWriter::new(io::stdout());
    office.export(office.find(name)?, &mut out)?;
    // A file cut short by a full disk must not pass for a copy.
    Ok(writeln!(out).and_then(|()| out.flush())?)
}

pub fn import(office: &Office, path: &Path, name: Option<String>, rules: Option<&str>) -> Result<()> {
    let engine = rules.map(input::rulebook).transpose()?;
    let file = rereadable(path).with_context(|| format!("Cannot read {}", path.display()))?;
    let bar = progress::bar("Importing", 2 * file.metadata()?.len());
    let open = || {
        (&file).rewind()?;
        Ok(BufReader::new(
            DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(bar.wrap_read(&file)),
        ))
    };
    let name = office.import(open, name, engine.as_ref(), Utc::now())?;
    bar.finish_and_clear();
    say!("Imported {name}. If it was running it is now paused: stop it at its old home, then `game resume {name}`.");
    Ok(())
}

/// The file or, for a pipe or `-`, a copy of what comes from it.
fn rereadable(path: &Path) -> io::Result<File> {
    let mut source = match path == Path::new("-") {
        true => File::from(io::stdin().as_fd().try_clone_to_owned()?),
        false => File::open(path)?,
    };
    if source.metadata()?.is_file() {
        return Ok(source);
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut source, &mut copy).map(|_| copy)
}
