//! Votes in a thread.

use chrono::TimeDelta;
use serde_json::json;

use super::fake::{Software, THREAD};
use super::{Table, next_second, says};
use crate::mafia::{SEATS, cast, shown};

on_each_forum!(votes_are_read_from_posts_and_counted_in_the_thread, a_poll_costs_what_is_new);

const ANN: u64 = 20;
const BOB: u64 = 21;
const CAT: u64 = 22;
const DAN: u64 = 23;
const EVE: u64 = 24;
const FAY: u64 = 25;
const GUS: u64 = 26;

fn village(software: Software) -> Table {
    let table = Table::forming(software, "mafia");
    for (member, seat) in (BOB..).zip(&SEATS[1..]) {
        table.world().names.insert(member, format!("Old{seat}"));
        table.post.ok(&format!("player add friday {seat} forum:Old{seat}"));
    }
    // She names no seat, so hers is called after her.
    table.world().names.insert(ANN, "ann".into());
    table.say(ANN, "join friday");
    table.run();
    table.post.ok("game start friday");
    cast(&table.post);
    table.run();
    table
}

impl Table {
    /// Runs, and gives what was posted in the thread in that run.
    fn news(&self) -> Vec<String> {
        let before = self.world().published().len();
        self.run();
        self.world().published().split_off(before)
    }
}

fn votes_are_read_from_posts_and_counted_in_the_thread(software: Software) {
    let table = village(software);
    let told = |member| table.world().told(member).len();
    let welcomed = told(ANN);
    let vote = table.say(ANN, "He is too quiet. **vote gus**");
    table.say(BOB, "[vote]@Oldgus[/vote]");
    table.say(CAT, "> VOTE: ann\n\n~~vote bob~~ I pass.\n\ncancel");
    table.say(DAN, "VOTE: gsu");
    says(&table.answer(DAN), "Did you mean gus?");
    assert_eq!(table.news(), [""; 0], "counts come at a civil rate");

    table.world().edit(vote, "**vote fay**");
    says(&table.answer(ANN), "You still have this on file: vote gus");
    let hasty = table.say(EVE, "vote ann");
    table.world().edit(hasty, "vote gus");
    says(&table.answer(EVE), "had been edited");
    table.say(FAY, "Can we get a vote count?");
    let count = table.news().concat();
    says(&count, &format!("**gus (2):** [ann](<{}/p", table.forum.url));
    says(&count, &format!("/{vote}>), [bob]"));
    says(&count, "**Unclear, so not counted:** [dan]");
    assert_eq!(told(ANN), welcomed + 1, "a good vote gets no receipt");

    table.say(DAN, "VOTE: gus");
    table.say(CAT, "VOTE: gus");
    table.say(ANN, "unvote");
    let news = table.news();
    says(&news[0], "gus (4)");
    says(&news[1], "gus is voted out");
    says(&table.world().told(ANN).concat(), "It is night");

    next_second();
    table.say(GUS, "Boo! It was fay.");
    says(&table.answer(GUS), "The dead may talk only to each other");
    table.say(FAY, "kill ann");
    says(&table.answer(FAY), "Send it in a private message");
    table.whisper(FAY, "kill bob");
    says(&table.answer(FAY), "OK: 1 order on file");
    assert_eq!(shown(&table.post)["orders"], json!({"fay": ["kill bob"]}));
}

fn a_poll_costs_what_is_new(software: Software) {
    let table = village(software);
    let cost_of_one_post = || {
        table.say(BOB, "Hmm.");
        let before = table.world().requests;
        table.run();
        table.world().requests - before
    };
    let at_first = cost_of_one_post();
    let posts: Vec<u64> = (0..200).map(|number| table.say(ANN + number % 7, "Words, words, words.")).collect();
    table.run();
    assert!(cost_of_one_post() <= at_first + 2);

    // On NodeBB a post that a moderator approves keeps its time, and so lands among those that have been read.
    if software == Software::NodeBb {
        let mut world = table.world();
        let written = world.post(posts[50]).written + TimeDelta::nanoseconds(1);
        let approved = world.write(EVE, THREAD, "VOTE: fay");
        world.post(approved).written = written;
        drop(world);
        table.run();
        assert_eq!(table.post.orders("eve"), json!(["vote fay"]));
        assert!(cost_of_one_post() <= at_first + 2);
    }
}
