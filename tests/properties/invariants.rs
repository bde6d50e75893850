//! What must hold for any input at all. The property tests and the fuzz targets both call these, and each panics if not.

use emqx_policy::unstable::hocon::{self, Dialect, Node, Options, Route};
use emqx_policy::unstable::operator_parser::{Library, Prediction, predict};
use emqx_policy::unstable::{self, Span, Version};
use emqx_policy::{Finding, Settings, Severity, Verdict, review};
use serde_json::{Value, json};

/// One release for each dialect.
const BROKERS: [&str; 7] = ["5.0.20", "5.1.0", "5.3.0", "5.5.1", "5.8.9", "6.2.2", "6.3.0"];

/// One release for each way of handling the config, with the API version that it serves.
const OPERATORS: [(&str, &str); 9] = [
    ("2.1.4", "v2alpha1"),
    ("2.2.0", "v2beta1"),
    ("2.2.4", "v2beta1"),
    ("2.2.5", "v2beta1"),
    ("2.2.14", "v2beta1"),
    ("2.2.22", "v2beta1"),
    ("2.2.29", "v2beta1"),
    ("2.3.0", "v2"),
    ("2.3.2", "v2"),
];

/// Far fewer than the rounds that fixing may take, so that so many fixes have come to an end.
const SETTLED_FIXES: usize = 20;

/// A broker and an operator, of which any byte picks one pair.
#[derive(Debug, Clone, Copy)]
pub struct Releases(pub u8);

impl Releases {
    fn broker(self) -> &'static str {
        BROKERS[usize::from(self.0) % BROKERS.len()]
    }

    pub fn operator(self) -> (&'static str, &'static str) {
        OPERATORS[usize::from(self.0) % OPERATORS.len()]
    }

    /// The parser that the operator has, if it is one that is modelled.
    fn library(self) -> Option<Library> {
        match self.operator().0 {
            "2.1.4" => Some(Library::V1_2_7),
            "2.3.2" => None,
            _ => Some(Library::V1_2_15),
        }
    }

    pub fn settings(self) -> Settings {
        Settings::from_json(&json!({"operatorVersion": self.operator().0})).unwrap()
    }

    pub fn resource(self, config: &str, env: &[(&str, &str)]) -> Value {
        let api = self.operator().1;
        let env: Vec<Value> = env.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
        let mut spec =
            json!({"image": format!("emqx/emqx:{}", self.broker()), "coreTemplate": {"spec": {"env": env}}});
        match api {
            "v2alpha1" => spec["bootstrapConfig"] = config.into(),
            _ => spec["config"] = json!({"data": config}),
        }
        json!({"apiVersion": format!("apps.emqx.io/{api}"), "kind": "EMQX", "metadata": {"name": "broker"}, "spec": spec})
    }

    pub fn options(self, route: Route) -> Options {
        Options::new(Dialect::of(Version::parse(self.broker()).unwrap()), route)
    }
}

/// Both parsers answer, every span lies inside the text, and a config that the operator rejects is denied.
pub fn config_text(text: &str, releases: Releases) {
    let flux = Options { flux_variables: true, ..releases.options(Route::File) };
    for options in [releases.options(Route::File), releases.options(Route::Api), flux] {
        match hocon::parse(text, options) {
            Ok(document) => assert_spans_inside(&document.root, text),
            Err(error) => {
                let spans = [Some(error.span), error.key, error.unquoted_value()];
                spans.into_iter().flatten().for_each(|span| assert_inside(span, text));
            }
        }
    }
    for library in [Library::V1_2_7, Library::V1_2_15] {
        // The operator's parser skips blank lines, and a byte order mark if that comes first.
        let lowered = format!("\n\n{}", text.strip_prefix('\u{feff}').unwrap_or(text));
        assert_eq!(predict(&lowered, library), predict(text, library), "{text:?}");
    }
    let (object, settings) = (releases.resource(text, &[]), releases.settings());
    resource(&object, None, &settings);
    if releases.library().is_some_and(|library| predict(text, library) == Prediction::Rejects) {
        assert!(!admit(&object, None, &settings).allowed, "the operator rejects {text:?}");
    }
}

fn assert_inside(span: Span, text: &str) {
    assert!(text.get(span.range()).is_some(), "{span:?} is outside the text, or cuts a character");
}

