#include <dlfcn.h>
#include <perfspec.h>
#include <stdlib.h>

int part(int), price(void), cost(void);
extern volatile int stock;

__asm__(".symver cost, cost@OLD");

int main(void)
{
	int (*extra)(void) = dlsym(dlopen("libplugin.so", RTLD_NOW), "extra");

	perfspec_mark("before");
	for (int turn = 0; turn < 5; turn++) {
		void *volatile block = malloc(100);

		free(block);
	}
	perfspec_mark("after");
	return part(part(part(0))) != 3 || stock != 2 || price() + price() + cost() != 5 || extra() + extra() != 8;
}
