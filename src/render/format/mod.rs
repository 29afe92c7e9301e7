//! One Markdown document as plain text, HTML, forum Markdown or BBCode.

mod forum;
mod html;
mod layout;
mod text;
mod tree;

use crate::letter::{Body, Image, frame};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Html,
    Markdown,
    #[value(name = "bbcode")]
    BbCode,
}

/// `picture_url` is given a picture's id; one with no URL is left out. HTML comes as a whole page.
pub fn convert(markdown: &str, format: Format, picture_url: &dyn Fn(&str) -> Option<String>) -> String {
    let nodes = tree::parse(markdown, picture_url);
    match format {
        Format::Text => text::write(&nodes),
        Format::Html => html::page(&nodes, None),
        Format::Markdown => forum::markdown(&nodes),
        Format::BbCode => forum::bbcode(&nodes),
    }
}

/// HTML to put inside a page.
pub fn fragment(markdown: &str, picture_url: &dyn Fn(&str) -> Option<String>) -> String {
    html::body(&tree::parse(markdown, picture_url))
}

/// Both parts of a mail, each between the masthead and the colophon. `pictures` are PNGs by id.
pub fn mail_body(game: Option<&str>, markdown: &str, pictures: &[(String, Vec<u8>)]) -> Body {
    let content_id = |id: &str| format!("{id}@turnpost");
    let url = |id: &str| pictures.iter().any(|(known, _)| known == id).then(|| format!("cid:{}", content_id(id)));
    let image = |(id, png): &(String, Vec<u8>)| Image {
        content_id: content_id(id),
        file_name: format!("{id}.png"),
        png: png.clone(),
    };
    let masthead = frame::masthead(game);
    Body {
        text: format!("{masthead}\n\n{}\n\n{}\n", convert(markdown, Format::Text, &|_| None), frame::COLOPHON),
        html: html::page(&tree::parse(markdown, &url), Some((&masthead, frame::COLOPHON))),
        images: pictures.iter().map(image).collect(),
    }
}
