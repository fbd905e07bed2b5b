# The lab kernel (ci/lab) under `perfspec vm`, booted with its stand-in PMU.
version: 1
class: standin
provides:
  [perf_events, kernel_events, cpu_wide, raw_tracepoints, sys_admin, root, unprivileged_events, host_changes, x86_64,
   two_cpus, base_pages_4k, tsc_clock, thp, hugetlb, breakpoints, uprobes, kprobes, tracefs, cgroups, namespaces, bpf,
   hardware, precise, pebs, mem_loads, mem_stores, intel_pt, pebs_via_pt]
may_skip:
  - needs: branch_stack
  - needs: overlayfs
  - needs: scratch_folder # the guest has no disk
  - needs: newer_kernel
  - needs: hazardous
