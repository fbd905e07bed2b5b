about: An ordinary user may not create a probe.

matrix:
  probe: { uprobe: "uprobe:alpha:u", kprobe: "kprobe:vfs_read:u" }

events:
  probe: { event: $probe, fails: EACCES }

workload:
  - drop_privilege
  - open: [probe]
