// The whole library, apart from fmt_format.hpp and the headers for writing kernel packs.
#pragma once

#include <safe_numbers/bit.hpp>
#include <safe_numbers/bounded_floats.hpp>
#include <safe_numbers/bounded_integers.hpp>
#include <safe_numbers/byte_conversions.hpp>
#include <safe_numbers/charconv.hpp>
#include <safe_numbers/cmath.hpp>
#include <safe_numbers/floats.hpp>
#include <safe_numbers/format.hpp>
#include <safe_numbers/functional.hpp>
#include <safe_numbers/gather.hpp>
#include <safe_numbers/hash.hpp>
#include <safe_numbers/integer_utilities.hpp>
#include <safe_numbers/iostream.hpp>
#include <safe_numbers/limits.hpp>
#include <safe_numbers/literals.hpp>
#include <safe_numbers/numeric.hpp>
#include <safe_numbers/numeric_cast.hpp>
#include <safe_numbers/overflow_policy.hpp>
#include <safe_numbers/policy_functions.hpp>
#include <safe_numbers/random.hpp>
#include <safe_numbers/rounding.hpp>
#include <safe_numbers/signed_integers.hpp>
#include <safe_numbers/unsigned_integers.hpp>

// Without device_global that header is an error, and the rest of the library still has its uses.
#if !defined(SAFE_NUMBERS_ENABLE_SYCL) || defined(SAFE_NUMBERS_DETAIL_HAS_ERROR_RECORD)
#include <safe_numbers/device_error_reporting.hpp>
#endif
