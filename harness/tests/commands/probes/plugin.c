/* A library that the program opens with dlopen. */
int extra(void)
{
	return 4;
}
