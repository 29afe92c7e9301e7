//! A whole turn's posts in one text, each under a line such as `=== red ===`.

const RULE: &str = "===";

#[derive(Debug, PartialEq)]
pub struct Pasted {
    /// The seat or forum name that it stands under.
    pub name: String,
    /// The post's web address, if that follows the name.
    pub link: Option<String>,
    /// The number of that line.
    pub line: usize,
    pub post: String,
}

/// The posts in order. Whatever stands above the first name is nobody's, and comes back apart.
pub fn posts(text: &str) -> (String, Vec<Pasted>) {
    let mut preamble = String::new();
    let mut posts: Vec<Pasted> = Vec::new();
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
        match name(line) {
            Some(heading) => {
                let linked =
                    heading.rsplit_once(' ').filter(|(_, last)| last.starts_with("http") && last.contains("://"));
                let (name, link) = linked.map_or((heading, None), |(name, link)| (name.trim(), Some(link.into())));
                posts.push(Pasted { name: name.into(), link, line: number, post: String::new() });
            }
            None => posts.last_mut().map_or(&mut preamble, |pasted| &mut pasted.post).extend([line, "\n"]),
        }
    }
    (preamble, posts)
}

fn name(line: &str) -> Option<&str> {
    let between = line.trim_start_matches('\u{feff}').trim().strip_prefix(RULE)?.strip_suffix(RULE)?;
    Some(between.trim_matches('=').trim()).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_post_runs_to_the_next_name() {
        let (preamble, posts) = posts("Turn 3\r\n=== red ===\r\nclaim Riga\r\n=======\r\n ====Old Blue==== \rhold");
        assert_eq!(preamble, "Turn 3\n");
        let posts: Vec<_> = posts.iter().map(|it| (it.name.as_str(), it.line, it.post.as_str())).collect();
        assert_eq!(posts, [("red", 2, "claim Riga\n=======\n"), ("Old Blue", 5, "hold\n")]);
    }
}
