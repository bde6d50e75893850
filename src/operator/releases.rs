//! Which operator releases do what. Models and rules name these ranges, and compare no versions of their own.

use crate::resource::ApiVersion;
use crate::settings::{ANY, Releases, Version, v};

const fn in_2_2(first: u16, last: u16) -> Releases {
    Releases::between(v(2, 2, first), v(2, 2, last))
}

const fn to_2_3_from_2_2(first: u16) -> Releases {
    Releases::between(v(2, 2, first), v(2, 3, ANY))
}

/// For what was seen in 2.2 and 2.3.0, and is not known of later releases.
const FROM_2_2_TO_2_3_0: Releases = Releases::between(v(2, 2, 0), v(2, 3, 0));

/// The releases whose behaviour is known, oldest first.
pub(crate) const KNOWN: [Releases; 3] =
    [Releases::between(v(2, 0, 0), v(2, 2, 29)), SERIES_2_3, Releases::between(v(3, 0, 0), v(3, 0, ANY))];

// Generations.
pub(crate) const BEFORE_2_2: Releases = Releases::up_to(v(2, 1, ANY));
pub(crate) const SERIES_2_2: Releases = in_2_2(0, ANY);
pub(crate) const SERIES_2_3: Releases = Releases::between(v(2, 3, 0), v(2, 3, ANY));
pub(crate) const FROM_2_2: Releases = Releases::since(v(2, 2, 0));
pub(crate) const FROM_2_3: Releases = Releases::since(v(2, 3, 0));
pub(crate) const BEFORE_3: Releases = Releases::up_to(v(2, 3, ANY));
pub(crate) const FROM_3: Releases = Releases::since(v(3, 0, 0));
/// A panic ends one pass over one resource, and not the process.
pub(crate) const RECOVERS_FROM_PANICS: Releases = FROM_2_3;
/// A changed pod template makes a new set of pods beside the old one.
pub(crate) const BLUE_GREEN: Releases = to_2_3_from_2_2(0);

// The config.
/// The config is parsed and printed again before the pods get it.
pub(crate) const REPRINTS_CONFIG: Releases = in_2_2(6, 23);
/// The config is read with `github.com/rory-z/go-hocon`.
pub(crate) const USES_GO_HOCON: Releases = Releases::up_to(v(2, 3, 1));
/// No webhook refuses a text that this parser rejects, and the reconciler does not look at its error.
pub(crate) const PANICS_ON_REJECTED_CONFIG: Releases = in_2_2(1, 4);
/// The stored print is parsed and compared with the new config, with no check of errors or of kinds of value.
pub(crate) const COMPARES_CONFIG_TREES: Releases = in_2_2(11, 15);
/// The cookie and the dashboard's binds are looked up as if every step to them were a block.
pub(crate) const TRUSTS_CONFIG_SHAPE: Releases = FROM_2_2_TO_2_3_0;
/// Defaults may be put before the text.
pub(crate) const PREFIXES_CONFIG: Releases = to_2_3_from_2_2(0);
/// The pods get default binds followed by the text as it is.
pub(crate) const PREFIXES_RAW_CONFIG: Releases = to_2_3_from_2_2(24);
/// The webhook puts a dashboard bind before a text that has none.
pub(crate) const PREFIXES_MISSING_DASHBOARD_BIND: Releases = in_2_2(0, 0);
/// The config is mounted as `base.hocon`.
pub(crate) const MOUNTS_BASE_HOCON: Releases = FROM_2_3;
/// A changed config is sent to the running pods before any new pod is made.
pub(crate) const CONFIG_BEFORE_PODS: Releases = in_2_2(0, 18);
/// `dashboard` is left out of a live update, whatever the broker.
pub(crate) const CUTS_DASHBOARD_FROM_UPDATES: Releases = in_2_2(0, 23);
/// The operator's own webhook refuses changes to the config.
pub(crate) const FREEZES_CONFIG: Releases = Releases::between(v(2, 0, 1), v(2, 1, ANY));

/// An empty stored config counts as none, so the next text is not sent to the running pods, and nothing is cut from it.
pub(crate) const FORGETS_EMPTY_CONFIG: Releases = Releases::exactly(v(2, 3, 0));
/// `config.mode` is not sent with a live update, so the broker always merges.
pub(crate) const IGNORES_CONFIG_MODE: Releases = Releases::exactly(v(2, 3, 0));
/// The start script reads `emqx.conf` for the distribution protocol, and that file is left empty.
pub(crate) const HIDES_CONFIG_FROM_START_SCRIPT: Releases = SERIES_2_3;
/// The printer for live updates reads the first element of every list.
pub(crate) const PANICS_ON_EMPTY_LIST: Releases = Releases::exactly(v(2, 3, 0));

