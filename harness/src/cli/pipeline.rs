//! The files that `init --ci` writes.

use anyhow::{Result, ensure};
use perfspec_records::text::listed;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Service {
    Github,
    Gitlab,
    /// A playbook for machines that are reached by ssh
    Ansible,
    /// A plan for tmt and Testing Farm
    Tmt,
    /// A suite for LTP's test runner
    Kirk,
    /// A test definition for LAVA
    Lava,
}

/// A file's path in the user's repository, and its text.
type File = (&'static str, &'static str);

/// Lists files of the `pipelines` folder, which keep their relative paths below the folder that is given first.
macro_rules! files {
    ($to:literal: $($path:literal),+) => {
        [$((concat!($to, $path), include_str!(concat!("../../pipelines/", $path)))),+]
    };
}

const BUILD: [File; 1] = files!("ci/pipelines/": "build-static");
const FLEET: [File; 5] = files!("ci/pipelines/": "boot-kernel", "run-suite", "runner-job", "review", "review-fleet");
const LAB: [File; 1] = files!("ci/pipelines/": "get-perfspec");
const ANSIBLE: [File; 12] = files!("ci/":
    "ansible/perfspec.yml",
    "ansible/inventory.yml",
    "ansible/roles/perfspec/defaults/main.yml",
    "ansible/roles/perfspec/vars/main.yml",
    "ansible/roles/perfspec/tasks/main.yml",
    "ansible/roles/perfspec/tasks/attempt.yml",
    "ansible/roles/perfspec/tasks/fetch.yml",
    "ansible/roles/perfspec/tasks/look.yml",
    "ansible/roles/perfspec/tasks/prepare.yml",
    "ansible/roles/perfspec/tasks/review.yml",
    "ansible/roles/perfspec/tasks/trouble.yml",
    "ansible/roles/perfspec/tasks/wait.yml"
);
const GITHUB: [File; 2] = [
    (".github/workflows/perfspec.yml", include_str!("../../pipelines/github-actions.yml")),
    (".github/workflows/perfspec-runner.yml", include_str!("../../pipelines/github-runner.yml")),
];
const GITLAB_TOP: &str = ".gitlab-ci.yml";
const GITLAB_CHILD: &str = "ci/pipelines/gitlab-ci.yml";
const GITLAB_TRIGGER: &str = include_str!("../../pipelines/gitlab-trigger.yml");
const GITLAB: [File; 2] = [(GITLAB_CHILD, include_str!("../../pipelines/gitlab-ci.yml")), (GITLAB_TOP, GITLAB_TRIGGER)];

/// Whether the user has this file with another text.
pub fn differs((path, text): &File) -> bool {
    std::fs::read(path).is_ok_and(|own| own != text.as_bytes())
}

/// Whether the user has a GitLab pipeline of their own, which must then trigger ours.
fn has_gitlab_pipeline() -> bool {
    std::fs::read(GITLAB_TOP).is_ok_and(|text| !text.starts_with(b"# perfspec"))
}

impl Service {
    pub fn files(self) -> Vec<File> {
        let (own, scripts): (&[File], &[File]) = match self {
            Service::Github => (&GITHUB, &FLEET),
            Service::Gitlab if has_gitlab_pipeline() => (&GITLAB[..1], &FLEET),
            Service::Gitlab => (&GITLAB, &FLEET),
            Service::Ansible => (&ANSIBLE, &FLEET),
            Service::Tmt => (&files!("ci/": "tmt/perfspec.fmf", "tmt/run"), &LAB),
            Service::Kirk => (&files!("ci/": "kirk/install", "kirk/perfspec-case"), &LAB),
            Service::Lava => (&files!("ci/": "lava/perfspec.yaml", "lava/run"), &LAB),
        };
        let root_of_tree = (self == Service::Tmt).then_some((".fmf/version", "1\n"));
        [own, scripts, &BUILD].concat().into_iter().chain(root_of_tree).collect()
    }

    /// Refuses to add scripts beside others that differ from this release's, because the scripts call each other.
    pub fn check_scripts(self) -> Result<()> {
        let files = self.files();
        let scripts = || FLEET.iter().filter(|script| files.contains(script));
        let other = Vec::from_iter(scripts().filter(|script| differs(script)).map(|(path, _)| *path));
        ensure!(
            other.is_empty() || scripts().all(|(path, _)| Path::new(path).exists()),
            "the new pipeline would not work with your {}; move the folder ci/pipelines and the old pipeline's file away, \
             run this again, and then copy your own changes over",
            listed(&other)
        );
        Ok(())
    }

    pub fn next_steps(self) -> String {
        let then = match self {
            Service::Github => "list your runners in the repository variable PERFSPEC_RUNNERS".to_owned(),
            Service::Gitlab if has_gitlab_pipeline() => {
                format!("list your runners in {GITLAB_CHILD}, and add these lines to {GITLAB_TOP}:\n\n{GITLAB_TRIGGER}")
            }
            Service::Gitlab => format!("list your runners in {GITLAB_CHILD}"),
            Service::Ansible => "make sure that git ignores /perfspec, /fleet and /baselines. List your runners in \
                ci/ansible/inventory.yml,\nrun ci/pipelines/build-static, and make the first baseline:\n  ansible-playbook -i ci/ansible/inventory.yml ci/ansible/perfspec.yml -e perfspec_accept=yes"
                .to_owned(),
            Service::Tmt => "serve the output of ci/pipelines/build-static, and run the plan:\n  tmt run --all --environment \
                PERFSPEC_URL=URL plan --name /ci/tmt/perfspec"
                .to_owned(),
            Service::Kirk => "run ci/pipelines/build-static, and on the machine under test:\n  ci/kirk/install /opt/ltp && \
                kirk --run-suite perfspec"
                .to_owned(),
            Service::Lava => "serve the output of ci/pipelines/build-static, and add ci/lava/perfspec.yaml to a job, with \
                the parameter PERFSPEC_URL"
                .to_owned(),
        };
        let lock = if Path::new("Cargo.lock").exists() { "" } else { " (`cargo generate-lockfile` writes it)" };
        let end = if then.contains('\n') { "" } else { "." };
        format!("The pipeline builds the perfspec that Cargo.lock pins, so commit that file{lock}.\nThen {then}{end}")
    }
}
