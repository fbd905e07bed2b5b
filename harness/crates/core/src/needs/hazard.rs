//! Which kernels a spec can crash or hang.

use super::KernelVersion;
use std::cmp::Ordering;
use std::fmt;

/// A spec with this tag runs only with `--hazardous`, unless it has a [`Hazard`] that is fixed in the running kernel.
pub const HAZARDOUS_TAG: &str = "hazardous";

/// The releases that fixed a crash, a hang or a memory error which a spec can trigger. A release with two numbers is a
/// mainline release, and covers all later releases too. A release with three numbers covers the rest of its stable
/// series.
///
/// There is no lower bound, because vendors backport features to older kernels together with their bugs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard(pub Vec<KernelVersion>);

impl Hazard {
    /// Whether `release`, as `uname -r` prints it, proves that the kernel has the fix. A distribution's `6.1.0-50`
    /// proves no more than 6.1.0, and a release candidate may predate the fixes of its release.
    pub fn is_fixed_in(&self, release: &str) -> bool {
        let kernel = KernelVersion::of_release(release);
        let is_candidate = release.split("rc").skip(1).any(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
        self.0.iter().any(|fix| {
            let is_mainline = *fix == fix.series();
            let is_late_enough = match kernel.cmp(&KernelVersion::of_release(&fix.to_string())) {
                Ordering::Less => false,
                Ordering::Equal => !is_candidate,
                Ordering::Greater => true,
            };
            is_late_enough && (is_mainline || kernel.series() == fix.series())
        })
    }
}

impl fmt::Display for Hazard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(KernelVersion::to_string).collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_is_safe_only_if_its_release_shows_the_fix() {
        let hazard = Hazard(["6.1.191", "6.12.108", "7.3"].map(|release| release.parse().unwrap()).into());
        for fixed in ["6.1.191", "6.12.117+deb13-amd64", "7.3.0", "7.3.0-1-generic", "7.3.1-rc1", "7.4.0-rc1", "8.0"] {
            assert!(hazard.is_fixed_in(fixed), "{fixed}");
        }
        let vendors = ["6.1.0-55-cloud-amd64", "5.14.0-503.el9.x86_64", "6.12.0-55.el10.x86_64", "4.18.0-553.el8"];
        let candidates = ["7.3.0-rc2", "7.3.0-0.rc2.fc45.x86_64", "6.12.108-rc1"];
        for unsure in ["6.12.107", "6.13.12", "6.2", "7.2.12", "", "custom"].iter().chain(&vendors).chain(&candidates) {
            assert!(!hazard.is_fixed_in(unsure), "{unsure}");
        }
    }
}
