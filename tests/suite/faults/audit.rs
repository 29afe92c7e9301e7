//! The guarantees, checked from outside: in people's mailboxes, and in what the commands print.

use std::collections::BTreeSet;

use super::club::{Club, GAMES};
use super::mailboxes::{Mailboxes, Received, the_same};
use super::round::Letter;
use super::wait_until;
use crate::support::address;

pub struct Audit<'a> {
    club: &'a Club,
    mailboxes: Mailboxes,
    letters: Vec<Letter>,
    /// How many steps of each game should have run.
    steps: u32,
}

impl<'a> Audit<'a> {
    pub fn new(club: &'a Club) -> Self {
        Self { club, mailboxes: Mailboxes::default(), letters: Vec::new(), steps: 0 }
    }

    pub fn mailboxes(&self) -> &Mailboxes {
        &self.mailboxes
    }

    pub fn close_round(&mut self, letters: Vec<Letter>) {
        self.letters.extend(letters);
        self.steps += 1;
        self.settle();
        self.check_mail(self.steps);
    }

    /// Waits, giving the daemon no help, until it has nothing left to do. Then what has not arrived never will.
    pub fn settle(&mut self) {
        let club = self.club;
        wait_until("every step ran", || {
            club.list("game list --json").iter().all(|game| game["step"].as_u64() > Some(self.steps.into()))
        });
        wait_until("every message was taken", || {
            let inbox = club.letters_in();
            let settled = inbox.iter().all(|mail| mail["status"] != "new" && mail["status"] != "waiting");
            settled && inbox.len() >= self.letters.len()
        });
        wait_until("the outbox was empty", || club.list("outbox --json").is_empty());
        wait_until("Exim had delivered everything", || club.lab.has_delivered_all());
        self.mailboxes.collect(&club.lab);
    }

    fn check_mail(&self, step: u32) {
        self.mailboxes.all().for_each(check_privacy);
        let letters: Vec<_> = self.letters.iter().filter(|letter| letter.step == step).collect();
        let filed: Vec<_> = letters.into_iter().filter(|letter| self.is_filed(letter)).collect();
        for (game, seats) in GAMES {
            self.mailboxes.only("gm", game, "digest", step);
            for seat in seats {
                self.mailboxes.only(seat, game, "digest", step);
                let sheet = self.mailboxes.report(seat, game, step);
                assert!(sheet.secrets.contains(&format!("{seat}secret")), "report lost: {seat}'s has no seal");
                let own = filed.iter().filter(|letter| letter.game == game && letter.seat == seat);
                let (mut promised, mut ran): (Vec<_>, Vec<_>) =
                    (own.map(|letter| &letter.mark).collect(), sheet.entries.iter().collect());
                promised.sort();
                ran.sort();
                assert_eq!(ran, promised, "orders not run once: {seat}'s sheet and receipts differ");
            }
        }
    }

    /// Checks a letter's one answer, and says whether that was a receipt for an order on file.
    fn is_filed(&self, letter: &Letter) -> bool {
        let mark = &letter.mark;
        let replies = self.mailboxes.all().filter(|mail| mail.in_reply_to == letter.draft.id);
        // One that comes while its step runs is told to wait, and is answered afterwards.
        let (waits, answers): (Vec<_>, Vec<_>) =
            replies.partition(|it| it.kind == "notice" && it.mail.subject.contains("is closed"));
        let waited = the_same(waits.into_iter(), &format!("the word that {mark} waits")).is_some();
        assert!(!(waited && letter.robot), "robot answered: {mark}");
        let Some(answer) = the_same(answers.into_iter(), &format!("the answer to {mark}")) else {
            assert!(letter.robot, "message unanswered: {mark}");
            return false;
        };
        assert!(!letter.robot, "robot answered: {mark}");
        let (subject, filed) = (&answer.mail.subject, answer.kind == "receipt" && answer.mail.subject.contains("OK:"));
        assert!(filed || !letter.in_time, "order in time left out: {mark} got {subject:?}");
        assert!(filed || subject.contains("too late"), "message misjudged: {mark} got {subject:?}");
        assert!(answer.owner == letter.seat && answer.secrets.contains(mark), "message misread: {mark}");
        filed
    }

    /// At the end, all mail is checked again, since a repeat may come late, and so is each game's own record.
    pub fn check_records(&mut self) {
        self.settle();
        (1..=self.steps).for_each(|step| self.check_mail(step));
        let inbox = self.club.letters_in();
        assert_eq!(inbox.len(), self.letters.len(), "message not taken once: the inbox has more than was sent");
        assert!(inbox.iter().all(|mail| mail["status"] != "quarantined"), "{}", self.club.ok("inbox"));
        for (game, _) in GAMES {
            let log = self.club.ok(&format!("game log {game}"));
            let runs = log.lines().filter(|line| line.ends_with(" ran") && line.contains("Turn")).count();
            assert_eq!(runs, self.steps as usize, "step not run once: the log of {game}");
            for Letter { mark, robot, .. } in self.letters.iter().filter(|letter| letter.game == game) {
                let entries = log.matches(&format!("> enter {mark}\n")).count();
                assert_eq!(entries, usize::from(!robot), "message not taken once: {mark} in the log");
            }
            let replayed = self.club.ok(&format!("game verify {game}")).matches("replayed, and the same").count();
            assert_eq!(replayed, runs + 1, "the set-up and each step of {game}");
        }
        wait_until("status said that all is well", || self.club.run("status").code == 0);
    }

    pub fn summary(&self) -> String {
        let (sent, arrived) = (self.letters.len(), self.mailboxes.all().count());
        let in_time = self.letters.iter().filter(|letter| letter.in_time && !letter.robot).count();
        let late = self.letters.iter().filter(|letter| !letter.robot && !self.is_filed(letter)).count();
        let distinct: BTreeSet<_> = self.mailboxes.all().map(|mail| (mail.owner, &mail.id)).collect();
        let (steps, repeats) = (self.steps as usize * GAMES.len(), arrived - distinct.len());
        format!(
            "{steps} steps; {sent} messages in, {in_time} surely in time and {late} too late; \
             {arrived} mails out, {repeats} of them repeats"
        )
    }
}

fn check_privacy(Received { owner, kind, secrets, mail, .. }: &Received) {
    assert_eq!(mail.to, address(owner), "private text astray: a {kind} is in another's mailbox");
    let astray = secrets.iter().find(|secret| kind == "digest" || !secret.starts_with(&format!("{owner}secret")));
    assert_eq!(astray, None, "private text astray: in a {kind} to {owner}");
}
