//! The default engine, from install to uninstall. The API server reaches it by its Service's name and certificate.

use std::process::Command;

use anyhow::{Result, ensure};
use cluster::tools::{items, run};
use serde_json::json;
use testbed::eventually;

use super::{NAMESPACE, Site, expect};
use crate::shipped::example;
use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<Site>] = scenarios![
    it_warns_enforces_rolls_back_and_leaves_nothing,
    a_renewal_trusts_the_old_pods_and_the_new,
    a_named_account_passes_in_an_outage,
    the_options_work_with_the_rights_that_they_bring,
    each_option_brings_only_its_own_rights,
    check_sums_up_what_warn_mode_let_in,
];

const FAULT: &str = "[template-without-spec]";

impl Site {
    fn warns(&self) -> Result<()> {
        eventually("a warning", || {
            let said =
                self.cluster.send("create --dry-run=server", &example("broken", "probe")?)?.success()?.stderr;
            expect(&said, FAULT)
        })
    }

    fn refuses_with(&self, words: &str) -> Result<()> {
        eventually("a refusal", || {
            expect(
                &self.cluster.send("create --dry-run=server", &example("broken", "probe")?)?.refusal()?,
                words,
            )
        })
    }

    fn admits_in_silence(&self) -> Result<()> {
        eventually("silence", || {
            let said =
                self.cluster.send("create --dry-run=server", &example("broken", "probe")?)?.success()?.stderr;
            ensure!(said.is_empty(), "{said}");
            Ok(())
        })
    }
}

fn it_warns_enforces_rolls_back_and_leaves_nothing(site: &mut Site) -> Result<()> {
    let certificate = || Ok::<_, anyhow::Error>(site.get("secret/emqx-policy-certificate")?["data"].take());
    let template = || Ok::<_, anyhow::Error>(site.get("deployment/emqx-policy")?["spec"]["template"].take());
    expect(&site.install("")?, "--set mode=enforce")?;
    let (first_certificate, first_template) = (certificate()?, template()?);
    site.pod().and_then(|_pod| site.warns())?;
    site.admits_in_silence()?;

    expect(&site.upgrade("--set mode=enforce")?, "--set mode=warn")?;
    ensure!(certificate()? == first_certificate, "the upgrade changed the certificate");
    ensure!(template()? != first_template, "the pods would keep their settings");
    site.pod().and_then(|_pod| site.refuses_with(FAULT))?;
    site.refuses_with("failed calling webhook")?;

    site.helm("rollback policy")?.success()?;
    ensure!(certificate()? == first_certificate, "the rollback changed the certificate");
    site.admits_in_silence()?;
    site.pod().and_then(|_pod| site.warns())?;

    site.upgrade("--set mode=enforce")?;
    site.refuses_with("failed calling webhook")?;
    site.uninstall("")?;
    site.admits_in_silence()
}

fn a_renewal_trusts_the_old_pods_and_the_new(site: &mut Site) -> Result<()> {
    expect(&site.install("--set mode=enforce")?, "--set certificate.generation=2")?;
    let (before, old_pod) = (site.get("secret/emqx-policy-certificate")?, site.pod()?);
    // Only a call that follows the new webhook lets this account through, and it makes a new connection.
    site.upgrade("--set certificate.generation=2,operatorServiceAccounts={mqtt:renewed}")?;
    let after = site.get("secret/emqx-policy-certificate")?;
    ensure!(after["data"]["tls.key"] != before["data"]["tls.key"], "the key is the same");
    eventually("the new webhook", || create_as(site, "mqtt:renewed"))?;
    site.refuses_with(FAULT)?;
    drop(old_pod);
    site.pod().and_then(|_pod| site.refuses_with(FAULT))
}

fn create_as(site: &Site, account: &str) -> Result<()> {
    let verb =
        format!("--as system:serviceaccount:{account} --as-group system:masters create --dry-run=server");
    site.cluster.send(&verb, &example("broken", "probe")?)?.success().map(drop)
}

