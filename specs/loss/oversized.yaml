about: A sample that is as large as its ring is lost, and one a word smaller is delivered.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+ring_buffer+perf_output_space%28%29+boundary+calculation"
since: "6.0"
requires: [base_pages_4k] # no sample is as large as a ring of 64K
hazardous_before: ["3.13"]

definitions:
  - &dumps { period: 1, sample: [stack_user], read: [lost], ring: { pages: 1, drain: manual } }

events:
  fits: { <<: *dumps, event: page-faults:u, sample_stack_user: 4064 }
  too_large: { <<: *dumps, event: minor-faults:u, sample_stack_user: 4072 }

workload:
  - map: { name: heap, size: 1 page }
  - touch: heap

expect:
  - { samples: fits, is: { length: 4088 } }
  - { counter: fits, is: { value: 1, lost: 0 } }
  - { samples: too_large, count: 0 }
  - { counter: too_large, is: { value: 1, lost: 1 } }

snapshot: none
