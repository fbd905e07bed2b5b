//! Keeps secrets on a kernel's command line out of results, because results get shared.
//!
//! No list could name every parameter that holds a password, so a value is hidden unless it is known to be harmless. No
//! hash of a hidden value is kept either, because a short password could be guessed from its hash.

use perfspec_core::judge::Outcome;
use perfspec_records::text::matches_pattern;
use std::sync::LazyLock;

pub const HIDDEN: &str = "(hidden)";

/// These parameters affect perf events or the boot, and their values only select among the kernel's own options.
const HARMLESS: &str = "acpi amd_iommu amd_pstate apic cgroup_disable cgroup_enable cgroup_no_v1 clearcpuid clocksource \
    console cpufreq.* cpuidle.* crashkernel default_hugepagesz fred gather_data_sampling hugepages hugepagesz ibt idle \
    indirect_target_selection intel_idle.* intel_iommu intel_pstate iommu irqaffinity isolcpus kasan kasan.* kfence.* \
    kvm.* kvm_amd.* kvm_intel.* l1tf lockdown log_buf_len lsm maxcpus mds mem memmap mitigations mmio_stale_data \
    nmi_watchdog nohz_full nosmt nr_cpus numa numa_balancing oops panic pci possible_cpus preempt processor.* pti \
    rcu_nocbs rcupdate.* rcutree.* rdinit reg_file_data_sampling retbleed rootfstype security setcpuid slab_debug \
    slub_debug spec_rstack_overflow spec_store_bypass_disable spectre_* split_lock_detect srbds sysctl.kernel.kptr_restrict \
    sysctl.kernel.perf_* sysctl.vm.* thp_anon thp_shmem trace_buf_size trace_clock trace_event transparent_hugepage* tsc \
    tsc_early_khz tsx tsx_async_abort vdso vsyscall watchdog_thresh workqueue.*";
/// A word or a number of this length at most, such as `on` or `force`, is too short to be a secret.
const LONGEST_SWITCH: usize = 5;
/// If a parameter's name contains one of these words, its value is hidden however short it is.
const SECRET_WORDS: [&str; 7] = ["pass", "pw", "key", "pin", "token", "secret", "cred"];

/// Returns a kernel's command line with the names of its parameters, and only the values that are harmless.
pub fn without_secrets(line: &str) -> String {
    Vec::from_iter(censored(line).into_iter().map(|(_, shown)| shown)).join(" ")
}

/// The strings that [`without_secrets`] hides in one command line, each with its replacement.
pub struct Secrets(Vec<(String, String)>);

impl Secrets {
    pub fn of(line: &str) -> Secrets {
        /// A shorter value is hidden only together with its name, because it could appear in a report by coincidence.
        const SHORTEST_ALONE: usize = 6;
        let (words, mut hidden) = (censored(line), Vec::new());
        for (word, shown) in words.iter().filter(|(word, shown)| word != shown) {
            let value = word.split_once('=').map_or(*word, |(_, value)| value).trim_matches(['"', '\'']);
            if word.contains('=') || word.len() >= SHORTEST_ALONE {
                // The kernel removes the quotes before it prints a parameter.
                hidden.extend([(*word).to_owned(), word.replace('"', "")].map(|word| (word, shown.clone())));
            }
            hidden.extend((value.len() >= SHORTEST_ALONE).then(|| (value.to_owned(), HIDDEN.to_owned())));
        }
        // A short argument for init is recognised only as part of the whole text from `--` on.
        let for_init = Vec::from_iter(words.iter().map(|(word, _)| *word).skip_while(|word| *word != "--")).join(" ");
        hidden.extend((for_init.len() > "--".len()).then(|| (for_init.clone(), without_secrets(&for_init))));
        hidden.sort_by_key(|(secret, _)| std::cmp::Reverse(secret.len()));
        Secrets(hidden)
    }

    /// Returns the secrets on the running kernel's command line.
    pub fn own() -> &'static Secrets {
        static OWN: LazyLock<Secrets> = LazyLock::new(|| {
            Secrets::of(&String::from_utf8_lossy(&std::fs::read("/proc/cmdline").unwrap_or_default()))
        });
        &OWN
    }

    /// Hides the secrets in a text, such as the output of a console or a program.
    pub fn scrub(&self, text: &mut String) {
        for (secret, shown) in &self.0 {
            if text.contains(secret) {
                *text = text.replace(secret, shown);
            }
        }
    }

    /// Hides the secrets in all of an outcome's messages. The transcript is left alone, because it is compared with a
    /// snapshot.
    pub fn scrub_outcome(&self, outcome: &mut Outcome) {
        let Outcome { reason, details, notes, failures, .. } = outcome;
        let of_failures = failures.iter_mut().flat_map(|failure| {
            [&mut failure.message].into_iter().chain(failure.seen.as_mut().map(|seen| &mut seen.text))
        });
        reason.iter_mut().chain([details]).chain(notes).chain(of_failures).for_each(|text| self.scrub(text));
    }
}

