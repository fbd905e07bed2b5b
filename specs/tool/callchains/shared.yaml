shared:
  code: { size: 1 page, offset: 1 page, code: true, populate: true }
  # The chains of `touch` with `depth: 3` and of `store` with `depth: 10`.
  three_deep: [touch, frame3, frame2, frame1, enter]
  ten_deep: [store, frame2, frame1, frame8, frame7, frame6, frame5, frame4, frame3, frame2, frame1, enter]
