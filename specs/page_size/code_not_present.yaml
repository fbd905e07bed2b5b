about: At a fault on an instruction fetch, the code page size is 0 before the page is mapped and 4K after.
since: "5.11"

events:
  before: { event: page-faults:u, period: 1, sample: [ip, code_page_size] }
  after: { event: minor-faults:u, period: 1, sample: [ip, code_page_size] }

workload:
  - map: { name: text, size: 1 page, file: program, code: true }
  - call: { function: alpha, in: text }

expect:
  - { samples: before, is: { ip: text, code_page_size: 0 } }
  - { samples: after, is: { ip: text, code_page_size: 1 page } }
