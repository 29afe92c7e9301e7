//! Discourse's API, from its OpenAPI description and its source. No real server was recorded.

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::fake::{BOT, Post, Request, TOKEN, World, answer, spend};

pub fn serve(world: &mut World, request: &Request) -> Response {
    if request.header("api-key") != TOKEN || request.header("api-username") != world.names[&BOT] {
        return refuse(
            403,
            "You are not permitted to view the requested resource. The API username or key is invalid.",
        );
    }
    let path: Vec<&str> = request.uri.path().trim_end_matches(".json").split('/').skip(1).collect();
    let number = |text: &str| text.parse::<u64>().unwrap();
    match (request.method.as_str(), &path[..]) {
        ("GET", _) if spend(&mut world.hasty_reads) => too_soon(),
        ("GET", ["session", "current"]) => {
            let mut own = user(world, BOT);
            own["can_send_private_messages"] = (!world.is_untrusted).into();
            answer(200, json!({"current_user": own}))
        }
        ("GET", ["u", name]) => {
            world.named(name).map_or_else(missing, |id| answer(200, json!({"user": user(world, id)})))
        }
        ("GET", ["topics", list, _]) => mailbox(world, *list == "private-messages-sent", request.numbers("page")[0]),
        ("GET", ["t", id, ..]) if world.conversations.contains_key(&number(id)) && !world.lets_bot_into(number(id)) => {
            refuse(403, "You are not permitted to view the requested resource.")
        }
        ("GET", ["t", id]) => topic(world, number(id)),
        ("GET", ["t", id, "posts"]) => {
            let wanted = request.numbers("post_ids%5B%5D");
            let posts = world.within(number(id)).into_iter().filter(|post| wanted.contains(&post.id));
            answer(200, json!({"post_stream": {"posts": posts.map(|post| shown(world, post)).collect::<Vec<_>>()}}))
        }
        ("GET", ["posts", id]) => world.posts.iter().find(|post| post.id == number(id)).map_or_else(missing, |post| {
            let mut whole = shown(world, post);
            whole["raw"] = text(post).into();
            answer(200, whole)
        }),
        ("POST", ["posts"]) => create(world, &request.json()),
        ("POST", ["uploads"]) if world.refuses_uploads || !request.carries_png("file") => {
            refuse(422, "Sorry, the image you are trying to upload is too big.")
        }
        ("POST", ["uploads"]) => {
            world.uploads += 1;
            answer(200, json!({"id": 1, "url": "/uploads/default/original/1X/a.png", "short_url": "upload://map.png"}))
        }
        _ => missing(),
    }
}

fn refuse(status: u16, message: &str) -> Response {
    answer(status, json!({"errors": [message]}))
}

fn missing() -> Response {
    refuse(404, "The requested URL or resource could not be found.")
}

fn too_soon() -> Response {
    let body = json!({"errors": ["You've performed this action too many times."], "extras": {"wait_seconds": 1}});
    ([("retry-after", "1")], answer(429, body)).into_response()
}

fn user(world: &World, id: u64) -> Value {
    json!({"id": id, "username": world.names[&id]})
}

fn text(post: &Post) -> &str {
    if post.deleted { "(post deleted by author)" } else { &post.text }
}

fn shown(world: &World, post: &Post) -> Value {
    json!({
        "id": post.id, "topic_id": post.place, "user_id": post.author, "username": world.names[&post.author],
        "post_type": 1, "cooked": format!("<p>{}</p>", text(post)), "hidden": false, "wiki": false,
        "created_at": post.written, "updated_at": post.edited.map_or(post.written, |(at, _)| at),
        "deleted_at": null, "user_deleted": post.deleted,
    })
}

fn topic(world: &World, id: u64) -> Response {
    let (archetype, closed, details) = match world.conversations.get(&id) {
        Some(conversation) => {
            let users: Vec<_> = conversation.members.iter().map(|member| user(world, *member)).collect();
            ("private_message", false, json!({"can_create_post": true, "allowed_users": users, "allowed_groups": []}))
        }
        None if !world.threads.contains(&id) => return missing(),
        None if world.locked => ("regular", true, json!({})),
        None => ("regular", false, json!({"can_create_post": true})),
    };
    let posts = world.within(id);
    let stream = json!({
        "posts": posts.iter().take(20).map(|post| shown(world, post)).collect::<Vec<_>>(),
        "stream": posts.iter().map(|post| post.id).collect::<Vec<_>>(),
    });
    answer(
        200,
        json!({"post_stream": stream, "archetype": archetype, "closed": closed, "archived": false, "details": details}),
    )
}

/// The inbox leaves out what nobody else has written in.
fn mailbox(world: &World, sent: bool, page: u64) -> Response {
    let listed = |id: &u64| world.within(*id).iter().any(|post| (post.author == BOT) == sent);
    let topics = world.inbox().into_iter().filter(listed).skip(page as usize * 30).take(30).map(|id| {
        json!({"id": id, "title": world.conversations[&id].title, "bumped_at": world.within(id).last().unwrap().written})
    });
    answer(200, json!({"topic_list": {"per_page": 30, "topics": topics.collect::<Vec<_>>()}}))
}

fn create(world: &mut World, post: &Value) -> Response {
    let raw = post["raw"].as_str().unwrap();
    if !(20..=32_000).contains(&raw.chars().count()) {
        return refuse(422, "Body is too short, or too long");
    }
    if spend(&mut world.hasty_posts) {
        return too_soon();
    }
    let place = match (post["topic_id"].as_u64(), post["target_recipients"].as_str().and_then(|it| world.named(it))) {
        (Some(topic), _) if world.locked && world.threads.contains(&topic) => {
            return refuse(422, "Something has gone wrong. Perhaps this topic was closed or deleted?");
        }
        (Some(topic), _) if world.moderated && world.threads.contains(&topic) => {
            return answer(200, json!({"action": "enqueued", "success": true, "pending_count": 1}));
        }
        (Some(topic), _) => topic,
        (None, _) if world.is_untrusted => {
            return refuse(422, "Sorry, you cannot send a personal message to that user.");
        }
        (None, Some(member)) if post["archetype"] == "private_message" && !world.refuses_messages.contains(&member) => {
            world.open(post["title"].as_str().unwrap(), &[BOT, member])
        }
        (None, _) => return refuse(422, "Sorry, that user is not accepting messages at the moment."),
    };
    let id = world.write(BOT, place, raw);
    if spend(&mut world.lost_answers) {
        answer(504, Value::Null)
    } else {
        answer(200, json!({"id": id, "topic_id": place}))
    }
}
