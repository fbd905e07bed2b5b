/* Copies a function into anonymous memory, lists the copy as a JIT compiler does, and makes it fault once. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void store(volatile char *where)
{
	*where = 1;
}

int main(void)
{
	char *code = mmap(NULL, 1 << 17, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), path[32];

	memcpy(code, (void *)store, 32);
	__builtin___clear_cache(code, code + 32);
	sprintf(path, "/tmp/perf-%d.map", getpid());
	fprintf(fopen(path, "w"), "%lx 20 JS: store a.js:1\n", (unsigned long)code);
	((void (*)(char *))code)(code + (1 << 16));
	return 0;
}
