/* What musl's math sources expect of musl's own headers, for any system. */
#pragma once

#if __has_include_next(<features.h>)
#include_next <features.h>
#endif

/* glibc declares other functions of these names. */
#include <math.h>
#define __cos musl_cos
#define __cosl musl_cosl
#define __sin musl_sin
#define __sinl musl_sinl
#define __tan musl_tan
#define __tanl musl_tanl

#define hidden
/* macOS has no aliases, and the addon calls none of these. */
#define weak_alias(name, alias)
