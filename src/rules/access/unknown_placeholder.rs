use crate::broker::placeholders::{self, TemplateUse, Unfilled};
use crate::broker::releases::HAS_PLACEHOLDER_LISTS;
use crate::deployment::BrokerNode;
use crate::hocon::Node;
use crate::report::{Certainty, Finding, Severity, Shown, say, text};
use crate::rules::setting::MOST_SUGGESTIONS;
use crate::rules::{Check, Rule};

rule! {
    /// An authenticator or an authorization source has a placeholder that the broker does not fill in.
    ///
    /// Each kind of template has its own list of `${...}` names, which are case-sensitive and grow with the releases. The broker
    /// starts with any other name, and leaves the client's value out. A database query then finds nobody, which is an error. It
    /// is a warning in an HTTP request and in a JWT's claims, and if the image may hold a release that is newer than the policy
    /// knows. In a file, a name in capitals is a warning too, since Flux may replace it. From 5.3.2, `${$}` stands for a `$`.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authentication = [{
    ///         mechanism = password_based, backend = mysql, server = "db:3306", database = mqtt
    ///         query = "SELECT password_hash FROM accounts WHERE name = ${user_name}"
    ///       }]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authentication = [{
    ///         mechanism = password_based, backend = mysql, server = "db:3306", database = mqtt
    ///         query = "SELECT password_hash FROM accounts WHERE name = ${username}"
    ///       }]
    /// ```
    Rule::new("unknown-placeholder", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    if node.broker.is_in(HAS_PLACEHOLDER_LISTS) == Certainty::Never {
        return;
    }
    let (config, first) = (&node.boot.config, findings.len());
    let mut report = |key: &dyn Fn() -> String, unfilled: Vec<Unfilled>| {
        for placeholder in unfilled {
            let suggests = findings.len() - first < MOST_SUGGESTIONS;
            findings.extend(finding(node, &(key() + "." + &placeholder.key), &placeholder, suggests));
        }
    };
    for (listener, chain) in node.boot.authentication_chains() {
        let above = || listener.map(|it| it.key() + ".").unwrap_or_default();
        for (position, entry) in (1_usize..).zip(chain.elements()) {
            report(
                &|| format!("{}authentication.{position}", above()),
                placeholders::of_authenticator(entry, &node.broker),
            );
        }
    }
    for (position, entry) in
        (1_usize..).zip(config.at("authorization.sources").map_or(&[][..], Node::elements))
    {
        report(&|| format!("authorization.sources.{position}"), placeholders::of_source(entry, &node.broker));
    }
}

fn finding(node: &BrokerNode, key: &str, placeholder: &Unfilled, suggests: bool) -> Option<Finding> {
    let (setting, name) = (node.setting(key, placeholder.origin)?, placeholder.name);
    let valid = || placeholder.valid.names(&node.broker);
    let nearest = text::nearest(name, valid().filter(|_| suggests));
    let may_be_for_flux =
        node.config.may_pass_through_flux && nearest.is_none() && !name.contains(char::is_lowercase);
    let is_listed = node.broker.is_in(HAS_PLACEHOLDER_LISTS) == Certainty::Always;
    let (severity, outcome) = match placeholder.usage {
        TemplateUse::Query if is_listed && !may_be_for_flux => {
            (node.unless_image_may_differ(), "the query finds nobody")
        }
        TemplateUse::Query => (Severity::Warning, "the query may find nobody"),
        TemplateUse::Request => (Severity::Warning, "the request lacks the client's value"),
        TemplateUse::Claim => (Severity::Warning, "no token has that claim"),
    };
    let what = Shown::placeholder(name, &placeholder.key, nearest.is_some())
        .map_or("a placeholder".into(), |name| say!("`${{{}}}`", name));
    let message = say!(
        "{} has {}, which {} does not fill in there, so {}",
        setting.name(),
        what,
        node.broker_name(),
        outcome
    );
    let help = match nearest {
        Some(nearest) => say!("did you mean `${{{}}}`?", nearest),
        None if may_be_for_flux => "if Flux fills this in, check with `--flux`".into(),
        None => say!(
            "the placeholders here are {}",
            Shown::listed(valid().map(|it| it.trim_end_matches('.')), "and")
        ),
    };
    Some(setting.about_word(name).finding(severity, message, help))
}
