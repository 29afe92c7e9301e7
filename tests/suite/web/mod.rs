//! The web page, over HTTP. `tests/browser` has the journeys that need a real browser.

mod access;
mod limits;
mod playing;
mod signing_in;
mod webhooks;

use crate::support::Installation;
use crate::support::browser::{Browser, serve};

const GAME: &str = "/games/friday";
const ORDERS: &str = "/games/friday/orders";

/// The usual game with its page served, and red's browser.
fn at_table() -> (Installation, Browser) {
    let post = Installation::new();
    let host = serve(&post);
    post.start_usual_game();
    let red = Browser::signed_in(&post, &host, "red");
    (post, red)
}
