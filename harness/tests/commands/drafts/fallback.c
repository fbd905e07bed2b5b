/* Asks for a flag that every kernel refuses without remove_on_exec, and then does without it. */
#include "events.h"

int main(void)
{
	int event = OPEN(0, -1, -1, FAULTS, .pinned = 1, .sigtrap = 1);

	if (event < 0)
		event = OPEN(0, -1, -1, FAULTS, .pinned = 1);
	read_count(event);
	return 0;
}
