/* Spends a third of a second in its own code, in libc and in the vDSO. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int compare(const void *one, const void *other)
{
	return strcmp(*(char *const *)one, *(char *const *)other);
}

__attribute__((noinline)) static void sort_words(void)
{
	char *words[200], word[32];
	struct timespec now;

	for (int index = 0; index < 200; index++) {
		clock_gettime(CLOCK_MONOTONIC, &now);
		snprintf(word, sizeof(word), "%ld", now.tv_nsec % 997 * time(NULL));
		words[index] = strdup(word);
	}
	qsort(words, 200, sizeof(*words), compare);
	for (int index = 0; index < 200; index++)
		free(words[index]);
}

int main(void)
{
	while (clock() < CLOCKS_PER_SEC / 3)
		sort_words();
	return 0;
}
