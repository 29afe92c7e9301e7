//! NodeBB: a thread is a topic, and a conversation is a chat room.

#[cfg(test)]
mod tests;
mod wire;

use std::time::Duration;

use anyhow::{Context, anyhow};
use chrono::{DateTime, Utc};
use reqwest::header::{AUTHORIZATION, COOKIE, SET_COOKIE};
use reqwest::multipart::Form;
use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::http::{self, Http};
use super::{Error, Forum, Lengths, Listed, Posted, Result, found, visible};
use crate::config;
use crate::letter::forum::{Member, Place};
use wire::{Messages, Post, Room, Rooms, Settings, Topic, Uploaded, User, Wrapped};

const ROOMS_A_PAGE: usize = 50;
const LONGEST_PAGE: usize = 1000;
const MESSAGES_A_PAGE: usize = 50;
/// Between two posts, unless the account moderates the category.
const POST_DELAY: Duration = Duration::from_secs(10);

pub struct NodeBb {
    http: Http,
    settings: config::Forum,
}

impl NodeBb {
    pub fn new(settings: &config::Forum) -> anyhow::Result<Self> {
        Ok(Self { http: Http::new(settings)?, settings: settings.clone() })
    }

    async fn signed<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let token = http::secret("Bearer ", &self.settings.token.reveal().await?)?;
        self.http.json(request.header(AUTHORIZATION, token)).await
    }

    fn get(&self, route: &str) -> RequestBuilder {
        self.http.request(Method::GET, route, None)
    }

    async fn read<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        Ok(self.signed::<Wrapped<T>>(request).await?.response)
    }

    async fn write<T: DeserializeOwned>(&self, route: &str, body: Value) -> Result<T> {
        self.http.turn_to_post().await;
        // Only its wording tells a delay from any other refusal, so that is asked for in English. A site may lack
        // English, but in any language a delay gives a number of seconds.
        let request = self.http.request(Method::POST, route, None).query(&[("lang", "en-GB")]).json(&body);
        self.read(request).await.map_err(|error| match error {
            Error::Refused(why) if why.contains("please wait") => Error::Busy(POST_DELAY),
            Error::Refused(why) if why.contains(char::is_numeric) => Error::PerhapsTooSoon(why),
            other => other,
        })
    }

    async fn page(&self, thread: u64, page: u32) -> Result<Topic> {
        let request = self.get(&format!("api/topic/{thread}"));
        let mut topic: Topic =
            self.signed(request.query(&[("page", page)]).query(&[("sort", "oldest_to_newest")])).await?;
        // Only a change of position matters, so pages need not be of their true size.
        let positions = page as usize * LONGEST_PAGE..;
        topic.posts.iter_mut().zip(positions).for_each(|(post, position)| post.position = Some(position));
        Ok(topic)
    }

    /// From the last page backwards. Positions move as posts are approved and purged, so none serves as a cursor.
    async fn thread(&self, thread: u64, since: DateTime<Utc>, known: Option<u64>) -> Result<Vec<Post>> {
        let first = self.page(thread, 1).await?;
        let mut posts = first.posts;
        for page in (2..=first.pagination.page_count).rev() {
            let page = self.page(thread, page).await?.posts;
            let far_enough = reaches_back(&page, since) || known.is_some() && page.iter().any(|it| it.pid.0 == known);
            posts.extend(page);
            if far_enough {
                break;
            }
        }
        Ok(posts)
    }

    async fn chat(&self, room: u64, since: DateTime<Utc>) -> Result<Vec<Post>> {
        let mut posts = Vec::new();
        loop {
            let request = self.get(&format!("api/v3/chats/{room}/messages")).query(&[("start", posts.len())]);
            let page = self.read::<Messages>(request).await?.messages;
            let far_enough = page.len() < MESSAGES_A_PAGE || reaches_back(&page, since);
            posts.extend(page);
            if far_enough {
                return Ok(posts);
            }
        }
    }

    /// The cookie of a password login.
    async fn log_in(&self) -> anyhow::Result<String> {
        let password = self.settings.password.as_ref();
        let password = password.context("NodeBB takes pictures only after a login. Set password in [forum].")?;
        let login = json!({"username": self.account().await?.name, "password": password.reveal().await?.expose()});
        let answer = self.http.send(self.http.request(Method::POST, "api/v3/utilities/login", None).json(&login)).await;
        let answer = answer.map_err(|error| match error {
            Error::Token | Error::Refused(_) => anyhow!("The forum refused the login. Check password in [forum]."),
            other => other.into(),
        })?;
        let cookies = answer.headers().get_all(SET_COOKIE).into_iter();
        Ok(cookies.filter_map(|cookie| cookie.to_str().ok()?.split(';').next()).collect::<Vec<_>>().join("; "))
    }
}

fn reaches_back(page: &[Post], since: DateTime<Utc>) -> bool {
    page.iter().filter_map(|post| post.timestamp.time()).any(|written| written < since)
}

