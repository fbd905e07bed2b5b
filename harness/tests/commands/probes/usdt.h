/* USDT(NAME, SEMAPHORE, a, b) is a site of the probe shop:NAME, with an int and a long as its arguments. */
#ifndef NOTED_BEFORE
#define NOTED_BEFORE "0" /* The notes have addresses that are this much too low, as after prelink. */
#endif

/* On Arm, "o" would allow an operand with a relocation, which no tracer can fetch. */
#ifdef __aarch64__
#define PLACES "nrQ"
#else
#define PLACES "nor"
#endif

#define USDT(name, semaphore, first, second)                                                 \
	__asm__ volatile("1: nop\n"                                                          \
			 ".ifndef usdt_base\n"                                               \
			 ".pushsection .stapsdt.base, \"a\"\n"                               \
			 "usdt_base: .byte 0\n"                                              \
			 ".popsection\n"                                                     \
			 ".endif\n"                                                          \
			 ".pushsection .note.stapsdt, \"\", \"note\"\n"                      \
			 ".balign 4\n"                                                       \
			 ".4byte 8, 3f - 2f, 3\n"                                            \
			 ".asciz \"stapsdt\"\n"                                              \
			 "2: .8byte 1b - " NOTED_BEFORE ", usdt_base - " NOTED_BEFORE "\n"   \
			 ".8byte " semaphore "\n"                                            \
			 ".asciz \"shop\", \"" #name "\", \"-4@%0 8@%1\"\n"                  \
			 "3: .balign 4\n"                                                    \
			 ".popsection" : : PLACES((int)(first)), PLACES((long)(second)))
