//! What runs in the worker: Rhai, fenced in.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use rhai::packages::{self, Package};
use rhai::{AST, CallFnOptions, Dynamic, Engine, Module, OptimizationLevel, Scope};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::toolkit::{self, Stage};
use super::{Halt, blame, data, faults, limits};
use crate::engine::facts;
use crate::games::scripted::chart::Chart;
use crate::games::scripted::manifest::Manifest;
use crate::runner::{Code, Limits};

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

/// The texts that define a script. Settings travel as TOML, since JSON could change a fraction's last digit.
#[derive(Serialize, Deserialize)]
pub struct Source {
    pub script: String,
    pub manifest: String,
    pub settings: String,
}

#[derive(Serialize, Deserialize)]
pub enum Call<'a> {
    /// Gives each function's name and how many parameters it has.
    List,
    Run {
        function: Cow<'a, str>,
        arguments: Vec<Cow<'a, Value>>,
        stage: Box<Stage>,
    },
}

pub struct Interpreter {
    engine: Engine,
    ast: AST,
    script: String,
}

impl Code for Source {
    const KIND: &'static str = "script";
    const LIMITS: Limits = limits::OF_A_CALL;

    type Compiled = Result<Interpreter, String>;
    type Call<'a> = Call<'a>;
    type Answer = Result<(Value, Stage), Halt>;

    /// Every function can read the constants `settings` and `names`.
    fn compile(self) -> Self::Compiled {
        let mut manifest = Manifest::read(&self.manifest)?;
        manifest.settle(&self.settings)?;
        let mut engine = sandbox();
        toolkit::register(&mut engine, manifest.board.as_ref().map(Chart::neighbours).unwrap_or_default());
        let mut constants = Module::new();
        let mut declared = Scope::new();
        for (name, value) in [("settings", facts::json(&manifest.settings)), ("names", facts::json(&manifest.names))] {
            constants.set_var(name, data::to_script(&value));
            declared.push_constant(name, ());
        }
        engine.register_global_module(constants.into());
        let ast = engine.compile_with_scope(&declared, &self.script).map_err(|error| faults::syntax(&error))?;
        Ok(Interpreter { engine, ast, script: self.script })
    }

    fn run(compiled: &Self::Compiled, call: Call<'_>) -> Self::Answer {
        let interpreter = compiled.as_ref().map_err(|fault| Halt::Fault(fault.clone()))?;
        match call {
            Call::List => Ok((interpreter.functions(), Stage::default())),
            Call::Run { function, arguments, mut stage } => {
                let returned = interpreter.call(&function, &arguments, &mut stage)?;
                Ok((returned, *stage))
            }
        }
    }
}

impl Interpreter {
    fn functions(&self) -> Value {
        self.ast.iter_functions().map(|function| facts::json(&(function.name, function.params.len()))).collect()
    }

    fn call(&self, function: &str, arguments: &[Cow<Value>], stage: &mut Stage) -> Result<Value, Halt> {
        let blame = |why: String| Halt::Fault(blame(&self.script, function, &why));
        let arguments: Vec<Dynamic> = arguments.iter().map(|argument| data::to_script(argument)).collect();
        let options = CallFnOptions::new().eval_ast(false);
        let call = || self.engine.call_fn_with_options(options, &mut Scope::new(), &self.ast, function, arguments);
        let returned: Dynamic = stage.during(call).map_err(|error| faults::halt(*error, blame))?;
        data::from_script(&returned).map_err(blame)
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
