//! The samples in `tests/mail`, through `turnpost check`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Body {
    plain: Option<String>,
    html: Option<String>,
    subject: Option<String>,
    headers: Option<String>,
    kind: Option<String>,
    orders: Option<Vec<String>>,
    #[serde(default)]
    errors: usize,
}

impl Body {
    fn message(&self) -> String {
        let (subtype, body) =
            self.html.as_ref().map_or_else(|| ("plain", self.plain.as_ref().unwrap()), |html| ("html", html));
        let subject = self.subject.as_deref().unwrap_or("Re: Turn 5 report");
        let headers = self.headers.as_ref().map(|headers| format!("{headers}\n")).unwrap_or_default();
        let message = format!(
            "From: Sam Kowal <sam@example.net>\nTo: Neo-City GM <gm@example.org>\nSubject: {subject}\n{headers}\
             Content-Type: text/{subtype}; charset=utf-8\n\n{body}"
        );
        message.replace('\n', "\r\n")
    }

    fn expected(&self) -> Value {
        let usual = if self.kind.is_none() { vec!["claim Riga".into(), "launder".into()] } else { Vec::new() };
        let kind = self.kind.as_deref().unwrap_or("message");
        json!({"kind": kind, "orders": self.orders.as_ref().unwrap_or(&usual), "errors": self.errors})
    }
}

fn samples(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mail").join(folder)
}

fn check<'n>(folder: &Path, files: impl IntoIterator<Item = &'n str>) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnpost"));
    command.current_dir(folder).args(["check", "--rules", "neo-city", "--json"]).args(files).output().unwrap()
}

fn all_read_as(folder: &Path, expected: &BTreeMap<String, Value>) {
    let output = check(folder, expected.keys().map(String::as_str));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    assert_eq!(lines.lines().count(), expected.len());
    let misread = expected.iter().zip(lines.lines()).filter(|((_, expected), line)| {
        let found: Value = serde_json::from_str(line).unwrap();
        let errors = found["errors"].as_array().unwrap().len();
        json!({"kind": found["kind"], "orders": found["orders"], "errors": errors}) != **expected
    });
    let misread: Vec<String> = misread.map(|((name, _), line)| format!("{name}: {line}")).collect();
    assert!(misread.is_empty(), "{} of {} misread:\n{}", misread.len(), expected.len(), misread.join("\n"));
}

#[test]
fn whole_messages_read_rightly() {
    let expected = fs::read_to_string(samples("whole/expected.json")).unwrap();
    all_read_as(&samples("whole"), &serde_json::from_str(&expected).unwrap());
}

#[test]
fn bodies_from_many_clients_read_rightly() {
    let folder = tempfile::tempdir().unwrap();
    let mut expected = BTreeMap::new();
    for file in fs::read_dir(samples("bodies")).unwrap().map(Result::unwrap) {
        let bodies: BTreeMap<String, Body> = toml::from_str(&fs::read_to_string(file.path()).unwrap()).unwrap();
        for (name, body) in bodies {
            let name = format!("{}.{name}", file.file_name().display());
            fs::write(folder.path().join(&name), body.message()).unwrap();
            expected.insert(name, body.expected());
        }
    }
    all_read_as(folder.path(), &expected);
}

#[test]
fn a_text_file_is_read_and_an_unreadable_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let utf16: Vec<u8> =
        "\u{feff}Claim: Riga\r\ninflunce Alma\r\nBye".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(folder.path().join("orders.txt"), utf16).unwrap();
    fs::write(folder.path().join("photo.png"), b"\x89PNG\r\n\x1a\n\0").unwrap();
    let output = check(folder.path(), ["photo.png", "orders.txt"]);
    let error = json!({"line": "influnce Alma", "message": "No order 'influnce'. Did you mean influence Alma?"});
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap(),
        json!({"kind": "message", "orders": ["claim Riga"], "errors": [error], "ignored": ["Bye"]})
    );
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("photo.png: This is neither a mail message nor UTF-8 text")
    );
}
