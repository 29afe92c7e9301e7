//! What a GM can have done. The shell and the GM's mail give the same directives.

use crate::games::Rulebook;
use crate::letter::Address;

#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    Status,
    Help,
    Start,
    Pause,
    Resume,
    Deadline(String),
    Preview,
    Resolve,
    Approve,
    Undo {
        reason: String,
    },
    Reopen,
    Set {
        fact: String,
        value: String,
    },
    Orders {
        seat: String,
        lines: Vec<String>,
    },
    Announce(String),
    Story(String),
    Policy(Vec<(String, String)>),
    Rules(Rulebook),
    Add {
        seat: String,
        address: Address,
        options: String,
    },
    Replace {
        seat: String,
        address: Address,
    },
    Remove {
        seat: String,
    },
    Accept(Address),
    Decline(Address),
    Rename(String),
    /// With the game's name.
    Delete(String),
    AddGm(Address),
    RemoveGm(Address),
}

impl Directive {
    /// Whether it could do harm if it arrived a step late.
    pub(in crate::office) fn needs_step(&self) -> bool {
        use Directive::*;
        match self {
            Pause | Resume | Deadline(_) | Resolve | Approve | Undo { .. } | Reopen => true,
            Set { .. } | Orders { .. } | Replace { .. } | Remove { .. } => true,
            Status | Help | Start | Preview | Announce(_) | Story(_) | Policy(_) | Rules(_) => false,
            Rename(_) | Delete(_) => false,
            Add { .. } | Accept(_) | Decline(_) | AddGm(_) | RemoveGm(_) => false,
        }
    }
}
