about: The raw data of a fetch holds the capabilities and four registers, and its address is the sample's ip.
use: shared.yaml
requires: [hardware, ibs, zen] # earlier CPUs have other registers

matrix:
  random: { plain: 0, randomised: 1 }

events:
  sampled: { event: "ibs_fetch/rand_en=${random}/", period: 100_000, sample: [ip, raw] }

workload:
  - $work

expect:
  - samples: sampled
    count: ">= 5"
    all: { raw.length: 36, exact_ip: true, ip: ibs_fetch.lin_addr, ibs_fetch: { en: true, val: true, rand_en: $random } }
  - samples: sampled
    all: { raw.u64@28: "<= 0xffff" } # the last register holds only a latency
