// Random and broken CSV, cut into random blocks and parts, against a model that takes a byte at a
// time. Each block has memory of just its size, so that the sanitizers see any read beyond it.
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

// NOLINTBEGIN(bugprone-suspicious-include): a test program is built from one file.
#include "../../../native/host/system/threads.cpp"
#include "../../../native/host/text/csv_splitter.cpp"
#include "../../../native/platform/posix.cpp"
// NOLINTEND(bugprone-suspicious-include)
#include "../expect.hpp"

#ifndef RUNS
#define RUNS 800
#endif

void* safe_sycl::host::take_memory(std::size_t bytes) { return ::operator new(bytes); }
void safe_sycl::host::return_memory(void* memory, std::size_t /*bytes*/) noexcept {
  ::operator delete(memory);
}

namespace {

namespace csv = safe_sycl::host::csv;
using csv::Flaw;
using Stop = csv::Part::Stop;

struct File {
  std::string text;
  int separator;
  std::uint32_t longest;
  csv::Layout layout;
};

std::string heading(std::size_t line, Flaw flaw) {
  return "\nline " + std::to_string(line) + " flaw " + std::to_string(static_cast<int>(flaw));
}

std::string shown(const std::string& field, bool is_quoted) {
  return (is_quoted ? " q<" : " <") + field + '>';
}

// One record, read from `text`, which is cut off at the longest that a record may be.
class Model {
 public:
  Model(std::string text, int separator) : text_(std::move(text)), separator_(separator) {
    do {
      fields.push_back(field());
    } while (next() == separator_ && ++at != 0);
  }

  std::vector<std::string> fields;
  Flaw flaw = Flaw::none;
  std::size_t at = 0;  // the line end

 private:
  static constexpr int end = -2;

  [[nodiscard]] int next(std::size_t ahead = 0) const {
    return at + ahead < text_.size() ? static_cast<unsigned char>(text_[at + ahead]) : end;
  }
  [[nodiscard]] bool is_space(int c) const { return (c == ' ' || c == '\t') && c != separator_; }
  [[nodiscard]] bool is_ended() const {
    return next() == end || next() == separator_ || next() == '\n' || next() == '\r';
  }

  std::string field() {
    while (is_space(next())) ++at;
    return next() == '"' ? quoted() : plain();
  }

  std::string plain() {
    std::string value;
    while (!is_ended()) value += text_[at++];
    while (!value.empty() && is_space(value.back())) value.pop_back();
    return shown(value, false);
  }

  std::string quoted() {
    const std::size_t open = at++;
    std::string value;
    for (; next() != end && (next() != '"' || next(1) == '"'); ++at) {
      value += text_[at];
      if (next() == '"') ++at;
    }
    if (next() == '"') {
      for (++at; is_space(next());) ++at;
      if (is_ended()) return shown(value, true);
      if (value.find_first_of("\r\n") == std::string::npos) {
        flaw = Flaw::after_quote;
        return plain();
      }
    }
    flaw = Flaw::unclosed_quote;
    at = std::min(text_.find_first_of("\r\n", open), text_.size());
    return "";
  }

  std::string text_;
  int separator_;
};

std::string by_the_model(const File& file) {
  const std::string& text = file.text;
  const std::string blanks =
      std::string(" \t\r\n") + static_cast<char>(std::max(file.separator, 9));
  std::string found;
  for (std::size_t at = 0, line = 0; at < text.size();) {
    Model record(text.substr(at, file.longest), file.separator);
    const std::size_t ending = text.compare(at + record.at, 2, "\r\n") == 0 ? 2 : 1;
    const std::string whole = text.substr(at, record.at + ending);
    if (whole.size() > file.longest) return found + "\ntoo long: " + std::to_string(line);
    if (record.flaw == Flaw::none && record.fields.size() != file.layout.fields) {
      record.flaw = Flaw::field_count;
    }
    if (whole.find_first_not_of(blanks) != std::string::npos) {
      found += heading(line, record.flaw);
      for (const std::uint32_t i : file.layout.wanted) {
        found += record.flaw == Flaw::none ? record.fields[i] : shown("", false);
      }
    }
    for (std::size_t i = 0; i < whole.size(); ++i) {
      if (whole[i] == '\n' || (whole[i] == '\r' && whole[i + 1] != '\n')) ++line;
    }
    at += whole.size();
  }
  return found;
}

std::mt19937 engine(21);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must come again.

std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine() % count); }

