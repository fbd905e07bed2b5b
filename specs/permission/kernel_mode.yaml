about: An ordinary user is denied every way to look into the kernel.

events:
  both_modes: { event: minor-faults, fails: EACCES }
  kernel_only: { event: minor-faults:k, fails: EACCES }
  timer: { event: cpu-clock, period: 1000000, fails: EACCES }
  physical: { event: minor-faults:u, period: 1, sample: [phys_addr], fails: EACCES }
  kernel_branches: { event: dummy:u, sample: [branch_stack], branch_sample_type: [any, kernel], fails: EACCES }
  host_branches: { event: dummy:u, sample: [branch_stack], branch_sample_type: [any, hv], fails: EACCES }
  namespaces: { event: dummy:u, track: [namespaces], fails: EACCES }

workload:
  - drop_privilege
  - open: [both_modes, kernel_only, timer, physical, kernel_branches, host_branches, namespaces]
