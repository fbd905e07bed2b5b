# The lab kernel (ci/lab) under `perfspec vm --pmu-model snow-ridge`.
version: 1
class: lab-snow-ridge
provides:
  [perf_events, kernel_events, cpu_wide, raw_tracepoints, sys_admin, root, unprivileged_events, host_changes, x86_64,
   two_cpus, base_pages_4k, tsc_clock, thp, hugetlb, breakpoints, uprobes, kprobes, tracefs, cgroups, namespaces, bpf,
   hotplug, idt, clear_tracepoints, perf, ptrace, rdpmc, cpu_wide_rdpmc, free_cycle_counter,
   hardware, precise, pebs, pebs_time, adaptive_pebs, branch_stack, lbr_call_stack, intel_pt, pebs_via_pt]
may_skip:
  # This CPU does not have these features.
  - needs: zen
  - needs: ibs
  - needs: counter_snapshots
  - needs: pebs_collisions
  - needs: fixed_pebs
  - needs: pebs_latencies
  - needs: retire_latency
  - needs: mem_loads
  - needs: mem_stores
  - needs: "pmu:cpu_core"
  - needs: "event:mem-loads"
  - needs: "event:slots"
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
