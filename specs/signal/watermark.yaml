about: Sideband records that pass the watermark send a signal, though nothing overflowed.
links:
  - https://patchew.org/linux/20240413141618.4160-1-khuey@kylehuey.com
  - https://git.kernel.org/torvalds/c/fd20bb51ed39
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fring_buffer%3A+Trigger+IO+signals+for+watermark_wakeup"
requires: ["linux:6.10"]

events:
  # Each of these records takes 24 bytes, so the third and the sixth pass a multiple of 64.
  names: { event: dummy:u, track: [comm], signal: SIGRT, ring: { watermark: 64 } }

workload:
  - repeat: { times: 7, steps: [rename: short] }

expect:
  - signals: names
    count: 2
    all: { code: POLL_IN }
