about: An attr of a size that the kernel cannot take fails with E2BIG, and the kernel writes its own size back.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Fix+buffer+overflow+in+perf_copy_attr%28%29"]
hazardous_before: ["3.0"]

events:
  tiny: { event: dummy:u, size: 1, fails: E2BIG }
  short: { event: dummy:u, size: 63, fails: E2BIG }
  long: { event: dummy:u, size: 1 page + 1, fails: E2BIG }
  unknown_tail: { event: dummy:u, size: 512, bytes: { 256: [1] }, fails: E2BIG }
  last_byte: { event: dummy:u, size: 4096, bytes: { 4095: [1] }, fails: E2BIG }

expect:
  - attr: {}
    count: 5
    same: size
    all: { size: { all_of: [112..248, { multiple_of: 8 }] } }
