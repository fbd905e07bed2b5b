about: A USDT probe counts at all its sites, and raises its semaphore.
snapshot: none
matrix:
  build:
    usual: { flags: [] }
    fixed: { flags: [-static] }
    prelinked: { flags: ['-DNOTED_BEFORE="256"'] }
events:
  sales: { event: usdt:shop:sale, period: 1, sample: [ip, tid, time], track: [mmap, task], sample_id_all: true, inherit: true }
  of_main: usdt:sales.c:shop:sale
  opens: usdt:shop:open:u
workload:
  - command: { run: sales.c, cflags: $build.flags }
expect:
  - { samples: sales, sequence: [{ symbol: sell, times: 2 }, symbol: main, symbol: refund] }
  - { records: FORK, count: 1 }
  - { counter: sales, is: { value: 4 } }
  - { counter: of_main, is: { value: 3 } }
  - { counter: opens, is: { value: 1 } }
