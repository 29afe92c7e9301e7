//! Against a mock that keeps to `execute_webhook` in Discord's OpenAPI description. No real server is tried.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::Json;
use axum::http::{StatusCode, Uri};
use serde_json::{Value, json};

use crate::support::browser::serve;
use crate::support::{Installation, watch_for};

const DISCORD: &str = "/api/webhooks/1/hush";

#[derive(Default)]
struct Channel {
    /// The next answers, before it goes back to taking posts.
    troubles: VecDeque<(u16, Value)>,
    tries: Vec<Instant>,
    posts: Vec<Value>,
}

struct Mock {
    url: String,
    channel: Arc<Mutex<Channel>>,
    _runtime: tokio::runtime::Runtime,
}

/// `IncomingWebhookRequestPartial`, as far as its `content` and `allowed_mentions`.
fn fits_discords_schema(body: &Value) -> bool {
    let has_known_keys = body.as_object().unwrap().keys().all(|key| ["content", "allowed_mentions"].contains(&&**key));
    let has_content = body["content"].as_str().is_some_and(|text| (1..=2000).contains(&text.chars().count()));
    has_known_keys && has_content && body["allowed_mentions"]["parse"].is_array()
}

impl Mock {
    fn start() -> Self {
        let channel = Arc::<Mutex<Channel>>::default();
        let shared = channel.clone();
        let take = async move |uri: Uri, Json(body): Json<Value>| {
            let mut channel = shared.lock().unwrap();
            channel.tries.push(Instant::now());
            let is_valid = uri.path() != DISCORD || fits_discords_schema(&body) && uri.query() == Some("wait=true");
            let (status, answer) =
                channel.troubles.pop_front().unwrap_or((if is_valid { 200 } else { 400 }, json!({})));
            channel.posts.extend((status == 200).then_some(body));
            (StatusCode::from_u16(status).unwrap(), Json(answer))
        };
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(take)).into_future());
        Self { url, channel, _runtime: runtime }
    }

    fn post(&self, number: usize) -> Value {
        watch_for(|| self.channel.lock().unwrap().posts.get(number).cloned()).unwrap()
    }
}

/// A game whose one headline is this.
fn with_headline(post: &Installation, headline: &str) {
    post.ok("game resolve friday");
    let database = rusqlite::Connection::open(post.path("state/turnpost.db")).unwrap();
    let sql = "UPDATE outbox SET envelope = json_set(envelope, '$.subject', ?) WHERE lane = 'webhook'";
    assert_eq!(database.execute(sql, [headline]).unwrap(), 1);
}

#[test]
fn a_digests_headline_deadline_and_link_are_posted_after_the_pause_that_discord_asks_for() {
    let (post, mock) = (Installation::new(), Mock::start());
    let host = serve(&post);
    post.start_usual_game();
    assert!(!post.ok(&format!("game webhook friday {}{DISCORD}", mock.url)).contains("hush"));
    let slow_down = json!({"message": "You are being rate limited.", "code": 0, "retry_after": 1.5, "global": false});
    mock.channel.lock().unwrap().troubles.push_back((429, slow_down));
    post.ok("game resolve friday");

    let posted = mock.post(0);
    let lines: Vec<&str> = posted["content"].as_str().unwrap().lines().collect();
    assert_eq!(lines[0].replace('\\', ""), post.next("red", "digest").subject);
    assert!(lines[1].starts_with("The deadline for Turn 2 is "));
    assert_eq!(lines[2..], [format!("http://{host}/games/friday")]);
    assert_eq!(posted["allowed_mentions"], json!({"parse": []}));
    let tries = mock.channel.lock().unwrap().tries.clone();
    assert!((tries[1] - tries[0]).as_secs_f64() >= 1.5);
    assert!(!post.ok("game export friday").contains("hush") && !post.log().contains("hush"));
}

#[test]
fn no_headline_mentions_anyone_or_passes_the_limit() {
    for (path, field) in [(DISCORD, "content"), ("/services/T1/B1/hush", "text")] {
        let (post, mock) = (Installation::new(), Mock::start());
        post.start_usual_game();
        post.ok(&format!("game webhook friday {}{path}", mock.url));
        with_headline(&post, &format!("@everyone <@&1> <!channel> {}", "*".repeat(3000)));
        post.ok("run --once");
        let text = mock.post(0)[field].as_str().unwrap().replace("\\<", "");
        assert!(text.contains("everyone") && !text.contains("@everyone") && !text.contains('<'), "{text}");
    }
}

#[test]
fn an_undo_withdraws_the_news_and_a_deleted_webhook_is_reported() {
    let (post, mock) = (Installation::new(), Mock::start());
    post.start_usual_game();
    assert!(post.fails("game webhook friday http://chat.example.org/hush").contains("only for loopback"));
    post.ok(&format!("game webhook friday {}{DISCORD}", mock.url));
    post.ok("game resolve friday");
    post.ok("game undo friday");
    post.ok("run --once");
    assert!(mock.channel.lock().unwrap().tries.is_empty());

    mock.channel.lock().unwrap().troubles.push_back((404, json!({"message": "Unknown Webhook", "code": 10015})));
    post.ok("game resolve friday");
    assert!(!post.next_saying("gm", "could not be posted to its webhook").says("404").has("hush"));
    assert!(post.ok("outbox").contains("failed"));
    assert!(post.ok("game webhook friday --remove").contains("has no webhook"));
}
