about: Code and data page sizes are each their own, in one sample or apart, with or without `ip` and `addr`.
since: "5.11"

matrix:
  huge: [thp, hugetlb]
  beside: [[], [ip, addr]]

events:
  both: { event: minor-faults:u, period: 1, sample: [data_page_size, code_page_size, $beside] }
  code: { event: page-faults:u, period: 1, sample: [code_page_size, $beside] }

setup:
  - map: { name: small_text, size: 1 page, code: true }
  - map: { name: big_text, size: 1 huge, pages: $huge, code: true }

workload:
  - map: { name: small, size: 2 pages }
  - map: { name: big, size: 2 huge, pages: $huge }
  - store: { region: small, in: small_text }
  - store: { region: big, in: small_text }
  - store: { region: small+1 page, in: big_text }
  - store: { region: big+1 huge, in: big_text }

expect:
  - samples: both
    sequence:
      - { code_page_size: 1 page, data_page_size: 1 page }
      - { code_page_size: 1 page, data_page_size: 1 huge }
      - { code_page_size: 1 huge, data_page_size: 1 page }
      - { code_page_size: 1 huge, data_page_size: 1 huge }
  - samples: code
    sequence: [{ code_page_size: 1 page, times: 2 }, { code_page_size: 1 huge, times: 2 }]
