about: An inherited event can be mapped only if it is bound to a CPU.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Disallow+mmap%28%29+on+per-task+inherited+events"

events:
  any_cpu: { event: dummy:u, inherit: true, ring: none }
  one_cpu: { event: dummy:u, inherit: true, target: { task: main, cpus: [0] }, ring: 1 }

workload:
  - map_ring: { event: any_cpu, pages: 2, fails: EINVAL }
  - map_ring: { event: any_cpu, pages: 1, prot: r, fails: EINVAL }

expect:
  - { page: one_cpu, is: { data_size: 1 page } }

snapshot: none
