//! `turnpost cases`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::input;
use super::output::say;
use crate::engine::cases::{Case, CaseFile};
use crate::games::Rulebook;

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let (mut passed, mut failed) = (0, 0);
    for path in &args.files {
        let file: CaseFile = input::toml(path)?;
        ensure!(!file.cases.is_empty(), "{} has no [[case]].", path.display());
        let rulebook = input::rulebook_from(path.parent().unwrap_or(path), &file.rules)?;
        for case in &file.cases {
            match play(&file, case, rulebook.clone()) {
                Ok(()) => passed += 1,
                Err(why) => {
                    failed += 1;
                    let rule = if case.rule.is_empty() { String::new() } else { format!(" (rule {})", case.rule) };
                    say!("FAILED {}: {}{rule}\n  {why}", path.display(), case.name);
                }
            }
        }
    }
    say!("{passed} passed, {failed} failed");
    ensure!(failed == 0, "Some cases failed.");
    Ok(())
}

fn play(file: &CaseFile, case: &Case, rulebook: Rulebook) -> Result<(), String> {
    let mut rulebook = rulebook.without_refinements()?;
    file.settings(case).into_iter().try_for_each(|house| rulebook.amend(house))?;
    file.run(case, rulebook.open()?)
}
