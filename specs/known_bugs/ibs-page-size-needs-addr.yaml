# The core takes a data page's size from the sample's address, but IBS's driver fills that in only for PERF_SAMPLE_ADDR.
bug:
  title: On AMD, PERF_SAMPLE_DATA_PAGE_SIZE of an IBS sample is 0 unless PERF_SAMPLE_ADDR is sampled too
  consequence: wrong_data
  trigger: A program samples ops with IBS, and asks for the data page's size but not for the data address.
  workaround: Also ask for PERF_SAMPLE_ADDR.
  on: { kernel: ">=6.1" }
