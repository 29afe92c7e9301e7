//! What a GM can have done. The shell and the GM's mail give the same directives.

use crate::games::Rulebook;
use crate::letter::Address;
use crate::office::Tense;
use crate::office::record::Period;

#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    Status,
    Help,
    Start,
    Pause,
    Resume,
    Deadline(String),
    Extend(String),
    Preview,
    Log {
        seat: Option<String>,
    },
    Sheet {
        seat: String,
        period: Option<Period>,
    },
    Facts {
        name: Option<String>,
    },
    Nudge {
        seat: Option<String>,
    },
    End {
        winners: Vec<String>,
        reason: String,
    },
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
    /// An order of the game's that runs at once, as it was written.
    AtOnce(String),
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
    Share {
        seat: String,
        address: Address,
    },
    Unshare {
        seat: String,
        address: Address,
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
    /// Whether it acts on the open step, or on the last that ran.
    pub fn tense(&self) -> Tense {
        if matches!(self, Self::Undo { .. }) { Tense::Past } else { Tense::Open }
    }

    /// Whether it could do harm if it arrived a step late.
    pub(in crate::office) fn needs_step(&self) -> bool {
        use Directive::*;
        match self {
            Pause | Resume | Deadline(_) | Resolve | Approve | Undo { .. } | Reopen => true,
            Extend(_) | End { .. } => true,
            Log { .. } | Sheet { .. } | Facts { .. } | Nudge { .. } | Share { .. } | Unshare { .. } => false,
            Set { .. } | Orders { .. } | Replace { .. } | Remove { .. } => true,
            Status | Help | Start | Preview | Announce(_) | Story(_) | Policy(_) | Rules(_) => false,
            Rename(_) | Delete(_) | AtOnce(_) => false,
            Add { .. } | Accept(_) | Decline(_) | AddGm(_) | RemoveGm(_) => false,
        }
    }
}
