//! Probes for this process's privileges, and the remedies when the kernel denies something.

use super::capability::State::{Absent, Broken, NotPermitted};
use super::capability::{Obstacle, Probed};
use super::folder::keyed;
use super::{Machine, sys};
use nix::errno::Errno;
use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
use perfspec_core::needs::{Capability, Missing, privileges};
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::sample;

const CAP_SETUID: u32 = 7;
const CAP_IPC_LOCK: u32 = 14;
const CAP_SYS_ADMIN: u32 = 21;
const CAP_PERFMON: u32 = 38;

pub(super) const AS_ROOT: &str = "run as root, or under `perfspec vm`";
const SECCOMP_REMEDY: &str = "allow perf_event_open in the filter (Docker: `--cap-add PERFMON`), or use `perfspec vm`";
pub(super) const HOST_CHANGE_REMEDY: &str = "run as root with `--allow-host-changes`, or under `perfspec vm`";

pub(super) struct Credentials {
    root: bool,
    /// The effective capabilities. The mask is 0 in a user namespace, because perf ignores capabilities held there.
    capabilities: u64,
    seccomp: bool,
}

impl Machine {
    fn credentials(&self) -> &Credentials {
        self.credentials.get_or_init(|| {
            let status = self.root.read("proc/self/status").unwrap_or_default();
            let whole_map = |map: String| map.split_whitespace().eq(["0", "0", "4294967295"]);
            let on_host = self.root.read("proc/self/uid_map").is_none_or(whole_map);
            let effective = keyed(&status, "CapEff").and_then(|hex| u64::from_str_radix(hex, 16).ok());
            Credentials {
                root: on_host && keyed(&status, "Uid").and_then(|ids| ids.split_whitespace().nth(1)) == Some("0"),
                capabilities: effective.filter(|_| on_host).unwrap_or(0),
                seccomp: keyed(&status, "Seccomp") == Some("2"),
            }
        })
    }

    fn capable(&self, capability: u32) -> bool {
        self.credentials().capabilities >> capability & 1 == 1
    }

    /// Whether this process is exempt from `perf_event_paranoid` levels up to 2.
    pub fn privileged(&self) -> bool {
        self.capable(CAP_SYS_ADMIN) || self.capable(CAP_PERFMON)
    }

    fn paranoid(&self) -> Option<i64> {
        self.root.read("proc/sys/kernel/perf_event_paranoid")?.parse().ok()
    }

    /// Returns how many bytes of ring buffers, control pages included, this user may map at once. `None` means no
    /// limit.
    pub fn ring_allowance(&self) -> Option<u64> {
        let (locked, _) = getrlimit(Resource::RLIMIT_MEMLOCK).ok()?;
        if self.capable(CAP_IPC_LOCK) || locked == RLIM_INFINITY || self.paranoid()? < 0 {
            return None;
        }
        Some(locked.saturating_add(self.sysctl("perf_event_mlock_kb")? * 1024 * self.online_cpus().len() as u64))
    }

    /// Explains why opening this attr gave `EACCES` or `EPERM`. Returns `None` if nothing on this machine explains the
    /// denial, in which case the case must fail and not skip.
    pub fn denied(&self, event: &Attr, cpu_wide: bool) -> Option<Missing> {
        let is = |pmu: &str| self.pmu(pmu).is_some_and(|pmu| pmu.number == event.get(attr::TYPE));
        let mut suspects = vec![Capability::PerfEvents];
        if is("uprobe") {
            suspects.push(Capability::Uprobes);
        }
        if is("kprobe") {
            suspects.push(Capability::Kprobes);
        }
        suspects.extend(privileges(event, cpu_wide).into_iter().rev());
        // Only newer kernels require this privilege for kernel callchains when the event excludes kernel mode, so the
        // plan does not check for it in advance.
        if event.get(attr::SAMPLE_TYPE) & sample::CALLCHAIN != 0 && !event.has(attr::EXCLUDE_CALLCHAIN_KERNEL) {
            suspects.push(Capability::KernelEvents);
        }
        let missing = suspects.into_iter().find_map(|suspect| self.require(suspect).err());
        let unexplained = || Some(self.unexplained_denial()).filter(|obstacle| obstacle.state != Broken);
        missing.or_else(|| Some(unexplained()?.of(Capability::Privilege)))
    }

    /// Returns the reason to skip a case in which some other system call was denied, if there is one. `expects_errno`
    /// means that the spec names the errno that the call must return.
    pub fn denied_call(&self, what: &str, expects_errno: bool) -> Option<Missing> {
        let remedy = match self.lockdown() {
            _ if !self.capable(CAP_SYS_ADMIN) || (!expects_errno && !(0..CAP_PERFMON).all(|one| self.capable(one))) => {
                "run as root with every Linux capability (`capsh --print` shows yours), outside any container that \
                 filters this call"
                    .to_owned()
            }
            Some(obstacle) if !expects_errno => obstacle.remedy,
            None if !expects_errno && self.credentials().seccomp => "run outside the seccomp filter".to_owned(),
            _ => return None,
        };
        Some(Missing::new(Capability::Privilege, what, remedy))
    }

    /// Returns an obstacle if the kernel is in confidentiality lockdown, which hides kernel state even from root.
    pub(super) fn lockdown(&self) -> Option<Obstacle> {
        let by_switch = self.root.choice("sys/kernel/security/lockdown").is_some_and(|mode| mode == "confidentiality");
        let command_line = self.root.read("proc/cmdline").unwrap_or_default();
        let by_boot = command_line.split_whitespace().any(|word| word == "lockdown=confidentiality");
        (by_switch || by_boot).then(|| {
            NotPermitted.because(
                "the kernel is locked down for confidentiality",
                "boot with `lockdown=integrity`, or use `perfspec vm`",
            )
        })
    }

