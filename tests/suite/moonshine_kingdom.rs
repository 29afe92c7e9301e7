//! A turn-by-turn game by mail: who is written to, queues, time limits, and mail that comes late.

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::support::{Installation, Mail, address};

const SEATS: [(&str, &str); 3] =
    [("blue", "mob=knights home=manhattan"), ("green", "mob=irish home=bronx"), ("red", "mob=vipers home=brooklyn")];

/// At blue's first Play, with green and then red to follow. Blowback strikes where nobody is.
fn hustle(post: &Installation) -> [Mail; 3] {
    post.ok("game new ny --rules moonshine-kingdom");
    for (seat, options) in SEATS {
        post.ok(&format!("player add ny {seat} {} {options}", address(seat)));
    }
    post.ok("game start ny");
    for fact in ["order blue,green,red", "mash 1", "pool 1,1,1,1"] {
        post.ok(&format!("game set ny {fact}"));
    }
    post.ok("game resolve ny --yes");
    SEATS.map(|(seat, _)| post.next(seat, "sheet"))
}

fn fact(post: &Installation, path: &str) -> Value {
    path.split('.').fold(post.json("game show ny --json")["facts"].take(), |mut facts, part| facts[part].take())
}

fn mail_counts(post: &Installation) -> [usize; 3] {
    SEATS.map(|(seat, _)| post.mail(seat).len())
}

fn hours_left(post: &Installation) -> i64 {
    let deadline: DateTime<Utc> = post.json("game show ny --json")["deadline"].as_str().unwrap().parse().unwrap();
    ((deadline - Utc::now()).num_minutes() + 30) / 60
}

#[test]
fn a_play_gets_one_answer_and_only_the_next_player_is_told() {
    let post = Installation::new();
    let [blue, ..] = hustle(&post);
    let before = mail_counts(&post);
    let answer = post.ask(blue.says("Your Play").reply("extort"));
    assert_eq!(answer.kind(), "sheet");
    answer.says("You extort $600").says("Waiting for green");
    post.next("green", "sheet").says("blue extorts $600").says("move Throggs Neck").says("The city");
    assert_eq!(mail_counts(&post), [before[0] + 1, before[1] + 1, before[2]]);
}

#[test]
fn news_that_wants_no_answer_waits_for_the_next_sheet() {
    let post = Installation::new();
    let [blue, ..] = hustle(&post);
    post.ok("game set ny districts.Bowery.rum 2");
    let before = mail_counts(&post);
    post.ask(blue.reply("move Bowery Red Hook rum=2"));
    let green = post.next("green", "sheet");
    assert_eq!(mail_counts(&post)[2], before[2]);
    post.ask(green.reply("collect"));
    post.next("red", "sheet").says("puts them in your hands").says("Your Play");
}

#[test]
fn a_queue_waits_its_turn_and_stops_when_it_has_become_illegal() {
    let post = Installation::new();
    let [blue, green, red] = hustle(&post);
    let faulty = post.ask(green.reply("collect\nmove ThroggsNeck Nowhere runners=1\nlaylow"));
    faulty.says("Nothing in your message was filed");
    assert_eq!(post.ask(red.reply("secure WestSide\ncollect")).kind(), "receipt");
    post.ask(blue.reply("move Tenderloin WestSide runners=1"));
    assert_eq!(fact(&post, "turn"), "green");
    post.ask(post.next("green", "sheet").reply("collect"));
    post.next("red", "sheet").says("'secure WestSide' failed").says("Your Play");
    assert_eq!(fact(&post, "seats.red.cash"), 1500);
}

#[test]
fn each_choice_has_its_own_time_limit_and_default() {
    let post = Installation::new();
    let [blue, ..] = hustle(&post);
    assert_eq!(hours_left(&post), 24);
    post.ask(blue.says("If you send nothing, you Lay Low").reply("move Bowery RedHook runners=3"));
    post.next("red", "sheet").says("blue invades Red Hook").says("If you send nothing, you Hold Fire");
    assert_eq!(hours_left(&post), 12);
    post.ok("game deadline ny +1s");
    post.start_daemon();
    post.next("blue", "sheet").says("red, sending no order, Holds Fire").says("You are Pinned");
}

#[test]
fn a_repeated_play_does_not_answer_the_next_turn() {
    let post = Installation::new();
    let [blue, green, red] = hustle(&post);
    post.ask(green.reply("laylow"));
    post.ask(red.reply("laylow"));
    post.ask(blue.reply("collect")).says("Your Play");
    assert_eq!(post.ask(blue.reply("collect")).kind(), "confirm");
    assert_eq!(fact(&post, "seats.blue.plays"), 1);
}

mod lab {
    use super::*;

    #[test]
    #[ignore = "needs Dovecot and Exim"]
    fn a_day_with_a_fight_goes_through_real_servers() {
        let post = Installation::on_lab();
        post.start_daemon();
        let [blue, green, _] = hustle(&post);
        post.ask(green.reply("extort\nlaylow")).says("2 orders on file");
        post.ask(blue.reply("move Bowery RedHook runners=3")).says("Waiting for red");
        post.ask(post.next("red", "sheet").reply("hold\nlaylow"));
        let turn = post.ask(post.next("blue", "sheet").says("You are Pinned").reply("fallback"));
        post.ask(turn.says("green extorts").reply("laylow")).says("The morning of Day 2");
        for (seat, _) in SEATS {
            post.next(seat, "digest").says("blue invades Red Hook").says("The sun sets on Day 1");
        }
    }
}

#[test]
fn a_reply_to_a_sheet_that_was_corrected_runs_nothing() {
    let post = Installation::new();
    let [blue, ..] = hustle(&post);
    post.ok("game undo ny");
    post.ok("game resolve ny");
    assert_eq!(post.ask(blue.reply("extort")).kind(), "confirm");
}
