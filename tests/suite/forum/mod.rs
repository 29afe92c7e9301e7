//! Games that the daemon runs on a forum. Each test is run against a fake of each.

mod discourse;
pub mod fake;
mod nodebb;

/// Makes a test for each forum of each function, which is given the software.
macro_rules! on_each_forum {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn nodebb() {
                super::$test(super::Software::NodeBb);
            }

            #[test]
            fn discourse() {
                super::$test(super::Software::Discourse);
            }
        }
    )*};
}

mod mafia;
mod play;
mod trouble;

use std::sync::MutexGuard;
use std::time::Duration;

use chrono::{Timelike, Utc};

use crate::support::Installation;
use fake::{BOT, Fake, Software, THREAD, TOKEN, World};

pub struct Table {
    // Dropped first, so that the daemon goes before the forum.
    pub post: Installation,
    pub forum: Fake,
}

impl Table {
    /// A game called `friday`, in its thread, with no players yet.
    pub fn forming(software: Software, rules: &str) -> Self {
        let table = Self { post: Installation::new(), forum: Fake::start(software) };
        table.configure(TOKEN, "");
        table.post.ok(&format!("game new friday --rules {rules}"));
        table.post.ok(&format!("forum link friday {THREAD}"));
        table
    }

    /// Red and blue play on the forum, and green by mail. All have been welcomed.
    fn playing(software: Software) -> Self {
        let table = Self::forming(software, "neo-city");
        table.start();
        table
    }

    fn start(&self) {
        for seat in ["red forum:Red", "blue forum:Blue", "green green@example.org"] {
            self.post.ok(&format!("player add friday {seat}"));
        }
        self.post.ok("game start friday");
        self.post.ok("game deadline friday +2d");
        self.run();
    }

    fn configure(&self, token: &str, rest: &str) {
        let (software, url) = (format!("{:?}", self.forum.software).to_lowercase(), &self.forum.url);
        self.post.configure(&format!(
            "[forum]\nsoftware = '{software}'\nurl = '{url}'\nusername = 'turnpost'\ntoken = '{token}'\n\
             password = '{}'\npoll = '1s'\nrequests_per_minute = 600000\nposts_per_minute = 600000\n{rest}",
            nodebb::PASSWORD
        ));
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.forum.world()
    }

    #[track_caller]
    fn run(&self) {
        self.post.ok("run --once");
    }

    fn say(&self, member: u64, text: &str) -> u64 {
        self.world().write(member, THREAD, text)
    }

    /// Writes in a new conversation with the game.
    fn whisper(&self, member: u64, text: &str) -> u64 {
        let mut world = self.world();
        let conversation = world.open("Orders", &[member, BOT]);
        world.write(member, conversation, text)
    }

    /// Runs, and gives what a member was sent in that run.
    #[track_caller]
    fn answer(&self, member: u64) -> String {
        let before = self.world().told(member).len();
        self.run();
        self.world().told(member)[before..].join("\n")
    }

    /// Whatever is done after this is late.
    fn pass_deadline(&self) {
        self.post.ok("game deadline friday +0s");
        next_second();
    }

    pub fn step(&self) -> serde_json::Value {
        self.post.json("game show friday --json")["step"].clone()
    }
}

/// Turnpost keeps time in whole seconds.
fn next_second() {
    std::thread::sleep(Duration::from_nanos((1_020_000_000 - Utc::now().nanosecond()).into()));
}

#[track_caller]
fn says(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in:\n{text}");
}
