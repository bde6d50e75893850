//! One broker's start: in a pod, or from a bare config file.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use super::reuse::Start;
use crate::broker::{Boot, Broker, Builds, Config, Variable};
use crate::hocon::Origin;
use crate::kubernetes::{EnvEntry, Environment};
use crate::operator::Operator;
use crate::report::{Field, Finding, Severity, Shown, Span, say};

pub(crate) struct BrokerNode<'a> {
    pub broker: Broker,
    pub config: Rc<Config>,
    /// It has no settings, faults or listeners if the config cannot be read.
    pub boot: Rc<Boot>,
    /// Its `EMQX_*` variables, in which [`Origin::Variable`] counts.
    pub variables: Rc<[Variable]>,
    /// Whether settings may arrive that the manifest does not show: by `envFrom`, an `include` or a command of its own.
    pub has_unseen_settings: bool,
    /// `None` for a bare file.
    pub container: Option<InContainer<'a>>,
    memo: Memo,
}

/// What surrounds a broker that runs in a pod.
pub(crate) struct InContainer<'a> {
    pub env: Rc<Environment<'a>>,
    /// For each of the broker's variables, its position in `env`.
    pub(super) positions: Vec<usize>,
    /// `None` if no operator made the pod.
    pub operator: Option<Operator>,
    /// The cluster runs already, and may have stored settings and files of its own.
    pub is_running: bool,
}

/// What is worked out on first use, so that thousands of findings stay cheap.
#[derive(Default)]
struct Memo {
    broker_name: OnceCell<Shown>,
    latest_builds: Cell<Option<(Builds, Shown)>>,
    substituted_roots: OnceCell<BTreeSet<String>>,
}

/// Where a manifest sets a config key.
pub(crate) struct Place {
    pub field: Field,
    pub span: Option<Span>,
    /// The variable, if it is set in the environment.
    pub variable: Option<String>,
}

impl<'a> BrokerNode<'a> {
    pub(super) fn new(
        broker: Broker,
        config: Rc<Config>,
        start: &Start,
        container: Option<InContainer<'a>>,
    ) -> Self {
        let has_unseen_settings =
            config.has_includes() || container.as_ref().is_some_and(|it| it.env.may_have_more);
        let (boot, variables) = (Rc::clone(&start.boot), Rc::clone(&start.variables));
        Self { broker, config, boot, variables, has_unseen_settings, container, memo: Memo::default() }
    }

    /// A broker that is started on a config file, with no Kubernetes involved.
    #[cfg(feature = "manifest")]
    pub(crate) fn bare(broker: Broker, config: Config, variables: Vec<Variable>) -> Self {
        let start = Start::new(&broker, config.root().cloned(), variables.into(), config.budget);
        Self::new(broker, Rc::new(config), &start, None)
    }

    /// The config text; empty if the config is JSON.
    pub(crate) fn text(&self) -> &str {
        self.config.text().unwrap_or_default()
    }

    pub(crate) fn operator(&self) -> Option<Operator> {
        self.container.as_ref()?.operator
    }

    /// The entry of `env` that sets the variable with this index; `None` if the pod's maker sets it.
    pub(crate) fn entry(&self, index: usize) -> Option<&EnvEntry<'a>> {
        let container = self.container.as_ref()?;
        container.env.variables.get(*container.positions.get(index)?)?.entry.as_ref()
    }

    /// Whether a source that is not in view may replace what was set there.
    pub(crate) fn may_be_replaced(&self, origin: Origin) -> bool {
        let (Some(container), Origin::Variable(index)) = (&self.container, origin) else { return false };
        container.env.variables[container.positions[index]].may_be_replaced
    }

    /// Where a node of its config was set. Under an operator, `None` if the operator or the broker set it.
    pub(crate) fn place(&self, origin: Origin) -> Option<Place> {
        let variable = |index: usize, field: Field| {
            Some(Place { field, span: None, variable: Some(self.variables.get(index)?.name.clone()) })
        };
        match origin {
            Origin::Text { key, .. } => Some(Place { span: Some(key), ..self.config_place() }),
            Origin::Json => Some(self.config_place()),
            Origin::Variable(index) if self.container.is_none() => variable(index, Field::default()),
            Origin::Variable(index) if let Some(entry) = self.entry(index) => {
                variable(index, entry.field().clone())
            }
            Origin::Variable(_) | Origin::Default => self.operator().is_none().then(|| self.config_place()),
        }
    }

    /// The same, or else the config as a whole.
    pub(crate) fn place_or_config(&self, origin: Origin) -> Place {
        self.place(origin).unwrap_or_else(|| self.config_place())
    }

    fn config_place(&self) -> Place {
        Place { field: self.config.field.clone(), span: None, variable: None }
    }

    /// Whether the user set it, rather than the pod's maker or the broker.
    pub(crate) fn is_written(&self, origin: Origin) -> bool {
        match origin {
            Origin::Variable(index) if self.container.is_some() => self.entry(index).is_some(),
            _ => origin != Origin::Default,
        }
    }

    /// Whether anything that is not shown may add a setting, a custom image included.
    pub(crate) fn may_have_other_settings(&self) -> bool {
        self.has_unseen_settings || !self.broker.is_official
    }

    /// Whether a substitution reads this root, which is then of use even if the broker ignores it.
    pub(crate) fn is_substituted(&self, root: &str) -> bool {
        let gather = || {
            let root_of = |name: &str| {
                name.trim_start_matches('?').split(['.', '}']).next().unwrap_or_default().to_owned()
            };
            let mut roots = BTreeSet::new();
            roots.extend(self.text().split("${").skip(1).map(root_of));
            roots
        };
        self.memo.substituted_roots.get_or_init(gather).contains(root)
    }

    pub(crate) fn broker_name(&self) -> &Shown {
        self.memo.broker_name.get_or_init(|| say!("{}", self.broker))
    }

    pub(crate) fn name_of(&self, builds: Builds) -> Shown {
        let known = self.memo.latest_builds.take().filter(|(latest, _)| *latest == builds);
        let name = known.map_or_else(|| say!("{}", builds), |(_, name)| name);
        self.memo.latest_builds.set(Some((builds, name.clone())));
        name
    }
}

impl Place {
    /// The setting as its author wrote it: the variable if there is one, else the key.
    pub(crate) fn name(&self, key: &str) -> Shown {
        say!("`{}`", self.variable.as_deref().map_or_else(|| Shown::name(key), Shown::variable))
    }

    pub(crate) fn finding(
        &self,
        severity: Severity,
        key: &str,
        message: impl Into<Shown>,
        help: impl Into<Shown>,
    ) -> Finding {
        Finding::new(severity, &self.field, message, help).with_key(key).with_span(self.span)
    }
}
