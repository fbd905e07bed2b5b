about: The raw data of a branch says that it was taken and where it went.
use: shared.yaml

events:
  sampled: { <<: $ops, sample: [ip, raw] }

workload:
  - spin: { loops: 20_000_000 }

expect:
  # A CPU that fuses the loop's two instructions reports the branch at the first one's address.
  - samples: { event: sampled, ip: spin, ibs_op: { brn_taken: true, microcode: false } }
    count: ">= 5"
    all: { ibs_op: { br_target: spin.loop, return: false, ld_op: false, st_op: false } }
