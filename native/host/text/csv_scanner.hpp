// The grammar of CSV: where a record ends, and where its fields lie. What is found for a record
// depends only on the bytes from its start, so no cut into blocks or parts can change it.
//
// A quote opens a field only at its start, and is an ordinary character anywhere else. Counting
// quotes would be simpler, but two inch marks would then join the lines between them into one row.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace safe_sycl::host::csv {

// The same values as FLAWS in lib/csv/bad-rows.ts.
enum class Flaw : std::uint8_t { none, field_count, unclosed_quote, after_quote };

inline constexpr int no_separator = -1;

struct Text {
  const std::uint8_t* bytes;
  std::uint32_t size;
  bool is_last;           // no bytes follow these
  int separator;          // an ASCII character, or no_separator
  std::uint32_t longest;  // the most bytes in a record, with its line end
};

struct Record {
  enum class State : std::uint8_t { whole, needs_more, too_long };

  State state = State::whole;
  Flaw flaw = Flaw::none;
  bool has_doubled_quotes = false;
  std::uint32_t fields = 0;
  std::uint32_t lines = 1;
  std::uint32_t next = 0;  // where the following record starts

  bool operator==(const Record&) const = default;
};

struct Field {
  std::uint32_t start;
  std::uint32_t end;
  bool is_quoted;
};

// Walks over the separators, quotes and line ends, which it finds 64 bytes at a time.
class Marks {
 public:
  Marks(const Text& text, std::uint32_t from)
      : bytes_(text.bytes),
        size_(text.size),
        separator_(static_cast<std::uint8_t>(text.separator < 0 ? '\n' : text.separator)) {
    seek(from);
  }

  void seek(std::uint32_t to) {
    base_ = to;
    bits_ = to < size_ ? load() : 0;
  }

  // Gives the size of the text when no mark is left.
  std::uint32_t next() {
    while (bits_ == 0) {
      if (size_ - base_ <= width) return size_;
      base_ += width;
      bits_ = load();
    }
    const auto at = base_ + static_cast<std::uint32_t>(std::countr_zero(bits_));
    bits_ &= bits_ - 1;
    return at;
  }

 private:
  static constexpr std::uint32_t width = 64;
  using Bytes = std::uint8_t __attribute__((vector_size(16)));

  // The top bit of each byte.
  static std::uint64_t bits_of(Bytes found) {
#ifdef __SSE2__
    return static_cast<std::uint64_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(found)));
#else
    struct Halves {
      std::uint64_t low, high;
    };
    const auto gathered = [](std::uint64_t half) {
      return ((half & 0x8080808080808080U) * 0x0002040810204081U) >> 56;
    };
    const auto [low, high] = std::bit_cast<Halves>(found);
    return gathered(low) | gathered(high) << 8;
#endif
  }

  [[nodiscard]] std::uint64_t marks_in(const std::uint8_t* bytes) const {
    std::uint64_t bits = 0;
    for (std::uint32_t i = 0; i < width; i += sizeof(Bytes)) {
      Bytes some;
      std::memcpy(&some, bytes + i, sizeof some);
      const auto found = (some == separator_) | (some == '"') | (some == '\n') | (some == '\r');
      bits |= bits_of(std::bit_cast<Bytes>(found)) << i;
    }
    return bits;
  }

  [[nodiscard]] std::uint64_t load() const {
    const std::uint32_t left = size_ - base_;
    if (left >= width) [[likely]] {
      return marks_in(bytes_ + base_);
    }
    std::uint8_t padded[width] = {};
    std::memcpy(padded, bytes_ + base_, left);
    return marks_in(padded) & ((std::uint64_t{1} << left) - 1);
  }

  const std::uint8_t* bytes_;
  std::uint32_t size_;
  std::uint8_t separator_;
  std::uint32_t base_ = 0;
  std::uint64_t bits_ = 0;
};

// Reads one record after another. It cannot go on after one that is not whole.
class Scanner {
 public:
  Scanner(const Text& text, std::uint32_t from) : text_(text), marks_(text, from), at_(from) {}

  [[nodiscard]] std::uint32_t position() const { return at_; }

  // Field i then lies from starts[i] up to starts[i + 1] - 1. `starts` has at least two places, and
  // fields for which it has no room are only counted.
  [[gnu::always_inline]] Record scan(std::span<std::uint32_t> starts) {
    const std::size_t last = starts.size() - 1;
    limit_ = at_ + std::min(text_.longest, text_.size - at_);
    Record record;
    std::uint32_t start = starts[0] = at_;
    for (;;) {
      const std::uint32_t mark = marks_.next();
      if (mark < limit_ && text_.bytes[mark] == text_.separator) [[likely]] {
        starts[std::min<std::size_t>(++record.fields, last)] = start = mark + 1;
      } else if (mark >= limit_ || text_.bytes[mark] != '"') {
        starts[std::min<std::size_t>(++record.fields, last)] = mark + 1;
        end_at(mark, record);
        return record;
      } else if (skip_spaces(start, mark) == mark) {
        pass_quoted(mark, record);
        if (record.state != Record::State::whole) return record;
      } else {
        // No later quote opens this field either, so its leading spaces are not read again.
        start = mark;
      }
    }
  }

