//! Players' small talk, which waits for the next mail that each GM is sent.

use anyhow::Result;

use super::record::Aside;
use super::{Actor, Sitting, mailing};
use crate::letter::Address;
use crate::render::Block;

/// Once this many wait, they get a mail of their own. With no GM to mail, the oldest make room.
const MOST_WAITING: usize = 40;

pub fn keep(sitting: &mut Sitting, aside: Aside) -> Result<()> {
    let asides = &mut sitting.game.asides;
    asides.drain(..asides.len().saturating_sub(MOST_WAITING));
    asides.push(aside);
    if asides.len() >= MOST_WAITING {
        mailing::tell_gms(sitting, "What players have said", Vec::new())?;
    }
    Ok(())
}

/// What this GM may read of the asides that they have not been sent.
pub fn unread(sitting: &Sitting, gm: &Actor) -> Vec<Block> {
    let is_new = |aside: &&Aside| gm.address().is_none_or(|gm| !aside.told.contains(gm));
    let mut blocks = Vec::new();
    for aside in sitting.game.asides.iter().filter(is_new) {
        let text = if gm.may_see(&aside.seat, sitting) { &aside.text } else { &aside.harmless };
        if !text.is_empty() {
            blocks.extend([Block::Text(format!("From {}:", aside.seat)), Block::Quote(text.clone())]);
        }
    }
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading("What players wrote beside their orders (for the GM only)".into()));
    }
    blocks
}

/// Puts the waiting asides at the head of the first private mail that this sitting has for each GM.
pub fn enclose(sitting: &mut Sitting) -> Result<()> {
    if sitting.game.asides.is_empty() {
        return Ok(());
    }
    let gms = sitting.gms();
    for gm in &gms {
        enclose_for(sitting, gm)?;
    }
    sitting.game.asides.retain(|aside| gms.is_empty() || gms.iter().any(|gm| !aside.told.contains(gm)));
    Ok(())
}

fn enclose_for(sitting: &mut Sitting, gm: &Address) -> Result<()> {
    let letters = &sitting.tray.batch.letters;
    let Some(first) = letters.iter().position(|letter| letter.envelope.to == *gm && letter.envelope.key.is_some())
    else {
        return Ok(());
    };
    let blocks = unread(sitting, &Actor::Gm(gm.clone()));
    if !blocks.is_empty() {
        let passage = sitting.tray.passage(blocks)?;
        if let Some(letter) = sitting.tray.batch.letters.get_mut(first) {
            letter.markdown.insert_str(0, &format!("{}\n\n", passage.markdown));
        }
    }
    for aside in &mut sitting.game.asides {
        aside.told.insert(gm.clone());
    }
    Ok(())
}
