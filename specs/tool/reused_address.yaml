about: perf sorts the records of mappings with the samples, so an address that is used again resolves to the file of its time.
requires: [two_cpus]

matrix:
  form:
    file: { output: perf.data }
    pipe: { output: "-" }

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -o ${form.output} -- <workload>
readers:
  lines: perf script -i <input> -F tid,time,ip,sym,dso
  top: perf report -i <input> -n --sort dso,symbol

# Each file is mapped on one CPU and run on the other, so neither ring alone has the right order.
workload:
  - map: { name: heap, size: 6 pages }
  - migrate: 0
  - map: { name: text, file: first, offset: 1 page, size: 1 page, code: true, populate: true, symbols: { early: touch } }
  - migrate: 1
  - touch: { region: heap, size: 1 page, in: text }
  - map: { name: again, at: text, file: second, offset: 1 page, size: 1 page, code: true, populate: true, symbols: { middle: touch } }
  - migrate: 0
  - touch: { region: heap+1 page, size: 2 pages, in: again }
  - map: { name: last, at: text, file: third, offset: 1 page, size: 1 page, code: true, populate: true, symbols: { late: touch } }
  - migrate: 1
  - touch: { region: heap+3 pages, in: last }

expect:
  - samples: { event: faults, addr: heap }
    sequence: [{ dso: first }, { dso: second, times: 2 }, { dso: third, times: 3 }]
  - printed: { by: lines, ip: text }
    sequence:
      - { dso: first, symbol: early }
      - { dso: second, symbol: middle, times: 2 }
      - { dso: third, symbol: late, times: 3 }
  - printed: { by: top, dso: [first, second, third] }
    sequence:
      - { dso: third, symbol: late, samples: 3 }
      - { dso: second, symbol: middle, samples: 2 }
      - { dso: first, symbol: early, samples: 1 }
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }

snapshot: { printed: { by: lines, ip: text }, fields: [task, symbol, dso] }
