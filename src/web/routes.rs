//! Every address, with who may use it. No GET changes anything.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::middleware::map_response_with_state;
use axum::response::Response;
use axum::routing::{MethodFilter, MethodRouter, get, on};

use super::call::Access::{self, Anyone, Gm, Player, SignedIn};
use super::call::{self, Call, Place, Reply, Route};
use super::pages::{account, directing, joining, lists, playing, press, reading};
use super::rates::Effort;
use super::trouble::Trouble;
use super::{Site, guard, view};

type Methods = MethodRouter<Arc<Site>>;
type Handler = fn(&Call) -> Reply;

pub fn router(site: Arc<Site>) -> Router {
    let mailing = |handler| route(MethodFilter::POST, Anyone, Effort::Mailing, handler);
    let checking = |access| route(MethodFilter::POST, access, Effort::Reading, playing::check);
    Router::new()
        .route("/", page(Anyone, lists::home))
        .route("/sign-in", page(Anyone, account::ask_page).merge(mailing(account::ask)))
        .route("/sign-in/{link}", page(Anyone, account::link_page).merge(form(Anyone, account::sign_in)))
        .route("/account", page(SignedIn, account::page).merge(form(SignedIn, account::sign_out)))
        .route("/office", page(SignedIn, lists::office).merge(form(SignedIn, lists::manage)))
        .route("/games", page(Anyone, lists::archive))
        .route("/games/{game}", page(Anyone, playing::page))
        .route("/games/{game}/turns", page(Anyone, reading::history))
        .route("/games/{game}/turns/{step}", page(Anyone, reading::turn))
        .route("/games/{game}/map", page(Anyone, reading::map))
        .route("/games/{game}/rules", page(Anyone, reading::rules))
        .route("/games/{game}/dice", page(Anyone, reading::dice))
        .route("/games/{game}/feed.xml", page(Anyone, reading::feed))
        .route("/games/{game}/pictures/{id}", page(Anyone, reading::picture))
        .route("/games/{game}/files/{hash}", page(Anyone, reading::file))
        .route("/games/{game}/join", page(Anyone, joining::page).merge(mailing(joining::join)))
        .route("/games/{game}/pulse", page(Player, playing::pulse))
        .route("/games/{game}/orders", form(Player, playing::save))
        .route("/games/{game}/check", checking(Player))
        .route("/games/{game}/reply", form(Player, playing::reply))
        .route("/games/{game}/plans", page(Player, playing::plans).merge(form(Player, playing::arrange)))
        .route("/games/{game}/press", page(Player, press::page).merge(form(Player, press::write)))
        .route("/games/{game}/gm", page(Gm, directing::page).merge(form(Gm, directing::direct)))
        .route("/games/{game}/gm/orders", form(Gm, playing::save))
        .route("/games/{game}/gm/check", checking(Gm))
        .route("/games/{game}/gm/reply", form(Gm, playing::reply))
        .route("/games/{game}/gm/answer", form(Gm, directing::answer))
        .route("/games/{game}/gm/press", page(Gm, press::page).merge(form(Gm, press::write)))
        .route("/games/{game}/gm/log", page(Gm, directing::log))
        .route("/games/{game}/gm/sheets/{seat}", page(Gm, directing::sheet))
        .route("/assets/{version}/{name}", get(asset))
        .fallback(page(Anyone, |_| Err(Trouble::Missing)))
        .method_not_allowed_fallback(wrong_method)
        // `form.rs` has the limits.
        .layer(DefaultBodyLimit::disable())
        .layer(map_response_with_state(site.clone(), protect))
        .with_state(site)
}

fn page(access: Access, handler: Handler) -> Methods {
    route(MethodFilter::GET, access, Effort::Reading, handler)
}

fn form(access: Access, handler: Handler) -> Methods {
    route(MethodFilter::POST, access, Effort::Writing, handler)
}

fn route(method: MethodFilter, access: Access, effort: Effort, handler: Handler) -> Methods {
    type Names = Result<Path<BTreeMap<String, String>>, PathRejection>;
    on(method, move |State(site): State<Arc<Site>>, names: Names, request: Request| {
        let place = Place { path: request.uri().path().into(), names: names.map(|names| names.0).unwrap_or_default() };
        call::answer(site, Route { access, effort, handler }, place, request)
    })
}

async fn asset(State(site): State<Arc<Site>>, Path((_, name)): Path<(String, String)>) -> Response {
    view::asset(&name).unwrap_or_else(|| site.view.trouble(&Trouble::Missing, None, ""))
}

async fn wrong_method(State(site): State<Arc<Site>>) -> Response {
    site.view.trouble(&Trouble::WrongMethod, None, "")
}

async fn protect(State(site): State<Arc<Site>>, response: Response) -> Response {
    guard::protect(&site.web, response)
}
