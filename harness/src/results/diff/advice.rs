//! What a reviewer needs to act on a cause: what is known about it, where to start, and the commands to run.

use super::across::archs_differ;
use super::{Cause, Change, Comparison, Effect, Subject, usage};
use crate::results::CaseResult;
use crate::results::invocation::{Flag, Invocation, only, spelled};
use crate::suite::snapshot::describe;
use crate::util::terminal::shell_line;
use perfspec_arch::Arch;
use perfspec_core::judge::{Known, Verdict};
use perfspec_core::needs::MachineFilter;
use perfspec_core::spec::{Bug, Commit};
use perfspec_records::text::unwrapped;
use std::path::Path;

/// The printed commands have this word where the user must put a link.
pub const LINK_PLACEHOLDER: &str = "URL";

/// One line of advice.
pub struct Advice {
    pub label: &'static str,
    pub text: String,
    /// Whether the text is a name or a command, and not a sentence.
    pub is_code: bool,
    pub link: Option<String>,
}

fn said(label: &'static str, text: Option<String>) -> Option<Advice> {
    Some(Advice { label, text: text?, is_code: false, link: None })
}

fn code(label: &'static str, text: Option<String>) -> Option<Advice> {
    Some(Advice { is_code: true, ..said(label, text)? })
}

fn linked(label: &'static str, link: Option<&String>) -> Option<Advice> {
    Some(Advice { link: link.cloned(), ..said(label, link.cloned())? })
}

fn of_bug(bug: &Bug) -> Vec<Option<Advice>> {
    let none_known = || bug.id.as_ref().map(|_| "none is known".to_owned());
    let commit = |label, commit: &Option<Commit>| {
        let advice = said(label, commit.as_ref().map(|own| own.0.clone()).or_else(none_known))?;
        Some(Advice { link: commit.as_ref().and_then(Commit::link), ..advice })
    };
    let links = [&bug.introduced_by, &bug.fixed_by].map(|commit| commit.as_ref().and_then(Commit::link));
    vec![
        said("trigger", bug.trigger.clone()),
        said("avoid it", bug.workaround.clone()),
        said("affects", (bug.on != MachineFilter::default()).then(|| describe(Some(&bug.on)))),
        commit("caused by", &bug.introduced_by),
        linked("report", bug.report.as_ref()).or_else(|| said("report", none_known())),
        commit("fixed by", &bug.fixed_by),
        linked("link", bug.link.as_ref().filter(|_| !links.contains(&bug.link) && bug.link != bug.report)),
    ]
}

impl Advice {
    /// Returns the text, followed by the link if it does not show that already.
    pub fn with_link(&self) -> String {
        let link = self.link.as_ref().filter(|link| !self.text.contains(*link));
        link.map_or_else(|| self.text.clone(), |link| format!("{} {link}", self.text))
    }
}

impl Comparison {
    /// Returns the lines that the opening has below a cause: what else it breaks, what may explain it, whom it touches,
    /// where it shows, and its waiver.
    pub(super) fn notes(&self, cause: &Cause) -> Vec<String> {
        let touching = usage::in_brief(&cause.uses);
        let apart = self.spread(&cause.on()).filter(|_| !cause.set_apart_by.is_empty());
        let apart = apart.map(|spread| format!("Only {spread}. {}", cause.set_apart_by.join("; ")));
        let waiver = cause.waiver.iter().map(|waiver| {
            let until = waiver.expires.map(|day| format!(" until {day}")).unwrap_or_default();
            format!("Waived for Linux {}{until}: {}", waiver.kernel, waiver.link)
        });
        let related =
            cause.description.related_bug.iter().filter(|_| !self.is_across_archs(cause)).map(|(effect, title)| {
                format!(
                    "It may follow from {} this known bug: {title}",
                    if *effect == Effect::Fix { "the fix of" } else { "the arrival of" }
                )
            });
        cause.other_promises().into_iter().chain(related).chain(touching).chain(apart).chain(waiver).collect()
    }

