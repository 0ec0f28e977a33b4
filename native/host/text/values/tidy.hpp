// Brings text as people type and export it to the plain form that the grammars read.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "description.hpp"

namespace safe_sycl::host::values {

// A UTF-16 unit takes at most three bytes of UTF-8.
using TidyRoom = std::array<char, longest_value * 3>;

std::string_view without_ascii_spaces(std::string_view text);

// Replaces aliases, and drops direction marks and the white space at both ends. `text` may then lie
// in `room`. Gives `value` if there is something left to read.
Verdict tidy(std::string_view& text, std::span<const Alias> aliases, TidyRoom& room);

}  // namespace safe_sycl::host::values
