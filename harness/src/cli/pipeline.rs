//! The pipeline files that `init --ci` writes.

use std::path::Path;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Service {
    Github,
    Gitlab,
}

/// The scripts that both services run, each with its path.
pub const SCRIPTS: [(&str, &str); 4] = [
    ("ci/pipelines/build-static", include_str!("../../pipelines/build-static")),
    ("ci/pipelines/boot-kernel", include_str!("../../pipelines/boot-kernel")),
    ("ci/pipelines/run-suite", include_str!("../../pipelines/run-suite")),
    ("ci/pipelines/review", include_str!("../../pipelines/review")),
];

const GITLAB_TOP: &str = ".gitlab-ci.yml";
const GITLAB_JOBS: &str = include_str!("../../pipelines/gitlab-ci.yml");

impl Service {
    /// Returns the path and the text of the service's pipeline. If the user already has a GitLab pipeline, the path is
    /// a separate file for it to include.
    pub fn pipeline(self) -> (&'static str, &'static str) {
        let is_taken = || std::fs::read(GITLAB_TOP).is_ok_and(|text| !text.starts_with(b"# perfspec"));
        match self {
            Service::Github => (".github/workflows/perfspec.yml", include_str!("../../pipelines/github-actions.yml")),
            Service::Gitlab if is_taken() => ("ci/pipelines/gitlab-ci.yml", GITLAB_JOBS),
            Service::Gitlab => (GITLAB_TOP, GITLAB_JOBS),
        }
    }

    pub fn next_steps(self) -> String {
        let runners = match (self, self.pipeline().0) {
            (Service::Github, _) => "list your runners in the repository variable PERFSPEC_RUNNERS".to_owned(),
            (Service::Gitlab, GITLAB_TOP) => format!("list your runners in {GITLAB_TOP}"),
            (Service::Gitlab, path) => format!("list your runners in {path}, and include that from {GITLAB_TOP}"),
        };
        let lock = if Path::new("Cargo.lock").exists() { "" } else { " (`cargo generate-lockfile` writes it)" };
        format!("The pipeline builds the perfspec that Cargo.lock pins, so commit that file{lock}.\nThen {runners}.")
    }
}
