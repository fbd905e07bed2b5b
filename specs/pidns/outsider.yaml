about: An event opened inside a pid namespace reports a live task outside it with pid and tid 0, not -1.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Don%27t+report+zero+PIDs+for+exiting+tasks"

setup:
  - migrate: 0

events:
  names: { event: dummy:u, track: [comm], sample: [tid], sample_id_all: true, target: { cpus: [0] } }

workload:
  - fork:
      name: outer
      steps:
        - unshare: { namespaces: [pid] }
        - fork: { name: init, steps: [open: [names], post: opened, await: renamed, rename: pidns-insider] }
        - await: opened
        - rename: pidns-outsider
        - post: renamed

alone: true # a second run of this case would be an outsider too

expect:
  - records: { comm: "pidns-*" }
    sequence:
      - { comm: pidns-outsider, pid: 0, tid: 0, sample_id: { pid: 0, tid: 0 } }
      - { comm: pidns-insider, pid: 1, tid: 1, sample_id: { pid: 1, tid: 1 } }
