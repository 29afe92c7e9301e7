use std::io::{Read, Write};
use std::net::TcpStream;

use super::{GAME, ORDERS, at_table};
use crate::support::browser::Browser;

#[test]
fn a_form_from_another_site_does_nothing() {
    let (post, red) = at_table();
    let page = red.get(GAME);
    let fields = [&page.hidden()[..], &[("text", "launder")]].concat();
    for header in ["Origin: https://elsewhere.example", "Origin: null", "Sec-Fetch-Site: same-site"] {
        assert_eq!(red.post_with(ORDERS, &format!("{header}\r\n"), &fields).status, 403, "{header}");
    }
    assert_eq!(red.post(ORDERS, &fields[1..]).status, 403, "with no key");
    assert_eq!(red.get(&format!("{ORDERS}?text=launder")).status, 405);
    assert!(post.orders("red").is_null());
    red.post(ORDERS, &fields).says("OK: 1 order");
}

#[test]
fn a_players_file_is_only_ever_a_download() {
    let (_post, red) = at_table();
    let sent = red.upload(&red.get(GAME), "/games/friday/press", &[("to", "blue")], ("caf\u{e9}.html", "<script>"));
    let file = red.get(&sent.address_with("/files/"));
    assert_eq!((&*file.body, file.header("content-type")), ("<script>", "application/octet-stream"));
    assert_eq!(
        file.header("content-disposition"),
        "attachment; filename=\"caf_.html\"; filename*=UTF-8''caf%C3%A9.html"
    );
    assert!(file.header("content-security-policy").ends_with("sandbox"));
}

#[test]
fn what_is_too_large_too_frequent_or_unreadable_is_refused_with_its_reason() {
    let (post, red) = at_table();
    let page = red.get(GAME);
    let visitor = Browser::new(&red.host);
    visitor.post("/sign-in", &[("address", &"a".repeat(20_000))]).says("over the limit of 16 KiB");
    red.submit(&page, ORDERS, &[("text", &"a".repeat(4 << 20))]).says("over the limit of 3 MiB");
    red.submit(&page, ORDERS, &[("text", &"launder\n".repeat(20_000))]).says("too long");
    assert_eq!(red.send("POST", ORDERS, "Content-Type: multipart/form-data\r\n", b"\xff").status, 400);
    assert_eq!(red.get("/games/%ff/turns/-1").status, 404);
    assert!(post.orders("red").is_null());

    let ask =
        |client| visitor.post_with("/sign-in", &format!("X-Forwarded-For: {client}\r\n"), &[("address", "x")]).status;
    // The minute may turn once meanwhile.
    assert!((0..62).any(|_| ask("192.0.2.1") == 429));
    assert_eq!(ask("192.0.2.2"), 200);
}

#[test]
fn slow_clients_are_cut_off_and_hold_up_nobody() {
    let (_post, red) = at_table();
    let mut slow: Vec<TcpStream> = (0..100).map(|_| TcpStream::connect(&red.host).unwrap()).collect();
    for stream in &mut slow {
        stream.write_all(b"GET / HTTP/1.1\r\nHost: ").unwrap();
    }
    red.get(GAME).says("Your orders");
    for stream in &mut slow {
        stream.set_read_timeout(Some(std::time::Duration::from_secs(90))).unwrap();
        stream.read_to_end(&mut Vec::new()).expect("it was left open");
    }
}
