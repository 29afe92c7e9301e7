//! Who wrote a message, and what shows it.

use anyhow::Result;
use argon2::Argon2;
use argon2::password_hash::{PasswordHash, PasswordVerifier};
use chrono::TimeDelta;

use super::message::{Message, Source};
use crate::engine::Seat;
use crate::letter::{Address, Authentication, ReplyKey};
use crate::office::caps::{Allowance, Cap};
use crate::office::record::Hold;
use crate::office::request::{Password, Trust, Voice, Writer};
use crate::office::{Actor, Sitting};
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
    Session,
}

impl Proof {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Key => "proven by its reply key",
            Self::Server => "proven by the receiving server",
            Self::Password => "proven by its password",
            Self::Post => "posted on a forum",
            Self::Session => "sent from the web page",
        }
    }
}

pub struct Sender {
    /// Whom it claims to be from.
    pub actor: Actor,
    /// The actor's own address, to which answers go.
    pub address: Address,
    pub voice: Voice,
    pub proof: Option<Proof>,
    pub trust: Trust,
    /// It has the actor's key, but came from this address, which is nobody's.
    pub elsewhere: Option<Address>,
    /// The nearest key that was sent to the actor.
    pub key: Option<KeyRecord>,
    /// What the mail that it answers asked about, if that still waits.
    pub asked: Option<Hold>,
    /// It carries the live key of that very question, which no failed check of its sender outweighs.
    pub may_confirm: bool,
    /// Keys that others have now seen.
    pub exposed: Vec<ReplyKey>,
    pub password: PasswordUse,
    /// What the head of the answer should say about all this.
    pub remarks: Vec<String>,
}

impl Sender {
    pub fn writer(&self, sitting: &Sitting) -> Writer {
        Writer { seat: self.actor.ordering_seat(sitting), voice: self.voice }
    }
}

pub enum PasswordUse {
    Nothing,
    Wrong,
    Sets(Password),
}

pub fn identify(sitting: &Sitting, message: &Message, from: &Address) -> Result<Sender> {
    let keys: Vec<&KeyRecord> =
        message.keys.iter().filter(|(game, _)| *game == sitting.id).map(|(_, key)| key).collect();
    let nearest = keys.first().copied();
    let (address, elsewhere) = claimed_address(sitting, message, from, nearest);
    let actor = actor_at(sitting, &address, nearest);
    let own = actor.addresses(&sitting.game);
    let is_own = |key: &&KeyRecord| own.contains(&key.address);
    let live = keys.iter().copied().filter(is_own).find(|key| elsewhere.is_none() && is_live(sitting, key));

    let is_post = is_post(message, from);
    let asked = match is_post {
        // A post has no key, and answers the last question put.
        true => sitting.game.holds.iter().rfind(|hold| hold.address == address),
        false => {
            nearest.filter(is_own).and_then(|key| sitting.game.holds.iter().find(|it| Some(it.number) == key.hold))
        }
    };
    let by_key = live.filter(|_| message.letter.authentication != Authentication::Fail);
    let by_server = elsewhere.is_none() && is_vouched_for(sitting, message, &address);
    let proofs = [(by_key.is_some(), Proof::Key), (by_server, Proof::Server), (is_post, Proof::Post)];
    let proof = proofs.into_iter().find_map(|(holds, proof)| holds.then_some(proof));
    let (proof, password) = weigh_password(sitting, message, &actor, proof.filter(|_| elsewhere.is_none()))?;
    let is_reachable = by_server || by_key.is_some_and(|key| key.address == address);

    let mut sender = Sender {
        voice: voice(sitting, message, &actor),
        proof,
        trust: proof.map_or(Trust::Unproven, |_| if is_reachable { Trust::Reachable } else { Trust::Proven }),
        key: keys.iter().copied().find(is_own).cloned(),
        asked: asked.cloned(),
        may_confirm: is_post || live.is_some_and(|key| key.hold.is_some() && key.hold == asked.map(|it| it.number)),
        exposed: Vec::new(),
        remarks: Vec::new(),
        password,
        elsewhere,
        address,
        actor,
    };
    note_exposure(sitting, message, &mut sender);
    Ok(sender)
}

/// Whose mail it claims to be, and the address that it came from if that is not theirs. A key's seat decides.
fn claimed_address(
    sitting: &Sitting,
    message: &Message,
    from: &Address,
    nearest: Option<&KeyRecord>,
) -> (Address, Option<Address>) {
    let is_known = |address: &Address| sitting.game.seat_of(address).is_some() || sitting.gms().contains(address);
    match nearest.map(|key| &key.address).filter(|owner| *owner != from && is_known(owner)) {
        // Mail programs send as `home@` for mail that came to `home+bob@`.
        Some(owner) if owner.shares_mailbox(from) => (owner.clone(), None),
        Some(owner) if !is_known(from) && message.call.is_none() => (owner.clone(), Some(from.clone())),
        _ => (from.clone(), None),
    }
}

/// A GM who also plays is the player, unless they answer mail that was sent to them as the GM.
fn actor_at(sitting: &Sitting, address: &Address, nearest: Option<&KeyRecord>) -> Actor {
    let has_gms_key = nearest.is_some_and(|key| key.seat.as_ref().is_some_and(Seat::is_gm));
    let is_gm = sitting.gms().contains(address);
    match sitting.game.seat_of(address).filter(|_| !(is_gm && has_gms_key)) {
        Some(seat) => Actor::Player { seat: seat.clone(), address: address.clone() },
        None if is_gm => Actor::Gm(address.clone()),
        None => Actor::Stranger(address.clone()),
    }
}

