about: A command that fails ends its case, with what it said.
events:
  faults: minor-faults:u
workload:
  - command: "sleep 100 & echo no such luck >&2; exit 3"
