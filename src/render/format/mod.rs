//! One Markdown document as plain text, HTML, forum Markdown or BBCode.

mod clipping;
mod files;
mod forum;
mod html;
mod layout;
pub mod prose;
mod text;
mod tree;
mod web;

pub use files::{files_in, leave_out_files};
pub use tree::Urls;

use crate::engine::{Enclosure, enclosure};
use crate::letter::{Body, File, Image, frame};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Html,
    Markdown,
    #[value(name = "bbcode")]
    BbCode,
}

/// `picture_url` is given a picture's id; one with no URL is left out. Files are only named. HTML comes as a whole page.
pub fn convert(markdown: &str, format: Format, picture_url: &dyn Fn(&str) -> Option<String>) -> String {
    convert_with(markdown, format, Urls::of_pictures(picture_url))
}

pub fn convert_with(markdown: &str, format: Format, urls: Urls) -> String {
    let nodes = tree::parse(markdown, urls);
    match format {
        Format::Text => text::write(&nodes),
        Format::Html => html::page(&nodes, None),
        Format::Markdown => forum::markdown(&nodes),
        Format::BbCode => forum::bbcode(&nodes),
    }
}

/// HTML to put inside a page.
pub fn fragment(markdown: &str, picture_url: &dyn Fn(&str) -> Option<String>) -> String {
    fragment_with(markdown, Urls::of_pictures(picture_url))
}

pub fn fragment_with(markdown: &str, urls: Urls) -> String {
    html::body(&tree::parse(markdown, urls))
}

/// The same for the web page, whose style sheet dresses it.
pub fn web_fragment(markdown: &str, urls: Urls) -> String {
    web::body(&tree::parse(markdown, urls))
}

/// Both parts of a mail, each between the masthead and the colophon. `pictures` are PNGs by id.
pub fn mail_body(
    game: Option<&str>,
    markdown: &str,
    pictures: &[(String, Vec<u8>)],
    files: Vec<(Enclosure, Vec<u8>)>,
) -> Body {
    let content_id = |id: &str| format!("{id}@turnpost");
    let shown_as =
        |file: &Enclosure| file.is_picture().then(|| content_id(&enclosure::hash(file.mark().as_bytes())[..16]));
    let urls = Urls {
        picture: &|id| pictures.iter().any(|(known, _)| known == id).then(|| format!("cid:{}", content_id(id))),
        file: &|file| {
            let is_attached = files.iter().any(|(attached, _)| attached == file);
            shown_as(file).filter(|_| is_attached).map(|id| format!("cid:{id}"))
        },
    };
    let image = |(id, png): &(String, Vec<u8>)| Image {
        content_id: content_id(id),
        file_name: format!("{id}.png"),
        png: png.clone(),
    };
    let masthead = frame::masthead(game);
    let html = clipping::fit(markdown, |markdown| {
        html::page(&tree::parse(markdown, urls), Some((&masthead, frame::COLOPHON)))
    });
    let whole = html.is_cut.then(|| File {
        content_id: None,
        name: clipping::WHOLE.into(),
        bytes: convert(markdown, Format::Html, &|_| None).into_bytes(),
    });
    let attached = |(file, bytes): (Enclosure, _)| File { content_id: shown_as(&file), name: file.name, bytes };
    Body {
        text: format!("{masthead}\n\n{}\n\n{}\n", convert(markdown, Format::Text, &|_| None), frame::COLOPHON),
        html: html.text,
        images: pictures.iter().map(image).collect(),
        files: files.into_iter().map(attached).chain(whole).collect(),
    }
}
