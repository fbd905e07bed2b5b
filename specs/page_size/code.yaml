about: Code and data page sizes are each their own, in one sample or apart, with or without `ip` and `addr`.
since: "5.11"

matrix:
  huge: [thp, hugetlb]
  beside: [[], [ip, addr]]

events:
  both: { event: minor-faults:u, period: 1, sample: [data_page_size, code_page_size, $beside] }
  code: { event: page-faults:u, period: 1, sample: [code_page_size, $beside] }

setup:
  - map: { name: small_text, size: 4K, code: true }
  - map: { name: big_text, size: 2M, pages: $huge, code: true }

workload:
  - map: { name: small, size: 8K }
  - map: { name: big, size: 4M, pages: $huge }
  - store: { region: small, in: small_text }
  - store: { region: big, in: small_text }
  - store: { region: small+4K, in: big_text }
  - store: { region: big+2M, in: big_text }

expect:
  - samples: both
    sequence:
      - { code_page_size: 4K, data_page_size: 4K }
      - { code_page_size: 4K, data_page_size: 2M }
      - { code_page_size: 2M, data_page_size: 4K }
      - { code_page_size: 2M, data_page_size: 2M }
  - samples: code
    sequence: [{ code_page_size: 4K, times: 2 }, { code_page_size: 2M, times: 2 }]
