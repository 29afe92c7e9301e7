use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::limits::*;
use super::*;
use crate::letter::{Authentication, Failure, frame};

fn message(kind: &str, body: &str) -> Vec<u8> {
    format!("From: Sam Kowal <sam@example.net>\nSubject: Re: Turn 5\nContent-Type: {kind}\n\n{body}").into()
}

fn lines(kind: &str, body: &str) -> Vec<String> {
    read(&message(kind, body), None).unwrap().lines
}

fn verdict(server: Option<&str>, results: &[&str]) -> Authentication {
    let headers: String = results.iter().map(|result| format!("Authentication-Results: {result}\n")).collect();
    read(&[headers.into(), message("text/plain", "")].concat(), server).unwrap().authentication
}

#[test]
fn only_the_trusted_servers_own_verdict_counts() {
    use Authentication::{Fail, Pass, Unknown};
    const PASS: &str = "mx.example.org; dmarc=pass (p=NONE) header.from=example.net";
    let cases: [(&[&str], _); 12] = [
        (&[PASS], Pass),
        (&["mx.example.org;\n dkim=pass header.i=@example.net header.s=a;\n spf=fail"], Pass),
        (&["mx.example.org; dkim=pass header.d=example.com"], Unknown),
        (&["mx.example.org; dkim=pass header.d=ample.net"], Unknown),
        (&["mx.example.org; dmarc=pass header.from=example.com"], Unknown),
        (&["mx.example.org; spf=pass smtp.mailfrom=example.net"], Unknown),
        (&["mx.example.org; dkim=fail header.d=example.net"], Fail),
        (&["mx.example.org; dmarc=fail header.from=example.net", PASS], Fail),
        (&["mx.example.org; none", PASS], Unknown),
        (&["mx.example.org.example.com; dmarc=pass", PASS], Unknown),
        (&["mx.example.org; spf=none (from ; dmarc=pass ) smtp.mailfrom=\"; dmarc=pass \"@example.com"], Unknown),
        (&[], Unknown),
    ];
    for (results, expected) in cases {
        assert_eq!(verdict(Some("mx.example.org"), results), expected, "{results:?}");
    }
    assert_eq!(verdict(None, &[PASS]), Unknown);
}

#[test]
fn microsoft_and_fastmail_write_their_verdicts_in_their_own_ways() {
    let microsoft =
        "spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=example.net;dmarc=pass action=none header.from=example.net;";
    assert_eq!(verdict(Some("microsoft"), &[microsoft]), Authentication::Pass);
    assert_eq!(verdict(Some("mx.example.org"), &[microsoft]), Authentication::Unknown);
    let fastmail = [
        "mx1.messagingengine.com; x-csa=none",
        "mx1.messagingengine.com; dmarc=fail",
        "mx1.messagingengine.com; dmarc=pass",
    ];
    assert_eq!(verdict(Some("messagingengine.com"), &fastmail), Authentication::Fail);
}

#[test]
fn a_message_with_two_senders_has_none() {
    for from in ["From: a@example.net\nFrom: b@example.net", "From: a@example.net, b@example.net"] {
        assert_eq!(read(format!("{from}\n\nlaunder").as_bytes(), None).unwrap().from, None);
    }
}

#[test]
fn a_bounce_names_the_address_that_failed() {
    let samples: [&[u8]; 2] = [
        include_bytes!("../../../../tests/mail/whole/bounce-postfix-unknown-user.eml"),
        include_bytes!("../../../../tests/mail/whole/bounce-exim-plain-text.eml"),
    ];
    for letter in samples.map(|raw| read(raw, None).unwrap()) {
        assert_eq!((letter.nature, letter.bounced.len(), letter.lines.len()), (Nature::Bounce, 1, 0));
        assert!(!letter.recipients.contains(&letter.bounced[0]) && !letter.references.is_empty());
    }
}

