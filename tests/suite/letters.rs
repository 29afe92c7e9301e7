//! Letters reach the readers whom they were meant for, and nobody else.

use serde_json::json;

use crate::support::Installation;

#[test]
fn a_second_letter_never_runs_on_into_the_first() {
    let (post, welcome) = Installation::with_welcome();
    let text = "press blue let's be friends\n\npress green let's attack blue\n\ngm I think blue is cheating\n\n\
                say\nPeace to all.\n\nPress to green and gm\nAt dawn.";
    post.ask(welcome.reply(text));
    post.next("blue", "press").says("let's be friends");
    post.next("green", "press").says("let's attack blue");
    post.next("green", "press").says("At dawn.").says("It also went to the GM");
    post.ok("game resolve friday");
    post.next("blue", "digest").says("Peace to all.");
    assert!(["attack blue", "cheating", "At dawn"].iter().all(|words| !post.was_told("blue", words)));
    assert!(post.was_told("gm", "blue is cheating") && post.was_told("gm", "At dawn."));
}

#[test]
fn orders_below_a_letter_wait_for_a_yes_and_never_reach_its_reader() {
    let (post, welcome) = Installation::with_welcome();
    let asked = post.ask(welcome.reply("press blue\nFancy a deal?\nlaunder\ninfluence Ashby"));
    assert_eq!(asked.subject, "[friday] Problem: your letter is not sent yet");
    assert!(!post.was_told("blue", "Fancy") && post.orders("red").is_null());
    assert!(post.ok("inbox").contains("held") && post.ok("game show friday").contains("held"));
    post.ask(asked.reply("Yes please")).says("OK: 2 orders on file");
    assert_eq!(post.orders("red"), json!(["launder", "influence Ashby"]));
    assert!(!post.next("blue", "press").says("Fancy a deal?").has("launder"));
}

#[test]
fn a_letter_whose_reader_is_unsure_goes_only_on_a_yes() {
    let (post, welcome) = Installation::with_welcome();
    let slip = post.ask(welcome.reply("launder\npress grene\nMeet me."));
    assert!(slip.subject.starts_with("[friday] Problem: 1 order on file") && !post.was_told("green", "Meet me."));
    post.ask(slip.reply("yes"));
    post.next("green", "press").says("Meet me.");
    post.ask(post.ask(welcome.reply("press blue, green is lying")).reply("no")).says("dropped");
    assert!(!post.was_told("blue", "is lying") && !post.was_told("green", "is lying"));
}

#[test]
fn a_plain_reply_goes_to_the_whole_group_in_its_thread_and_is_never_orders() {
    let (post, welcome) = Installation::with_welcome();
    welcome.says("The other players: blue and green").says("press blue");
    let first = welcome.reply("press all\nA truce?");
    post.ask(first.clone());
    let letter = post.next("blue", "press");
    post.ask(letter.reply("Yes. I will launder and no more.")).says("Sent to green and red");
    let answer = post.next("red", "press");
    assert!(answer.says("I will launder").answers(&first) && !answer.raw.contains("blue@"));
    let root = |mail: &crate::support::Mail| mail.header("References").split(' ').next().unwrap().to_owned();
    assert_eq!(root(&answer), root(&letter));
    assert!(post.was_told("green", "I will launder") && post.orders("blue").is_null());

    post.ask(letter.reply("hire thugs")).says("look like your own orders");
    assert!(post.orders("blue").is_null() && !post.was_told("red", "Press from blue Turnpost · friday > hire"));
    post.ask(letter.reply("Orders:\nhire thugs"));
    assert_eq!(post.orders("blue"), json!(["hire thugs"]));
    assert_eq!(post.mail("red").iter().filter(|mail| mail.kind() == "press").count(), 1);
}

#[test]
fn a_question_reaches_the_gm_at_once_and_small_talk_with_their_next_mail() {
    let (post, welcome) = Installation::with_welcome();
    post.ask(welcome.reply("I'm in hospital Thursday, can we push the deadline?")).says("has gone to the GM");
    let question = post.next_saying("gm", "hospital Thursday");
    post.ask(question.reply("Of course, get well.\nextend 2d")).says("The deadline for Turn 1 is now");
    assert!(!post.next("red", "press").says("get well").has("extend"));

    post.ask(welcome.reply("launder\nThat map is a lovely piece of work.")).says("OK: 1 order");
    assert!(!post.was_told("gm", "lovely") && post.ok("game show friday").contains("lovely"));
    post.ok("game announce friday 'Next week is the last.'");
    post.ask(post.next_saying("blue", "Next week is the last").reply("Fine by me"));
    post.next_saying("gm", "Fine by me").says("lovely piece of work");
    post.ok("game resolve friday");
    assert!(!post.next("gm", "digest").has("lovely") && !post.was_told("blue", "lovely"));
}

#[test]
fn a_blind_gm_hears_of_a_players_affairs_and_none_of_their_plans() {
    let post = Installation::new();
    post.ok("game new friday --rules neo-city --policy blind=on");
    post.ok("player add friday red red@example.org");
    post.ok("player add friday blue gm@example.org");
    post.ok("game start friday");
    let welcome = post.next("red", "welcome");
    post.ask(welcome.reply("influence Wancoast\nI'm in hospital Thursday, can we push the deadline?"));
    assert!(!post.next_saying("gm", "hospital").has("Wancoast"));
    let asked = post.ask(welcome.reply("Would it be wise to double-cross you next week?"));
    assert!(asked.has("may give away your plans") && !post.was_told("gm", "double-cross"));
    assert!(!post.ok("game show friday").contains("double-cross"));
    post.ask(asked.reply("yes"));
    post.next_saying("gm", "double-cross");
}
