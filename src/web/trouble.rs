//! Why a request gets no page of its own, in words for whoever made it.

use axum::http::StatusCode;

use crate::engine::enclosure::amount;

#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    /// The same for what does not exist, and for what is someone else's.
    #[error("There is no such page, or it is not one that you may see.")]
    Missing,
    #[error("Sign in first. A session ends after 30 days, or when you leave a seat.")]
    SignedOut,
    #[error("That is for the game's players or its GM, and you are signed in as someone else.")]
    Forbidden,
    #[error("This link has been used, or is too old. Ask for a new one.")]
    SpentLink,
    #[error("That form came from another site or an earlier session, so nothing was done. Open the page again.")]
    Forged,
    #[error("The form could not be read, so nothing was done. Open the page again.")]
    Unreadable,
    #[error("That address takes only forms, or takes none.")]
    WrongMethod,
    #[error("Nothing was done, because the form was over the limit of {}.", amount(*.0))]
    TooLarge(usize),
    #[error("Nothing was done, because the form took too long to arrive.")]
    TooSlow,
    #[error("Nothing was done, because you have asked too often. Try again in a minute.")]
    TooOften,
    #[error("Nothing was done, because the server is busy. Try again in a minute.")]
    Busy,
    #[error("Something went wrong on the server, and is in its log. Look at your game before you try again.")]
    Fault(anyhow::Error),
}

impl From<anyhow::Error> for Trouble {
    fn from(fault: anyhow::Error) -> Self {
        Self::Fault(fault)
    }
}

impl Trouble {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::Missing => StatusCode::NOT_FOUND,
            Self::SignedOut | Self::Forbidden | Self::Forged => StatusCode::FORBIDDEN,
            Self::SpentLink => StatusCode::GONE,
            Self::Unreadable => StatusCode::BAD_REQUEST,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::TooOften => StatusCode::TOO_MANY_REQUESTS,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::Fault(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    pub fn heading(&self) -> &'static str {
        match self {
            Self::Missing | Self::WrongMethod => "No such page",
            Self::SignedOut => "You are not signed in",
            Self::Forbidden => "Not for you",
            Self::SpentLink => "That link no longer works",
            Self::Fault(_) => "Something went wrong",
            _ => "Not done",
        }
    }
}
