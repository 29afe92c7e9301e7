//! The templates, style sheet and scripts, which are built into the binary.

use anyhow::{Context as _, Result};
use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER};
use axum::response::{Html, IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};
use tera::{Context, Kwargs, State, Tera, TeraResult, Value};

use super::guard::Session;
use super::notes::Note;
use super::trouble::Trouble;
use crate::engine::Enclosure;
use crate::office::{Office, Paper};
use crate::render::{self, Picture, Urls};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/web");

pub struct View {
    tera: Tera,
    /// It is in each asset's address, so browsers can keep those for good.
    version: String,
}

impl View {
    pub fn load() -> Result<Self> {
        let mut tera = Tera::new();
        tera.register_filter("document", document);
        tera.register_filter("words", words);
        tera.register_filter("json", json);
        let templates = FILES.dirs().flat_map(Dir::files);
        let sources = templates.filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents_utf8()?)));
        tera.add_raw_templates(sources).context("The web page's templates have a fault")?;
        let hash = FILES.files().fold(Sha256::new(), |hash, file| hash.chain_update(file.contents()));
        Ok(Self { tera, version: hex::encode(&hash.finalize()[..6]) })
    }

    pub fn context(&self, session: Option<&Session>) -> Context {
        let mut context = Context::new();
        context.insert("assets", &format!("/assets/{}", self.version));
        context.insert("person", &session.map(|session| &session.address));
        context.insert("key", &session.map(Session::form_key).unwrap_or_default());
        context.insert("path", "");
        context.insert("note", &Note::default());
        context
    }

    pub fn render(&self, template: &str, context: &Context) -> Result<String> {
        Ok(self.tera.render(template, context)?)
    }

    /// `written` is what was typed and could not be taken.
    pub fn trouble(&self, trouble: &Trouble, session: Option<&Session>, written: &str) -> Response {
        if let Trouble::Fault(fault) = trouble {
            tracing::error!("A web page failed: {fault:#}");
        }
        let mut context = self.context(session);
        context.insert("heading", trouble.heading());
        context.insert("why", &trouble.to_string());
        context.insert("written", written);
        let page = self.render("trouble.html", &context).unwrap_or_else(|_| trouble.to_string());
        let mut response = (trouble.status(), Html(page)).into_response();
        if matches!(trouble, Trouble::TooOften | Trouble::Busy) {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(60));
        }
        response
    }
}

pub fn asset(name: &str) -> Option<Response> {
    let file = FILES.files().find(|file| file.path().as_os_str() == name)?;
    let kind = mime_guess::from_path(name).first_raw()?;
    Some(([(CONTENT_TYPE, kind), (CACHE_CONTROL, "max-age=31536000, immutable")], file.contents()).into_response())
}

fn file_url(base: &str, file: &Enclosure) -> Option<String> {
    Some(format!("{base}/files/{}", file.hash))
}

/// A document that the office has just made. No address leads to its pictures, so they are put inside it.
pub fn paper(office: &Office, paper: &Paper, game: &str) -> Result<String> {
    let picture = |id: &str| {
        let picture: Picture = office.store().picture(paper.pictures.iter().find(|own| *own == id)?).ok()??;
        Some(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(picture.svg())))
    };
    let base = format!("/games/{game}");
    Ok(render::web_fragment(&paper.markdown, Urls { picture: &picture, file: &|file| file_url(&base, file) }))
}

/// The office's Markdown. `base` is its game's address, and `without` a picture that the page shows in another way.
fn document(markdown: &str, arguments: Kwargs, _: &State) -> TeraResult<Value> {
    let base = arguments.get::<&str>("base")?.unwrap_or_default();
    let without = arguments.get::<&str>("without")?;
    let picture = |id: &str| (Some(id) != without).then(|| format!("{base}/pictures/{id}"));
    Ok(Value::safe_string(&render::web_fragment(
        markdown,
        Urls { picture: &picture, file: &|file| file_url(base, file) },
    )))
}

/// Someone's own text, with its line breaks and its files.
fn words(text: &str, arguments: Kwargs, state: &State) -> TeraResult<Value> {
    document(&render::encoded(text), arguments, state)
}

fn json(value: &Value, _: Kwargs, _: &State) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
