about: A file that was replaced after the recording never lends its symbols, and the cache supplies the recorded ones.
use: shared.yaml

matrix:
  ids:
    cached: { options: "", symbol: original }
    not_cached: { options: -N, symbol: "[unknown]" }
    in_mappings: { options: --buildid-mmap -N, symbol: "[unknown]" }

since: "5.12"

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d ${ids.options} -- <workload>
# Readers run in this order, so some of them change the files for the next.
readers:
  before: $lines
  keep: sh -c 'mkdir -p "root$$(dirname <lib>)" && cp <lib> root<lib>'
  # The cache can hold a hard link, so the new file must not be written into the old one.
  replace: sh -c 'rm <lib> && cp <rebuilt> <lib>'
  replaced: $lines
  replaced_top: $top
  elsewhere: perf script -F addr,ip,sym,dso --symfs root
  remove: rm <lib>
  removed: $lines

workload:
  - map: { name: heap, size: 4 pages }
  - map:
      <<: $code
      name: text
      file: lib
      build_id: "00112233445566778899aabbccddeeff00112233"
      symbols: { original: touch }
  # The two ids differ only in their last byte.
  - map:
      <<: $code
      name: unused
      file: rebuilt
      build_id: "00112233445566778899aabbccddeeff00112234"
      symbols: { impostor: touch }
  - map: { <<: $code, name: short, file: md5, build_id: "0123456789abcdef0123456789abcdef", symbols: { id16: touch } }
  - touch: { region: heap, size: 2 pages, in: text }
  - touch: { region: heap+2 pages, size: 1 page, in: short }

expect:
  - { printed: { by: [before, elsewhere], ip: text }, count: 4, all: { symbol: original, dso: lib } }
  - { printed: { by: [replaced, removed], ip: text }, count: 4, all: { symbol: $ids.symbol, dso: lib } }
  - { printed: { by: replaced_top, dso: lib }, is: { symbol: $ids.symbol, samples: 2 } }
  - { printed: { by: before, ip: short }, is: { symbol: id16 } }
