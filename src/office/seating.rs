//! Who sits where: joining, waiting, resigning and taking over a seat.

use anyhow::Result;

use super::record::{Admission, Applicant, Phase, Player, Reason, Wish};
use super::sitting::Ties;
use super::{Paper, Sitting, demand, refusal};
use crate::engine::{Entrant, Seat, play, words};
use crate::letter::{Address, Kind};
use crate::render::{Block, Notice};

/// Older ones can be asked for with `report`.
const MOST_PAST_SHEETS: usize = 20;
const MOST_APPLICANTS: usize = 100;

impl Sitting<'_> {
    pub fn room(&self) -> usize {
        let most = *self.rules.about().seats.end();
        self.game.policy.seats.map_or(most, |seats| seats.min(most))
    }

    pub fn has_room(&self) -> bool {
        self.game.phase == Phase::Forming && self.game.players.len() < self.room()
    }

    /// Refuses an address that could not be written to, or told from another.
    pub fn vet(&self, address: &Address) -> Result<()> {
        if let Some(seat) = self.game.seat_of(address) {
            return Err(refusal(format!("{address} already plays {seat} in {}.", self.game.name)));
        }
        let mailbox = self.office().config.address.as_ref();
        demand!(
            mailbox.is_some() || address.forum_name().is_some(),
            "The configuration has no address, so nobody can play by mail. Set one, or seat them as forum:NAME."
        );
        demand!(!mailbox.is_some_and(|mailbox| address.reaches(mailbox)), "{address} is the game's own mailbox.");
        Ok(())
    }

    /// Seats someone in a game that is forming.
    pub fn seat(&mut self, address: &Address, wish: &Wish) -> Result<Seat> {
        let name = &self.game.name;
        demand!(self.game.phase == Phase::Forming, "{name} has started. A newcomer can only take over a seat.");
        demand!(self.has_room(), "{name} is full: it has room for {}.", words::count(self.room(), "player"));
        self.vet(address)?;
        let entrant = self.entrant(wish)?;
        let seat = entrant.seat.clone();
        self.game.applicants.retain(|applicant| applicant.address != *address);
        self.game.players.push(Player::new(entrant, address.clone()));
        Ok(seat)
    }

    /// A wish that names no seat gets one called after its options or a colour, never after an address.
    fn entrant(&self, wish: &Wish) -> Result<Entrant> {
        let hinted =
            ["color", "name"].iter().filter_map(|key| Seat::parse(&wish.options.get(*key)?.to_lowercase()).ok());
        let numbered = (1..=self.room()).map(|number| Seat::new(&format!("player{number}")));
        let names: Vec<Seat> = match &wish.seat {
            Some(seat) => vec![seat.clone()],
            None => hinted.chain(play::SEAT_NAMES.map(Seat::new)).chain(numbered).collect(),
        };
        let mut why = "That seat is taken. Choose another name.".to_owned();
        for seat in names.into_iter().filter(|seat| self.game.player(seat).is_none()) {
            let entrant = Entrant { seat, options: wish.options.clone() };
            match self.rules.admit(&[self.game.entrants(), vec![entrant.clone()]].concat()) {
                Ok(()) => return Ok(entrant),
                Err(refused) => why = refused,
            }
        }
        Err(refusal(why))
    }

    pub fn start_if_full(&mut self) -> Result<()> {
        let full = self.game.phase == Phase::Forming && !self.has_room();
        if full && self.game.policy.autostart { self.start() } else { Ok(()) }
    }

    /// Takes a confirmed newcomer's request to join, and gives the answer.
    pub fn apply(&mut self, address: &Address, wish: Wish) -> Result<Notice> {
        let name = self.game.name.clone();
        demand!(self.game.phase != Phase::Over, "{name} is over.");
        demand!(self.game.policy.join != Admission::Closed, "{name} takes no sign-ups.");
        self.vet(address)?;
        self.game.applicants.retain(|applicant| applicant.address != *address);
        demand!(self.game.applicants.len() < MOST_APPLICANTS, "The waiting list for {name} is full.");
        if self.game.policy.join == Admission::Open {
            return self.admit(address, wish);
        }
        if self.has_room() {
            self.entrant(&wish)?;
        }
        let options = wish.options.iter().map(|(key, value)| format!("{key}: {value}"));
        let blocks = vec![
            Block::Text(format!("{address} asks to join {name}.")),
            Block::List(options.collect()),
            Block::Text("Reply with one of these lines:".into()),
            Block::Copy(vec![format!("accept {address}"), format!("decline {address}")]),
        ];
        self.tell_gms("Someone asks to join", blocks)?;
        self.game.applicants.push(Applicant { address: address.clone(), wish, approved: false });
        Ok(said("Your request is with the GM", format!("The GM must approve you for {name}. You will be told.")))
    }

    /// Seats a newcomer or, if there is no room, lets them wait.
    pub fn admit(&mut self, address: &Address, wish: Wish) -> Result<Notice> {
        let name = self.game.name.clone();
        if self.has_room() {
            let seat = self.seat(address, &wish)?;
            self.record(Some(address), format!("Joined as {seat}."))?;
            if !self.has_room() && !self.game.policy.autostart {
                let ask = Block::Text(format!("Every seat in {name} is taken. To begin, reply:"));
                self.tell_gms("The game is full", vec![ask, Block::Copy(vec!["start".into()])])?;
            }
            let text = format!("You have the seat {seat} in {name}. You will be sent a welcome when the game starts.");
            return Ok(said("You have a seat", text));
        }
        self.game.applicants.retain(|applicant| applicant.address != *address);
        self.game.applicants.push(Applicant { address: address.clone(), wish, approved: true });
        if let Some(seat) = self.game.players.iter().map(|player| player.seat.clone()).find(|seat| self.is_vacant(seat))
        {
            self.offer(&seat, address)?;
            self.warn_of_offer(&seat)?;
        }
        let text = format!("{name} has no seat for a new player. If one comes free, it will be offered to you.");
        Ok(said("You are on the waiting list", text))
    }

    pub fn is_vacant(&self, seat: &Seat) -> bool {
        let most = self.game.policy.misses;
        let deserted = |player: &Player| !player.is_present() || most > 0 && player.misses >= most;
        self.game.phase != Phase::Over
            && self.game.player(seat).is_some_and(|player| player.removed.is_none() && deserted(player))
    }

    pub fn count_misses(&mut self, missed: &[Seat]) -> Result<()> {
        let most = self.game.policy.misses;
        for seat in missed {
            let Some(player) = self.game.player_mut(seat) else { continue };
            player.misses += 1;
            if player.misses != most || !self.is_vacant(seat) {
                continue;
            }
            let news = format!("{seat} has missed {} in a row", words::count(most, "turn"));
            if self.offer_on(seat, &news)? {
                self.warn_of_offer(seat)?;
            }
        }
        Ok(())
    }

    fn warn_of_offer(&mut self, seat: &Seat) -> Result<()> {
        let text = "You have been missed, so your seat is being offered to others. Send orders to keep it.";
        self.tell(seat, Kind::Notice, "Your seat is being offered on", vec![Block::Text(text.into())])
    }

    /// Tells the GM of a vacant seat and offers it to all who wait. Says whether anyone does.
    fn offer_on(&mut self, seat: &Seat, news: &str) -> Result<bool> {
        let waiting = self.game.applicants.iter().filter(|applicant| applicant.approved);
        let waiting: Vec<Address> = waiting.map(|applicant| applicant.address.clone()).collect();
        waiting.iter().try_for_each(|address| self.offer(seat, address))?;
        let offered = match waiting.len() {
            0 => "Nobody is waiting for a seat.".into(),
            count => format!("It has been offered to the {} waiting.", words::count_of(count, "person", "people")),
        };
        let number = self.game.turn.number;
        let blocks = vec![
            Block::Text(format!("{news}. The seat plays silent, and the game goes on. {offered}")),
            Block::Text("To give it to someone, or to take it out of the game, reply with one of these:".into()),
            Block::Copy(vec![format!("replace {number} {seat} ADDRESS"), format!("remove {number} {seat}")]),
        ];
        self.tell_gms(news, blocks)?;
        Ok(!waiting.is_empty())
    }

    fn offer(&mut self, seat: &Seat, address: &Address) -> Result<()> {
        let hold = self.hold(self.blank_hold(Reason::Offer(seat.clone()), address, None));
        self.ask_to_confirm(&hold, Kind::Confirm, None)
    }

    pub fn resign(&mut self, seat: &Seat) -> Result<()> {
        self.vacate(seat);
        self.record(None, format!("The player of {seat} resigned."))?;
        if self.game.phase == Phase::Forming {
            self.game.players.retain(|player| player.seat != *seat);
            return self
                .tell_gms(&format!("{seat} has withdrawn"), vec![Block::Text("The seat is free again.".into())]);
        }
        if !self.game.turn.dice_seen() {
            self.game.turn.slips.remove(seat);
        }
        self.game.bulletin.note(format!("The player of {seat} has resigned."));
        self.offer_on(seat, &format!("{seat} has resigned"))?;
        self.reconsider_early()
    }

    /// The seat's player leaves: their keys, addresses, password and held mail stop working.
    pub fn vacate(&mut self, seat: &Seat) {
        let Some(player) = self.game.player_mut(seat) else { return };
        (player.misses, player.away_until, player.away_seconds, player.bounced) = (0, None, 0, false);
        for address in std::mem::take(&mut player.addresses) {
            self.game.passwords.remove(&address);
            self.tray.batch.departed.push(address);
        }
        let offer = Reason::Offer(seat.clone());
        self.lapse_holds("its sender left the game", |hold| hold.seat.as_ref() == Some(seat) || hold.reason == offer);
    }

    /// Tells someone who has no seat any longer. The mail carries no key.
    pub fn see_off(&mut self, address: &Address, subject: &str, text: String) -> Result<()> {
        let paper = self.notice(subject, vec![Block::Text(text)])?;
        self.tray.send(self.envelope(address, Kind::Notice, &paper), &paper, None);
        Ok(())
    }

    pub fn replace(&mut self, seat: &Seat, address: &Address, by: Option<&Address>) -> Result<()> {
        self.vet(address)?;
        demand!(
            self.game.player(seat).is_some_and(|player| player.removed.is_none()),
            "{seat} was removed from the game."
        );
        for old in self.readers(seat) {
            self.see_off(&old, "Your seat has a new player", format!("{seat} is now played by someone else."))?;
        }
        self.vacate(seat);
        self.game.applicants.retain(|applicant| applicant.address != *address);
        self.game.player_mut(seat).into_iter().for_each(|player| player.addresses.push(address.clone()));
        self.record(by, format!("{seat} is now played by {address}."))?;
        if self.game.phase == Phase::Forming { Ok(()) } else { self.hand_over(seat) }
    }

    /// Sends a seat's new player its past sheets, and then a welcome.
    fn hand_over(&mut self, seat: &Seat) -> Result<()> {
        let mut sheets = self.office().store.documents(self.id, Some(seat))?;
        sheets.retain(|sheet| sheet.step > 0);
        let older = sheets.len().saturating_sub(MOST_PAST_SHEETS);
        for sheet in sheets.into_iter().skip(older) {
            let ties = Ties { reports: Some(sheet.step), ..Ties::default() };
            let paper = Paper { subject: format!("{} (past sheet)", sheet.subject), ..sheet.into() };
            self.send_to_seat(seat, Kind::Sheet, &paper, &ties);
        }
        let slip = self.game.turn.slips.entry(seat.clone()).or_default();
        (slip.ready, slip.passed, slip.answers, slip.written) = (false, false, false, None);
        let inherited = (!slip.orders.is_empty()).then(|| format!("On file from them: {}.", words::list(slip.lines())));
        let lead =
            "You take over from another player. Their sheets come in separate mails, and 'report N' fetches any.";
        self.game.player_mut(seat).into_iter().for_each(|player| {
            player.notes = [lead.into()].into_iter().chain(inherited.clone()).collect();
        });
        self.game.bulletin.note(format!("{seat} has a new player."));
        self.reconsider_early()?;
        self.send_welcome(seat, &[])
    }
}

/// A notice of one paragraph.
pub fn said(subject: &str, text: impl Into<String>) -> Notice {
    Notice { subject: subject.into(), blocks: vec![Block::Text(text.into())] }
}
