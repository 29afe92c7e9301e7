//! The Debian package.

use std::fs;
use std::process::Command;

use crate::support::{Installation, process};

#[test]
#[ignore = "needs dpkg-dev"]
fn the_package_has_a_working_program_with_its_unit_manual_and_completions() {
    let post = Installation::new();
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/package"));
    script.arg(env!("CARGO_BIN_EXE_turnpost")).arg(post.path("")).env("DPKG_DEB_COMPRESSOR_TYPE", "none");
    let built = process::output(script, b"");
    assert_eq!(built.code, 0, "{}", built.stderr);
    let unpacked =
        Command::new("dpkg-deb").args(["--raw-extract", built.stdout.trim()]).arg(post.path("root")).status();
    assert!(unpacked.unwrap().success());

    let text = |name: &str| fs::read_to_string(post.path("root").join(name)).unwrap();
    let control = text("DEBIAN/control");
    assert!(control.contains(concat!("Version: ", env!("CARGO_PKG_VERSION"))) && control.contains("Depends: libc6"));
    assert!(text("DEBIAN/postinst").contains("useradd"));
    assert!(text("lib/systemd/system/turnpost.service").contains("\nExecStart=/usr/bin/turnpost "));
    assert!(text("usr/share/bash-completion/completions/turnpost").contains("resolve"));
    assert!(text("usr/share/doc/turnpost/docs/gm.md").contains("game new"));
    let printed = |program: &str, argument: &str| {
        let output = Command::new(program).arg(argument).current_dir(post.path("root")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(printed("zcat", "usr/share/man/man1/turnpost-game-resolve.1.gz").contains(".SH SYNOPSIS"));
    assert!(printed(post.path("root/usr/bin/turnpost").to_str().unwrap(), "--version").starts_with("turnpost "));
}
