//! `include_dir!` cannot tell cargo when a built-in template changes.

fn main() {
    println!("cargo::rerun-if-changed=templates");
}
