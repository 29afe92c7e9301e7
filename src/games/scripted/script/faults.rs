//! Rhai's errors, with the file and line and a word on the usual cause.

use rhai::{EvalAltResult as Error, ParseError, ParseErrorType};
use serde_json::Value;

use super::Halt;
use super::limits::{CALL_DEPTH, ITEMS, OPERATIONS, TEXT};
use super::toolkit::Refusal;
use crate::games::scripted::folder::SCRIPT;
use crate::runner::Stop;

const CLOSURE_ADVICE: &str = "A closure cannot use the variable that it is called on, as in \
    `game.list.filter(|x| game.turn > x)`. Put the list in a variable of its own first.";

pub fn syntax(error: &ParseError) -> String {
    let cause = error.err_type().to_string();
    let advice = match error.err_type() {
        ParseErrorType::VariableUndefined(_) => {
            " A function sees only its parameters, its own `let` variables, `settings` and `names`."
        }
        _ if cause.contains("'print'") || cause.contains("'debug'") => {
            " To see a value, write tell(\"gm\", `${value}`) and run `turnpost rules try`."
        }
        ParseErrorType::Reserved(_) => " Choose another name.",
        _ => "",
    };
    format!("{SCRIPT}:{}: {}.{advice}", error.position().line().unwrap_or(1), cause.trim_end_matches('.'))
}

/// `unplaced` takes a fault for which Rhai knows no line.
pub fn halt(mut error: Error, unplaced: impl Fn(String) -> Halt) -> Halt {
    let mut line = error.position().line();
    while let Error::ErrorInFunctionCall(_, _, inner, _) = error {
        line = inner.position().line().or(line);
        error = *inner;
    }
    if let Error::ErrorTerminated(token, _) = &error
        && let Some(Refusal(why)) = token.clone().try_cast()
    {
        return Halt::Refused(why);
    }
    match line {
        Some(line) => Halt::Fault(format!("{SCRIPT}:{line}: {}", cause(error))),
        None => unplaced(format!("failed: {}", cause(error))),
    }
}

fn cause(mut error: Error) -> String {
    match error.clear_position() {
        Error::ErrorTerminated(why, _) | Error::ErrorRuntime(why, _) => why.to_string(),
        Error::ErrorPropertyNotFound(key, _) => format!(
            "There is no '{key}' here. Check its spelling, that it has been set and, in a view, that `reveal` shows it. \
             For a key that may be missing, write `map.get(key) ?? 0`."
        ),
        Error::ErrorFunctionNotFound(call, _) => {
            let call = call.replace("&str | ImmutableString | String", "string");
            format!("There is no function {call}. Check its name, and the number and types of its values.")
        }
        Error::ErrorTooManyOperations(_) => {
            format!("The script took more than {OPERATIONS} operations. Look for a loop that never ends.")
        }
        Error::ErrorStackOverflow(_) => format!("Functions call each other more than {CALL_DEPTH} deep."),
        Error::ErrorDataTooLarge(..) => format!("A value has grown past {ITEMS} items or {} MiB of text.", TEXT >> 20),
        Error::ErrorDataRace(..) => CLOSURE_ADVICE.into(),
        other => format!("{other}."),
    }
}

/// Continues a sentence that starts with the function's name.
pub fn stopped(stop: &Stop) -> String {
    match stop {
        Stop::Time(_) => format!("{stop}. Look for a loop that never ends, or for searches inside one another."),
        Stop::Memory(_) | Stop::Output(_) => format!("{stop}. Look for a list or a text that keeps growing."),
        Stop::Crashed(_) => format!("{stop}. If it does so every time: {CLOSURE_ADVICE}"),
        Stop::Unstarted(_) => format!("{stop}. The fault is the machine's, and not the script's."),
    }
}

/// For a value of the wrong shape.
pub fn misfit(wanted: &str, value: &Value, error: &serde_json::Error) -> String {
    let found = match value {
        Value::Null => "nothing".into(),
        Value::Array(_) | Value::Object(_) => format!("one that does not fit: {error}"),
        plain => plain.to_string(),
    };
    format!("must return {wanted}, but returned {found}.")
}
