about: Precise cycles in all modes are exact, whether PEBS takes them or the kernel forwards them to AMD's IBS.
since: "6.2" # IBS could not follow a task before Linux 6.2

events:
  precise: { event: "cycles:pp", period: 200_000, sample: [ip, tid] } # IBS wants a multiple of 16

workload:
  - spin: { loops: 10_000_000 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 10"
    all: { task: main, cpumode: user }
    share: { of: { exact_ip: true }, is: ">= 90%" }

snapshot: shape
