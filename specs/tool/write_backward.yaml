about: An overwrite event is opened with write_backward on a read-only ring, and its file has the newest samples in order.

matrix:
  asked:
    by_option: { option: --overwrite, term: "" }
    by_term: { option: "", term: ",overwrite" }

recorder: perf record --no-bpf-event ${asked.option} -e page-faults/name=faults${asked.term}/u -c 1 -d -m 1 -- <workload>
readers:
  lines: perf script -F tid,addr,ip

workload:
  - migrate: 0
  - map: { name: heap, size: 1000 pages }
  - touch: heap

expect:
  - opens: faults
    all: { write_backward: true }
  - attr: faults
    is: { write_backward: true }
  - mmaps: faults
    all: { prot: r, len: 2 pages }
  - ioctls: { request: PAUSE_OUTPUT, event: faults, arg: 1 }
  # One page holds fewer than a hundred of these samples.
  - samples: { event: faults, addr: heap }
    count: 40..100
    stride: { addr: 1 page }
    last: { addr: heap+999 pages }
  - { printed: lines, agrees: true }
