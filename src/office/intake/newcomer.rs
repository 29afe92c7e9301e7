//! Mail from someone with no seat in the game.

use anyhow::Result;

use super::hearing::Hearing;
use super::{Verdict, route, verdict};
use crate::engine::grammar::{fold, tidy};
use crate::engine::{JoinOption, Seat};
use crate::letter::{Address, Kind, Nature};
use crate::office::letters::{Command, Request, or_refused};
use crate::office::record::{Admission, Phase, Reason, Wish};
use crate::office::seating::said;
use crate::office::sitting::Ties;
use crate::office::tray::Cap;
use crate::office::{Refusal, Sitting, demand, refusal};
use crate::render::{Block, Notice};
use crate::store::InboxStatus;

const MOST_SPECTATORS: usize = 1000;
/// Of a sign-up that is kept until it is confirmed.
const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 400;

impl Hearing<'_> {
    /// It needs no proof, since it can only stop mail.
    pub fn unsubscribe(&mut self) -> Result<Option<Verdict>> {
        let asks = self.mail.request.commands.iter().any(|command| matches!(command, Command::Unsubscribe(_)));
        let automatic = self.mail.letter.nature != Nature::Message;
        let (game, from) = (&mut self.sitting.game, self.from);
        let waited = asks && game.applicants.extract_if(.., |applicant| applicant.address == *from).count() > 0;
        if !(asks && game.spectators.remove(from) || waited) {
            return if automatic { verdict(InboxStatus::Dropped, "its sender is not subscribed") } else { Ok(None) };
        }
        if !automatic && self.sitting.tray.spend_on_stranger(from)? {
            self.sitting.see_off(from, "You are unsubscribed", "You will get no more mail from this game.".into())?;
        }
        verdict(InboxStatus::Accepted, "its sender was unsubscribed")
    }

    pub fn newcomer(&mut self) -> Result<Option<Verdict>> {
        let joins = self.request.commands.iter().any(|command| matches!(command, Command::Join(_)));
        // A GM may ask for a seat like anyone else.
        let confirms = self.keys.first().is_some_and(|key| key.seat.is_none() && key.hold.is_some());
        if self.sitting.game.seat_of(self.from).is_some() || self.seat.is_some() && !joins && !confirms {
            return Ok(None);
        }
        self.seat = None;
        self.revoke_shared_keys();
        if let Some(hold) = self.take_confirmed() {
            let answer = match &hold.reason {
                Reason::Offer(seat) => self.sitting.take_over(seat, self.from),
                _ => self.sitting.sign_up(self.from, &hold.lines),
            };
            return self.answer_newcomer(answer, "its sender confirmed");
        }
        let signs_up = joins || self.request.commands.iter().any(|command| matches!(command, Command::Subscribe(_)));
        let known = self.live_key().is_some() || self.is_post();
        if known && (signs_up || self.says(&Command::Confirm)) && self.sitting.tray.spend(Cap::Questions(self.from))? {
            let answer = match signs_up {
                true => self.sitting.sign_up(self.from, &self.lines),
                false => Err(refusal("That is no longer open: it was confirmed already, or someone else was first.")),
            };
            return self.answer_newcomer(answer, "its sender's address is confirmed");
        }
        if signs_up {
            self.ask_newcomer(joins)
        } else {
            route::answer_stranger(self.mail, &mut self.sitting.tray, self.from).map(Some)
        }
    }

    fn ask_newcomer(&mut self, joins: bool) -> Result<Option<Verdict>> {
        if let Some(verdict) = route::silence(self.mail) {
            return Ok(Some(verdict));
        }
        if !self.sitting.tray.spend_on_stranger(self.from)? {
            return verdict(InboxStatus::Dropped, "strangers have had all their answers for today");
        }
        let game = &self.sitting.game;
        if game.phase == Phase::Over || joins && game.policy.join == Admission::Closed {
            self.sitting.see_off(self.from, "No sign-ups", "That game is over, or takes no sign-ups.".into())?;
            return verdict(InboxStatus::Refused, "the game takes no sign-ups");
        }
        let lines = self.lines.iter().filter(|line| !line.is_empty() && line.len() <= LONGEST_LINE).take(MOST_LINES);
        let hold = self.sitting.hold(self.hold_of(Reason::Newcomer, self.from, lines.cloned().collect()));
        self.sitting.ask_to_confirm(&hold, Kind::Confirm, self.mail.letter.id.clone())?;
        verdict(InboxStatus::Held, "its sender was asked to confirm their address")
    }

    fn answer_newcomer(&mut self, answer: Result<Notice>, why: &str) -> Result<Option<Verdict>> {
        let (fate, notice) =
            (if answer.is_ok() { InboxStatus::Accepted } else { InboxStatus::Refused }, or_refused(answer)?);
        let (paper, seat) =
            (self.sitting.notice(&notice.subject, notice.blocks)?, self.sitting.game.seat_of(self.from).cloned());
        let ties = Ties { answers: self.mail.letter.id.clone(), ..Ties::default() };
        self.sitting.send(self.from, seat.as_ref(), Kind::Receipt, &paper, ties);
        self.sitting.start_if_full()?;
        verdict(fate, why)
    }
}

