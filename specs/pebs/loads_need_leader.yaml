about: Where the CPU lists mem-loads-aux, a load's data source is refused outside that event's group.
requires: [pebs, mem_loads]

events:
  aux: cpu/mem-loads-aux/u
  alone: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, sample: [data_src], fails: ENODATA }
  led: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, sample: [data_src], group: aux }

snapshot: none