    pub(super) fn unexplained_denial(&self) -> Obstacle {
        match self.lockdown() {
            Some(obstacle) if self.privileged() => obstacle,
            _ if self.capable(CAP_SYS_ADMIN) => Broken.because(
                "the kernel denied the event despite CAP_SYS_ADMIN",
                "look for a kernel bug or a security module's policy; the cases that need this capability will fail",
            ),
            _ if self.privileged() => NotPermitted.because("the kernel denied the event despite CAP_PERFMON", AS_ROOT),
            _ => NotPermitted.because("the kernel denied the event to an ordinary user", AS_ROOT),
        }
    }

    /// Explains a denial of something that `perf_event_paranoid` allows up to `level`.
    pub(super) fn denial_above(&self, level: i64) -> Obstacle {
        match self.paranoid() {
            Some(paranoid) if paranoid > level && !self.privileged() => NotPermitted.because(
                format!("kernel.perf_event_paranoid is {paranoid}"),
                format!("run as root, or `sudo sysctl kernel.perf_event_paranoid={level}`"),
            ),
            _ => self.unexplained_denial(),
        }
    }

    /// Tries to open the event. Only a denial counts as an obstacle. Any other error is a kernel bug, which the cases
    /// should report as failures.
    fn permitted(&self, event: Attr, cpu_wide: bool, level: i64) -> Probed {
        self.probe(Capability::PerfEvents)?;
        match self.try_open(&[event], cpu_wide) {
            Err(Errno::EACCES | Errno::EPERM) => Err(self.denial_above(level)),
            _ => Ok(()),
        }
    }
}

pub fn perf_events(machine: &Machine) -> Probed {
    let Err(errno @ (Errno::ENOSYS | Errno::EACCES | Errno::EPERM)) = machine.try_open(&[sys::dummy()], false) else {
        return Ok(());
    };
    let too_paranoid = |level| level > 2 && errno == Errno::EACCES && !machine.capable(CAP_SYS_ADMIN);
    Err(match machine.paranoid() {
        None if errno == Errno::ENOSYS => {
            Absent.because("this kernel has no perf events", "use a kernel built with CONFIG_PERF_EVENTS")
        }
        Some(level) if too_paranoid(level) => NotPermitted.because(
            format!("kernel.perf_event_paranoid is {level}, which denies every event without CAP_SYS_ADMIN"),
            "run as root, or `sudo sysctl kernel.perf_event_paranoid=2`",
        ),
        _ if machine.credentials().seccomp => {
            NotPermitted.because(format!("a seccomp filter refuses perf_event_open with {errno:?}"), SECCOMP_REMEDY)
        }
        _ => NotPermitted.because(
            format!("a security module or a sandbox refuses perf_event_open with {errno:?}"),
            "allow perf events in its policy, or use `perfspec vm`",
        ),
    })
}

pub fn kernel_events(machine: &Machine) -> Probed {
    let mut event = sys::dummy();
    event.set(attr::EXCLUDE_KERNEL, 0);
    machine.permitted(event, false, 1)
}

pub fn cpu_wide(machine: &Machine) -> Probed {
    machine.permitted(sys::dummy(), true, 0)
}

pub fn raw_tracepoints(machine: &Machine) -> Probed {
    machine.probe(Capability::PerfEvents)?;
    if machine.privileged() || machine.paranoid() < Some(0) { Ok(()) } else { Err(machine.denial_above(-1)) }
}

pub fn sys_admin(machine: &Machine) -> Probed {
    NotPermitted.unless(machine.capable(CAP_SYS_ADMIN), "perfspec is running without CAP_SYS_ADMIN", AS_ROOT)
}

pub fn root(machine: &Machine) -> Probed {
    NotPermitted.unless(
        machine.credentials().root && machine.capable(CAP_SETUID),
        "the current user is not root",
        AS_ROOT,
    )
}

pub fn unprivileged_events(machine: &Machine) -> Probed {
    machine.probe(Capability::PerfEvents)?;
    match machine.paranoid() {
        Some(level) if level != 2 && machine.probe(Capability::HostChanges).is_err() => Err(NotPermitted.because(
            format!("kernel.perf_event_paranoid is {level}, not 2"),
            format!("`sudo sysctl kernel.perf_event_paranoid=2`, or {HOST_CHANGE_REMEDY}"),
        )),
        _ => Ok(()),
    }
}

pub fn host_changes(machine: &Machine) -> Probed {
    NotPermitted.unless(
        machine.allow_host_changes,
        "this run is not allowed to change the host's settings",
        HOST_CHANGE_REMEDY,
    )?;
    machine.probe(Capability::Root)?;
    machine.probe(Capability::SysAdmin)
}

pub fn seccomp(machine: &Machine) -> Probed {
    let has_filters = machine.root.has("proc/sys/kernel/seccomp/actions_avail");
    super::probes::built(has_filters, "seccomp filters", "CONFIG_SECCOMP_FILTER")?;
    NotPermitted.unless(
        !machine.credentials().seccomp,
        "the run is already under a seccomp filter, which rules out strict mode",
        "run outside the filter (Docker: `--security-opt seccomp=unconfined`), or use `perfspec vm`",
    )
}
