//! The measures that go through real mail servers.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use crate::club::{Club, Player, SEATS};
use crate::lab::Lab;
use crate::{median, report, responder, timed, wait_for};

const SENDERS: usize = 8;

/// From the server accepting a mail to the answer in its sender's mailbox.
pub fn round_trip(lab: &Lab, player: Player, to: &str) -> Result<Duration> {
    let before = lab.mails_for(player);
    lab.send(player, to)?;
    let time = timed(|| wait_for("An answer", Duration::from_millis(1), || Ok(lab.mails_for(player) > before)))?;
    std::thread::sleep(Duration::from_millis(200));
    Ok(time)
}

pub fn receipt(_: usize) -> Result<()> {
    let lab = Lab::start()?;
    let club = Club::new(1, 1, &lab.tables())?;
    let _both = (club.start_daemon()?, responder::start(&lab)?);
    let pairs = (0..21).map(|it| {
        Ok((round_trip(&lab, club.player(it), "turns")?, round_trip(&lab, club.player(it), responder::MAILBOX)?))
    });
    let (own, floor) = pairs.collect::<Result<(Vec<_>, Vec<_>)>>()?;
    let (own, floor) = (median(own), median(floor));
    let ratio = own.div_duration_f64(floor);
    report(
        "mail accepted to receipt delivered (median of 21)",
        format!("{own:.0?}, {ratio:.2}x"),
        format!("{floor:.0?}"),
    );
    Ok(())
}

/// From a player's mail being fetched to its receipt, with junk waiting ahead of it.
pub fn flood(scale: usize) -> Result<()> {
    let lab = Lab::start()?;
    let club = Club::new(1, 1, &lab.tables())?;
    let _daemon = club.start_daemon()?;
    let once_fetched = |player: Player| {
        lab.send(player, "turns")?;
        let fetched = format!("inbox WHERE fate IN ('new', 'accepted') AND sender = '{}'", player.address());
        wait_for("The mail", Duration::from_millis(20), || Ok(club.count(&fetched)? > 0))?;
        timed(|| wait_for("An answer", Duration::from_millis(1), || Ok(lab.mails_for(player) > 0)))
    };
    let floor = once_fetched(club.player(0))?;
    lab.plant_junk(10_000 * scale)?;
    let behind = once_fetched(club.player(1))?;
    let waiting = club.count("inbox WHERE fate = 'new'")?;
    report(
        &format!("mail fetched to receipt, with {waiting} junk mails waiting"),
        format!("{behind:.0?}"),
        format!("{floor:.0?} with none"),
    );
    Ok(())
}

/// From the first mail being sent to the last being answered.
fn answer_all(lab: &Lab, players: &[Player], to: &str) -> Result<Duration> {
    let began = Instant::now();
    std::thread::scope(|scope| {
        let shares = players.chunks(players.len().div_ceil(SENDERS));
        let senders: Vec<_> = shares.map(|share| scope.spawn(move || lab.send_all(share, to))).collect();
        senders.into_iter().try_for_each(|sender| sender.join().map_err(|_| anyhow!("a sender panicked"))?)
    })?;
    players
        .iter()
        .try_for_each(|it| wait_for("An answer", Duration::from_millis(20), || Ok(lab.mails_for(*it) > 0)))?;
    Ok(began.elapsed())
}

/// The daemon's time and the responder's. Each has a fresh lab, and all last until the end, since clearing one away
/// slows the next. They take turns to go first.
fn rush_once(games: usize, mails: usize, labs: &mut Vec<Lab>) -> Result<[Duration; 2]> {
    let (lab, other) = (Lab::start()?, Lab::start()?);
    let club = Club::new(games, 1, &lab.tables())?;
    let players: Vec<Player> = (0..mails).map(|number| club.player(number)).collect();
    let floor = || responder::start(&other).and_then(|_responder| answer_all(&other, &players, responder::MAILBOX));
    let own = || club.start_daemon().and_then(|_daemon| answer_all(&lab, &players, "turns"));
    let times = if (labs.len() / 2).is_multiple_of(2) {
        let floor = floor()?;
        [own()?, floor]
    } else {
        [own()?, floor()?]
    };
    ensure!(club.count("inbox WHERE fate = 'accepted'")? == mails, "not every mail was accepted");
    labs.extend([lab, other]);
    Ok(times)
}

/// The lab's own pace swings by more than the daemon costs, so at the usual size the figure is that of six runs together.
pub fn rush(scale: usize) -> Result<()> {
    let (games, mails, mut labs) = (300 * scale, 2000 * scale, Vec::new());
    let show = |work: &str, mails: usize, times: [Duration; 2]| {
        let [own, floor] = times.map(|time| mails as f64 / time.as_secs_f64());
        report(work, format!("{own:.0}/s, {:.2}x", own / floor), format!("{floor:.0}/s"));
    };
    let runs = if scale == 1 { 6 } else { 1 };
    let mut totals = [Duration::ZERO; 2];
    for _ in 0..runs {
        let [own, floor] = rush_once(games, mails, &mut labs)?;
        show(&format!("a rush of {mails} mails across {games} games"), mails, [own, floor]);
        totals = [totals[0] + own, totals[1] + floor];
    }
    show("  all runs together", mails * runs, totals);
    Ok(())
}

pub fn deadline(scale: usize) -> Result<()> {
    let (lab, games) = (Lab::start()?, 1000 * scale);
    let club = Club::new(games + 1, 3, &lab.tables())?;
    let (daemon, probe) = (club.start_daemon()?, club.player(0));
    let (quiet, size) = (round_trip(&lab, probe, "turns")?, club.path("state/turnpost.db").metadata()?.len());
    let deadline = club.set_deadlines(3)?;
    wait_for("The deadline", Duration::from_millis(1), || Ok(chrono::Utc::now().timestamp() >= deadline))?;
    let (began, mut slowest) = (Instant::now(), Duration::ZERO);
    while club.count(&format!("games WHERE wake <= {deadline}"))? > 0 {
        slowest = slowest.max(round_trip(&lab, probe, "turns")?);
    }
    let (time, peak) = (began.elapsed(), daemon.mebibytes("VmHWM")?);
    drop(daemon);
    ensure!(club.count("outbox WHERE reports = 4")? == games * SEATS.len() * 2, "not every report was queued");
    let written = (club.path("state/turnpost.db").metadata()?.len() - size) as usize / games;
    let floor = bare_commits(&club, games, written)?;
    report(
        &format!("{games} games on one deadline, resolved and queued"),
        format!("{time:.1?}, {peak:.0} MiB"),
        format!("{floor:.1?} for the commits alone"),
    );
    report("  the slowest receipt meanwhile", format!("{slowest:.0?}"), format!("{quiet:.0?} beforehand"));
    Ok(())
}

fn bare_commits(club: &Club, count: usize, bytes: usize) -> Result<Duration> {
    club.db.execute_batch("PRAGMA synchronous = FULL; CREATE TABLE floor (filling BLOB)")?;
    timed(|| {
        (0..count).try_for_each(|_| {
            Ok(club.db.execute("INSERT INTO floor VALUES (zeroblob(?))", [bytes as i64]).map(drop)?)
        })
    })
}
