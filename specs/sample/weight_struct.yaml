about: A software event's weight struct is one word of zeroes.
since: "5.12"

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr, weight_struct, data_src] }

workload:
  - map: { name: heap, size: 2 pages }
  - touch: heap

expect:
  - { samples: faults, count: 2, all: { length: 32, weight: 0, var2_w: 0, var3_w: 0, data_src: "> 0" } }

snapshot: none
