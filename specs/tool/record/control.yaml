about: With -D -1, events sample only between the enable and disable commands that name them or name no event.
use: shared.yaml

recorder: >-
  perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d -e '{major-faults/name=lead/,faults/name=member/}:u'
  -k mono -D -1 --control fifo:<control> -z -o - -- <workload>
readers:
  lines: perf script -i <input> -F comm,tid,time,event,addr,ip,sym,dso --ns

# The code is mapped and the task is renamed while the events are still disabled.
workload:
  - map: { name: heap, size: 7 pages }
  - map: $text
  - rename: waiting
  - touch: { region: heap, size: 1 page, in: text }
  - mark: { name: all_on, control: enable }
  - touch: { region: heap+1 page, size: 1 page, in: text }
  - mark: { name: one_off, control: disable faults }
  - touch: { region: heap+2 pages, size: 1 page, in: text }
  - mark: { name: all_off, control: disable }
  - touch: { region: heap+3 pages, size: 1 page, in: text }
  - mark: { name: one_on, control: enable faults }
  - touch: { region: heap+4 pages, size: 1 page, in: text }
  - mark: { name: unchanged, control: ping }
  - touch: { region: heap+5 pages, size: 1 page, in: text }
  - mark: { name: group_on, control: enable lead }
  - touch: { region: heap+6 pages, size: 1 page, in: text }

expect:
  - attr: { event: [faults, lead] }
    count: 2
    all: { disabled: true, enable_on_exec: false, mmap: false }
  - attr: { config: 9 }
    is: { enable_on_exec: true, mmap: true, comm: true, task: true }
  - samples: faults
    sequence: [addr: heap+1 page, addr: heap+4 pages, addr: heap+5 pages, addr: heap+6 pages]
  - samples: member
    sequence: [addr: heap+1 page, addr: heap+2 pages, addr: heap+6 pages]
  - printed: lines
    agrees: true
    all: { comm: waiting, symbol: fill, dso: lib }
  - messages: { by: recorder, line: "Event*abled" }
    sequence:
      - line: Events disabled
      - line: Events enabled
      - line: Event faults disabled
      - line: Events disabled
      - line: Event faults enabled
      - line: Event lead enabled
