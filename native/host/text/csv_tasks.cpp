#include "csv_tasks.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "csv_splitter.hpp"
#include "utf8.hpp"
#include "value_reader.hpp"

namespace safe_sycl::host {
namespace {

constexpr std::size_t most_bytes = std::size_t{1} << 30;

// Small enough that the threads end together, and that a part's fields stay in the cache.
constexpr std::uint32_t part_bytes = 1 << 17;

csv::Text take_text(Task& task, std::span<const std::uint8_t> bytes) {
  Task::require(bytes.size() <= most_bytes, "a block of CSV is too large");
  const bool is_last = task.count(1) != 0;
  const auto separator = static_cast<int>(task.count(127));
  Task::require(separator != '"' && separator != '\n' && separator != '\r', "no such separator");
  return {bytes.data(), static_cast<std::uint32_t>(bytes.size()), is_last,
          separator == 0 ? csv::no_separator : separator,
          static_cast<std::uint32_t>(task.count(most_bytes))};
}

// Why a row is bad. lib/csv/bad-rows.ts reads these as five numbers each.
struct BadRow {
  static constexpr std::uint32_t whole_line = ~std::uint32_t{0};

  std::uint32_t row;
  std::uint32_t column;  // among the wanted ones, or whole_line
  std::uint32_t cause;   // a Verdict, or for a whole line a Flaw
  std::uint32_t first;   // where the field starts, or how many fields the line has
  std::uint32_t second;  // where the field ends, or how many lines the row has
};

// A column of strings gets the start and the end of each text, in place of a value.
struct Output {
  ValueReader reader;
  std::span<std::byte> values;
  std::span<std::uint8_t> validity;  // empty unless the column is nullable

  [[nodiscard]] bool is_strings() const { return reader.width() == 0; }
  [[nodiscard]] std::size_t width() const {
    return is_strings() ? 2 * sizeof(std::uint32_t) : reader.width();
  }
};

class BlockReader {
 public:
  explicit BlockReader(Task& task)
      : bytes_(task.write<std::uint8_t>()),
        text_(take_text(task, bytes_)),
        marks_(task.write<std::uint8_t>()),
        lines_(task.write<std::uint32_t>()),
        layout_{static_cast<std::uint32_t>(task.count(most_bytes)), {}} {
    Task::require(layout_.fields > 0 && lines_.size() >= marks_.size(), "no room for the lines");
    for (std::size_t left = task.count(layout_.fields); left > 0; --left) {
      layout_.wanted.push_back(static_cast<std::uint32_t>(task.count(layout_.fields - 1)));
      outputs_.push_back(
          {ValueReader(task.read<double>()), task.write<std::byte>(), task.write<std::uint8_t>()});
      const Output& output = outputs_.back();
      Task::require(output.values.size() / output.width() >= room() &&
                        (output.validity.empty() || output.validity.size() * 8 >= room()),
                    "no room for a column");
    }
  }

  // How many rows the outputs can take.
  [[nodiscard]] std::size_t room() const { return marks_.size(); }

  std::span<csv::Part> split(csv::Splitter& splitter) const {
    return splitter.split(text_, layout_, part_bytes);
  }

  // Gives the bad rows, in order.
  List<BadRow> read(Task& task, std::span<csv::Part> parts, std::size_t rows) const {
    std::fill_n(marks_.data(), rows, 0);
    for (const Output& output : outputs_) {
      if (!output.validity.empty()) std::fill_n(output.validity.data(), (rows + 7) / 8, 0xff);
    }
    std::vector<List<BadRow>> by_part(parts.size());
    task.for_each(parts.size(), [&](std::size_t i) { by_part[i] = read_part(parts[i]); });
    List<BadRow> all;
    for (const List<BadRow>& some : by_part) all.insert(all.end(), some.begin(), some.end());
    return all;
  }

 private:
  List<BadRow> read_part(csv::Part& part) const {
    List<BadRow> bad;
    for (const auto& [row, record] : part.bad_lines) {
      mark(bad, {part.rows_before + row, BadRow::whole_line,
                 static_cast<std::uint32_t>(record.flaw), record.fields, record.lines});
    }
    std::transform(part.line_of.data(), part.line_of.data() + part.rows,
                   lines_.data() + part.rows_before,
                   [before = part.lines_before](std::uint32_t line) { return before + line; });
    csv::undouble_quotes(part, outputs_.size(), bytes_.data());
    for (std::uint32_t column = 0; column < outputs_.size(); ++column) {
      read_column(part, column, bad);
    }
    std::sort(bad.begin(), bad.end(), [](const auto& a, const auto& b) { return a.row < b.row; });
    return bad;
  }

