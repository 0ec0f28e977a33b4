// A thread cannot know whether its stretch of the block starts inside quotes, so it guesses where
// its first row starts. The guess holds only if the part before ends just there. Otherwise the part
// is split again from the right place, so a wrong guess costs time and never changes a row.
#include "csv_splitter.hpp"

#include <algorithm>
#include <array>

#include "../system/threads.hpp"

namespace safe_sycl::host::csv {
namespace {

Text first_bytes(Text text, std::uint32_t size) {
  text.is_last = text.is_last && size == text.size;
  text.size = size;
  return text;
}

std::uint32_t line_after(const Text& text, std::uint32_t from) {
  const std::uint8_t* const end = text.bytes + text.size;
  const std::uint8_t* const line_end = std::find_if(text.bytes + from, end, Scanner::is_line_end);
  return static_cast<std::uint32_t>(std::find_if_not(line_end, end, Scanner::is_line_end) -
                                    text.bytes);
}

// The first of a few lines that reads as a good row, since a line inside quotes seldom does.
std::uint32_t guess_start(const Text& text, std::uint32_t fields, std::uint32_t from) {
  constexpr int most_tries = 16;
  const std::uint32_t first = line_after(text, from);
  std::uint32_t start = first;
  for (int i = 0; i < most_tries && start < text.size; ++i, start = line_after(text, start)) {
    std::array<std::uint32_t, Starts::spare> places{};
    const Record record = Scanner(text, start, places).scan();
    if (record.state != Record::State::whole) break;
    if (record.flaw == Flaw::none && record.fields == fields) return start;
  }
  return first;
}

// Takes the records that start from `from` and before `to`.
void split_part(const Text& text, const Layout& layout, std::uint32_t from, std::uint32_t to,
                Part& part) {
  const std::size_t wanted = layout.wanted.size();
  // A good row has a byte for each field. Only short bad lines can come to more rows than this,
  // and their empty fields would take memory out of all proportion to the text.
  const std::size_t most_rows = (from < to ? to - from : 0) / std::max<std::size_t>(wanted, 1) + 1;
  List<std::uint32_t> places(layout.fields + Starts::spare);
  Scanner scanner(text, from, places);
  std::uint32_t rows = 0;
  std::uint32_t lines = 0;
  std::uint32_t at = from;
  std::size_t room = 0;
  part.stop = Part::Stop::none;
  part.doubled.clear();
  part.bad_lines.clear();
  for (; at < to; at = scanner.position()) {
    if (rows == room) [[unlikely]] {
      if (rows == most_rows) {
        part.stop = Part::Stop::full;
        break;
      }
      room = std::min(most_rows, 2 * room + 256);
      if (part.line_of.size() < room) part.line_of.resize(room);
      if (part.fields.size() < room * wanted) part.fields.resize(room * wanted);
    }
    Record record = scanner.scan();
    if (record.state != Record::State::whole) {
      const bool is_long = record.state == Record::State::too_long;
      part.stop = is_long ? Part::Stop::too_long : Part::Stop::needs_more;
      break;
    }
    part.line_of[rows] = lines;
    lines += record.lines;
    if (scanner.is_blank(at, record.next)) continue;

    Field* const fields = part.fields.data() + rows * wanted;
    if (record.flaw == Flaw::none && record.fields == layout.fields) [[likely]] {
      for (std::size_t i = 0; i < wanted; ++i) fields[i] = scanner.field(layout.wanted[i]);
      if (record.has_doubled_quotes) part.doubled.push_back(std::uint32_t{rows});
    } else {
      if (record.flaw == Flaw::none) record.flaw = Flaw::field_count;
      std::fill_n(fields, wanted, Field{});
      part.bad_lines.push_back({rows, record});
    }
    ++rows;
  }
  part.start = from;
  part.end = at;
  part.rows = rows;
  part.lines = lines;
  part.is_ascii = scanner.is_ascii();
}

}  // namespace

std::span<Part> Splitter::split(const Text& text, const Layout& layout, std::uint32_t part_bytes) {
  const std::size_t count = std::max<std::size_t>(text.size / part_bytes, 1);
  if (parts_.size() < count) parts_.resize(count);
  std::vector<std::uint32_t> cuts(count + 1, text.size);
  cuts[0] = 0;
  for (std::uint32_t i = 1; i < count; ++i) {
    cuts[i] = guess_start(first_bytes(text, (i + 1) * part_bytes), layout.fields, i * part_bytes);
  }
  // A guess sees little beyond its own part, or every thread might read to the end of one long row.
  const auto size_for = [&](std::size_t i) {
    return std::min(text.size, cuts[i + 1] + part_bytes);
  };
  for_each_task(count, thread_limit(), [&](std::size_t i) {
    vectorised<split_part>(first_bytes(text, size_for(i)), layout, cuts[i], cuts[i + 1], parts_[i]);
  });

  const Part nothing;
  std::size_t taken = 0;
  for (const Part* before = &nothing; taken < count && before->stop == Part::Stop::none; ++taken) {
    Part& part = parts_[taken];
    const bool saw_too_little = part.stop == Part::Stop::needs_more && size_for(taken) < text.size;
    if (part.start != before->end || saw_too_little) {
      vectorised<split_part>(text, layout, before->end, cuts[taken + 1], part);
    }
    part.rows_before = before->rows_before + before->rows;
    part.lines_before = before->lines_before + before->lines;
    before = &part;
  }
  return {parts_.data(), taken};
}

void undouble_quotes(Part& part, std::size_t wanted, std::uint8_t* bytes) {
  for (const std::uint32_t row : part.doubled) {
    for (Field& field : std::span(part.fields).subspan(row * wanted, wanted)) {
      if (field.is_quoted) field.end = undouble_quotes(bytes, field.start, field.end);
    }
  }
}

}  // namespace safe_sycl::host::csv
