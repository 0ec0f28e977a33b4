#include "numerals.hpp"

#include <algorithm>

#include "cursor.hpp"

namespace safe_sycl::host::values {
namespace {

constexpr bool is_separator(char c) { return c == '.' || c == ',' || c == '\'' || c == ' '; }

// Takes a minus, a plus or a pair of brackets off a text, and gives -1, 1, or 0 if it has none.
int take_off_sign(std::string_view& text) {
  if (text.size() < 2) return 0;
  const char first = text.front();
  if (first == '(' && text.back() == ')') {
    text = text.substr(1, text.size() - 2);
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    return -1;
  }
  if (first == '-' || first == '+') {
    text.remove_prefix(1);
    return first == '-' ? -1 : 1;
  }
  // The dash in '5.-' and '5,-' stands for no cents, so a trailing minus may not follow a point.
  if (text.back() == '-' && !is_separator(text[text.size() - 2])) {
    text.remove_suffix(1);
    return -1;
  }
  return 0;
}

bool take_off_currency(std::string_view& text, std::span<const std::string> currency) {
  for (const std::string& symbol : currency) {
    if (symbol.empty()) continue;
    if (text.starts_with(symbol)) {
      // People write '$.50' for a half, but 'Rs.500' and '₹.500' for five hundred.
      if (!symbol.ends_with('$') && text.substr(symbol.size()).starts_with('.')) return false;
      text.remove_prefix(symbol.size());
      while (text.starts_with(' ')) text.remove_prefix(1);
      return true;
    }
    if (text.ends_with(symbol)) {
      text.remove_suffix(symbol.size());
      while (text.ends_with(' ')) text.remove_suffix(1);
      return true;
    }
  }
  return false;
}

// Whether the separators of a whole part lie where the notation puts them.
bool is_well_grouped(std::string_view whole, const Notation& notation) {
  std::size_t run = 0;
  bool is_grouped = false;
  for (const char c : whole) {
    if (is_digit(c)) {
      ++run;
      continue;
    }
    if (c != notation.separator || !notation.may_precede_separator(run, is_grouped)) return false;
    is_grouped = true;
    run = 0;
  }
  // No grouped number starts with a zero: '0.125' in German is a mistake, and is not 125.
  return !is_grouped || (run == notation.last && whole.front() != '0');
}

// Reads what follows the digits, which is nothing or an exponent. A huge one is cut short.
bool read_exponent(std::string_view text, int& exponent) {
  exponent = 0;
  if (text.empty()) return true;
  Cursor in(text);
  if (!in.take_word("e")) return false;
  const bool negative = in.take_sign() < 0;
  const std::string_view digits = in.take_digits();
  for (const char digit : digits) {
    exponent = std::min(exponent * 10 + (digit - '0'), largest_exponent + 1);
  }
  if (negative) exponent = -exponent;
  return !digits.empty() && in.at_end();
}

}  // namespace

Verdict read_numeral(std::string_view text, const Notation& notation,
                     std::span<const std::string> currency, Numeral& numeral) {
  // The sign may lie outside the currency, as in '-$5', or inside it, as in '$(5)'.
  int sign = take_off_sign(text);
  if (take_off_currency(text, currency) && sign == 0) sign = take_off_sign(text);

  std::size_t end = 0;
  std::size_t point = std::string_view::npos;
  for (; end < text.size() && (is_digit(text[end]) || is_separator(text[end])); ++end) {
    if (text[end] == notation.point) point = std::min(point, end);
  }
  const std::string_view body = text.substr(0, end);
  const std::size_t first = body.starts_with('.') || body.starts_with(',') ? 1 : 0;
  int exponent = 0;
  if (first >= end || !is_digit(body[first]) || body.back() == ' ' || body.back() == '\'' ||
      !read_exponent(text.substr(end), exponent)) {
    return Verdict::malformed;
  }

  const std::string_view fraction = body.substr(point < end ? point + 1 : end);
  if (!is_well_grouped(body.substr(0, point), notation) ||
      !std::ranges::all_of(fraction, is_digit)) {
    return Verdict::misplaced_separator;
  }
  if (exponent > largest_exponent || exponent < -largest_exponent) return Verdict::huge_exponent;
  if (body.size() > longest_value) return Verdict::too_long;

  std::size_t count = 0;
  for (const char c : body) {
    if (is_digit(c) && (count != 0 || c != '0')) numeral.room[count++] = c;
  }
  exponent -= static_cast<int>(fraction.size());
  for (; count != 0 && numeral.room[count - 1] == '0'; --count) ++exponent;
  numeral.negative = sign < 0;
  numeral.count = count;
  numeral.exponent = count == 0 ? 0 : exponent;
  return Verdict::value;
}

}  // namespace safe_sycl::host::values
