//! NodeBB's API, in the shapes and with the errors recorded from 4.15.1.

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::fake::{BOT, Post, Request, TOKEN, World, answer, spend};

pub const PASSWORD: &str = "good-password";
const LONGEST_MESSAGE: usize = 1000;
const COOKIE: &str = "express.sid=s%3Asession";
const CSRF: &str = "csrf-token";

pub fn serve(world: &mut World, request: &Request) -> Response {
    // A bad token is a guest, who can read threads.
    let member = request.header("authorization") == format!("Bearer {TOKEN}");
    let logged_in = request.header("cookie") == COOKIE;
    let path: Vec<&str> = request.uri.path().split('/').skip(2).collect();
    let number = |text: &str| text.parse::<u64>().unwrap();
    match (request.method.as_str(), &path[..]) {
        ("GET", ["self"]) if member => answer(200, user(world, BOT)),
        ("GET", ["self"]) => answer(401, json!("not-authorized")),
        ("GET", ["config"]) => answer(
            200,
            json!({"maximumPostLength": 32767, "maximumChatMessageLength": LONGEST_MESSAGE,
                   "csrf_token": if logged_in { json!(CSRF) } else { json!(false) }}),
        ),
        ("GET", ["user", slug]) => world.named(slug).map_or_else(missing, |id| answer(200, user(world, id))),
        ("GET", ["topic", id]) => topic(world, number(id), request.numbers("page")[0] as usize),
        ("GET", ["v3", "posts", id, "raw"]) => raw(world, |post| post.id == number(id) && !post.deleted),
        ("POST", ["v3", "utilities", "login"]) if request.json()["password"] == PASSWORD => {
            ([("set-cookie", format!("{COOKIE}; Path=/; HttpOnly"))], ok(user(world, BOT))).into_response()
        }
        ("POST", ["v3", "utilities", "login"]) => refuse(403, "Invalid login credentials"),
        ("POST", ["post", "upload"]) if logged_in && request.header("x-csrf-token") == CSRF => upload(world, request),
        ("POST", ["post", "upload"]) => answer(403, json!("Forbidden")),
        ("POST", ["v3", "topics", _]) if !member => refuse(403, "You do not have enough privileges for this action."),
        ("POST", ["v3", "topics", _]) if world.moderated => ok(json!({"id": "reply-1", "queued": true})),
        ("POST", ["v3", "topics", _]) if world.locked => refuse(400, "Topic locked"),
        ("POST", ["v3", "topics", id]) => post(world, number(id), &request.json()["content"], 32767),
        _ if !member => refuse(401, "A valid login session was not found. Please log in and try again."),
        ("GET", ["v3", "chats"]) => ok(json!({"rooms": rooms(world, request)})),
        ("POST", ["v3", "chats"]) => open(world, request.json()["uids"][0].as_u64().unwrap()),
        (_, ["v3", "chats", id, ..]) if !world.lets_bot_into(number(id)) => {
            refuse(403, "You do not have enough privileges for this action.")
        }
        ("GET", ["v3", "chats", id]) => ok(room(world, number(id))),
        ("POST", ["v3", "chats", id]) => post(world, number(id), &request.json()["message"], LONGEST_MESSAGE),
        ("GET", ["v3", "chats", id, "messages"]) => messages(world, number(id), request.numbers("start")[0] as usize),
        ("GET", ["v3", "chats", _, "messages", id, "raw"]) => raw(world, |post| post.id == number(id)),
        ("GET", ["v3", "users", id, "chat"]) => {
            let mut rooms = world.conversations.iter();
            let pair = rooms.rfind(|(_, it)| it.members.len() == 2 && it.members.contains(&number(id)));
            ok(json!({"roomId": pair.map(|(id, _)| id)}))
        }
        _ => missing(),
    }
}

fn ok(response: Value) -> Response {
    answer(200, json!({"status": {"code": "ok", "message": "OK"}, "response": response}))
}

