//! Mailboxes that misbehave, against a mock.

use std::time::Duration;

use crate::servers::{on, text};
use crate::support::mock::Mock;
use crate::support::{Draft, Installation, Mail, watch_for};

fn with_welcome(imap: &Mock) -> (Installation, Mail) {
    let post = on(imap);
    post.start_usual_game();
    let welcome = post.next("red", "welcome");
    (post, welcome)
}

fn pass_deadline(post: &Installation) {
    post.ok("game deadline friday +1s");
    std::thread::sleep(Duration::from_secs(2));
}

fn step(post: &Installation) -> u64 {
    post.json("game show friday --json")["step"].as_u64().unwrap()
}

#[test]
fn a_message_that_will_not_come_is_set_aside_named_and_taken_when_it_does() {
    std::thread::scope(|scope| {
        for answer in ["OK Done", "NO [UNAVAILABLE] Server error", ""] {
            scope.spawn(move || {
                let imap = Mock::imap();
                let (post, welcome) = with_welcome(&imap);
                let withheld = post.next("blue", "welcome").reply("status\n\nLovely weather");
                let behind = welcome.reply(&welcome.example());
                imap.state().messages.extend([text(&withheld), text(&behind)]);
                imap.state().withheld = Some(("Lovely", answer));
                post.answer_to(&behind);
                post.next_saying("gm", "UID 1 in INBOX, from blue@example.org");
                assert!(post.fails("status").contains("UID 1 in INBOX") && post.ok("inbox").contains("UID 1"));
                pass_deadline(&post);
                post.ok("run --once");
                assert_eq!(step(&post), 2);
                imap.state().withheld = None;
                post.answer_to(&withheld);
                post.next_saying("gm", "all mail is fetched");
                post.ok("status");
            });
        }
    });
}

#[test]
fn a_server_that_hands_over_nothing_holds_the_turn() {
    let imap = Mock::imap();
    let (post, welcome) = with_welcome(&imap);
    imap.state().messages.push(text(&welcome.reply("status")));
    post.ok("run --once");
    imap.state().messages.push(text(&welcome.reply(&welcome.example())));
    imap.state().withheld = Some(("From", "OK Done"));
    pass_deadline(&post);
    assert!(post.fails("run --once").contains("said OK, and sent nothing"));
    assert_eq!(step(&post), 1);
    assert!(post.fails("doctor").contains("hands over none"));
}

#[test]
fn a_list_that_is_refused_is_made_by_searching() {
    let imap = Mock::imap();
    let (post, welcome) = with_welcome(&imap);
    let reply = welcome.reply("status");
    imap.state().messages.push(text(&reply));
    imap.state().fault = Some((":* (", "NO Some messages could not be FETCHed"));
    post.answer_to(&reply);
}

#[test]
fn nothing_in_the_junk_folder_stops_a_turn() {
    let imap = Mock::imap();
    let (post, _) = with_welcome(&imap);
    imap.state().folders.insert("Junk".into(), vec![text(&Draft::new("spammer", "Pills"))]);
    imap.state().withheld = Some(("Pills", "NO Never"));
    pass_deadline(&post);
    post.next_saying("gm", "UID 1 in Junk").says("Never");
    assert_eq!(step(&post), 2);
    imap.state().fault = Some(("SELECT \"Junk", "NO Locked"));
    pass_deadline(&post);
    post.next_saying("gm", "The folder Junk cannot be read");
    assert_eq!(step(&post), 3);
}

#[test]
fn a_reply_that_is_filed_under_its_tag_is_read() {
    let imap = Mock::imap();
    let (post, welcome) = with_welcome(&imap);
    for _ in 0..2 {
        let reply = welcome.reply("status");
        let tag = reply.to.split(['+', '@']).nth(1).unwrap();
        imap.state().folders.entry(format!("INBOX.{tag}")).or_default().push(text(&reply));
        post.answer_to(&reply);
    }
}

#[test]
fn a_refused_login_is_left_alone_until_the_gm_says() {
    let imap = Mock::imap();
    let (post, welcome) = with_welcome(&imap);
    imap.state().heard.clear();
    imap.state().fault = Some(("AUTHENTICATE", "NO [AUTHENTICATIONFAILED] Go \"away\""));
    post.start_daemon();
    watch_for(|| post.run("status").stderr.contains("Go \"away\"").then_some(())).unwrap();
    std::thread::sleep(Duration::from_secs(4));
    assert_eq!(imap.state().count("AUTHENTICATE"), 1);
    imap.state().fault = None;
    let reply = welcome.reply("status");
    imap.state().messages.push(text(&reply));
    assert!(post.ok("inbox retry").contains("login again"));
    post.answer_to(&reply);
}

#[test]
fn id_is_sent_only_where_it_is_offered_and_a_bye_is_quoted() {
    let imap = Mock::imap();
    let post = on(&imap);
    post.ok("run --once");
    assert_eq!(imap.state().count("ID"), 0);
    imap.state().heard.clear();
    imap.state().offers = "ID";
    post.ok("run --once");
    let heard = imap.state().heard.join("\n");
    assert!(heard.find("ID (\"name\"").unwrap() < heard.find("SELECT").unwrap() && heard.ends_with("LOGOUT"));
    imap.state().fault = Some(("GREETING", "* BYE Too many connections from your address"));
    assert!(post.fails("doctor").contains("Too many connections from your address"));
}

#[test]
fn keyed_mail_passes_junk_but_not_its_senders_earlier_mail() {
    let imap = Mock::imap();
    let (post, welcome) = with_welcome(&imap);
    let junk = |_| text(&Draft::new("spammer", "Pills"));
    let mail = [Draft::new("red", "status"), welcome.reply("status")];
    imap.state().messages.extend((0..5).map(junk).chain(mail.iter().map(text)));
    let mut once = post.command("run --once");
    once.env("TURNPOST_LOG", "info");
    let log = crate::support::process::output(once, b"").stderr;
    let taken: Vec<_> = log.lines().filter(|line| line.contains("from=")).collect();
    assert!(taken[0].contains("red@") && taken[1].contains("red@") && taken[2].contains("spammer@"), "{log}");
    assert!(
        post.mail("red").iter().position(|it| it.answers(&mail[0]))
            < post.mail("red").iter().position(|it| it.answers(&mail[1]))
    );
}
