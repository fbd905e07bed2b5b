about: A topdown metric that a spec names alone counts, behind the leader that its CPU demands.
since: "5.10"

events:
  retiring: topdown-retiring:u

workload:
  - spin: { loops: 2_000_000 }

expect:
  - counter: retiring
    is: { value: "> 0" }

snapshot: none