/// The form that a name takes in the address of its profile.
fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && !"_@.".contains(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

impl Forum for NodeBb {
    async fn account(&self) -> Result<Member> {
        self.signed::<User>(self.get("api/self")).await?.member().ok_or(Error::Token)
    }

    async fn lengths(&self) -> Result<Lengths> {
        let settings: Settings = self.signed(self.get("api/config")).await?;
        let post = self.settings.longest_post.unwrap_or(settings.maximum_post_length);
        Ok(Lengths { post, message: post.min(settings.maximum_chat_message_length) })
    }

    async fn member(&self, name: &str) -> Result<Option<Member>> {
        // The route that takes a name minds its case.
        let user = found(self.signed::<User>(self.http.request(Method::GET, "api/user", Some(&slug(name)))).await)?;
        Ok(user.and_then(User::member).filter(|member| member.name.to_lowercase() == name.to_lowercase()))
    }

    async fn conversations(&self, since: DateTime<Utc>) -> Result<Vec<u64>> {
        let mut active = Vec::new();
        for start in (0..).step_by(ROOMS_A_PAGE) {
            let request = self.get("api/v3/chats").query(&[("start", start), ("perPage", ROOMS_A_PAGE)]);
            let rooms = self.read::<Rooms>(request).await?.rooms;
            let last_word = |room: &Room| room.teaser.as_ref()?.timestamp.time();
            let recent = rooms.iter().filter(|room| last_word(room).is_some_and(|time| time >= since));
            active.extend(recent.filter_map(|room| room.room_id.0));
            if rooms.len() < ROOMS_A_PAGE || rooms.last().and_then(last_word).is_some_and(|time| time < since) {
                break;
            }
        }
        Ok(active)
    }

    async fn posts(&self, place: Place, since: DateTime<Utc>, known: Option<u64>) -> Result<Vec<Listed>> {
        let posts = match place {
            Place::Thread(thread) => self.thread(thread, since, known).await?,
            Place::Conversation(room) => self.chat(room, since).await?,
        };
        Ok(posts.into_iter().filter_map(Post::listed).collect())
    }

    async fn source(&self, place: Place, post: u64) -> Result<Option<String>> {
        let route = match place {
            Place::Thread(_) => format!("api/v3/posts/{post}/raw"),
            Place::Conversation(room) => format!("api/v3/chats/{room}/messages/{post}/raw"),
        };
        Ok(found(self.read::<Post>(self.get(&route)).await)?.map(|post| post.content))
    }

    async fn readers(&self, conversation: u64) -> Result<Option<Vec<u64>>> {
        let room = visible(self.read::<Room>(self.get(&format!("api/v3/chats/{conversation}"))).await)?;
        let room = room.filter(|room| room.public.0.is_none() && room.user_count == room.users.len());
        Ok(room.and_then(|room| room.users.iter().map(|user| user.uid.0).collect()))
    }

    async fn conversation_with(&self, member: &Member) -> Result<Option<u64>> {
        Ok(self.read::<Room>(self.get(&format!("api/v3/users/{}/chat", member.id))).await?.room_id.0)
    }

    async fn open(&self, member: &Member) -> Result<u64> {
        let room: Room = self.write("api/v3/chats", json!({"uids": [member.id]})).await?;
        Ok(room.room_id.0.context("The forum made a chat room with no number.")?)
    }

    async fn post(&self, place: Place, text: &str) -> Result<Posted> {
        let (route, body) = match place {
            Place::Thread(thread) => (format!("api/v3/topics/{thread}"), json!({"content": text})),
            Place::Conversation(room) => (format!("api/v3/chats/{room}"), json!({"message": text})),
        };
        match (self.write::<Value>(&route, body).await, place) {
            (Ok(answer), _) => Ok(if answer["queued"] == true { Posted::Held } else { Posted::Shown }),
            // A chat's delay is the one that gives no number.
            (Err(Error::Refused(why)), Place::Conversation(_)) => Err(Error::PerhapsTooSoon(why)),
            (Err(error), _) => Err(error),
        }
    }

    async fn may_post(&self, thread: u64) -> Result<bool> {
        Ok(self.page(thread, 1).await?.privileges.reply)
    }

    async fn try_messages(&self) -> Result<()> {
        // One right covers reading chats and writing in them.
        self.conversations(Utc::now()).await.map(drop)
    }

    fn padding_advice(&self) -> Option<&'static str> {
        None
    }

    async fn try_uploads(&self) -> Result<()> {
        Ok(self.log_in().await.map(drop)?)
    }

    async fn upload(&self, file_name: &str, png: Vec<u8>) -> Result<String> {
        let cookie = self.log_in().await?;
        let settings: Settings = self.http.json(self.get("api/config").header(COOKIE, &cookie)).await?;
        let request = self.http.request(Method::POST, "api/post/upload", None).header(COOKIE, &cookie);
        let request = request.header("x-csrf-token", settings.csrf_token.as_str().unwrap_or_default());
        let form = Form::new().part("files[]", http::picture(file_name, png)?);
        Ok(self.http.json::<Wrapped<Uploaded>>(request.multipart(form)).await?.response.images.0.url)
    }
}