#[test]
fn a_bounce_gives_the_servers_reason_and_never_our_own_text() {
    let failure = |raw: &[u8]| {
        let Failure { reason, status } = read(raw, None).unwrap().failure;
        (reason, status)
    };
    let report = "From: <>\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: message/delivery-status\n\n\
        Action: failed\nStatus: 5.0.0\nDiagnostic-Code: smtp; 550-5.4.5 Daily sending\n quota exceeded\n--b--";
    assert_eq!(failure(report.as_bytes()), ("550-5.4.5 Daily sending quota exceeded".into(), Some("5.4.5".into())));
    let exim = include_bytes!("../../../../tests/mail/whole/bounce-exim-plain-text.eml");
    assert_eq!(failure(exim), ("priya.raman@example.net mailbox is full: retry timeout exceeded".into(), None));
    let bare = format!("From: MAILER-DAEMON\n\nNo luck.\n\n{}\nYou have 550 thugs.", frame::masthead(None));
    assert_eq!(failure(bare.as_bytes()), ("No luck.".into(), None));
}

#[test]
fn weak_signs_of_a_robot_leave_the_text_to_be_read() {
    let cases = [
        ("From: sam@example.net\nList-Unsubscribe: <mailto:x@example.net>", Nature::Bulk),
        ("From: sam@example.net\nList-Id: <club.example.net>\nPrecedence: bulk", Nature::Bulk),
        ("From: sam@example.net\nSubject: Auto: Re: Turn 5", Nature::Bulk),
        ("From: postmaster@example.net\nSubject: Re: Turn 5", Nature::Bulk),
        ("From: postmaster@example.net\nSubject: orders", Nature::Bulk),
        ("From: postmaster@example.net\nSubject: Undeliverable: Turn 5", Nature::Bounce),
        ("From: postmaster@example.net\nReturn-Path: <>\nSubject: Re: Turn 5", Nature::Bounce),
        ("From: sam@example.net\nPrecedence: bulk\nAuto-Submitted: auto-replied", Nature::Automatic),
        ("From: sam@example.net\nPrecedence: bulk\nReturn-Path: <>", Nature::Automatic),
        ("From: sam@example.net\nList-Id: <club.example.net>\nX-Turnpost-Kind: sheet", Nature::Automatic),
    ];
    for (head, nature) in cases {
        let letter = read(format!("{head}\n\nlaunder").as_bytes(), None).unwrap();
        assert_eq!((letter.nature, letter.lines == ["launder"]), (nature, nature == Nature::Bulk), "{head}");
    }
}

#[test]
fn only_files_that_the_sender_attached_are_listed() {
    let html = "mine<img src=cid:photo><div class=gmail_signature><img src=cid:logo></div><br>\
        Regards,<br>Sam Kowal<br><img src=cid:badge><blockquote type=cite><img src=cid:old></blockquote>";
    let picture = |id| format!("--b\nContent-Type: image/png; name={id}.png\nContent-ID: <{id}>\n\nx\n");
    let body = format!(
        "--b\nContent-Type: text/html\n\n{html}\n{}\
         --b\nContent-Type: text/plain; name=\"../a.txt\"\n\nlaunder\n\n\
         --b\nContent-Type: application/pgp-signature\n\nx\n--b--",
        ["photo", "logo", "badge", "old", "map@turnpost", "unshown"].map(picture).concat()
    );
    let files = read(&message("multipart/mixed; boundary=b", &body), None).unwrap().files;
    assert_eq!(files.iter().map(|file| &file.name).collect::<Vec<_>>(), ["photo.png", "unshown.png", "a.txt"]);
    assert_eq!((&files[0].bytes[..], &files[0].lines), (&b"x"[..], &None));
    assert_eq!((&files[2].bytes[..], &files[2].lines), (&b"launder\n"[..], &Some(vec!["launder".into()])));
}

#[test]
fn only_new_text_that_cannot_be_decoded_is_garbled() {
    let garbled = |body: &[u8]| read(&[&message("text/plain", "")[..], body].concat(), None).unwrap().garbled;
    assert!(garbled(b"claim\xa0Riga") && garbled(b"claim\x1b$B!!\x1b(BRiga"));
    assert!(!garbled(b"claim R\xc3\xadga\n\n> claim\xa0Riga"));
}

