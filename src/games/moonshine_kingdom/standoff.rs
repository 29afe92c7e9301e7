//! The Occupier's answer (7.2), and where crews run to (7.3).

use super::city::District;
use super::events::Combat;
use super::fight::Fight;
use super::run::{Flow, Run};
use super::state::Kingdom;
use crate::engine::{Seat, require, words};

const AMBUSH_COST: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Stand {
    Ambush,
    Hold,
    Fold(Option<District>),
}

impl Kingdom {
    /// In table order, for a crew that is driven out of `district` from `threat`.
    pub fn refuges(&self, seat: &Seat, district: District, threat: District) -> Vec<District> {
        district.connected().filter(|next| *next != threat && self.is_safe(seat, *next)).collect()
    }

    pub fn refuge(&self, seat: &Seat, district: District, threat: District) -> Option<District> {
        let (player, refuges) = (&self[seat], self.refuges(seat, district, threat));
        let listed = player.standing.flee.iter().find(|wanted| refuges.contains(wanted));
        listed.or_else(|| refuges.iter().find(|refuge| player.controls(**refuge))).or(refuges.first()).copied()
    }

    /// Why the Occupier may not answer so.
    pub fn vet_stand(&self, fight: &Fight, stand: Stand) -> Result<(), String> {
        let seat = &fight.occupier;
        match stand {
            Stand::Hold => {}
            Stand::Ambush => {
                require!(!self.has_laid_low(seat), "You have Laid Low, so you cannot Ambush.");
                self.require_markers(seat, AMBUSH_COST)?;
            }
            Stand::Fold(named) => {
                let refuges = self.refuges(seat, fight.district, fight.origin);
                require!(!refuges.is_empty(), "You have nowhere to run to, so you cannot Fold.");
                if let Some(named) = named {
                    require!(refuges.contains(&named), "{named} is no refuge. Choose {}.", words::either(refuges));
                }
            }
        }
        Ok(())
    }
}

impl Run<'_> {
    /// 5.3.
    pub fn standoff(&mut self, seat: &Seat, answer: Option<Stand>, silent: bool) -> Flow {
        let Some(mut fight) = self.kingdom.fight.clone() else { return Flow::Ask };
        let legal = |stand: &Stand| self.kingdom.vet_stand(&fight, *stand).is_ok();
        let has_choice = legal(&Stand::Ambush) || legal(&Stand::Fold(None));
        let chosen = answer.or(self.kingdom[seat].standing.stand_at(fight.district));
        match chosen.filter(legal) {
            None if has_choice && chosen.is_none() && !silent => return Flow::Ask,
            Some(Stand::Ambush) => self.ambush(&mut fight),
            Some(Stand::Fold(named)) => self.fold(&fight, named),
            _ => self.hold_fire(&fight, has_choice && chosen.is_none()),
        }
        let invader = fight.invader.clone();
        self.settle(fight);
        self.pass_turn_unless_fighting(&invader);
        Flow::Settled
    }

    pub fn hold_fire(&mut self, fight: &Fight, by_default: bool) {
        self.tell(Combat::HeldFire { seat: fight.occupier.clone(), district: fight.district, by_default });
    }

    fn ambush(&mut self, fight: &mut Fight) {
        self.kingdom[&fight.occupier].spend(AMBUSH_COST);
        let guns = self.kingdom.defending_guns(self.settings, fight).ambushing();
        let shots = self.shoot(fight, "ambush", guns);
        let killed = fight.crew.losses(shots.hits());
        fight.crew = fight.crew.without(killed);
        fight.shot = true;
        let (seat, invader) = (fight.occupier.clone(), fight.invader.clone());
        self.tell(Combat::Ambushed { seat, invader, district: fight.district, shots, killed });
        self.draw_heat(&fight.occupier);
    }

    fn fold(&mut self, fight: &Fight, named: Option<District>) {
        let (seat, district) = (&fight.occupier, fight.district);
        let Some(refuge) = named.or_else(|| self.kingdom.refuge(seat, district, fight.origin)) else { return };
        let crew = self.kingdom[seat].crew(district);
        self.kingdom[seat].lift(district, crew);
        self.kingdom[seat].place(refuge, crew);
        self.tell(Combat::Folded { seat: seat.clone(), district, crew, refuge });
    }
}
