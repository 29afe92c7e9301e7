//! Games that an outside engine plays. The engine is `mirror`, beside this file.

mod orders;
mod record;
mod runs;
mod tools;

use std::fs;

use crate::support::{Installation, Mail};

fn with_mirror() -> Installation {
    let post = Installation::new();
    post.write("mirror/game.toml", include_str!("mirror/game.toml"));
    post.write("mirror/adapter", include_str!("mirror/adapter"));
    post
}

/// The game `isles`, between `ann` and `bob`, and ann's welcome.
fn start(post: &Installation) -> Mail {
    post.start_game("isles", "./mirror", &["ann", "bob"]);
    post.next("ann", "welcome")
}

fn started() -> (Installation, Mail) {
    let post = with_mirror();
    let welcome = start(&post);
    (post, welcome)
}

#[track_caller]
fn edit(post: &Installation, file: &str, from: &str, to: &str) {
    let text = fs::read_to_string(post.path(file)).unwrap();
    assert!(text.contains(from));
    post.write(file, text.replace(from, to));
}

fn block(orders: &str) -> String {
    format!("#orders\n{orders}\n#end\n")
}

/// Runs the step, and gives ann's sheet.
#[track_caller]
fn resolve(post: &Installation) -> Mail {
    post.ok("game resolve isles --yes");
    post.next("ann", "sheet")
}

#[track_caller]
fn file(mail: &Mail, name: &str) -> Vec<u8> {
    let found = mail.files().into_iter().find(|(own, _)| own == name);
    found.unwrap_or_else(|| panic!("no {name} with:\n{}", mail.text)).1
}

/// The orders that the engine was given.
#[track_caller]
fn mirrored(sheet: &Mail) -> String {
    String::from_utf8(file(sheet, "orders.txt")).unwrap()
}

fn shown(post: &Installation, key: &str) -> serde_json::Value {
    post.json("game show isles --json")[key].clone()
}
