use super::{GAME, ORDERS, at_table};
use crate::support::browser::Browser;
use crate::support::{Draft, Installation, watch_for};

#[test]
fn a_mailed_link_is_spent_only_by_its_button_and_only_once() {
    let (post, red) = at_table();
    let welcome = post.next("blue", "welcome");
    welcome.says(&format!("http://{}/games/friday", red.host));
    assert!(!welcome.raw.contains("/sign-in/"));

    let blue = Browser::new(&red.host);
    let link = blue.link_in(&post.ask(welcome.reply("web")).text);
    assert_eq!(blue.get(&link).body.matches("<form").count(), 1);
    blue.get(&link).says(&format!("action=\"{link}\""));
    assert_eq!(blue.get("/account").status, 403);
    blue.post(&link, &[]).says("you play blue");
    assert_eq!(Browser::new(&red.host).post(&link, &[]).status, 410);

    let token = blue.cookie.borrow().split_once('=').unwrap().1.to_owned();
    assert_eq!(blue.get(&format!("/sign-in/{token}")).status, 410);
    assert!(!post.ok("game log friday").contains("/sign-in/") && !post.log().contains("/sign-in/"));
    post.ok("backup copy.db");
    assert!(!String::from_utf8_lossy(&std::fs::read(post.path("copy.db")).unwrap()).contains(&token));
}

#[test]
fn a_fresh_mail_gets_a_link_whatever_the_number_of_games() {
    let (post, red) = at_table();
    post.start_game("monday", "freeform", &["red"]);
    let link = red.link_in(&post.ask(Draft::new("red", "web")).text);
    Browser::new(&red.host).post(&link, &[]).says("monday").says("friday");
}

#[test]
fn the_form_answers_everyone_alike_and_sends_little() {
    let (post, red) = at_table();
    let visitor = Browser::new(&red.host);
    let ask = |address| visitor.post("/sign-in", &[("address", address)]).body;
    assert_eq!(ask("nobody@example.org"), ask("Blue <BLUE@example.org>"));
    let links = |name| post.mail(name).iter().filter(|mail| mail.has("/sign-in/")).count();
    for sent in 1..=8 {
        watch_for(|| (links("blue") >= sent.min(5)).then_some(())).unwrap();
        ask("blue@example.org");
    }
    ask("green@example.org");
    post.next_saying("green", "/sign-in/");
    assert_eq!((links("blue"), post.mail("nobody").len()), (5, 0));
}

#[test]
fn a_link_and_a_session_expire_and_can_be_ended() {
    let (post, red) = at_table();
    let age = |seconds: u32| {
        let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
        database.execute("UPDATE passes SET expires = expires - ?", [seconds]).unwrap();
    };
    let link = red.link_in(&post.ok("web link red@example.org"));
    age(31 * 60);
    assert_eq!((red.post(&link, &[]).status, red.get("/account").status), (410, 200));

    let [phone, laptop] = ["red", "red"].map(|name| Browser::signed_in(&post, &red.host, name));
    let copied = phone.clone();
    phone.submit(&phone.get("/account"), "/account", &[]);
    assert_eq!([&copied, &laptop].map(|it| it.get("/account").status), [403, 200]);
    laptop.submit(&laptop.get("/account"), "/account", &[("do", "everywhere")]);
    assert_eq!(red.get("/account").status, 403);

    let [blue, green] = ["blue", "green"].map(|name| Browser::signed_in(&post, &red.host, name));
    let page = blue.get(GAME);
    post.ok("web sign-out blue@example.org");
    blue.submit(&page, ORDERS, &[("text", "hire Accountant")]).says("You are not signed in").says("hire Accountant");
    age(30 * 86_400);
    assert_eq!(green.get("/account").status, 403);
}

#[test]
fn a_session_and_a_link_die_when_the_seat_changes_hands() {
    let (post, red) = at_table();
    let link = red.link_in(&post.ok("web link red@example.org"));
    post.ok("player replace friday red new@example.org");
    assert_eq!((red.get("/account").status, red.post(&link, &[]).status), (403, 410));
    assert!(post.fails("web link red@example.org").contains("in no game"));
}

#[test]
fn a_stranger_who_asks_to_join_is_seated_by_their_own_yes() {
    let (post, red) = at_table();
    post.ok("game new monday --rules neo-city");
    let visitor = Browser::new(&red.host);
    let fields = [("address", "new@example.org"), ("seat", "violet"), ("option-name", "Buy pills")];
    visitor.post("/games/monday/join", &fields).says("Look in your mail");
    let question = post.next("new", "confirm");
    assert!(!question.has("pills") && !post.ok("player list monday").contains("violet"));
    post.ask(question.reply("yes")).says("You have the seat violet").says("Buy pills");
    red.submit(&red.get("/games/monday/join"), "/games/monday/join", &[("seat", "red")]).says("You have the seat red");
}

#[test]
fn a_faulty_table_or_none_is_explained() {
    let (post, welcome) = Installation::with_welcome();
    assert!(post.fails("web link red@example.org").contains("[web]"));
    post.ask(welcome.reply("web")).says("no web page");
    let faults = [
        ("listen = '0.0.0.0:8025'", "must be on loopback"),
        ("listen = '8025'", "an address and a port"),
        ("url = 'http://games.example.org'", "only for loopback"),
        ("url = 'https://example.org/games'", "must end after the host"),
    ];
    for (line, why) in faults {
        post.configure(&format!("[web]\n{line}"));
        assert!(post.fails("game list").contains(why), "{line}");
    }
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    post.configure(&format!("[web]\nlisten = '{}'", taken.local_addr().unwrap()));
    assert!(post.fails("run").contains("Cannot serve the web page"));
}
