about: A precise event that IBS cannot serve is refused.

definitions:
  - &precise { period: 200_000, precise_ip: 1 }

events:
  level_3: { <<: *precise, type: 0, config: 0, precise_ip: 3, fails: EOPNOTSUPP }
  instructions: { <<: *precise, type: 0, config: 1, fails: [ENOENT, EOPNOTSUPP] }
  raw_instructions: { <<: *precise, type: 4, config: 0xc0, fails: [ENOENT, EOPNOTSUPP] }
  cache_loads: { <<: *precise, type: 3, config: 0, fails: [ENOENT, EOPNOTSUPP] }
  counting: { type: 0, config: 0, precise_ip: 1, fails: EINVAL }
