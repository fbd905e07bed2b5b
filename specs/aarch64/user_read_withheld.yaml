about: The control page names no counter unless the event asks for that and perf_user_access allows it.
since: "5.17"
requires: [aarch64]
sysctl: { perf_user_access: $without.sysctl }

matrix:
  without:
    term: { sysctl: 1, config1: 0, offered: false }
    sysctl: { sysctl: 0, config1: 2, offered: true } # bit 1 is the term `rdpmc`

events:
  work: { event: instructions:uD, config1: $without.config1, ring: 1 }

workload:
  - map: { name: page, event: work, size: 2 pages }
  - spin: { loops: 100_000 }
  - read_page: { region: page, name: direct }

expect:
  - { page: work, is: { cap_user_rdpmc: $without.offered } }
  - { reads: direct, is: { index: 0 } }

snapshot: none
