// The grammar of CSV: where a record ends, and where its fields lie. What is found for a record
// depends only on the bytes from its start, so no cut into blocks or parts can change it.
//
// A quote opens a field only at its start, and is an ordinary character anywhere else. Counting
// quotes would be simpler, but two inch marks would then join the lines between them into one row.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "csv_marks.hpp"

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

// Reads one record after another. It cannot go on after one that is not whole.
class Scanner {
 public:
  // `places` has one for each field that may be asked for, and Starts::spare more.
  [[gnu::always_inline]] Scanner(const Text& text, std::uint32_t from,
                                 std::span<std::uint32_t> places)
      : text_(text),
        starts_(places),
        marks_({text.bytes, text.size},
               static_cast<std::uint8_t>(text.separator < 0 ? '\n' : text.separator), from),
        at_(from) {}

  [[nodiscard]] std::uint32_t position() const { return at_; }
  // If so, all the records so far are ASCII.
  [[nodiscard]] bool is_ascii() const { return marks_.is_ascii(); }

  [[gnu::always_inline]] Record scan() {
    limit_ = at_ + std::min(text_.longest, text_.size - at_);
    Record record;
    // Rows of like length then take as many windows each, which the processor can predict.
    marks_.seek(at_);
    starts_.restart(at_);
    for (;;) {
      const std::uint32_t mark = marks_.next(&starts_);
      if (mark >= limit_ || text_.bytes[mark] != '"') {
        record.fields = static_cast<std::uint32_t>(starts_.count());
        starts_.add(mark + 1);
        end_at(mark, record);
        return record;
      }
      if (starts_field(mark)) pass_quoted(mark, record);
      if (record.state != Record::State::whole) return record;
    }
  }

  // A field of the last record, which must have no flaw, without its quotes or the spaces around
  // it.
  [[nodiscard, gnu::always_inline]] Field field(std::size_t i) const {
    std::uint32_t end = starts_[i + 1] - 1;
    const std::uint32_t start = skip_spaces(starts_[i], end);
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

  // It is asked only outside quotes, where any separator before `at` is a real one.
  [[nodiscard]] bool starts_field(std::uint32_t at) const {
    while (at > at_ && is_space(text_.bytes[at - 1])) --at;
    return at == at_ || text_.bytes[at - 1] == text_.separator;
  }

  // Whether more bytes could still become part of this record, or tell that it is too long.
  [[nodiscard]] bool may_grow() const { return limit_ == text_.size && !text_.is_last; }

  [[gnu::always_inline]] void end_at(std::uint32_t mark, Record& record) {
    record.next = mark + 1;
    // A carriage return ends a line by itself only if no line feed follows it.
    const bool is_return = mark < limit_ && text_.bytes[mark] == '\r';
    if (is_return && mark + 1 < text_.size && text_.bytes[mark + 1] == '\n') ++record.next;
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
  [[gnu::always_inline]] void give_up(std::uint32_t open, Record& record) {
    record.flaw = Flaw::unclosed_quote;
    const std::uint8_t* const end =
        std::find_if(text_.bytes + open, text_.bytes + limit_, is_line_end);
    marks_.seek(static_cast<std::uint32_t>(end - text_.bytes));
  }

  Text text_;
  Starts starts_;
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
