//! What the trusted receiving server made of the From address (RFC 8601).

use super::head::Head;
use crate::letter::Authentication;

/// Microsoft's header names no server.
const MICROSOFT: &str = "microsoft";
/// Fastmail writes several headers, with the verdicts in the last.
const FASTMAIL: &str = "messagingengine.com";

/// One result, such as `dkim=pass header.d=example.org`.
struct Finding<'h> {
    method: &'h str,
    result: &'h str,
    /// The domain that it is about.
    domain: Option<&'h str>,
}

pub fn verdict(head: &Head, server: &str, from_domain: &str) -> Authentication {
    let server = server.trim().to_lowercase();
    // A server writes above all that it received, so any header below its own may be the sender's.
    for header in head.all("Authentication-Results") {
        let Some(header) = bare(header).filter(|header| is_written_by(header, &server)) else { break };
        let findings: Vec<Finding> = header.split(';').filter_map(finding).collect();
        if server != FASTMAIL || findings.iter().any(|found| matches!(found.method, "dmarc" | "dkim" | "spf")) {
            return weigh(&findings, from_domain);
        }
    }
    Authentication::Unknown
}

/// What `trusted_server` would have to be for a message's topmost Authentication-Results to be believed.
pub fn checker(raw: &[u8]) -> Option<String> {
    let header = bare(Head::split(raw).ok()?.0.first("Authentication-Results")?)?;
    let known = [MICROSOFT, FASTMAIL].into_iter().find(|server| is_written_by(&header, server));
    known.or_else(|| header.split([';', ' ', '\t', '\r', '\n']).find(|word| !word.is_empty())).map(String::from)
}

/// The header in lower case without its comments and quoted strings, where a sender's own words can stand.
/// `None` if they do not close.
fn bare(header: &str) -> Option<String> {
    let (mut bare, mut depth, mut quoted) = (String::new(), 0_usize, false);
    let mut chars = header.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '"' => quoted = !quoted,
            _ if quoted => {}
            '(' => depth += 1,
            ')' => {
                depth = depth.checked_sub(1)?;
                bare.push(' ');
            }
            _ if depth == 0 => bare.push(c.to_ascii_lowercase()),
            _ => {}
        }
    }
    (depth == 0 && !quoted).then_some(bare)
}

fn is_written_by(header: &str, server: &str) -> bool {
    let id = header.split(|c: char| c == ';' || c.is_whitespace()).find(|word| !word.is_empty()).unwrap_or_default();
    match server {
        MICROSOFT => id.contains('=') || id == "mx.microsoft.com",
        _ => !id.contains('=') && is_within(id, server),
    }
}

pub fn is_within(host: &str, domain: &str) -> bool {
    !domain.is_empty() && host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn finding(clause: &str) -> Option<Finding<'_>> {
    let (method, result) = clause.split_whitespace().next()?.split_once('=')?;
    let property = |name| clause.split_whitespace().find_map(|word| word.strip_prefix(name));
    let about = match method {
        "dmarc" => property("header.from="),
        _ => property("header.d=").or_else(|| property("header.i=")),
    };
    Some(Finding { method, result, domain: about.and_then(|about| about.rsplit('@').next()) })
}

fn weigh(findings: &[Finding], from_domain: &str) -> Authentication {
    let aligned = |domain: &str| domain.contains('.') && is_within(from_domain, domain);
    let said = |method, result| findings.iter().filter(move |found| found.method == method && found.result == result);
    let dkim = |result| said("dkim", result).any(|found| found.domain.is_some_and(aligned));
    if said("dmarc", "fail").next().is_some() {
        Authentication::Fail
    } else if said("dmarc", "pass").any(|found| found.domain.is_none_or(aligned)) || dkim("pass") {
        Authentication::Pass
    } else if dkim("fail") {
        Authentication::Fail
    } else {
        Authentication::Unknown
    }
}
