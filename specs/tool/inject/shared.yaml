shared:
  # The first file gets samples, the second is only mapped, and the third gets samples in a child process.
  files:
    - map: { name: heap, size: 64 pages }
    - map:
        name: one
        file: hit
        offset: 1 page
        size: 1 page
        code: true
        populate: true
        symbols: { first: touch }
        build_id: "1111111111111111111111111111111111111101"
    - map:
        name: two
        file: unused
        offset: 1 page
        size: 1 page
        code: true
        populate: true
        symbols: { never: touch }
        build_id: "2222222222222222222222222222222222222202"
  # These steps take 15 faults.
  faults:
    - touch: { region: heap, size: 3 pages, in: one, depth: 2, regs: { val0: 7 } }
    - thread: { name: helper, steps: [rename: helper, touch: { region: heap+16 pages, size: 5 pages, depth: 3 }] }
    - wait: helper
    - fork:
        name: child
        steps:
          - rename: child
          - map:
              name: three
              file: late
              offset: 1 page
              size: 1 page
              code: true
              populate: true
              symbols: { third: touch }
              build_id: "3333333333333333333333333333333333333303"
          - touch: { region: heap+48 pages, size: 7 pages, in: three }
    - wait: child
