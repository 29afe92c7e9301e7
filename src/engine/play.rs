//! Bots at a table, with no mail.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::proceedings::file_in_turn;
use super::{BotRng, Dice, Entrant, Filing, Plight, Ruleset, Seat, Seed, Step, Table, Unmodelled};

/// No game's bots come near this; a GM's script that does has no end.
pub const MOST_STEPS: u32 = 20_000;

/// Also the seats of players who join without naming one.
pub const SEAT_NAMES: [&str; 13] = [
    "red", "blue", "green", "yellow", "orange", "silver", "white", "amber", "coral", "indigo", "jade", "olive",
    "violet",
];

pub fn entrants(rules: &dyn Ruleset, seats: usize, rng: &mut BotRng) -> Result<Vec<Entrant>, Unmodelled> {
    let bots = rules.bots()?;
    let mut seated = Vec::new();
    // One more than there is room for is enough to be refused.
    for index in 0..seats.min(rules.about().seats.end().saturating_add(1)) {
        let name = SEAT_NAMES.get(index).map_or_else(|| format!("bot{}", index + 1), |name| (*name).into());
        let options = bots.options(&seated, rng);
        seated.push(Entrant { seat: Seat::new(&name), options });
    }
    Ok(seated)
}

/// What the bots would send for everyone whom the open step awaits.
pub fn orders(table: &dyn Table, rng: &mut BotRng) -> Result<Filing, Unmodelled> {
    orders_of(table.step().awaiting, table, rng)
}

fn orders_of(awaiting: Vec<Seat>, table: &dyn Table, rng: &mut BotRng) -> Result<Filing, Unmodelled> {
    let model = table.model()?;
    let mut seats = table.actors().unwrap_or(awaiting);
    if table.heeds_arrival() {
        seats.shuffle(rng);
    }
    let sent = seats.into_iter().map(|seat| (seat.clone(), model.bot(&seat, rng)));
    Ok(file_in_turn(table, sent.collect()).0)
}

pub struct Played {
    pub steps: u32,
    /// `None` if it never ended.
    pub winners: Option<Vec<Seat>>,
    pub ending: Option<&'static str>,
    pub seats: usize,
    pub roles: BTreeMap<Seat, String>,
    /// When each seat first fell into each plight.
    pub falls: BTreeMap<(Plight, Seat), Period>,
}

/// A turn, a day or a round, which may take several steps.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Period {
    pub number: u32,
    pub title: String,
}

/// Plays one whole game. The same number gives the same game.
pub fn game(rules: &Arc<dyn Ruleset>, seats: usize, number: u64) -> Result<Played, String> {
    let rng = &mut BotRng::seed_from_u64(number);
    let entrants = entrants(&**rules, seats, rng)?;
    let (mut table, _) = rules.clone().start(&entrants, &mut Dice::seeded(Seed::draw(rng)))?;
    let all = || entrants.iter().map(|entrant| &entrant.seat);
    let roles = all().filter_map(|seat| Some((seat.clone(), table.model().ok()?.role(seat)?))).collect();
    let mut falls = BTreeMap::new();
    let mut period = Period::default();
    let mut steps = 0;
    while table.winners().is_none() && steps < MOST_STEPS {
        let step = table.step();
        if Step::period(&step.title) != period.title {
            period = Period { number: period.number + 1, title: Step::period(&step.title).into() };
        }
        let filing = orders_of(step.awaiting, &*table, rng)?;
        table.advance(&filing, &mut Dice::seeded(Seed::draw(rng)))?;
        steps += 1;
        for fall in all().filter_map(|seat| Some((table.plight(seat)?, seat.clone()))) {
            falls.entry(fall).or_insert_with(|| period.clone());
        }
    }
    Ok(Played { steps, winners: table.winners(), ending: table.model()?.ending(), seats: entrants.len(), roles, falls })
}
