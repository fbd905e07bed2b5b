// Spends a third of a second in templates, virtual calls, exceptions and a second thread.
#include <ctime>
#include <map>
#include <sstream>
#include <stdexcept>
#include <thread>

template <unsigned Sides> struct Shape {
	virtual ~Shape() = default;
	__attribute__((noinline)) virtual std::string name(int size) const
	{
		if (size % 50 == 0)
			throw std::runtime_error("too round");
		std::ostringstream text;
		text << Sides << " sides of " << size * 0.5;
		return text.str();
	}
};

static void count_shapes()
{
	while (clock() < CLOCKS_PER_SEC / 3) {
		std::map<std::string, int> counts;
		for (int size = 0; size < 500; size++)
			try {
				counts[Shape<3>().name(size)]++;
			} catch (const std::exception &) {
			}
	}
}

int main()
{
	std::thread(count_shapes).join();
}
