about: At perf_event_paranoid 1, an ordinary user may look into the kernel, but still not watch a CPU.

sysctl: { perf_event_paranoid: 1 }

events:
  both_modes: minor-faults
  physical: { event: minor-faults:u, period: 1, sample: [phys_addr] }
  cpu: { event: minor-faults:u, target: { cpus: [0] }, fails: EACCES }
  namespaces: { event: dummy:u, track: [namespaces], fails: EACCES }
  # Only an administrator may set a breakpoint in the kernel.
  kernel_address: { event: "mem:0xffffc00000000000/8:w", fails: EPERM }

workload:
  - drop_privilege
  - open: [both_modes, physical, cpu, namespaces, kernel_address]
