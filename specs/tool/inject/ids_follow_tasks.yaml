about: A sample earns a build id for the file that its task had at that address at that time, whoever mapped it.
requires: [two_cpus]

definitions:
  - &code { size: 1 page, offset: 1 page, code: true, populate: true, symbols: true }

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -B --no-buildid-mmap -p <main>
readers:
  piped: sh -c '<perf> inject -i perf.data > plain.pipe'
  to_file: sh -c '<perf> inject -b -i perf.data -o ids.data && <perf> buildid-list -i ids.data | sort'
  pipes: sh -c 'cat plain.pipe | <perf> inject -b | <perf> buildid-list -i - | sort'

setup:
  - map: { name: heap, size: 4 pages }
workload:
  # perf copies one CPU's ring after another, so the file has these two samples before their mappings.
  - migrate: 1
  - map: { <<: *code, name: one, file: first, build_id: "1111111111111111111111111111111111111101" }
  - migrate: 0
  - touch: { region: heap, size: 1 page, in: one }
  - migrate: 1
  - map: { <<: *code, name: two, at: one, file: second, build_id: "2222222222222222222222222222222222222202" }
  - migrate: 0
  - touch: { region: heap+1 page, size: 1 page, in: two }
  # This file has the address only after the last sample there.
  - map: { <<: *code, name: last, at: one, file: unused, build_id: "5555555555555555555555555555555555555505" }
  # Only a child process runs the third file, and only another thread runs the fourth.
  - map: { <<: *code, name: three, file: third, build_id: "3333333333333333333333333333333333333303" }
  - fork: { name: child, steps: [touch: { region: heap+2 pages, size: 1 page, in: three }] }
  - wait: child
  - map: { <<: *code, name: four, file: fourth, build_id: "4444444444444444444444444444444444444404" }
  - thread: { name: helper, steps: [touch: { region: heap+3 pages, in: four }] }
  - wait: helper

expect:
  - printed: { by: [to_file, pipes], line: ["*/first", "*/second", "*/third", "*/fourth", "*/unused"] }
    each: by
    groups: 2
    sequence:
      - line: "1111111111111111111111111111111111111101 */first"
      - line: "2222222222222222222222222222222222222202 */second"
      - line: "3333333333333333333333333333333333333303 */third"
      - line: "4444444444444444444444444444444444444404 */fourth"
