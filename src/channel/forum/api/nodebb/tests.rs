//! The client against answers recorded from NodeBB 4.15.1.

use axum::http::{StatusCode, Uri};

use super::*;
use crate::config::Config;

const LONG_AGO: DateTime<Utc> = DateTime::UNIX_EPOCH;

/// A client whose forum gives the answers with these notes, each at its own path.
async fn replaying(file: &str, notes: &[&str]) -> NodeBb {
    let path = format!("{}/tests/fixtures/nodebb/{file}.json", env!("CARGO_MANIFEST_DIR"));
    let mut recording: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut exchanges = std::mem::take(recording["exchanges"].as_array_mut().unwrap());
    exchanges.retain(|exchange| notes.iter().any(|note| exchange["note"].as_str().unwrap().starts_with(note)));
    let answer = async move |uri: Uri| {
        let route =
            |exchange: &&Value| exchange["request"]["path"].as_str().unwrap().split('?').next() == Some(uri.path());
        let response = &exchanges.iter().find(route).unwrap()["response"];
        let status = StatusCode::from_u16(response["status"].as_u64().unwrap() as u16).unwrap();
        (status, axum::Json(response["body"].clone()))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
    let config = format!("[forum]\nsoftware = 'nodebb'\nurl = '{url}'\ntoken = 't'\nrequests_per_minute = 60000");
    NodeBb::new(&Config::parse(&config, "/".as_ref()).unwrap().forum.unwrap()).unwrap()
}

#[tokio::test]
async fn the_account_and_the_limits_are_read() {
    let forum = replaying("auth", &["who the token is", "limits"]).await;
    assert_eq!(forum.account().await.unwrap(), Member { id: 2, name: "gm".into() });
    let lengths = forum.lengths().await.unwrap();
    assert_eq!((lengths.post, lengths.message), (32_767, 1000));
}

#[tokio::test]
async fn a_bad_token_is_told_from_other_faults() {
    let forum = replaying("auth", &["bad token"]).await;
    assert!(matches!(forum.account().await, Err(Error::Token)));
    assert!(matches!(forum.conversations(LONG_AGO).await, Err(Error::Token)));
}

#[tokio::test]
async fn a_page_shows_edits_by_moderators_deletions_and_posts_approved_late() {
    let forum = replaying("post-queue", &["pid 51"]).await;
    let posts = forum.posts(Place::Thread(2), LONG_AGO, None).await.unwrap();
    let post = |id| posts.iter().find(|post| post.id == id).unwrap();
    assert!(post(3).changed_by_other && post(3).changed.is_some() && !post(3).deleted);
    assert!(post(4).deleted && post(4).changed.is_none());
    assert_eq!(post(51).author, Member { id: 5, name: "newbie".into() });
}

#[tokio::test]
async fn a_deleted_post_has_no_source() {
    let forum = replaying("post-raw-edit-delete", &["raw"]).await;
    assert!(forum.source(Place::Thread(2), 3).await.unwrap().unwrap().contains("~~build fort~~"));
    assert_eq!(forum.source(Place::Thread(2), 4).await.unwrap(), None);
}

#[tokio::test]
async fn chats_are_listed_with_their_edits_and_deletions() {
    let forum = replaying("chat-read", &["the player invited", "mid 1 edited"]).await;
    assert_eq!(forum.conversations(LONG_AGO).await.unwrap(), [1]);
    let messages = forum.posts(Place::Conversation(1), LONG_AGO, None).await.unwrap();
    let messages: Vec<_> = messages.iter().map(|it| (it.id, it.author.id, it.changed.is_some(), it.deleted)).collect();
    assert_eq!(messages, [(1, 3, true, false), (8, 3, false, true)]);
}

#[tokio::test]
async fn a_delay_is_told_from_a_refusal() {
    let reply = async |note| replaying("reply-errors", &[note]).await.post(Place::Thread(2), "Turn 1").await;
    assert!(matches!(reply("post delay").await, Err(Error::Busy(_))));
    assert!(matches!(reply("locked topic").await, Err(Error::Refused(why)) if why == "Topic locked"));
    let forum = replaying("chat-errors", &["recipient accepts no chats"]).await;
    let refusal = forum.open(&Member { id: 4, name: "blue".into() }).await.unwrap_err();
    assert!(refusal.to_string().contains("restricted their chat"));
}
