//! A start tag, with only the attributes that say anything of its text.

#[derive(Clone, Copy, Default)]
enum Attribute {
    Style,
    Label,
    Type,
    Source,
    #[default]
    Other,
}

/// All in lower case. One is used over and over, since mail has a great many tags.
#[derive(Default)]
pub struct Tag {
    pub name: String,
    pub style: String,
    /// Its classes, its id and the like, with spaces between.
    pub labels: String,
    /// The part of the message that it shows, as written.
    pub content_id: Option<String>,
    pub is_cited: bool,
    pub is_hidden: bool,
    reading: Attribute,
}

fn append(text: &mut String, bytes: &[u8]) {
    let start = text.len();
    text.push_str(&String::from_utf8_lossy(bytes));
    text[start..].make_ascii_lowercase();
}

impl Tag {
    pub fn open(&mut self, name: &[u8]) {
        [&mut self.name, &mut self.style, &mut self.labels].into_iter().for_each(String::clear);
        (self.is_cited, self.is_hidden, self.reading) = (false, false, Attribute::Other);
        self.content_id = None;
        append(&mut self.name, name);
    }

    pub fn attribute(&mut self, name: &[u8]) {
        self.is_hidden |= name == b"hidden";
        if name.starts_with(b"data-sig") {
            self.label(name);
        }
        self.reading = match name {
            b"style" => Attribute::Style,
            b"class" | b"id" | b"name" | b"data-marker" | b"data-smartmail" => Attribute::Label,
            b"type" => Attribute::Type,
            b"src" | b"background" | b"data" => Attribute::Source,
            _ => Attribute::Other,
        };
    }

    pub fn value(&mut self, value: &[u8]) {
        match self.reading {
            Attribute::Style => append(&mut self.style, value),
            Attribute::Label => self.label(value),
            Attribute::Type => self.is_cited = value.eq_ignore_ascii_case(b"cite"),
            Attribute::Source => {
                self.content_id = value.strip_prefix(b"cid:").map(|id| String::from_utf8_lossy(id).into_owned());
            }
            Attribute::Other => {}
        }
    }

    fn label(&mut self, label: &[u8]) {
        self.labels.push(' ');
        append(&mut self.labels, label);
    }

    /// Whether any of its labels holds one of these.
    pub fn is_called(&self, parts: &[&str]) -> bool {
        !self.labels.is_empty() && parts.iter().any(|part| self.labels.contains(part))
    }
}
