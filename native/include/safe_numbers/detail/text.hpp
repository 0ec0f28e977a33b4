// Messages are joined at compile time, so a kernel only ever points at a finished constant.
#pragma once

#include <cstddef>

namespace safe_numbers::detail {

template <std::size_t Size>
struct fixed_text {
  char chars[Size] = {};

  constexpr fixed_text() = default;
  constexpr fixed_text(const char (&literal)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) chars[i] = literal[i];
  }
};

template <std::size_t... Sizes>
constexpr auto join(const fixed_text<Sizes>&... parts) {
  fixed_text<((Sizes - 1) + ... + 1)> joined;
  std::size_t end = 0;
  const auto append = [&](const char* part) {
    while (*part != 0) joined.chars[end++] = *part++;
  };
  (append(parts.chars), ...);
  return joined;
}

template <fixed_text... Parts>
inline constexpr auto joined_text = join(Parts...);

// text<"Overflow detected in ", name_of<T>, " addition">()
template <fixed_text... Parts>
constexpr const char* text() {
  return joined_text<Parts...>.chars;
}

}  // namespace safe_numbers::detail
