//! From the HOCON text to `config.roots`: the tree that the broker makes of the text, with the text's comments.

use std::collections::BTreeMap;

use super::annotate::{Passage, annotate, comment};
use super::config_text::ConfigText;
use super::plan::{Plan, Refusal};
use crate::broker::{self, Builds};
use crate::deployment::Cluster;
use crate::hocon::{GapKind, Node, Object, Value};
use crate::kubernetes::{Reading, is_filled_in_later, substituted_names};
use crate::manifest::edit::Annotated;
use crate::report::secrecy::{is_plain_path, is_sensitive_name};
use crate::report::{Field, Shown, Span, say};

const COOKIE: [&str; 2] = ["node", "cookie"];

/// A statement that stays behind as a comment.
struct Omission {
    statement: Span,
    key: String,
    message: &'static str,
    help: &'static str,
}

pub(super) fn plan(cluster: &Cluster, plan: &mut Plan) -> Result<(), Refusal> {
    let part = cluster.emqx.config_part();
    if cluster.emqx.spec_part.json["config"].get("data").is_none() {
        return Ok(());
    }
    let config = ConfigText::of(&cluster.emqx, cluster.broker())?;
    let takes_comments = plan.journey.takes_comments;
    let mut tidier = Tidier {
        text: &config.text,
        builds: cluster.cores().node.boot.tables.builds,
        keeps_cookie: !takes_comments,
        reading: part.reading,
        path: Vec::new(),
        omissions: config.read.gaps.iter().map(|gap| omission(gap.kind, gap.statement, &gap.key)).collect(),
        doubts: Vec::new(),
    };
    let root = tidier.tidy(&config.read.root).unwrap_or_else(|| Node::empty_object(config.read.root.origin));
    let Tidier { mut omissions, doubts, .. } = tidier;
    if let Some(first) = omissions.first().filter(|_| !takes_comments) {
        let message = say!("{}, and JSON has no comments in which to keep it", first.message);
        return Err(Refusal::new(&part.field, message, "remove that statement, or write the file as YAML"));
    }

    let subject = |key: &str, statement: Span| subject(&config.text, key, statement);
    let mut passages: BTreeMap<usize, Passage> = BTreeMap::new();
    for &span in &config.read.comments {
        passages.insert(
            span.start(),
            Passage { span, lines: vec![comment(span.of(&config.text))], is_omission: false },
        );
    }
    omissions.sort_by_key(|it| it.statement);
    for Omission { statement, key, message, help } in omissions {
        let mut lines =
            plan.outcome.lose(&part.field, say!("{}: {}", subject(&key, statement), message), help.into());
        lines.extend(statement.of(&config.text).lines().map(|line| comment(&format!("# {line}"))));
        let inside: Vec<usize> = passages.range(statement.range()).map(|(&start, _)| start).collect();
        inside.iter().for_each(|start| drop(passages.remove(start)));
        passages.insert(statement.start(), Passage { span: statement, lines, is_omission: true });
    }
    for Omission { statement, key, message, help } in doubts {
        plan.flag(&beside(&part.field), say!("{}: {}", subject(&key, statement), message), help);
    }
    let tree = annotate(&config, &root, passages.into_values());
    notes(&config, &tree, plan);
    plan.replace(&part, "roots", tree)
}

/// Names a statement by its key, its variable or its file, as far as those cannot be a part of a secret.
fn subject(text: &str, key: &str, statement: Span) -> Shown {
    let written = statement.of(text);
    let file = written.strip_prefix("include").and_then(|rest| rest.split('"').nth(1));
    let variable = written.find("${").zip(substituted_names(written).next()).filter(|_| file.is_none());
    let variable = variable.and_then(|(at, name)| {
        let at = statement.start() + at;
        // A default may follow the name.
        let mut name =
            name.trim_start_matches('?').split(|it: char| !it.is_ascii_alphanumeric() && !"_.-".contains(it));
        Shown::stray_key(name.next()?, text, Some(Span::new(at, at)))
    });
    let key = Shown::stray_key(key, text, Some(statement)).filter(|key| !key.is_empty());
    match (key, variable, file.filter(|file| is_plain_path(file))) {
        (Some(key), Some(variable), _) => say!("`{}`, which uses `{}`", key, variable),
        (Some(key), None, _) => say!("`{}`", key),
        (None, Some(variable), _) => say!("the statement that uses `{}`", variable),
        (None, None, Some(file)) => say!("the file `{}`", Shown::name(file)),
        (None, None, None) => "a statement".into(),
    }
}

fn beside(data: &Field) -> Field {
    data.split_last().map(|(config, _)| config.key("roots")).unwrap_or_default()
}

fn notes(config: &ConfigText, tree: &Annotated, plan: &mut Plan) {
    if !plan.journey.takes_comments && !tree.all_comments().is_empty() {
        plan.note("JSON has no comments, so those of the config text are gone");
    }
    if config.options.flux_variables && tree.to_json().to_string().contains("${") {
        plan.note("Flux now fills in the config's variables as YAML, so check that no value reads as a number or a boolean, or rests on a HOCON escape");
    }
    if config.read.root.at("cluster.proto_dist").is_some() {
        plan.note("`cluster.proto_dist` has no effect under operator 2.3, and has under operator 3");
    }
    plan.note("a change under `node`, `rpc`, `dashboard`, `durable_sessions`, `durable_storage` or `cluster` (except `links`) now rolls the pods");
}

