# An example profile for a bare-metal Sapphire Rapids server, run as root with --allow-host-changes.
# It was derived from the kernel's drivers, not from a real machine.
# Compare it with the output of `perfspec probe --emit-profile` on yours.
version: 1
class: sapphire-rapids
provides:
  [perf_events, kernel_events, cpu_wide, raw_tracepoints, sys_admin, root, unprivileged_events, host_changes, x86_64,
   two_cpus, base_pages_4k, tsc_clock, thp, hugetlb, breakpoints, uprobes, kprobes, tracefs, cgroups, namespaces, bpf, overlayfs,
   hardware, precise, pebs, pebs_time, adaptive_pebs, pebs_latencies, mem_loads, mem_stores, branch_stack, lbr_call_stack,
   intel_pt, idt, clear_tracepoints, perf, ptrace, rdpmc, cpu_wide_rdpmc]
may_skip:
  - needs: zen
  - needs: ibs
  - needs: counter_snapshots
  - needs: pebs_via_pt # only some Atom cores have it
  - needs: pebs_collisions
  - needs: fixed_pebs
  - needs: retire_latency
  - needs: "pmu:cpu_core"
  - needs: free_cycle_counter # unless the NMI watchdog is off
  - needs: hotplug # unless the run has --allow-hotplug
  - needs: newer_kernel
  - needs: newer_perf
  - needs: hazardous
