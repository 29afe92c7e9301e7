//! The names that players give their sides, in any game.

use super::centre::directives::amend;
use super::record::{Alteration, Phase, Wish};
use super::{Actor, Decided, Refusal, Sitting, demand, seating};
use crate::engine::facts::{self, Change};
use crate::engine::grammar::fold;
use crate::engine::{JoinOption, Ruleset, Seat, Viewer, words};

const NAME: &str = "name";
const LONGEST: usize = 40;

/// Whether the rules take a name for each side themselves.
fn is_the_rules_own(rules: &dyn Ruleset) -> bool {
    JoinOption::find(&rules.about().join_options, NAME).is_some()
}

/// The rules' join options, and a name.
pub fn join_options(rules: &dyn Ruleset) -> Vec<JoinOption> {
    let name = (!is_the_rules_own(rules)).then(|| JoinOption::new(NAME, "What reports call your side."));
    rules.about().join_options.iter().cloned().chain(name).collect()
}

/// Takes out of a wish a name that the rules know nothing of.
pub fn take_name(rules: &dyn Ruleset, wish: &mut Wish) -> Option<String> {
    if is_the_rules_own(rules) { None } else { wish.options.remove(NAME) }
}

/// A name that passes for nobody else's.
pub fn checked(sitting: &Sitting, seat: &Seat, typed: &str) -> Result<String, Refusal> {
    let name = words::single_spaced(typed.trim_matches([' ', '"', '“', '”']));
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " -'’.,&!".contains(c)) && !fold(&name).is_empty();
    demand!(is_plain && name.chars().count() <= LONGEST, Refusal::BadSideName(LONGEST));
    let others = sitting.game.players.iter().filter(|player| player.seat != *seat);
    let mut taken = others.flat_map(|player| [player.seat.as_str()].into_iter().chain(player.side.as_deref()));
    demand!(!taken.any(|other| fold(other) == fold(&name)), Refusal::SideNameTaken(name));
    demand!(!["gm", "thegm", "you", "all"].contains(&fold(&name).as_str()), Refusal::SideNameTaken(name));
    Ok(name)
}

/// Gives the name as it is kept.
pub fn rename(sitting: &mut Sitting, actor: &Actor, seat: &Seat, typed: &str) -> Decided<String> {
    sitting.game.not_over()?;
    let name = checked(sitting, seat, typed)?;
    if sitting.game.phase == Phase::Forming {
        seating::choose_again(sitting, seat, Wish { seat: None, options: [(NAME.into(), name.clone())].into() })?;
        return Ok(name);
    }
    let what = format!("{seat} is now called {name}.");
    sitting.game.bulletin.note(&what);
    let mut table = sitting.table()?.fork();
    let path = format!("seats.{seat}.{NAME}");
    // Rules that keep the name tell their stories with it.
    if let Ok(model) = table.model_mut()
        && is_the_rules_own(&*sitting.rules)
        && facts::get(&model.facts(&Viewer::Gm), &path).is_some()
    {
        let change = Change { path, value: name.clone().into() };
        model.set(std::slice::from_ref(&change)).map_err(Refusal::Rules)?;
        amend::alter(sitting, actor, table, Alteration::Set(change), what)?;
        return Ok(name);
    }
    sitting.game.player_mut(seat).ok_or(Refusal::NotPlayer)?.side = Some(name.clone());
    sitting.replace_table(table)?;
    sitting.record(actor, what)?;
    Ok(name)
}
