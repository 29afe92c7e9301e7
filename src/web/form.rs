//! A form's fields and files, read within limits of size and time.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use futures_util::StreamExt;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::trouble::Trouble;
use crate::letter::Attachment;

/// From someone who has not signed in.
const LARGEST_OPEN_FORM: usize = 16 << 10;
/// An outside engine's orders may be 2 MiB.
const LARGEST_TEXT: usize = 3 << 20;
pub const LARGEST_UPLOAD: usize = 50 << 20;
pub const MOST_UPLOADS: usize = 3;
const MOST_FIELDS: usize = 1000;
const TIME_FOR_TEXT: Duration = Duration::from_secs(20);
const TIME_FOR_UPLOAD: Duration = Duration::from_mins(5);
/// A browser shows no answer until it has sent all that it means to.
const TIME_TO_DISCARD: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Form {
    pub fields: Vec<(String, String)>,
    files: Vec<(String, Attachment)>,
}

impl Form {
    pub fn of_query(query: &str) -> Self {
        Self::of_pairs(query.as_bytes())
    }

    fn of_pairs(encoded: &[u8]) -> Self {
        Self {
            fields: url::form_urlencoded::parse(encoded).into_owned().take(MOST_FIELDS).collect(),
            files: Vec::new(),
        }
    }

    pub async fn read(request: Request, is_signed_in: bool, uploads: &Semaphore) -> Result<Self, Trouble> {
        let (head, body) = request.into_parts();
        let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
        let has_parts = header(CONTENT_TYPE).is_some_and(|kind| kind.starts_with("multipart/"));
        let length = header(CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok());
        let limit = match (is_signed_in, has_parts) {
            (false, _) => LARGEST_OPEN_FORM,
            (true, false) => LARGEST_TEXT,
            (true, true) => LARGEST_UPLOAD,
        };
        if length.is_some_and(|length| length > limit) {
            let _ = timeout(
                TIME_TO_DISCARD,
                body.into_data_stream().take_while(|it| std::future::ready(it.is_ok())).count(),
            )
            .await;
            return Err(Trouble::TooLarge(limit));
        }
        let is_upload = length.unwrap_or(limit) > LARGEST_TEXT;
        let _place = is_upload.then(|| uploads.try_acquire()).transpose().map_err(|_| Trouble::Busy)?;
        let bytes = timeout(if is_upload { TIME_FOR_UPLOAD } else { TIME_FOR_TEXT }, axum::body::to_bytes(body, limit));
        let bytes = bytes.await.map_err(|_| Trouble::TooSlow)?.map_err(|_| Trouble::TooLarge(limit))?;
        if has_parts { Self::of_parts(head, bytes).await } else { Ok(Self::of_pairs(&bytes)) }
    }

    async fn of_parts(head: axum::http::request::Parts, bytes: Bytes) -> Result<Self, Trouble> {
        let request = Request::from_parts(head, Body::from(bytes));
        let mut parts = Multipart::from_request(request, &()).await.map_err(|_| Trouble::Unreadable)?;
        let mut form = Self::default();
        let mut text_length = 0;
        while let Some(part) = parts.next_field().await.map_err(|_| Trouble::Unreadable)? {
            let field = part.name().unwrap_or_default().to_owned();
            let file_name = part.file_name().map(String::from);
            let media_type = part.content_type().unwrap_or_default().to_owned();
            let bytes = part.bytes().await.map_err(|_| Trouble::Unreadable)?;
            match file_name {
                // A file input that was left alone.
                Some(name) if name.is_empty() && bytes.is_empty() => {}
                Some(name) => form
                    .files
                    .push((field, Attachment { name, media_type, bytes: bytes.into(), ..Attachment::default() })),
                None => {
                    text_length += bytes.len();
                    form.fields.push((field, String::from_utf8_lossy(&bytes).into()));
                }
            }
            if text_length > LARGEST_TEXT || form.fields.len() + form.files.len() > MOST_FIELDS {
                return Err(Trouble::TooLarge(LARGEST_TEXT));
            }
        }
        Ok(form)
    }

    /// Empty if there is no such field.
    pub fn text(&self, name: &str) -> &str {
        self.fields.iter().find(|(given, _)| given == name).map_or("", |(_, value)| value)
    }

    /// For a field of one line.
    pub fn line(&self, name: &str) -> String {
        crate::office::one_line(self.text(name))
    }

    pub fn has(&self, name: &str) -> bool {
        !self.text(name).is_empty()
    }

    pub fn number(&self, name: &str) -> Result<u32, Trouble> {
        self.text(name).trim().parse().map_err(|_| Trouble::Unreadable)
    }

    pub fn all(&self, name: &str) -> Vec<String> {
        self.fields.iter().filter(|(given, _)| given == name).map(|(_, value)| value.clone()).collect()
    }

    /// The fields whose names start so, each by the rest of its name.
    pub fn group<'f>(&'f self, prefix: &'f str) -> impl Iterator<Item = (&'f str, &'f str)> {
        self.fields.iter().filter_map(move |(name, value)| Some((name.strip_prefix(prefix)?, value.as_str())))
    }

    pub fn files(&self, name: &str) -> impl Iterator<Item = &Attachment> {
        self.files.iter().filter(move |(given, _)| given == name).map(|(_, file)| file)
    }

    /// All that was written in its boxes: its one text, or a GM's part for each reader.
    pub fn prose(&self) -> String {
        let parts = self.group("text-").filter(|(_, text)| !text.trim().is_empty());
        let parts: String = parts.map(|(reader, text)| format!("To {reader}:\n{text}\n\n")).collect();
        parts + self.text("text")
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }
}
