about: From Zen 4 on, reference cycles and stalls of the front end have their own events, and stalls of the back end have none.
requires: [hardware, zen, branch_stack, "linux:6.9"] # `branch_stack` limits this spec to Zen 4 and later

# These are given by number, so that a kernel which lacks one fails the case and does not skip it.
events:
  raw_reference: "cpu/event=0x120,umask=1/uD"
  reference: { type: 0, config: 9, exclude_kernel: true, group: raw_reference }
  raw_front_end: { event: "cpu/event=0xa9/u", group: raw_reference }
  front_end: { type: 0, config: 7, exclude_kernel: true, group: raw_reference }
  back_end: { type: 0, config: 8, exclude_kernel: true, fails: ENOENT }

workload:
  - zigzag: { loops: 4_000_000 }

expect:
  - { counter: reference, is: { value: { all_of: ["> 0", 98% * raw_reference.value..102% * raw_reference.value] } } }
  - { counter: front_end, is: { value: { all_of: ["> 0", 98% * raw_front_end.value..102% * raw_front_end.value] } } }

snapshot: none
