about: A probe cannot be deleted while an event uses it, and the event goes on.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fuprobes%3A+Fail+to+unregister+if+probe+event+files+are+in+use"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fkprobes%3A+Fail+to+unregister+if+probe+event+files+are+in+use"
hazardous_before: ["3.11"]

# The probe is deleted by name, which would also match another run's probe.
alone: true

matrix:
  kind:
    uprobe: { at: "uprobe:alpha", file: uprobe_events }
    kprobe: { at: "kprobe:sys_getsid", file: kprobe_events }

probes:
  perfspec_in_use: { at: [$kind.at] }

events:
  hits: "perfspec:perfspec_in_use"

workload:
  # These calls mount tracefs without a mount point, and open the list of probes for appending.
  - syscall: { call: fsopen, args: [{ text: tracefs }, 0], name: context }
  - syscall: { call: fsconfig, args: [{ result: context }, 6, 0, 0, 0] }
  - syscall: { call: fsmount, args: [{ result: context }, 0, 0], name: tracefs }
  - syscall: { call: openat, args: [{ result: tracefs }, { text: $kind.file }, 0x401], name: list }
  - syscall: { call: write, args: [{ result: list }, { text: "-:perfspec_in_use\n" }, 18], fails: EBUSY }
  - call: alpha
  - syscall: { call: getsid, args: [0] }

expect:
  - { counter: hits, is: { value: 1 } }
