about: The counts go to standard error, or to where -o, --append and --log-fd say.
use: shared.yaml
requires: [breakpoints]

recorder: perf stat -x, -o counts -e mem:<heap>:w:u -- <workload>
readers:
  append: perf stat -x, -o counts --append -e minor-faults/name=added/u -- true
  both: grep , counts
  replace: perf stat -x, -o counts -e minor-faults/name=fresh/u -- true
  one: grep , counts
  stdout: sh -c '<perf> stat -x, -e minor-faults/name=faults/u -- echo own 2> /dev/null'
  descriptor: sh -c '<perf> stat -x, --log-fd 3 -e minor-faults/name=faults/u -- true 3>&1 2> /dev/null'
  quiet: perf stat record --quiet -o perf.data -e minor-faults:u -- true
  fields: perf stat -x; -e software/config=999/u,minor-faults:u -- true
  tabs: perf stat -x '\t' -e minor-faults/name=faults/u -- true

workload:
  - $heap
  - store: { region: heap, times: 7 }

expect:
  - printed: { by: [recorder, append, replace, quiet] }
    count: 0
  - printed: both
    sequence: [line: "7,,mem:*", line: "*,,added,*"]
  - printed: one
    is: { line: "*,,fresh,*" }
  - printed: stdout
    is: { line: own }
  - printed: descriptor
    is: { line: "*,,faults,*" }
  - printed: fields
    count: 2
    all: { line: { all_of: ["*;*;*;*;*;*;*", not: "*;*;*;*;*;*;*;*"] } }
  - printed: tabs
    is: { event: faults, value: "> 0" }
