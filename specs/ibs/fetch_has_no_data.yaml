about: The sample of a fetch has no data address, source or weight, and its page is that of the code.

events:
  sampled: { event: ibs_fetch//, period: 100_000, sample: [ip, addr, data_src, weight, code_page_size, raw] }

workload:
  - map: { name: text, size: 1 page, code: true }
  - zigzag: { loops: 4_000_000, in: text }

expect:
  - samples: { event: sampled, ip: text }
    count: ">= 5"
    all: { addr: 0, mem: absent, weight: 0, code_page_size: 1 page }
    any: { ibs_fetch.phys_addr: "> 0" }
