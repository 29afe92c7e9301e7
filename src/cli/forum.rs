//! `turnpost forum`.

use anyhow::Result;

use super::{Context, paste};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Take a copied post or private message, or a whole turn's, and print the receipts to paste back
    Paste(paste::Paste),
    /// Write the digest with its pictures, and each pasted seat's sheet, ready to paste
    Export(paste::Export),
}

pub fn run(context: &Context, command: Command) -> Result<()> {
    match command {
        Command::Paste(args) => paste::paste(context, args),
        Command::Export(args) => paste::export(context, args),
    }
}