/// Returns each word of the line, with the text that may be shown for it.
fn censored(line: &str) -> Vec<(&str, String)> {
    let mut is_for_init = false;
    let censor = |word| {
        let shown = if is_for_init { HIDDEN.to_owned() } else { shown(word) };
        is_for_init |= word == "--";
        (word, shown)
    };
    words(line).map(censor).collect()
}

/// Splits at each space outside quotes. The kernel knows only double quotes, but programs that read the line know both.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut open = None;
    let ends_word = move |symbol: char| {
        match open {
            None if matches!(symbol, '"' | '\'') => open = Some(symbol),
            Some(quote) if quote == symbol => open = None,
            _ => {}
        }
        open.is_none() && symbol.is_whitespace()
    };
    line.split(ends_word).filter(|word| !word.is_empty())
}

fn shown(word: &str) -> String {
    let is_made_of = |text: &str, signs: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c));
    let Some((name, value)) = word.split_once('=') else {
        // A switch is made of lower-case words, unlike a token. Some switches that turn a feature off have a digit,
        // such as `no5lvl`.
        let is_of_name =
            |c: char| c.is_ascii_lowercase() || "_-.".contains(c) || (c.is_ascii_digit() && word.starts_with("no"));
        return if word.len() <= 32 && word.chars().all(is_of_name) { word } else { HIDDEN }.to_owned();
    };
    // A token in base 64 ends with `=`.
    if !is_made_of(name, "_-.")
        || value.trim_matches('=').is_empty() && name.contains(|c: char| !c.is_ascii_lowercase())
    {
        return HIDDEN.to_owned();
    }
    let plain = name.to_lowercase().replace('-', "_");
    let is_listed =
        HARMLESS.split(' ').any(|pattern| matches_pattern(pattern, &plain)) && is_made_of(value, "_-+.,:=/*");
    let is_short = value.len() <= LONGEST_SWITCH && is_made_of(value, "-");
    let is_harmless =
        (is_listed || is_short) && !SECRET_WORDS.iter().any(|part| plain.replace("bypass", "").contains(part));
    if is_harmless { word.to_owned() } else { format!("{name}={HIDDEN}") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use perfspec_core::judge::{Failure, FailureKey};

    const SECRETS: &str = "rd.iscsi.password=s3cr3t1 pin=123 anything=s3cr3t2 inst.ks=https://me:s3cr3t3@host/ks?a=b \
        a=\"s3cr3t4 words\" \"b=s3cr3t5 words\" c='s3cr3t6 words' Xs3cr3t7 czNjcjN0OA== console=me:s3cr3t9@host -- words";

    #[test]
    fn what_tunes_the_kernel_stays() {
        let line = "ro quiet nosmt no5lvl console=ttyS0,115200 isolcpus=domain,2-5 spec_store_bypass_disable=seccomp \
            kvm-intel.enable_pmu=N transparent_hugepage=madvise vendor.feature=12 other=off";
        assert_eq!(without_secrets(line), line);
    }

    #[test]
    fn every_other_value_goes_and_its_name_stays() {
        let shown = without_secrets(&format!("nosmt {SECRETS}"));
        let wanted = "nosmt rd.iscsi.password=? pin=? anything=? inst.ks=? a=? ? c=? ? ? console=? -- ?";
        assert_eq!(shown, wanted.replace('?', HIDDEN));
        assert_eq!(without_secrets(&shown), shown);
    }

    #[test]
    fn a_console_repeats_no_secret() {
        let mut shown =
            format!("Command line: nosmt {SECRETS}\nUnknown: {}\nbad value s3cr3t2", SECRETS.replace('"', ""));
        Secrets::of(SECRETS).scrub(&mut shown);
        assert!(shown.starts_with("Command line: nosmt rd.iscsi.password="), "{shown}");
        assert!(["s3cr3t", "words", "123", "czNj"].iter().all(|secret| !shown.contains(secret)), "{shown}");
    }

    #[test]
    fn an_outcome_repeats_no_secret_and_keeps_its_numbers() {
        let text = "there were 3 of s3cr3t1, under pin=123 -- 3";
        let failure = Failure::new(FailureKey::KernelLost, text).comparing("one", text);
        let mut outcome = Outcome { details: text.into(), notes: vec![text.into()], ..Outcome::failed(failure) };
        Secrets::of("password=s3cr3t1 pin=123 -- 3").scrub_outcome(&mut outcome);
        assert_eq!(outcome.details, "there were 3 of ?, under pin=? -- ?".replace('?', HIDDEN));
        assert!(!format!("{outcome:?}").contains("s3cr3t"), "{outcome:?}");
    }
}
