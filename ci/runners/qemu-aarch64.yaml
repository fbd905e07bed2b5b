# An arm64 kernel under `perfspec vm`, with no PMU.
version: 1
class: qemu-aarch64
provides:
  [perf_events, kernel_events, cpu_wide, raw_tracepoints, sys_admin, root, unprivileged_events, host_changes, aarch64,
   tsc_clock, thp, hugetlb, breakpoints, four_watchpoints, uprobes, kprobes, tracefs, cgroups, namespaces, bpf, pointer_auth,
   clear_tracepoints, ptrace, two_cpus, hotplug]
may_skip:
  - needs: hardware
  - needs: precise
  - needs: branch_stack
  # No Arm machine has these.
  - needs: breakpoint_signals
  - needs: pebs
  - needs: pebs_time
  - needs: pebs_via_pt
  - needs: mem_loads
  - needs: mem_stores
  - needs: intel_pt
  - needs: "pmu:cpu_core"
  - needs: "pmu:msr"
  # These depend on the kernel or on the guest's files.
  - needs: base_pages_4k
  - needs: base_pages_16k
  - needs: base_pages_64k
  - needs: deferred_callchains
  - needs: "event:ftrace:function"
  - needs: seccomp
  - needs: overlayfs
  - needs: scratch_folder # the guest has no disk
  - needs: newer_kernel
  - needs: newer_perf
  - { needs: program, cases: "tool::*" } # the guest has no compiler
  - needs: hazardous
