about: Each filter of perf script keeps exactly the matching samples, and several filters keep what matches them all.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers:
  comm: perf script -F tid,addr --comms work
  comms: perf script -F tid,addr -c worker,kid
  list: sh -c 'printf "work\nkid\n" > names'
  comms_from_file: perf script -F tid,addr -c file://names
  process: perf script -F tid,addr --pid <main>
  processes: perf script -F tid,addr --pid <child>,<second>
  not_a_process: perf script -F tid,addr --pid <worker>
  thread: perf script -F tid,addr --tid <main>
  threads: perf script -F tid,addr --tid <worker>,<child>
  file_name: perf script -F tid,addr --dsos lib
  paths: perf script -F tid,addr --dsos <lib>,<lib2>
  symbol: perf script -F tid,addr --symbols poke
  symbols: perf script -F tid,addr -S poke_more,store
  no_match: perf script -F tid,addr -S pok
  in_range: perf script -F tid,addr -S <text+load> --addr-range 128
  wide_range: perf script -F tid,addr -S <text+frame8> --addr-range 384
  below_range: perf script -F tid,addr -S <text+frame8> --addr-range 128
  together: perf script -F tid,addr --pid <main> --comms worker,kid --dsos lib,lib2 -S poke,store
  since: perf script -F tid,addr --time <first_mark>,
  until: perf script -F tid,addr --time ,<first_mark>
  during: perf script -F tid,addr --time <first_mark>,<second_mark>
  twice: perf script -F tid,addr --time "<start>,<first_mark> <second_mark>,<third_mark>"
  time_and_name: perf script -F tid,addr --time <first_mark>,<third_mark> -c work

workload:
  - map: { name: heap, size: 16 pages }
  - map: { <<: $code, name: text, file: lib, symbols: { poke: touch, peek: load } }
  - map: { <<: $code, name: text2, file: lib2, symbols: { poke_more: touch } }
  - touch: { region: heap, size: 1 page, in: text }
  - mark: first_mark
  - rename: work
  - load: { region: heap+1 page, in: text }
  - thread:
      name: worker
      steps:
        - touch: { region: heap+2 pages, size: 1 page, in: text2 }
        - rename: worker
        - touch: { region: heap+3 pages, size: 2 pages, in: text }
        - store: heap+5 pages
  - wait: worker
  - mark: second_mark
  - fork: { name: child, steps: [rename: kid, touch: { region: heap+6 pages, size: 1 page, in: text }, store: heap+7 pages] }
  - wait: child
  - mark: third_mark
  - fork: { name: second, steps: [touch: { region: heap+8 pages, size: 1 page, in: text2 }] }

expect:
  - { printed: comm, agrees: { comm: work } }
  - { printed: comms, agrees: { comm: [worker, kid] } }
  - { printed: comms_from_file, agrees: { comm: [work, kid] } }
  - { printed: process, agrees: { task: [main, worker] } }
  - { printed: processes, agrees: { task: [child, second] } }
  - { printed: thread, agrees: { task: main } }
  - { printed: threads, agrees: { task: [worker, child] } }
  - { printed: file_name, agrees: { dso: lib } }
  - { printed: paths, agrees: { dso: [lib, lib2] } }
  - { printed: symbol, agrees: { symbol: poke } }
  - { printed: symbols, agrees: { symbol: [poke_more, store] } }
  - { printed: { by: [not_a_process, no_match, below_range] }, count: 0 }
  - { printed: in_range, agrees: { symbol: peek } }
  - { printed: wide_range, agrees: { symbol: [poke, peek] } }
  - { printed: together, sequence: [{ addr: heap+3 pages }, { addr: heap+4 pages }] }
  - { printed: since, agrees: { time: ">= first_mark" } }
  - { printed: until, agrees: { time: "<= first_mark" } }
  - { printed: { by: during, addr: heap }, count: 5, first: { addr: heap+1 page }, stride: { addr: 1 page } }
  - { printed: { by: twice, addr: heap }, sequence: [{ addr: heap+0 }, { addr: heap+6 pages }, { addr: heap+7 pages }] }
  - { printed: { by: time_and_name, addr: heap }, sequence: [{ addr: heap+1 page }, { addr: heap+2 pages }] }
