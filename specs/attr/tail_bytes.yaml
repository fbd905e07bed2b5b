about: One nonzero byte anywhere in the part of an attr that the kernel does not know gives E2BIG.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Fix+perf_copy_attr%28%29+pointer+arithmetic"]
hazardous_before: ["3.0"]

definitions: [&long { event: dummy:u, fails: E2BIG }]

events:
  byte_0: { <<: *long, size: 512, bytes: { 256: [1] } }
  byte_1: { <<: *long, size: 512, bytes: { 257: [1] } }
  byte_4: { <<: *long, size: 512, bytes: { 260: [1] } }
  byte_7: { <<: *long, size: 512, bytes: { 263: [0x80] } }
  second_word: { <<: *long, size: 512, bytes: { 264: [1] } }
  third_word: { <<: *long, size: 512, bytes: { 272: [1] } }
  middle: { <<: *long, size: 512, bytes: { 387: [1] } }
  last: { <<: *long, size: 512, bytes: { 511: [1] } }
  last_of_odd_size: { <<: *long, size: 259, bytes: { 258: [1] } }
  past_odd_size: { event: dummy:u, size: 259, bytes: { 259: [1] } }
