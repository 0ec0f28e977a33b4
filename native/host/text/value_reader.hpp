// Reads one value of a column: a number, a condition or a time. This is the only grammar of values,
// and `column`, `fromRows` and `fromCsv` all come here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "texts.hpp"
#include "values/description.hpp"

namespace safe_sycl::host {

// Reading changes nothing in it and allocates nothing, so threads share one reader.
// Each way of reading writes all `width()` bytes of `out`, which are zeros unless there is a value.
class ValueReader {
 public:
  // Takes the numbers that lib/text/description.ts makes, and throws a Fault if they are broken.
  explicit ValueReader(std::span<const double> description) : description_(description) {}

  [[nodiscard]] std::size_t width() const { return description_.target.width; }

  // Blank text is null, as is one of the `nulls`. The caller decides whether the column allows
  // that.
  Verdict read(std::string_view text, std::byte* out) const;

  // Reads JavaScript values into consecutive places. Each has a verdict, and a form that says
  // whether it is its text or the eight bytes of its word. It throws only if a text's bounds are
  // broken.
  void read(const Texts& texts, const Form* forms, const std::int64_t* words, Verdict* verdicts,
            std::byte* out) const;

  // Whether the text is exactly one of the `nulls`. A column of strings needs no more than this.
  [[nodiscard]] bool means_null(std::string_view text) const;

 private:
  Verdict read_text(std::string_view text, std::byte* out) const;
  bool read_plain(std::string_view text, char point, std::byte* out) const;
  Verdict read_any(std::string_view text, bool is_printed, std::byte* out) const;
  Verdict read_numeral(std::string_view text, bool is_printed, std::byte* out) const;
  Verdict read_other(Form form, std::string_view text, std::int64_t word, std::byte* out) const;
  Verdict read_printed(std::string_view text, std::byte* out) const;
  bool read_plain_double(double number, std::byte* out) const;
  Verdict read_double(double number, std::byte* out) const;
  Verdict read_bigint(std::string_view digits, std::byte* out) const;

  values::Description description_;
};

}  // namespace safe_sycl::host
