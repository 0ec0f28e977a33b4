// The {fmt} library, with the specifiers of the stored built-in. <safe_numbers.hpp> leaves this
// out.
#pragma once

#include <fmt/format.h>

#include <safe_numbers/detail/formatter.hpp>

template <safe_numbers::detail::formatted_number T, class Char>
struct fmt::formatter<T, Char>
    : safe_numbers::detail::forwarding_formatter<T, fmt::formatter, Char> {};
