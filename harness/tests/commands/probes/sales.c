/* The probe shop:sale has three sites and a semaphore, and shop:open has one site and none. */
#include "usdt.h"
#include <pthread.h>

#define SALE(first, second) USDT(sale, "sale_semaphore - " NOTED_BEFORE, first, second)

__attribute__((section(".probes"))) volatile unsigned short sale_semaphore;
long total = 900;

void sell(int item, long price)
{
	if (sale_semaphore)
		SALE(item, price);
}

void *refund(void *unused)
{
	if (sale_semaphore)
		SALE(-7, total);
	return unused;
}

int main(void)
{
	pthread_t thread;
	long prices[1] = { 30 };

	USDT(open, "0", 1, "hello");
	sell(1, 10);
	sell(2, 20);
	__asm__ volatile("" : : "r"(prices) : "memory");
	if (sale_semaphore)
		SALE(3, prices[0]);
	return pthread_create(&thread, 0, refund, 0) || pthread_join(thread, 0);
}
