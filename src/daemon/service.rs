//! Being a service: signals, systemd's notifications and the log.

use std::fmt;
use std::time::Duration;

use anyhow::Result;
use sd_notify::NotifyState;
use tokio::signal::unix::{SignalKind, signal};
use tracing::{Event, Level, Subscriber, warn};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

/// Listens from now on, so that a signal during start-up is not lost.
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => (), _ = interrupt.recv() => () }
    })
}

pub fn ready() {
    notify(NotifyState::Ready);
}

pub fn alive() {
    notify(NotifyState::Watchdog);
}

pub fn stopping() {
    notify(NotifyState::Stopping);
}

fn notify(state: NotifyState) {
    sd_notify::notify(&[state]).unwrap_or_else(|error| warn!("Cannot reach systemd: {error}"));
}

/// How often to say that we are alive, if systemd wants to know.
pub fn watchdog_interval() -> Option<Duration> {
    sd_notify::watchdog_enabled().map(|patience| patience / 4)
}

/// Logs to standard error, at `level` unless `TURNPOST_LOG` names another.
pub fn start_log(level: Level) {
    let level = std::env::var("TURNPOST_LOG").ok().and_then(|name| name.parse().ok()).unwrap_or(level);
    let format = LogLine { journald: std::env::var_os("JOURNAL_STREAM").is_some() && !is_terminal() };
    // Left to itself, the logger reports a failed write on standard error too, and panics when that fails.
    let logger = tracing_subscriber::fmt().log_internal_errors(false);
    logger.with_max_level(level).with_writer(std::io::stderr).event_format(format).init();
}

/// A desktop's terminals inherit `JOURNAL_STREAM` from its session.
fn is_terminal() -> bool {
    std::io::IsTerminal::is_terminal(&std::io::stderr())
}

/// journald adds the time itself, and reads a priority from the start of the line.
struct LogLine {
    journald: bool,
}

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N> for LogLine {
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut line: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        // The libraries' own events may quote mail or a login.
        if !event.metadata().target().starts_with(env!("CARGO_CRATE_NAME")) {
            return Ok(());
        }
        match *event.metadata().level() {
            level if !self.journald => write!(line, "{} {level:5} ", chrono::Utc::now().format("%FT%TZ")),
            Level::ERROR => write!(line, "<3>"),
            Level::WARN => write!(line, "<4>"),
            Level::INFO => write!(line, "<6>"),
            _ => write!(line, "<7>"),
        }?;
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}
