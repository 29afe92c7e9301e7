//! Rhai's errors, with the file and line and a word on the usual cause.

use rhai::{EvalAltResult as Error, ParseError, ParseErrorType};
use serde_json::Value;

use super::Halt;
use super::limits::{CALL_DEPTH, ITEMS, OPERATIONS, TEXT};
use super::toolkit::Refusal;
use crate::engine::words;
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
        _ if cause.contains("iterable") => " To count, write `for n in 0..3`.",
        ParseErrorType::Reserved(_) => " Choose another name.",
        _ => "",
    };
    format!("{SCRIPT}:{}: {}.{advice}", error.position().line().unwrap_or(1), cause.trim_end_matches('.'))
}

/// `unplaced` takes a fault for which Rhai knows no line.
pub fn halt(mut error: Error, unplaced: impl Fn(String) -> Halt) -> Halt {
    let mut line = error.position().line();
    while let Error::ErrorInFunctionCall(function, _, inner, call) = error {
        if let (Error::ErrorUnboundThis(_), Some(line)) = (&*inner, call.line().or(line)) {
            return Halt::Fault(format!("{SCRIPT}:{line}: {}", unbound_this(&function)));
        }
        if let (Error::ErrorFor(_), Some(called), Some(line)) = (&*inner, call.line(), inner.position().line()) {
            return Halt::Fault(format!(
                "{SCRIPT}:{line}: {} `{function}` was called at line {called}.",
                cause(*inner)
            ));
        }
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

/// The mistake is in the call, though Rhai meets it in the function.
fn unbound_this(function: &str) -> String {
    if function.starts_with("anon$") || function.is_empty() {
        return "A closure cannot use `this`. Put what it needs in a variable first.".into();
    }
    format!(
        "`{function}` uses `this`, so it must be called on something: `game.{function}(...)`, or `this.{function}(...)` in a function that is itself called so."
    )
}

/// Rhai's names for types, in the manual's words.
fn plainly(types: &str) -> String {
    let word = |name: &str| match name.trim() {
        "()" => "nothing".to_owned(),
        "i64" => "a whole number".into(),
        "f64" => "a fraction".into(),
        "bool" => "true or false".into(),
        "array" => "a list".into(),
        "map" => "a map".into(),
        "Fn" => "a function".into(),
        "string" | "char" | "&str | ImmutableString | String" => "text".into(),
        other => other.into(),
    };
    words::list(types.split(", ").map(word))
}

/// `call` is such as `+ (i64, ())` or `anounce (string)`.
fn no_such_function(call: &str) -> String {
    let (name, types) = call.split_once(" (").unwrap_or((call, ")"));
    let types = types.strip_suffix(')').unwrap_or(types);
    let unset = if types.contains("()") {
        " A slot that was left out, or a function with no last value, gives nothing."
    } else {
        ""
    };
    match types {
        "" => format!("There is no function {name} that takes no values. Check its name."),
        _ if name.starts_with(char::is_alphabetic) => format!(
            "There is no function {name} that takes {}. Check its name, and the number and kinds of its values.{unset}",
            plainly(types)
        ),
        _ => format!("`{name}` cannot be used on {}.{unset}", plainly(types)),
    }
}

fn cause(mut error: Error) -> String {
    match error.clear_position() {
        Error::ErrorTerminated(why, _) | Error::ErrorRuntime(why, _) => why.to_string(),
        Error::ErrorPropertyNotFound(key, _) => format!(
            "There is no '{key}' here. Check its spelling, that it has been set and, in a view, that `reveal` shows it. \
             For a key that may be missing, write `map.get(key) ?? 0`."
        ),
        Error::ErrorFunctionNotFound(call, _) => no_such_function(call),
        Error::ErrorUnboundThis(_) => {
            "There is no `this` here. It stands for the game only in a function that is called as `game.pay(...)`."
                .into()
        }
        Error::ErrorFor(_) => {
            "`for` needs a list or a range. For the seats write `for seat in seats(game)`, for another \
            map `for key in map.keys()`, and to count `for n in 0..3`."
                .into()
        }
        Error::ErrorArrayBounds(0, _, _) => "The list is empty, so it has no item to take.".into(),
        Error::ErrorArrayBounds(length, place, _) => {
            format!("The list has no item {place}. Its items are numbered from 0 to {}.", *length - 1)
        }
        Error::ErrorMismatchDataType(wanted, found, _) => {
            format!("This needs {}, but was given {}.", plainly(wanted), plainly(found))
        }
        Error::ErrorAssignmentToConstant(name, _) => format!("`{name}` cannot be changed. Copy it with `let` first."),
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
        Stop::Memory(_) | Stop::Output(_) | Stop::Disk(_) => {
            format!("{stop}. Look for a list or a text that keeps growing.")
        }
        Stop::Crashed(_) | Stop::Failed(_) => format!("{stop}. If it does so every time: {CLOSURE_ADVICE}"),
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
