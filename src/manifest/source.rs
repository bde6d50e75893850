//! A file, its documents and the resources in them.

use serde::Serialize;

use super::kustomization::Scope;
use super::yaml::{self, Kind, Node};
use super::{crd, patch};
use crate::kubernetes::{ControllerKind, helm};
use crate::report::{LineIndex, Showable, Shown, Span};

/// The text of a file.
pub(crate) struct Source<'t> {
    pub text: &'t str,
    /// The path as it is shown; `None` for a text that is no file.
    pub name: Option<&'t str>,
    /// A kustomization lists it as a patch, so its resources are only parts.
    pub is_patch: bool,
    pub scope: &'t Scope,
    /// What it was made from, if a tool has just rendered it.
    #[cfg(feature = "cli")]
    pub recipe: Option<&'t super::Recipe>,
    lines: LineIndex<'t>,
}

/// Why a file, or a document in it, could not be judged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Problem {
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: Shown,
    pub help: &'static str,
    #[serde(skip)]
    pub span: Option<Span>,
}

pub(crate) struct Document {
    pub(super) span: Span,
    /// Of a patch, what it sets.
    pub(super) root: Node,
    /// A patch as it is written.
    pub(super) with_directives: Option<Node>,
}

/// An object in a document.
pub(crate) struct Resource<'d> {
    pub(super) node: &'d Node,
    /// Its index in each of the lists around it, outermost first.
    pub(super) indices: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Identity {
    pub kind: String,
    pub namespace: Option<String>,
    pub name: Option<String>,
}

/// What Helm's templates begin with. Inside quotes or a block they are valid YAML.
const HELM_ACTIONS: [&str; 5] = [".Values.", ".Release.", ".Chart.", "include \"", "toYaml "];

impl<'t> Source<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self {
            text,
            name: None,
            is_patch: false,
            scope: Scope::NONE,
            #[cfg(feature = "cli")]
            recipe: None,
            lines: LineIndex::new(text),
        }
    }

    /// The line and the column, both from 1.
    pub(crate) fn position(&self, offset: usize) -> (usize, usize) {
        self.lines.position(offset)
    }

    /// Where each document is. They can be read in any order, or all at once.
    pub(crate) fn documents(&self) -> Vec<Span> {
        yaml::documents(self.text)
    }

    pub(crate) fn readable_documents(&self) -> impl Iterator<Item = Document> {
        self.documents().into_iter().filter_map(|span| self.read(span).ok())
    }

    /// Whether it is all of one deployment, as a tool has just rendered it.
    pub(super) fn is_rendered(&self) -> bool {
        #[cfg(feature = "cli")]
        return self.recipe.is_some();
        #[cfg(not(feature = "cli"))]
        false
    }

    pub(crate) fn read(&self, document: Span) -> Result<Document, Problem> {
        let unreadable = |error: yaml::Error| self.problem(error.offset, error.message(), error.help());
        let mut root = yaml::load(self.text, document).map_err(unreadable)?;
        let stated = self.is_patch.then(|| patch::without_directives(&root));
        let with_directives = stated.map(|stated| std::mem::replace(&mut root, stated));
        let read = Document { span: document, root, with_directives };
        let may_be_template = document.of(self.text).contains("{{");
        for Resource { node, .. } in read.resources() {
            if let Some(sops) = node.entry("sops").filter(|sops| sops.value.get("mac").is_some()) {
                let help = "check it decrypted: `sops decrypt FILE | emqx-policy check -`";
                return Err(self.problem(
                    sops.key_span.start(),
                    "this resource is encrypted with SOPS",
                    help,
                ));
            }
            if may_be_template && let Some(offset) = node.get("spec").and_then(helm_action) {
                return Err(unreadable(yaml::Error::template(offset)));
            }
        }
        Ok(read)
    }

    /// Reads a list one item at a time if it can, and any other document whole.
    pub(crate) fn fold_parts<T>(
        &self,
        document: Span,
        start: impl Fn() -> T,
        add: impl Fn(&mut T, &Document),
    ) -> Result<T, Problem> {
        let fold = |parts: &[Span]| {
            let mut folded = start();
            parts.iter().try_for_each(|&part| self.read(part).map(|part| add(&mut folded, &part)))?;
            Ok(folded)
        };
        match yaml::list_items(self.text, document) {
            Some(items) => fold(&items).or_else(|_| fold(&[document])),
            None => fold(&[document]),
        }
    }

    pub(super) fn problem(&self, offset: usize, message: impl Into<Shown>, help: &'static str) -> Problem {
        let (line, column) = self.position(offset);
        Problem {
            line: Some(line),
            column: Some(column),
            span: Some(Span::new(offset, offset)),
            ..Problem::new(message, help)
        }
    }
}

