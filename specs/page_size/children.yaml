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
        - map: { name: text, size: 1 huge, pages: thp, code: true }
        - map: { name: small, size: 1 page }
        - map: { name: big, size: 1 huge, pages: thp }
        - store: { region: small, in: text }
        - store: big

expect:
  - samples: faults
    all: { task: child }
    sequence:
      - { addr: small, data_page_size: 1 page, code_page_size: 1 huge }
      - { addr: big, data_page_size: 1 huge, code_page_size: 1 page }
