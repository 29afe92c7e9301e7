//! Every route, tried by those who must get nothing from it.

use crate::support::browser::{Browser, serve};
use crate::support::{Installation, address};

/// Each of red's secrets has this in it.
const SECRET: &str = "zeppelin";

/// Every path in the table of routes, so that a new one is tried too.
fn routes() -> Vec<&'static str> {
    let table = include_str!("../../../src/web/routes.rs");
    table.split(".route(").skip(1).map(|route| route.split('"').nth(1).unwrap()).collect()
}

/// In `tale`, red has a private sheet, orders and press, each with a file. In `ruins`, red has a map of its own. The GM
/// plays blind in both, and `old` has been replaced by red.
struct Secrets {
    post: Installation,
    red: Browser,
    files: Vec<String>,
    picture: String,
    intruders: Vec<(&'static str, Browser)>,
}

fn secrets() -> Secrets {
    let post = Installation::new();
    let host = serve(&post);
    for (game, rules) in [("tale", "freeform"), ("ruins", "fallen-sons")] {
        post.ok(&format!("game new {game} --rules {rules}"));
        for (seat, player) in [("red", "old"), ("blue", "blue"), ("green", "green"), ("gold", "gm")] {
            post.ok(&format!("player add {game} {seat} {}", address(player)));
        }
        post.ok(&format!("game start {game}"));
    }
    post.ok("game new other --rules freeform");
    post.ok("player add other old old@example.org");
    let old = Browser::signed_in(&post, &host, "old");
    for game in ["tale", "ruins"] {
        post.ok(&format!("player replace {game} red red@example.org"));
    }
    post.ok("game resolve tale");
    post.write("answer/red.md", format!("You find a {SECRET}."));
    post.write("answer/red/found.txt", format!("{SECRET} found"));
    post.ok("game answer tale answer");
    post.await_step("tale", 3);
    for game in ["tale", "ruins"] {
        post.ok(&format!("game policy {game} blind=on"));
    }

    let red = Browser::signed_in(&post, &host, "red");
    let page = red.get("/games/tale");
    let in_sheet = page.address_with("/files/");
    let saved = red.upload(&page, "/games/tale/orders", &[("text", SECRET)], ("plan.txt", &format!("{SECRET} plan")));
    let letter = [("to", "green"), ("text", SECRET)];
    let sent = red.upload(&page, "/games/tale/press", &letter, ("deal.txt", &format!("{SECRET} deal")));
    red.submit(&red.get("/games/tale/plans"), "/games/tale/plans", &[("do", "standing"), ("text", SECRET)])
        .says("Your standing orders");
    let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    let sql = "SELECT pictures ->> 0 FROM documents WHERE seat = 'red' AND pictures != '[]'";
    let picture =
        format!("/games/ruins/pictures/{}", database.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap());
    let intruders = vec![
        ("a stranger", Browser::new(&host)),
        ("a rival", Browser::signed_in(&post, &host, "blue")),
        ("a replaced player", old),
        ("a replaced player who has signed in again", Browser::signed_in(&post, &host, "old")),
        ("a blind GM", Browser::signed_in(&post, &host, "gm")),
    ];
    let files = vec![in_sheet, saved.address_with("/files/"), sent.address_with("/files/")];
    Secrets { post, red, files, picture, intruders }
}

impl Secrets {
    fn paths(&self) -> Vec<String> {
        let filled = |route: &str| {
            let named = route.replace("{game}", "tale").replace("{step}", "2").replace("{seat}", "red");
            named.replace("{name}", "page.css").replace(['{', '}'], "")
        };
        routes().into_iter().map(filled).chain(self.files.clone()).collect()
    }