impl Problem {
    /// A problem with a file as a whole.
    pub(crate) fn new(message: impl Into<Shown>, help: &'static str) -> Self {
        Self { line: None, column: None, message: message.into(), help, span: None }
    }
}

fn helm_action(node: &Node) -> Option<usize> {
    match &node.kind {
        Kind::Scalar(value, _) => {
            let mut actions =
                value.as_str()?.split("{{").skip(1).map(|rest| rest.trim_start_matches(['-', ' ', '$']));
            actions
                .any(|action| HELM_ACTIONS.iter().any(|helm| action.starts_with(helm)))
                .then_some(node.span.start())
        }
        Kind::Sequence(items, _) => items.iter().find_map(helm_action),
        Kind::Mapping(mapping, _) => mapping.entries.iter().find_map(|entry| helm_action(&entry.value)),
        Kind::Alias(_) => None,
    }
}

impl Document {
    /// Its EMQX and Rebalance resources.
    pub(crate) fn resources(&self) -> Vec<Resource<'_>> {
        let mut resources = self.objects();
        resources.retain(Resource::is_ours);
        resources
    }

    pub(crate) fn objects(&self) -> Vec<Resource<'_>> {
        let mut objects = Vec::new();
        collect(&self.root, &[], &mut objects);
        objects
    }

    /// The object with these indices in the lists around it.
    pub(super) fn object_at(&self, indices: &[usize]) -> Option<&Node> {
        indices
            .iter()
            .try_fold(&self.root, |list, &index| list.get("items").unwrap_or(list).items()?.get(index))
    }
}

/// A document may be a `List`, or a bare array as `jq .items` prints it.
fn collect<'d>(node: &'d Node, indices: &[usize], resources: &mut Vec<Resource<'d>>) {
    let kind = node.get("kind").and_then(Node::as_str).unwrap_or_default();
    let list = if kind.ends_with("List") { node.get("items") } else { Some(node) };
    if let Some(items) = list.and_then(Node::items) {
        for (index, item) in items.iter().enumerate() {
            collect(item, &[indices, &[index]].concat(), resources);
        }
    } else {
        resources.push(Resource { node, indices: indices.to_vec() });
    }
}

impl Resource<'_> {
    pub(super) fn kind(&self) -> &str {
        self.node.get("kind").and_then(Node::as_str).unwrap_or_default()
    }

    pub(super) fn api_version(&self) -> Option<&str> {
        self.node.get("apiVersion").and_then(Node::as_str)
    }

    /// Whether it is an EMQX or a Rebalance, or is meant to be.
    pub(crate) fn is_ours(&self) -> bool {
        crd::is_ours(self.api_version(), self.kind())
    }

    /// Whether it is of a kind that operators before 2.3 have for EMQX 4.
    pub(super) fn is_for_emqx_4(&self) -> bool {
        crd::is_for_emqx_4(self.api_version().unwrap_or_default(), self.kind())
    }

    /// Whether it makes pods.
    pub(super) fn is_controller(&self) -> bool {
        self.api_version().is_some_and(|api_version| ControllerKind::of(api_version, self.kind()).is_some())
    }

    pub(crate) fn identity(&self) -> Identity {
        let text = |node: Option<&Node>| node?.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let metadata = |key| text(self.node.get("metadata")?.get(key));
        Identity {
            kind: text(self.node.get("kind")).unwrap_or_default(),
            namespace: metadata("namespace"),
            name: metadata("name"),
        }
    }

    /// Whether its namespace is only the one that `helm template` assumes.
    pub(super) fn has_assumed_namespace(&self) -> bool {
        let metadata = self.node.get("metadata");
        let instance = metadata.and_then(|it| it.get("labels")?.get(helm::RELEASE_LABEL)?.as_str());
        let namespace = metadata.and_then(|it| it.get("namespace")?.as_str());
        instance == Some(helm::ASSUMED_RELEASE) && namespace == Some(helm::ASSUMED_NAMESPACE)
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        self.node.to_json()
    }
}

impl Showable for Identity {}

impl std::fmt::Display for Identity {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let namespace = self.namespace.as_ref().map(|namespace| format!("{namespace}/")).unwrap_or_default();
        let name = self.name.as_deref().unwrap_or("without a name");
        out.write_str(&Shown::name(&format!("{} {namespace}{name}", self.kind)))
    }
}