// Services.
/// Until a core runs, Service ports come from the config as written.
pub(crate) const FIRST_PORTS_FROM_RAW_CONFIG: Releases = in_2_2(0, 5);
/// Service ports come from four default binds and the config, never from the broker.
pub(crate) const PORTS_FROM_CONFIG: Releases = in_2_2(6, 18);
/// Every listener that a running broker reports is taken for a block.
pub(crate) const TRUSTS_REPORTED_LISTENERS: Releases = Releases::between(v(2, 2, 19), v(2, 3, 0));
/// Every enabled gateway that it reports is taken to have listeners.
pub(crate) const TRUSTS_REPORTED_GATEWAYS: Releases = Releases::exactly(v(2, 3, 0));
/// Binds are read with Go's `SplitHostPort`, and one that it refuses gives port 0.
pub(crate) const SPLITS_BINDS: Releases = to_2_3_from_2_2(0);
/// With no listener enabled, the Service gets the four default ports.
pub(crate) const FALLS_BACK_TO_DEFAULT_PORTS: Releases = to_2_3_from_2_2(1);
/// Only the boolean `true` enables a listener's port, not the string.
pub(crate) const WANTS_BOOLEAN_ENABLE: Releases = SERIES_2_3;
pub(crate) const PORTS_IN_RANDOM_ORDER: Releases = in_2_2(0, 7);
pub(crate) const FORGETS_NODE_PORTS: Releases = in_2_2(0, 9);
/// Template ports replace derived ones by name alone, not by number too.
pub(crate) const MERGES_PORTS_BY_NAME: Releases = FROM_3;
pub(crate) const IGNORES_TEMPLATE_NAMES: Releases = Releases::since(v(2, 2, 1));
/// A ClusterIP Service keeps its live address, whatever the template says.
pub(crate) const KEEPS_CLUSTER_IP: Releases = Releases::since(v(2, 2, 10));
/// A Service of another type is sent with the template's address, or with none.
pub(crate) const SENDS_TEMPLATE_ADDRESS: Releases = FROM_2_2_TO_2_3_0;

// The dashboard.
/// The dashboard Service follows what a running core reports, and so its variables too.
pub(crate) const DASHBOARD_PORTS_FROM_BROKER: Releases = to_2_3_from_2_2(19);
/// A bind that differs from the stored one, if only in its spelling, is cut out of the config.
pub(crate) const CUTS_CHANGED_DASHBOARD_BIND: Releases = SERIES_2_3;
/// A bind that `SplitHostPort` refuses gives the default port.
pub(crate) const DEFAULTS_UNREADABLE_DASHBOARD_BIND: Releases = in_2_2(0, 3);
/// A bind of `null` is read as a word, and so as port 0.
pub(crate) const READS_NULL_BIND: Releases = SERIES_2_2;
pub(crate) const INJECTS_DASHBOARD_BIND: Releases = in_2_2(1, ANY);
/// HTTPS is known, bind 0 removes a port, and the injected bind follows the container port.
pub(crate) const KNOWS_DASHBOARD_HTTPS: Releases = Releases::since(v(2, 2, 4));

