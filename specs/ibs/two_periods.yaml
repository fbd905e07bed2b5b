about: An event cannot give a period or a frequency and also the bits for a period in `config`.
requires: [hardware, ibs, "linux:6.15"]

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  with_period: { event: "${unit}//", config: 0x4000, period: 200_000, fails: EINVAL }
  with_frequency: { event: "${unit}//", config: 0x4000, freq: 500, fails: EINVAL }
  with_frequency_0: { event: "${unit}//", config: 0x4000, bits: [10], fails: EINVAL } # this bit is `freq`
