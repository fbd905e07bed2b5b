about: perf script prints the frames of a callchain at the addresses that they had in the process.
use: shared.yaml

# On AArch64 a term takes the place of -g, which would bring in the bug of callchains/leaf_caller.yaml.
per_arch:
  x86_64: { option: -g, term: "" }
  aarch64: { option: "", term: ",call-graph=fp" }

known_bug:
  bug: perf-script-callchain-prints-offsets
  replaces: [whole]
  expect:
    - printed: { by: lines, addr: heap }
      all: { callchain: { each: 1 page..2 pages } }

recorder: perf record --no-bpf-event -e page-faults/name=faults${arch.term}/u -c 1 -d ${arch.option} -- <workload>
readers:
  lines: perf script -F addr,ip,sym,symoff,dso
  # For each frame, this prints how far its address less its offset is from the start of its function, within a page.
  starts:
    - sh
    - -c
    - |
      <perf> script -F ip,sym,symoff --dsos lib | while read -r ip place; do
        case $place in
          touch+*) start=<text+touch> ;;
          frame1+*) start=<text+frame1> ;;
          frame2+*) start=<text+frame2> ;;
          frame3+*) start=<text+frame3> ;;
          *) continue ;;
        esac
        echo "${place%+*} $(((0x$ip - ${place#*+} - start) % 4096))"
      done

workload:
  - map: { name: heap, size: 2 pages }
  - map: { <<: $code, name: text, file: lib, linked_at: 0x41000, symbols: true }
  - touch: { region: heap, depth: 3, in: text }

expect:
  - printed: { by: lines, addr: heap }
    count: 2
    all: { callchain: { each: text } }
  - { printed: lines, name: whole, agrees: true }
  - printed: starts
    count: 8
    cycle: [line: touch 0, line: frame3 0, line: frame2 0, line: frame1 0]
