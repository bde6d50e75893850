//! A new value that brings its own order of keys and its own comments.

use serde_json::Value;

use super::render::Manner;
use crate::manifest::yaml;

pub(in crate::manifest) struct Annotated {
    pub shape: Shape,
    pub comments: Annotations,
}

pub(in crate::manifest) enum Shape {
    Scalar(Value),
    List(Vec<Annotated>),
    Map(Vec<(String, Annotated)>),
}

/// Each is one line that begins with `#`. In `above`, an empty one is a blank line.
#[derive(Default)]
pub(in crate::manifest) struct Annotations {
    pub above: Vec<String>,
    pub beside: Option<String>,
    /// After the last member.
    pub below: Vec<String>,
}

impl Annotated {
    /// What kubectl reads from it, which makes 2 of `2.0`.
    pub(in crate::manifest) fn to_json(&self) -> Value {
        match &self.shape {
            Shape::Scalar(Value::Number(number)) => yaml::resolve(&number.to_string()).unwrap_or_default(),
            Shape::Scalar(value) => value.clone(),
            Shape::List(items) => items.iter().map(Self::to_json).collect(),
            Shape::Map(entries) => {
                entries.iter().map(|(key, value)| (key.clone(), value.to_json())).collect()
            }
        }
    }

    fn members(&self) -> Vec<(Option<&str>, &Self)> {
        match &self.shape {
            Shape::Scalar(_) => Vec::new(),
            Shape::List(items) => items.iter().map(|item| (None, item)).collect(),
            Shape::Map(entries) => entries.iter().map(|(key, value)| (Some(key.as_str()), value)).collect(),
        }
    }

    /// Its comments and those of all that it holds, in order.
    pub(in crate::manifest) fn all_comments(&self) -> Vec<String> {
        let Annotations { above, beside, below } = &self.comments;
        let own = above.iter().chain(beside).filter(|line| !line.is_empty()).cloned();
        let inner = self.members().into_iter().flat_map(|(_, member)| member.all_comments());
        own.chain(inner).chain(below.iter().cloned()).collect()
    }

    /// On one line, and so without the comments.
    pub(super) fn inline(&self, manner: &Manner) -> String {
        let member = |(key, value): (Option<&str>, &Self)| match key {
            Some(key) => format!("{}: {}", manner.word(key), value.inline(manner)),
            None => value.inline(manner),
        };
        let members = self.members().into_iter().map(member).collect::<Vec<_>>().join(", ");
        match &self.shape {
            Shape::Scalar(value) => manner.inline(value),
            Shape::List(_) => format!("[{members}]"),
            Shape::Map(_) => format!("{{{members}}}"),
        }
    }

    /// The lines of an entry in a block, or without a key those of an item, each with its indentation.
    pub(super) fn lines(&self, key: Option<&str>, indent: usize, manner: &Manner) -> Vec<String> {
        let Annotations { above, beside, below } = &self.comments;
        let at = |indent: usize, line: &str| match line {
            "" => String::new(),
            _ => " ".repeat(indent) + line,
        };
        let remark = beside.as_ref().map(|comment| format!(" {comment}")).unwrap_or_default();
        let inner = indent + if key.is_some() { manner.step } else { "- ".len() };
        let members = self.members().into_iter().flat_map(|(key, member)| member.lines(key, inner, manner));
        let mut members: Vec<String> = members.skip_while(String::is_empty).collect();
        let mut lines: Vec<String> = above.iter().map(|line| at(indent, line)).collect();
        let first = members.iter().position(|line| !line.is_empty() && !line.trim_start().starts_with('#'));
        match (key, first, &self.shape) {
            (Some(key), _, Shape::Scalar(value)) => {
                let (head, rest) = manner.after_colon(value, indent);
                lines.push(at(indent, &format!("{}:{head}{remark}{rest}", manner.word(key))));
            }
            (Some(key), None, _) => {
                lines.push(at(indent, &format!("{}: {}{remark}", manner.word(key), self.inline(manner))));
            }
            (Some(key), Some(_), _) => lines.push(at(indent, &format!("{}:{remark}", manner.word(key)))),
            (None, None, _) => lines.push(at(indent, &format!("- {}{remark}", self.inline(manner)))),
            // The first member shares its line with the dash, so its comments go above that.
            (None, Some(first), _) => {
                lines.extend(beside.iter().map(|line| at(indent, line)));
                lines.extend(members.drain(..first).map(|line| at(indent, line.trim_start())));
                members[0].replace_range(indent..=indent, "-");
            }
        }
        lines.append(&mut members);
        lines.extend(below.iter().map(|line| at(if first.is_some() { inner } else { indent }, line)));
        lines
    }
}
