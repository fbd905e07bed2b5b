about: Under `probes`, a USDT probe records its arguments, and a uprobe names a program's function.
snapshot: none
matrix:
  level: [-O0, -O2]
probes:
  sale: { at: usdt:shop:sale }
  greeting: { at: usdt:shop:open, args: { text: "+0(%usdt2):string", low: "%usdt1:u8" } }
  sell: { at: uprobe:sell, args: { item: "%arg0:s32" } }
events:
  sales: { event: "perfspec:sale", period: 1, sample: [raw, time], inherit: true }
  greetings: { event: "perfspec:greeting", period: 1, sample: [raw] }
  calls: { event: "perfspec:sell", period: 1, sample: [raw] }
workload:
  - command: { run: sales.c, cflags: [$level, -fno-ipa-cp] }
expect:
  - samples: sales
    sequence:
      - { trace.arg1: 1, trace.arg2: 10 }
      - { trace.arg1: 2, trace.arg2: 20 }
      - { trace.arg1: 3, trace.arg2: 30 }
      - { trace.arg1: -7, trace.arg2: 900 }
  - { samples: greetings, sequence: [{ trace.text: hello, trace.low: 1 }] }
  - { samples: calls, sequence: [trace.item: 1, trace.item: 2] }
