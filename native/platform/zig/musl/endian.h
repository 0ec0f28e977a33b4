/* Only Linux has this header. Every system that the addon is built for is little-endian. */
#pragma once

#include <features.h>

#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __BYTE_ORDER __LITTLE_ENDIAN
