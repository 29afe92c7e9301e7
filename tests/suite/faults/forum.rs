//! The same promises on a forum, where even a repeat is not allowed: each post is looked for before it is made again.

use std::collections::BTreeSet;
use std::thread::{scope, sleep};
use std::time::Duration;

use rand::RngExt;

use super::club::RULES;
use super::victim::Victim;
use super::{Rng, wait_until};
use crate::forum::Table;
use crate::forum::fake::{BLUE, BOT, RED, Software, World};

const SEATS: [(&str, u64); 2] = [("red", RED), ("blue", BLUE)];
const KILLS: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub enum ForumFault {
    Kills,
    Down,
    LosesAnswers,
    AsksForPauses,
    Locked,
}

impl ForumFault {
    pub const ALL: [Self; 5] = [Self::Kills, Self::Down, Self::LosesAnswers, Self::AsksForPauses, Self::Locked];

    fn begin(self, world: &mut World) {
        match self {
            Self::Kills => (),
            Self::Down => world.down = true,
            Self::LosesAnswers => world.lost_answers = 3,
            Self::AsksForPauses => world.hasty_posts = 2,
            Self::Locked => world.locked = true,
        }
    }

    /// Whether the daemon has met it.
    fn has_struck(self, table: &Table) -> bool {
        match self {
            Self::Kills => true,
            Self::Down => table.post.run("status").stderr.contains("forum: "),
            Self::LosesAnswers => table.world().lost_answers == 0,
            Self::AsksForPauses => table.world().hasty_posts == 0,
            Self::Locked => table.post.run("status").stderr.contains("posting: "),
        }
    }
}

/// Plays a step under each fault, and says what was done.
pub fn weather(software: Software, plan: &[ForumFault], rng: &mut Rng) -> String {
    let table = Table::forming(software, &format!("'{RULES}' --schedule manual"));
    for command in ["player add friday red forum:Red", "player add friday blue forum:Blue", "game start friday"] {
        table.post.ok(command);
    }
    let mut victim = Victim::start(&table.post.path(""));
    for (step, fault) in (1..).zip(plan) {
        println!("{software:?}, step {step}: {fault:?}");
        fault.begin(&mut table.world());
        play(&table, &mut victim, step, rng);
        wait_until("the daemon met the fault", || fault.has_struck(&table));
        victim.assert_alive();
        table.world().down = false;
        table.world().locked = false;
        wait_until("the step ran", || table.step() == step + 1);
        wait_until("the outbox was empty", || table.post.ok("outbox --json").trim() == "[]");
        (1..=step).for_each(|step| check(&table.world(), step));
    }
    table.post.ok("game verify friday");
    wait_until("status said that all is well", || table.post.run("status").code == 0);
    let posts = table.world().posts.iter().filter(|post| post.author == BOT).count();
    format!("{software:?}: {} kills, {} steps, {posts} posts out", victim.kills(), plan.len())
}

fn marks(seat: &str, step: u32) -> [String; 2] {
    [1, 2].map(|number| format!("{seat}secret{step}n{number}"))
}

/// Each seat sends two orders in private, and the deadline passes, while the daemon is killed.
fn play(table: &Table, victim: &mut Victim, step: u32, rng: &mut Rng) {
    let pause = Duration::from_millis(rng.random_range(100..500));
    let forum = &table.forum;
    scope(|scope| {
        scope.spawn(|| {
            for (seat, member) in SEATS {
                for mark in marks(seat, step) {
                    sleep(pause);
                    let mut world = forum.world();
                    let conversation = world.open("Orders", &[member, BOT]);
                    world.write(member, conversation, &format!("add\nenter {mark}"));
                }
            }
        });
        (0..KILLS / 2).for_each(|_| victim.kill_at_random(rng));
    });
    table.post.ok("game deadline friday +1s");
    sleep(Duration::from_secs(1));
    (0..KILLS / 2).for_each(|_| victim.kill_at_random(rng));
}

fn check(world: &World, step: u32) {
    let count = |posts: &[String], words: &str| posts.iter().filter(|post| post.contains(words)).count();
    let published = world.published();
    assert_eq!(count(&published, &format!("Closed page{step} ")), 1, "the digest of step {step}");
    for (seat, member) in SEATS {
        assert_eq!(count(&published, &format!("{seat}secret")), 0, "private text astray: in the thread");
        let told = world.told(member);
        assert_eq!(BTreeSet::from_iter(&told).len(), told.len(), "a post to {seat} was made twice");
        assert_eq!(count(&told, &format!("Your page{step} ")), 1, "{seat}'s sheet for step {step}");
        for mark in marks(seat, step) {
            assert_eq!(count(&told, &format!("Entered {mark}")), 1, "order not run once: {mark}");
            assert!(told.iter().any(|post| post.contains("OK") && post.contains(&mark)), "unanswered: {mark}");
        }
        for (other, _) in SEATS.iter().filter(|(other, _)| *other != seat) {
            assert_eq!(count(&told, &format!("{other}secret")), 0, "private text astray: to {seat}");
        }
    }
}
