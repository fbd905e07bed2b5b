//! What a reviewer needs to act on a cause: where to start, and the commands to run.

use super::{Cause, Change, Comparison, Effect};
use crate::results::CaseResult;
use crate::results::invocation::{Flag, Invocation, only, spelled};
use crate::util::terminal::shell_line;
use perfspec_core::judge::Verdict;
use std::path::Path;

impl Comparison {
    /// Returns the advice as pairs of a label and a text. Only a regression has advice.
    pub fn advice(&self, cause: &Cause) -> Vec<(&'static str, String)> {
        if cause.effect != Effect::Regression {
            return Vec::new();
        }
        let smallest = self.smallest(cause);
        let acceptable = self.changes_of(cause).any(|change| change.can_be_accepted());
        let lines = [
            ("id", Some(cause.id.clone())),
            ("smallest", Some(smallest.name.clone())),
            ("in common", Some(cause.in_common.join("; ")).filter(|text| !text.is_empty())),
            ("runners", self.spread(&cause.on)),
            ("rerun", smallest.new.as_ref().and_then(|new| new.rerun.clone())),
            ("bisect", self.bisect(smallest)),
            ("shrink", smallest.old.as_ref().zip(smallest.new.as_ref()).filter(|_| acceptable).and_then(shrink)),
            ("accept", self.accept(cause).filter(|_| acceptable)),
        ];
        lines.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }

    /// Returns a `git bisect run` command for the kernel's source tree. The command runs the case with the new run's
    /// options and from the same folder, because snapshots, profiles and programs are found from there.
    fn bisect(&self, change: &Change) -> Option<String> {
        let (new, pair) = (change.new.as_ref()?, &self.pairs[*change.on.first()?]);
        let mut invocation = new.invocation.clone().filter(|invocation| !invocation.has("from"))?;
        // The kernel's release changes from commit to commit.
        invocation.options.retain(|flag| flag.name != "expect-kernel");
        // Results from another machine may name a folder that does not exist here. The current folder is used then.
        let ran_in = Path::new(&pair.new.header.directory);
        let folder = if ran_in.is_dir() { ran_in.to_owned() } else { std::env::current_dir().ok()? };
        let start = format!(
            "tree=$PWD; make -j$(nproc) bzImage && cd {} || exit 125; perfspec vm --kernel \"$tree\"{} --",
            shell_line([&*folder.to_string_lossy()]),
            spelled(invocation.guest.iter().flat_map(|guest| &guest.options))
        );
        let passed_before = change.old.as_ref().is_none_or(|old| old.verdict == Verdict::Pass);
        let script = if passed_before && change.measure.is_none() && !new.failures.is_empty() && new.lacks.is_none() {
            format!("{start} {} --bisect", invocation.run(&new.name))
        } else {
            // The verdict alone does not tell the two kernels apart, so each commit is compared with the old result.
            if !invocation.has("no-snapshots") {
                invocation.options.push(Flag::switch("no-snapshots"));
            }
            let old = std::path::absolute(self.folders.as_ref()?[0].join(&pair.old.as_ref()?.label)).ok()?;
            let (old, out) = (shell_line([&*old.to_string_lossy()]), "\"$tree/bisected\"");
            let (run, case) = (invocation.run(&new.name), spelled(&only(&new.name)));
            format!("{start} {run} --out {out}; perfspec diff {old} {out}{case} --bisect")
        };
        Some(shell_line(["git", "bisect", "run", "sh", "-c", &script]))
    }

    /// Returns the `accept` command. It repeats this comparison's filters, so that the cause has the same cases there.
    fn accept(&self, cause: &Cause) -> Option<String> {
        let [old, new] = self.folders.as_ref()?.each_ref().map(|folder| folder.to_string_lossy());
        let filters = self.filter.filters.iter().map(|text| Flag::with("filter", text));
        let excludes = self.filter.excludes.iter().map(|text| Flag::with("exclude", text));
        let mut flags = Vec::from_iter(filters.chain(excludes).chain(self.filter.exact.then(|| Flag::switch("exact"))));
        // A snapshot cannot excuse a failed expectation, but a known failure can.
        if self.changes_of(cause).flat_map(|change| &change.new).all(|new| new.expectations != Verdict::Pass) {
            let class = self.headers_of(cause).find_map(|header| header.runner.as_deref());
            flags.push(Flag::with("known-failures", class.unwrap_or("PROFILE")));
        }
        Some(shell_line(["perfspec", "accept", &new, "--old", &old, "--cause", &cause.id]) + &spelled(&flags))
    }
}

/// Returns a `shrink` command, if both kernels ran under `vm` with options that one command can reproduce.
fn shrink((old, new): (&CaseResult, &CaseResult)) -> Option<String> {
    let invocation: &Invocation = new.invocation.as_ref()?;
    let (old_guest, new_guest) = (old.invocation.as_ref()?.guest.as_ref()?, invocation.guest.as_ref()?);
    let mut options = vec![Flag::with("kernel", &old_guest.kernel), Flag::with("kernel", &new_guest.kernel)];
    for flag in &new_guest.options {
        let is_own = flag.name == "append" && !old_guest.options.contains(flag);
        options.push(if is_own { Flag { name: "append-to-last".to_owned(), ..flag.clone() } } else { flag.clone() });
    }
    if old_guest.options.iter().any(|flag| flag.name == "append" && !options.contains(flag)) {
        return None;
    }
    let (argument, file) = (invocation.specs.first()?, new.spec.as_ref()?.to_string_lossy());
    // A case's name may depend on the folder that its spec was found through.
    let is_one_of_several = invocation.is_builtin() || new.name.contains('[');
    let spec = if is_one_of_several { argument.into() } else { file };
    let case = if is_one_of_several { spelled(&only(&new.name)) } else { String::new() };
    Some(format!("perfspec vm{} -- shrink {}{case}", spelled(&options), shell_line([&*spec])))
}
