//! Signing in to the web page: a link goes to an address, and is exchanged once for a session.

use anyhow::Result;
use chrono::TimeDelta;
use sha2::{Digest, Sha256};

use super::caps::Cap;
use super::{Office, Refusal, Tray, demand};
use crate::letter::{Address, Envelope, Kind, MessageId};
use crate::render::{Block, Notice};
use crate::store::{Pass, PassRecord, Time};

pub const LINKS_LIFE: TimeDelta = TimeDelta::minutes(30);
pub const SESSIONS_LIFE: TimeDelta = TimeDelta::days(30);

fn draw_token() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}

impl Office {
    /// Whether an address is a GM's, or belongs to any game.
    pub(super) fn knows(&self, address: &Address) -> Result<bool> {
        Ok(self.config.gm.contains(address) || !self.store.games_of(address)?.is_empty())
    }

    /// For the shell, which hands the link over itself.
    pub fn sign_in_link(&self, address: &Address, now: Time) -> Result<String> {
        demand!(self.config.web.is_some(), Refusal::NoWebTable);
        demand!(self.knows(address)?, Refusal::InNoGame(address.clone()));
        self.transact(now, || {
            let mut tray = Tray::new(self, now);
            let link = issue(&mut tray, address)?;
            Ok((tray.batch, link))
        })
    }

    /// Anyone may ask, so it does not say whether a mail went.
    pub fn mail_sign_in_link(&self, address: &Address, now: Time) -> Result<()> {
        let is_reachable = address.forum_name().is_none() || self.config.forum.is_some();
        if !is_reachable || !self.knows(address)? {
            return Ok(());
        }
        let mut tray = Tray::new(self, now);
        if !Cap::Links(address).allows(&mut tray)? || !Cap::DaysLinks(address).allows(&mut tray)? {
            return Ok(());
        }
        mail(&mut tray, address, None)?;
        self.store.commit(&tray.batch, now).map(drop)
    }

    pub fn link_holder(&self, link: &str, now: Time) -> Result<Option<Address>> {
        self.store.pass_holder(Pass::Link, &hash(link), now)
    }

    /// Spends a link, and gives the session's token.
    pub fn sign_in(&self, link: &str, now: Time) -> Result<Option<String>> {
        let session = draw_token();
        Ok(self.store.redeem_link(&hash(link), &hash(&session), now + SESSIONS_LIFE, now)?.then_some(session))
    }

    pub fn signed_in(&self, session: &str, now: Time) -> Result<Option<Address>> {
        self.store.pass_holder(Pass::Session, &hash(session), now)
    }

    pub fn sign_out(&self, session: &str) -> Result<()> {
        self.store.end_pass(&hash(session))
    }
}

fn issue(tray: &mut Tray, address: &Address) -> Result<String> {
    let web = tray.office.config.web.as_ref().ok_or(Refusal::NoWebPage)?;
    let token = draw_token();
    let expires = tray.now + LINKS_LIFE;
    tray.batch.passes.push(PassRecord { hash: hash(&token), kind: Pass::Link, address: address.clone(), expires });
    Ok(format!("{}/sign-in/{token}", web.origin))
}

/// The mail belongs to no game, so that the link is in no journal, where a GM could read it.
pub(super) fn mail(tray: &mut Tray, to: &Address, in_reply_to: Option<MessageId>) -> Result<()> {
    let link = issue(tray, to)?;
    let lead = Block::Text("To sign in to your games, open this link and press the button on its page:".into());
    let terms = format!(
        "It works once, within {} minutes. Whoever has it can play as you, so pass it to nobody. If you did not ask \
         for it, you need do nothing.",
        LINKS_LIFE.num_minutes()
    );
    let mut paper = tray.notice(&Notice { subject: "Your link to sign in".into(), blocks: vec![lead] })?;
    paper.markdown += &format!("\n\n<{link}>");
    let paper = paper.above(tray.passage(vec![Block::Text(terms)])?);
    // Either way it goes ahead of other mail, which it must in order to arrive in time.
    let kind = if in_reply_to.is_some() { Kind::Notice } else { Kind::Confirm };
    tray.send(Envelope { in_reply_to, ..tray.envelope(to, kind, &paper) }, &paper, None);
    Ok(())
}