#[test]
fn what_was_typed_inside_a_quote_is_told_from_our_own_mail() {
    let quoted = |kind, body: &str| read(&message(kind, body), None).unwrap().quoted;
    let ours = format!("> {}\n>\n>     hire thugs\n> {}\n", frame::masthead(None), frame::COLOPHON);
    let said = "On 3 March 2026 at 18:02, GM <gm@example.org> wrote:\n";
    assert!(quoted("text/plain", &format!("launder\n\n{said}{ours}")).is_empty());
    assert!(quoted("text/plain", &format!("> hire thugs\nWhy?\n\n{said}{ours}")).is_empty());
    assert!(quoted("text/plain", &format!("{said}> hire thugs\n\n{said}{ours}> bribe")).is_empty());
    assert!(quoted("text/plain", "> hire thugs\nWhy?").is_empty());
    assert_eq!(quoted("text/plain", &format!("{said}> launder\n{ours}> bribe")), ["launder", "bribe"]);
    assert_eq!(quoted("text/plain", &format!("Hi\n> launder\n\n{said}{ours}")), ["launder"]);
    assert_eq!(
        quoted("text/html", "Mine:<blockquote>launder<br><b>bribe</b> Al</blockquote>"),
        ["launder", "bribe Al"]
    );
}

#[test]
fn what_was_typed_into_the_middle_of_our_mail_is_found_by_the_mail_that_was_sent() {
    let markdown =
        "# Turn 5\n\nYour orders, please.\n\n| A | B |\n|-|-|\n| x | 1 |\n\n1. Say\n\n```\nhire thugs\nlaunder\n```";
    let sent = crate::render::mail_body(None, markdown, &[], Vec::new());
    let header = "Hi\n\nFrom: GM <gm@example.org>\nSent: 3 March 2026 18:02\nSubject: Turn 5\n\n";
    for (kind, header, ours, typed) in [
        ("text/plain", header.to_owned(), &sent.text, "please.\nlaunder\nclaim Riga"),
        ("text/html", header.replace('\n', "<br>"), &sent.html, "please.<br>launder<br>claim Riga"),
        ("text/html", "Hi<blockquote type=cite>".into(), &sent.html, "please.<div>launder</div>claim Riga"),
    ] {
        let found =
            |ours: &str| typed_into(&read(&message(kind, &format!("{header}{ours}")), None).unwrap().echo, &sent);
        assert_eq!(found(ours), [""; 0], "{header}");
        assert_eq!(found(&ours.replace("please.", typed)), ["launder", "claim Riga"], "{header}");
    }
    let marked = format!("{header}Your orders?\n[Sam Kowal] launder");
    assert_eq!(read(&message("text/plain", &marked), None).unwrap().quoted, ["launder"]);
}

#[test]
fn pasted_cells_keep_their_columns() {
    let html =
        "<table><tr><td></td><td><p>Gold</p></td><td>Iron</td></tr>\n<tr><td>red</td><td></td><td>3</td></tr></table>";
    assert_eq!(lines("text/html", html), ["\tGold\tIron", "red\t\t3"]);
}

#[test]
fn each_delivery_of_a_message_has_the_same_identity() {
    let sent = "From: sam@example.net\nMessage-ID: <1@example.net>\n\nlaunder\n";
    let delivered = format!("Received: by example.org\n{sent}").replace('\n', "\r\n");
    assert_eq!(identity(sent.as_bytes()), identity(delivered.as_bytes()));
    assert_ne!(identity(sent.as_bytes()), identity(sent.replace("launder", "bribe").as_bytes()));
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let nested =
        (0..=DEEPEST_MIME).map(|depth| format!("--{depth}\nContent-Type: multipart/mixed; boundary={}\n\n", depth + 1));
    let cases = [
        (vec![b'a'; LARGEST_MESSAGE + 1], Unreadable::TooLarge),
        (Vec::new(), Unreadable::NotMail),
        ("To: a@example.org\n".repeat(LARGEST_HEAD / 10).into(), Unreadable::HeadTooLarge),
        (message("multipart/mixed; boundary=0", &nested.collect::<String>()), Unreadable::PartsTooDeep),
        (message("multipart/mixed; boundary=b", &"--b\n\na\n".repeat(MOST_PARTS + 1)), Unreadable::TooManyParts),
        (message("text/html", &"<div>".repeat(DEEPEST_HTML + 1)), Unreadable::HtmlTooDeep),
        (message("text/html", &"<br>".repeat(MOST_TAGS + 1)), Unreadable::TooManyTags),
        (message("text/plain", &"a\n".repeat(MOST_LINES + 1)), Unreadable::TooManyLines),
        (message("text/plain", &"a".repeat(LONGEST_LINE + 1)), Unreadable::LineTooLong),
        (message("text/plain", &format!("{:a<1025}\n", "").repeat(LARGEST_TEXT >> 10)), Unreadable::TextTooLarge),
    ];
    for (raw, refusal) in cases {
        assert_eq!(read(&raw, None).err(), Some(refusal));
    }
}

