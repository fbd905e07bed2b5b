shared:
  code: { size: 4K, offset: 4K, code: true, populate: true }
