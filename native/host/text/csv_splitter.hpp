// Splits a block of CSV into rows, on several threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../system/pages.hpp"
#include "csv_scanner.hpp"

namespace safe_sycl::host::csv {

struct Layout {
  std::uint32_t fields;               // in each row
  std::vector<std::uint32_t> wanted;  // the positions of the fields to keep, each below `fields`
};

struct BadLine {
  std::uint32_t row;  // within its part
  Record record;
};

// The rows that start in one stretch of the block. A bad line is a row whose fields are empty.
// Threads fill neighbouring parts, which therefore do not share a line of the cache.
struct alignas(128) Part {
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  std::uint32_t lines = 0;
  std::uint32_t rows = 0;
  bool is_ascii = false;  // if so, its strings need no check
  // The rows and the lines of the parts before this one.
  std::uint32_t rows_before = 0;
  std::uint32_t lines_before = 0;
  enum class Stop : std::uint8_t { none, needs_more, too_long, full } stop = Stop::none;

  // These two may be longer than the rows need.
  List<Field> fields;           // the wanted ones, row after row
  List<std::uint32_t> line_of;  // by row, counted from 0 within the part
  List<std::uint32_t> doubled;  // the rows in which a field has doubled quotes
  List<BadLine> bad_lines;
};

// It keeps its memory from one block to the next.
class Splitter {
 public:
  // `text` starts where a record does. Gives at least one part, and the last says why no more rows
  // were taken. The rows do not depend on `part_bytes`, though a `full` part may hold some back.
  std::span<Part> split(const Text& text, const Layout& layout, std::uint32_t part_bytes);

 private:
  std::vector<Part> parts_;
};

// Turns each doubled quote in the part's fields into one. That changes the bytes, so it waits until
// the rows are certain not to be split again.
void undouble_quotes(Part& part, std::size_t wanted, std::uint8_t* bytes);

}  // namespace safe_sycl::host::csv
