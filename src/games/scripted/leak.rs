//! Finds a script whose `awaiting`, which is public, gives away a secret.

use serde_json::Value;

use super::Scripted;
use super::state::{self, State};
use crate::engine::{Viewer, facts};

impl Scripted {
    /// Lets a seat that is awaited and one that is not change places in all that is secret. If the step would then
    /// await others, whom it awaits tells the two apart.
    pub fn leak_in_awaiting(&self, state: &State) -> Option<String> {
        let awaited = state.actors();
        let idle = state::seats(&state.game).into_iter().filter(|seat| !state::is_out(&state.game, seat));
        let idle = idle.filter(|seat| !awaited.contains(seat)).min().filter(|_| !state.next.secret)?;
        let actor = awaited.iter().find(|seat| !seat.is_gm())?;
        let mut twin = swapped(&state.game, [actor.as_str(), idle.as_str()]);
        for (path, value) in facts::leaves(&state.facts(&Viewer::Public)) {
            facts::put(&mut twin, &path, value);
        }
        let why = format!(
            "chooses `awaiting` by facts that are secret, as in {}, but everyone is told who is awaited. If who acts \
             is secret, add `secret: true`. If not, name those facts in `reveal`.",
            state.step().title
        );
        (self.ask_next(&twin).ok()?.awaiting != state.next.awaiting).then(|| self.script.blame("next_step", &why))
    }
}

/// The value with each of two names in the other's place, as a key or as text.
fn swapped(value: &Value, names: [&str; 2]) -> Value {
    let other = |text: &str| names.iter().position(|name| *name == text).map_or(text, |at| names[1 - at]).to_owned();
    match value {
        Value::String(text) => other(text).into(),
        Value::Array(items) => items.iter().map(|item| swapped(item, names)).collect(),
        Value::Object(map) => map.iter().map(|(key, value)| (other(key), swapped(value, names))).collect(),
        plain => plain.clone(),
    }
}
