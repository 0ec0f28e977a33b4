#include "tidy.hpp"

#include <algorithm>

#include "cursor.hpp"

namespace safe_sycl::host::values {
namespace {

// These are the characters that JavaScript's `trim` drops.
constexpr bool is_space(char32_t c) {
  if (c < 0x80) return c == ' ' || (c >= '\t' && c <= '\r');
  return c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029 ||
         c == 0x202f || c == 0x205f || c == 0x3000 || c == 0xfeff;
}

// Zero-width spaces and direction marks. U+202E is not among them, as it reverses what people see.
constexpr bool is_mark(char32_t c) {
  return c == 0x61c || c == 0x200b || c == 0x200e || c == 0x200f || (c >= 0x202a && c <= 0x202d) ||
         (c >= 0x2066 && c <= 0x2069);
}

constexpr bool is_part_of_number(char c) { return is_digit(c) || c == '.' || c == ','; }

struct Character {
  char32_t code;
  // It is 0 if the bytes are not UTF-8.
  std::size_t bytes;
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || bytes > text.size()) return {};
  char32_t code = lead & (0x7fU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xc0) != 0x80) return {};
    code = code << 6 | static_cast<char32_t>(next & 0x3f);
  }
  const char32_t least = bytes == 2 ? 0x80 : bytes == 3 ? 0x800 : 0x10000;
  if (code < least || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return {};
  return {code, bytes};
}

Verdict tidy_unicode(std::string_view& text, std::span<const Alias> aliases, TidyRoom& room) {
  // `kept` is where the last character that is no space ends.
  std::size_t size = 0;
  std::size_t kept = 0;
  std::size_t units = 0;
  std::string_view marks;
  for (std::string_view rest = text; !rest.empty();) {
    auto [code, bytes] = first_character(rest);
    if (bytes == 0) return Verdict::not_utf8;
    units += bytes == 4 ? 2 : 1;
    std::string_view spelt = rest.substr(0, bytes);
    rest.remove_prefix(bytes);
    if (is_mark(code)) {
      marks = {spelt.data() - marks.size(), marks.size() + bytes};
      continue;
    }
    const auto alias = bytes == 1 ? aliases.end() : std::ranges::find(aliases, code, &Alias::code);
    if (alias != aliases.end()) {
      spelt = {&alias->usual, 1};
      code = static_cast<char32_t>(alias->usual);
    }
    // Marks between digits might separate two numbers, so they stay, and the grammar refuses them.
    if (!marks.empty() && size != 0 && is_part_of_number(room[size - 1]) &&
        is_part_of_number(spelt.front())) {
      size += marks.copy(&room[size], marks.size());
    }
    marks = {};
    if (size == 0 && is_space(code)) continue;
    for (const char byte : spelt) room[size++] = byte;
    if (!is_space(code)) kept = size;
  }
  if (units > longest_value) return Verdict::too_long;
  text = {room.data(), kept};
  return kept == 0 ? Verdict::null : Verdict::value;
}

}  // namespace

std::string_view without_ascii_spaces(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

Verdict tidy(std::string_view& text, std::span<const Alias> aliases, TidyRoom& room) {
  // Tidying never makes a text longer, so this also keeps it within the room.
  if (text.size() > room.size()) return Verdict::too_long;
  if (std::ranges::any_of(text, [](char c) { return (c & 0x80) != 0; })) {
    return tidy_unicode(text, aliases, room);
  }
  if (text.size() > longest_value) return Verdict::too_long;
  text = without_ascii_spaces(text);
  return text.empty() ? Verdict::null : Verdict::value;
}

}  // namespace safe_sycl::host::values
