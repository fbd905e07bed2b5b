//! Reads a test run's settings from the environment, since a test binary cannot take the flags of `run`.

use crate::host::tool::named_perf;
use crate::results::Folder;
use crate::results::invocation::Invocation;
use crate::run::Job;
use crate::suite::{Profile, SpecFile};
use crate::util::environment::{
    self, ALLOW_HOST_CHANGES, ALLOW_HOTPLUG, EXPECT_KERNEL, HAZARDOUS, OUT, PERF, RESUME, RUNNER,
};
use anyhow::{Result, anyhow, ensure};
use std::env;
use std::path::PathBuf;

pub fn job(specs: Vec<SpecFile>) -> Result<Job> {
    Ok(Job {
        profile: profile()?,
        allow_host_changes: environment::switch(ALLOW_HOST_CHANGES)?,
        allow_hotplug: environment::switch(ALLOW_HOTPLUG)?,
        hazardous: environment::switch(HAZARDOUS)?,
        perf: perf()?,
        expected_kernel: environment::text(EXPECT_KERNEL),
        is_stored: out().is_some(),
        ..Job::new(specs)
    })
}

pub fn out() -> Option<PathBuf> {
    path(OUT)
}

/// Whether the run in the result folder is to be resumed.
pub fn resumes() -> Result<bool> {
    let resumes = environment::switch(RESUME)?;
    ensure!(!resumes || out().is_some(), "{RESUME} needs {OUT}, which names the result folder of the run that died");
    ensure!(
        !resumes || !is_under_nextest(),
        "{RESUME} does not work under nextest, which cannot run some cases first and alone; resume with `cargo test`"
    );
    Ok(resumes)
}

pub fn claim_out(job: &Job, resumes: bool) -> Result<Option<Folder>> {
    let Some(path) = out() else { return Ok(None) };
    let inputs = job.inputs();
    if resumes { Folder::claim_to_resume(&path, &inputs) } else { Folder::claim(&path, nextest_run(), &inputs) }
        .map(Some)
}

/// Returns the id of the nextest run that this process belongs to. Such a process runs one test, or lists them all.
fn nextest_run() -> Option<String> {
    environment::text("NEXTEST_RUN_ID")
}

pub fn is_under_nextest() -> bool {
    environment::text("NEXTEST").is_some()
}

pub fn invocation(test_name: &str, job: &Job) -> Invocation {
    let options = job.flags(environment::text(RUNNER).as_deref());
    Invocation { cargo_test: Some(test_name.to_owned()), options, ..Invocation::default() }
}

/// Replaces the flags of `run` in a message with the matching environment variables.
pub fn with_variables(text: &str) -> String {
    text.replace("with `--allow-host-changes`", &format!("with {ALLOW_HOST_CHANGES}=1"))
        .replace("with `--allow-hotplug`", &format!("with {ALLOW_HOTPLUG}=1"))
        .replace("with --perf", &format!("with {PERF}"))
        .replace("pass --hazardous", &format!("set {HAZARDOUS}=1"))
}

fn perf() -> Result<Option<PathBuf>> {
    let named =
        environment::text(PERF).and_then(|name| if name.contains('/') { path(PERF) } else { Some(name.into()) });
    named.map(|name| named_perf(&name).map_err(|error| anyhow!(error.to_string().replace("--perf", PERF)))).transpose()
}

fn profile() -> Result<Option<Profile>> {
    let file = path(RUNNER).filter(|path| path.is_file()).map(|path| path.display().to_string());
    file.or(environment::text(RUNNER)).as_deref().map(Profile::load).transpose()
}

/// Returns a path from the environment, relative to `PWD`. cargo starts a test in its package's folder, but `PWD` is
/// still the user's folder.
fn path(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    Some(env::var_os("PWD").map(PathBuf::from).filter(|folder| folder.is_dir()).unwrap_or_default().join(value))
}
