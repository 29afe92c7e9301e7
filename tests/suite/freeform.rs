//! A freeform turn by mail.

use crate::support::Installation;

#[test]
fn the_gm_gets_every_text_and_each_seat_only_its_own_part() {
    let post = Installation::new();
    post.start_game("inn", "freeform", &["red", "blue"]);
    let welcome = post.next("red", "welcome");
    // Sentences that start with the daemon's words are still the player's own.
    let plan = "Help the ferryman.\nSay nothing to blue.\n\nResign\nReport to the duke; press on.\nend\nAnd so to bed.";
    post.ask(welcome.reply(plan)).says("Help the ferryman.").says("And so to bed.");
    post.ask(welcome.reply("Also, I take the lamp.")).says("Help the ferryman.").says("I take the lamp.");
    post.ask(welcome.reply("status")).says("I take the lamp.");
    post.ask(post.next("blue", "welcome").reply("I keep watch."));
    post.ok("game resolve inn --yes");

    let bundle = post.next("gm", "sheet");
    bundle.says("I keep watch.").says("To red:").says("I take the lamp.");
    assert!(bundle.text.contains("> Say nothing to blue.\n>\n> Resign\n"), "{}", bundle.text);
    post.ok("game resolve inn --yes");
    let bundle = post.next("gm", "sheet");
    assert!(post.mail("blue").iter().all(|mail| !["sheet", "digest"].contains(&&*mail.kind())));

    let answer = "To all:\nThe river rises [[2d6+1]] feet.\n\nTo blue:\nPress the third stone.\n\nTo red:\nYou find [[d20]] rubies.";
    post.ask(bundle.reply(&answer.replace("To red", "To rde"))).says("Did you mean red?");
    post.ask(bundle.reply(answer));
    let digest = post.next("blue", "digest");
    digest.says("(2d6+1: rolled ");
    let kept = post.ok("game report inn");
    let (_, rolls) = kept.split_once("all.2 = ").unwrap();
    let mut seeds = rolls.split(|c: char| !c.is_ascii_hexdigit()).filter(|word| word.len() == 64);
    let seed = hex::decode(seeds.next().unwrap()).unwrap();
    welcome.says(&hex::encode(<sha2::Sha256 as sha2::Digest>::digest(seed)));
    post.next("red", "sheet").says("(d20: rolled ").says("Private dice");
    post.next("blue", "sheet").says("Press the third stone.");
    assert!(post.mail("blue").iter().all(|mail| !mail.text.contains("rubies") && !mail.text.contains("ferryman")));
    assert!(post.mail("red").iter().all(|mail| !mail.text.contains("third stone")));
    post.ok("game verify inn");
}
