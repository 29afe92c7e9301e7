//! Games whose mail asks more of its readers than a weekly turn does, over a real Dovecot and a real Exim.

use crate::support::{Installation, watch_for};

#[test]
#[ignore = "needs Dovecot and Exim"]
fn a_disputed_battle_is_settled_by_the_gms_reply() {
    let post = Installation::on_lab();
    post.start_game("hive", "hive-campaign", &["ash", "bolt"]);
    post.ok("game policy hive cooling-off=1s");
    let facts = || post.json("game show hive --json")["facts"].clone();
    while facts()["step"] != "battle" {
        post.ok("game resolve hive --yes");
    }
    post.start_daemon();
    for gang in ["ash", "bolt"] {
        let asks = || post.mail(gang).into_iter().find(|mail| mail.subject.contains("wanted for Round 1: battles"));
        let sheet = watch_for(asks).unwrap();
        post.ask(sheet.says("result lost capture").reply("result won capture\ndowned 1")).says("with a capture");
    }
    let question = post.next("gm", "sheet");
    post.ask(question.says("bolt sent 'result won capture'").reply("verdict ash lost"));
    watch_for(|| (facts()["battles"]["ash"]["winner"] == "bolt").then_some(())).unwrap();
    post.ok("game verify hive");
}

#[test]
#[ignore = "needs Dovecot and Exim"]
fn an_unlawful_attack_is_warned_of_and_then_punished() {
    let post = Installation::on_lab();
    post.start_game("stars", "galactic-stronghold", &["ares", "ceres", "dione"]);
    post.start_daemon();
    let receipt = post.ask(post.next("ares", "welcome").reply("attack ceres"));
    assert!(receipt.says("EXPELLED").subject.contains("Warning"));
    post.ok("game deadline stars +1s");
    post.next("ceres", "digest").says("ares is expelled");
    post.next("ares", "sheet").says("You are out of the game");
}
