//! A game whose week waits for the GM's rulings.

use crate::support::{Installation, Mail};

/// Red's wrapped scheme and blue's bargain are in, and the GM has the questions.
fn asked() -> (Installation, Mail) {
    let post = Installation::new();
    post.start_game("friday", "fallen-sons", &["red", "blue"]);
    let (red, blue) = (post.next("red", "welcome"), post.next("blue", "welcome"));
    post.ask(red.reply("scheme Rookery: Clear the old tram depot, then\ndraw off its diesel and sell it"));
    post.ask(blue.reply("coerce red: Pay the toll"));
    post.ok("game resolve friday");
    let questions = post.next("gm", "sheet");
    (post, questions)
}

#[test]
fn the_gm_answers_by_reply_and_from_the_command_line_and_the_week_then_runs() {
    let (post, questions) = asked();
    questions.says("depot, then draw off its diesel and sell it").says("deny blue.1 refund");
    post.ask(questions.reply("allow red.1 difficulty 1 reward 5 renown")).says("Still to answer: blue.1");
    assert_eq!(post.json("game show friday --json")["facts"]["phase"], "rulings");
    post.feed("orders set friday gm", "deny blue.1 refund");
    post.next("red", "sheet").says("You gained 5 renown").says("Pay the toll");
    post.next("blue", "sheet").says("4 action points");
    assert!(post.mail("blue").iter().all(|mail| !mail.text.contains("tram depot")));
    post.ok("game verify friday");
}

#[test]
fn the_defaults_apply_if_the_gm_stays_silent() {
    let (post, _) = asked();
    post.ok("game resolve friday");
    post.next("red", "sheet").says("The GM did not answer, so it is allowed at difficulty 12");
    post.next("blue", "sheet").says("The GM did not answer, so it is denied");
}
