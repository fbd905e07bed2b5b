about: At perf_event_paranoid 1, an ordinary user may look into the kernel, but still not watch a CPU.

sysctl: { perf_event_paranoid: 1 }

# AArch64 has no breakpoints on kernel addresses for a single task, and refuses one before it asks for privilege.
per_arch:
  x86_64: { refusal: EPERM }
  aarch64: { refusal: EINVAL }

events:
  both_modes: minor-faults
  physical: { event: minor-faults:u, period: 1, sample: [phys_addr] }
  cpu: { event: minor-faults:u, target: { cpus: [0] }, fails: EACCES }
  namespaces: { event: dummy:u, track: [namespaces], fails: EACCES }
  # Only an administrator may set a breakpoint in the kernel.
  kernel_address: { event: "mem:0xffffc00000000000/8:w", fails: $arch.refusal }

workload:
  - drop_privilege
  - open: [both_modes, physical, cpu, namespaces, kernel_address]
