/* The library that the program links. */
#include "usdt.h"

int deep(int);
volatile int stock, shelves;
__thread int basket;

static int twin(int x)
{
	return x + 1;
}

static int inner(int x)
{
	shelves = x;
	return twin(x);
}

int part(int x)
{
	USDT(part, "0", x, 0);
	stock = x;
	return deep(inner(x));
}

int piece(int) __attribute__((alias("part")));

int old_price(void)
{
	return 1;
}

int new_price(void)
{
	return 2;
}

__asm__(".symver old_price, price@OLD\n.symver new_price, price@@NEW");
__asm__(".symver old_price, cost@OLD\n.symver new_price, cost@@NEW");

static int (*choose(void))(void)
{
	return new_price;
}

int quick(void) __attribute__((ifunc("choose")));
