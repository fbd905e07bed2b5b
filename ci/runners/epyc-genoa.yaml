# An example profile for a bare-metal EPYC 9004 (Zen 4) server with Linux 6.14 or later, run as root with
# --allow-host-changes. It was derived from the kernel's drivers, not from a real machine.
# Compare it with the output of `perfspec probe --emit-profile` on yours.
version: 1
class: epyc-genoa
provides:
  [perf_events, kernel_events, cpu_wide, raw_tracepoints, sys_admin, root, unprivileged_events, host_changes, x86_64,
   two_cpus, base_pages_4k, tsc_clock, thp, hugetlb, breakpoints, uprobes, kprobes, tracefs, cgroups, namespaces, bpf, overlayfs,
   hardware, precise, zen, ibs, ibs_all_modes, ibs_mode_filter, ibs_l3_filter, branch_stack,
   idt, clear_tracepoints, perf, ptrace, rdpmc, cpu_wide_rdpmc]
may_skip:
  - needs: ibs_latency_filter # it came with Zen 5
  # Only Intel's CPUs have these.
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
  # These depend on how the machine is set up.
  - needs: free_cycle_counter # unless the NMI watchdog is off
  - needs: hotplug # unless the run has --allow-hotplug
  - needs: newer_kernel
  - needs: newer_perf
  - needs: hazardous
