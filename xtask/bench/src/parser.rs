//! The HOCON parser against the `hocon` crate, natively, on the configs of real manifests.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use emqx_policy::unstable::Version;
use emqx_policy::unstable::hocon::{self as ours, Dialect, Options, Route};
use serde_json::Value;

use crate::figures::{self, Bar};

pub fn run(upstream: Option<&Path>) -> Result<()> {
    let Some(upstream) = upstream else {
        figures::skipped("The `hocon` crate against our parser", "EMQX_POLICY_UPSTREAM is not set");
        return Ok(());
    };
    let options = Options::new(Dialect::of(Version { major: 5, minor: 8, patch: 9 }), Route::Api);
    let we_read = |text: &str| black_box(ours::parse(text, options)).is_ok();
    let they_read = |text: &str| {
        black_box(
            hocon::HoconLoader::new().no_system().strict().load_str(text).and_then(hocon::HoconLoader::hocon),
        )
        .is_ok()
    };
    let mut configs = configs_in(&upstream.join("corpus/wild"))?;
    configs.retain(|text| we_read(text) && they_read(text));
    ensure!(!configs.is_empty(), "there is no config that both parsers read");
    let read_all = |reads: &dyn Fn(&str) -> bool| {
        ensure!(configs.iter().all(|text| reads(text)), "a parser changed its mind");
        Ok(())
    };
    let times = figures::race(200, [&mut || read_all(&they_read), &mut || read_all(&we_read)])?;
    let (count, bytes) = (configs.len(), configs.iter().map(String::len).sum::<usize>());
    let measure = format!(
        "The `hocon` crate against our parser, on {count} real configs of {} KB in all",
        bytes / 1000
    );
    figures::ratio_row(&measure, times, Bar::AtLeast(10.0));
    Ok(())
}

fn configs_in(folder: &Path) -> Result<Vec<String>> {
    let mut configs = Vec::new();
    for file in fs::read_dir(folder)? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "yaml") {
            let manifest: Value = serde_norway::from_str(&fs::read_to_string(path)?)?;
            let spec = &manifest["spec"];
            configs.extend(
                spec["config"]["data"].as_str().or(spec["bootstrapConfig"].as_str()).map(String::from),
            );
        }
    }
    Ok(configs)
}
