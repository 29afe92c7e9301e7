//! `include_dir!` cannot tell cargo when a built-in template or a part of the web page changes.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=assets/web");
}