impl Sitting<'_> {
    fn take_over(&mut self, seat: &Seat, address: &Address) -> Result<Notice> {
        demand!(self.is_vacant(seat), "The seat {seat} is no longer free. You are still on the waiting list.");
        self.replace(seat, address, Some(address))?;
        let news = vec![Block::Text(format!("{address} has taken it over, from the waiting list."))];
        self.tell_gms(&format!("{seat} has a new player"), news)?;
        Ok(said("The seat is yours", format!("You now play {seat}. Your welcome follows.")))
    }

    fn sign_up(&mut self, address: &Address, lines: &[String]) -> Result<Notice> {
        let request = Request::parse(lines, None);
        let joining =
            request.commands.iter().find_map(|it| if let Command::Join(rest) = it { Some(rest) } else { None });
        let Some(rest) = joining else {
            demand!(self.game.spectators.len() < MOST_SPECTATORS, "The game has as many spectators as it can take.");
            self.game.spectators.insert(address.clone());
            return Ok(said(
                "You are subscribed",
                format!("You will get each digest. To stop, write 'unsubscribe {}'.", self.game.name),
            ));
        };
        let wish = self.wish(rest, &request.draft.lines).map_err(refusal);
        wish.and_then(|wish| self.apply(address, wish)).map_err(|error| match error.downcast() {
            Ok(Refusal(why)) => {
                refusal(format!("{why} You have not joined. To try again, reply with your whole sign-up."))
            }
            Err(error) => error,
        })
    }

    /// Reads `GAME [as SEAT] [OPTION=VALUE...]`, and a creation sheet's `Label: value` lines.
    fn wish(&self, rest: &str, sheet: &[String]) -> Result<Wish, String> {
        let known = &self.rules.about().join_options;
        let rest = rest.replace(" =", "=");
        let words: Vec<&str> = rest.split_whitespace().collect();
        let (names, options) = words.split_at(words.iter().position(|word| word.contains('=')).unwrap_or(words.len()));
        let filler = [fold(&self.game.name), "as".into(), "please".into(), "now".into(), "thanks".into()];
        let names: Vec<&str> = names.iter().filter(|word| !filler.contains(&fold(word))).copied().collect();
        let mut wish = Wish {
            seat: (!names.is_empty()).then(|| Seat::parse(names.join("-").trim_end_matches([',', ':']))).transpose()?,
            options: JoinOption::parse(known, &options.join(" "))?,
        };
        for line in sheet.iter().map(|line| tidy(line)) {
            let Some((label, value)) = line.split_once([':', '=']).filter(|(_, value)| !value.trim().is_empty()) else {
                continue;
            };
            if fold(label) == "seat" {
                wish.seat = Some(Seat::parse(value.trim())?);
            } else if JoinOption::find(known, label).is_some() {
                let several = value.contains('=').then(|| JoinOption::parse(known, &line)).transpose()?;
                wish.options.extend(
                    several.map_or_else(|| JoinOption::pair(known, label, value).map(|pair| [pair].into()), Ok)?,
                );
            }
        }
        Ok(wish)
    }
}
