//! What `routes.txt` and `commands.txt` have in common.

use std::collections::BTreeMap;

use serde_json::Value;

/// Each line that is no comment, in its columns.
pub fn lines_of(script: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = script.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split('|').map(str::trim).collect())
}

/// The values that a script's lines refer to.
pub struct Names(BTreeMap<String, String>);

impl<const N: usize> From<[(&str, String); N]> for Names {
    fn from(values: [(&str, String); N]) -> Self {
        Self(values.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl Names {
    pub fn get(&self, name: &str) -> Option<&String> {
        self.0.get(name)
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    /// `assignments` are like `book=nhwc games=$long_game`.
    pub fn assign(&mut self, assignments: &str) {
        for (name, value) in pairs(assignments) {
            self.set(name, self.in_text(value));
        }
    }

    /// `wanted` is like `games=/id`, with JSON pointers into the answer. Of a link, only the secret at its end is kept.
    pub fn keep(&mut self, wanted: &str, answer: &Value) {
        for (name, pointer) in pairs(wanted) {
            let Some(found) = answer.pointer(pointer) else { continue };
            let text = found.as_str().map_or(found.to_string(), String::from);
            self.set(name, text.rsplit(['/', '#']).next().unwrap());
        }
    }

    /// With each `$name` and `\n` replaced.
    pub fn in_text(&self, text: &str) -> String {
        // A name is taken before any shorter one that it starts with.
        let longest_first = self.0.iter().rev();
        longest_first
            .fold(text.replace("\\n", "\n"), |text, (name, value)| text.replace(&format!("${name}"), value))
    }

    /// A `{part}` takes the value named after the word before it, as `games` in `games/{id}`, or else after itself, or else 1.
    pub fn in_path(&self, path: &str) -> String {
        let words: Vec<_> = path.split('/').collect();
        let filled = words.windows(2).map(|pair| match pair[1].strip_prefix('{') {
            Some(part) => {
                self.get(pair[0]).or(self.get(part.trim_end_matches('}'))).map_or("1", String::as_str)
            }
            None => pair[1],
        });
        self.in_text(&filled.map(|word| format!("/{word}")).collect::<String>())
    }
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split_whitespace().map(|pair| pair.split_once('=').unwrap())
}