/// Text that is full of what the reader looks for, and whose `SECRET` lines must stay out once it is quoted.
fn jumble(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => prop::sample::select(pieces.split('|').collect::<Vec<_>>()).prop_map(String::from), 1 => "[^<]{0,4}"];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

const TEXT: &str = "SECRET|\nSECRET\n|\n|\n|\n\n| |> |-- |-----|From: |Sent: |3/3/2026 |18:02 |a@example.org|wrote:|Regards,|Sam Kowal|é|：|    ";
const MARKUP: &str = "SECRET|<br>|<p>|</p>|<div>SECRET</div>|<b>|</b>|</span>|</font>|<li>|<td>|<tr>|<hr>|<pre>|&gt; |\n|&nbsp;|<!-- -->|<blockquote>SECRET</blockquote>";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_behind_quote_marks_never_counts(earlier in jumble(TEXT), flowed in any::<bool>()) {
        let quote: String = earlier.split(|c: char| c.is_control() || c > '\u{2027}').map(|line| format!("> {line}\n")).collect();
        let kind = if flowed { "text/plain; format=flowed" } else { "text/plain" };
        prop_assert_eq!(lines(kind, &format!("above\n\n{quote}\nbelow")), ["above", "", "below"]);
    }

    #[test]
    fn text_under_a_header_never_counts(earlier in jumble(TEXT)) {
        let header = "From: GM <gm@example.org>\nSent: 3 March 2026 18:02\nSubject: Turn 5";
        prop_assert_eq!(lines("text/plain", &format!("above\n\n{header}\n\n{earlier}")), ["above"]);
    }

    #[test]
    fn our_own_mail_never_counts(ours in jumble(TEXT)) {
        let pasted = format!("above\n{}\n{}\n{ours}\n{}\n\nbelow", frame::masthead(None), frame::COLOPHON, frame::COLOPHON);
        prop_assert_eq!(lines("text/plain", &pasted), ["above", "", "below"]);
    }

    #[test]
    fn text_in_a_blockquote_never_counts(earlier in jumble(MARKUP)) {
        let html = format!("<span><font>above<blockquote type=cite>{earlier}</blockquote>below");
        prop_assert_eq!(lines("text/html", &html), ["above", "", "below"]);
    }

    #[test]
    fn any_text_gives_tidy_lines(text in jumble(TEXT), markup in jumble(MARKUP)) {
        for line in [typed(&text), lines("text/html", &(markup + text.replace('\n', "<br>").as_str()))].concat() {
            prop_assert!((line == line.trim() || line.trim().contains('\t')) && !line.contains('\n') && !line.starts_with("> "));
        }
    }

    #[test]
    fn a_damaged_message_is_read_or_refused(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..40), cut in any::<prop::sample::Index>()) {
        let mut raw = include_bytes!("../../../../tests/mail/whole/gmail-web-attachment-utf8-bom.eml").to_vec();
        for (place, byte) in damage {
            *place.get_mut(&mut raw) = byte;
        }
        raw.truncate(raw.len() - cut.index(raw.len()) / 2);
        let read = read(&raw, Some("mx.example.org"));
        prop_assert!(read.is_ok() || read.err() == Some(Unreadable::NotMail));
    }
}