fn omission(kind: GapKind, statement: Span, key: &str) -> Omission {
    let (message, help) = match kind {
        GapKind::Include => (
            "`config.roots` cannot have an `include`",
            "write the included file's settings into `config.roots`",
        ),
        GapKind::Substitution => (
            "a substitution refers to nothing in the text, and `config.roots` cannot take a value from the environment",
            "write the value, or set it with an `EMQX_*` variable in both templates",
        ),
        GapKind::Variable => (
            "a Flux variable outside a quoted value was read as HOCON, and would now be read as YAML",
            "write it into `config.roots` yourself, and see that its value means the same there",
        ),
    };
    Omission { statement, key: key.into(), message, help }
}

/// Makes a tree that means the same after its way through YAML and JSON.
struct Tidier<'t> {
    text: &'t str,
    builds: Builds,
    keeps_cookie: bool,
    reading: Reading,
    path: Vec<String>,
    omissions: Vec<Omission>,
    /// What is carried over, and may not arrive as it is.
    doubts: Vec<Omission>,
}

impl Tidier<'_> {
    /// `None` if nothing is left of it.
    fn tidy(&mut self, node: &Node) -> Option<Node> {
        let here = |tidier: &Self, message, help| {
            let statement = node.key_span().zip(node.value_span()).map(|(key, value)| key.to(value));
            Omission { statement: statement.unwrap_or_default(), key: tidier.path.join("."), message, help }
        };
        if self.path == COOKIE {
            let help = "leave the cookie to the operator; a new one keeps the new cluster apart from the old";
            let refused = here(self, "operator 3 refuses a cookie in the config", help);
            if self.keeps_cookie { &mut self.doubts } else { &mut self.omissions }.push(refused);
            return self.keeps_cookie.then(|| node.clone());
        }
        // Only the text shows where such a key stands. Messages about the tree would name it.
        if Shown::stray_key("", self.text, node.key_span()).is_none() && broker::is_unknown_key(&self.path) {
            let message = "it sets no known key, and may be the tail of an unquoted secret";
            self.omissions.push(here(
                self,
                message,
                "put the whole secret in quotes, or write this setting yourself",
            ));
            return None;
        }
        let value = match &node.value {
            Value::Unknown => {
                let copy = here(self, "it is a copy of a value that is not carried over", "write the value");
                let is_told =
                    |it: &Omission| it.statement.end() == copy.statement.end() && it.key == copy.key;
                if !self.omissions.iter().any(is_told) {
                    self.omissions.push(copy);
                }
                return None;
            }
            Value::Array(elements) => self.list(elements.iter().collect()),
            Value::Object(object) => match broker::list_by_index(&self.path, object, self.builds) {
                Some(elements) => self.list(elements),
                None => self.object(object)?,
            },
            // kubectl would round the first. It drops the dot of the second, and Go writes an exponent for the third.
            Value::BigInteger(digits) => Value::String(digits.to_string()),
            Value::Float(number) if number.fract() == 0.0 && broker::holds_float(&self.path, self.builds) => {
                Value::String(format!("{number:.1}"))
            }
            Value::Float(number) if *number != 0.0 && !(1e-6..1e15).contains(&number.abs()) => {
                Value::String(if number.fract() == 0.0 { format!("{number:.1}") } else { number.to_string() })
            }
            Value::String(text) if !survives_json(text) => {
                let message =
                    "the broker misreads a final backslash or a control character in the operator's JSON";
                self.doubts.push(here(
                    self,
                    message,
                    "set it with an `EMQX_*` variable in both templates instead",
                ));
                node.value.clone()
            }
            Value::String(text) if self.rests_on_its_quotes(text) => {
                let message = "Kustomize drops the quotes round a Flux variable, so a value such as `0123` or `a #b` would now be changed by YAML";
                let help = "set it with an `EMQX_*` variable from a Secret, or see that its value is plain text in YAML";
                self.doubts.push(here(self, message, help));
                node.value.clone()
            }
            other => other.clone(),
        };
        Some(Node::new(value, node.origin))
    }

    /// A secret may have any character, and a variable at the start decides the type of the whole value.
    fn rests_on_its_quotes(&self, text: &str) -> bool {
        let is_exposed = text.starts_with("${") || self.path.last().is_some_and(|key| is_sensitive_name(key));
        is_exposed && is_filled_in_later(&text.replace("$${", ""), false, self.reading) && text.contains("${")
    }

    fn below(&mut self, step: String, node: &Node) -> Option<Node> {
        self.path.push(step);
        let tidied = self.tidy(node);
        self.path.pop();
        tidied
    }

    fn list(&mut self, elements: Vec<&Node>) -> Value {
        Value::Array(
            (1_usize..).zip(elements).filter_map(|(at, node)| self.below(at.to_string(), node)).collect(),
        )
    }

    fn object(&mut self, object: &Object) -> Option<Value> {
        let mut tidied = Object::default();
        for (key, node) in object.iter() {
            self.below(key.to_owned(), node).into_iter().for_each(|node| tidied.insert(key, node));
        }
        (object.is_empty() || !tidied.is_empty()).then_some(Value::Object(tidied))
    }
}

fn survives_json(text: &str) -> bool {
    !text.ends_with('\\') && !text.contains(|it: char| it < ' ' && !"\n\r\t".contains(it))
}
