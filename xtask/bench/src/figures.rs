//! Taking figures, and printing them.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

pub const MIB: f64 = (1 << 20) as f64;

#[derive(Clone, Copy)]
pub enum Bar {
    AtMost(f64),
    AtLeast(f64),
}

/// The median time of each side. They take turns, so that whatever else the machine does slows them alike.
pub fn race<const SIDES: usize>(
    rounds: usize,
    sides: [&mut dyn FnMut() -> Result<()>; SIDES],
) -> Result<[Duration; SIDES]> {
    let mut timed = sides.map(|side| {
        move || {
            let start = Instant::now();
            side().map(|()| start.elapsed())
        }
    });
    medians(rounds, timed.each_mut().map(|side| side as _))
}

/// The same for sides that time themselves.
pub fn medians<const SIDES: usize>(
    rounds: usize,
    mut sides: [&mut dyn FnMut() -> Result<Duration>; SIDES],
) -> Result<[Duration; SIDES]> {
    let mut times = [const { Vec::new() }; SIDES];
    // The first round warms caches, and does not count.
    for round in 0..=rounds {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            let time = side()?;
            times.extend((round > 0).then_some(time));
        }
    }
    Ok(times.map(|mut times| percentile(&mut times, 50)))
}

pub fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort_unstable();
    times.get(times.len() * percent / 100).copied().unwrap_or_default()
}

/// A figure such as `VmRSS` from the status of a running process, in bytes.
pub fn memory_of(process: u32, figure: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix(figure)?.strip_prefix(':'));
    Ok(line.with_context(|| format!("no {figure}"))?.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0)
}

pub fn time(duration: Duration) -> String {
    match duration.as_micros() {
        micros @ ..1_000 => format!("{micros} µs"),
        1_000..10_000 => format!("{duration:.2?}").replace("ms", " ms"),
        _ => format!("{} ms", duration.as_millis()),
    }
}

pub fn heading() {
    println!("| Measure | Figures | Result | Bar | Holds |\n| --- | --- | --- | --- | --- |");
}

pub fn row(measure: &str, figures: &str, result: f64, unit: &str, bar: Bar) {
    let (bar, holds) = match bar {
        Bar::AtMost(most) => (format!("at most {most}"), result <= most),
        Bar::AtLeast(least) => (format!("at least {least}"), result >= least),
    };
    let decimals =
        if result < 10.0 && result.fract() != 0.0 { 2 } else { usize::from(result.fract() != 0.0) };
    let holds = if holds { "yes" } else { "**no**" };
    println!("| {measure} | {figures} | {result:.decimals$}{unit} | {bar}{unit} | {holds} |");
}

/// A row for how many times as long the first side takes as the second.
pub fn ratio_row(measure: &str, [first, second]: [Duration; 2], bar: Bar) {
    row(
        measure,
        &format!("{} against {}", time(first), time(second)),
        first.div_duration_f64(second),
        "×",
        bar,
    );
}

pub fn skipped(measure: &str, why: &str) {
    println!("| {measure} | not measured: {why} | | | |");
}
