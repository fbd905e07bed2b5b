about: A precise sample reports the size of the page that its instruction is in.
since: "5.11"
requires: [pebs]

events:
  precise: { event: "cycles:upp", period: 200_003, sample: [ip, code_page_size] }

setup:
  - map: { name: text, size: 16K, code: true }

workload:
  - spin: { loops: 10_000_000, in: text }

expect:
  - samples: { event: precise, ip: text }
    count: ">= 10"
    all: { code_page_size: 4K }

snapshot: shape
