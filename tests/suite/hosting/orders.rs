//! Orders on their way to the engine, and reports on their way back.

use std::io::{Cursor, Read};

use super::{block, edit, file, mirrored, resolve, shown, start, started, with_mirror};
use crate::support::{Draft, Installation, Mail};

/// Sends a reply whose body is as a mail program wrote it.
fn reply_raw(post: &Installation, to: &Mail, media_type: &str, body: &str) -> Mail {
    let draft = Draft::new(&to.to, "");
    let head = format!("From: {}\nMessage-ID: <{}>\nIn-Reply-To: {}", draft.from, draft.id, to.header("Message-ID"));
    assert_eq!(post.feed("deliver", format!("{head}\nContent-Type: {media_type}; charset=utf-8\n\n{body}")).code, 0);
    post.answer_to(&draft)
}

#[test]
fn nothing_between_the_markers_is_turnposts() {
    let (post, welcome) = started();
    let words = "  form 1\n\tend\npassword x1\n\n\n; a note\nresign\npress bob\n> 3\n--\nThanks,\nAnn\nsay Zürich";
    let orders = block(&format!("{words}\n{}", "work\n".repeat(300).trim_end()));
    let receipt = post.ask(welcome.reply(&format!("Hello,\n\n{orders}\nsay\nGood luck!")));
    assert!(receipt.says("Checked for ann.").subject.contains("OK"), "{}", receipt.subject);
    assert_eq!(mirrored(&resolve(&post)), orders);
    post.next("bob", "digest").says("Good luck!");
    assert!(post.next("bob", "sheet").files().is_empty(), "a silent seat has no folder");
    assert!(!post.was_told("bob", "checked"), "what a check leaves in state/ is thrown away");
}

#[test]
fn what_mail_programs_do_is_undone() {
    let (post, welcome) = started();
    let long = "describe unit \"a line that is long enough for a mail program to break it in two\"";
    let flowed = format!("#orders\n   work\n{}\n#end\n", long.replace("to break", "to \nbreak"));
    let html =
        format!("<div>#orders</div><div>&nbsp; work</div><div>{}<br>#end</div>", long.replace("unit", "<b>unit</b>"));
    for (media_type, body) in [("text/plain; format=flowed", flowed), ("text/html", html)] {
        let receipt = reply_raw(&post, &welcome, media_type, &body);
        assert!(receipt.subject.contains("OK"), "{}", receipt.text);
        assert_eq!(shown(&post, "orders")["ann"][0], block(&format!("  work\n{long}")).trim_end());
    }
    let wrapped = post.ask(welcome.reply(&block(&long.replace("it in", "it\nin"))));
    wrapped.says("a line looks wrapped").says("to break it ↵ in two");
    post.ask(welcome.reply("#orders\nwork")).says("should end your orders did not come");
}

#[test]
fn orders_come_in_a_file_up_to_the_limit() {
    let (post, welcome) = started();
    let orders = block(&"unit 12345\n  move n n ne\n".repeat(40_000));
    let saved = format!("\u{feff}Report\n{orders}").replace('\n', "\r\n");
    post.ask(welcome.reply("").attach("turn.3", saved).attach("A.TRN", [0, 255, 13])).says("Checked for ann.");
    let refusal = post.ask(welcome.reply("").attach("turn.3", orders.repeat(3)));
    refusal.says("the limit is 2 MiB").says("Your earlier orders still stand");
    let sheet = resolve(&post);
    assert_eq!((mirrored(&sheet), file(&sheet, "A.TRN")), (orders, vec![0, 255, 13]));
}

#[test]
fn without_markers_all_the_new_text_is_the_orders() {
    let post = with_mirror();
    edit(&post, "mirror/game.toml", "begin = '^#orders'\nend = '^#end'\n", "");
    let welcome = start(&post);
    post.ask(welcome.reply("wait"));
    post.ask(welcome.reply("START\n  jump 1; 2\nEND\n\nbuild 3"));
    post.ask(welcome.reply("Thanks!"));
    post.ask(welcome.reply("status")).says("build 3");
    assert_eq!(mirrored(&resolve(&post)), "START\n  jump 1; 2\nEND\n\nbuild 3\n");
}

