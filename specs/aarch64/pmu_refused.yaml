about: The PMU refuses to let a task read a whole CPU's counter, and to leave out idle time.
since: "5.17"
requires: [aarch64, hardware]

events:
  valid: { event: cycles:u, config1: 2 } # bit 1 is the term `rdpmc`
  read_of_cpu: { event: cycles:u, config1: 2, target: { cpus: [0] }, fails: EINVAL }
  without_idle: { event: cycles:u, exclude_idle: true, fails: EOPNOTSUPP }

snapshot: none
