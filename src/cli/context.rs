//! What every command may need: the installation that it is run on.

use std::path::PathBuf;

use anyhow::Result;

use crate::config::Config;
use crate::office::Office;

#[derive(clap::Args)]
pub struct Context {
    /// The configuration file
    #[arg(long = "config", value_name = "FILE", global = true, env = "TURNPOST_CONFIG")]
    #[arg(default_value = "config/turnpost.toml")]
    pub config_file: PathBuf,
}

impl Context {
    pub fn config(&self) -> Result<Config> {
        Config::load(&self.config_file)
    }

    pub fn office(&self) -> Result<Office> {
        Office::open(&self.config()?)
    }
}
