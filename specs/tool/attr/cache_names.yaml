about: The name of a cache event gives its cache, operation and result, whether or not the machine can count it.

recorder: >-
  perf stat -x, -e faults:u,L1-dcache-load-misses:u,L1-icache-prefetches:u,LLC-store-misses:u,dTLB-stores:u
  -e iTLB-loads:u,node-prefetch-misses:u,r1a8:u -- <workload>

workload: [yield: {}]

# On a hybrid CPU, the upper half of `config` is the type of the PMU, which is 4 for the big cores.
expect:
  - opens: { type: 3, config: [0x10000, 0x400010000] }
  - opens: { type: 3, config: [0x201, 0x400000201] }
  - opens: { type: 3, config: [0x10102, 0x400010102] }
  - opens: { type: 3, config: [0x103, 0x400000103] }
  - opens: { type: 3, config: [0x4, 0x400000004] }
  - opens: { type: 3, config: [0x10206, 0x400010206] }
  - opens: { type: 4, config: 0x1a8 }
    all: { exclude_kernel: true }
