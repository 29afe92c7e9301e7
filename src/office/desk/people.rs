//! The GM seats, replaces and removes players, and names co-GMs.

use anyhow::Result;

use crate::engine::{JoinOption, Seat};
use crate::letter::{Address, Kind};
use crate::office::record::{Alteration, Phase, Wish};
use crate::office::sitting::Ties;
use crate::office::{Sitting, demand, refusal};
use crate::render::Block;

fn done(text: String) -> Result<Vec<Block>> {
    Ok(vec![Block::Text(text)])
}

impl Sitting<'_> {
    pub(super) fn add_player(
        &mut self,
        seat: &str,
        address: &Address,
        options: &str,
        gm: Option<&Address>,
    ) -> Result<Vec<Block>> {
        let options = JoinOption::parse(&self.rules.about().join_options, options).map_err(refusal)?;
        let seat = self.seat(address, &Wish { seat: Some(Seat::parse(seat).map_err(refusal)?), options })?;
        self.record(gm, format!("Seated {address} as {seat}."))?;
        self.start_if_full()?;
        let started = if self.game.phase == Phase::Forming { "" } else { " It is full, and has started." };
        done(format!("{address} plays {seat} in {}.{started}", self.game.name))
    }

    pub(super) fn replace_player(&mut self, seat: &str, address: &Address, gm: Option<&Address>) -> Result<Vec<Block>> {
        demand!(self.game.phase != Phase::Over, "{} is over.", self.game.name);
        let seat = self.player_named(seat)?.seat.clone();
        self.replace(&seat, address, gm)?;
        done(format!("{address} now plays {seat}. The old player's keys, addresses and password no longer work."))
    }

    pub(super) fn remove_player(&mut self, seat: &str, gm: Option<&Address>) -> Result<Vec<Block>> {
        let (seat, name) = (self.player_named(seat)?.seat.clone(), self.game.name.clone());
        demand!(self.game.phase != Phase::Over, "{name} is over.");
        demand!(self.game.player(&seat).is_some_and(|player| player.removed.is_none()), "{seat} is out already.");
        for address in self.readers(&seat) {
            self.see_off(&address, "You are out of the game", format!("The GM has taken {seat} out of {name}."))?;
        }
        self.vacate(&seat);
        let what = format!("Removed {seat} from the game.");
        if self.game.phase == Phase::Forming {
            self.game.players.retain(|player| player.seat != seat);
            self.record(gm, &what)?;
            return done(what);
        }
        let (mut table, awaited, step) = (self.table()?.fork(), self.awaited()?, self.game.turn.number);
        self.game.turn.prologue.extend(table.remove(&seat));
        self.game.turn.slips.remove(&seat);
        self.game.player_mut(&seat).into_iter().for_each(|player| player.removed = Some(step));
        self.game.bulletin.note(format!("The GM took {seat} out of the game."));
        let said = self.alter(table, Alteration::Remove(seat), what, gm)?;
        if self.game.is_ticking() {
            let newly_awaited = self.awaited()?.into_iter().filter(|seat| !awaited.contains(seat));
            newly_awaited.into_iter().try_for_each(|seat| self.remind_seat(&seat, "Your move"))?;
        }
        Ok(said)
    }

    fn wish_of(&self, address: &Address) -> Result<Wish> {
        let applicant = self.game.applicants.iter().find(|applicant| applicant.address == *address);
        Ok(applicant.ok_or_else(|| refusal(format!("{address} has not asked to join.")))?.wish.clone())
    }

    pub(super) fn accept(&mut self, address: &Address, gm: Option<&Address>) -> Result<Vec<Block>> {
        let notice = self.admit(address, self.wish_of(address)?)?;
        let (paper, seat) = (self.notice(&notice.subject, notice.blocks)?, self.game.seat_of(address).cloned());
        self.send(address, seat.as_ref(), Kind::Notice, &paper, Ties::default());
        self.record(gm, format!("Accepted {address}."))?;
        self.start_if_full()?;
        done(seat.map_or_else(|| format!("{address} waits for a seat."), |seat| format!("{address} plays {seat}.")))
    }

    pub(super) fn decline(&mut self, address: &Address, gm: Option<&Address>) -> Result<Vec<Block>> {
        self.wish_of(address)?;
        self.game.applicants.retain(|applicant| applicant.address != *address);
        self.lapse_holds("the GM declined its sender", |hold| hold.address == *address && hold.seat.is_none());
        self.see_off(address, "No seat this time", format!("The GM has no seat for you in {}.", self.game.name))?;
        self.record(gm, format!("Declined {address}."))?;
        done(format!("{address} has been told."))
    }

    pub(super) fn add_gm(&mut self, address: &Address, gm: Option<&Address>) -> Result<Vec<Block>> {
        demand!(!self.gms().contains(address), "{address} is a GM of {} already.", self.game.name);
        if self.game.seat_of(address).is_none() {
            self.vet(address)?;
        }
        self.game.co_gms.insert(address.clone());
        let text = "You are now a GM of this game. Reply 'help' for what you can write.";
        let paper = self.notice("You are a co-GM", vec![Block::Text(text.into())])?;
        self.send(address, Some(&Seat::gm()), Kind::Notice, &paper, Ties::default());
        self.record(gm, format!("Made {address} a co-GM."))?;
        self.game.bulletin.note("The game has a new co-GM.");
        done(format!("{address} is a co-GM."))
    }

    pub(super) fn remove_gm(&mut self, address: &Address, gm: Option<&Address>) -> Result<Vec<Block>> {
        demand!(self.game.co_gms.remove(address), "{address} is no co-GM of {}.", self.game.name);
        if self.game.seat_of(address).is_none() {
            self.game.passwords.remove(address);
            self.tray.batch.departed.push(address.clone());
        }
        self.record(gm, format!("Removed the co-GM {address}."))?;
        done(format!("{address} is no longer a co-GM."))
    }
}
