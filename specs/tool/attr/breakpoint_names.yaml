about: Each breakpoint in a list is named by its own text, also when it has a length.
requires: [breakpoints]

recorder: perf stat -x ';' -e mem:0x1000/1:w:u,mem:0x2000/2:w:u -- <workload>

workload: [yield: {}]

expect:
  - printed: recorder
    sequence: [event: "mem:0x1000/1:w:u", event: "mem:0x2000/2:w:u"]

# The lexer takes the text between the two slashes for a list of terms, so the first name swallows the second.
known_bug:
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/parse-events.l?h=v6.12
  on: { perf: ">=6.1, <7.4" }
  expect:
    - printed: recorder
      sequence: [event: "mem:0x1000/1:w:u,mem:0x2000/2:w:u", event: "mem:0x2000"]
