// Gives each different string a number, counting from 0, which is the empty string. A program then
// compares and groups the numbers. Which string gets which number is otherwise left open.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "string_set.hpp"
#include "task.hpp"

namespace safe_sycl::host {

// Some strings, and where their numbers go.
struct Unnumbered {
  // Fills `texts` with the strings from `first` on.
  std::function<void(std::size_t first, std::span<std::string_view> texts)> locate;
  std::span<std::uint32_t> numbers;
  // They came from JavaScript, and so may have halves of surrogate pairs.
  bool is_wtf8 = false;
};

class Numbering final : public TaskState {
 public:
  static constexpr std::uint32_t unknown = 0xffffffff;
  static constexpr std::uint32_t invalid = 0xfffffffe;  // INVALID_TEXT in lib/columns/strings.ts

  // Unless it `adds` them, strings that have no number yet get `unknown`, and are not kept. Bytes
  // that are not UTF-8 get `invalid`.
  void number(std::span<const Unnumbered> parts, bool adds, const Task& task);

  [[nodiscard]] std::size_t size() const { return strings_.size() + 1; }

  std::string_view operator[](std::size_t number) const {
    return number == 0 ? std::string_view() : strings_[number];
  }

  [[nodiscard]] std::size_t weight() const override { return strings_.bytes(); }

 private:
  struct Stretch;
  class Finder;

  void run_round(std::span<const Stretch> round, bool adds, const Task& task);

  StringSet strings_;
  std::size_t rows_seen_ = 0;
  // Some string may have half of a surrogate pair, whose bytes no string from outside may match.
  bool has_halves_ = false;
  bool is_spoiled_ = false;  // memory ran out while strings were being added
};

}  // namespace safe_sycl::host
