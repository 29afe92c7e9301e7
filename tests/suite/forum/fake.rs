//! A forum in memory, on loopback. `nodebb` and `discourse` give it each one's API.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use chrono::{DateTime, Utc};
use serde_json::Value;

use super::{discourse, nodebb};

pub const BOT: u64 = 2;
pub const RED: u64 = 3;
pub const BLUE: u64 = 4;
pub const EVE: u64 = 5;
/// The game's. Threads and conversations share one run of numbers.
pub const THREAD: u64 = 7;
pub const TOKEN: &str = "good-token";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Software {
    NodeBb,
    Discourse,
}

#[derive(Clone)]
pub struct Post {
    pub id: u64,
    pub place: u64,
    pub author: u64,
    pub text: String,
    pub written: DateTime<Utc>,
    /// When, and by whom.
    pub edited: Option<(DateTime<Utc>, u64)>,
    pub deleted: bool,
}

pub struct Conversation {
    pub title: String,
    pub members: Vec<u64>,
}

#[derive(Default)]
pub struct World {
    pub names: BTreeMap<u64, String>,
    pub threads: BTreeSet<u64>,
    pub conversations: BTreeMap<u64, Conversation>,
    pub posts: Vec<Post>,
    pub uploads: usize,
    pub requests: usize,
    last_number: u64,
    /// Every request gets 502.
    pub down: bool,
    pub locked: bool,
    /// Replies in the thread wait for a moderator.
    pub moderated: bool,
    /// Discourse's trust level 0.
    pub is_untrusted: bool,
    /// NodeBB words its refusals in German, whatever is asked for.
    pub speaks_german: bool,
    pub refuses_uploads: bool,
    pub refuses_messages: BTreeSet<u64>,
    /// So many posts are made, but answered with 504.
    pub lost_answers: u32,
    /// So many posts, and so many reads, are turned away as too soon.
    pub hasty_posts: u32,
    pub hasty_reads: u32,
}

pub struct Request {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// Each number given for a key in the query.
    pub fn numbers(&self, key: &str) -> Vec<u64> {
        let pairs = self.uri.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
        pairs.filter(|(name, _)| *name == key).map(|(_, value)| value.parse().unwrap()).collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn carries_png(&self, field: &str) -> bool {
        let body = String::from_utf8_lossy(&self.body);
        body.contains(&format!("name=\"{field}\"")) && body.contains("PNG\r\n")
    }
}

pub fn answer(status: u16, body: Value) -> Response {
    (StatusCode::from_u16(status).unwrap(), axum::Json(body)).into_response()
}

/// Takes one from a count, if any is left.
pub fn spend(count: &mut u32) -> bool {
    count.checked_sub(1).map(|left| *count = left).is_some()
}

impl World {
    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    pub fn write(&mut self, author: u64, place: u64, text: &str) -> u64 {
        let (id, text, written) = (self.next_number(), text.into(), Utc::now());
        self.posts.push(Post { id, place, author, text, written, edited: None, deleted: false });
        id
    }

    pub fn open(&mut self, title: &str, members: &[u64]) -> u64 {
        let id = self.next_number();
        self.conversations.insert(id, Conversation { title: title.into(), members: members.into() });
        id
    }

    pub fn post(&mut self, id: u64) -> &mut Post {
        self.posts.iter_mut().find(|post| post.id == id).unwrap()
    }

    pub fn edit(&mut self, id: u64, text: &str) {
        let post = self.post(id);
        (post.text, post.edited) = (text.into(), Some((Utc::now(), post.author)));
    }

    /// Oldest first.
    pub fn within(&self, place: u64) -> Vec<&Post> {
        let mut posts: Vec<_> = self.posts.iter().filter(|post| post.place == place).collect();
        posts.sort_by_key(|post| post.written);
        posts
    }

    pub fn named(&self, name: &str) -> Option<u64> {
        self.names.iter().find(|(_, held)| held.eq_ignore_ascii_case(name)).map(|(id, _)| *id)
    }

    pub fn lets_bot_into(&self, conversation: u64) -> bool {
        self.conversations.get(&conversation).is_some_and(|it| it.members.contains(&BOT))
    }

    /// The bot's conversations, the latest spoken in first.
    pub fn inbox(&self) -> Vec<u64> {
        let mut ids: Vec<_> = self.conversations.keys().copied().filter(|id| self.lets_bot_into(*id)).collect();
        ids.sort_by_key(|id| std::cmp::Reverse(self.within(*id).last().map(|post| post.written)));
        ids
    }

    /// What the bot has posted in the game's thread.
    pub fn published(&self) -> Vec<String> {
        self.within(THREAD).iter().filter(|post| post.author == BOT).map(|post| post.text.clone()).collect()
    }

    /// What the bot has written in the conversations that a member can read.
    pub fn told(&self, member: u64) -> Vec<String> {
        let reads = |place| self.conversations.get(place).is_some_and(|it| it.members.contains(&member));
        self.posts.iter().filter(|it| it.author == BOT && reads(&it.place)).map(|it| it.text.clone()).collect()
    }
}

pub struct Fake {
    pub software: Software,
    pub url: String,
    world: Arc<Mutex<World>>,
    _runtime: tokio::runtime::Runtime,
}

impl Fake {
    pub fn start(software: Software) -> Self {
        let names = [(BOT, "turnpost"), (RED, "Red"), (BLUE, "Blue"), (EVE, "Eve")];
        let names = names.map(|(id, name)| (id, name.to_owned())).into();
        let mut world = World { names, threads: [THREAD].into(), last_number: 100, ..World::default() };
        world.write(EVE, THREAD, "A game starts here.");
        let world = Arc::new(Mutex::new(world));
        let shared = world.clone();
        let serve = async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            let (world, request) = (&mut *shared.lock().unwrap(), Request { method, uri, headers, body });
            world.requests += 1;
            match software {
                _ if world.down => StatusCode::BAD_GATEWAY.into_response(),
                Software::NodeBb => nodebb::serve(world, &request),
                Software::Discourse => discourse::serve(world, &request),
            }
        };
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(serve)).into_future());
        Self { software, url, world, _runtime: runtime }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }
}
