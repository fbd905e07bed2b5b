shared:
  code: { size: 1 page, offset: 1 page, code: true, populate: true }
