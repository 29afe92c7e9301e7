//! Connections, with limits on their number and on how slow they may be.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

/// Half of the usual limit on open files, so that mail can always be fetched and sent.
const MOST_CONNECTIONS: usize = 500;
/// It also ends a connection that is idle.
const TIME_FOR_HEADERS: Duration = Duration::from_secs(10);
const LARGEST_HEADERS: usize = 32 << 10;
/// After this long a connection takes no new request, and has as long again to finish the last.
const LIFE: Duration = Duration::from_mins(10);
const AFTER_FAILURE: Duration = Duration::from_millis(200);

pub async fn accept(listener: TcpListener, router: Router) {
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(place) = room.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(AFTER_FAILURE).await;
            continue;
        };
        let router = router.clone();
        tokio::spawn(async move {
            serve(stream, router).await;
            drop(place);
        });
    }
}

/// A connection that fails is its client's affair, and is not logged.
async fn serve(stream: TcpStream, router: Router) {
    let _only_slower = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIME_FOR_HEADERS).max_buf_size(LARGEST_HEADERS);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    if timeout(LIFE, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _cut_off = timeout(LIFE, connection).await;
    }
}
