shared:
  # The first file gets samples, the second is only mapped, and the third gets samples in a child process.
  files:
    - map: { name: heap, size: 256K }
    - map:
        name: one
        file: hit
        offset: 4K
        size: 4K
        code: true
        populate: true
        symbols: { first: touch }
        build_id: "1111111111111111111111111111111111111101"
    - map:
        name: two
        file: unused
        offset: 4K
        size: 4K
        code: true
        populate: true
        symbols: { never: touch }
        build_id: "2222222222222222222222222222222222222202"
  # These steps take 15 faults.
  faults:
    - touch: { region: heap, size: 12K, in: one, depth: 2, regs: { bx: 7 } }
    - thread: { name: helper, steps: [rename: helper, touch: { region: heap+64K, size: 20K, depth: 3 }] }
    - wait: helper
    - fork:
        name: child
        steps:
          - rename: child
          - map:
              name: three
              file: late
              offset: 4K
              size: 4K
              code: true
              populate: true
              symbols: { third: touch }
              build_id: "3333333333333333333333333333333333333303"
          - touch: { region: heap+192K, size: 28K, in: three }
    - wait: child
