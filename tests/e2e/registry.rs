//! What `make push` publishes, pulled back from a real registry.

use std::fs;
use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use cluster::tools::{self, Printed, command, items, run, text};
use module_host::Module;
use serde_json::json;
use tempfile::TempDir;
use testbed::{Authority, Client, Daemon, free_address};

use crate::case::request;
use crate::shipped::{example, verdict};
use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<Registry>] = scenarios![
    the_artifact_is_what_kubewarden_pulls,
    the_module_comes_back_unchanged_and_runs,
    the_image_comes_back_and_its_program_runs_alone,
    the_chart_comes_back_and_names_this_registry,
    a_second_push_has_the_same_digest
];

pub struct Registry {
    _daemon: Daemon,
    pub address: SocketAddr,
    /// The module's address by tag.
    pub tag: String,
    pushed: Pushed,
    pub folder: TempDir,
}

/// Addresses by digest.
struct Pushed {
    image: String,
    chart: String,
    module: String,
}

impl Registry {
    pub fn start() -> Result<Self> {
        let (folder, address) = (tools::scratch()?, free_address()?);
        let storage = json!({"filesystem": {"rootdirectory": folder.path().join("storage")}});
        let config = json!({"version": "0.1", "storage": storage, "http": {"addr": address}});
        fs::write(folder.path().join("config.yml"), config.to_string())?;
        let mut daemon = Daemon::start(command("docker-registry", &folder, "serve config.yml"))?;
        daemon.wait_for("the registry", |_| Ok(TcpStream::connect(address)?))?;
        let tag = format!("{address}/team/emqx-policy:v{}", env!("CARGO_PKG_VERSION"));
        Ok(Self { pushed: push(address, &folder)?, _daemon: daemon, address, tag, folder })
    }

    fn oras(&self, arguments: &str) -> Result<Printed> {
        run(&mut command("oras", &self.folder, &format!("{arguments} --plain-http")), "")?.success()
    }
}

/// `make e2e` has built the module and the image.
fn push(address: SocketAddr, folder: &TempDir) -> Result<Pushed> {
    let arguments = format!(
        "--silent --old-file policy --old-file image push REGISTRY={address}/team ORAS_FLAGS=--plain-http"
    );
    let mut make = command("make", ".", &arguments);
    let printed = run(without_logins(&mut make, folder).env_remove("MAKEFLAGS"), "")?.success()?.stdout;
    match printed.lines().filter(|line| line.contains("@sha256:")).collect::<Vec<_>>()[..] {
        [image, chart, module] => {
            Ok(Pushed { image: image.into(), chart: chart.into(), module: module.into() })
        }
        _ => bail!("it printed {printed}"),
    }
}

fn without_logins<'c>(command: &'c mut Command, folder: &TempDir) -> &'c mut Command {
    command.envs(["DOCKER_CONFIG", "HELM_CONFIG_HOME", "HELM_CACHE_HOME"].map(|name| (name, folder.path())))
}

fn the_artifact_is_what_kubewarden_pulls(registry: &mut Registry) -> Result<()> {
    let manifest = registry.oras(&format!("manifest fetch {}", registry.tag))?.json()?;
    let layers: Vec<_> = items(&manifest["layers"]).iter().map(|layer| &layer["mediaType"]).collect();
    ensure!(layers == ["application/vnd.wasm.content.layer.v1+wasm"], "{manifest}");
    ensure!(manifest["config"]["mediaType"] == "application/vnd.wasm.config.v1+json", "{manifest}");
    ensure!(
        manifest["annotations"]["io.kubewarden.policy.version"] == env!("CARGO_PKG_VERSION"),
        "{manifest}"
    );
    Ok(())
}

/// oras checks what it pulls against the digest.
fn the_module_comes_back_unchanged_and_runs(registry: &mut Registry) -> Result<()> {
    registry.oras(&format!("pull {}", registry.pushed.module))?;
    let pulled = registry.folder.path().join("policy.wasm");
    ensure!(fs::read(&pulled)? == fs::read(Module::built_path())?, "the bytes differ");

    let broken = example("broken", "broken")?;
    let answer =
        Module::load(pulled)?.validate(&request(&broken, None), &json!({"operatorVersion": "2.2.29"}))?;
    ensure!(
        answer["accepted"] == false && answer["message"] == json!(verdict(&broken)?.denial()),
        "{answer}"
    );
    Ok(())
}