pub fn voice(sitting: &Sitting, message: &Message, actor: &Actor) -> Voice {
    match actor.voice(sitting) {
        // What the GM pastes in is a player's post.
        Voice::PlayingGm if message.source == Source::Paste => Voice::Player,
        voice => voice,
    }
}

/// Whether a forum, or the GM who copied it from one, says who wrote it.
fn is_post(message: &Message, from: &Address) -> bool {
    let fetched = from.forum_name().is_some() && message.letter.authentication == Authentication::Pass;
    fetched || message.source == Source::Paste
}

fn is_vouched_for(sitting: &Sitting, message: &Message, address: &Address) -> bool {
    // A signed mail to someone else could be sent on to the game by whoever got it.
    let mailbox = sitting.office().config.address.as_ref();
    let is_to_game = mailbox.is_some_and(|mailbox| message.letter.recipients.iter().any(|to| to.reaches(mailbox)));
    // The server cannot tell apart two players who share a mailbox.
    let seat = sitting.game.seat_of(address);
    let others = sitting.game.players.iter().filter(|player| Some(&player.seat) != seat);
    let is_shared = others.flat_map(|player| &player.addresses).any(|other| other.shares_mailbox(address));
    let is_ambiguous = is_shared && address.tag().is_none();
    message.letter.authentication == Authentication::Pass && is_to_game && !is_ambiguous
}

fn is_live(sitting: &Sitting, key: &KeyRecord) -> bool {
    let game = &sitting.game;
    let age = sitting.now() - key.issued;
    let is_fresh = match key.seat.as_ref().and_then(|seat| game.player(seat)) {
        Some(player) => age < KEYS_LIFE && player.sheets < key.sheets.saturating_add(SHEETS_IN_A_KEYS_LIFE),
        None => age < GM_KEYS_LIFE,
    };
    !key.revoked && (is_fresh || key.step == game.turn.number && key.seat.is_some())
}

/// All its keys are exposed if it went to others too, and so is any that is not its sender's.
fn note_exposure(sitting: &Sitting, message: &Message, sender: &mut Sender) {
    // A seat's players have no secrets from each other.
    let player = sitting.game.seat_of(&sender.address).and_then(|seat| sitting.game.player(seat));
    let own = player.map_or_else(|| vec![sender.address.clone()], |player| player.addresses.clone());
    let mailbox = sitting.office().config.address.as_ref();
    let is_other = |to: &Address| !mailbox.is_some_and(|mailbox| to.reaches(mailbox)) && !own.contains(to);
    let is_copied = message.letter.recipients.iter().any(is_other);
    let is_member = !matches!(sender.actor, Actor::Stranger(_));
    for (game, key) in &message.keys {
        let is_borrowed = *game == sitting.id && is_member && !own.iter().any(|own| own.shares_mailbox(&key.address));
        sender.exposed.extend((is_copied || is_borrowed).then(|| key.key.clone()));
    }
    if is_copied && sender.proof == Some(Proof::Key) {
        let remark = "Others got your message too, so the mail that it answered no longer shows that a reply is yours. \
                      Reply to this one next time.";
        sender.remarks.push(remark.into());
    }
    let borrowed = message.keys.first().filter(|(game, key)| *game == sitting.id && !own.contains(&key.address));
    if let Some(seat) = borrowed.and_then(|(_, key)| key.seat.as_ref()).filter(|_| is_member) {
        let own = sender.actor.seat().unwrap_or_else(Seat::gm);
        sender.remarks.push(format!("It answers mail for the seat {seat}, but your address is that of {own}."));
    }
}

/// A message that is proven sets the last password in it, or the one after the right one.
fn weigh_password(
    sitting: &Sitting,
    message: &Message,
    actor: &Actor,
    proof: Option<Proof>,
) -> Result<(Option<Proof>, PasswordUse)> {
    let own = actor.addresses(&sitting.game);
    let holder = own.first().filter(|_| !matches!(actor, Actor::Stranger(_)));
    let (Some(typed), Some(holder)) = (message.passwords.first(), holder) else {
        return Ok((proof, PasswordUse::Nothing));
    };
    let may_guess = proof.is_some() || Cap::Guesses(holder).allowance(&sitting.tray)? != Allowance::Spent;
    let is_right = may_guess && sitting.game.passwords.get(holder).is_some_and(|stored| matches(typed, stored));
    let is_own_address = message.letter.from.as_ref().is_some_and(|from| own.contains(from));
    let proof = proof.or((is_right && is_own_address).then_some(Proof::Password));
    let in_body = &message.passwords[..message.passwords_in_body];
    let new = if is_right { in_body.get(1) } else { in_body.last() };
    Ok(match proof {
        Some(_) => (proof, new.cloned().map_or(PasswordUse::Nothing, PasswordUse::Sets)),
        None => (None, PasswordUse::Wrong),
    })
}

fn matches(password: &Password, stored: &str) -> bool {
    let verifies = |stored| Argon2::default().verify_password(password.expose().as_bytes(), &stored).is_ok();
    PasswordHash::new(stored).is_ok_and(verifies)
}
