/* A library that the program needs only through libshop.so. */
static int twin(int x)
{
	return x;
}

int deep(int x)
{
	return twin(x);
}
