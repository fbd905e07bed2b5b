about: A path of any length is reported in full, ends in a NUL and is padded with zeroes to a multiple of 8 bytes.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Make+sure+we+dont+leak+kernel+memory+to+userspace"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Change+zero-padding+of+strings+in+perf_event_mmap_event%28%29"

definitions:
  - &side { event: dummy:u, sample: [identifier], sample_id_all: true }

events:
  old: { <<: *side, track: [mmap_data] }
  new: { <<: *side, track: [mmap_data, mmap2] }

workload:
  # The long name comes first, so that missing padding would show its leftover bytes.
  - map: { name: slot, size: 1 page, file: a-name-long-enough-to-outgrow-any-small-buffer-on-the-stack }
  - map: { name: slot, size: 1 page, file: abcdefgh }
  - map: { name: slot, size: 1 page, file: abcdefg }
  - map: { name: slot, size: 1 page, file: abcdef }
  - map: { name: slot, size: 1 page, file: abcde }
  - map: { name: slot, size: 1 page, file: abcd }
  - map: { name: slot, size: 1 page, file: abc }
  - map: { name: slot, size: 1 page, file: ab }
  - map: { name: slot, size: 1 page, file: a }

expect:
  - records: {}
    each: event
    groups: 2
    sequence:
      [filename: a-name-long-enough-to-outgrow-any-small-buffer-on-the-stack, filename: abcdefgh, filename: abcdefg,
       filename: abcdef, filename: abcde, filename: abcd, filename: abc, filename: ab, filename: a]
  - { records: old, all: { identifier: old } }
  - { records: new, all: { identifier: new } }

snapshot: none