// Pods.
/// The CRD of v2beta1 fills a missing core template with one core rather than two.
pub(crate) const ONE_CORE_WITHOUT_TEMPLATE: Releases = SERIES_2_3;
#[cfg(feature = "manifest")]
pub(crate) const KNOWS_TOLERATIONS: Releases = Releases::since(v(2, 2, 3));
/// A v2beta1 resource is stored as v2, which has no `toleRations`.
pub(crate) const LOSES_OLD_TOLERATIONS: Releases = SERIES_2_3;
/// Later releases of 2.3 give a template its `spec`; which is the first is not known.
pub(crate) const PANICS_ON_TEMPLATE_WITHOUT_SPEC: Releases = Releases::between(v(2, 2, 1), v(2, 3, 0));
/// Only cores get the file of API keys, and at another path.
pub(crate) const API_KEYS_ON_CORES_ONLY: Releases = FROM_2_3;
/// `preStop` is overwritten with a command that leaves the cluster. What later 2.3 releases do to cores is not known.
pub(crate) const REPLACES_PRE_STOP_OF_CORES: Releases = Releases::exactly(v(2, 3, 0));
pub(crate) const REPLACES_PRE_STOP_OF_REPLICANTS: Releases = FROM_2_3;
/// The CRD of v2alpha1 defaults to one core rather than three.
pub(crate) const ONE_CORE_BY_DEFAULT: Releases = Releases::between(v(2, 0, 2), v(2, 1, 1));
/// No webhook of the operator's own gives a template its `spec`.
pub(crate) const KEEPS_TEMPLATES_AS_WRITTEN: Releases = to_2_3_from_2_2(1);
/// Pod templates are compared by a patch, which never comes out empty for some of them, and fails for others.
pub(crate) const TRIPS_OVER_TEMPLATE_COMPARISON: Releases = FROM_2_2_TO_2_3_0;
/// An error in comparing pod templates ends the pass, where other releases go on and panic.
pub(crate) const CHECKS_TEMPLATE_COMPARISON: Releases = in_2_2(1, 3);
pub(crate) const TRUSTS_HISTORY_LIMIT: Releases = Releases::between(v(2, 2, 2), v(2, 3, 0));
/// A replicant template with 0 replicas gets a ReplicaSet too.
pub(crate) const MAKES_EMPTY_REPLICA_SET: Releases = FROM_2_2_TO_2_3_0;
/// A template cannot set `terminationGracePeriodSeconds`.
pub(crate) const KEEPS_DEFAULT_GRACE_PERIOD: Releases = FROM_2_2_TO_2_3_0;
pub(crate) const CRASHES_ON_REMOVED_REPLICANTS: Releases = in_2_2(0, 11);
pub(crate) const ABANDONS_REMOVED_REPLICANTS: Releases = Releases::between(v(2, 2, 12), v(2, 3, 0));
pub(crate) const ALLOWS_ONE_CORE_WITH_REPLICANTS: Releases = to_2_3_from_2_2(1);
pub(crate) const API_KEYS_FROM_SECRETS: Releases = Releases::since(v(2, 2, 4));
pub(crate) const STALLS_ON_ZERO_REPLICANTS: Releases = in_2_2(0, 11);
pub(crate) const WANTS_TWO_TO_FOUR_CORES: Releases = in_2_2(0, 0);
pub(crate) const SELECTS_BY_RESOURCE_LABELS: Releases = in_2_2(0, 0);
pub(crate) const KEEPS_ANNOTATIONS_OFF_PODS: Releases = in_2_2(0, 0);
pub(crate) const TEMPLATE_LABELS_WIN: Releases = FROM_2_3;
/// The StatefulSet selects its pods by the template's labels as well as by the operator's.
pub(crate) const SELECTS_BY_TEMPLATE_LABELS: Releases = BEFORE_3;
pub(crate) const IGNORES_REPLICANT_SPREAD: Releases = in_2_2(21, 28);
pub(crate) const FIXED_DISRUPTION_BUDGET: Releases = in_2_2(18, 25);
pub(crate) const MAKES_DISRUPTION_BUDGETS: Releases = to_2_3_from_2_2(18);
/// A template that sets no budget gets one with neither bound, rather than none.
pub(crate) const MAKES_EMPTY_DISRUPTION_BUDGET: Releases = Releases::between(v(2, 2, 26), v(2, 3, 2));
/// Templates have a disruption budget, or in operator 3 the update strategy has a roll-out budget.
pub(crate) const TAKES_BUDGETS: Releases = Releases::since(v(2, 2, 26));
pub(crate) const LOOPS_WITHOUT_VOLUME_MODE: Releases = in_2_2(0, 0);
/// The operator's own webhook gives a claim its access mode.
pub(crate) const DEFAULTS_ACCESS_MODES: Releases = Releases::between(v(2, 1, 2), v(2, 1, ANY));

// Brokers.
/// Every broker is asked for an evacuation status that only Enterprise has.
pub(crate) const NEEDS_ENTERPRISE: Releases = FROM_2_3;

/// For each API version: the releases that serve it, and the one to assume.
pub(super) fn serving(api: ApiVersion) -> (Releases, Version) {
    match api {
        ApiVersion::V2alpha1 => (Releases::up_to(v(2, 2, ANY)), v(2, 1, 4)),
        ApiVersion::V2beta1 => (Releases::between(v(2, 2, 0), v(2, ANY, ANY)), v(2, 2, 29)),
        ApiVersion::V2 => (Releases::between(v(2, 3, 0), v(2, ANY, ANY)), v(2, 3, 0)),
        ApiVersion::V3beta1 => (FROM_3, v(3, 0, 0)),
    }
}
