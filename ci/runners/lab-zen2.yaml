# The lab kernel (ci/lab) under `perfspec vm --pmu-model zen2`.
version: 1
class: lab-zen2
provides:
  [perf_events, kernel_events, cpu_wide, raw_tracepoints, sys_admin, root, unprivileged_events, host_changes, x86_64,
   two_cpus, base_pages_4k, tsc_clock, thp, hugetlb, breakpoints, uprobes, kprobes, tracefs, cgroups, namespaces, bpf,
   hotplug, idt, clear_tracepoints, perf, ptrace, rdpmc, cpu_wide_rdpmc, free_cycle_counter,
   hardware, precise, zen, ibs, ibs_all_modes]
may_skip:
  # This CPU does not have these features.
  - needs: branch_stack
  - needs: ibs_l3_filter
  - needs: ibs_latency_filter
  - needs: pebs
  - needs: pebs_collisions
  - needs: pebs_time
  - needs: fixed_pebs
  - needs: adaptive_pebs
  - needs: pebs_latencies
  - needs: retire_latency
  - needs: mem_loads
  - needs: mem_stores
  - needs: lbr_call_stack
  - needs: intel_pt
  - needs: pebs_via_pt
  - needs: "pmu:cpu_core"
  - needs: "event:slots"
  - needs: "event:topdown-retiring"
  # Linux 6.12 lacks this. On a kernel that should have it, its cases fail and do not skip.
  - needs: ibs_mode_filter
  # These skips do not depend on the CPU.
  - needs: "event:ftrace:function"
  - needs: ia32
  - needs: seccomp
  - needs: overlayfs
  - needs: scratch_folder # the guest has no disk
  - needs: newer_kernel
  - needs: newer_perf
  - { needs: program, cases: "tool::*" } # the guest has no compiler
  - needs: hazardous