    /// Returns what is known about a cause. One that needs a decision also has the commands to run.
    pub(super) fn advice(&self, cause: &Cause) -> Vec<Advice> {
        let (smallest, in_common) = (cause.smallest(), &cause.description.in_common);
        let known = smallest.new.as_ref().and_then(|new| new.known.as_ref());
        let mut all = Vec::new();
        if cause.effect.needs_decision() {
            all.extend([
                code("id", Some(cause.id.clone())),
                code("smallest", smallest.is_of_case().then(|| smallest.name.clone())),
            ]);
        }
        if let Some(bug) = cause.bug() {
            all.push(said("promise", smallest.latest().and_then(|own| own.about.as_deref()).map(unwrapped)));
            all.extend(of_bug(bug));
        } else if let Some(Known::Failure { link }) = known {
            all.push(linked("link", Some(link)));
        }
        all.push(linked("waiver", cause.waiver.as_ref().map(|waiver| &waiver.link)));
        all.extend(cause.uses.iter().map(|own| said("used by", Some(own.sentence()))));
        if cause.effect.is_regression() {
            // No commit lies between two architectures.
            let has_history = !self.is_across_archs(cause);
            let can_shrink = has_history && (smallest.is_failure() || smallest.fits_snapshot());
            all.extend([
                said("in common", in_common.first().map(|_| in_common.join("; "))),
                said("runners", self.spread(&cause.on())),
                code("rerun", smallest.new.as_ref().and_then(|new| new.rerun.clone())),
                code("bisect", self.bisect(smallest).filter(|_| has_history)),
                code(
                    "shrink",
                    smallest.old.as_ref().zip(smallest.new.as_ref()).filter(|_| can_shrink).and_then(shrink),
                ),
                code("accept", self.accept(cause)),
            ]);
        }
        let if_it_varies = "if two runs on one kernel differ like this, give the spec `snapshot: shape`".to_owned();
        let is_own = smallest.new.as_ref().and_then(|new| new.invocation.as_ref()).is_some_and(|own| !own.is_builtin());
        all.push(said("hint", (cause.effect == Effect::Unasserted && is_own).then_some(if_it_varies)));
        // A pipeline fails on a runner's trouble, whether or not `diff` does.
        let can_waive = cause.effect.needs_decision() && smallest.subject != Subject::Trouble;
        all.push(code("waive", self.waive(cause).filter(|_| can_waive)));
        all.into_iter().flatten().collect()
    }

    fn is_across_archs(&self, cause: &Cause) -> bool {
        let pair = cause.smallest().on.first().map(|&index| &self.pairs[index]);
        pair.is_some_and(|pair| pair.old.as_ref().is_some_and(|old| archs_differ(&old.header, &pair.new.header)))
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
            "tree=$PWD; make -j$(nproc) {} && cd {} || exit 125; perfspec vm --kernel \"$tree\"{} --",
            make_arguments(Arch::named(&pair.new.header.machine.arch))?,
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

    /// Returns the `accept` command that makes the cause's failed cases pass, if it has any.
    fn accept(&self, cause: &Cause) -> Option<String> {
        let mut failures = cause.changes.iter().filter(|change| change.is_failure()).peekable();
        failures.peek()?;
        // A snapshot cannot excuse a failed expectation, but a known failure can.
        let class = self.headers_of(cause).into_iter().find_map(|header| header.runner.as_deref());
        let as_known =
            (!failures.all(Change::fits_snapshot)).then(|| Flag::with("known-failures", class.unwrap_or("PROFILE")));
        self.settling(cause, as_known.into_iter().collect())
    }

    fn waive(&self, cause: &Cause) -> Option<String> {
        let file = self.waiver_file.as_ref().map(|path| Flag::with("waivers", path.display()));
        self.settling(
            cause,
            file.into_iter().chain([Flag::switch("waive"), Flag::with("link", LINK_PLACEHOLDER)]).collect(),
        )
    }

    /// Returns an `accept` command. It repeats this comparison's filters, so that it settles only what was shown.
    /// There is none if some results are unfinished or damaged, because `accept` refuses those.
    fn settling(&self, cause: &Cause, own: Vec<Flag>) -> Option<String> {
        let folders = self.folders.as_ref().filter(|_| self.unusable.is_empty())?;
        let [old, new] = folders.each_ref().map(|folder| folder.to_string_lossy());
        let filters = self.filter.filters.iter().map(|text| Flag::with("filter", text));
        let excludes = self.filter.excludes.iter().map(|text| Flag::with("exclude", text));
        let flags =
            Vec::from_iter(filters.chain(excludes).chain(self.filter.exact.then(|| Flag::switch("exact"))).chain(own));
        Some(shell_line(["perfspec", "accept", &new, "--old", &old, "--cause", &cause.id]) + &spelled(&flags))
    }
}

/// Returns the arguments with which `make` builds a kernel's image for this architecture on this machine.
fn make_arguments(arch: Arch) -> Option<String> {
    let facts = arch.facts()?;
    let ["arch", folder, .., image] = Vec::from_iter(facts.image.in_tree.split('/'))[..] else { return None };
    let cross = format!("ARCH={folder} CROSS_COMPILE=${{CROSS_COMPILE:-{}-linux-gnu-}} ", facts.name);
    Some(if arch == Arch::native() { String::new() } else { cross } + image)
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
