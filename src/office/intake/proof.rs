//! Whether a message is from whom it says.

use anyhow::{Result, anyhow};
use argon2::Argon2;
use argon2::password_hash::{PasswordHash, PasswordHasher, PasswordVerifier, SaltString};
use chrono::TimeDelta;

use super::Source;
use super::hearing::Hearing;
use crate::engine::Seat;
use crate::letter::{Address, Authentication};
use crate::office::tray::Cap;
use crate::store::KeyRecord;

/// A key from an earlier step stops being proof once its seat has had this many newer sheets, or after this long.
const SHEETS_IN_A_KEYS_LIFE: u32 = 3;
const KEYS_LIFE: TimeDelta = TimeDelta::days(60);
const GM_KEYS_LIFE: TimeDelta = TimeDelta::days(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    Key,
    Server,
    Password,
    Post,
}

impl Proof {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Key => "proven by its reply key",
            Self::Server => "proven by the receiving server",
            Self::Password => "proven by its password",
            Self::Post => "posted on a forum",
        }
    }
}

impl Hearing<'_> {
    /// The sender's addresses, in the role that they write in. The first holds their password.
    pub fn addresses(&self) -> &[Address] {
        let player = self.seat.as_ref().and_then(|seat| self.sitting.game.player(seat));
        player.map_or(std::slice::from_ref(self.from), |player| &player.addresses)
    }

    /// Whether a forum, or the GM who copied it from one, says who wrote it.
    pub fn is_post(&self) -> bool {
        let fetched = self.from.forum_name().is_some() && self.mail.letter.authentication == Authentication::Pass;
        fetched || self.mail.source == Source::Paste
    }

    /// A GM who plays may give directives in reply to their sheet.
    pub fn is_senders(&self, key: &KeyRecord) -> bool {
        let as_gm = key.seat.is_some() && self.seat.as_ref().is_some_and(Seat::is_gm);
        (as_gm || key.seat == self.seat) && self.addresses().contains(&key.address)
    }

    pub fn is_live(&self, key: &KeyRecord) -> bool {
        let (game, age) = (&self.sitting.game, self.sitting.now() - key.issued);
        let fresh = match key.seat.as_ref().and_then(|seat| game.player(seat)) {
            Some(player) => age < KEYS_LIFE && player.sheets < key.sheets.saturating_add(SHEETS_IN_A_KEYS_LIFE),
            None => age < GM_KEYS_LIFE,
        };
        !key.revoked && (fresh || key.step == game.turn.number && key.seat.is_some())
    }

    /// The nearest key that is the sender's own and still good. A failed verdict outweighs it.
    pub fn live_key(&self) -> Option<&KeyRecord> {
        let trusted = self.mail.letter.authentication != Authentication::Fail;
        self.keys.iter().copied().find(|key| trusted && self.is_senders(key) && self.is_live(key))
    }

    /// Revokes the keys that others have now seen: all of them if it went to others too, and any that is not the sender's.
    pub fn revoke_shared_keys(&mut self) {
        let mailbox = self.sitting.office().config.address.as_ref();
        let is_other =
            |to: &Address| !mailbox.is_some_and(|mailbox| to.reaches(mailbox)) && !self.addresses().contains(to);
        let copied = self.mail.letter.recipients.iter().any(is_other);
        let borrowed = |key: &KeyRecord| self.seat.is_some() && !self.addresses().contains(&key.address);
        let shared = self.mail.keys.iter().filter(|(game, key)| copied || *game == self.sitting.id && borrowed(key));
        let shared: Vec<_> = shared.map(|(_, key)| key.key.clone()).collect();
        if copied && self.live_key().is_some() {
            let remark = "Others got your message too, so the mail that it answered no longer shows that a reply is \
                          yours. Reply to this one next time.";
            self.remarks.push(remark.into());
        }
        self.sitting.tray.batch.revoked_keys.extend(shared);
    }

    pub fn weigh_proof(&mut self) -> Result<Option<Proof>> {
        let (letter, mailbox) = (self.mail.letter, self.sitting.office().config.address.as_ref());
        // A signed mail to someone else could be sent on to the game by whoever got it.
        let addressed = mailbox.is_some_and(|mailbox| letter.recipients.iter().any(|to| to.reaches(mailbox)));
        let vouched = (letter.authentication == Authentication::Pass && addressed).then_some(Proof::Server);
        let proof = self.live_key().map(|_| Proof::Key).or(vouched).or(self.is_post().then_some(Proof::Post));
        let (Some(typed), Some(holder)) = (self.mail.passwords.first(), self.addresses().first().cloned()) else {
            return Ok(proof);
        };
        if self.seat.is_none() {
            return Ok(proof);
        }
        let stored = self.sitting.game.passwords.get(&holder).cloned();
        let may_guess = proof.is_some() || self.sitting.tray.room(Cap::Guesses(&holder))? > 0;
        let right = may_guess && stored.as_deref().is_some_and(|stored| matches(typed, stored));
        match (proof, right) {
            (None, true) => {
                self.change_password(&holder, self.mail.passwords.get(1))?;
                return Ok(Some(Proof::Password));
            }
            (Some(_), true) => self.change_password(&holder, self.mail.passwords.get(1))?,
            (Some(_), false) => self.change_password(&holder, self.mail.passwords.last())?,
            (None, false) => {
                self.sitting.tray.spend(Cap::Guesses(&holder))?;
                let remark = "The password in it was not accepted. To set one, send it in a reply to this message.";
                self.remarks.push(remark.into());
            }
        }
        Ok(proof)
    }

    fn change_password(&mut self, holder: &Address, new: Option<&String>) -> Result<()> {
        let Some(new) = new else { return Ok(()) };
        let earlier = self.sitting.game.passwords.insert(holder.clone(), hash(new)?);
        let done = if earlier.is_some() { "changed to the one in your message" } else { "set" };
        self.remarks.push(format!("Your password is {done}. A fresh mail with that line in it now counts as yours."));
        Ok(())
    }

    /// Who the sender is in this game. A GM who also plays is the player, unless the key or the text says otherwise.
    pub fn role(&self) -> Option<Seat> {
        let seat = self.sitting.game.seat_of(self.from);
        let gms_key = self.keys.first().is_some_and(|key| key.seat.as_ref().is_some_and(Seat::is_gm));
        let as_gm = || {
            let marked = self.mail.source != Source::Paste && self.sitting.is_marked_as_gms(&self.mail.lines);
            seat.is_none() || gms_key || marked
        };
        if self.sitting.gms().contains(self.from) && as_gm() { Some(Seat::gm()) } else { seat.cloned() }
    }
}

fn hash(password: &str) -> Result<String> {
    let hashed = SaltString::encode_b64(&rand::random::<[u8; 16]>())
        .and_then(|salt| Ok(Argon2::default().hash_password(password.as_bytes(), &salt)?.to_string()));
    hashed.map_err(|error| anyhow!("Cannot hash a password: {error}"))
}

fn matches(password: &str, stored: &str) -> bool {
    PasswordHash::new(stored)
        .is_ok_and(|stored| Argon2::default().verify_password(password.as_bytes(), &stored).is_ok())
}