fn a_named_account_passes_in_an_outage(site: &mut Site) -> Result<()> {
    site.install("--set mode=enforce,operatorServiceAccounts={operators:emqx}")?;
    site.refuses_with("failed calling webhook")?;
    for account in [
        "operators:emqx",
        "emqx-operator-system:emqx-operator",
        "emqx-operator-system:emqx-operator-controller-manager",
    ] {
        eventually(account, || create_as(site, account))?;
    }
    ensure!(create_as(site, "operators:another").is_err(), "any account passes");
    Ok(())
}

fn the_options_work_with_the_rights_that_they_bring(site: &mut Site) -> Result<()> {
    site.install("--set mode=enforce,settings.mutate=true,settings.lookups={Secret},secretNamespaces={default},scaleGuard=true")?;
    let _pod = site.pod()?;
    let mut object = example("defaulted", "with-options")?;
    object["spec"]["image"] = "emqx/emqx:5.8.9".into();
    object["spec"]["imagePullSecrets"] = json!([{"name": "absent"}]);
    eventually("a default and a look-up", || {
        let said = site.cluster.send("create --dry-run=server", &object)?.success()?.stderr;
        expect(&said, "defaulted:").and(expect(&said, "there is no Secret `absent`"))
    })?;
    site.cluster.send("create", &object)?.success()?;
    eventually("the guard of scale", || {
        let said =
            site.cluster.kubectl("scale emqx/with-options --replicas 2 --dry-run=server")?.refusal()?;
        expect(&said, "[replicants-on-open-source]")
    })?;
    site.cluster.kubectl("delete emqx/with-options")?.success()?;
    site.uninstall("")
}

fn each_option_brings_only_its_own_rights(site: &mut Site) -> Result<()> {
    let rights = |namespace: &str| -> Result<Vec<String>> {
        let review = json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SelfSubjectRulesReview", "spec": {"namespace": namespace}});
        let verb = format!(
            "--as system:serviceaccount:{NAMESPACE}:emqx-policy create --validate=false --output json"
        );
        let review = site.cluster.send(&verb, &review)?.json()?;
        let rules = items(&review["status"]["resourceRules"]).iter();
        let mut rights: Vec<_> = rules
            .map(|rule| format!("{} {}", rule["verbs"], rule["resources"]).replace(['[', ']', '"'], ""))
            .collect();
        // Every account may ask about itself.
        rights.retain(|right| !right.contains("selfsubject"));
        Ok(rights)
    };
    for (values, in_default, elsewhere) in [
        ("settings.mutate=true", "", ""),
        ("settings.lookups={ConfigMap}", "get configmaps", "get configmaps"),
        ("scaleGuard=true", "get emqxes", "get emqxes"),
        ("settings.lookups={Secret}", "get secrets", "get secrets"),
        ("settings.lookups={Secret},secretNamespaces={default}", "get secrets", ""),
    ] {
        site.install(&format!("--set {values}"))?;
        let pod = &site.get("deployment/emqx-policy")?["spec"]["template"]["spec"];
        ensure!(pod["automountServiceAccountToken"] == !in_default.is_empty(), "{values}: {pod}");
        eventually(values, || {
            let found = [rights("default")?.join(", "), rights("kube-system")?.join(", ")];
            ensure!(found == [in_default, elsewhere], "it has {found:?}");
            Ok(())
        })?;
    }
    Ok(())
}

fn check_sums_up_what_warn_mode_let_in(site: &mut Site) -> Result<()> {
    site.install("")?;
    site.admits_in_silence()?;
    for (namespace, file) in
        [("factory", "broken"), ("factory", "defaulted"), ("fleet", "defaulted"), ("fleet", "mended")]
    {
        let mut object = example(file, file)?;
        object["metadata"]["namespace"] = namespace.into();
        site.cluster.apply_all(&[
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}),
            object,
        ])?;
    }
    let stored = site.cluster.kubectl("get emqx -A -o yaml")?.success()?.stdout;
    let printed = run(Command::new(env!("CARGO_BIN_EXE_emqx-policy")).args(["check", "-"]), &stored)?;
    ensure!(!printed.succeeded && printed.stderr.is_empty(), "{}", printed.stderr);
    let said = printed.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    expect(&said, "template-without-spec error 3 factory (2), fleet (1)")?;
    expect(&said, "factory 2 2 0 fleet 2 1 0 Checked 4 resources")
}
