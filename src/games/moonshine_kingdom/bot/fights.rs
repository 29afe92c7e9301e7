//! When a bot starts a fight, and how it fights one.

use super::super::choices::Chair;
use super::super::city::District;
use super::super::pieces::Barrels;
use super::super::plays::{FightOrder, Play, Trip, Way};
use super::super::standoff::Stand;

/// A move and two volleys.
const MARKERS_FOR_A_FIGHT: u32 = 3;

impl Chair<'_> {
    /// Invades one of these Districts with a crew that outnumbers its garrison.
    pub fn strike(self, targets: &[District], takeover: bool) -> Option<Play> {
        let Self { kingdom, me, .. } = self;
        let invade = |from: District, to: District| {
            let (crew, garrison) = (me.crew(from), kingdom.garrison(to));
            let strong = crew.size() > garrison.size() + u32::from(garrison.boss);
            let ready = me.ledger >= MARKERS_FOR_A_FIGHT || garrison.is_empty();
            let trip = |way| Play::Go(Trip { takeover, ..Trip::new(way, from, to, crew, Barrels::default()) });
            let ways = [Way::Stealth, Way::Move, Way::Skiff].into_iter().filter(|_| strong && ready);
            ways.map(trip).find(|play| self.may(play))
        };
        targets.iter().find_map(|to| me.turf().find_map(|from| invade(from, *to)))
    }

    /// Strikes if it can. Otherwise it brings its biggest crew nearer, or hires more.
    pub fn campaign(self, targets: &[District], takeover: bool) -> Option<Play> {
        let Self { settings, kingdom, seat, me } = self;
        self.strike(targets, takeover).or_else(|| {
            let target = *targets.iter().min_by_key(|target| kingdom.garrison(**target).size())?;
            let from = me.turf().max_by_key(|from| me.crew(*from).size())?;
            let wanting = (kingdom.garrison(target).size() + 3).saturating_sub(me.crew(from).size());
            if wanting > 1 {
                let hires = wanting.min(kingdom.spare_runners(settings, seat));
                return (hires > 0).then_some(Play::Recruit(hires));
            }
            let near = |next: &District| kingdom.is_safe(seat, *next);
            let staging: Vec<District> = target.connected().filter(near).collect();
            (!staging.contains(&from)).then(|| self.march(from, me.crew(from), &staging))?
        })
    }

    pub fn defence(self) -> Vec<String> {
        let Self { kingdom, me, .. } = self;
        let Some(fight) = &kingdom.fight else { return Vec::new() };
        let may = |stand| kingdom.vet_stand(fight, stand).is_ok();
        let outmatched = fight.crew.size() >= me.crew(fight.district).size() + 2;
        let orders: &[&str] = match () {
            // Whatever it had queued was meant for the old position.
            () if outmatched && me.safehouse != Some(fight.district) && may(Stand::Fold(None)) => &["fold", "unqueue"],
            () if may(Stand::Ambush) => &["ambush"],
            () => &["hold"],
        };
        orders.iter().map(|order| (*order).into()).collect()
    }

    pub fn attack(self) -> FightOrder {
        let Self { settings, kingdom, me, .. } = self;
        let Some(fight) = &kingdom.fight else { return FightOrder::FallBack };
        let garrison = kingdom.garrison(fight.district);
        let ours = kingdom.attacking_guns(settings, fight, FightOrder::Fire).strength() * fight.crew.size();
        let winning = ours >= kingdom.defending_guns(settings, fight).strength() * garrison.size();
        let hopeless = !winning || me.ledger < garrison.size().div_ceil(2);
        let wanted = |order: &FightOrder| match order {
            FightOrder::Hit => garrison.boss,
            FightOrder::Torch => !fight.takeover,
            FightOrder::Plunder(_) => {
                fight.held.is_empty() && me.ledger > 1 && kingdom.districts[fight.district].total() > 1
            }
            FightOrder::Advance(to, _) => {
                !fight.held.is_empty() && (hopeless || me.ledger == 1) || hopeless && kingdom.is_empty(*to)
            }
            FightOrder::Fire | FightOrder::FallBack => false,
        };
        let otherwise = if winning { FightOrder::Fire } else { FightOrder::FallBack };
        self.fight_orders().into_iter().find(wanted).unwrap_or(otherwise)
    }
}
