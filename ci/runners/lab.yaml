# The lab kernel (ci/lab) under `perfspec vm`, with no PMU model.
version: 1
class: lab
provides:
  [perf_events, kernel_events, cpu_wide, raw_tracepoints, sys_admin, root, unprivileged_events, host_changes, x86_64,
   two_cpus, base_pages_4k, tsc_clock, thp, hugetlb, breakpoints, uprobes, kprobes, tracefs, cgroups, namespaces, bpf,
   hotplug, idt, clear_tracepoints, perf, ptrace]
may_skip:
  - needs: hardware
  - needs: precise
  - needs: pebs
  - needs: pebs_collisions
  - needs: pebs_time
  - needs: fixed_pebs
  - needs: adaptive_pebs
  - needs: pebs_latencies
  - needs: retire_latency
  - needs: mem_loads
  - needs: mem_stores
  - needs: branch_stack
  - needs: lbr_call_stack
  - needs: intel_pt
  - needs: pebs_via_pt
  - needs: "pmu:cpu_core"
  - needs: "event:ftrace:function"
  - needs: ia32
  - needs: seccomp
  - needs: overlayfs
  - needs: scratch_folder # the guest has no disk
  - needs: newer_kernel
  - needs: newer_perf
  - { needs: program, cases: "tool::*" } # the guest has no compiler
  - needs: hazardous
