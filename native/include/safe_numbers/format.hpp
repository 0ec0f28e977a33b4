// std::format, with the specifiers of the stored built-in. Empty if the standard library lacks it.
#pragma once

#include <version>

#ifdef __cpp_lib_format

#include <format>
#include <safe_numbers/detail/formatter.hpp>

template <safe_numbers::detail::formatted_number T, class Char>
struct std::formatter<T, Char>
    : safe_numbers::detail::forwarding_formatter<T, std::formatter, Char> {};

#endif
