about: An inherited event can be mapped only if it is bound to a CPU.

events:
  any_cpu: { event: dummy:u, inherit: true, ring: none }
  one_cpu: { event: dummy:u, inherit: true, target: { task: main, cpus: [0] }, ring: 1 }

workload:
  - map_ring: { event: any_cpu, pages: 2, fails: EINVAL }
  - map_ring: { event: any_cpu, pages: 1, prot: r, fails: EINVAL }

expect:
  - { page: one_cpu, is: { data_size: 4K } }

snapshot: none
