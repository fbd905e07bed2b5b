about: Setting a kprobe patches the kernel, and each patch is a TEXT_POKE record with the old and the new bytes.
since: "5.9"
requires: [x86_64] # no other architecture reports its patches
alone: true # a second probe in the same place patches nothing

events:
  patches: { event: dummy, track: [text_poke], sample: [tid, identifier], sample_id_all: true }
  probe: "kprobe:sys_getsid"

workload:
  - open: [probe]
  - mark: set
  - close: probe # this removes the probe before the next run

expect:
  - records: patches
    between: [start, set]
    all: { type: TEXT_POKE, addr: kernel, task: main, new_len: "> 0" }
  - records: { event: patches, old_len: "> 0" }
    between: [start, set]
    all: { old_len: new_len }
    any: { new_bytes: { not: old_bytes } }
