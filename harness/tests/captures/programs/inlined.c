/* Faults once in each page of `pages`, in a function that is inlined twice over. The tests know the lines' numbers. */
char pages[4 << 16] __attribute__((aligned(1 << 16)));

static inline __attribute__((always_inline)) void store(int page)
{
	((volatile char *)pages)[page << 16] = 1;
}

static inline __attribute__((always_inline)) void store_next(int page)
{
	store(page + 1);
}

__attribute__((noinline)) void fill(int page)
{
	store_next(page);
}

int main(void)
{
	for (int page = 0; page < 3; page++)
		fill(page);
	return 0;
}
