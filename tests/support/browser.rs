//! A browser with no JavaScript, which speaks HTTP to the daemon by hand so that a test can send anything.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use super::{Installation, address};

/// Adds a `[web]` table to the configuration, starts the daemon, and gives its `HOST:PORT`.
pub fn serve(post: &Installation) -> String {
    let host = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    post.configure(&format!("[web]\nlisten = '{host}'\nurl = 'http://{host}'"));
    post.start_daemon();
    host
}

#[derive(Clone)]
pub struct Browser {
    pub host: String,
    pub cookie: RefCell<String>,
}

pub struct Page {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Browser {
    pub fn new(host: &str) -> Self {
        Self { host: host.into(), cookie: RefCell::default() }
    }

    #[track_caller]
    pub fn signed_in(post: &Installation, host: &str, name: &str) -> Self {
        let browser = Self::new(host);
        browser.post(&browser.link_in(&post.ok(&format!("web link {}", address(name)))), &[]).says("My games");
        browser
    }

    /// The path of the sign-in link in a text.
    #[track_caller]
    pub fn link_in(&self, text: &str) -> String {
        let (_, rest) = text.split_once(&format!("http://{}/sign-in/", self.host)).expect("no link");
        format!("/sign-in/{}", rest.split(|c: char| !c.is_ascii_hexdigit()).next().unwrap())
    }

    pub fn get(&self, path: &str) -> Page {
        self.send("GET", path, "", b"")
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Page {
        self.post_with(path, &format!("Origin: http://{}\r\n", self.host), fields)
    }

    pub fn post_with(&self, path: &str, headers: &str, fields: &[(&str, &str)]) -> Page {
        let body = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        self.send(
            "POST",
            path,
            &format!("{headers}Content-Type: application/x-www-form-urlencoded\r\n"),
            body.as_bytes(),
        )
    }

    /// Sends a form with the hidden fields that a page has.
    pub fn submit(&self, from: &Page, path: &str, fields: &[(&str, &str)]) -> Page {
        self.post(path, &[fields, &from.hidden()].concat())
    }

    /// As [`Self::submit`], with a file in the field `files`.
    pub fn upload(&self, from: &Page, path: &str, fields: &[(&str, &str)], (name, contents): (&str, &str)) -> Page {
        let part = |name: &str, value: &str| {
            format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
        };
        let fields: Vec<String> =
            [fields, &from.hidden()].concat().into_iter().map(|(name, value)| part(name, value)).collect();
        let body = format!("{}{}--cut--\r\n", fields.concat(), part(&format!("files\"; filename=\"{name}"), contents));
        self.send("POST", path, "Content-Type: multipart/form-data; boundary=cut\r\n", body.as_bytes())
    }

    /// It keeps a cookie, and follows a redirect. `headers` end in CR LF.
    pub fn send(&self, method: &str, path: &str, headers: &str, body: &[u8]) -> Page {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let usual = format!("Host: {}\r\nConnection: close\r\nCookie: {}\r\n", self.host, self.cookie.borrow());
        let head = format!("{method} {path} HTTP/1.1\r\n{usual}Content-Length: {}\r\n{headers}\r\n", body.len());
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let answer = String::from_utf8_lossy(&answer);
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        let page = Page { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() };
        if let Some((cookie, _)) = page.header("set-cookie").split_once(';') {
            self.cookie.replace(cookie.into());
        }
        if page.status == 303 { self.get(page.header("location").split('#').next().unwrap()) } else { page }
    }
}

impl Page {
    /// Empty if there is none. `name` is in lower case.
    pub fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }

    pub fn hidden(&self) -> Vec<(&str, &str)> {
        let value =
            |name| Some((name, self.body.split_once(&format!("name=\"{name}\" value=\""))?.1.split('"').next()?));
        ["key", "step", "seen", "hold"].into_iter().filter_map(value).collect()
    }

    /// The first address on it that has this in it.
    #[track_caller]
    pub fn address_with(&self, part: &str) -> String {
        self.body
            .split('"')
            .find(|piece| piece.starts_with('/') && piece.contains(part))
            .expect("no such address")
            .into()
    }

    pub fn has(&self, words: &str) -> bool {
        self.body.replace("&#39;", "'").contains(words)
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.has(words), "no {words:?} in this page ({}):\n{}", self.status, self.body);
        self
    }
}
