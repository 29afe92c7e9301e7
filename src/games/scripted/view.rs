//! Who sees what. A fact is secret unless it is the viewer's own or `reveal` names it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Scripted;
use super::state::State;
use crate::engine::{Seat, Viewer, facts};

/// Everyone knows these.
const OPEN: [&str; 2] = ["turn", "seats.*.out"];

/// The paths of the facts that are shown. `*` stands for any one key.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sight(pub Vec<String>);

/// To a script or a template: the facts that one viewer may know, and `me`.
#[derive(Serialize)]
#[serde(transparent)]
pub struct View {
    pub seen: Value,
    #[serde(skip)]
    pub viewer: Viewer,
    #[serde(skip)]
    pub awaited: bool,
    /// Whom the step awaits is secret.
    #[serde(skip)]
    pub is_secret: bool,
}

impl Scripted {
    /// `seat` is empty for the public.
    pub fn sight(&self, game: &Value, seat: &str) -> Result<Sight, String> {
        if !self.script.has("reveal") {
            return Ok(Sight::default());
        }
        self.script.ask("reveal", &[game, &seat.into()], "a list of paths, such as [\"seats.*.score\"]")
    }
}

impl State {
    pub fn facts(&self, viewer: &Viewer) -> Value {
        let mut paths: Vec<Vec<&str>> = OPEN.iter().map(|path| path.split('.').collect()).collect();
        paths.extend(self.public.paths());
        match viewer {
            Viewer::Gm => return self.game.clone(),
            Viewer::Public => {}
            Viewer::Seat(seat) => {
                if let Some((seat, sight)) = self.private.get_key_value(seat) {
                    paths.extend(sight.paths().chain([vec!["seats", seat.as_str()]]));
                }
            }
        }
        shown(&self.game, &paths.iter().map(Vec::as_slice).collect::<Vec<_>>()).unwrap_or_default()
    }

    pub fn view(&self, viewer: &Viewer) -> View {
        let me = match viewer {
            Viewer::Public => None,
            Viewer::Seat(seat) => self.seat(seat).cloned(),
            Viewer::Gm => Some(Seat::gm()),
        };
        let mut seen = self.facts(viewer);
        facts::put(&mut seen, "me", me.as_ref().map_or("", Seat::as_str));
        let awaited = me.is_some_and(|me| self.actors().contains(&me));
        View { seen, viewer: viewer.clone(), awaited, is_secret: self.next.secret }
    }
}

impl Sight {
    fn paths(&self) -> impl Iterator<Item = Vec<&str>> {
        self.0.iter().map(|path| path.split('.').collect())
    }
}

/// The part of a value that the paths lead to. A group with nothing to show is left out, since even its name may
/// be a secret.
fn shown(value: &Value, paths: &[&[&str]]) -> Option<Value> {
    if paths.iter().any(|path| path.is_empty() || *path == ["*"] && value.is_object()) {
        return Some(value.clone());
    }
    let entry = |(key, value): (&String, &Value)| {
        let below =
            paths.iter().filter_map(|path| path.split_first()).filter(|(part, _)| **part == "*" || *part == key);
        let below: Vec<&[&str]> = below.map(|(_, rest)| rest).collect();
        Some((key.clone(), Some(below).filter(|below| !below.is_empty()).and_then(|below| shown(value, &below))?))
    };
    let group: Map<String, Value> = value.as_object()?.iter().filter_map(entry).collect();
    (!group.is_empty()).then_some(group.into())
}
