about: A topdown metric that a spec lists without a leader still counts, because perfspec adds the `slots` leader that the CPU requires.
since: "5.10"

events:
  retiring: topdown-retiring:u

workload:
  - spin: { loops: 2_000_000 }

expect:
  - counter: retiring
    is: { value: "> 0" }

snapshot: none
