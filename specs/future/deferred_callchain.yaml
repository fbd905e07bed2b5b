about: A deferred user callchain comes in a record of its own, tied to its sample by a cookie.
since: "6.19"
requires: [deferred_callchains]

# The bits, the record type and the offsets are given as numbers, as they would be for a kernel that is newer than
# perfspec.
events:
  faults:
    event: minor-faults:k
    period: 1
    sample: [callchain]
    bits: [38, 39] # defer_callchain and defer_output

workload:
  - map: { name: heap, size: 1 page }
  - syscall: { call: uname, args: [heap], depth: 2 }

expect:
  - samples: faults
    name: deferred
    is: { callchain.-2: -640 } # the marker, which the cookie follows
  - records: { type: 22 }
    is: { u64@8: deferred.first.callchain.-1, u64@16: 4, u64@24: syscall, u64@32: frame2, u64@40: frame1, u64@48: enter }

snapshot: none
