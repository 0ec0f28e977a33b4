// Takes the parts of a text from its front. Nothing here reads past the text's end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace safe_sycl::host::values {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

// The digits must be few enough for the type.
template <class T = std::int64_t>
constexpr T value_of(std::string_view digits) {
  T value = 0;
  for (const char digit : digits) value = value * 10 + static_cast<T>(digit - '0');
  return value;
}

class Cursor {
 public:
  explicit constexpr Cursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  // At the end it gives 0, which no grammar takes.
  [[nodiscard]] char peek() const { return at_end() ? '\0' : rest_.front(); }

  bool take(char wanted) {
    if (at_end() || rest_.front() != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // Takes `word`, which is in lower case, if it comes next in either case.
  bool take_word(std::string_view word) {
    if (word.size() > rest_.size()) return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (lower(rest_[i]) != word[i]) return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  // Gives 1 or -1, or 0 if no sign comes next.
  int take_sign() { return take('-') ? -1 : take('+') ? 1 : 0; }

  bool take_spaces() {
    const bool any = take(' ');
    while (take(' ')) {
    }
    return any;
  }

  // A digit must come next.
  unsigned take_digit() {
    const auto digit = static_cast<unsigned>(rest_.front() - '0');
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view take_digits() {
    std::size_t count = 0;
    while (count < rest_.size() && is_digit(rest_[count])) ++count;
    const std::string_view digits = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return digits;
  }

  // Takes all the digits that come next, and fails unless they are `least` to `most` in number.
  template <class T>
  bool take_number(std::size_t least, std::size_t most, T& number) {
    const std::string_view digits = take_digits();
    if (digits.size() < least || digits.size() > most) return false;
    number = value_of<T>(digits);
    return true;
  }

 private:
  std::string_view rest_;
};

}  // namespace safe_sycl::host::values