#[test]
fn the_checkers_verdict_decides_what_is_filed() {
    let (post, welcome) = started();
    let verdict = |verdict: &str| block(&format!("try echo '{{\"verdict\": \"{verdict}\"}}' >out/result.json"));
    let on_file = || shown(&post, "orders")["ann"][0].as_str().unwrap().to_owned();
    post.ask(welcome.reply("work")).says("No orders were found").says("They must start and end with");
    post.ask(welcome.reply(&verdict("warning"))).says("Warning");
    post.ask(welcome.reply(&verdict("refused"))).says("not accepted").says("Checked for ann.");
    post.ask(welcome.reply(&format!("check\n{}", block("work")))).says("not filed");
    assert!(on_file().contains("warning"));
    assert!(post.ok("game log isles").contains("\"refused\""), "the record has what was refused");

    post.ask(welcome.reply(&block("try echo $((6 * 7007)); exit 3"))).says("Warning").says("filed unchecked");
    assert!(on_file().contains("exit 3"));
    post.next_saying("gm", "checker failed").says("42042");
    assert!(!post.was_told("ann", "42042"));
}

#[test]
fn orders_that_wait_for_proof_keep_their_files() {
    let (post, _) = started();
    let orders = block(&"work\n".repeat(1000));
    let question = post.ask(Draft::new("ann", &orders).attach("a.trn", [1, 2]));
    assert_eq!(question.kind(), "confirm");
    post.ask(question.reply("yes")).says("Checked for ann.");
    let sheet = resolve(&post);
    assert_eq!((mirrored(&sheet), file(&sheet, "a.trn")), (orders, vec![1, 2]));
}

#[test]
fn reports_go_byte_for_byte_and_nothing_else_leaves() {
    let (post, welcome) = started();
    let orders = "do cd out/seats/ann; printf 'a\\r\\n\\351 \\n' >report; seq 300000 >large\n\
                  do echo '*as* <b>it</b> is' >body.txt; ln -s ../../../state/log link\n\
                  do mkdir ../eve; echo x >../eve/stray; echo Psst >../../gm/body.txt";
    post.feed("orders set isles ann", block(orders));
    let sheet = resolve(&post);
    assert_eq!(file(sheet.says("*as* <b>it</b> is"), "report"), b"a\r\n\xe9 \n");
    let mut large = String::new();
    let mut archive = zip::ZipArchive::new(Cursor::new(file(&sheet, "large.zip"))).unwrap();
    archive.by_name("large").unwrap().read_to_string(&mut large).unwrap();
    assert!(large.lines().map(|line| line.parse::<u32>().unwrap()).eq(1..=300_000));
    assert!(sheet.files().iter().all(|(name, _)| name != "link"));
    post.next_saying("gm", "out/seats/ann/link was not sent").says("out/seats/eve was not sent");
    post.next_saying("gm", "Psst");
    assert!(!post.was_told("bob", "Psst"));
    post.send(&welcome.reply("report"));
    assert_eq!(post.next("ann", "sheet").files(), sheet.files());
}

#[test]
fn the_gm_files_by_mail_and_a_replacement_gets_the_first_report() {
    let post = with_mirror();
    edit(&post, "mirror/adapter", "cp -R in/.", "mkdir -p out/seats/ann; echo Home >out/seats/ann/first; cp -R in/.");
    start(&post);
    post.ok("player replace isles ann cat@example.org --yes");
    assert_eq!(file(&post.next("cat", "sheet"), "first"), b"Home\n");
    let orders = block("  form 1\nend\nresolve");
    post.ask(post.next_saying("gm", "has started").reply(&format!("orders 1 ann\n{orders}\nend\nresolve 1")));
    assert_eq!(mirrored(&post.next("cat", "sheet")), orders);
}

#[test]
fn standing_orders_run_when_nothing_is_sent() {
    let (post, welcome) = started();
    let orders = block(&"work\n".repeat(1000));
    post.ask(welcome.reply(&format!("every turn:\n{orders}")));
    assert_eq!(shown(&post, "orders")["ann"], serde_json::Value::Null);
    assert_eq!(mirrored(&resolve(&post)), orders);
}
