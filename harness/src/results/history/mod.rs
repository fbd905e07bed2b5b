//! A history follows many runs in time: when each failure began and how often it happens, and how each measure moved.

mod failures;
pub mod html;
pub mod report;
mod trends;

use super::{Stored, find, is_folder, migrate};
use crate::suite::CaseFilter;
use crate::util::files::is_hidden;
use anyhow::{Result, ensure};
use failures::{Failures, Streak};
use perfspec_records::text::counted;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use trends::{Trend, Trends};

pub struct History {
    /// The points in time, with the oldest first.
    points: Vec<Point>,
    streaks: Vec<Streak>,
    trends: Vec<Trend>,
    /// The cases that no longer run, by the last point at which they did.
    stopped: BTreeMap<usize, Vec<String>>,
    pub warnings: Vec<String>,
    /// Whether some results of the last point could not be used, so that today's state is not known.
    pub ends_unusable: bool,
}

/// One run of one machine, or of a whole fleet.
#[derive(serde::Serialize)]
struct Point {
    folder: String,
    /// When its first runner began, in seconds since 1970.
    started: Option<u64>,
    kernels: BTreeSet<String>,
}

impl Point {
    /// Describes the point, as in `nightly/12 (2027-01-12, Linux 6.12.9)`.
    fn describe(&self) -> String {
        let time = self.started.and_then(|seconds| chrono::DateTime::from_timestamp(seconds.try_into().ok()?, 0));
        let day = time.map(|time| format!("{}, ", time.date_naive())).unwrap_or_default();
        let kernels = Vec::from_iter(self.kernels.iter().map(String::as_str));
        let kernels = if kernels.is_empty() {
            "no usable results".to_owned()
        } else {
            format!("Linux {}", kernels.join(" and "))
        };
        format!("{} ({day}{kernels})", self.folder)
    }
}

impl History {
    /// Each folder is one point in time. If only one is given, the folders in it are.
    pub fn of(folders: &[PathBuf], filter: &CaseFilter) -> Result<History> {
        let found = in_order(folders)?;
        ensure!(
            found.len() > 1,
            "a history needs at least two runs; give a result folder for each, or the folder that has them"
        );
        let (mut failures, mut trends) = (Failures::new(found.len()), Trends::default());
        let (mut points, mut unusable, mut ends_unusable, mut has_cases) = (Vec::new(), Vec::new(), false, false);
        let mut hosts = Vec::new();
        for (index, (mut point, runners)) in found.into_iter().enumerate() {
            ends_unusable = false;
            for stored in runners {
                match stored.read_finished() {
                    Ok(run) => {
                        hosts.push(run.header.machine.identity.host.clone());
                        point.kernels.insert(run.header.machine.kernel.clone());
                        failures.add_log(index, &run, filter);
                        for mut case in run.cases.into_iter().filter(|case| filter.matches(&case.name)) {
                            has_cases = true;
                            if case.is_bad() {
                                migrate::describe(&mut case);
                            }
                            trends.add(index, &run.label, &case);
                            failures.add(index, &run.label, case);
                        }
                    }
                    Err(error) => {
                        unusable.push(format!("{error:#}"));
                        ends_unusable = true;
                    }
                }
            }
            points.push(point);
        }
        ensure!(has_cases || !unusable.is_empty(), "these results have no case that the filters match");
        let is_fleet = folders.len() == 1 && HashSet::<&String>::from_iter(hosts.iter().flatten()).len() == hosts.len();
        let as_fleet = "each run is from another host; if the folder is one run of a fleet, give a folder for each run";
        let warnings = unusable.into_iter().chain(is_fleet.then(|| as_fleet.to_owned())).collect();
        // Results that cannot be used do not show which cases still run.
        let stopped = if ends_unusable { BTreeMap::new() } else { failures.stopped() };
        Ok(History { points, streaks: failures.finish(), trends: trends.finish(), stopped, warnings, ends_unusable })
    }

    /// Whether a case still fails, or a measure is worse than it was.
    pub fn is_bad(&self) -> bool {
        self.streaks.iter().any(Streak::is_open) || self.trends.iter().any(Trend::is_worse)
    }

    fn headline(&self) -> String {
        let failing = self.streaks.iter().filter(|streak| streak.is_open()).map(|streak| streak.cases.len()).sum();
        let worse = self.trends.iter().filter(|trend| trend.is_worse()).count();
        format!(
            "{}: {} failing, {} worse or perhaps worse",
            counted(self.points.len(), "run"),
            counted(failing, "case"),
            counted(worse, "measure")
        )
    }
}

/// Returns the points with their runners, sorted by when they began.
fn in_order(given: &[PathBuf]) -> Result<Vec<(Point, Vec<Stored>)>> {
    let mut folders = given.to_vec();
    if let [only] = given
        && !is_folder(only)
    {
        let tops =
            find(only)?.into_iter().filter_map(|stored| Some(only.join(Path::new(&stored.label).iter().next()?)));
        folders = Vec::from_iter(BTreeSet::from_iter(tops.filter(|path| !is_hidden(path))));
    }
    // A shell sorts `run-10` before `run-2`. Any other order is the user's own.
    if folders.is_sorted() {
        alphanumeric_sort::sort_path_slice(&mut folders);
    }
    let mut seen = HashSet::new();
    folders.retain(|folder| seen.insert(folder.canonicalize().unwrap_or(folder.clone())));
    let mut points = Vec::new();
    for folder in folders {
        let runners = find(&folder)?;
        let started = runners.iter().filter_map(Stored::started).min();
        points.push((
            Point { folder: folder.components().as_path().display().to_string(), started, kernels: BTreeSet::new() },
            runners,
        ));
    }
    if points.iter().all(|(point, _)| point.started.is_some()) {
        points.sort_by_key(|(point, _)| point.started);
    }
    Ok(points)
}