  // A field of a record that has no flaw, without its quotes or the spaces around it.
  [[nodiscard]] Field field(std::span<const std::uint32_t> starts, std::size_t i) const {
    std::uint32_t end = starts[i + 1] - 1;
    const std::uint32_t start = skip_spaces(starts[i], end);
    while (end > start && is_space(text_.bytes[end - 1])) --end;
    if (end - start >= 2 && text_.bytes[start] == '"') return {start + 1, end - 1, true};
    return {start, end, false};
  }

  // Whether the record from `start` to `next` holds nothing but separators and spaces.
  [[nodiscard]] bool is_blank(std::uint32_t start, std::uint32_t next) const {
    for (; start < next; ++start) {
      const std::uint8_t c = text_.bytes[start];
      if (c != text_.separator && !is_space(c) && !is_line_end(c)) return false;
    }
    return true;
  }

  static bool is_line_end(std::uint8_t c) { return c == '\n' || c == '\r'; }

 private:
  [[nodiscard]] bool is_space(std::uint8_t c) const {
    return c <= ' ' && (c == ' ' || c == '\t') && c != text_.separator;
  }

  [[nodiscard]] std::uint32_t skip_spaces(std::uint32_t from, std::uint32_t end) const {
    while (from < end && is_space(text_.bytes[from])) ++from;
    return from;
  }

  // Whether more bytes could still become part of this record, or tell that it is too long.
  [[nodiscard]] bool may_grow() const { return limit_ == text_.size && !text_.is_last; }

  [[gnu::always_inline]] void end_at(std::uint32_t mark, Record& record) {
    record.next = mark + 1;
    // A carriage return ends a line by itself only if no line feed follows it.
    const bool is_return = mark < limit_ && text_.bytes[mark] == '\r';
    if (is_return && mark + 1 < text_.size && text_.bytes[mark + 1] == '\n') {
      marks_.next();
      ++record.next;
    }
    if (record.next > limit_ || (is_return && mark + 1 == limit_)) [[unlikely]] {
      if (may_grow()) record.state = Record::State::needs_more;
      if (record.next > limit_ && limit_ < text_.size) record.state = Record::State::too_long;
      record.next = limit_;
    }
    at_ = record.next;
  }

  // Moves past the quote that closes the one at `open`.
  [[gnu::always_inline]] void pass_quoted(std::uint32_t open, Record& record) {
    std::uint32_t lines = 0;
    for (std::uint32_t mark = marks_.next(); mark < limit_; mark = marks_.next()) {
      const std::uint8_t c = text_.bytes[mark];
      if (c != '"') {
        lines += c == '\r' || (c == '\n' && text_.bytes[mark - 1] != '\r') ? 1 : 0;
      } else if (mark + 1 < limit_ && text_.bytes[mark + 1] == '"') {
        record.has_doubled_quotes = true;
        marks_.next();
      } else {
        const std::uint32_t after = skip_spaces(mark + 1, limit_);
        if (after < limit_ && text_.bytes[after] != text_.separator &&
            !is_line_end(text_.bytes[after])) {
          // On a later line, this is more likely the quote that opens another row's field.
          if (lines > 0) return give_up(open, record);
          record.flaw = Flaw::after_quote;
        }
        record.lines += lines;
        return;
      }
    }
    if (may_grow()) {
      record.state = Record::State::needs_more;
    } else {
      give_up(open, record);
    }
  }

  // A record with an unclosed quote ends with the line on which that quote opens, so that the rows
  // after it are not swallowed.
  void give_up(std::uint32_t open, Record& record) {
    record.flaw = Flaw::unclosed_quote;
    const std::uint8_t* const end =
        std::find_if(text_.bytes + open, text_.bytes + limit_, is_line_end);
    marks_.seek(static_cast<std::uint32_t>(end - text_.bytes));
  }

  Text text_;
  Marks marks_;
  std::uint32_t at_;
  std::uint32_t limit_ = 0;  // the record being read must end by here
};

// Turns each doubled quote of a quoted field into one, in place, and gives the field's new end.
inline std::uint32_t undouble_quotes(std::uint8_t* bytes, std::uint32_t start, std::uint32_t end) {
  std::uint32_t to = start;
  for (std::uint32_t from = start; from < end; ++from, ++to) {
    bytes[to] = bytes[from];
    if (bytes[from] == '"') ++from;
  }
  return to;
}

}  // namespace safe_sycl::host::csv