std::string rows_of(const csv::Part& part, std::size_t wanted, const std::uint8_t* bytes,
                    std::size_t first_line) {
  std::string found;
  auto bad = part.bad_lines.begin();
  for (std::uint32_t row = 0; row < part.rows; ++row) {
    const bool is_bad = bad != part.bad_lines.end() && bad->row == row;
    found += heading(first_line + part.lines_before + part.line_of[row],
                     is_bad ? bad++->record.flaw : Flaw::none);
    for (const csv::Field& field : std::span(part.fields).subspan(row * wanted, wanted)) {
      EXPECT(!part.is_ascii || std::count(bytes + field.start, bytes + field.end, 0xff) == 0);
      found += shown({bytes + field.start, bytes + field.end}, field.is_quoted);
    }
  }
  return found;
}

std::string by_the_splitter(const File& file) {
  using safe_sycl::host::Vectors;
  safe_sycl::host::vectors_in_use =
      below(2) == 0 ? Vectors::baseline : safe_sycl::host::widest_vectors();
  static csv::Splitter splitter;
  safe_sycl::host::limit_threads(below(20) == 0 ? 3 : 1);
  const std::size_t wanted = file.layout.wanted.size();
  const std::size_t most_added = std::size_t{2} << below(11);
  std::string found;
  std::string rest;
  std::size_t line = 0;
  for (std::size_t given = 0;;) {
    const std::string added = file.text.substr(given, below(most_added));
    given += added.size();
    rest += added;
    std::vector<std::uint8_t> block(rest.begin(), rest.end());
    const bool is_last = given == file.text.size() && below(2) == 0;
    const csv::Text text{block.data(), static_cast<std::uint32_t>(block.size()), is_last,
                         file.separator, file.longest};
    const auto parts = splitter.split(text, file.layout, 1 + below(200));
    for (csv::Part& part : parts) {
      csv::undouble_quotes(part, wanted, block.data());
      found += rows_of(part, wanted, block.data(), line);
    }
    const csv::Part& last = parts.back();
    line += last.lines_before + last.lines;
    rest.assign(block.begin() + last.end, block.end());
    if (last.stop == Stop::too_long) return found + "\ntoo long: " + std::to_string(line);
    if (is_last && last.stop != Stop::full) return found + rest;
  }
}

File random_layout() {
  const int separators[] = {',', ',', '\t', ' ', csv::no_separator};
  File file{"", separators[below(5)], below(3) == 0 ? 1 + below(150) : 1U << 24, {1, {}}};
  if (file.separator != csv::no_separator) file.layout.fields += below(5);
  for (std::uint32_t i = file.layout.fields; i-- > 0;) {
    if (below(3) != 0) file.layout.wanted.push_back(i);
  }
  return file;
}

char random_byte() {
  static const std::string bytes("\"\"\",,,\t \n\n\rab\xff\0", 15);
  return bytes[below(bytes.size())];
}

std::string random_field() {
  const bool is_quoted = below(3) == 0;
  std::string field;
  for (std::uint32_t left = below(below(8) == 0 ? 100 : 6); left > 0; --left) {
    const char c = is_quoted ? random_byte() : 'x';
    field.append(c == '"' ? 2 : 1, c);
  }
  return is_quoted ? '"' + field + '"' : field;
}

void compare(const File& file) {
  EXPECT_TEXT(by_the_splitter(file), by_the_model(file));
  if (expect::all_held) return;
  std::printf("separator %d, longest %u: %s\n", file.separator, file.longest, file.text.c_str());
  std::exit(1);  // NOLINT(concurrency-mt-unsafe): the other threads are idle.
}

}  // namespace

TEST_CASE(random_bytes) {
  for (int run = 0; run < RUNS; ++run) {
    File file = random_layout();
    for (std::uint32_t left = below(300); left > 0; --left) file.text += random_byte();
    compare(file);
  }
}

TEST_CASE(good_files_with_a_few_bytes_changed) {
  for (int run = 0; run < RUNS; ++run) {
    File file = random_layout();
    const char* const line_ends[] = {"\n", "\r\n", "\r"};
    for (std::uint32_t rows = below(20); rows > 0; --rows) {
      for (std::uint32_t i = 0; i < file.layout.fields; ++i) {
        if (i > 0) file.text += static_cast<char>(file.separator);
        file.text += random_field();
      }
      if (rows > 1 || below(2) == 0) file.text += line_ends[below(3)];
    }
    for (std::uint32_t left = below(4); left > 0 && !file.text.empty(); --left) {
      file.text[below(file.text.size())] = random_byte();
    }
    compare(file);
  }
}
