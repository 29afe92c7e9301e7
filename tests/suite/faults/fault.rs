//! What can go wrong in a round: how each fault is brought on, seen to have struck, and lifted.

use std::fs;

use chrono::{TimeDelta, Utc};
use serde_json::Value;

use super::club::Club;
use super::proxy::{Manner, Proxy};
use super::victim::{Victim, set_clock};
use super::wait_until;
use crate::support::{Draft, address};
use Fault::*;

const SPAMMED: [&str; 2] = ["", ".Junk"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Nothing but many kills. Every other fault comes with a few.
    Kills,
    ImapStopped,
    ImapHangs,
    ImapRefuses,
    ImapGivesNothing,
    ImapRefusesLogins,
    UnreadableMessage,
    TagsGetFolders,
    SmtpStopped,
    SmtpHangs,
    SmtpRefuses,
    SmtpLosesReplies,
    SmtpRefusesAccount,
    SmtpRefusesOne,
    QuotaBounces,
    NewUidValidity,
    DeliveredTwice,
    DiskFull,
    ClockAhead,
    ClockBehind,
    SecondDaemon,
    GmRaces,
}

impl Fault {
    pub const ALL: [Self; 22] = [
        Kills,
        ImapStopped,
        ImapHangs,
        ImapRefuses,
        ImapGivesNothing,
        ImapRefusesLogins,
        UnreadableMessage,
        TagsGetFolders,
        SmtpRefusesAccount,
        SmtpRefusesOne,
        QuotaBounces,
        SmtpStopped,
        SmtpHangs,
        SmtpRefuses,
        SmtpLosesReplies,
        NewUidValidity,
        DeliveredTwice,
        DiskFull,
        ClockAhead,
        ClockBehind,
        SecondDaemon,
        GmRaces,
    ];

    pub fn kills(self) -> u32 {
        match self {
            Kills => 30,
            // The race needs a daemon that lives to see the deadline.
            GmRaces => 1,
            _ => 3,
        }
    }

    pub fn begin(self, club: &Club) {
        match self {
            ImapStopped => club.lab.stop("imap"),
            SmtpStopped => club.lab.stop("smtp"),
            ImapHangs => club.imap.behave(Manner::Hanging),
            SmtpHangs => club.smtp.behave(Manner::Hanging),
            ImapRefuses => club.imap.behave(Manner::Refusing),
            SmtpRefuses => club.smtp.behave(Manner::Refusing),
            SmtpLosesReplies => club.smtp.behave(Manner::LosingReplies),
            ImapGivesNothing => club.imap.behave(Manner::GivingNothing),
            ImapRefusesLogins => club.imap.behave(Manner::RefusingLogins),
            SmtpRefusesAccount => club.smtp.behave(Manner::RefusingAccount),
            SmtpRefusesOne => club.smtp.behave(Manner::RefusingRed),
            QuotaBounces => club.smtp.behave(Manner::OverQuota),
            UnreadableMessage => {
                for folder in SPAMMED {
                    club.lab.plant_unreadable(folder, &Draft::new("spammer", "Pills").bytes());
                }
            }
            NewUidValidity => renumber_mailbox(club),
            ClockAhead => set_clock(club.folder(), "+3d"),
            ClockBehind => set_clock(club.folder(), "-2h"),
            Kills | TagsGetFolders | DeliveredTwice | DiskFull | SecondDaemon | GmRaces => (),
        }
    }

    /// Called for each daemon that runs during the round.
    pub fn afflict(self, victim: &mut Victim) {
        match self {
            DiskFull => victim.set_disk_full(true),
            SecondDaemon => victim.face_rival(),
            _ => (),
        }
    }

