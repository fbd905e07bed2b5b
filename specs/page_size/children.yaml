about: A child's page sizes come from its own page tables, on whichever CPU it runs.
since: "5.11"
keep_contexts: true

matrix:
  task: [thread, fork]

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, sample: [tid, addr, data_page_size, code_page_size], inherit: true }

workload:
  - $task:
      name: child
      steps:
        - migrate: 1
        - map: { name: text, size: 2M, pages: thp, code: true }
        - map: { name: small, size: 4K }
        - map: { name: big, size: 2M, pages: thp }
        - store: { region: small, in: text }
        - store: big

expect:
  - samples: faults
    all: { task: child }
    sequence:
      - { addr: small, data_page_size: 4K, code_page_size: 2M }
      - { addr: big, data_page_size: 2M, code_page_size: 4K }