    fn reds_own(&self) -> Vec<String> {
        ["", "/plans", "/press"].map(|page| self.red.get(&format!("/games/tale{page}")).body).into()
    }
}

#[test]
fn no_route_shows_a_seats_secrets_to_anyone_else() {
    let secrets = secrets();
    let paths = secrets.paths();
    let telling: Vec<&String> = paths.iter().filter(|path| secrets.red.get(path).has(SECRET)).collect();
    assert_eq!(telling.len(), 7, "red sees its own on four pages and in three files, not {telling:?}");
    assert_eq!(secrets.red.get(&secrets.picture).header("content-type"), "image/svg+xml");
    for (who, browser) in &secrets.intruders {
        for path in &paths {
            let page = browser.get(path);
            assert!(!page.has(SECRET) && page.status < 500, "{who} at {path} got {}:\n{}", page.status, page.body);
            assert!(*who == "a blind GM" || !page.has("red@example.org"), "{who} sees an address at {path}");
            assert_eq!(page.header("x-frame-options"), "DENY", "{path}");
            assert!(page.header("content-security-policy").starts_with("default-src 'none'"), "{path}");
        }
        assert_eq!(browser.get(&secrets.picture).status, 404, "{who}");
    }
}

#[test]
fn no_route_lets_anyone_else_move_for_a_seat_or_direct_a_game() {
    let secrets = secrets();
    let before = (secrets.reds_own(), secrets.post.json("game show tale --json")["step"].clone());
    let reds = secrets.red.get("/games/tale");
    for (who, browser) in &secrets.intruders {
        let own = browser.get("/account");
        let fields = [("text", "Mine now"), ("text-all", "Mine now"), ("seat", "red"), ("step", "3"), ("hold", "1")];
        let is_gm = *who == "a blind GM";
        // A GM may resolve, but a blind one sees no preview. Anyone may sign themselves out.
        let verbs = if is_gm { ["preview", "try"] } else { ["resolve", "file"] };
        for path in secrets.paths().iter().filter(|path| *path != "/account") {
            for verb in verbs {
                let page = browser.submit(&own, path, &[&fields[..], &[("do", verb)]].concat());
                assert!(!page.has(SECRET) && page.status < 500, "{who} at {path} got {}:\n{}", page.status, page.body);
                let is_gms = path.starts_with("/games/tale/gm") || path == "/office";
                assert!(is_gm || !is_gms || [403, 405].contains(&page.status), "{who} at {path}: {}", page.status);
            }
        }
        // Nor does red's own form, with red's key in it, work from another browser.
        assert_eq!(browser.submit(&reds, "/games/tale/orders", &[("text", "Mine now")]).status, 403, "{who}");
    }
    let without_time =
        |pages: Vec<String>| pages.concat().lines().filter(|line| !line.contains("<time")).collect::<String>();
    assert_eq!(without_time(secrets.reds_own()), without_time(before.0));
    assert_eq!(secrets.post.json("game show tale --json")["step"], before.1);
}

#[test]
fn an_unlisted_game_is_as_one_that_is_not_there() {
    let (post, red) = super::at_table();
    let stranger = Browser::new(&red.host);
    stranger.get("/").says("friday");
    post.ok("game policy friday listed=off");
    assert!(!stranger.get("/").has("friday"));
    for page in ["", "/rules", "/turns", "/join", "/feed.xml"] {
        let [unlisted, absent] = ["friday", "monday"].map(|game| stranger.get(&format!("/games/{game}{page}")));
        assert_eq!((unlisted.status, unlisted.body), (404, absent.body));
    }
    red.get(super::GAME).says("Your orders");
}

#[test]
fn at_night_in_mafia_no_page_changes_for_anyone_else_when_a_seat_acts() {
    let post = Installation::new();
    let host = serve(&post);
    let seats = ["ann", "bob", "cat", "dan", "eve", "fay", "gil"];
    post.start_game("town", "mafia", &seats);
    let browsers = seats.map(|seat| Browser::signed_in(&post, &host, seat));
    let stranger = Browser::new(&host);
    browsers[0]
        .submit(&browsers[0].get("/games/town"), "/games/town/orders", &[("text", "vote bob")])
        .says("OK: 1 order");
    let misplaced = [("do", "say"), ("text", "press mafia\r\nCat next.")];
    browsers[0].submit(&browsers[0].get("/games/town"), "/games/town/press", &misplaced).says("was not sent");
    assert!(!stranger.get("/games/town").says("Vote count").says("ann").has("Cat next."));
    browsers[0].submit(&browsers[0].get("/games/town"), "/games/town/orders", &[("text", "vote nobody")]);
    post.ok("game resolve town");

    let is_in_gang = |index: &usize| browsers[*index].get("/games/town/press").has("the group 'mafia'");
    let (gang, town): (Vec<usize>, Vec<usize>) = (0..seats.len()).partition(is_in_gang);
    let (killer, watcher) = (&browsers[gang[0]], &browsers[town[0]]);
    post.ok(&format!("game cogm town {}", address(seats[town[0]])));
    post.ok("game policy town blind=on");
    let look = |browser: &Browser| {
        let pages = routes()
            .into_iter()
            .map(|route| browser.get(&route.replace("{game}", "town").replace(['{', '}'], "")).body);
        pages.collect::<String>().lines().filter(|line| !line.contains(" left")).collect::<Vec<_>>().join("\n")
    };
    let before = [watcher, &stranger].map(look);
    assert!(!watcher.get("/").has("Missing"));

    let page = killer.get("/games/town");
    killer.submit(&page, "/games/town/orders", &[("text", &format!("kill {}", seats[town[1]]))]).says("OK: 1 order");
    killer.submit(&page, "/games/town/press", &[("to", "mafia"), ("text", "Tonight.")]).says("With mafia");
    browsers[gang[1]].get("/games/town/press").says("Tonight.");
    assert!([watcher, &stranger].map(look) == before);
    Browser::signed_in(&post, &host, "gm").get("/games/town/gm").says(&format!("kill {}", seats[town[1]]));
}
