// The quick way to read the commonest numerals: perhaps a minus, then at most 19 characters that
// are digits and perhaps one point. It takes eight characters at a time as the bytes of a word,
// because a loop over a text of unforeseeable length costs more in wrong branches than in
// arithmetic.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "description.hpp"

namespace safe_sycl::host::values {

static_assert(std::endian::native == std::endian::little);

struct PlainNumeral {
  bool negative = false;
  // The digits as a whole number, and how many of them follow the point.
  std::uint64_t digits = 0;
  int places = 0;
};

constexpr std::uint64_t in_each_byte(std::uint64_t byte) { return byte * 0x0101010101010101; }

template <class Word>
std::uint64_t word_at(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The first 1 to 8 characters of a text, each less '0', as the last bytes of a word of zeros.
// Short texts are loaded in parts that overlap, so that nothing past their end is read.
inline std::uint64_t first_digits(std::string_view text, std::size_t count) {
  const char* const at = text.data();
  std::uint64_t word = 0;
  if (text.size() > 8) {
    word = word_at<std::uint64_t>(at);
  } else if (count >= 4) {
    word = word_at<std::uint32_t>(at) | word_at<std::uint32_t>(at + count - 4) << (count - 4) * 8;
  } else {
    for (const std::size_t i : {std::size_t{0}, count / 2, count - 1}) {
      word |= word_at<std::uint8_t>(at + i) << i * 8;
    }
  }
  return (word ^ in_each_byte('0')) << (8 - count) * 8;
}

// Joins neighbouring digits into pairs, those into fours, and those into one number.
constexpr std::uint64_t number_in(std::uint64_t digits) {
  const std::uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  const std::uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
  return (fours * 10'000 + (fours >> 32)) & 0xffffffff;
}

// Fails for any other text, which `read_numeral` then reads or refuses.
[[gnu::always_inline]] inline bool read_plain_numeral(std::string_view text, char point,
                                                      PlainNumeral& numeral) {
  if (text.empty()) return false;
  numeral = {.negative = text.front() == '-'};
  text.remove_prefix(numeral.negative ? 1 : 0);
  if (text.empty() || text.size() > 19) return false;

  bool has_point = false;
  std::size_t end = (text.size() - 1) % 8 + 1;
  for (std::uint64_t word = first_digits(text, end);; end += 8) {
    // The top bit is set in each byte that is above 9.
    const std::uint64_t others = ((word + in_each_byte(0x76)) | word) & in_each_byte(0x80);
    std::uint64_t factor = 100'000'000;
    if (others != 0) {
      const int shift = std::countr_zero(others) - 7;
      const bool is_point = static_cast<char>((word >> shift) ^ '0') == point;
      if (!is_point || has_point || (others & (others - 1)) != 0 || text.size() == 1) return false;
      // The digits before the point move up to take its place.
      const std::uint64_t before = (std::uint64_t{1} << shift) - 1;
      word = (word & before) << 8 | (word & ~before << 8);
      factor /= 10;
      has_point = true;
      numeral.places = static_cast<int>(text.size() - end) + 7 - shift / 8;
    }
    numeral.digits = numeral.digits * factor + number_in(word);
    if (end == text.size()) return true;
    word = word_at<std::uint64_t>(&text[end]) ^ in_each_byte('0');
  }
}

// The same for a numeral whose digits are grouped by the separator that the locale itself writes.
inline bool read_grouped_numeral(std::string_view text, const Notation& notation,
                                 std::string_view separator, PlainNumeral& numeral) {
  numeral = {.negative = text.starts_with('-')};
  text.remove_prefix(numeral.negative ? 1 : 0);
  if (separator.empty() || text.size() > 19 || text.starts_with('0')) return false;
  // This counts the digits since the last separator or the point.
  std::size_t run = 0;
  bool is_grouped = false;
  bool has_point = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const unsigned digit = static_cast<unsigned char>(text[i]) - unsigned{'0'};
    if (digit <= 9) {
      numeral.digits = numeral.digits * 10 + digit;
      ++run;
      continue;
    }
    if (has_point) return false;
    if (text[i] == notation.point) {
      if (run != notation.last) return false;
      has_point = true;
    } else {
      if (!notation.may_precede_separator(run, is_grouped) || text[i] != separator.front()) {
        return false;
      }
      for (const char byte : separator.substr(1)) {
        ++i;
        if (i == text.size() || text[i] != byte) return false;
      }
      is_grouped = true;
    }
    run = 0;
  }
  numeral.places = has_point ? static_cast<int>(run) : 0;
  return is_grouped && (has_point || run == notation.last);
}

}  // namespace safe_sycl::host::values