fn assert_spans_inside(node: &Node, text: &str) {
    [node.key_span(), node.value_span()].into_iter().flatten().for_each(|span| assert_inside(span, text));
    node.fields()
        .map(|(_, field)| field)
        .chain(node.elements())
        .for_each(|child| assert_spans_inside(child, text));
}

/// Lines of the form `NAME=value` are the cores' variables, and the other lines are the config.
pub fn environment(lines: &str, releases: Releases) {
    let (variables, config): (Vec<&str>, Vec<&str>) =
        lines.lines().partition(|line| line.starts_with("EMQX_"));
    let env: Vec<_> = variables.iter().map(|line| line.split_once('=').unwrap_or((line, ""))).collect();
    resource(&releases.resource(&config.join("\n"), &env), None, &releases.settings());
}

/// The verdict is well formed, the resource is never trapped once stored, and its fixes settle.
pub fn resource(object: &Value, old: Option<&Value>, settings: &Settings) {
    let verdict = admit(object, old, settings);
    assert_well_formed(&verdict);
    assert_positions_inside(&verdict, object);
    if !verdict.findings.is_empty() {
        let unchanged = admit(object, Some(object), settings);
        assert!(unchanged.allowed, "an update that changes nothing is denied: {unchanged:?}");
        assert_eq!(unchanged.mutated_object, None, "an update that changes nothing is mutated");
    }
    let (fixed, fixes) = unstable::fix(object, old, settings);
    if (1..SETTLED_FIXES).contains(&fixes.len()) {
        assert_eq!(unstable::fix(&fixed, old, settings).1, [], "fixing twice changes more");
    }
}

pub fn admit(object: &Value, old: Option<&Value>, settings: &Settings) -> Verdict {
    let operation = if old.is_some() { "UPDATE" } else { "CREATE" };
    review(&json!({"operation": operation, "object": object, "oldObject": old}), settings)
}

/// A payload as the module gets it: an object with `request` and `settings`.
pub fn payload(payload: &Value) {
    let Ok(settings) = Settings::from_json(&payload["settings"]) else { return };
    let request = &payload["request"];
    assert_well_formed(&review(request, &settings));
    resource(&request["object"], request.get("oldObject").filter(|old| old.is_object()), &settings);
}

fn assert_well_formed(verdict: &Verdict) {
    assert!(!verdict.allowed || verdict.findings.iter().all(|finding| finding.severity == Severity::Warning));
    let denial = verdict.denial();
    assert_eq!(denial.is_none(), verdict.allowed);
    assert!(denial.is_none_or(|denial| !denial.is_empty() && denial.chars().count() <= 16_384));
    // The API server drops a warning that is longer or has a control character.
    for warning in verdict.warnings() {
        assert!(warning.chars().count() <= 256 && !warning.contains(char::is_control), "{warning:?}");
    }
}

fn assert_positions_inside(verdict: &Verdict, object: &Value) {
    let spec = &verdict.mutated_object.as_ref().unwrap_or(object)["spec"];
    let texts =
        [&spec["config"]["data"], &spec["bootstrapConfig"]].map(|text| text.as_str().unwrap_or_default());
    for finding in &verdict.findings {
        assert!(texts.iter().any(|text| lies_in(finding, text)), "{finding:?} lies outside the text");
    }
}

fn lies_in(finding: &Finding, text: &str) -> bool {
    finding.line.zip(finding.column).is_none_or(|(line, column)| {
        text.split('\n').nth(line - 1).is_some_and(|line| column <= line.chars().count() + 1)
    })
}

/// Findings lie inside the file, a file without fixes keeps every byte, and fixes settle.
pub fn manifest(text: &str) {
    let flux_modes = if text.contains("${") { &[false, true][..] } else { &[false] };
    for finding in flux_modes.iter().flat_map(|&flux| unstable::check_file(text, flux)) {
        assert!(finding.line.is_some() && lies_in(&finding, text), "{finding:?} lies outside the file");
    }
    let (fixed, count) = unstable::fix_file(text);
    if count == 0 {
        assert_eq!(fixed, text);
    } else if count < SETTLED_FIXES {
        assert_eq!(unstable::fix_file(&fixed).0, fixed, "fixing twice changes more");
    }
}
