about: A name, a mapping or a task that one CPU reports applies to exactly the later samples of another CPU.
use: shared.yaml
requires: [two_cpus]

matrix:
  form:
    file: { options: "" }
    pipe: { options: -o - }
    compressed: { options: -z }
    compressed_pipe: { options: -z -o - }
    folder: { options: --threads -z }

# perf copies one CPU's ring after another, so the file has these records in quite another order.
recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic --sample-cpu ${form.options}
  -- <workload>
readers:
  lines: perf script -i <input> -F comm,pid,tid,cpu,time,ip,sym,dso --ns
  all: perf script -i <input> -F comm,pid,tid,time --ns --show-task-events --show-mmap-events
  top: perf report -i <input> -n --sort comm,cpu,dso,symbol

workload:
  - map: { name: heap, size: 32 pages }
  - migrate: 1
  - rename: one
  - map: { <<: $code, name: text, file: first, symbols: { step1: touch } }
  - migrate: 0
  - touch: { region: heap, size: 1 page, in: text }
  - migrate: 1
  - touch: { region: heap+1 page, size: 1 page, in: text }
  - rename: two
  - map: { <<: $code, name: text2, at: text, file: second, symbols: { step2: touch } }
  - migrate: 0
  - touch: { region: heap+2 pages, size: 3 pages, in: text2 }
  - rename: three
  - map: { <<: $code, name: text3, at: text, file: third, symbols: { step3: touch } }
  - migrate: 1
  - touch: { region: heap+5 pages, size: 4 pages, in: text3 }
  # The thread starts and ends on one CPU, and has its samples on the other.
  - thread: { name: worker, steps: [migrate: 0, touch: { region: heap+9 pages, size: 5 pages, in: text3 }, migrate: 1] }
  - wait: worker
  - thread: { name: helper, steps: [touch: { region: heap+14 pages, size: 6 pages, in: text3 }, migrate: 0] }
  - wait: helper
  - migrate: 0
  - rename: four
  - map: { <<: $code, name: text4, at: text, file: fourth, symbols: { step4: touch } }
  - migrate: 1
  - touch: { region: heap+20 pages, size: 7 pages, in: text4 }

expect:
  - printed: { by: lines, ip: text }
    sequence:
      - { task: main, comm: one, symbol: step1, dso: first, times: 2 }
      - { task: main, comm: two, symbol: step2, dso: second, times: 3 }
      - { task: main, comm: three, symbol: step3, dso: third, times: 4 }
      - { task: worker, comm: three, symbol: step3, dso: third, times: 5 }
      - { task: helper, comm: three, symbol: step3, dso: third, times: 6 }
      - { task: main, comm: four, symbol: step4, dso: fourth, times: 7 }
  - { printed: lines, increasing: time, agrees: true }
  - { printed: all, increasing: time }
  - { printed: { by: all, type: SAMPLE }, agrees: true }
  - { printed: top, agrees: true }
  - { printed: { by: top, comm: three, symbol: step3 }, count: 2, sum: { samples: 15 } }
  - { messages: { line: "*out of order*" }, count: 0 }
