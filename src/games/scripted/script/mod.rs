//! `game.rhai`, compiled and fenced in. Only plain data goes in or comes out.

mod data;
mod faults;
mod limits;
mod toolkit;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rhai::packages::{self, Package};
use rhai::{AST, CallFnOptions, Dynamic, Engine, Module, OptimizationLevel, Scope};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::folder::{self, SCRIPT};
use crate::engine::{require, words};
pub use toolkit::{Powers, Stage};

/// The functions that Turnpost calls, with their parameters, and whether a script must have them.
const ENTRIES: [(&str, &[&str], bool); 10] = [
    ("admit", &["game"], false),
    ("setup", &["game"], true),
    ("check", &["view", "order", "earlier"], false),
    ("resolve", &["game", "orders"], true),
    ("winners", &["game"], true),
    ("reveal", &["game", "seat"], false),
    ("next_step", &["game"], false),
    ("brief", &["view"], false),
    ("draw", &["view", "place"], false),
    ("bot", &["view"], false),
];

/// Rhai's standard library, less the package that can sleep and look into the interpreter.
static LIBRARY: LazyLock<Vec<Arc<Module>>> = LazyLock::new(|| {
    // Closures are named by a hash, which must not differ between runs. This is the first use of Rhai.
    let _ = rhai::config::hashing::set_hashing_seed(Some([1, 2, 3, 4]));
    vec![
        packages::ArithmeticPackage::new().as_shared_module(),
        packages::BasicStringPackage::new().as_shared_module(),
        packages::BasicIteratorPackage::new().as_shared_module(),
        packages::LogicPackage::new().as_shared_module(),
        packages::BasicMathPackage::new().as_shared_module(),
        packages::BasicArrayPackage::new().as_shared_module(),
        packages::BasicMapPackage::new().as_shared_module(),
        packages::MoreStringPackage::new().as_shared_module(),
    ]
});

pub struct Script {
    engine: Engine,
    ast: AST,
    source: String,
}

/// Why a call gave no value.
pub enum Halt {
    /// The script called `refuse`.
    Refused(String),
    /// With the file and line.
    Fault(String),
}

impl From<Halt> for String {
    fn from(halt: Halt) -> Self {
        let (Halt::Refused(why) | Halt::Fault(why)) = halt;
        why
    }
}

impl Script {
    /// Every function can read the constants.
    pub fn compile(
        source: &str,
        constants: &[(&str, Value)],
        neighbours: BTreeMap<String, Vec<String>>,
    ) -> Result<Self, String> {
        let mut engine = sandbox();
        toolkit::register(&mut engine, neighbours);
        let (mut module, mut declared) = (Module::new(), Scope::new());
        for (name, value) in constants {
            module.set_var(*name, data::to_script(value));
            declared.push_constant(*name, ());
        }
        engine.register_global_module(module.into());
        let compiled = limits::apart(|| engine.compile_with_scope(&declared, source));
        let ast = compiled.map_err(|why| format!("{SCRIPT} {why}"))?.map_err(|error| faults::syntax(&error))?;
        let script = Self { engine, ast, source: source.into() };
        script.check_entries().map(|()| script)
    }

    fn check_entries(&self) -> Result<(), String> {
        for (name, parameters, required) in ENTRIES {
            let wanted = format!("fn {name}({})", parameters.join(", "));
            let mut written = self.ast.iter_functions().filter(|function| function.name == name).peekable();
            if written.peek().is_none() {
                require!(!required, "{SCRIPT} needs a function `{wanted}`.");
            } else if !written.any(|function| function.params.len() == parameters.len()) {
                let takes = words::count(parameters.len(), "parameter");
                return Err(self.blame(name, &format!("takes {takes}. Write `{wanted}`.")));
            }
        }
        Ok(())
    }

    pub fn has(&self, function: &str) -> bool {
        self.ast.iter_functions().any(|written| written.name == function)
    }

    /// A fault in what a function gave back, placed at its first line.
    pub fn blame(&self, function: &str, why: &str) -> String {
        let named = |(at, _): &(usize, &str)| {
            let rest = self.source[at + 3..].trim_start().strip_prefix(function);
            rest.is_some_and(|rest| rest.trim_start().starts_with('('))
        };
        let start = self.source.match_indices("fn ").find(named).map_or(0, |(at, _)| at);
        folder::fault(SCRIPT, &self.source, start, &format!("`{function}` {why}"))
    }

    /// Calls a function that only works something out. `wanted` says what it should return.
    pub fn ask<T: DeserializeOwned>(&self, function: &str, arguments: &[&Value], wanted: &str) -> Result<T, String> {
        Ok(self.call(function, arguments, wanted, &mut Stage::default())?)
    }

    pub fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: &[&Value],
        wanted: &str,
        stage: &mut Stage,
    ) -> Result<T, Halt> {
        let blame = |why: String| Halt::Fault(self.blame(function, &why));
        let run = || {
            let arguments: Vec<Dynamic> = arguments.iter().copied().map(data::to_script).collect();
            let options = CallFnOptions::new().eval_ast(false);
            let call = || self.engine.call_fn_with_options(options, &mut Scope::new(), &self.ast, function, arguments);
            let returned: Dynamic = stage.during(call).map_err(|error| faults::halt(*error, blame))?;
            data::from_script(&returned).map_err(blame)
        };
        let value = limits::apart(run).map_err(blame)??;
        T::deserialize(&value).map_err(|error| blame(faults::misfit(wanted, &value, &error)))
    }
}

fn sandbox() -> Engine {
    let library = LIBRARY.iter().cloned();
    let mut engine = Engine::new_raw();
    for module in library {
        engine.register_global_module(module);
    }
    for symbol in ["eval", "print", "debug", "curry"] {
        engine.disable_symbol(symbol);
    }
    engine.set_strict_variables(true).set_fail_on_invalid_map_property(true);
    engine.set_optimization_level(OptimizationLevel::None);
    limits::impose(&mut engine);
    engine
}
