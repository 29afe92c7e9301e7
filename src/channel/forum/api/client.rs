//! The client for whichever forum is configured.

use chrono::{DateTime, Utc};

use super::discourse::Discourse;
use super::nodebb::NodeBb;
use super::{Forum, Lengths, Listed, Posted, Result};
use crate::config::{self, forum::Software};
use crate::letter::Address;
use crate::letter::forum::{Member, Place};

pub enum Client {
    NodeBb(NodeBb),
    Discourse(Discourse),
}

impl Client {
    pub fn new(settings: &config::Forum) -> anyhow::Result<Self> {
        Ok(match settings.software {
            Software::NodeBb => Self::NodeBb(NodeBb::new(settings)?),
            Software::Discourse => Self::Discourse(Discourse::new(settings)?),
        })
    }

    /// The member whom `forum:NAME` or `forum:NAME#NUMBER` names today.
    pub async fn look_up(&self, address: &Address) -> Result<Option<Member>> {
        let label = address.forum_name().unwrap_or_default();
        let (name, number) = label.split_once('#').map_or((label, None), |(name, number)| (name, Some(number)));
        if name.is_empty() {
            return Ok(None);
        }
        Ok(self.member(name).await?.filter(|member| number.is_none_or(|number| number == member.id.to_string())))
    }
}

/// A trait of async functions cannot be made an object, so each call is passed on.
macro_rules! pass_on {
    ($($call:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {$(
        async fn $call(&self, $($argument: $kind),*) -> Result<$answer> {
            match self {
                Self::NodeBb(forum) => forum.$call($($argument),*).await,
                Self::Discourse(forum) => forum.$call($($argument),*).await,
            }
        }
    )*};
}

impl Forum for Client {
    fn padding_advice(&self) -> Option<&'static str> {
        match self {
            Self::NodeBb(forum) => forum.padding_advice(),
            Self::Discourse(forum) => forum.padding_advice(),
        }
    }

    pass_on! {
        account() -> Member;
        lengths() -> Lengths;
        member(name: &str) -> Option<Member>;
        conversations(since: DateTime<Utc>) -> Vec<u64>;
        posts(place: Place, since: DateTime<Utc>, known: Option<u64>) -> Vec<Listed>;
        source(place: Place, post: u64) -> Option<String>;
        readers(conversation: u64) -> Option<Vec<u64>>;
        conversation_with(member: &Member) -> Option<u64>;
        open(member: &Member) -> u64;
        post(place: Place, text: &str) -> Posted;
        may_post(thread: u64) -> bool;
        try_messages() -> ();
        try_uploads() -> ();
        upload(file_name: &str, png: Vec<u8>) -> String;
    }
}
