//! The web page: a further door to the office, served beside the daemon's loops. It keeps no state that matters, and
//! knows no game. `routes.rs` lists every address with who may use it.

mod call;
mod clerks;
mod connections;
mod form;
mod guard;
mod notes;
mod pages;
mod rates;
mod routes;
mod trouble;
mod view;

use std::sync::Arc;

use anyhow::{Context, Result};
use futures_util::future::OptionFuture;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::config::{Config, Web};

const ROOM_FOR_DOWNLOADS: usize = 256 << 20;

/// All that requests share.
struct Site {
    config: Config,
    web: Web,
    view: view::View,
    clerks: clerks::Clerks,
    notes: notes::Notes,
    rates: rates::Rates,
    /// A large body is held in memory, so only a few are taken at once.
    uploads: Semaphore,
    /// So is a file on its way out. A permit is a byte.
    downloads: Arc<Semaphore>,
}

/// Takes the port, if `[web]` names one, and gives the work of serving it.
pub fn open(config: &Config) -> Result<impl Future<Output = ()> + use<>> {
    let serving = config.web.as_ref().map(|web| serve(config, web)).transpose()?;
    Ok(async {
        OptionFuture::from(serving).await;
    })
}

pub fn bind(Web { listen, .. }: &Web) -> Result<std::net::TcpListener> {
    std::net::TcpListener::bind(listen)
        .with_context(|| format!("Cannot serve the web page on {listen}. Check listen in [web]"))
}

fn serve(config: &Config, web: &Web) -> Result<impl Future<Output = ()> + use<>> {
    let listener = bind(web)?;
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    let site = Site {
        config: config.clone(),
        web: web.clone(),
        view: view::View::load()?,
        clerks: clerks::Clerks::new(config),
        notes: notes::Notes::default(),
        rates: rates::Rates::default(),
        uploads: Semaphore::new(form::MOST_UPLOADS),
        downloads: Arc::new(Semaphore::new(ROOM_FOR_DOWNLOADS)),
    };
    tracing::info!("Serving the web page on {} for {}", web.listen, web.origin);
    Ok(connections::accept(listener, routes::router(Arc::new(site))))
}