    /// Waits until the daemon that outlives the round has met the fault, so that it is the one that has to recover.
    pub fn await_blow(self, club: &Club, step: u32, letters: usize) {
        let await_failure = |proxy: &Proxy| {
            let before = proxy.failures();
            wait_until("the daemon tried the server again", || proxy.failures() > before);
        };
        match self {
            // These must hold up no step and nobody else's mail, even while they last.
            UnreadableMessage | SmtpRefusesOne => wait_until("the games went on in spite of it", || {
                let ran = club.list("game list --json").iter().all(|game| game["step"].as_u64() > Some(step.into()));
                let is_held_up = |mail: &Value| self == UnreadableMessage || mail["to"] != address("red");
                ran && !club.list("outbox --json").iter().any(is_held_up) && club.run("status").code == 1
            }),
            SmtpRefusesAccount | QuotaBounces => {
                wait_until("sending was paused", || club.run("status").stdout.contains("sending paused"));
            }
            ImapRefusesLogins => {
                wait_until("the login was refused", || club.run("status").stderr.contains("The login"))
            }
            ImapStopped | ImapRefuses | ImapGivesNothing => await_failure(&club.imap),
            SmtpStopped | SmtpRefuses | SmtpLosesReplies => await_failure(&club.smtp),
            ImapHangs => wait_until("the mailbox hung", || club.imap.is_hanging()),
            SmtpHangs => wait_until("the mail server hung", || club.smtp.is_hanging()),
            ClockAhead => wait_until("the deadlines that the clock jumped over were extended", || {
                let far = (Utc::now() + TimeDelta::days(2)).to_rfc3339();
                club.list("game list --json").iter().all(|game| game["deadline"].as_str() > Some(&far))
            }),
            ClockBehind => wait_until("mail was taken while the clock was behind", || {
                club.letters_in().iter().filter(|mail| mail["status"] != "new").count() >= letters
            }),
            Kills | TagsGetFolders | NewUidValidity | DeliveredTwice | DiskFull | SecondDaemon | GmRaces => (),
        }
    }

    pub fn lift(self, club: &Club, victim: &mut Victim) {
        match self {
            ImapStopped => club.lab.restart("imap"),
            SmtpStopped => club.lab.restart("smtp"),
            ImapHangs | ImapRefuses | ImapGivesNothing | ImapRefusesLogins => club.imap.behave(Manner::Honest),
            SmtpHangs | SmtpRefuses | SmtpLosesReplies | SmtpRefusesAccount | SmtpRefusesOne => {
                club.smtp.behave(Manner::Honest)
            }
            QuotaBounces => {
                club.smtp.behave(Manner::Honest);
                await_bounces(club);
            }
            UnreadableMessage => wait_until("the spam was fetched at last", || {
                for folder in SPAMMED {
                    club.lab.make_readable(folder);
                }
                !club.run("status").stderr.contains("unread: ")
            }),
            DiskFull => victim.set_disk_full(false),
            ClockAhead | ClockBehind => set_clock(club.folder(), "+0"),
            Kills | TagsGetFolders | NewUidValidity | DeliveredTwice | SecondDaemon | GmRaces => (),
        }
    }
}

/// Until each is taken, an empty outbox does not mean that all mail has gone.
fn await_bounces(club: &Club) {
    wait_until("the outbox was empty and every bounce was taken", || {
        let is_taken_bounce = |mail: &&Value| mail["from"] == address("mailer-daemon") && mail["status"] == "dropped";
        let taken = club.list("inbox --all --json").iter().filter(is_taken_bounce).count();
        club.list("outbox --json").is_empty()
            && club.lab.has_delivered_all()
            && taken == club.lab.smtp_log().matches(" <= <> ").count()
    });
}

/// Dovecot loses its indexes. The older half of the mail goes too, so the new numbers end below the old cursor.
fn renumber_mailbox(club: &Club) {
    let maildir = club.lab.maildir("turns");
    let validity = || Some(fs::read_to_string(maildir.join("dovecot-uidlist")).ok()?.split(' ').nth(1)?.to_owned());
    wait_until("the mailbox was opened", || validity().is_some());
    let before = validity();
    club.lab.stop("imap");
    for file in maildir.read_dir().unwrap().flatten() {
        let name = file.file_name().into_string().unwrap();
        if name.starts_with("dovecot") && !name.contains("uidvalidity") {
            fs::remove_file(file.path()).unwrap();
        }
    }
    let mut read: Vec<_> = maildir.join("cur").read_dir().unwrap().flatten().map(|file| file.path()).collect();
    read.sort_by_cached_key(|file| file.metadata().unwrap().modified().unwrap());
    // The newest are this round's, which may not have been fetched.
    let old = read.len().saturating_sub(super::club::GAMES.len());
    read[..old / 2].iter().for_each(|file| fs::remove_file(file).unwrap());
    club.lab.restart("imap");
    wait_until("the mailbox had a new UIDVALIDITY", || validity().is_some_and(|now| Some(now) != before));
}
