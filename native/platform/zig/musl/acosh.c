/* musl's acosh gives a finite number, in place of NaN, for some numbers far below zero. */
#define acosh unguarded_acosh
#include <../math/acosh.c>
#undef acosh

double acosh(double x) { return x < 1 ? NAN : unguarded_acosh(x); }