  // A row is bad for the first cause that is found.
  void mark(List<BadRow>& bad, const BadRow& row) const {
    if (marks_[row.row] == 0) bad.push_back(row);
    marks_[row.row] = 1;
  }

  void read_column(const csv::Part& part, std::uint32_t column, List<BadRow>& bad) const {
    const Output& output = outputs_[column];
    const std::size_t width = output.width();
    const std::size_t wanted = outputs_.size();
    const bool is_strings = output.is_strings();
    for (std::uint32_t i = 0; i < part.rows; ++i) {
      const csv::Field field = part.fields[i * wanted + column];
      const std::uint32_t row = part.rows_before + i;
      // The bytes have left the nearest caches since they were split.
      const std::size_t later = std::min(i + 16, part.rows - 1);
      if (!is_strings)
        __builtin_prefetch(bytes_.data() + part.fields[later * wanted + column].start);
      std::byte* const out = output.values.data() + row * width;
      const Verdict verdict = is_strings ? read_string(output, field, part.is_ascii, out)
                                         : output.reader.read(text_of(field), out);
      if (verdict == Verdict::value) [[likely]] {
        continue;
      }
      if (verdict == Verdict::null && !output.validity.empty()) {
        // A neighbouring part may have rows in the same byte.
        __atomic_fetch_xor(&output.validity[row / 8], static_cast<std::uint8_t>(1U << row % 8),
                           __ATOMIC_RELAXED);
      } else {
        mark(bad, {row, column, static_cast<std::uint32_t>(verdict), field.start, field.end});
      }
    }
  }

  // As in PostgreSQL's CSV, an empty field is a null, and a pair of quotes an empty string. A
  // column that has no nulls takes both for an empty string.
  Verdict read_string(const Output& output, csv::Field field, bool is_ascii, std::byte* out) const {
    const std::string_view text = text_of(field);
    const bool is_null = (text.empty() && !field.is_quoted && !output.validity.empty()) ||
                         output.reader.means_null(text);
    Verdict verdict = is_ascii || is_utf8(text) ? Verdict::value : Verdict::not_utf8;
    if (is_null) verdict = Verdict::null;
    const std::array bounds{field.start, verdict == Verdict::value ? field.end : field.start};
    std::memcpy(out, bounds.data(), sizeof bounds);
    return verdict;
  }

  [[nodiscard]] std::string_view text_of(csv::Field field) const {
    return {reinterpret_cast<const char*>(bytes_.data()) + field.start, field.end - field.start};
  }

  std::span<std::uint8_t> bytes_;
  csv::Text text_;
  std::span<std::uint8_t> marks_;
  std::span<std::uint32_t> lines_;
  csv::Layout layout_;
  std::vector<Output> outputs_;
};

struct SplitterState : TaskState {
  csv::Splitter splitter;
};

}  // namespace

// Gives the record's bytes and lines, and then for each field its start, its end and whether it is
// quoted. Gives nothing if the record is not whole.
void split_csv_line(Task& task) {
  const csv::Text text = take_text(task, task.read<std::uint8_t>());
  List<std::uint32_t> places(csv::Starts::spare);
  const csv::Record record = csv::Scanner(text, 0, places).scan();
  if (record.state != csv::Record::State::whole) return;
  List<std::uint32_t> numbers{record.next, record.lines};
  places.resize(record.fields + csv::Starts::spare);
  csv::Scanner scanner(text, 0, places);
  if (scanner.scan() == record && record.flaw == csv::Flaw::none) {
    for (std::uint32_t i = 0; i < record.fields; ++i) {
      const csv::Field field = scanner.field(i);
      numbers.insert(numbers.end(), {field.start, field.end, field.is_quoted ? 1U : 0U});
    }
  }
  task.give(std::span(numbers));
}

// Gives how many rows, bytes and lines it took and why it stopped, and then the bad rows. If the
// outputs have no room for the rows, nothing is written, and the call can be made again.
void read_csv_block(Task& task) {
  const BlockReader reader(task);
  const std::span<csv::Part> parts = reader.split(task.state<SplitterState>().splitter);
  const csv::Part& last = parts.back();
  const std::uint32_t rows = last.rows_before + last.rows;
  const std::array summary{rows, last.end, last.lines_before + last.lines,
                           static_cast<std::uint32_t>(last.stop)};
  task.give(std::span<const std::uint32_t>(summary));
  if (rows > reader.room()) return;
  const List<BadRow> bad = reader.read(task, parts, rows);
  task.give(std::span(bad));
}

}  // namespace safe_sycl::host
