//! The web page under 50 players at once, and a mail's receipt meanwhile.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};

use crate::club::{Club, Player};
use crate::lab::Lab;
use crate::mailed::round_trip;
use crate::{median, report, timed};

const PLAYERS: usize = 50;
/// The script checks the box when typing has paused for a quarter of a second, so nobody can ask much more often.
const MEAN_PAUSE_MILLISECONDS: u64 = 500;
const CHECKS_FOR_EACH_PAGE: usize = 3;
const RECEIPTS: usize = 21;
const TYPED: [&str; 3] = ["launder", "launder%0Ahire+Acountant", "launder%0Ahire+Accountant%0Aclaim+Riga"];

struct Visitor<'a> {
    host: &'a str,
    cookie: String,
    game: String,
    key: String,
}

#[derive(Default)]
struct Times {
    pages: Vec<Duration>,
    checks: Vec<Duration>,
    /// For a style sheet, which needs no office.
    floor: Vec<Duration>,
}

/// A connection for each request, as nginx makes.
fn ask(host: &str, line: &str, cookie: &str, body: &str) -> Result<String> {
    let mut stream = TcpStream::connect(host)?;
    let head = format!("Host: {host}\r\nConnection: close\r\nCookie: {cookie}\r\nContent-Length: {}", body.len());
    stream.write_all(format!("{line} HTTP/1.1\r\n{head}\r\n\r\n{body}").as_bytes())?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    ensure!(answer.starts_with("HTTP/1.1 200") || answer.starts_with("HTTP/1.1 303"), "{line}: {answer}");
    Ok(answer)
}

fn between(text: &str, before: &str, after: char) -> Result<String> {
    Ok(text.split_once(before).and_then(|(_, rest)| rest.split(after).next()).context(before.to_owned())?.into())
}

impl<'a> Visitor<'a> {
    fn sign_in(club: &Club, host: &'a str, player: Player) -> Result<Self> {
        let link = between(&club.run(&format!("web link {}", player.address()))?, host, '\n')?;
        let cookie = between(&ask(host, &format!("POST {link}"), "", "")?, "set-cookie: ", ';')?;
        let game = format!("/games/{}", between(&ask(host, "GET /", &cookie, "")?, "href=\"/games/", '"')?);
        let key = between(&ask(host, &format!("GET {game}"), &cookie, "")?, "name=\"key\" value=\"", '"')?;
        Ok(Self { host, cookie, game, key })
    }

    fn play(&self, is_done: &AtomicBool) -> Result<Times> {
        let Self { host, cookie, game, key } = self;
        let mut times = Times::default();
        for round in rand::random_range(0..=CHECKS_FOR_EACH_PAGE).. {
            std::thread::sleep(Duration::from_millis(rand::random_range(0..2 * MEAN_PAUSE_MILLISECONDS)));
            if is_done.load(Ordering::Relaxed) {
                break;
            }
            match TYPED.get(round % (CHECKS_FOR_EACH_PAGE + 1)) {
                Some(text) => {
                    let form = format!("key={key}&text={text}");
                    times.checks.push(timed(|| ask(host, &format!("POST {game}/check"), cookie, &form))?);
                }
                None => {
                    times.pages.push(timed(|| ask(host, &format!("GET {game}"), cookie, ""))?);
                    times.floor.push(timed(|| ask(host, "GET /assets/any/page.css", "", ""))?);
                }
            }
        }
        Ok(times)
    }
}

fn percentile_95(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() * 95 / 100]
}

pub fn pages(scale: usize) -> Result<()> {
    let (lab, games) = (Lab::start()?, 1000 * scale);
    let host = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
    let club = Club::new(games, 3, &format!("{}[web]\nlisten = '{host}'", lab.tables()))?;
    let daemon = club.start_daemon()?;
    let visitors = (1..=PLAYERS).map(|number| Visitor::sign_in(&club, &host, club.player(number)));
    let visitors: Vec<Visitor> = visitors.collect::<Result<_>>()?;
    let receipts = || (0..RECEIPTS).map(|_| round_trip(&lab, club.player(0), "turns")).collect::<Result<Vec<_>>>();
    let quiet = median(receipts()?);

    let (is_done, began) = (AtomicBool::new(false), Instant::now());
    let (busy, times) = std::thread::scope(|scope| {
        let playing: Vec<_> = visitors.iter().map(|visitor| scope.spawn(|| visitor.play(&is_done))).collect();
        let busy = receipts();
        is_done.store(true, Ordering::Relaxed);
        let times = playing.into_iter().map(|thread| thread.join().map_err(|_| anyhow!("a player panicked"))?);
        anyhow::Ok((median(busy?), times.collect::<Result<Vec<Times>>>()?))
    })?;
    let all = |kind: fn(&Times) -> &Vec<Duration>| times.iter().flat_map(kind).copied().collect::<Vec<_>>();
    let (pages, checks) = (all(|it| &it.pages), all(|it| &it.checks));
    let rate = (pages.len() + checks.len()) as f64 / began.elapsed().as_secs_f64();
    let floor = format!("{:.1?} for a style sheet", percentile_95(all(|it| &it.floor)));
    let work = format!("a page, with {PLAYERS} players among {games} games (95th percentile)");
    report(&work, format!("{:.1?}, {:.0} MiB", percentile_95(pages), daemon.mebibytes("VmHWM")?), floor.clone());
    report(
        &format!("  a live check, at {rate:.0} requests a second in all"),
        format!("{:.1?}", percentile_95(checks)),
        floor,
    );
    report(
        &format!("  a mail's receipt meanwhile (median of {RECEIPTS})"),
        format!("{busy:.0?}"),
        format!("{quiet:.0?} beforehand"),
    );
    Ok(())
}
