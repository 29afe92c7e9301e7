//! The daemon on real servers, killed over and over while things go wrong around it. `docs/faults.md` has the method.

mod audit;
mod club;
mod fault;
mod forum;
mod mailboxes;
mod proxy;
mod round;
mod victim;

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng as Rng;
use rand::seq::SliceRandom;

use crate::forum::fake::Software;
use audit::Audit;
use club::Club;
use fault::Fault;
use forum::ForumFault;
use victim::Victim;

/// Only a run that is failing waits this long.
const PATIENCE: Duration = Duration::from_mins(4);

/// `scripts/test` runs these with the other tests that need the lab.
mod lab {
    use super::Fault::*;
    use super::{Software, weather, weather_forum};

    #[test]
    #[ignore = "needs Dovecot, Exim and libfaketime"]
    fn kills_repeats_and_races() {
        weather([Kills, DeliveredTwice, NewUidValidity, SecondDaemon, GmRaces, Kills]);
    }

    #[test]
    #[ignore = "needs Dovecot, Exim and libfaketime"]
    fn a_failing_mailbox() {
        weather([ImapStopped, ImapRefuses, ImapHangs]);
    }

    #[test]
    #[ignore = "needs Dovecot, Exim and libfaketime"]
    fn a_failing_mail_server() {
        weather([SmtpStopped, SmtpRefuses, SmtpLosesReplies, SmtpHangs]);
    }

    #[test]
    #[ignore = "needs Dovecot, Exim and libfaketime"]
    fn a_wayward_mailbox() {
        weather([TagsGetFolders, ImapGivesNothing, UnreadableMessage, ImapRefusesLogins]);
    }

    #[test]
    #[ignore = "needs Dovecot, Exim and libfaketime"]
    fn a_wayward_mail_server() {
        weather([SmtpRefusesAccount, SmtpRefusesOne, QuotaBounces]);
    }

    #[test]
    #[ignore = "needs libfaketime"]
    fn a_failing_nodebb() {
        weather_forum(Software::NodeBb, 1);
    }

    #[test]
    #[ignore = "needs libfaketime"]
    fn a_failing_discourse() {
        weather_forum(Software::Discourse, 1);
    }

    #[test]
    #[ignore = "needs Dovecot, Exim and libfaketime"]
    fn a_failing_machine() {
        weather([DiskFull, ClockBehind, ClockAhead]);
    }
}

#[test]
#[ignore = "takes ten minutes or more"]
fn long() {
    let (wanted, mut rng) = (setting("FAULTS_KILLS", 1000), Rng::seed_from_u64(setting("FAULTS_SEED", 1)));
    let mut plan = Vec::new();
    while plan.iter().map(|fault: &Fault| u64::from(fault.kills())).sum::<u64>() < wanted {
        let mut deck = [&Fault::ALL[..], &[Fault::Kills; 9]].concat();
        deck.shuffle(&mut rng);
        plan.extend(deck);
    }
    std::thread::scope(|scope| {
        for software in [Software::NodeBb, Software::Discourse] {
            scope.spawn(move || weather_forum(software, 3));
        }
        weather(plan);
    });
}

/// Plays each of a forum's faults so many times.
fn weather_forum(software: Software, times: usize) {
    let mut rng = Rng::seed_from_u64(setting("FAULTS_SEED", 1));
    let mut plan = ForumFault::ALL.repeat(times);
    plan.shuffle(&mut rng);
    println!("{}", forum::weather(software, &plan, &mut rng));
}

/// Plays a round under each fault, and checks the guarantees after each.
fn weather(plan: impl IntoIterator<Item = Fault>) {
    let seed = setting("FAULTS_SEED", 1);
    let (club, mut rng, began) = (Club::found(), Rng::seed_from_u64(seed), Instant::now());
    let (mut victim, mut audit) = (Victim::start(club.folder()), Audit::new(&club));
    audit.settle();
    for (step, fault) in (1..).zip(plan) {
        println!("seed {seed}, step {step}, at {} s: {fault:?}", began.elapsed().as_secs());
        let letters = round::play(&club, &mut victim, audit.mailboxes(), step, fault, &mut rng);
        audit.close_round(letters);
    }
    audit.check_records();
    println!("{} kills in {} s; {}", victim.kills(), began.elapsed().as_secs(), audit.summary());
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[track_caller]
fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "no recovery: it never came about that {what}");
        std::thread::sleep(Duration::from_millis(200));
    }
}
