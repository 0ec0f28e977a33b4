// The one form of a column of texts. A CSV file's fields, Arrow's strings and JavaScript's strings
// all become this. The bytes are UTF-8, or WTF-8 if they came from JavaScript, which also has a
// spelling for half of a surrogate pair.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "../../backends/fault.hpp"

namespace safe_sycl::host {

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_bounds() {
  throw Fault(Fault::Code::limit, "there is a string outside its text");
}

// The text from `start` to `end`. Throws unless that lies within `bytes`.
inline std::string_view text_between(std::string_view bytes, std::uint64_t start,
                                     std::uint64_t end) {
  if (start > end || end > bytes.size()) refuse_bounds();
  return {bytes.data() + start, end - start};
}

// Text i runs from bounds[i * step] to the bound after that one. So the step is 1 if the texts lie
// end to end, and 2 if each has a start and an end of its own.
class Texts {
 public:
  Texts(std::string_view bytes, std::span<const std::uint32_t> bounds, std::size_t step,
        std::size_t count)
      : bytes_(bytes), bounds_(bounds.data()), step_(step), count_(count) {
    if (count != 0 && (step == 0 || bounds.size() < 2 || count - 1 > (bounds.size() - 2) / step)) {
      throw Fault(Fault::Code::argument, "a column of texts has too few bounds");
    }
  }

  [[nodiscard]] std::size_t size() const { return count_; }
  // All the memory that may be read, which includes whatever lies between the texts.
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  // The bounds are checked at each use, because JavaScript can change them while a job runs.
  std::string_view operator[](std::size_t i) const {
    return text_between(bytes_, bounds_[i * step_], bounds_[i * step_ + 1]);
  }

 private:
  std::string_view bytes_;
  const std::uint32_t* bounds_;
  std::size_t step_;
  std::size_t count_;
};

}  // namespace safe_sycl::host
