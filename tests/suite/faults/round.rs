//! One step of every game. Players write and the deadlines pass, while a fault lasts and the daemon is killed.

use std::thread::{scope, sleep};
use std::time::Duration;

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Rng;
use super::club::{Club, GAMES};
use super::fault::Fault;
use super::mailboxes::Mailboxes;
use super::victim::Victim;
use crate::support::Draft;

type Time = DateTime<Utc>;

/// For each game: one before the fault, one from each seat, a robot's, and then those around the deadline.
const LETTERS: usize = 8;
const SURELY_IN_TIME: usize = 5;
const ROBOTS: usize = 4;

/// A mail with one order in it.
pub struct Letter {
    pub game: &'static str,
    pub seat: &'static str,
    pub step: u32,
    /// The word that it orders into the ledger. No other letter has it.
    pub mark: String,
    pub draft: Draft,
    pub robot: bool,
    /// The mailbox certainly had it before its step closed.
    pub in_time: bool,
}

/// One game's part in the round.
struct Table<'a> {
    club: &'a Club,
    game: &'static str,
    step: u32,
    fault: Fault,
    letters: Vec<Letter>,
    /// When each letter so far was known to be in the mailbox.
    arrivals: Vec<Time>,
    rng: Rng,
}

pub fn play(club: &Club, victim: &mut Victim, mail: &Mailboxes, step: u32, fault: Fault, rng: &mut Rng) -> Vec<Letter> {
    let mut tables = GAMES.map(|(game, seats)| {
        let mut rng = Rng::from_rng(rng);
        let letters = write_letters(mail, game, seats, step, &mut rng);
        Table { club, game, step, fault, letters, arrivals: Vec::new(), rng }
    });
    tables.iter_mut().for_each(Table::post_next);
    fault.begin(club);
    fault.afflict(victim);
    let mut closings = scope(|scope| {
        let playing: Vec<_> = (step..).zip(&mut tables).map(|(turn, it)| scope.spawn(move || it.play(turn))).collect();
        for _ in 0..fault.kills() {
            victim.kill_at_random(rng);
            fault.afflict(victim);
        }
        playing.into_iter().map(|table| table.join().unwrap()).collect::<Vec<_>>()
    });
    // Long enough for the daemon to notice the deadline, and to do wrong if it is going to.
    sleep_until(*closings.iter().max().unwrap() + TimeDelta::milliseconds(1500));
    fault.await_blow(club, step, step as usize * GAMES.len() * LETTERS);
    victim.assert_alive();
    fault.lift(club, victim);
    if fault == Fault::ClockAhead {
        closings = tables.iter().map(|table| table.gm().set_deadline(1).expect("a wrong clock ran the step")).collect();
    }
    tables.into_iter().zip(closings).flat_map(|(table, closing)| table.judge(closing)).collect()
}

/// Each is a reply to its writer's latest sheet. All bear one date, so that none can overtake another.
fn write_letters(
    mail: &Mailboxes,
    game: &'static str,
    seats: [&'static str; 3],
    step: u32,
    rng: &mut Rng,
) -> Vec<Letter> {
    let written = Utc::now();
    let write = |number: usize| {
        let seat = *seats.get(number.wrapping_sub(1)).or(seats.choose(rng)).unwrap();
        let (mark, robot) = (format!("{seat}secret{game}{step}n{number}"), number == ROBOTS);
        let reply = mail.report(seat, game, step - 1).mail.reply(&format!("add\nenter {mark}"));
        let draft = Draft { written, ..if robot { reply.header("Auto-Submitted", "auto-replied") } else { reply } };
        Letter { game, seat, step, mark, draft, robot, in_time: false }
    };
    (0..LETTERS).map(write).collect()
}

impl<'a> Table<'a> {
    /// Gives a time before which the step cannot rightly have closed. `turn` picks how the GM races.
    fn play(&mut self, turn: u32) -> Time {
        while self.arrivals.len() < SURELY_IN_TIME {
            self.post_after(400);
        }
        let (gm, offset) = (self.gm(), TimeDelta::milliseconds(self.rng.random_range(-200..700)));
        let deadline = gm.set_deadline(2).expect("the step ran with no deadline");
        scope(|scope| {
            let racing = (self.fault == Fault::GmRaces).then(|| {
                scope.spawn(move || {
                    sleep_until(deadline + offset);
                    gm.race(turn, deadline)
                })
            });
            while self.arrivals.len() < LETTERS {
                self.post_after(1500);
            }
            racing.map_or(deadline, |racing| racing.join().unwrap())
        })
    }

    fn post_after(&mut self, most_milliseconds: u64) {
        sleep(Duration::from_millis(self.rng.random_range(0..most_milliseconds)));
        self.post_next();
    }

    fn post_next(&mut self) {
        let (lab, so_far) = (&self.club.lab, &self.letters[..=self.arrivals.len()]);
        let draft = &so_far.last().unwrap().draft;
        match self.fault {
            // A provider takes mail in and sends it out by different servers.
            Fault::SmtpStopped => lab.plant("", &draft.bytes()),
            Fault::TagsGetFolders => {
                lab.plant(&format!(".{}", draft.to.split(['+', '@']).nth(1).unwrap()), &draft.bytes())
            }
            _ => lab.send(draft),
        }
        self.arrivals.push(Utc::now());
        if self.fault == Fault::DeliveredTwice {
            lab.send(&so_far.choose(&mut self.rng).unwrap().draft);
        }
    }

    fn gm(&self) -> Gm<'a> {
        Gm { club: self.club, game: self.game, step: self.step }
    }

    fn judge(self, closing: Time) -> impl Iterator<Item = Letter> {
        let letters = self.letters.into_iter().zip(self.arrivals);
        letters.map(move |(letter, arrival)| Letter { in_time: arrival < closing, ..letter })
    }
}

struct Gm<'a> {
    club: &'a Club,
    game: &'static str,
    step: u32,
}

impl Gm<'_> {
    /// Says whether it was obeyed. The only excuse is that the step has run.
    fn command(&self, verb: &str, rest: &str) -> bool {
        let output = self.club.run(&format!("game {verb} {} {rest} --step {}", self.game, self.step));
        assert!(output.code == 0 || output.stderr.contains("was meant for step"), "game {verb}: {}", output.stderr);
        output.code == 0
    }

    /// Gives the earliest that the new deadline can be.
    fn set_deadline(&self, seconds: i64) -> Option<Time> {
        let earliest = Utc::now().trunc_subsecs(0) + TimeDelta::seconds(seconds);
        self.command("deadline", &format!("+{seconds}s")).then_some(earliest)
    }

    fn race(&self, turn: u32, deadline: Time) -> Time {
        match turn % 3 {
            0 => {
                let (began, resolve) = (Utc::now(), || self.command("resolve", "--yes"));
                let both = scope(|scope| {
                    let other = scope.spawn(resolve);
                    resolve() & other.join().unwrap()
                });
                assert!(!both, "step not run once: two commands both resolved it");
                deadline.min(began)
            }
            1 => self.set_deadline(2).unwrap_or(deadline),
            _ if self.command("pause", "") => {
                assert!(self.command("resume", ""), "step not run once: it ran while the game was paused");
                self.set_deadline(2).unwrap_or(deadline)
            }
            _ => deadline,
        }
    }
}

fn sleep_until(time: Time) {
    sleep((time - Utc::now()).to_std().unwrap_or_default());
}