fn refuse(status: u16, message: &str) -> Response {
    answer(status, json!({"status": {"code": "bad-request", "message": message}, "response": {}}))
}

fn missing() -> Response {
    refuse(404, "Invalid API call")
}

fn user(world: &World, id: u64) -> Value {
    json!({"uid": id, "username": world.names[&id]})
}

/// A post and a chat message differ in the names of two fields.
fn shown(world: &World, post: &Post, [id, author]: [&str; 2]) -> Value {
    json!({
        id: post.id,
        author: user(world, post.author),
        "content": if post.deleted { "[[topic:post-is-deleted]]".into() } else { format!("<p>{}</p>\n", post.text) },
        "timestamp": post.written.timestamp_millis(),
        "edited": post.edited.map_or(0, |(at, _)| at.timestamp_millis()),
        "editor": post.edited.map(|(_, editor)| user(world, editor)),
        "deleted": u8::from(post.deleted),
    })
}

fn topic(world: &World, id: u64, page: usize) -> Response {
    let posts = world.within(id);
    let Some(page) = posts.chunks(20).nth(page - 1).filter(|_| world.threads.contains(&id)) else { return missing() };
    let page: Vec<_> = page.iter().map(|post| shown(world, post, ["pid", "user"])).collect();
    let (pagination, privileges) =
        (json!({"pageCount": posts.len().div_ceil(20)}), json!({"topics:reply": !world.locked}));
    answer(200, json!({"posts": page, "pagination": pagination, "privileges": privileges}))
}

fn raw(world: &World, wanted: impl Fn(&&Post) -> bool) -> Response {
    world.posts.iter().find(wanted).map_or_else(missing, |post| ok(json!({"content": post.text})))
}

fn room(world: &World, id: u64) -> Value {
    let users: Vec<_> = world.conversations[&id].members.iter().map(|member| user(world, *member)).collect();
    let last = world.within(id).into_iter().rfind(|post| !post.deleted);
    let teaser = last.map(|post| json!({"timestamp": post.written.timestamp_millis()}));
    json!({"roomId": id, "public": false, "userCount": users.len(), "users": users, "teaser": teaser})
}

fn rooms(world: &World, request: &Request) -> Vec<Value> {
    let [start, count] = ["start", "perPage"].map(|key| request.numbers(key)[0] as usize);
    world.inbox().into_iter().skip(start).take(count).map(|id| room(world, id)).collect()
}

fn messages(world: &World, id: u64, start: usize) -> Response {
    let posts = world.within(id);
    let page = posts.iter().rev().skip(start).take(50).rev().map(|post| shown(world, post, ["mid", "fromUser"]));
    ok(json!({"messages": page.collect::<Vec<_>>()}))
}

fn open(world: &mut World, member: u64) -> Response {
    if world.refuses_messages.contains(&member) {
        return refuse(400, "This user has restricted their chat messages.");
    }
    ok(json!({"roomId": world.open("", &[BOT, member])}))
}

fn post(world: &mut World, place: u64, text: &Value, longest: usize) -> Response {
    let text = text.as_str().unwrap();
    if text.encode_utf16().count() > longest {
        return refuse(400, &format!("Chat messages can not be longer than {longest} characters."));
    }
    if spend(&mut world.hasty_posts) {
        if world.speaks_german {
            return refuse(400, "Du hast zu viele Nachrichten versandt, bitte warte eine Weile.");
        }
        return refuse(400, "You can only post once every 10 second(s) - please wait before posting again");
    }
    let id = world.write(BOT, place, text);
    if spend(&mut world.lost_answers) { answer(504, Value::Null) } else { ok(json!({"pid": id})) }
}

fn upload(world: &mut World, request: &Request) -> Response {
    if world.refuses_uploads || !request.carries_png("files[]") {
        return answer(500, json!({"path": "/api/post/upload", "error": "File too large"}));
    }
    world.uploads += 1;
    ok(json!({"images": [{"url": "/assets/uploads/files/1-map.png", "name": "map.png"}]}))
}
