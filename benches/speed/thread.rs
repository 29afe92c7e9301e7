//! What a busy day of Mafia asks of its forum, on the test suite's fakes.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/forum"]
mod forum {
    pub mod discourse;
    pub mod fake;
    pub mod nodebb;
}

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::club::Club;
use crate::{report, timed};
use forum::fake::{Fake, Software, THREAD, TOKEN};

const PLAYERS: u64 = 25;
const FIRST_MEMBER: u64 = 20;
const POSTS: u64 = 2000;
const POLLS_A_DAY: usize = 24 * 60;

pub fn busy_day(_: usize) -> Result<()> {
    [Software::NodeBb, Software::Discourse].into_iter().try_for_each(measure)
}

fn measure(software: Software) -> Result<()> {
    let forum = Fake::start(software);
    let club = seated(&forum)?;
    let poll = |posts: std::ops::Range<u64>| -> Result<(usize, Duration)> {
        for number in posts {
            // One post in ten is a vote, and they are spread too widely for a majority.
            let vote = if number % 10 == 0 { format!("VOTE: p{}", number / 10 % 7) } else { String::new() };
            let text = format!("I have read it all again, and I am no wiser than I was at post {number}.\n\n{vote}");
            forum.world().write(FIRST_MEMBER + (number + number / 10) % PLAYERS, THREAD, &text);
        }
        let before = forum.world().requests;
        let time = timed(|| club.run("run --once"))?;
        Ok((forum.world().requests - before, time))
    };
    // Conversations are read for ten minutes after their last message, and the welcomes are not part of a usual poll.
    club.run("run --once")?;
    forum.world().posts.iter_mut().for_each(|post| post.written -= chrono::TimeDelta::hours(1));
    let (first, _) = poll(1..2)?;
    let (all, time) = poll(2..POSTS - 1)?;
    let (last, _) = poll(POSTS - 1..POSTS)?;
    ensure!(club.run("game show village")?.contains("p6 ("), "The votes were not counted.");
    let a_minute = (all + last * POLLS_A_DAY) as f64 / POLLS_A_DAY as f64;
    report(
        &format!("{software:?}: a poll with one new post, after {POSTS}"),
        format!("{last} requests"),
        format!("{first} at first"),
    );
    report(
        "  a day of them, polled each minute",
        format!("{a_minute:.1} requests a minute"),
        "1.4 for the posts".into(),
    );
    report("  taking them all at once", format!("{time:.1?}"), format!("{all} requests"));
    Ok(())
}

fn seated(forum: &Fake) -> Result<Club> {
    let software = format!("{:?}", forum.software).to_lowercase();
    let settings = format!(
        "[forum]\nsoftware = '{software}'\nurl = '{}'\nusername = 'turnpost'\ntoken = '{TOKEN}'\n\
         requests_per_minute = 600000\nposts_per_minute = 600000",
        forum.url
    );
    let club = Club::new(1, 0, &settings)?;
    club.run("game new village --rules mafia")?;
    club.run(&format!("forum link village {THREAD}"))?;
    for number in 0..PLAYERS {
        forum.world().names.insert(FIRST_MEMBER + number, format!("p{number}"));
        club.run(&format!("player add village p{number} forum:p{number}"))?;
    }
    club.run("game start village")?;
    Ok(club)
}