fn a_second_push_has_the_same_digest(registry: &mut Registry) -> Result<()> {
    // A time stamp in the manifest would count in seconds.
    std::thread::sleep(std::time::Duration::from_secs(1));
    let (again, first) = (push(registry.address, &registry.folder)?, &registry.pushed);
    ensure!(again.module == first.module, "{} is not {}", again.module, first.module);
    ensure!(again.image == first.image, "{} is not {}", again.image, first.image);
    Ok(())
}

fn the_image_comes_back_and_its_program_runs_alone(registry: &mut Registry) -> Result<()> {
    let image = &registry.pushed.image;
    let manifest = registry.oras(&format!("manifest fetch {image}"))?.json()?;
    let types = json!([manifest["config"]["mediaType"], manifest["layers"][0]["mediaType"]]);
    let wanted = ["application/vnd.oci.image.config.v1+json", "application/vnd.oci.image.layer.v1.tar+gzip"];
    ensure!(types == json!(wanted), "{manifest}");
    let config = registry.oras(&format!("manifest fetch-config {image}"))?.json()?;
    registry.oras(&format!("pull {image}"))?;

    let root = registry.folder.path().join("root");
    fs::create_dir(&root)?;
    let tool = |program, arguments, input| run(&mut command(program, &registry.folder, arguments), input);
    tool("gunzip", "layer.tar.gz", "")?.success()?;
    tool("tar", "--extract --no-same-owner --file layer.tar --directory root", "")?.success()?;
    // A runtime refuses a layer whose content has another digest than the config says.
    let sum = tool("sha256sum", "layer.tar", "")?.success()?.stdout;
    ensure!(config["rootfs"]["diff_ids"] == json!([format!("sha256:{}", &sum[..64])]), "{config}");

    let program = format!("root{}", text(&config["config"]["Entrypoint"][0]));
    // It has no libraries beside it, so it must not ask for a loader.
    let headers =
        run(&mut command("readelf", &registry.folder, &format!("--program-headers {program}")), "")?
            .success()?;
    ensure!(!headers.stdout.contains("INTERP"), "{}", headers.stdout);

    let (authority, address) = (Authority::new()?, free_address()?);
    authority.issue(registry.folder.path())?;
    let mut serve = Command::new(registry.folder.path().join(program));
    serve.current_dir(&registry.folder).env_clear();
    serve.args(
        format!("serve --listen {address} --tls-cert tls.crt --tls-key tls.key --operator-version 2.2.29")
            .split(' '),
    );
    let (client, broken) = (Client::new(address, &authority, None)?, example("broken", "broken")?);
    let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request(&broken, None)});
    let answer =
        Daemon::start(serve)?.wait_for("the server", |_| client.post("/validate", &review))?.json()?;
    ensure!(answer["response"]["status"]["message"] == json!(verdict(&broken)?.denial()), "{answer}");
    Ok(())
}

fn the_chart_comes_back_and_names_this_registry(registry: &mut Registry) -> Result<()> {
    let chart = format!("{}/team/charts/emqx-policy", registry.address);
    let by_tag = registry.oras(&format!("resolve {chart}:{}", env!("CARGO_PKG_VERSION")))?.stdout;
    ensure!(registry.pushed.chart == format!("{chart}@{}", by_tag.trim()), "{}", registry.pushed.chart);
    for (engine, key, pushed) in [
        ("webhook", "image: ", &registry.pushed.image),
        ("kubewarden", "module: registry://", &registry.pushed.module),
    ] {
        let arguments =
            format!("template policy oci://{chart} --plain-http --kube-version 1.30.0 --set engine={engine}");
        let mut helm = command("helm", &registry.folder, &arguments);
        let rendered = run(without_logins(&mut helm, &registry.folder), "")?.success()?.stdout;
        let named = rendered.lines().find_map(|line| line.trim().strip_prefix(key)).unwrap_or_default();
        ensure!(named.starts_with(&registry.address.to_string()), "it names {named}");
        let digest = registry.oras(&format!("resolve {named}"))?.stdout;
        ensure!(pushed.ends_with(digest.trim()), "{named} is not {pushed}");
    }
    Ok(())
}
