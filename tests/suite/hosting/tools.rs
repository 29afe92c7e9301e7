//! The commands that help a GM to write an adapter.

use super::{edit, started};
use crate::support::Installation;

fn with_starter() -> Installation {
    let post = Installation::new();
    post.ok("rules new --engine gold");
    post
}

#[test]
fn the_starter_keeps_the_contract_and_plays_to_its_end() {
    let post = with_starter();
    assert!(post.ok("rules try gold").contains("keeps the contract"));
    assert!(post.fails("simulate --rules gold --games 1").contains("no facts, bots or board"));
    edit(&post, "gold/game.toml", "goal = 30", "goal = 1");
    post.start_game("isles", "gold", &["ann"]);
    let mut sheet = post.next("ann", "welcome");
    post.ask(sheet.reply("dig 9")).says("not accepted").says("a depth from 1 to 5");
    while !sheet.has("The game is over") {
        post.ask(sheet.reply("dig 1")).says("You will dig to depth 1.");
        sheet = super::resolve(&post);
    }
    assert!(post.ok("game verify isles").contains("agrees with its record"));
}

#[test]
fn trying_an_adapter_names_what_it_gets_wrong() {
    for (from, to, why) in [
        ("check) check \"$2\"", "check) exit 4", "`./adapter check red` failed (exit status: 4)"),
        ("\"verdict\"", "\"verdikt\"", "Did you mean verdict?"),
        ("out/seats/$1", "out/$1", "out/red was not sent"),
        ("\\\"gone\\\": [", "\\\"gone\\\": ", "out/result.json"),
        ("echo \"$2\" >>", "echo \"$2 $$\" >>", "a replay differs in out/seats/"),
        ("#!/bin/sh\n", "#!/bin/sh\r\n", "Unix line endings"),
    ] {
        let post = with_starter();
        edit(&post, "gold/adapter", from, to);
        let said = post.fails("rules try gold");
        assert!(said.contains(why), "{said}");
    }
}

#[test]
fn doctor_finds_an_engine_that_the_unit_would_stop() {
    let (post, _) = started();
    assert!(post.run("doctor").stdout.contains("its checker runs"));
    let examine = |setting: &str| {
        let start = format!("/usr/bin/turnpost --config {} run", post.path("config/turnpost.toml").display());
        post.write("config/turnpost.service", format!("[Service]\nExecStart={start}\n{setting}\n"));
        let said = post.run("doctor").stdout;
        said.lines().find(|line| line.starts_with("FAIL  engine of isles")).unwrap_or(&said).to_owned()
    };
    let said = examine("Environment=PATH=/nowhere");
    assert!(said.contains("It needs sh, which is not in its folder or on the PATH /nowhere"), "{said}");

    post.write("engine/binary", "");
    edit(&post, "mirror/game.toml", "\"red\"", &format!("{:?}", post.path("engine/binary")));
    post.ok("game rules isles --rules ./mirror");
    let said = examine("PrivateTmp=yes");
    assert!(said.contains("The unit's PrivateTmp hides"), "{said}");
}
